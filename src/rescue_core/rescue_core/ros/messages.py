"""Converts between ROS messages and the plain types that the algorithms use."""

import array
import math
from dataclasses import astuple
from functools import lru_cache

import numpy as np
from builtin_interfaces.msg import Time
from geometry_msgs.msg import PoseStamped, Quaternion
from nav_msgs.msg import OccupancyGrid
from sensor_msgs.msg import LaserScan, PointCloud2, PointField
from std_msgs.msg import Header

from rescue_core.floor import FloorTiles
from rescue_core.geometry import Floats, Pose
from rescue_core.grid import Grid, GridFrame, Walls
from rescue_core.scan import Scan
from rescue_core.tokens import Token, View
from rescue_interfaces import msg

MAP_FRAME, ODOM_FRAME, BASE_FRAME = "map", "odom", "base_link"

_WALL_FIELDS = ("x", "y", "z", "normal_x", "normal_y", "searched", "low")
_FLOAT32_BYTES = 4
_WALL_LAYOUT = [
    PointField(name=name, offset=index * _FLOAT32_BYTES, datatype=PointField.FLOAT32, count=1)
    for index, name in enumerate(_WALL_FIELDS)
]
_VIEW_FIELDS = ("look_min_range_m", "look_max_range_m", "look_min_angle_rad", "look_max_angle_rad")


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


def grid_from(message: OccupancyGrid) -> Grid:
    info = message.info
    cell_m = round(info.resolution, 6)  # it travelled as a float32
    corner_m = np.array([info.origin.position.x, info.origin.position.y])
    frame = GridFrame(corner_m + cell_m / 2, cell_m, (info.height, info.width))
    return Grid(frame, np.frombuffer(message.data, np.int8).reshape(frame.shape))


def walls_message(walls: Walls, stamp: Time) -> PointCloud2:
    count = len(walls.points_m)
    table = np.zeros((count, len(_WALL_FIELDS)), np.float32)
    table[:, 0:2], table[:, 3:5] = walls.points_m, walls.normals
    table[:, 5], table[:, 6] = walls.searched, walls.low
    return PointCloud2(
        header=map_header(stamp),
        height=1,
        width=count,
        fields=_WALL_LAYOUT,
        point_step=len(_WALL_FIELDS) * _FLOAT32_BYTES,
        row_step=table.nbytes,
        data=array.array("B", table.tobytes()),
        is_dense=True,
    )


def walls_from(message: PointCloud2) -> Walls:
    table = np.frombuffer(message.data, np.float32).reshape(-1, len(_WALL_FIELDS))
    points_m, normals = table[:, 0:2].astype(np.float64), table[:, 3:5].astype(np.float64)
    return Walls(points_m, normals, table[:, 5] > 0, table[:, 6] > 0)


def floor_message(tiles: FloorTiles, stamp: Time) -> msg.FloorTiles:
    return msg.FloorTiles(
        header=map_header(stamp),
        x_m=array.array("d", tiles.centres_m[:, 0].tobytes()),
        y_m=array.array("d", tiles.centres_m[:, 1].tobytes()),
        kind=array.array("B", tiles.kinds.tobytes()),
        weight=array.array("d", tiles.weights.tobytes()),
    )


def floor_from(message: msg.FloorTiles) -> FloorTiles:
    centres_m = np.column_stack((message.x_m, message.y_m))
    return FloorTiles(centres_m, np.array(message.kind, np.uint8), np.array(message.weight))


def tokens_message(tokens: list[Token], stamp: Time) -> msg.TokenArray:
    return msg.TokenArray(header=map_header(stamp), tokens=[_token_message(t) for t in tokens])


def tokens_from(message: msg.TokenArray) -> list[Token]:
    return [_token_from(token) for token in message.tokens]


def _token_message(token: Token) -> msg.Token:
    view = map(float, astuple(token.wanted_view)) if token.wanted_view else ()
    return msg.Token(
        id=token.id,
        x_m=float(token.x_m),
        y_m=float(token.y_m),
        facing_rad=float(token.facing_rad),
        code=token.code,
        p_real=float(token.p_real),
        p_code=float(token.p_code),
        settled=token.wanted_view is None,
        **dict(zip(_VIEW_FIELDS, view, strict=False)),
    )


def _token_from(m: msg.Token) -> Token:
    view = None if m.settled else View(*(getattr(m, name) for name in _VIEW_FIELDS))
    return Token(m.id, m.x_m, m.y_m, m.facing_rad, m.code, m.p_real, m.p_code, view)
