"""Every topic between the nodes, with its type and how often it speaks."""

from dataclasses import dataclass
from typing import Any

from diagnostic_msgs.msg import DiagnosticArray
from geometry_msgs.msg import PointStamped, PoseStamped, TwistStamped
from nav_msgs.msg import OccupancyGrid, Odometry, Path
from rclpy.qos import DurabilityPolicy, QoSProfile
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import CameraInfo, Image, Imu, JointState, LaserScan, PointCloud2, Range
from std_msgs.msg import String
from tf2_msgs.msg import TFMessage
from visualization_msgs.msg import Marker, MarkerArray

from rescue_interfaces.msg import (
    FloorTiles,
    GameStatus,
    MapMatrix,
    RefereeRequest,
    SightingArray,
    TokenArray,
)

LOOK_PERIOD_MS = 128  # of the cameras, and of the sensors that only the maps need
MAP_PERIOD_MS = 256
MATRIX_PERIOD_MS = 64 * MAP_PERIOD_MS
_QUEUE_DEPTH = 10
_LATE_QUEUE_DEPTH = 2  # a slow reader should skip pictures, not fall behind


@dataclass(frozen=True)
class Topic:
    name: str
    message_type: Any
    period_ms: int = 1  # it speaks in the ticks whose stamp is a multiple of this
    latched: bool = False
    may_be_late: bool = False  # when running free, no tick waits for it

    def is_due(self, stamp_ms: int) -> bool:
        return stamp_ms % self.period_ms == 0

    @property
    def qos(self) -> QoSProfile:
        """Always reliable: in lock-step, one lost message would stall every node."""
        if self.latched:
            return QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
        return QoSProfile(depth=_LATE_QUEUE_DEPTH if self.may_be_late else _QUEUE_DEPTH)


# From the drivers
CLOCK = Topic("/clock", Clock)
TF_STATIC = Topic("/tf_static", TFMessage, latched=True)
ROBOT_DESCRIPTION = Topic("robot_description", String, latched=True)
SCAN = Topic("scan", LaserScan)
SCAN_LOW = Topic("scan_low", LaserScan, LOOK_PERIOD_MS)
IMU = Topic("imu/data", Imu)
GPS = Topic("gps", PointStamped)
JOINT_STATES = Topic("joint_states", JointState)
FLOOR_COLOUR = Topic("colour_sensor/image_raw", Image, LOOK_PERIOD_MS)
STATUS = Topic("referee/status", GameStatus)
# What a restarted node cannot find out again
START = Topic("start", PointStamped, latched=True)  # the start tile's centre
CLAIMS = Topic("referee/claims", RefereeRequest, latched=True)  # every report sent so far


def image(camera: str) -> Topic:
    return Topic(f"{camera}/image_raw", Image, LOOK_PERIOD_MS)


def camera_info(camera: str) -> Topic:
    return Topic(f"{camera}/camera_info", CameraInfo, latched=True)


def distance(index: int) -> Topic:
    return Topic(f"distance_{index}/range", Range, LOOK_PERIOD_MS)


# From perception
SIGHTINGS = Topic("sightings", SightingArray, LOOK_PERIOD_MS)
FLOOR_SIGHTINGS = Topic("floor_sightings", FloorTiles, MAP_PERIOD_MS)

# From mapping
TF = Topic("/tf", TFMessage)
ODOM = Topic("odom", Odometry)
POSE = Topic("pose", PoseStamped)
MAP = Topic("map", OccupancyGrid, MAP_PERIOD_MS, latched=True)
WALLS = Topic("walls", PointCloud2, MAP_PERIOD_MS, latched=True)
FLOOR = Topic("floor", FloorTiles, MAP_PERIOD_MS, latched=True)
TOKENS = Topic("tokens", TokenArray, MAP_PERIOD_MS, latched=True)
TOKEN_MARKERS = Topic("token_markers", MarkerArray)
MATRIX = Topic("matrix", MapMatrix, MATRIX_PERIOD_MS, latched=True)  # and on a request to finish

# From the planner
CMD_VEL = Topic("cmd_vel", TwistStamped)
REQUEST = Topic("referee/request", RefereeRequest)
PLAN = Topic("plan", Path)
FRONTIERS = Topic("frontiers", Marker)
DECISIONS = Topic("decisions", DiagnosticArray)  # why each goal or token was taken or dropped
