"""Arguments and checks that several subcommands share."""

import argparse
import os
import sys
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from rescue_bringup.bags.recording import BAG_FOLDER, Recording

if TYPE_CHECKING:
    from rescue_bringup.matches.league import Setup

Subparsers: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"

MAX_SEED = 2**31 - 1
THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM")


def whole_number(lowest: int, highest: int) -> Callable[[str], int]:
    """Return an argument type that takes whole numbers in a range."""

    def convert(text: str) -> int:
        if not (text.isdecimal() and len(text) < 20 and lowest <= int(text) <= highest):
            raise argparse.ArgumentTypeError(f"must be a whole number from {lowest} to {highest}")
        return int(text)

    return convert


def optional_path(text: str) -> Path | None:
    """A launch file cannot leave an option out, so it passes an empty one."""
    return Path(text).expanduser() if text else None


def add_seed(parser: argparse.ArgumentParser, meaning: str) -> None:
    """Add `--seed`."""
    seed = whole_number(0, MAX_SEED)
    parser.add_argument("--seed", type=seed, default=0, metavar="N", help=f"{meaning} (default 0)")


def add_match_options(parser: argparse.ArgumentParser) -> None:
    """Add the options that say how a match is played."""
    add = parser.add_argument
    add("--strategy", metavar="NAME", help="a built-in strategy, or your own as module:Class")
    add("--robot", type=Path, metavar="FILE", help="Erebus customiser JSON, or Maze robot YAML")
    add("--params", type=Path, metavar="FILE", help="YAML that overrides the default parameters")
    add("--rough", action="store_true", help="harsher conditions, which vary by seed")


def add_record(parser: argparse.ArgumentParser) -> None:
    """Add the options that record a match."""
    add = parser.add_argument
    add("--record", action="store_true", help="write a rosbag2 bag beside the result")
    add("--all-frames", action="store_true", help="--record, with the Maze's empty frames too")


def with_recording(setup: "Setup[Any]", arguments: argparse.Namespace) -> "Setup[Any]":
    if not (arguments.record or arguments.all_frames):
        return setup
    return replace(setup, recording=Recording(Path(BAG_FOLDER), arguments.all_frames))


def read_setup(world: Path | None, arguments: argparse.Namespace) -> "Setup[Any]":
    """Read and check everything that a match needs."""
    # The arrays are small, so a library's threads would only fight other matches for the cores.
    for variable in THREAD_LIMITS:
        os.environ[variable] = "1"
    from rescue_bringup.matches.setup import load_setup

    return load_setup(world, arguments.robot, arguments.params, arguments.strategy, arguments.rough)


def print_notices(source: Path, notices: Iterable[str]) -> None:
    """Warn on standard error, which leaves standard output to the result."""
    for notice in notices:
        print(f"warning: {source}: {notice}", file=sys.stderr)
