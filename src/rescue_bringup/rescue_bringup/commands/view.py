"""`rescue view`: a recorded run in Rerun."""

import argparse
from pathlib import Path

from rescue_bringup import outputs
from rescue_bringup.bags.recording import BAG_FOLDER
from rescue_core.errors import InputError

from . import options


def add_parser(subparsers: options.Subparsers) -> None:
    about = "open a recorded run in the Rerun viewer"
    add = options.add_command(subparsers, "view", about, run).add_argument
    add(
        "bag", type=Path, metavar="RUN", help="the folder of a run with --record, or any bag of one"
    )
    add("--save", type=Path, metavar="FILE", help="write this .rrd file, and open no window")


def run(arguments: argparse.Namespace) -> int:
    options.check_viewer()
    from rescue_bringup.bags.reader import Bag
    from rescue_bringup.evaluation.viewer.recorded import show_run

    path, file = arguments.bag, arguments.save
    folder = path.parent if path.name in ("result.json", "report.html") else path
    if (folder / "result.json").exists() and not (folder / BAG_FOLDER).exists():
        raise InputError(f"{path}: this match was not recorded; play it again with --record")
    with Bag(folder) as bag:
        options.print_notices(bag.path, bag.notices)
        if file and file.suffix.lower() != ".rrd":
            raise InputError(f"{file}: the name must end in .rrd")
        if file:
            outputs.check_output(file, outputs.RERUN, [bag.path, *bag.path.glob("*")])
        elif not options.has_display():
            raise InputError("there is no display to open the viewer on; use --save FILE.rrd")
        show_run(bag, file)
    if file:
        print(f"Wrote {file}")
    return 0
