"""Finds a class that a team has written, by `module:Class`."""

import importlib
import inspect
import sys
from pathlib import Path
from typing import Any

from rescue_core.errors import InputError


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
