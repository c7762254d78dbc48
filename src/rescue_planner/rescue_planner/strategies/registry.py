"""Finds a strategy by its name, or by `module:Class`."""

import importlib
import sys
from pathlib import Path

from rescue_core.errors import InputError
from rescue_planner.strategies.base import Strategy

BUILT_IN = {
    "points": "rescue_planner.strategies.points:PointsStrategy",
}


def find_strategy(name: str) -> type[Strategy]:
    module_name, _, class_name = BUILT_IN.get(name, name).partition(":")
    if not module_name or not class_name:
        raise InputError(f"no strategy {name!r}: choose {', '.join(BUILT_IN)} or module:Class")
    if str(Path.cwd()) not in sys.path:  # a team's own file usually lies where the command runs
        sys.path.append(str(Path.cwd()))
    try:
        module = importlib.import_module(module_name.removesuffix(".py"))
    except Exception as error:  # a team's module can fail in any way
        raise InputError(f"strategy {name!r}: {type(error).__name__}: {error}") from None
    strategy = getattr(module, class_name, None)
    if not (isinstance(strategy, type) and issubclass(strategy, Strategy)):
        raise InputError(f"strategy {name!r}: {module_name} has no Strategy called {class_name}")
    if strategy.__abstractmethods__:
        raise InputError(f"strategy {name!r}: {class_name} needs an `explore` method")
    return strategy
