"""Finds a class that a team has written, by `module:Class`, and tells their files from ours."""

import importlib
import inspect
import os
import sys
import sysconfig
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from rescue_core.errors import InputError

PACKAGES = ("bringup", "core", "drivers", "mapping", "perception", "planner", "sim")
_PYTHONS_FOLDERS = (Path(sysconfig.get_path("stdlib")).parent, Path(sys.prefix, "share"))


def load_class(reference: str, base: type, what: str) -> Any:
    """Return the subclass of `base` that is meant. `what` opens the message if there is none."""
    module_name, _, class_name = reference.partition(":")
    if not module_name or not class_name:
        raise InputError(f"{what}: must be written as module:Class")
    if str(Path.cwd()) not in sys.path:  # a team's own file usually lies where the command runs
        sys.path.append(str(Path.cwd()))
    try:
        module = importlib.import_module(module_name.removesuffix(".py"))
    except Exception as error:  # a team's module can fail in any way
        raise InputError(f"{what}: {type(error).__name__}: {error}") from None
    found = getattr(module, class_name, None)
    if not (isinstance(found, type) and issubclass(found, base)):
        raise InputError(f"{what}: {module_name} has no {base.__name__} called {class_name}")
    if inspect.isabstract(found):
        missing = min(vars(found)["__abstractmethods__"])
        raise InputError(f"{what}: {class_name} needs its own `{missing}`")
    return found


@cache
def project_folders() -> list[Path]:
    specs = (find_spec(f"rescue_{name}") for name in PACKAGES)
    return [Path(spec.origin).parent for spec in specs if spec and spec.origin]


def is_the_teams(file: str) -> bool:
    """Whether a file belongs neither to this project, nor to Python or an installed library."""
    if file.startswith("<") or f"-packages{os.sep}" in file:
        return False
    folders = (*_PYTHONS_FOLDERS, *project_folders())
    return not str(Path(file)).startswith(tuple(f"{folder}{os.sep}" for folder in folders))
