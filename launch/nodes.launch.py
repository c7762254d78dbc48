"""The robot's nodes of one league, each in a process that is restarted if it ends, and RViz.

Each other launch file includes this one first, so that a mistake is found before anything starts.
It is Python so that it can read the one list of nodes.
"""

import atexit
import shlex
import shutil
import tempfile
from pathlib import Path
from typing import Any

from ament_index_python import get_packages_with_prefixes
from launch import LaunchContext, LaunchDescription
from launch.actions import (
    DeclareLaunchArgument,
    LogInfo,
    OpaqueFunction,
    RegisterEventHandler,
    Shutdown,
)
from launch.conditions import IfCondition
from launch.event_handlers import OnProcessExit
from launch_ros.actions import Node

from rescue_bringup.bags.reader import Bag, recorded_robot
from rescue_bringup.bags.rviz import RVIZ_FILE, rviz_config
from rescue_bringup.bags.wiring import wiring_of
from rescue_bringup.evaluation.leagues import LEAGUES
from rescue_bringup.executables import ROBOT_NODES, node_arguments
from rescue_bringup.paths import optional_path
from rescue_bringup.processes import arguments, opening
from rescue_bringup.processes.supervisor import BAD_INPUT
from rescue_core.errors import InputError

OPTIONAL = {
    "robot": "The robot's file. Empty for the league's own.",
    "params": "A YAML file that overrides the default parameters.",
    "strategy": "A built-in strategy, or your own as module:Class.",
    "record": "A folder to write a bag into. Empty records nothing.",
    "ros_args": "ROS arguments for every node, such as '-p lock_step:=false'.",
}
MAZE_TERMS = {
    "season": "In the Maze, whose rules apply. Empty for what the world or the parameters say.",
    "world": "In the Maze, the simulator's field. Only its season is read. Empty on a real robot.",
    "time_limit": "In the Maze, the simulated game's length in seconds. Empty for the usual one.",
}
OPENING = {
    "without": "Nodes to leave out, parted by commas, so that others can take their place.",
    "speed": "The pace beside the wall clock. Empty for 1 with rviz, teleop or without.",
    "bag": "A bag that a player replays. The nodes are then in the player's process.",
}
SWITCHES = {
    "rviz": "Open RViz: true or false.",
    "teleop": "Leave out the planner, to steer from a keyboard: true or false.",
}
KEYBOARD = (
    "ros2 run teleop_twist_keyboard teleop_twist_keyboard --ros-args -p stamped:=true -p speed:=0.1"
)
RESPAWN_DELAY_S = 0.5
GRACE_S = 20  # to close down, which on a busy computer takes more than the usual 5 s


def generate_launch_description() -> LaunchDescription:
    declare, optional = DeclareLaunchArgument, OPTIONAL | MAZE_TERMS | OPENING
    return LaunchDescription(
        [
            declare("league", description="Whose nodes to start.", choices=list(ROBOT_NODES)),
            *(declare(n, default_value="false", description=text) for n, text in SWITCHES.items()),
            *(declare(name, default_value="", description=text) for name, text in optional.items()),
            RegisterEventHandler(OnProcessExit(on_exit=_stop_if_refused)),
            OpaqueFunction(function=_checked_actions),
        ]
    )


def _stop_if_refused(event: Any, context: LaunchContext) -> Any:
    """A process that refuses its input would only refuse it again."""
    is_refused = event.returncode == BAD_INPUT and not context.is_shutdown
    return Shutdown(reason="a process refused its input") if is_refused else None


def _checked_actions(context: LaunchContext) -> list[Any]:
    """Set `without`, `speed` and `started` too, for the including file's own processes."""
    given = context.launch_configurations
    is_on = {name: IfCondition(given[name]).evaluate(context) for name in SWITCHES}
    if is_on["rviz"] and "rviz2" not in get_packages_with_prefixes():
        raise InputError("rviz:=true needs RViz: sudo apt install ros-jazzy-rviz2")
    scratch = Path(tempfile.mkdtemp())
    atexit.register(shutil.rmtree, scratch)
    if bag_path := optional_path(given["bag"]):
        with Bag(bag_path) as bag:
            given["league"] = bag.league
            robot_file = optional_path(given["robot"]) or recorded_robot(bag, scratch)
    league = given["league"]
    without = opening.node_names(given["without"]) + [opening.PLANNERS[league]] * is_on["teleop"]
    opening.check_launch_arguments(league, without, given["speed"])
    given["without"] = ",".join(without)
    given["speed"] = given["speed"] or ("1" if is_on["rviz"] or without else "")

    actions = []
    if not bag_path:
        options = _node_options(given)
        robot_file = _checked_robot(league, options)
        nodes = node_arguments(league, **options, without=without)
        given["started"] = ",".join(nodes)
        actions += [_node(name, words) for name, words in nodes.items()]
    if is_on["rviz"]:
        is_simulated = bool(bag_path or league == "simulation" or given["world"])
        actions.append(_rviz(league, robot_file, scratch, is_simulated))
    if is_on["teleop"]:  # a launched process has no keyboard
        actions.append(LogInfo(msg=f"To steer, run this in another terminal: {KEYBOARD}"))
    return actions


def _node_options(given: dict[str, str]) -> dict[str, Any]:
    options: dict[str, Any] = {name: given[name] for name in OPTIONAL}
    options["ros_args"] = shlex.split(given["ros_args"])
    if given["league"] == "maze":
        options |= _maze_terms(**{name: given[name] for name in MAZE_TERMS})
    return options


def _checked_robot(league: str, options: dict[str, Any]) -> Path:
    """Read the files as a node will, so that a mistake in them is told only once."""
    words, *_ = node_arguments(league, **options).values()
    parsed, _ = arguments.parse(arguments.node_parser(""), words)
    robot_file, _ = arguments.robot_and_parameters(league, parsed)
    wiring_of(league, robot_file)  # which reads the robot's file
    return robot_file


def _node(name: str, words: list[str]) -> Node:
    return Node(
        package="rescue_bringup",
        executable=name,
        arguments=words,
        output="screen",
        respawn=True,
        respawn_delay=RESPAWN_DELAY_S,
        sigterm_timeout=str(GRACE_S),
    )


def _rviz(league: str, robot_file: Path, scratch: Path, is_simulated: bool) -> Node:
    config = scratch / RVIZ_FILE
    config.write_text(rviz_config(wiring_of(league, robot_file)), "utf-8")
    return Node(
        package="rviz2",
        executable="rviz2",
        arguments=["-d", str(config)],
        parameters=[{"use_sim_time": is_simulated}],
    )


def _maze_terms(season: str, world: str, time_limit: str) -> dict[str, str]:
    """Tell the nodes what `rescue play` tells them. They never see the field itself."""
    if not world:
        return {"season": season}
    maze = LEAGUES["maze"]
    season = season or str(maze.season_of(maze.read_world(Path(world).expanduser())))
    return {"match_season": season, "time_limit": time_limit}
