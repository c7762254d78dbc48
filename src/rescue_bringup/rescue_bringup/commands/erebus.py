"""`rescue erebus`: one match in real Erebus, with a process for each node."""

import argparse
import time

from rescue_bringup.executables import node_arguments
from rescue_bringup.processes.opening import add_speed, add_without, opening_from
from rescue_bringup.processes.supervisor import executable, supervise

from . import options


def add_parser(subparsers: options.Subparsers) -> None:
    about = "play one match in Erebus, as a remote controller of Webots"
    parser = options.add_command(subparsers, "erebus", about, run)
    add = parser.add_argument
    add("--url", default="", help="tcp://HOST:1234/Erebus_Bot (default: Webots on this computer)")
    add("--strategy", default="", metavar="NAME", help="built in, or your own as module:Class")
    add("--robot", default="", metavar="FILE", help="the customiser JSON that Erebus has loaded")
    add("--params", default="", metavar="FILE", help="YAML that overrides the default parameters")
    add("--out", metavar="DIR", help="gets the bag (default: runs/erebus-DATE-TIME)")
    add("--no-record", action="store_true", help="write no bag")
    add_without(parser)
    add_speed(parser)


def run(arguments: argparse.Namespace) -> int:
    """Check everything once, so that a mistake is told once, and then keep the nodes running."""
    from rescue_bringup.evaluation.matches.runner import prepare_folder
    from rescue_bringup.processes import arguments as shared
    from rescue_core.erebus.robot import load_design
    from rescue_drivers.erebus import webots
    from rescue_drivers.erebus.requirements import driving_notices

    given = {name: getattr(arguments, name) for name in ("robot", "params", "strategy")}
    words = [f"--{name}={value}" for name, value in given.items()]
    robot_file, _ = shared.robot_and_parameters("simulation", shared.parser("").parse_args(words))
    options.print_notices(robot_file, driving_notices(load_design(robot_file)))
    default_folder = time.strftime("runs/erebus-%Y%m%d-%H%M%S")
    record = "" if arguments.no_record else arguments.out or default_folder
    webots.checked_url(arguments.url)
    words += [f"--url={arguments.url}", f"--record={record}"]
    without, speed = opening_from(arguments, "simulation")
    words += [f"--without={','.join(without)}", f"--speed={speed or ''}"]
    webots.import_controller()
    if folder := shared.optional_path(record):
        prepare_folder(folder)

    nodes = node_arguments("simulation", record=str(folder or ""), without=without, **given)
    bridge = executable("erebus_bridge", *words, is_essential=True)
    return supervise([bridge, *(executable(name, *rest) for name, rest in nodes.items())])
