"""`rescue report`: a page about a recorded run, from what the robot itself believed."""

import argparse
from pathlib import Path

from rescue_bringup import outputs

from . import options


def add_parser(subparsers: options.Subparsers) -> None:
    about = "write a page that replays a bag's map, path and decisions"
    add = options.add_command(subparsers, "report", about, run).add_argument
    add("bag", type=Path, metavar="BAG", help="a rosbag2 folder, MCAP or SQLite, or a run's folder")
    add("--out", type=Path, metavar="FILE", help="default: BAG.html, beside the bag")


def run(arguments: argparse.Namespace) -> int:
    from rescue_bringup.bags.reader import Bag
    from rescue_bringup.evaluation.bag_account import accounts_of
    from rescue_bringup.evaluation.matches.report import runs_html
    from rescue_core.files import write_text

    with Bag(arguments.bag) as bag:
        options.print_notices(bag.path, bag.notices)
        page = arguments.out or Path(f"{bag.path.resolve()}.html")
        outputs.check_output(page, outputs.PAGE, options.inputs_of(arguments))
        accounts = accounts_of(bag)
    write_text(page, runs_html(accounts))
    print(f"Wrote {page}")
    return 0
