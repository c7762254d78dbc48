"""`rescue robot`: runs the real Maze robot, as separate processes, until it is stopped."""

import argparse
import json
import shutil
import sys
import time
from pathlib import Path

from rescue_bringup.executables import RUN_FREE, node_arguments
from rescue_bringup.processes.opening import add_without, opening_from

from . import options, pi_options

LEAST_FREE_BYTES = 500_000_000
RUN_FOLDER = pi_options.HOME / "run"  # what a restarted node resumes from


def add_parser(subparsers: options.Subparsers) -> None:
    about = "run the Maze robot on its Raspberry Pi"
    parser = options.add_command(subparsers, "robot", about, run)
    pi_options.add_files(parser)
    add = parser.add_argument
    add("--strategy", metavar="NAME", help="a built-in strategy, or your own as module:Class")
    bags = pi_options.HOME / "bags"
    add("--out", type=Path, metavar="DIR", help=f"gets the bag (default {bags}/TIME)")
    add("--no-record", action="store_true", help="write no bag")
    add("--all-frames", action="store_true", help="record every picture, not only the sightings")
    add("--teleop", action="store_true", help="leave out the planner, for `rescue teleop`")
    pi_options.add_simulate(parser, "run the same processes, with simulated devices, in real time")
    pi_options.add_field(parser)
    add_without(parser)


def run(arguments: argparse.Namespace) -> int:
    """Check the files once, here, and then keep the processes running."""
    from rescue_bringup.outputs import scratch_folder

    robot, params = checked_files(arguments)
    if not arguments.simulate:
        return _supervise(arguments, robot, params, RUN_FOLDER)
    pi_options.fixed_conditions(arguments)
    pi_options.field(arguments)
    with scratch_folder() as run_folder:  # or a real run might resume the simulated one
        return _supervise(arguments, robot, params, run_folder)


def checked_files(arguments: argparse.Namespace) -> tuple[Path, Path]:
    """Return the robot's file and the parameter file, if this computer can run them."""
    from rescue_bringup.evaluation.maze.fitness import flaws_of
    from rescue_bringup.node_lists.models import check_maze_model
    from rescue_bringup.node_lists.parameters import load_maze_parameters
    from rescue_bringup.workshop import installation
    from rescue_core.maze.robot_file import load_maze_robot
    from rescue_drivers.maze.nodes.extra_sensors import extra_topic

    pi_options.check_simulate(arguments, "field", "time_limit")
    robot, params = pi_options.robot_file(arguments), pi_options.params_file(arguments)
    for sensor in load_maze_robot(robot).extra_sensors:
        extra_topic(sensor)
    check_maze_model(load_maze_parameters(params, arguments.strategy)["maze_victims"])
    if not arguments.simulate:
        installation.require_raspberry_pi()
    flaws = flaws_of(load_maze_robot(robot), pi_options.season(arguments))
    options.print_notices(robot, map(str, flaws))
    return robot, params


def ros_arguments(run_folder: Path) -> list[str]:
    """Return what each of the robot's nodes is told on a Pi."""
    return [*RUN_FREE, "-p", f"run_folder:={json.dumps(str(run_folder), ensure_ascii=False)}"]


def _supervise(arguments: argparse.Namespace, robot: Path, params: Path, run_folder: Path) -> int:
    from rescue_bringup.commands.programs.maze_drivers import GROUPS
    from rescue_bringup.processes.supervisor import executable, supervise

    without = [*opening_from(arguments, "maze").without, *["maze_planner"] * arguments.teleop]
    bags = Path("runs/rehearsals") if arguments.simulate else pi_options.HOME.expanduser() / "bags"
    folder = arguments.out or bags / time.strftime("%Y%m%d-%H%M%S")
    record = "" if arguments.no_record else _folder_to_record_in(folder)
    ros_args = ros_arguments(run_folder)
    nodes = node_arguments(
        "maze", str(robot), str(params), arguments.strategy or "", record, ros_args, without=without
    )
    if record and arguments.all_frames:
        nodes["recorder"].insert(0, "--all-frames")
    files = (f"--robot={robot}", f"--params={params}", f"--without={','.join(without)}")
    print(f"Running {robot}{record and f', recording in {record}'}. Ctrl-C stops it.", flush=True)
    drivers = [executable("maze_drivers", group, *files) for group in GROUPS]
    if arguments.simulate:
        terms = [
            f"--{name.replace('_', '-')}={value}"
            for name in ("seed", "field", "time_limit")
            if (value := vars(arguments)[name])
        ]
        terms += [f"--condition={name}={value}" for name, value in arguments.condition or ()]
        terms += ["--simulate", f"--wait-for={','.join(nodes)}"]
        drivers = [executable("maze_drivers", *files, *terms, is_essential=True)]
    return supervise([*drivers, *(executable(name, *words) for name, words in nodes.items())])


def _folder_to_record_in(folder: Path) -> str:
    """A full or broken card must not keep the robot from its run."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if shutil.disk_usage(folder).free >= LEAST_FREE_BYTES:
            return str(folder)
        cause = "the card is nearly full; delete old bags"
    except OSError as error:
        cause = str(error.strerror)
    print(f"warning: {folder}: not recording: {cause}", file=sys.stderr)
    return ""
