"""Every executable, by name. The builds and the launch files read this too, so it needs no ROS."""

import importlib
from collections.abc import Sequence
from typing import Any

# The robot's nodes. They meet the world only through the topics of the bridge or the drivers.
ROBOT_NODES = {
    "simulation": {
        "pose": "rescue_mapping.erebus.nodes.pose:PoseNode",
        "grid": "rescue_mapping.erebus.nodes.grid:GridNode",
        "floor_detector": "rescue_perception.erebus.nodes.floor_detector:FloorDetectorNode",
        "floor_map": "rescue_mapping.erebus.nodes.floor_map:FloorMapNode",
        "token_detector": "rescue_perception.erebus.nodes.token_detector:TokenDetectorNode",
        "token_map": "rescue_mapping.erebus.nodes.token_map:TokenMapNode",
        "matrix": "rescue_mapping.erebus.nodes.matrix:MatrixNode",
        "planner": "rescue_planner.erebus.nodes.planner:PlannerNode",
    },
    "maze": {
        "mounts": "rescue_drivers.maze.nodes.mounts:MountsNode",
        "maze_floor": "rescue_perception.maze.nodes.floor:MazeFloorNode",
        "maze_victims": "rescue_perception.maze.nodes.victims:MazeVictimsNode",
        "maze_map": "rescue_mapping.maze.nodes.map:MazeMapNode",
        "maze_planner": "rescue_planner.maze.nodes.planner:MazePlannerNode",
    },
}
# These have a `main` of their own, which takes the arguments and returns the exit status.
PROGRAMS = {
    "simulator": "rescue_bringup.commands.programs.simulator:main",
    "erebus_bridge": "rescue_bringup.processes.erebus:main",
    "maze_drivers": "rescue_bringup.commands.programs.maze_drivers:main",
    "recorder": "rescue_bringup.commands.programs.recorder:main",
    "player": "rescue_bringup.commands.programs.player:main",
}
EXECUTABLES = (*PROGRAMS, *(name for nodes in ROBOT_NODES.values() for name in nodes))
RUN_FREE = ("-p", "lock_step:=false")  # ROS arguments
THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM")


def load(reference: str) -> Any:
    module, _, name = reference.partition(":")
    return getattr(importlib.import_module(module), name)


def node_arguments(
    league: str,
    robot: str = "",
    params: str = "",
    strategy: str = "",
    record: str = "",
    ros_args: Sequence[str] = (),
    season: str = "",
    match_season: str = "",
    time_limit: str = "",
    without: Sequence[str] = (),
) -> dict[str, list[str]]:
    """Return the arguments of each executable that makes up the robot. Empty means the default."""
    terms = {"season": season, "match-season": match_season, "time-limit": time_limit}
    shared = [f"--robot={robot}", f"--params={params}", f"--strategy={strategy}"]
    shared += [*(f"--{name}={value}" for name, value in terms.items() if value), "--ros-args"]
    if without:
        shared += RUN_FREE
    nodes = {name: [*shared, *ros_args] for name in ROBOT_NODES[league] if name not in without}
    if record:
        nodes["recorder"] = [f"--league={league}", f"--out={record}", *shared, *ros_args]
    return nodes
