"""`rescue calibrate`: measures the Maze robot, and writes the results into its file."""

import argparse
import shutil
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from . import options, pi_options

if TYPE_CHECKING:
    from rescue_bringup.workshop.rig import Rig

_MM_PER_M = 1000
_PARTS = {
    "floors": "how black, silver, blue and red read against white",
    "tofs": "how much too long each range sensor reads",
    "imu": "how the IMU is mounted",
    "motors": "the top speed, and each motor's trim",
    "wheels": "the wheels' radius",
    "cameras": "the white balance",
    "delays": "how old each sensor's readings are",
}


def add_parser(subparsers: options.Subparsers) -> None:
    about = "measure the Maze robot, and save the results in its file"
    parser = options.add_command(subparsers, "calibrate", about, run)
    parts = "; ".join(f"{name}: {measures}" for name, measures in _PARTS.items())
    parser.add_argument("part", nargs="?", choices=_PARTS, help=f"{parts} (default: all in turn)")
    pi_options.add_files(parser)
    widths = options.whole_number(200, 400)
    where = "from wall to wall where the range sensors are measured (default 280)"
    parser.add_argument("--passage-mm", type=widths, default=280, metavar="N", help=where)
    pi_options.add_simulate(parser, "measure a simulated robot, and save nothing")


def run(arguments: argparse.Namespace) -> int:
    """A rehearsal measures no real robot, so it works on a copy of the file."""
    from rescue_bringup.outputs import scratch_folder

    pi_options.check_simulate(arguments)
    path = pi_options.robot_file(arguments)
    with pi_options.open_rig(arguments, arguments.simulate) as rig:
        if not arguments.simulate:
            return _calibrate(rig, path, arguments)
        print(f"This is a rehearsal, so {path} stays as it is.")
        with scratch_folder() as scratch:
            return _calibrate(rig, Path(shutil.copyfile(path, scratch / path.name)), arguments)


def _calibrate(rig: "Rig", path: Path, arguments: argparse.Namespace) -> int:
    """Each part is saved when it is done, so a later failure loses nothing."""
    from rescue_bringup.evaluation.maze.fitness import flaws_of
    from rescue_bringup.workshop import calibration, delays, mounting
    from rescue_bringup.workshop.rig import Trouble
    from rescue_bringup.workshop.robot_file import RobotFile, describe
    from rescue_core.maze.robot_file import load_maze_robot

    file = RobotFile(path)
    passage_m = rig.bench.passage_m if rig.bench else arguments.passage_mm / _MM_PER_M
    measure = {
        "floors": lambda: calibration.floors(rig, file),
        "tofs": lambda: calibration.tofs(rig, passage_m),
        "imu": lambda: mounting.imu(rig),
        "motors": lambda: calibration.motors(rig),
        "wheels": lambda: calibration.wheels(rig),
        "cameras": lambda: calibration.cameras(rig),
        "delays": lambda: delays.delays(rig),
    }
    for part in [arguments.part] if arguments.part else _PARTS:
        try:
            rig.read_switch()
            changes = measure[part]()
        except Trouble as trouble:
            print(f"rescue: {part} not calibrated: {trouble}", file=sys.stderr)
            return 1
        for key, value in changes.items():
            print(f"{describe(key)}: {value}")
        if changes:
            file.update(changes)
            if not rig.bench:
                print(f"Saved in {file.path}; it was as in {file.backup.name}.")
    flaws = flaws_of(load_maze_robot(path), pi_options.season(arguments))
    options.print_notices(Path(path.name), [str(flaw) for flaw in flaws if flaw.is_fatal])
    return 0
