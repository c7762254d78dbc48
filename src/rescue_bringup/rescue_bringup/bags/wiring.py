"""Each league's topics, sorted by the part that they play in a bag."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from rescue_core.erebus import topics
from rescue_core.erebus.camera import cameras_of
from rescue_core.erebus.robot import PartKind, load_design
from rescue_core.maze import topics as maze_topics
from rescue_core.maze.robot_file import load_maze_robot
from rescue_core.ros import topics as common
from rescue_core.ros.topics import Topic

SIMULATION, MAZE = "simulation", "maze"

# Inputs that older bags lack. A replay sends empty messages in their place.
NEWER_INPUTS = (topics.BATTERY,)

_FOR_PEOPLE = (
    *(common.TF, common.ODOM, common.PLAN, common.FRONTIERS, common.DECISIONS),
    *(common.TOKEN_MARKERS, common.FLOOR_MARKERS),
)


class Wiring(NamedTuple):
    league: str
    inputs: Sequence[Topic]  # all that a tick needs from the drivers
    pictures: Sequence[tuple[Topic, Topic]]  # a Maze camera's frames, and what was seen in them
    answers: Sequence[Topic]  # what the robot says in every tick
    reports: Sequence[Topic]  # what it says now and then
    beliefs: Sequence[Topic]  # what the robot's nodes show of themselves
    fixtures: Sequence[Topic]  # said once
    extras: Sequence[Topic]  # from the drivers, and only for people


def wiring_of(league: str, robot_file: Path) -> Wiring:
    return {SIMULATION: _simulation, MAZE: _maze}[league](robot_file)


def public_name(topic: Topic) -> str:
    return "/" + topic.name.lstrip("/")


def type_name(topic: Topic) -> str:
    return topic.type_name


def _fixtures(cameras: list[str]) -> list[Topic]:
    return [common.TF_STATIC, common.ROBOT_DESCRIPTION, *map(common.camera_info, cameras)]


def _simulation(robot_file: Path) -> Wiring:
    design = load_design(robot_file)
    cameras = [camera.name for camera in cameras_of(design)]
    return Wiring(
        SIMULATION,
        inputs=[
            *(topics.STATUS, topics.JOINT_STATES, topics.GPS, topics.IMU),
            *(topics.SCAN, topics.SCAN_LOW, topics.BATTERY),
            *map(topics.distance, range(len(design.of_kind(PartKind.DISTANCE_SENSOR)))),
            *map(topics.image, cameras),
            *(topics.FLOOR_COLOUR for _ in design.of_kind(PartKind.COLOUR_SENSOR)),
        ],
        pictures=[],
        answers=[topics.CMD_VEL, topics.REQUEST],
        reports=[topics.MATRIX],
        beliefs=[
            *(topics.POSE, topics.MAP, topics.FLOOR, topics.SIGHTINGS, topics.TOKENS),
            *_FOR_PEOPLE,
        ],
        fixtures=[topics.START, *_fixtures(cameras)],
        extras=[*map(topics.upright_image, cameras)],
    )


def _maze(robot_file: Path) -> Wiring:
    robot = load_maze_robot(robot_file)
    cameras = [camera.name for camera in robot.cameras]
    return Wiring(
        MAZE,
        inputs=[
            *([maze_topics.AGES] if robot.link else []),  # first, as no tick waits for it yet
            *(maze_topics.JOINT_STATES, maze_topics.RANGES, maze_topics.IMU),
            *(maze_topics.FLOOR_LIGHT, maze_topics.SWITCH, maze_topics.DISPENSER),
            *([maze_topics.SCAN] if robot.lidar else []),
        ],
        pictures=[(maze_topics.image(name), maze_topics.victim_views(name)) for name in cameras],
        answers=[maze_topics.CMD_VEL, maze_topics.SIGNALS],
        reports=[],
        beliefs=[
            *(maze_topics.STATE, maze_topics.LATTICE, maze_topics.FLOOR, maze_topics.MAP),
            maze_topics.MAP_DECISIONS,
            *_FOR_PEOPLE,
        ],
        fixtures=_fixtures(cameras),
        extras=[
            *(maze_topics.BATTERY, maze_topics.DIAGNOSTICS),
            *(maze_topics.tof_range(tof.name) for tof in robot.tofs),
        ],
    )
