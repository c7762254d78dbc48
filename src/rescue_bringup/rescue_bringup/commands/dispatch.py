"""Runs the subcommand that a command line names, and turns its failure into one message."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from glob import glob
from importlib import import_module

from rescue_bringup.commands import options
from rescue_bringup.outputs import NO_ROOM
from rescue_core.errors import InputError

_NAMES = (  # of the modules in commands/, in the order of --help
    *("play", "serve", "bench", "compare", "replay", "report", "view", "erebus"),
    *("world", "generate", "dataset", "detect", "train"),
    *("robot", "teleop", "doctor", "calibrate"),
)
COMMANDS = tuple(import_module(f"rescue_bringup.commands.{name}") for name in _NAMES)
_FOR_OUR_ROBOT = ("replay", "erebus", "robot", "teleop", "calibrate")
SIMULATOR_LIBRARIES = ("mujoco", "numba")


def dispatch(argv: Sequence[str] | None) -> int:
    """Return the exit status."""
    parser = argparse.ArgumentParser(
        prog="rescue", description="Play, check and train for RoboCupJunior Rescue."
    )
    subparsers = parser.add_subparsers(
        title="commands", metavar="COMMAND", dest="command", required=True
    )
    for command in COMMANDS:
        command.add_parser(subparsers)
    arguments = parser.parse_args(_typed_words() if argv is None else argv)
    os.environ.setdefault("ROS_AUTOMATIC_DISCOVERY_RANGE", "LOCALHOST")
    if isinstance(sys.stdout, io.TextIOWrapper):  # a pipe on Windows knows only a few letters
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        if arguments.command in _FOR_OUR_ROBOT:
            options.check_ros()
        status = arguments.run(arguments) or 0
        sys.stdout.flush()
    except InputError as error:
        print(f"rescue: {error}", file=sys.stderr)
        return 2
    except ModuleNotFoundError as error:
        if error.name not in SIMULATOR_LIBRARIES:
            raise
        print(f"rescue: the simulator needs {error.name}, which is not installed", file=sys.stderr)
        return 1
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except OSError as error:
        if error.errno not in NO_ROOM:
            raise
        print(f"rescue: {error.filename or 'the disk is full'}: {error.strerror}", file=sys.stderr)
        return 1
    return status


def _typed_words() -> list[str]:
    """Windows' shells leave `*.wbt` for the program to expand."""
    if sys.platform != "win32":
        return sys.argv[1:]
    found = (sorted(glob(word)) if "*" in word else [] for word in sys.argv[1:])  # noqa: PTH207
    return [one for word, paths in zip(sys.argv[1:], found, strict=True) for one in paths or [word]]
