"""The checks of `rescue robot`, for robot.launch.xml. It starts nothing.

It sets `robot` to the file that it has found, and `pi_ros_args` to what the Pi's nodes need.
"""

import argparse
import atexit
import shlex
import shutil
import tempfile
from pathlib import Path

from launch import LaunchContext, LaunchDescription
from launch.actions import OpaqueFunction
from launch.conditions import IfCondition

from rescue_bringup.commands import robot
from rescue_bringup.paths import optional_path

REHEARSAL_TERMS = ("field", "seed", "condition", "time_limit")


def generate_launch_description() -> LaunchDescription:
    return LaunchDescription([OpaqueFunction(function=_check)])


def _check(context: LaunchContext) -> None:
    given = context.launch_configurations
    arguments = argparse.Namespace(
        simulate=IfCondition(given["simulate"]).evaluate(context),
        **{name: optional_path(given[name]) for name in ("robot", "params")},
        **{name: given[name] or None for name in ("strategy", *REHEARSAL_TERMS)},
    )
    robot_file, params_file = robot.checked_files(arguments)
    run_folder = robot.RUN_FOLDER
    if arguments.simulate:  # or a real run might resume the simulated one
        run_folder = Path(tempfile.mkdtemp())
        atexit.register(shutil.rmtree, run_folder)
    given["robot"], given["params"] = str(robot_file), str(params_file)
    given["pi_ros_args"] = shlex.join(robot.ros_arguments(run_folder))
