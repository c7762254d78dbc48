"""Converts between the Simulation league's messages and the plain types that the algorithms use."""

import array
from dataclasses import astuple, fields

import numpy as np
from builtin_interfaces.msg import Time
from nav_msgs.msg import OccupancyGrid
from sensor_msgs.msg import PointCloud2, PointField

from rescue_core.erebus.floor import FloorTiles
from rescue_core.erebus.sightings import Sighting
from rescue_core.erebus.tokens import Token, View
from rescue_core.grid import Grid, Walls, walls_of
from rescue_core.ros.messages import grid_from, map_header
from rescue_interfaces import msg

_SCALAR_FIELDS = [field.name for field in fields(Sighting) if field.name != "probabilities"]
_WALL_FIELDS = ("x", "y", "z", "normal_x", "normal_y", "searched", "low")
_FLOAT32_BYTES = 4
_WALL_LAYOUT = [
    PointField(name=name, offset=index * _FLOAT32_BYTES, datatype=PointField.FLOAT32, count=1)
    for index, name in enumerate(_WALL_FIELDS)
]
_VIEW_FIELDS = ("look_min_range_m", "look_max_range_m", "look_min_angle_rad", "look_max_angle_rad")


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


def grid_and_walls_from(
    grid_message: OccupancyGrid, walls_message: PointCloud2, may_be_foreign: bool
) -> tuple[Grid, Walls]:
    """Another team's mapper may send percentages, and no walls."""
    grid = grid_from(grid_message, has_percentages=may_be_foreign)
    return grid, walls_from(walls_message) if walls_message.fields else walls_of(grid)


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


def sightings_message(sightings: list[Sighting], stamp: Time) -> msg.SightingArray:
    messages = [msg.Sighting(**vars(sighting)) for sighting in sightings]
    return msg.SightingArray(header=map_header(stamp), sightings=messages)


def sightings_from(message: msg.SightingArray) -> list[Sighting]:
    return [
        Sighting(
            probabilities=tuple(one.probabilities),
            **{name: getattr(one, name) for name in _SCALAR_FIELDS},
        )
        for one in message.sightings
    ]
