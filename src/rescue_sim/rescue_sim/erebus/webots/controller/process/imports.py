"""Watches what a controller imports."""

from __future__ import annotations

import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any


class _Watcher:
    def __init__(self, on_found: Callable[[ModuleSpec], None]) -> None:
        self._on_found = on_found

    def find_spec(self, name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path, target)
        if spec is not None:
            self._on_found(spec)
        return spec


def watch_imports(on_found: Callable[[ModuleSpec], None]) -> None:
    """Report each module that is found on `sys.path`, before it runs."""
    sys.meta_path.insert(sys.meta_path.index(PathFinder), _Watcher(on_found))  # type: ignore[arg-type]


def after_loading(spec: ModuleSpec, amend: Callable[[ModuleType], None]) -> None:
    loader: Any = spec.loader
    if loader is None:  # a bare folder
        return
    load = loader.exec_module

    def load_and_amend(module: ModuleType) -> None:
        load(module)
        amend(module)

    loader.exec_module = load_and_amend
