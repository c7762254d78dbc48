"""What a topic is, and the topics that both leagues have."""

from dataclasses import dataclass
from typing import Any

from diagnostic_msgs.msg import DiagnosticArray
from geometry_msgs.msg import TwistStamped
from nav_msgs.msg import Odometry, Path
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import CameraInfo, Imu, JointState
from std_msgs.msg import String
from tf2_msgs.msg import TFMessage
from visualization_msgs.msg import Marker, MarkerArray

_QUEUE_DEPTH = 10
_LATE_QUEUE_DEPTH = 2  # a slow reader should skip pictures, not fall behind


@dataclass(frozen=True)
class Topic:
    """The name, type and period of a topic, which its publisher and its readers share."""

    name: str
    message_type: Any
    period_ms: int = 1  # it speaks in the ticks whose stamp is a multiple of this
    latched: bool = False
    may_be_late: bool = False  # when running free, no tick waits for it
    is_optional: bool = False  # no tick waits for it until it has spoken once
    may_be_empty: bool = False  # when running free, an empty message stands in for a missing one

    def is_due(self, stamp_ms: int) -> bool:
        return stamp_ms % self.period_ms == 0

    @property
    def type_name(self) -> str:
        package = self.message_type.__module__.partition(".")[0]
        return f"{package}/msg/{self.message_type.__name__}"

    @property
    def qos(self) -> Any:
        """What we publish with. It is reliable, which suits every kind of subscriber."""
        from rclpy.qos import DurabilityPolicy, QoSProfile  # reading a bag needs no rclpy

        if self.latched:
            return QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
        return QoSProfile(depth=_LATE_QUEUE_DEPTH if self.may_be_late else _QUEUE_DEPTH)


CLOCK = Topic("/clock", Clock)
TF = Topic("/tf", TFMessage)
TF_STATIC = Topic("/tf_static", TFMessage, latched=True)
ROBOT_DESCRIPTION = Topic("robot_description", String, latched=True)
IMU = Topic("imu/data", Imu)
JOINT_STATES = Topic("joint_states", JointState)
CMD_VEL = Topic("cmd_vel", TwistStamped)
ODOM = Topic("odom", Odometry)
DIAGNOSTICS = Topic("/diagnostics", DiagnosticArray, 1000)
# For people
TOKEN_MARKERS = Topic("token_markers", MarkerArray)
FLOOR_MARKERS = Topic("floor_markers", MarkerArray, latched=True)
PLAN = Topic("plan", Path)
FRONTIERS = Topic("frontiers", Marker)
DECISIONS = Topic("decisions", DiagnosticArray)  # why each goal or token was taken or dropped


def camera_info(camera: str) -> Topic:
    return Topic(f"{camera}/camera_info", CameraInfo, latched=True)
