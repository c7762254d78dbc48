"""Finds a strategy by its name, or by `module:Class`."""

import importlib
import inspect
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from rescue_core.errors import InputError
from rescue_planner.strategies.base import Strategy

BUILT_IN = {
    "points": "rescue_planner.strategies.points:PointsStrategy",
    "wall-follow": "rescue_planner.strategies.wall_follow.strategy:WallFollowStrategy",
    "minitile": "rescue_planner.strategies.minitile.strategy:MinitileStrategy",
}


def find_strategy(name: str) -> type[Strategy]:
    return find_class(name, BUILT_IN, Strategy)


def find_class(name: str, built_in: Mapping[str, str], base: type) -> Any:
    """Return the subclass of `base` that is built in under this name, or that it points to."""
    module_name, _, class_name = built_in.get(name, name).partition(":")
    if not module_name or not class_name:
        raise InputError(f"no strategy {name!r}: choose {', '.join(built_in)} or module:Class")
    if str(Path.cwd()) not in sys.path:  # a team's own file usually lies where the command runs
        sys.path.append(str(Path.cwd()))
    try:
        module = importlib.import_module(module_name.removesuffix(".py"))
    except Exception as error:  # a team's module can fail in any way
        raise InputError(f"strategy {name!r}: {type(error).__name__}: {error}") from None
    strategy = getattr(module, class_name, None)
    if not (isinstance(strategy, type) and issubclass(strategy, base)):
        raise InputError(
            f"strategy {name!r}: {module_name} has no {base.__name__} called {class_name}"
        )
    if inspect.isabstract(strategy):
        raise InputError(f"strategy {name!r}: {class_name} needs an `explore` method")
    return strategy
