"""What the commands for the real Maze robot share."""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rescue_bringup.paths import config_dir
from rescue_bringup.seasons import MAZE_ROBOTS, SEASONS
from rescue_core.errors import InputError

from . import options

if TYPE_CHECKING:
    from rescue_bringup.workshop.rig import Rig
    from rescue_core.maze.robot import MazeRobot
    from rescue_sim.maze.field import Field
    from rescue_sim.maze.workbench import Workbench

HOME = Path("~/rescue")  # the team's own files on the robot
OWN_ROBOT = HOME / "robot.yaml"
_REHEARSAL_TILES = (4, 4)


def add_files(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--robot", type=Path, metavar="FILE", help=f"the robot file (default {OWN_ROBOT})")
    add("--params", type=Path, metavar="FILE", help="YAML in place of config/pi.yaml")


def add_simulate(parser: argparse.ArgumentParser, does: str) -> None:
    group = parser.add_argument_group("a rehearsal, on any PC")
    group.add_argument("--simulate", action="store_true", help=does)
    seed = options.whole_number(0, options.MAX_SEED)
    group.add_argument("--seed", type=seed, metavar="N", help="fixes the simulated robot's faults")
    options.add_condition(group, "delay_s=0.1")


def add_field(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--field",
        type=Path,
        metavar="FILE",
        help="the field to rehearse on (default: a generated one)",
    )
    seconds = options.whole_number(1, options.MAX_TIME_LIMIT_S)
    add("--time-limit", type=seconds, metavar="SECONDS", help="end a rehearsal after this long")


def check_simulate(arguments: argparse.Namespace, *more: str) -> None:
    """Refuse an option that would have no effect."""
    for name in ("seed", "condition", *more):
        if vars(arguments)[name] is not None and not arguments.simulate:
            raise InputError(f"--{name.replace('_', '-')} needs --simulate")


def robot_file(arguments: argparse.Namespace) -> Path:
    """Only a rehearsal has a built-in robot: another team's wiring could short this one's pins."""
    from rescue_bringup.node_lists.robots import check_robot_league

    if not (arguments.robot or OWN_ROBOT.expanduser().exists()):
        example = config_dir() / "robots" / MAZE_ROBOTS[max(SEASONS)]
        if vars(arguments).get("simulate"):
            return example
        raise InputError(f"{OWN_ROBOT}: not there; copy {example} and edit it, or pass --robot")
    path = Path(arguments.robot or OWN_ROBOT.expanduser())
    check_robot_league(path, "maze")
    return path


def params_file(arguments: argparse.Namespace) -> Path:
    return Path(arguments.params or config_dir() / "pi.yaml")


def season(arguments: argparse.Namespace) -> int:
    from rescue_bringup.node_lists.parameters import load_maze_parameters

    of_file = load_maze_parameters(params_file(arguments))["maze_planner"]["season"]
    return int(vars(arguments).get("season") or of_file)


def workbench(arguments: argparse.Namespace, robot: "MazeRobot") -> "Workbench":
    from rescue_sim.maze.workbench import Workbench

    return Workbench(robot, vars(arguments).get("seed") or 0, fixed_conditions(arguments))


def field(arguments: argparse.Namespace) -> "Field":
    from rescue_sim.maze.export import load_field
    from rescue_sim.maze.generator import generate
    from rescue_sim.maze.seasons import SEASONS as RULES

    rules = RULES[season(arguments)]
    if not arguments.field:
        return generate(arguments.seed or 0, _REHEARSAL_TILES, rules)
    chosen = load_field(arguments.field, rules)
    chosen.check_buildable()
    return chosen


def fixed_conditions(arguments: argparse.Namespace) -> dict[str, Any]:
    from rescue_bringup.evaluation.matches.setup import checked_conditions
    from rescue_bringup.evaluation.maze.league import MazeLeague

    given = dict(vars(arguments).get("condition") or ())
    return checked_conditions(MazeLeague(), season(arguments), given)


@contextmanager
def open_rig(arguments: argparse.Namespace, simulated: bool = False) -> Iterator["Rig"]:
    from rescue_bringup.node_lists.parameters import load_maze_parameters
    from rescue_bringup.workshop import board
    from rescue_bringup.workshop.rig import Rig
    from rescue_core.maze.robot_file import load_maze_robot
    from rescue_drivers.maze.speed_control import WheelSettings

    robot = load_maze_robot(robot_file(arguments))
    settings = WheelSettings(**load_maze_parameters(params_file(arguments))["wheels"])
    bench = workbench(arguments, robot) if simulated else None
    with board.open_simulated(robot, bench) if bench else board.open_hardware(robot) as hardware:
        yield Rig(hardware, _ask, print, settings, bench)


def _ask(prompt: str) -> str:
    try:
        return input(f"{prompt} [Enter] " if prompt.endswith(".") else f"{prompt} ")
    except EOFError:
        raise InputError("this needs a person at a terminal, and the input has ended") from None
