"""Team Theseus's tile map, 16 bits a tile, here without bounds and on any number of levels."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

from rescue_core.maze.rules import TILE_M, WALL_M

QUARTER_TURN_RAD = math.pi / 2
_STEPS = ((0, 1), (1, 0), (0, -1), (-1, 0))


class Side(IntEnum):
    """East is the map's x axis, and the way that the robot faces at the start."""

    NORTH = 0
    EAST = 1
    SOUTH = 2
    WEST = 3

    @staticmethod
    def nearest(yaw_rad: float) -> "Side":
        return SIDES[(1 - round(yaw_rad / QUARTER_TURN_RAD)) % 4]

    @property
    def yaw_rad(self) -> float:
        return (1 - self) * QUARTER_TURN_RAD

    @property
    def step(self) -> tuple[int, int]:
        return _STEPS[self]

    @property
    def right(self) -> "Side":
        return SIDES[(self + 1) % 4]

    @property
    def opposite(self) -> "Side":
        return SIDES[(self + 2) % 4]

    @property
    def left(self) -> "Side":
        return SIDES[(self + 3) % 4]

    def turned(self, quarter_turns_left: int) -> "Side":
        return SIDES[(self - quarter_turns_left) % 4]

    def along(self, x: float, y: float) -> float:
        """Return how far a vector reaches towards this side."""
        east, north = _STEPS[self]
        return east * x + north * y


SIDES = tuple(Side)


class Floor(IntEnum):
    WHITE = 0
    BLACK = 1
    BLUE = 2
    SILVER = 3
    RED = 4


class Bit(IntEnum):
    """Places in a tile's 16 bits. Add a Side to WALL or DRIVEN."""

    WALL = 0
    DRIVEN = 4
    DISCOVERED = 8
    EXPLORED = 9  # all four sides have been measured
    VICTIM = 10  # one has been served here
    VISITED = 11
    BLUE = 12
    LINK_UP = 13
    LINK_DOWN = 14
    OBSTACLE = 15  # leaves no room to turn; spare in Theseus's map


class Tile(NamedTuple):
    column: int
    row: int
    level: int

    def offset_m(self, x_m: float, y_m: float, side: Side) -> float:
        """`Lattice.offset_m`, for tiles of the usual size."""
        return USUAL_LATTICE.offset_m(self, x_m, y_m, side)


START = Tile(0, 0, 0)
NO_SIDE = -1


class Lattice(NamedTuple):
    """The size of a field's tiles, which turns columns and rows into metres and back."""

    tile_m: float  # from one tile's centre to the next: the pitch
    wall_m: float  # thick, centred on a tile's edge

    @property
    def face_m(self) -> float:
        """From a tile's centre to the face of a wall."""
        return (self.tile_m - self.wall_m) / 2

    def centre_m(self, tile: Sequence[int]) -> tuple[float, float]:
        return tile[0] * self.tile_m, tile[1] * self.tile_m

    def offset_m(self, tile: Sequence[int], x_m: float, y_m: float, side: Side) -> float:
        """Return how far a point lies from a tile's centre, towards one side."""
        return side.along(x_m - tile[0] * self.tile_m, y_m - tile[1] * self.tile_m)

    def farthest_offset_m(self, tile: Sequence[int], x_m: float, y_m: float) -> float:
        """Return the greatest of a point's four offsets from a tile's centre."""
        return max(abs(x_m - tile[0] * self.tile_m), abs(y_m - tile[1] * self.tile_m))

    def cell_at(self, x_m: float, y_m: float) -> tuple[int, int]:
        """Return the column and row that hold a point, on whatever level."""
        return round(x_m / self.tile_m), round(y_m / self.tile_m)


USUAL_LATTICE = Lattice(TILE_M, WALL_M)
cell_at = USUAL_LATTICE.cell_at


@dataclass
class Record:
    """What the map knows of one tile."""

    bits: int = 0
    floor: Floor = Floor.WHITE
    levels: list[int] = field(default_factory=list)  # of the tile beyond each side
    obstacle_side: int = NO_SIDE


class TileMap:
    def __init__(self) -> None:
        self.records: dict[Tile, Record] = {}
        self.revision = 0  # rises with every change

    def has(self, tile: Tile, bit: int) -> bool:
        record = self.records.get(tile)
        return record is not None and bool(record.bits >> bit & 1)

    def visited(self) -> list[Tile]:
        return [tile for tile in self.records if self.has(tile, Bit.VISITED)]

    def floor(self, tile: Tile) -> Floor:
        return self.records[tile].floor if tile in self.records else Floor.WHITE

    def neighbour(self, tile: Tile, side: Side) -> Tile:
        level = self.records[tile].levels[side] if tile in self.records else tile.level
        east, north = side.step
        return Tile(tile.column + east, tile.row + north, level)

    def is_slope(self, tile: Tile) -> bool:
        return self.has(tile, Bit.LINK_UP) or self.has(tile, Bit.LINK_DOWN)

    def has_wall(self, tile: Tile, side: Side) -> bool:
        return self.has(tile, Bit.WALL + side)

    def obstacle_side(self, tile: Tile) -> Side | None:
        side = self.records[tile].obstacle_side if tile in self.records else NO_SIDE
        return None if side == NO_SIDE else Side(side)

    def exits(self, tile: Tile) -> Iterator[tuple[Side, Tile]]:
        """Yield the neighbours that no wall or black floor bars, or that were reached before."""
        for side in SIDES:
            beyond = self.neighbour(tile, side)
            is_walled = self.has_wall(tile, side) or self.has_wall(beyond, side.opposite)
            is_open = not is_walled or self.has(tile, Bit.DRIVEN + side)
            if is_open and self.floor(beyond) is not Floor.BLACK:
                yield side, beyond

    def mark(self, tile: Tile, bit: int, value: bool = True) -> None:
        if self.has(tile, bit) != value:
            self._change(tile).bits ^= 1 << bit

    def set_floor(self, tile: Tile, floor: Floor) -> None:
        if self.floor(tile) is not floor:
            self._change(tile).floor = floor
            self.mark(tile, Bit.BLUE, floor is Floor.BLUE)

    def set_obstacle(self, tile: Tile, side: Side) -> None:
        if self.obstacle_side(tile) is not side:
            self._change(tile).obstacle_side = int(side)
            self.mark(tile, Bit.OBSTACLE)

    def link(self, tile: Tile, side: Side, level: int) -> None:
        if self.neighbour(tile, side).level != level:
            self._change(tile).levels[side] = level

    def to_rows(self) -> list[list[int]]:
        """Return ROW_LENGTH numbers a tile, for a message or a file."""
        records = self.records.items()
        return [[*tile, r.bits, int(r.floor), *r.levels, r.obstacle_side] for tile, r in records]

    @staticmethod
    def from_rows(rows: Sequence[Sequence[int]]) -> "TileMap":
        tiles = TileMap()
        for column, row, level, bits, floor, north, east, south, west, obstacle_side in rows:
            record = Record(bits, Floor(floor), [north, east, south, west], obstacle_side)
            tiles.records[Tile(column, row, level)] = record
        return tiles

    def _change(self, tile: Tile) -> Record:
        self.revision += 1
        if tile not in self.records:
            self.records[tile] = Record(1 << Bit.DISCOVERED, levels=[tile.level] * len(SIDES))
        return self.records[tile]


ROW_LENGTH = 10
