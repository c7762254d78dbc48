"""A costmap says what it costs to drive over each place. Our cost is game time for each metre.

1. Cut out the square of the map round the robot, and add the places where the robot got stuck.
2. Inflate the walls by the robot's radius, so that the robot can plan as a point (`clearance.py`).
3. Forbid the nodes on or near a hole or unknown floor.
4. Raise the cost near walls and holes, and multiply it on swamps, which eat time or charge.
Read more in Lynch and Park, "Modern Robotics", chapter 10 (obstacles and grid methods).
"""

import math
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from rescue_core.erebus.floor import Floor
from rescue_core.erebus.robot import MAX_WHEEL_SPEED_RAD_S, WHEEL_RADIUS_M
from rescue_core.geometry import Floats, Ints, Mask, lengths
from rescue_core.grid import FREE, OCCUPIED, Grid, GridFrame
from rescue_planner.erebus.memory import Memory, Tile
from rescue_planner.erebus.search.clearance import (
    NODE_STRIDE,
    Clearance,
    allow_track,
    distances_to,
    measure_clearance,
)
from rescue_planner.erebus.situation import Maps

TOP_SPEED_M_S = MAX_WHEEL_SPEED_RAD_S * WHEEL_RADIUS_M
HOLE_MARGIN_M = 0.035  # keeps wheels and casters on solid floor
BRINK_MARGIN_M = 0.029  # keeps only the wheels on it
BRINK_COST = 4.0  # extra
COMFORT_M = 0.016  # with less room than this the robot slows, and risks touching
CRAMPED_COST = 2.5  # extra, with no room at all
_ON_THE_EDGE_M = 1e-3
_BEFORE_A_BUMP_M = 0.012


@dataclass(frozen=True)
class Costmap:
    grid: Grid  # the part of the map that it covers
    clearance: Clearance
    pace_s_m: Floats  # game seconds a metre; inf where the robot may not go
    clock_factors: Floats  # above 1 on and beside swamps; with a battery, they multiply the drain
    unknown_tiles: list[Tile]
    swamps_speed_the_clock: bool = True

    def stop_times_s(self, nodes: Ints, stop_s: float) -> Floats:
        """Return the game time that standing still takes at each node."""
        return stop_s * self.clock_factors.ravel()[nodes] ** self.swamps_speed_the_clock

    @cached_property
    def open_cells(self) -> Mask:
        """The grid's free cells, less the slivers that noise leaves inside walls."""
        free = (self.grid.cells == FREE).view(np.uint8)
        return cv2.morphologyEx(free, cv2.MORPH_OPEN, np.ones((3, 3), np.uint8)).view(bool)

    def is_open(self, points_m: Floats) -> Mask:
        return self.open_cells[self.grid.frame.cells_at(points_m)]

    def covers(self, points_m: Floats) -> Mask:
        frame = self.grid.frame
        x_m, y_m = (points_m - frame.first_centre_m).T
        height_m, width_m = (np.array(frame.shape) - 1) * frame.cell_m
        return (x_m >= 0) & (x_m <= width_m) & (y_m >= 0) & (y_m <= height_m)


def survey(
    maps: Maps, memory: Memory, radius_m: float, centre_m: Floats, reach_m: float = math.inf
) -> Costmap:
    """Price the square that reaches so far round a point. Unknown floor counts as a hole."""
    grid = _crop(maps.grid, centre_m, reach_m)
    bumps_m = _within(np.array(memory.bumps_m).reshape(-1, 2), centre_m, reach_m)
    grid.cells[grid.frame.cells_at(bumps_m)] = OCCUPIED
    points_m = np.vstack((_within(maps.walls.points_m, centre_m, reach_m + radius_m), bumps_m))
    clearance = measure_clearance(grid, points_m, radius_m)
    track_m = _within(memory.track_m, centre_m, reach_m)
    for bump_m in bumps_m:  # or two tracks that got stuck in one gap would join and open it
        track_m = track_m[lengths(track_m - bump_m) > radius_m + _BEFORE_A_BUMP_M]
    allow_track(clearance, track_m)
    unsafe, factors, unknown_tiles = _read_floor(clearance.frame, memory)

    to_hole_m = distances_to(unsafe, clearance.frame.cell_m)
    margin_m = BRINK_MARGIN_M if memory.dares_the_brink else HOLE_MARGIN_M
    allowed = clearance.fits & (to_hole_m >= margin_m)
    # Walls just outside the square are not in it, so its rim cannot be trusted.
    offsets_m = abs(clearance.positions_m - centre_m)
    allowed &= np.maximum(offsets_m[..., 0], offsets_m[..., 1]) < reach_m - radius_m
    cramped = np.maximum(1 - clearance.room_m / COMFORT_M, 0.0) ** 2
    costs = 1 + CRAMPED_COST * cramped + BRINK_COST * (to_hole_m < HOLE_MARGIN_M)
    pace_s_m = np.where(allowed, factors * costs / TOP_SPEED_M_S, np.inf)
    speeds_clock = memory.rules.swamps_speed_the_clock
    return Costmap(grid, clearance, pace_s_m, factors, unknown_tiles, speeds_clock)


def _within(points_m: Floats, centre_m: Floats, reach_m: float) -> Floats:
    offsets_m = abs(points_m - centre_m)
    return points_m[np.maximum(offsets_m[:, 0], offsets_m[:, 1]) < reach_m]


def _crop(grid: Grid, centre_m: Floats, reach_m: float) -> Grid:
    """Copy a square that starts on a node, so that the nodes are the same in every plan."""
    frame = grid.frame
    rows, columns = frame.window(centre_m, min(reach_m, max(frame.shape) * frame.cell_m))
    row, column = (part.start - part.start % NODE_STRIDE for part in (rows, columns))
    cells = grid.cells[row : rows.stop, column : columns.stop].copy()
    height, width = cells.shape
    return Grid(GridFrame(frame.centres_m(row, column), frame.cell_m, (height, width)), cells)


def _read_floor(frame: GridFrame, memory: Memory) -> tuple[Mask, Floats, list[Tile]]:
    """Return the nodes over unsafe floor, each node's swamp factor, and the unknown tiles."""
    steps_m = np.arange(max(frame.shape))[:, None] * frame.cell_m + frame.first_centre_m
    tiles = memory.lattice.tiles_at(steps_m + _ON_THE_EDGE_M)
    tile_columns, tile_rows = tiles[: frame.shape[1], 0], tiles[: frame.shape[0], 1]
    rows = range(tile_rows[0], tile_rows[-1] + 1)
    columns = range(tile_columns[0], tile_columns[-1] + 1)

    by_tile = np.full((len(rows), len(columns), 2), (0, 1), np.float32)  # unsafe; swamp factor
    unknown_tiles = []
    for i, row in enumerate(rows):
        for j, column in enumerate(columns):
            floor = memory.floors.get((column, row))
            if floor is None:
                unknown_tiles.append((column, row))
            if floor is None or floor is Floor.HOLE:
                by_tile[i, j, 0] = 1
            elif floor is Floor.SWAMP:
                by_tile[i, j, 1] = memory.swamp_factor((column, row))

    by_node: np.ndarray = by_tile[tile_rows - rows[0]][:, tile_columns - columns[0]]
    # A node on the line between two tiles belongs to both.
    by_node = cv2.dilate(by_node, np.ones((2, 2), np.uint8), anchor=(1, 1))
    factors = cv2.dilate(by_node[..., 1], np.ones((3, 3), np.uint8))  # a path wavers a little
    return by_node[..., 0] > 0, factors.astype(np.float64), unknown_tiles
