"""The Maze league's nodes. Every way of running the robot starts from these lists."""

from rescue_core.ros.node import RescueNode
from rescue_drivers.nodes.battery import BatteryNode
from rescue_drivers.nodes.cameras import OpenMvNode, UsbCamerasNode
from rescue_drivers.nodes.dispenser import DispenserNode
from rescue_drivers.nodes.driver import DriverNode
from rescue_drivers.nodes.floor_light import FloorLightNode
from rescue_drivers.nodes.imu import ImuNode
from rescue_drivers.nodes.mounts import MountsNode
from rescue_drivers.nodes.panel import PanelNode
from rescue_drivers.nodes.tof import TofNode
from rescue_drivers.nodes.wheels import WheelsNode
from rescue_mapping.nodes.maze_map import MazeMapNode
from rescue_perception.nodes.maze_floor import MazeFloorNode
from rescue_perception.nodes.maze_victims import MazeVictimsNode
from rescue_planner.nodes.maze_planner import MazePlannerNode

# These must share one process and one thread: they own the I2C bus, and the switch that gates the
# wheels. The wheels come first, so that the motors are the first thing stopped at start and exit.
BUS_DRIVERS: tuple[type[DriverNode], ...] = (
    WheelsNode,
    TofNode,
    ImuNode,
    FloorLightNode,
    BatteryNode,
    PanelNode,
)
DRIVERS = (*BUS_DRIVERS, DispenserNode, UsbCamerasNode, OpenMvNode)

# These meet the world only through the drivers' topics.
ROBOT_NODES: tuple[type[RescueNode], ...] = (
    MountsNode,
    MazeFloorNode,
    MazeVictimsNode,
    MazeMapNode,
    MazePlannerNode,
)
ALL_NODES = (*DRIVERS, *ROBOT_NODES)
