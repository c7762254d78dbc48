"""Converts between ROS messages and the plain types that the algorithms use."""

import array
import math
from functools import lru_cache

import numpy as np
from builtin_interfaces.msg import Time
from geometry_msgs.msg import PoseStamped, Quaternion
from nav_msgs.msg import OccupancyGrid
from sensor_msgs.msg import LaserScan
from std_msgs.msg import Header

from rescue_core.geometry import Floats, Pose
from rescue_core.grid import FREE, OCCUPIED, UNKNOWN, Grid, GridFrame
from rescue_core.scan import Scan

MAP_FRAME, ODOM_FRAME, BASE_FRAME = "map", "odom", "base_link"


def map_header(stamp: Time) -> Header:
    return Header(stamp=stamp, frame_id=MAP_FRAME)


def yaw_of(q: Quaternion) -> float:
    return math.atan2(2 * (q.w * q.z + q.x * q.y), 1 - 2 * (q.y**2 + q.z**2))


def up_of(q: Quaternion) -> Floats:
    """Return the map's z axis in the body's frame: a point's height is its dot product with it."""
    tilt = (q.x * q.z - q.w * q.y, q.y * q.z + q.w * q.x)
    return np.array([2 * tilt[0], 2 * tilt[1], 1 - 2 * (q.x**2 + q.y**2)])


def pose_from(message: PoseStamped) -> Pose:
    pose = message.pose
    return Pose(pose.position.x, pose.position.y, yaw_of(pose.orientation))


def scan_from(message: LaserScan, lidar_position_m: Floats) -> Scan:
    """Read a scan whose frame is turned like base_link, as the bridge publishes it."""
    layout = message.angle_min, message.angle_increment, message.range_max
    return _scan(message.ranges.tobytes(), *layout, *lidar_position_m[:2].tolist())


@lru_cache(maxsize=2)  # nodes in one process then share the work of finding its surfaces
def _scan(
    ranges: bytes, first_rad: float, step_rad: float, max_range_m: float, x_m: float, y_m: float
) -> Scan:
    ranges_m = np.frombuffer(ranges, np.float32).astype(np.float64)
    ranges_m.flags.writeable = False
    return Scan(ranges_m, first_rad, step_rad, np.array([x_m, y_m]), max_range_m)


def grid_message(grid: Grid, stamp: Time) -> OccupancyGrid:
    message = OccupancyGrid(header=map_header(stamp), data=array.array("b", grid.cells.tobytes()))
    info, frame = message.info, grid.frame
    info.resolution = frame.cell_m
    info.height, info.width = frame.shape
    corner_m = frame.first_centre_m - frame.cell_m / 2
    info.origin.position.x, info.origin.position.y = corner_m.tolist()
    return message


def grid_from(message: OccupancyGrid, has_percentages: bool = False) -> Grid:
    """Another team's mapper may give each cell a chance of being occupied, which is rounded."""
    info = message.info
    cell_m = round(info.resolution, 6)  # it travelled as a float32
    corner_m = np.array([info.origin.position.x, info.origin.position.y])
    frame = GridFrame(corner_m + cell_m / 2, cell_m, (info.height, info.width))
    cells = np.frombuffer(message.data, np.int8).reshape(frame.shape)
    if has_percentages:
        cells = np.select([cells < 0, cells < OCCUPIED / 2], [UNKNOWN, FREE], OCCUPIED)
    return Grid(frame, cells.astype(np.int8, copy=False))
