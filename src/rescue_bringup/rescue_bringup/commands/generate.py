"""`rescue generate`: write a random legal world."""

import argparse
import re
from pathlib import Path

from rescue_core.errors import InputError
from rescue_core.files import write_text

from . import options


def add_parser(subparsers: options.Subparsers) -> None:
    """Add the subcommand."""
    about = "write a random legal world"
    parser = subparsers.add_parser("generate", help=about, description=about)
    add = parser.add_argument
    add("--league", choices=("simulation", "maze"), required=True, help="only simulation so far")
    add("--size", type=_size, default=(9, 8), metavar="WxH", help="in tiles (default 9x8)")
    options.add_seed(parser, "chooses the world")
    add("--out", type=Path, required=True, metavar="FILE", help="the .wbt file to write")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    """Write the world, and describe it as it will be read."""
    if arguments.league == "maze":
        raise InputError("--league maze: the Maze league is not supported yet")

    from rescue_bringup.matches.description import describe_world
    from rescue_bringup.matches.summary import world_summary
    from rescue_sim.erebus.generator.generate import generate_world
    from rescue_sim.erebus.worlds.loader import world_from_text

    if arguments.out.suffix.lower() != ".wbt":
        raise InputError(f"{arguments.out}: a Simulation world's name must end in .wbt")
    columns, rows = arguments.size
    text = generate_world(columns, rows, arguments.seed)
    write_text(arguments.out, text)
    print(world_summary(describe_world(world_from_text(text, arguments.out))))
    return 0


def _size(text: str) -> tuple[int, int]:
    if not (size := re.fullmatch(r"(\d{1,9})[xX×](\d{1,9})", text)):
        raise argparse.ArgumentTypeError("must be columns x rows, such as 9x8")
    return int(size[1]), int(size[2])
