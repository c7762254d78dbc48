"""Arguments and checks that several subcommands share."""

import argparse
import atexit
import gc
import os
import re
import sys
from collections.abc import Callable, Iterable
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from rescue_bringup.bags.recording import BAG_FOLDER, Recording
from rescue_bringup.evaluation.controller import program
from rescue_bringup.executables import THREAD_LIMITS
from rescue_bringup.plain_messages import HAS_ROS, NEEDS_ROS
from rescue_bringup.seasons import FIRST_SEASON, SEASONS
from rescue_core.errors import InputError

if TYPE_CHECKING:
    from rescue_bringup.evaluation.league import Setup, Start

Subparsers: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"

MAX_SEED = 2**31 - 1
MAX_TIMEOUT_S = 3600
MAX_TIME_LIMIT_S = 86_400
FROM_THE_FILE = f"the file's own season, or else {FIRST_SEASON}"
_FOR_OUR_NODES = ("strategy", "params", "public", "without")
_OUTPUTS = ("out", "record")
_OBJECTS_PER_COLLECTION = 50_000


def add_command(
    subparsers: Subparsers, name: str, about: str, run: Callable[[argparse.Namespace], int]
) -> argparse.ArgumentParser:
    parser = subparsers.add_parser(name, help=about, description=about)
    parser.set_defaults(run=run)
    return parser


def whole_number(lowest: int, highest: int) -> Callable[[str], int]:
    """Return an argument type that takes whole numbers in a range."""

    def convert(text: str) -> int:
        if not (text.isdecimal() and len(text) < 20 and lowest <= int(text) <= highest):
            raise argparse.ArgumentTypeError(f"must be a whole number from {lowest} to {highest}")
        return int(text)

    return convert


def add_seed(parser: argparse.ArgumentParser, meaning: str) -> None:
    seed = whole_number(0, MAX_SEED)
    parser.add_argument("--seed", type=seed, default=0, metavar="N", help=f"{meaning} (default 0)")


def add_season(parser: argparse.ArgumentParser, default: str = str(FIRST_SEASON)) -> None:
    """Add `--season`, which is None if it is not given. `default` says what happens then."""
    about = f"whose rules apply: {' or '.join(map(str, SEASONS))} (default: {default})"
    parser.add_argument("--season", type=_or_none(_season), metavar="YEAR", help=about)


def add_terms(parser: argparse.ArgumentParser) -> None:
    """Add the options that say on what terms a match is played."""
    add_season(parser, FROM_THE_FILE)
    add_condition(parser, "drain=2")
    seconds, about = _or_none(whole_number(1, MAX_TIME_LIMIT_S)), "default: what the world says"
    parser.add_argument("--time-limit", type=seconds, metavar="SECONDS", help=about)


def add_condition(group: "argparse._ActionsContainer", example: str) -> None:
    add, about = group.add_argument, f"fix one thing in the simulator, such as {example}"
    about += "; may be repeated"
    add("--condition", type=_conditions, action="extend", metavar="NAME=VALUE", help=about)


def _or_none(convert: Callable[[str], int]) -> Callable[[str], int | None]:
    """A launch file cannot leave an option out, so it passes an empty one."""
    return lambda text: convert(text) if text else None


def _season(text: str) -> int:
    if text not in map(str, SEASONS):
        raise argparse.ArgumentTypeError(f"must be {' or '.join(map(str, SEASONS))}")
    return int(text)


def _conditions(text: str) -> list[tuple[str, str]]:
    """A launch file cannot repeat an option, so commas may part several conditions."""
    parts = [part.partition("=") for part in text.split(",")] if text else []
    if not all(name.strip() and value.strip() for name, _, value in parts):
        raise argparse.ArgumentTypeError("must be NAME=VALUE, such as drain=1.5")
    return [(name.strip(), value.strip()) for name, _, value in parts]


def _start(text: str) -> "Start":
    from rescue_bringup.evaluation.league import Start

    parts = re.fullmatch(r"(\d{1,4}), ?(\d{1,4})(?:, ?(up|down|left|right))?", text.strip().lower())
    if not parts:
        raise argparse.ArgumentTypeError("must be like 3,4 or 3,4,left (or up, down, right)")
    return Start(int(parts[1]), int(parts[2]), parts[3] or "up")


def add_conditions(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--rough", action="store_true", help="harsher conditions, which vary by seed")
    add_terms(parser)
    about = "put the robot down on this tile of a .wbt world; 0,0 is the top left"
    add("--start", type=_start, metavar="COLUMN,ROW[,HEADING]", help=about)


def add_match_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--strategy", metavar="NAME", help="a built-in strategy, or your own as module:Class")
    add("--robot", type=Path, metavar="FILE", help="Erebus customiser JSON, or Maze robot YAML")
    add("--params", type=Path, metavar="FILE", help="YAML that overrides the default parameters")
    add_conditions(parser)
    add = parser.add_argument_group("a team's own Webots controller").add_argument
    add("--controller", type=Path, metavar="FILE", help="its main .py file, or an executable")
    add("--python", metavar="PATH", help="its interpreter or environment (default: this one)")
    about = f"end the match if it does not step for this long (default {program.DEFAULT_TIMEOUT_S})"
    add("--controller-timeout", type=whole_number(1, MAX_TIMEOUT_S), metavar="SECONDS", help=about)


def add_record(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--record", action="store_true", help="write a rosbag2 bag beside the result")
    add("--all-frames", action="store_true", help="--record, with the Maze's empty frames too")


def with_recording(setup: "Setup[Any]", arguments: argparse.Namespace) -> "Setup[Any]":
    if not (arguments.record or arguments.all_frames):
        return setup
    return replace(setup, recording=Recording(Path(BAG_FOLDER), arguments.all_frames))


def read_setup(
    world: Path | None, arguments: argparse.Namespace, controller: program.Controller | None = None
) -> "Setup[Any]":
    """Read and check everything that a match needs."""
    # The arrays are small, so a library's threads would only fight other matches for the cores.
    os.environ.update(dict.fromkeys(THREAD_LIMITS, "1"))
    # Looking for garbage among the libraries would take a quarter of a short match's time.
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    atexit.register(gc.freeze)
    from rescue_bringup.evaluation.matches.setup import load_setup

    given = vars(arguments)
    choices = arguments.robot, given.get("params"), given.get("strategy"), arguments.rough
    terms = given.get("season"), dict(given.get("condition") or ()), given.get("time_limit")
    controller = controller or _read_controller(given)
    if not controller:
        check_ros()
    return load_setup(world, *choices, controller, *terms, given.get("start"))


def _read_controller(given: dict[str, Any]) -> program.Controller | None:
    """Refuse an option that would have no effect."""
    script = given.get("controller")
    unused = _FOR_OUR_NODES if script else ("python", "controller_timeout", "windows")
    if name := next((name for name in unused if given.get(name)), None):
        why = "is for this project's own robot, not for" if script else "needs"
        raise InputError(f"--{name.replace('_', '-')} {why} --controller")
    return script and program.load_controller(script, given["python"], given["controller_timeout"])


def has_display() -> bool:
    variables = (os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY"))
    return sys.platform != "linux" or any(variables)


def check_ros() -> None:
    if not HAS_ROS:
        raise InputError(NEEDS_ROS)


def check_viewer() -> None:
    if not find_spec("rerun"):
        raise InputError('the viewer needs Rerun: run `pip install ".[view]"` in this project')


def inputs_of(arguments: argparse.Namespace) -> list[Path]:
    """Return each path on the command line, but for those that say where to write."""
    values = [value for name, value in vars(arguments).items() if name not in _OUTPUTS]
    items = (item for value in values for item in (value if isinstance(value, list) else [value]))
    return [item for item in items if isinstance(item, Path)]


def print_score(result: dict[str, Any]) -> None:
    from rescue_bringup.evaluation.matches.summary import match_summary

    print(match_summary(result), flush=True)


def print_notices(source: Path, notices: Iterable[str]) -> None:
    """Warn on standard error, which leaves standard output to the result."""
    for notice in notices:
        print(f"warning: {source}: {notice}", file=sys.stderr)
