"""Fills in the tile map. Walls and floors rest on evidence, which later readings can overturn."""

import copy
import math
from collections import Counter, defaultdict
from typing import Any

from rescue_core.geometry import Pose
from rescue_core.maze.rules import HEADROOM_M
from rescue_core.maze.state import LEVEL_TILT_RAD
from rescue_core.maze.tiles import SIDES, START, USUAL_LATTICE, Bit, Floor, Side, Tile, TileMap
from rescue_mapping.maze.odometry import Motion

MOST_EVIDENCE = 8.0  # so that a mistake is undone within a few readings
ENOUGH_EVIDENCE = 1.5
CROSSING_M = 0.005  # past an edge, so that a robot standing on one does not flicker
MIDDLE_M = 0.04
SAME_HEIGHT_M = 0.6 * HEADROOM_M
SLOPE_PITCH_RAD = 0.1
SLOPE_M = 0.06  # this near to its centre, all wheels are on one tile
_BUMP_M = 0.02  # the most that one lifts the robot
FLOOR_INSET_M = 0.015  # coloured tiles may lie a little off
BLACK_LEAD_M = 0.05  # black near the far edge belongs to the next tile
BLACK_VOTES = 3
GREYS = (Floor.WHITE, Floor.SILVER)
LEAST_SILVER_VOTES = 4  # white looks as dim for a moment, past a step or the crest of a ramp
# Costs of believing that a floor was misread, to be set against the misfit of a tile's walls.
FALSE_SILVER_DOUBT, MISSED_SILVER_DOUBT, FLOOR_DOUBT = 12.0, 10.0, 30.0


class Survey:
    """The tile map, the evidence behind it, and the tile that the robot is on."""

    def __init__(self) -> None:
        self.tiles = TileMap()
        self.lattice = USUAL_LATTICE  # SLAM keeps it up to date
        self.tile = START  # under the robot's centre
        self.height_m = 0.0
        self.overturned = 0  # walls of tiles that were thought finished
        self._heights_m = {START: 0.0}
        self._evidence: dict[tuple[Tile, Side], float] = {}  # positive for a wall
        self._floor_votes: defaultdict[Tile, Counter[Floor]] = defaultdict(Counter)
        self._grey_votes: Counter[Tile] = Counter()  # white or silver, seen from a tilted robot
        self._trail: list[Tile] = []  # each visited tile once, the latest last
        self._measured: set[Tile] = set()  # those whose height was taken in their middle
        self.stand_on(START)

    @property
    def checkpoint(self) -> Tile:
        silver = (t for t in reversed(self._trail) if self.tiles.floor(t) is Floor.SILVER)
        return next(silver, START)

    def stand_on(self, tile: Tile) -> None:
        self.height_m = self._heights_m.setdefault(tile, self.height_m)
        self._enter(tile)

    def follow(self, pose: Pose, motion: Motion) -> Bit | None:
        """Keep up with the robot from tile to tile and level to level. Return the tile's slope."""
        rise_m = -motion.forward_m * math.tan(motion.pitch_rad)
        if abs(motion.pitch_rad) > LEVEL_TILT_RAD:
            self.height_m += rise_m
        farthest_m = self.lattice.farthest_offset_m(self.tile, *pose[:2])
        if (side := self.way_out(pose)) is not None:
            self.cross(side)
        elif farthest_m < MIDDLE_M:
            self._measure_height(motion)
        if abs(motion.pitch_rad) > SLOPE_PITCH_RAD and farthest_m < SLOPE_M and rise_m:
            self.tiles.mark(self.tile, slope := Bit.LINK_UP if rise_m > 0 else Bit.LINK_DOWN)
            self._link_ends(pose, motion.pitch_rad)
            return slope
        return None

    def is_flank_of_stairs(self, tile: Tile, side: Side) -> bool:
        """Say whether the robot has climbed onto this tile from a flat one, along this side."""
        tiles, before = self.tiles, self._trail[-2:][0]
        if tile != self.tile or not tiles.is_slope(tile) or tiles.is_slope(before):
            return False
        is_beside = before in (tiles.neighbour(tile, side.left), tiles.neighbour(tile, side.right))
        return is_beside and self.height_m - self._heights_m[before] > _BUMP_M

    def flatten(self) -> None:
        """What seemed this tile's slope was the tile before's, as the pose was out."""
        for bit in (Bit.LINK_UP, Bit.LINK_DOWN):
            self.tiles.mark(self.tile, bit, False)

    def way_out(self, pose: Pose) -> Side | None:
        """Return the side by which a robot in this pose has left its tile, if it has."""
        offset_m, side = max((self.lattice.offset_m(self.tile, *pose[:2], s), s) for s in SIDES)
        return side if offset_m > self.lattice.tile_m / 2 + CROSSING_M else None

    def tile_at(self, cell: tuple[int, int]) -> Tile | None:
        """Return the robot's tile, or the one beyond an open side, if it is in this cell."""
        if cell == self.tile[:2]:
            return self.tile
        for side in SIDES:
            beyond = self.tiles.neighbour(self.tile, side)
            if cell == beyond[:2] and not self.tiles.has_wall(self.tile, side):
                return beyond
        return None

    def weigh_wall(self, tile: Tile, side: Side, evidence: float) -> None:
        total = self._evidence.get((tile, side), 0.0) + evidence
        self._evidence[tile, side] = total = min(max(total, -MOST_EVIDENCE), MOST_EVIDENCE)
        if abs(total) < ENOUGH_EVIDENCE:
            return
        self._heights_m.setdefault(tile, self.height_m)
        self.tiles.mark(tile, Bit.DISCOVERED)
        is_overturned = self.tiles.has_wall(tile, side) != (total > 0)
        self.overturned += is_overturned and self.tiles.has(tile, Bit.EXPLORED)
        self.tiles.mark(tile, Bit.WALL + side, total > 0)
        if tile == self.tile and not self.tiles.has(tile, Bit.DRIVEN + side):
            self.tiles.link(tile, side, self._beyond(side, self.height_m).level)
        if not self.tiles.has(tile, Bit.EXPLORED):
            self.tiles.mark(tile, Bit.EXPLORED, all(self.is_sure(tile, one) for one in SIDES))

    def is_sure(self, tile: Tile, side: Side) -> bool:
        return abs(self._evidence.get((tile, side), 0.0)) >= ENOUGH_EVIDENCE

    def wall_at(self, tile: Tile, side: Side) -> bool | None:
        """Say whether an edge has a wall, as measured from either side, or None if unknown."""
        for near, way in ((tile, side), (self.tiles.neighbour(tile, side), side.opposite)):
            if self.is_sure(near, way):
                return self.tiles.has_wall(near, way)
        return None

    def floor_tile(self, floor: Floor, pose: Pose, sensor_ahead_m: float) -> Tile | None:
        """Return the tile that a floor reading belongs to, unless the sensor is near an edge."""
        ahead_m = sensor_ahead_m + BLACK_LEAD_M * (floor is Floor.BLACK)
        x_m, y_m, _ = pose.driven(ahead_m, 0.0)
        tile = self.tile_at(self.lattice.cell_at(x_m, y_m))
        if tile is None:
            return None
        farthest_m = self.lattice.farthest_offset_m(tile, x_m, y_m)
        return tile if farthest_m < self.lattice.tile_m / 2 - FLOOR_INSET_M else None

    def see_floor(self, floor: Floor, pose: Pose, sensor_ahead_m: float, is_level: bool) -> None:
        """A tilt changes the floor's brightness enough to mix up white and silver, but no more."""
        if (tile := self.floor_tile(floor, pose, sensor_ahead_m)) is None:
            return
        votes = self._floor_votes[tile]
        if is_level or floor not in GREYS:
            votes[floor] += BLACK_VOTES if floor is Floor.BLACK else 1
        else:
            self._grey_votes[tile] += 1
        likeliest = max(Floor, key=lambda one: votes[one] + self._grey_votes[tile] * (one in GREYS))
        is_doubtful = votes[Floor.SILVER] < LEAST_SILVER_VOTES or self.tiles.is_slope(tile)
        is_false = likeliest is Floor.SILVER and is_doubtful
        self.tiles.set_floor(tile, Floor.WHITE if is_false else likeliest)

    def possible_checkpoints(self, floor: Floor | None) -> dict[Tile, float]:
        """Return where the robot may have been put down on this floor, each with its doubt."""
        doubts, overruled = {}, 0.0
        for tile in reversed(self._trail):
            if self.tiles.floor(tile) is Floor.SILVER:
                doubts[tile] = overruled
                overruled += FALSE_SILVER_DOUBT
            elif (votes := self._floor_votes[tile][Floor.SILVER]) and not self.tiles.is_slope(tile):
                doubts[tile] = overruled + MISSED_SILVER_DOUBT * (1 + 1 / votes)
        doubts = {tile: d + FLOOR_DOUBT * (floor is Floor.WHITE) for tile, d in doubts.items()}
        return doubts | {START: overruled + FLOOR_DOUBT * (floor is Floor.SILVER)}

    def admit_checkpoint(self, tile: Tile) -> None:
        if tile != START:
            self.admit_floor(tile, Floor.SILVER)

    def admit_floor(self, tile: Tile, floor: Floor) -> None:
        self._floor_votes[tile][floor] += self._floor_votes[tile].total() + LEAST_SILVER_VOTES
        self.tiles.set_floor(tile, floor)

    def snapshot(self) -> "Survey":
        """Return a copy that later changes do not touch."""
        survey = copy.copy(self)
        survey.tiles = TileMap.from_rows(self.tiles.to_rows())
        survey._floor_votes = defaultdict(Counter)
        survey._floor_votes.update({t: votes.copy() for t, votes in self._floor_votes.items()})
        for name in ("_heights_m", "_evidence", "_grey_votes", "_trail", "_measured"):
            setattr(survey, name, getattr(self, name).copy())
        return survey

    def copy(self) -> "Survey":
        """Return the map as it stands, with the robot on its checkpoint."""
        survey = self.snapshot()
        survey.stand_on(survey.checkpoint)
        return survey

    def to_saved(self) -> dict[str, Any]:
        return {
            "tiles": self.tiles.to_rows(),
            "heights_m": [[*tile, height_m] for tile, height_m in self._heights_m.items()],
            "evidence": [[*tile, side, total] for (tile, side), total in self._evidence.items()],
            "trail": list(self._trail),
        }

    @staticmethod
    def from_saved(saved: dict[str, Any]) -> "Survey":
        survey = Survey()
        survey.tiles = TileMap.from_rows([[int(n) for n in row] for row in saved["tiles"]])
        survey._heights_m = {Tile(*row[:3]): float(row[3]) for row in saved["heights_m"]}
        survey._evidence = {(Tile(*r[:3]), Side(r[3])): float(r[4]) for r in saved["evidence"]}
        survey._trail = [Tile(*map(int, tile)) for tile in saved["trail"]]
        survey._measured = set(survey._trail)
        for tile in survey._trail:
            survey._floor_votes[tile][survey.tiles.floor(tile)] = int(MOST_EVIDENCE)
        survey.stand_on(survey.checkpoint)
        return survey

    def _enter(self, tile: Tile) -> None:
        self.tile = tile
        self.tiles.mark(tile, Bit.VISITED)
        self._trail = [*(other for other in self._trail if other != tile), tile]

    def cross(self, side: Side) -> None:
        left = self.tile
        entered = self.tiles.neighbour(left, side)
        if not self.tiles.has(left, Bit.DRIVEN + side) and not self.tiles.is_slope(left):
            entered = self._beyond(side, self.height_m)
        self._heights_m.setdefault(entered, self.height_m)
        for tile, way, other in ((left, side, entered), (entered, side.opposite, left)):
            self.tiles.mark(tile, Bit.DRIVEN + way)
            self.tiles.link(tile, way, other.level)
            self.weigh_wall(tile, way, -2 * MOST_EVIDENCE)
        self._enter(entered)

    def _link_ends(self, pose: Pose, pitch_rad: float) -> None:
        """No sensor sees along a slope, so name the tiles at its ends by the slope's own rise."""
        facing = Side.nearest(pose.yaw_rad)
        for side, gradient in ((facing, -pitch_rad), (facing.opposite, pitch_rad)):
            if not self.tiles.has(self.tile, Bit.DRIVEN + side):
                along_m = self.lattice.offset_m(self.tile, pose.x_m, pose.y_m, side)
                to_edge_m = self.lattice.tile_m / 2 - along_m
                beyond = self._beyond(side, self.height_m + to_edge_m * math.tan(gradient))
                self.tiles.link(self.tile, side, beyond.level)

    def _beyond(self, side: Side, height_m: float) -> Tile:
        """Name the next tile by height: one that bridges another lies well above it."""
        column, row, _ = self.tiles.neighbour(self.tile, side)
        level = round(height_m / HEADROOM_M)
        stack = [Tile(column, row, level + step) for step in (0, 1, -1)]
        gaps_m = {t: abs(self._heights_m[t] - height_m) for t in stack if t in self._heights_m}
        nearest = min(gaps_m, key=gaps_m.__getitem__, default=None)
        if nearest and gaps_m[nearest] < SAME_HEIGHT_M:
            return nearest
        return next((tile for tile in stack if tile not in gaps_m), stack[0])

    def _measure_height(self, motion: Motion) -> None:
        """Take a new tile's height from the robot, and the robot's from a known flat tile."""
        if self.tile not in self._measured:
            self._measured.add(self.tile)
            self._heights_m[self.tile] = self.height_m
        elif motion.tilt_rad < LEVEL_TILT_RAD:
            self.height_m = self._heights_m[self.tile]
