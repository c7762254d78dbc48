"""Every topic between the Simulation league's nodes, with its type and how often it speaks."""

from geometry_msgs.msg import PointStamped, PoseStamped
from nav_msgs.msg import OccupancyGrid
from sensor_msgs.msg import BatteryState, Image, LaserScan, PointCloud2, Range

from rescue_core.ros import topics
from rescue_core.ros.topics import Topic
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

# From the drivers
SCAN = Topic("scan", LaserScan)
SCAN_LOW = Topic("scan_low", LaserScan, LOOK_PERIOD_MS)
IMU = topics.IMU
GPS = Topic("gps", PointStamped)
JOINT_STATES = topics.JOINT_STATES
FLOOR_COLOUR = Topic("colour_sensor/image_raw", Image, LOOK_PERIOD_MS)
STATUS = Topic("referee/status", GameStatus)
TICKS = STATUS  # running free, each message begins a tick
# `present` tells the season (see `rules_for`). It is false until the referee has told of a battery.
BATTERY = Topic("referee/battery", BatteryState, LOOK_PERIOD_MS)
# What a restarted node cannot find out again
START = Topic("start", PointStamped, latched=True)  # the start tile's centre
CLAIMS = Topic("referee/claims", RefereeRequest, latched=True)  # every report sent so far


def image(camera: str) -> Topic:
    return Topic(f"{camera}/image_raw", Image, LOOK_PERIOD_MS)


def upright_image(camera: str) -> Topic:
    """For people: the picture, turned so that the sky is at the top."""
    return Topic(f"{camera}/image_upright", Image, MAP_PERIOD_MS)


def distance(index: int) -> Topic:
    return Topic(f"distance_{index}/range", Range, LOOK_PERIOD_MS)


# From perception
SIGHTINGS = Topic("sightings", SightingArray, LOOK_PERIOD_MS, may_be_empty=True)
FLOOR_SIGHTINGS = Topic("floor_sightings", FloorTiles, MAP_PERIOD_MS, may_be_empty=True)

# From mapping
ODOM = topics.ODOM
POSE = Topic("pose", PoseStamped)
MAP = Topic("map", OccupancyGrid, MAP_PERIOD_MS, latched=True)
WALLS = Topic("walls", PointCloud2, MAP_PERIOD_MS, latched=True, may_be_empty=True)
FLOOR = Topic("floor", FloorTiles, MAP_PERIOD_MS, latched=True, may_be_empty=True)
TOKENS = Topic("tokens", TokenArray, MAP_PERIOD_MS, latched=True, may_be_empty=True)
MATRIX = Topic("matrix", MapMatrix, MATRIX_PERIOD_MS, latched=True)  # and on a request to finish

# From the planner
CMD_VEL = topics.CMD_VEL
REQUEST = Topic("referee/request", RefereeRequest, may_be_empty=True)
