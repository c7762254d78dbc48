"""`rescue generate`: write a random legal world."""

import argparse
import re
from pathlib import Path

from rescue_bringup import outputs
from rescue_bringup.seasons import FIRST_SEASON
from rescue_core.errors import InputError
from rescue_core.files import write_text

from . import options

_CHOICES = ("areas", "fake_share", "awkward")


def add_parser(subparsers: options.Subparsers) -> None:
    about = "write a random legal world"
    parser = options.add_command(subparsers, "generate", about, run)
    add = parser.add_argument
    add("--league", choices=("simulation", "maze"), required=True, help="whose rules it follows")
    add("--out", type=Path, required=True, metavar="FILE", help="the .wbt or .json file to write")
    either = parser.add_mutually_exclusive_group().add_argument
    about = "copy this .wbt world and add contact tiles to it, for 2027"
    either("--add-contacts", type=Path, metavar="WORLD", help=about)
    either("--size", type=_size, metavar="WxH", help="in tiles (default 9x8; 8x6 for maze)")
    add = parser.add_argument_group("for the simulation league").add_argument
    add("--areas", type=_areas, metavar="LIST", help="such as 1,2 (default 1,2,3,4)")
    about = "the share of all signs that score nothing, from 0 to 1 (default a third)"
    add("--fakes", type=_share, dest="fake_share", metavar="SHARE", help=about)
    about = "ragged areas, narrow gaps, and signs in nooks"
    add("--awkward", action="store_true", default=None, help=about)
    options.add_seed(parser, "chooses the world")
    options.add_season(parser)


def run(arguments: argparse.Namespace) -> int:
    """Write the world, and describe it as it will be read."""
    from rescue_bringup.evaluation.leagues import LEAGUES
    from rescue_bringup.evaluation.matches.summary import world_summary

    league, path = LEAGUES[arguments.league], arguments.out
    if path.suffix.lower() != league.suffix:
        title = league.name.title()
        raise InputError(f"{path}: a {title} world's name must end in {league.suffix}")
    outputs.check_output(path, outputs.WORLDS[league.name], options.inputs_of(arguments))
    league.check_season(arguments.season)
    choices = {name: value for name in _CHOICES if (value := getattr(arguments, name)) is not None}
    if arguments.add_contacts:
        if choices:
            raise InputError("--add-contacts copies a world: drop --areas, --fakes and --awkward")
        text = league.add_contact_tiles(arguments.add_contacts, arguments.seed)
    else:
        size = arguments.size or league.default_size
        generate = league.generate_with if choices else league.generate
        text = generate(size, arguments.seed, arguments.season or FIRST_SEASON, **choices)
    write_text(path, text)
    world = league.read_world(path, arguments.season)
    print(world_summary(league.describe(world) | {"season": league.season_of(world)}))
    return 0


def _size(text: str) -> tuple[int, int]:
    if not (size := re.fullmatch(r"(\d{1,9})[xX×](\d{1,9})", text)):
        raise argparse.ArgumentTypeError("must be columns x rows, such as 9x8")
    return int(size[1]), int(size[2])


def _areas(text: str) -> tuple[int, ...]:
    if not re.fullmatch(r"[1-4](, ?[1-4])*", text):
        raise argparse.ArgumentTypeError("must be a list of areas from 1 to 4, such as 1,2")
    return tuple(sorted(set(map(int, text.split(",")))))


def _share(text: str) -> float:
    if not re.fullmatch(r"0|0?\.[0-9]+|1(\.0*)?", text):
        raise argparse.ArgumentTypeError("must be a number from 0 to 1, such as 0.5")
    return float(text)
