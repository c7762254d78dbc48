"""The classes of the Maze league's drivers and nodes."""

from dataclasses import fields
from typing import Any

from rescue_bringup import executables
from rescue_core.maze.rules import GAME_S
from rescue_core.ros.node import RescueNode
from rescue_drivers.maze.nodes.battery import BatteryNode
from rescue_drivers.maze.nodes.cameras import LinkCamerasNode, OpenMvNode, UsbCamerasNode
from rescue_drivers.maze.nodes.dispenser import DispenserNode, LinkDispenserNode
from rescue_drivers.maze.nodes.driver import DriverNode
from rescue_drivers.maze.nodes.extra_sensors import ExtraSensorsNode
from rescue_drivers.maze.nodes.floor_light import FloorLightNode
from rescue_drivers.maze.nodes.imu import ImuNode
from rescue_drivers.maze.nodes.lidar import LidarNode
from rescue_drivers.maze.nodes.link import LinkNode
from rescue_drivers.maze.nodes.panel import PanelNode
from rescue_drivers.maze.nodes.tof import TofNode
from rescue_drivers.maze.nodes.wheels import WheelsNode
from rescue_planner.maze.settings import MazePlannerSettings

# These must share one process and one thread: they own the I2C bus, the link, and the switch that
# gates the wheels. The link comes first, to fetch each tick's readings. The wheels come next,
# so that the motors are the first thing stopped at start and exit.
BUS_DRIVERS: tuple[type[DriverNode], ...] = (
    LinkNode,
    WheelsNode,
    TofNode,
    LidarNode,
    ImuNode,
    FloorLightNode,
    BatteryNode,
    ExtraSensorsNode,
    PanelNode,
    LinkDispenserNode,
    LinkCamerasNode,
)
DRIVERS = (*BUS_DRIVERS, DispenserNode, UsbCamerasNode, OpenMvNode)

ROBOT_NODES: tuple[type[RescueNode], ...] = tuple(
    map(executables.load, executables.ROBOT_NODES["maze"].values())
)
ALL_NODES: tuple[type[RescueNode], ...] = (*DRIVERS, *ROBOT_NODES)


def match_parameters(season: int | None, time_limit_s: int | None) -> dict[str, dict[str, Any]]:
    """Return what a team would tell its nodes of a match. A node takes only what it declares."""
    told: dict[str, Any] = {"season": season} if season else {}
    if time_limit_s:
        about = next(about for about in fields(MazePlannerSettings) if about.name == "game_s")
        least_s, most_s = about.metadata["bounds"]
        calibration_s = GAME_S - MazePlannerSettings.game_s
        told["game_s"] = float(min(max(time_limit_s - calibration_s, least_s), most_s))
    return {node.NAME: told for node in ROBOT_NODES}
