"""`rescue world`: check a world file and describe it."""

import argparse
import json
from pathlib import Path

from . import options


def add_parser(subparsers: options.Subparsers) -> None:
    """Add the subcommand."""
    about = "check and describe a world"
    parser = subparsers.add_parser("world", help=about, description=about)
    parser.add_argument("file", type=Path, metavar="FILE", help="a .wbt file")
    parser.add_argument("--json", action="store_true", help="print JSON, with the map matrix")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    """Print the description."""
    from rescue_bringup.matches.description import describe_world, read_world
    from rescue_bringup.matches.summary import world_summary

    world = read_world(arguments.file)
    options.print_notices(world.path, world.notices)
    description = describe_world(world)
    print(json.dumps(description) if arguments.json else world_summary(description))
    return 0
