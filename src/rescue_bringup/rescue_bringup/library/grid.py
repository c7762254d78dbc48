"""Builds an occupancy grid from a lidar's scans, and plans a path across it."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from rescue_bringup.bags.map_files import grey_picture
from rescue_core.erebus.floor import Floor, FloorTiles
from rescue_core.erebus.robot import PartKind
from rescue_core.erebus.rules import TileLattice, snap_to_tile_centre
from rescue_core.errors import InputError
from rescue_core.geometry import Pose
from rescue_core.grid import FREE, OCCUPIED, Grid, Walls
from rescue_mapping.erebus.occupancy_grid.low_obstacles import low_layer_hits
from rescue_mapping.erebus.occupancy_grid.mapper import GridMapper, GridSettings
from rescue_planner.erebus.memory import Memory
from rescue_planner.erebus.search.costmap import survey
from rescue_planner.erebus.search.dijkstra import Routes
from rescue_planner.erebus.situation import Maps

from . import inputs
from .inputs import Place

Floors = Mapping[tuple[float, float], str]  # the name of a floor, by any place on its tile

FLOORS = {floor.name.lower(): floor for floor in Floor}
_UPRIGHT = np.array([0.0, 0.0, 1.0])
_GOAL_REACH_M = 0.01  # paths run on a lattice of this pitch


class OccupancyGrid:
    """A map of 5 mm cells. Add its first scan in the middle of the start tile."""

    def __init__(self, robot_file: Path | str) -> None:
        self.design = inputs.design_from(robot_file, PartKind.LIDAR)
        self._mapper: GridMapper | None = None

    def add(self, range_image: Sequence[float], pose: Place) -> None:
        scan, low = inputs.scans_from(range_image, self.design)
        self._pose = inputs.pose_from(pose)
        if self._mapper is None:
            self._mapper = GridMapper(GridSettings(), self.design, self._pose)
            self._start_m = snap_to_tile_centre(self._pose.position_m)
        self._mapper.add_scan(scan, self._pose, _UPRIGHT)
        height_m = self.design.of_kind(PartKind.LIDAR)[0].position_m[2]
        self._mapper.add_low_hits(low_layer_hits(low, scan, height_m, _UPRIGHT), self._pose)

    def states_at(self, places: Iterable[Place]) -> list[str]:
        """Return "free", "occupied" or "unknown" for each place."""
        _, grid, _ = self.snapshot()
        points_m = np.reshape([inputs.point_from(place) for place in places], (-1, 2))
        # A place beyond the grid gets a cell of its rim, which is always unknown.
        cells = grid.cells[grid.frame.cells_at(points_m)].tolist()
        return [{FREE: "free", OCCUPIED: "occupied"}.get(cell, "unknown") for cell in cells]

    def picture(self) -> NDArray[np.uint8]:
        """Return a grey image with a pixel for each cell: white if free, black if occupied."""
        return grey_picture(self.snapshot()[1])

    def snapshot(self) -> tuple[TileLattice, Grid, Walls]:
        """Return the map as our own robot keeps it, in ROS's `map` frame."""
        if self._mapper is None:
            raise InputError("the grid is empty: add a scan first")
        return TileLattice(self._start_m), *self._mapper.snapshot(self._pose)


def plan_path(
    grid: OccupancyGrid, start: Place, goal: Place, floors: Floors | None = None
) -> list[tuple[float, float]] | None:
    """Return the quickest way for the robot's centre through free cells, or None if there is none.

    It keeps off the holes in `floors`, and goes round swamps if that is quicker.
    """
    lattice, cells, walls = snapshot_of(grid)
    start_m, goal_m = inputs.point_from(start), inputs.point_from(goal)
    memory, known = Memory(Pose.at(lattice.start_m, 0.0)), floor_tiles(floors or {}, lattice)
    memory.note_floor(known)
    # Our planner keeps off floor that it has not seen. Here the caller knows the floor.
    corners_m = cells.frame.centres_m(*np.array([(0, 0), cells.frame.shape]).T)
    (west, south), (east, north) = lattice.tiles_at(corners_m).tolist()
    for tile in product(range(west, east + 1), range(south, north + 1)):
        memory.floors.setdefault(tile, Floor.PLAIN)
    maps = Maps(0.0, cells, walls, known, [])
    routes = Routes(survey(maps, memory, grid.design.radius_m, start_m), start_m)
    node = routes.nearest_in_square(goal_m, _GOAL_REACH_M)
    return None if node is None else [*map(inputs.place_of, routes.path_to(node).points_m)]


def snapshot_of(grid: OccupancyGrid) -> tuple[TileLattice, Grid, Walls]:
    inputs.check_type(grid, OccupancyGrid, "the grid must be an OccupancyGrid")
    return grid.snapshot()


def floor_tiles(floors: Floors, lattice: TileLattice) -> FloorTiles:
    inputs.check_type(floors, Mapping, "the floors must be a dict such as {(x, z): 'hole'}")
    points_m = np.reshape([inputs.point_from(place) for place in floors], (-1, 2))
    kinds = np.array([inputs.chosen(name, FLOORS, "floor") for name in floors.values()], np.uint8)
    return FloorTiles(lattice.centres_m(lattice.tiles_at(points_m)), kinds, np.ones(len(kinds)))
