"""A Maze field. Seen from the top left tile's centre, x is to the right and y up the map."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple

from rescue_core.errors import InputError

from .seasons import LETTER_KITS, SEASON_2026, Season, Span

# The usual sizes. A field has its own, in `Sizes`.
TILE_M = 0.3
HALF_WALL_M = 0.01
WALL_HEIGHT_M = 0.15

SLAB_M = 0.02  # the thickness of a floor
HEADROOM_M = 0.25

RING_VALUES = {"K": -2, "R": -1, "Y": 0, "G": 1, "B": 2}

Colour = Literal["white", "black", "silver", "blue", "red"]
SlopeKind = Literal["ramp", "stairs"]


class Side(Enum):
    """A tile's edge, named as on the scoring system's map. The value is a step across it."""

    TOP = (0, -1)
    RIGHT = (1, 0)
    BOTTOM = (0, 1)
    LEFT = (-1, 0)

    @property
    def opposite(self) -> "Side":
        return Side((-self.value[0], -self.value[1]))

    @property
    def outward(self) -> tuple[int, int]:
        """The direction from the tile's centre to this edge, in x and y."""
        return self.value[0], -self.value[1]

    @property
    def yaw_rad(self) -> float:
        return math.atan2(self.outward[1], self.outward[0])


class Cell(NamedTuple):
    """Names a tile. `floor` is the sheet of the map that it is drawn on, not a height."""

    column: int
    row: int
    floor: int

    def beyond(self, side: Side) -> "Cell":
        return Cell(self.column + side.value[0], self.row + side.value[1], self.floor)

    @property
    def centre_m(self) -> tuple[float, float]:
        """On tiles of the usual size. `Tile.centre_m` is right on any field."""
        return self.column * TILE_M, -self.row * TILE_M


class Sizes(NamedTuple):
    """The same all over a field."""

    tile_m: float  # the pitch, from one tile's centre to the next
    wall_m: float = 2 * HALF_WALL_M  # thick, centred on a tile's edge
    wall_height_m: float = WALL_HEIGHT_M


class Obstacle(NamedTuple):
    """An upright cylinder, placed from its tile's centre."""

    x_m: float
    y_m: float
    radius_m: float


@dataclass(eq=False)
class Tile:
    """A side without an exit has a wall. A tile that changes floor is drawn on two `floors`."""

    cell: Cell
    floors: tuple[int, ...]
    exits: dict[Side, "Tile"] = field(default_factory=dict, repr=False)
    colour: Colour = "white"
    bump: bool = False
    obstacle: Obstacle | None = None
    linear: bool = True
    slope_kind: SlopeKind | None = None
    slope_deg: float | None = None
    height_m: float = 0.0  # at the centre
    uphill: Side = Side.RIGHT
    rise_m: float = 0.0  # from edge to edge, towards `uphill`
    sizes: Sizes = field(default=Sizes(TILE_M), repr=False)

    @property
    def centre_m(self) -> tuple[float, float]:
        return self.cell.column * self.sizes.tile_m, -self.cell.row * self.sizes.tile_m

    @property
    def walls(self) -> list[Side]:
        return [side for side in Side if side not in self.exits]

    @property
    def is_corridor(self) -> bool:
        """Whether it leads straight through, between two walls."""
        return len(self.exits) == 2 and all(side.opposite in self.exits for side in self.exits)


@dataclass(frozen=True, eq=False)
class Slope:
    """A ramp or a flight of stairs. It scores once, however many tiles it covers."""

    kind: SlopeKind
    tiles: tuple[Tile, ...]


@dataclass(frozen=True, eq=False)
class Sign:
    """Something on a wall. Its symbol is a letter, a face's mood, or rings, outermost first."""

    tile: Tile
    side: Side
    symbol: str
    season: Season = field(default=SEASON_2026, repr=False)

    @property
    def kind(self) -> Literal["letter", "face", "target"]:
        if len(self.symbol) == 1:
            return "letter"
        return "face" if self.symbol.islower() else "target"

    @property
    def kits(self) -> int | None:
        """How many kits the victim needs, or None for a fake."""
        if self.kind != "target":
            return self.season.victim_kits.get(self.symbol)
        total = sum(RING_VALUES[ring] for ring in self.symbol)
        return total if total in LETTER_KITS.values() else None


@dataclass(frozen=True, eq=False)
class Field:
    """The tiles that lie within the start's walls. A `defect` says why it cannot be built."""

    path: Path
    columns: int
    rows: int
    game_time_s: int
    tiles: Mapping[Cell, Tile]
    start: Tile
    slopes: tuple[Slope, ...]
    signs: tuple[Sign, ...]
    notices: tuple[str, ...]
    defect: str | None
    rebuild: Callable[..., "Field"]  # takes the `season` and `sizes` of `field_from_export`
    season: Season = SEASON_2026
    tile_span_m: Span = (TILE_M, TILE_M)  # the pitches at which it may be built

    def __reduce__(self) -> tuple[Callable[[], "Field"], tuple[()], dict[str, int]]:
        """Travel to another process as the export: the web of tiles is too deep to pickle."""
        return self.rebuild, (), {"game_time_s": self.game_time_s}  # `--time-limit` changes it

    @property
    def sizes(self) -> Sizes:
        return self.start.sizes

    @cached_property
    def victims(self) -> list[Sign]:
        return [sign for sign in self.signs if sign.kits is not None]

    @cached_property
    def fakes(self) -> list[Sign]:
        return [sign for sign in self.signs if sign.kits is None]

    @cached_property
    def reachable(self) -> set[Tile]:
        """The tiles that can be reached without crossing black."""
        return flood(self.start, lambda tile: tile.colour != "black")

    @cached_property
    def dangerous_zone(self) -> set[Tile]:
        return zone_behind_red(self.start)

    @cached_property
    def _stacks(self) -> dict[tuple[int, int], list[Tile]]:
        stacks: dict[tuple[int, int], list[Tile]] = {}
        for cell, tile in self.tiles.items():
            stacks.setdefault((cell.column, cell.row), []).append(tile)
        return stacks

    def check_buildable(self) -> None:
        if self.defect:
            raise InputError(f"{self.path}: cannot be played: {self.defect}")

    def tile_at(self, x_m: float, y_m: float, z_m: float) -> Tile | None:
        """Return the tile at a point: of a bridge and the tile under it, the nearer."""
        tile_m = self.sizes.tile_m
        stack = self._stacks.get((round(x_m / tile_m), round(-y_m / tile_m)), ())
        return min(stack, key=lambda tile: abs(tile.height_m - z_m), default=None)


def zone_behind_red(start: Tile) -> set[Tile]:
    """Return the dangerous zone: the red tiles, and whatever lies behind them."""
    reachable = flood(start, lambda tile: tile.colour != "black")
    return reachable - flood(start, lambda tile: tile.colour not in ("black", "red"))


def flood(first: Tile, may_enter: Callable[[Tile], bool]) -> set[Tile]:
    """Return the tiles that can be reached from `first`, by flood fill."""
    reached, waiting = {first}, [first]
    while waiting:
        for tile in waiting.pop().exits.values():
            if tile not in reached and may_enter(tile):
                reached.add(tile)
                waiting.append(tile)
    return reached
