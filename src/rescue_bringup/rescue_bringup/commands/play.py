"""`rescue play`: one match in the built-in simulator."""

import argparse
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rescue_bringup import outputs
from rescue_bringup.processes.opening import Opening, add_speed, add_without, opening_from
from rescue_core.errors import InputError

from . import options

if TYPE_CHECKING:
    from rescue_bringup.evaluation.league import Setup
    from rescue_bringup.evaluation.viewer.onlooker import Onlooker

_VIEW_FILE = "view.rrd"


def add_parser(subparsers: options.Subparsers) -> None:
    about = "play one match, and write result.json and report.html"
    parser = options.add_command(subparsers, "play", about, run)
    kinds = "a .wbt world or a .json Maze field (default: built in)"
    parser.add_argument("world", nargs="?", type=Path, metavar="WORLD", help=kinds)
    add_one_match(parser)
    options.add_match_options(parser)
    about = "let a controller open OpenCV's and Matplotlib's windows"
    parser.add_argument("--windows", action="store_true", help=about)
    about = "use public topics, where RViz and other nodes can join; --without does so too"
    parser.add_argument("--public", action="store_true", help=about)
    add_without(parser)


def add_one_match(parser: argparse.ArgumentParser) -> None:
    """Add the options that `play` and `serve` share."""
    options.add_seed(parser, "fixes the noise, and so the whole match")
    parser.add_argument("--out", type=Path, metavar="DIR", help="default: runs/WORLD-seedN")
    options.add_record(parser)
    add_speed(parser)
    parser.add_argument("--view", action="store_true", help="watch it in the Rerun viewer")


def run(arguments: argparse.Namespace) -> int:
    setup = options.read_setup(arguments.world, arguments)
    if setup.controller and arguments.windows:
        if not options.has_display():
            raise InputError("--windows: there is no display to open a window on")
        setup = replace(setup, controller=setup.controller._replace(windows=True))
    opening = opening_from(arguments, setup.league.name)
    if arguments.public or opening.without:
        setup = _opened(setup, opening)
    return play(setup, arguments)


def _opened(setup: "Setup[Any]", opening: Opening) -> "Setup[Any]":
    from rescue_bringup.processes.open_graph import OpenGraph

    new_graph = partial(OpenGraph, ros_args=[], opening=opening)
    return replace(setup, new_graph=new_graph, without=opening.without)


def play(
    setup: "Setup[Any]", arguments: argparse.Namespace, on_ready: Callable[[], None] = lambda: None
) -> int:
    """Play, with a progress bar on a terminal, and print the score."""
    from tqdm import tqdm

    from rescue_bringup.evaluation.controller.console import Terminal
    from rescue_bringup.evaluation.matches import runner
    from rescue_core.pace import Pace

    pace = Pace(0.0 if setup.new_graph else arguments.speed or 0.0)  # an open graph keeps its own
    setup, terminal = options.with_recording(setup, arguments), Terminal()
    if setup.controller:
        setup = replace(setup, controller=setup.controller._replace(terminal=terminal))
    folder = arguments.out or Path("runs", f"{setup.world.path.stem}-seed{arguments.seed}")
    runner.check_outputs(setup, folder, options.inputs_of(arguments))
    options.print_notices(setup.world.path, setup.league.match_notices(setup.world))
    options.print_notices(setup.robot_path, setup.entry.notices)
    layout = "{percentage:3.0f}%|{bar}| {n}/{total} s of game time{postfix} [{elapsed}]"
    with ExitStack() as stack:
        if arguments.view:
            setup = replace(setup, onlooker=stack.enter_context(viewing(setup, folder)))
        on_ready()
        bar = tqdm(total=setup.world.game_time_s, bar_format=layout, disable=None, leave=False)
        stack.enter_context(bar)
        terminal.on_first_use = bar.close  # the prints show the time from then on

        def show(game_time_s: float, score: float) -> None:
            bar.set_postfix_str(f"score {score:.2f}", refresh=False)
            bar.update(int(game_time_s) - bar.n)
            if wait_s := pace.wait_s(game_time_s):
                time.sleep(wait_s)

        def announce(result: runner.Result) -> None:
            bar.close()
            options.print_score(result)

        runner.play_match(setup, arguments.seed, folder, show, announce)
    print(f"\nWrote {folder / runner.RESULT_FILE} and {folder / runner.REPORT_FILE}")
    if setup.controller:
        print(f"The controller's output is in {folder / setup.controller.log}")
    if setup.recording:
        print(f"Recorded {folder / setup.recording.folder}")
    return 0


@contextmanager
def viewing(setup: "Setup[Any]", folder: Path) -> Iterator["Onlooker"]:
    options.check_viewer()
    from rescue_bringup.evaluation.viewer.onlooker import Onlooker
    from rescue_bringup.evaluation.viewer.topic_view import TopicView
    from rescue_bringup.evaluation.viewer.viewer import Viewer

    file = None if options.has_display() else folder / _VIEW_FILE
    if file:
        outputs.check_output(file, outputs.RERUN)
        options.print_notices(file, ["there is no display, so the view is written to this file"])
    with Viewer(setup.world.path.name, setup.league.name, file) as viewer:
        yield Onlooker(setup.league.name, viewer, view := TopicView(viewer))
        view.finish()
