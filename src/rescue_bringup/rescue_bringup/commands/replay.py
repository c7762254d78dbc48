"""`rescue replay`: run the robot on a bag, and say where it now answers otherwise."""

import argparse
import os
import time
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from rescue_bringup import outputs
from rescue_bringup.executables import THREAD_LIMITS
from rescue_bringup.paths import optional_path
from rescue_bringup.processes.opening import add_speed, add_without, opening_from
from rescue_core.errors import InputError
from rescue_core.pace import Pace

from . import options

if TYPE_CHECKING:
    from rescue_bringup.bags.replay import Outcome

_LONGEST_PAUSE_S = 1.0


def add_parser(subparsers: options.Subparsers) -> None:
    about = "feed a bag to the robot's nodes, and compare their commands with the recorded ones"
    parser = options.add_command(subparsers, "replay", about, run)
    add = parser.add_argument
    add("bag", type=Path, metavar="BAG", help="a rosbag2 folder, MCAP or SQLite, or a run's folder")
    add(
        "--params",
        type=optional_path,
        metavar="FILE",
        help="YAML that overrides the recorded parameters",
    )
    add("--strategy", metavar="NAME", help="in place of the recorded one")
    add("--robot", type=optional_path, metavar="FILE", help="in place of the recorded one")
    add("--record", type=optional_path, metavar="DIR", help="record the replay in DIR/bag")
    add("--watch", action="store_true", help="play at the robot's pace on public topics, for RViz")
    add_speed(parser)
    add_without(parser)


def run(arguments: argparse.Namespace) -> int:
    """Return 0 if the robot answered as recorded, and 1 if not."""
    os.environ.update(dict.fromkeys(THREAD_LIMITS, "1"))  # as in a match

    from rescue_bringup.bags import replay
    from rescue_bringup.bags.reader import Bag, recorded_robot
    from rescue_bringup.bags.recorder import RecorderNode
    from rescue_bringup.bags.recording import BAG_FOLDER, Recording
    from rescue_bringup.bags.wiring import wiring_of
    from rescue_bringup.node_lists.robots import check_robot_league
    from rescue_bringup.processes.graph import Graph
    from rescue_bringup.processes.open_graph import OpenGraph

    with Bag(arguments.bag) as bag, outputs.scratch_folder() as scratch:
        if bag.setup and bag.setup.controller:
            advice = "our nodes cannot replay it; use `rescue view`"
            raise InputError(f"{bag.path}: this is a run of {bag.setup.controller}, so {advice}")
        if arguments.record:
            inputs = [bag.path, *options.inputs_of(arguments)]
            outputs.check_not_an_input(arguments.record / BAG_FOLDER, inputs)
        options.print_notices(bag.path, bag.notices)
        if not bag.setup:
            options.print_notices(bag.path, ["it names no robot or parameters: see --help"])
        robot_file = arguments.robot or recorded_robot(bag, scratch)
        check_robot_league(robot_file, bag.league)
        wiring = wiring_of(bag.league, robot_file)
        parameters = replay.parameters_for(bag, arguments.params, arguments.strategy or None)
        replay.check_inputs(bag, wiring)
        without, speed = opening = opening_from(arguments, bag.league)
        speed = speed or float(arguments.watch)
        open_graph = partial(OpenGraph, ros_args=[], opening=opening._replace(speed=0.0))
        new_graph = open_graph if arguments.watch or without else Graph
        with new_graph(robot_file, parameters) as graph:
            if arguments.record:
                recording = Recording(arguments.record / BAG_FOLDER, all_frames=True)
                graph.start(RecorderNode, recording, bag.league, parameters)
            pace = Pace(speed, _LONGEST_PAUSE_S)
            outcome = replay.replay(bag, wiring, graph, partial(_wait_for, pace))
    print(f"Replayed {outcome.ticks} ticks." if without else _summary(outcome))
    return 1 if outcome.first_difference else 0


def _wait_for(pace: Pace, stamp_ms: int) -> None:
    time.sleep(pace.wait_s(stamp_ms / 1000))


def _summary(outcome: "Outcome") -> str:
    lines = [f"Replayed {outcome.ticks} ticks. Digest of the answers: {outcome.digest}"]
    if outcome.incomplete_ticks:
        lines.append(f"Left out {outcome.incomplete_ticks} ticks that lack a sensor's message.")
    if outcome.first_difference:
        lines.append(f"First difference: {outcome.first_difference}")
        lines.append(f"{outcome.differing_ticks} ticks differ.")
    elif outcome.compared:
        lines.append(f"All {outcome.compared} commands and reports are as recorded.")
    else:
        lines.append("The bag holds no commands to compare with.")
    return "\n".join(lines)
