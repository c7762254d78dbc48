"""`rescue dataset`: write labelled camera frames, in YOLO's layout."""

import argparse
import sys
from pathlib import Path

from rescue_bringup import outputs
from rescue_bringup.seasons import season_text

from . import options

_DEFAULT_FRAMES, _MOST_FRAMES = 1000, 1_000_000


def add_parser(subparsers: options.Subparsers) -> None:
    about = "write labelled camera frames, to train your own detector on"
    parser = options.add_command(subparsers, "dataset", about, run)
    add = parser.add_argument
    add("worlds", nargs="+", type=Path, metavar="WORLD", help=".wbt worlds, or .json Maze fields")
    add("--out", type=Path, required=True, metavar="DIR", help="a new or empty folder")
    frames = options.whole_number(1, _MOST_FRAMES)
    about = f"the number of frames, from all worlds together (default {_DEFAULT_FRAMES})"
    add("--frames", type=frames, default=_DEFAULT_FRAMES, metavar="N", help=about)
    add("--robot", type=Path, metavar="FILE", help="the robot that takes them (default: ours)")
    add("--rough", action="store_true", help="harsher light and lenses, which vary by seed")
    options.add_season(parser, options.FROM_THE_FILE)
    options.add_condition(parser, "glare=0")
    options.add_seed(parser, "fixes the frames")


def run(arguments: argparse.Namespace) -> int:
    from tqdm import tqdm

    from rescue_bringup.datasets.dataset import Dataset, Request
    from rescue_bringup.datasets.yolo import SHEET, YoloFolder
    from rescue_bringup.evaluation.matches.summary import text_table

    out, frames = arguments.out, arguments.frames
    choices = arguments.seed, arguments.season, arguments.robot, arguments.rough
    dataset = Dataset(Request(arguments.worlds, frames, *choices, dict(arguments.condition or ())))
    with outputs.filled_at_once(out) as draft:
        for world in dataset.worlds:
            options.print_notices(world.path, dataset.league.match_notices(world))
        folder = YoloFolder(draft, dataset.classes, frames)
        for split, name, frame in tqdm(dataset.frames(), total=frames, disable=None, leave=False):
            folder.add(split, name, frame)
        folder.finish(dataset.about())

    splits = ("train", "val")
    rows = [
        ("", *splits),
        ("Worlds", *(str(dataset.splits.count(split)) for split in splits)),
        ("Frames", *(str(folder.frames[split]) for split in splits)),
        *((n, *(str(folder.counts[split, n]) for split in splits)) for n in dataset.classes),
    ]
    print(f"{text_table(rows, numbers=True)}\n\nSeason {season_text(dataset.season)}")
    print(f"Wrote {out / 'data.yaml'}. Look at {out / SHEET}")
    if len(dataset.worlds) == 1:
        advice = "data.yaml validates on the training frames, which flatters a model"
        print(f"warning: with only one world, {advice}; give two or more", file=sys.stderr)
    return 0
