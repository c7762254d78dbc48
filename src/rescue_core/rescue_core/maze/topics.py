"""Every topic between the Maze's nodes. A driver speaks when due, even if its part is broken."""

from diagnostic_msgs.msg import DiagnosticArray
from geometry_msgs.msg import Vector3Stamped
from nav_msgs.msg import OccupancyGrid
from sensor_msgs.msg import BatteryState, Image, JointState, Joy, LaserScan, Range

from rescue_core.maze.ages import TICK_MS
from rescue_core.ros import topics
from rescue_core.ros.topics import Topic
from rescue_interfaces.msg import (
    DispenserState,
    FloorLight,
    MazeFloor,
    MazeState,
    MissionState,
    Ranges,
    Signals,
    VictimViews,
)

CAMERA_PERIOD_MS = 2 * TICK_MS
SCAN_PERIOD_MS = 2 * TICK_MS
HEALTH_PERIOD_MS = 1000

# From the drivers
RANGES = Topic("ranges", Ranges)
IMU = topics.IMU  # without a good sample, orientation_covariance[0] is -1
JOINT_STATES = topics.JOINT_STATES  # the wheels that have encoders; positive is forward
FLOOR_LIGHT = Topic("floor_light", FloorLight)
SCAN = Topic("scan", LaserScan, SCAN_PERIOD_MS)  # only with a lidar; see `sweep_from`
AGES = Topic("reading_ages", JointState, is_optional=True)  # only with a link; see `ages_from`
SWITCH = Topic("switch", Joy)  # buttons[0] is 1 for run
DISPENSER = Topic("dispenser", DispenserState)
BATTERY = Topic("battery", BatteryState, HEALTH_PERIOD_MS)
DIAGNOSTICS = topics.DIAGNOSTICS
TICKS = Topic(SWITCH.name, Joy, TICK_MS)  # running free, each message begins a tick


def tof_range(tof: str) -> Topic:
    """One entry of RANGES in the standard type, published only while something listens."""
    return Topic(f"{tof}/range", Range)


def image(camera: str) -> Topic:
    """A camera that has no new picture sends one of zero width."""
    return Topic(f"{camera}/image_raw", Image, CAMERA_PERIOD_MS, may_be_late=True)


# From perception, or from an OpenMV module's driver
def victim_views(camera: str) -> Topic:
    return Topic(f"{camera}/victims", VictimViews, CAMERA_PERIOD_MS, may_be_late=True)


FLOOR = Topic("floor", MazeFloor)

# From mapping
STATE = Topic("state", MazeState)
LATTICE = Topic("lattice", Vector3Stamped, is_optional=True)  # x is tile_m, and y is wall_m
MAP = Topic("map", OccupancyGrid, HEALTH_PERIOD_MS, latched=True)
MAP_DECISIONS = Topic("map_decisions", DiagnosticArray)  # why the pose or a way was doubted

# From the mission
MISSION = Topic("mission", MissionState)  # only on a change
CMD_VEL = topics.CMD_VEL
SIGNALS = Topic("signals", Signals)
