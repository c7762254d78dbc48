"""Occupancy grid mapping marks each small cell of the field as unknown, free or occupied.

1. Cut each ray of a scan short where it could meet the floor or pass over a wall.
2. Mark the cells that the rays crossed as free.
3. Add evidence for a wall where a ray ended, and take some away where rays passed (`faces.py`).
4. Draw the walls and the low obstacles as occupied. Note which walls the cameras have searched.
The textbook keeps a probability in each cell. We keep a small count and the mean place of the hits.
Read more in Thrun, Burgard and Fox, "Probabilistic Robotics", chapter 9.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from rescue_core.erebus.camera import seeing_cameras
from rescue_core.erebus.robot import LIDAR_MAIN_SLOPE_RAD, PartKind, RobotDesign
from rescue_core.erebus.rules import LETTER_SIZE_M, WALL_HEIGHT_M
from rescue_core.geometry import Floats, Pose
from rescue_core.grid import FREE, OCCUPIED, Grid, GridFrame, Walls
from rescue_core.scan import Scan
from rescue_core.settings import setting
from rescue_mapping.erebus.occupancy_grid.canvas import CELL_M, NO_ROW, Canvas, box_of
from rescue_mapping.erebus.occupancy_grid.faces import FaceTable
from rescue_mapping.erebus.occupancy_grid.low_obstacles import LowObstacles
from rescue_mapping.erebus.occupancy_grid.search import WallSearch

HEIGHT_MARGIN_M = 0.002  # a ray this near the floor or the top of the walls is not trusted
FULL_WEIGHT_RANGE_M = 0.1  # errors of bearing grow with range, so farther hits count less
CORNER_WEIGHT = 0.3  # of a hit that could not be smoothed
SHORT_OF_WALL_M = 0.002  # free space stops here, or noise would eat into the walls
NEAR_M = 0.1
_SUBPIXEL_BITS = 4
_CROSS = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
_AROUND_M = CELL_M * np.mgrid[-1:2, -1:2].reshape(2, -1).T


@dataclass(frozen=True)
class GridSettings:
    max_range_m: float = setting(0.5, "Hits beyond this range are not mapped, in m.", (0.1, 1.0))
    notice_px: float = setting(
        4.0, "A wall is searched once a letter on it would look this wide, in pixels.", (1.0, 40.0)
    )


class GridMapper:
    def __init__(self, settings: GridSettings, design: RobotDesign, start: Pose) -> None:
        self._settings = settings
        self._lidar_z_m = design.of_kind(PartKind.LIDAR)[0].position_m[2]
        self._canvas = Canvas(start.position_m)
        self._faces = FaceTable(self._canvas)
        self._search = WallSearch(self._canvas, seeing_cameras(design), settings.notice_px)
        self._low = LowObstacles()
        self._snapshot: tuple[Grid, Walls] | None = None  # until something changes

    def add_scan(self, scan: Scan, pose: Pose, up: Floats) -> None:
        """`up` is the vertical as the tilted body sees it."""
        self._snapshot = None
        limits_m = self._trusted_ranges_m(scan, up)
        reach_m = np.minimum(scan.reach_m, limits_m)
        clear_m = np.maximum(reach_m - SHORT_OF_WALL_M, 0.0)
        outline_m = pose.to_map(scan.origin_m + scan.directions * clear_m[:, None])
        self._canvas.cover(outline_m, margin_m=4 * CELL_M)
        self._sweep(outline_m, pose)

        hits = np.flatnonzero((scan.ranges_m < limits_m) & ~scan.ghosts)
        # A grazed wall must not seem to face the robot, or a camera would seem to have searched it.
        normals, (grazed, grazed_normals) = scan.surface.normals.copy(), scan.grazed()
        normals[grazed] = grazed_normals
        points_m, normals = scan.surface.points_m[hits], normals[hits]
        weights = np.minimum(FULL_WEIGHT_RANGE_M / reach_m[hits], 1.0) ** 2
        flat = scan.surface.flat[hits]
        weights[~flat] *= CORNER_WEIGHT
        self._faces.add_hits(pose.to_map(points_m), normals @ pose.rotation.T, weights, flat)

    def add_view(self, scan: Scan, pose: Pose, victim_size_m: float = LETTER_SIZE_M) -> None:
        """Note the walls that the cameras see from here."""
        self._search.victim_size_m = victim_size_m
        if self._search.look(scan, pose):
            self._snapshot = None

    def add_low_hits(self, points_m: Floats, pose: Pose) -> None:
        if len(points_m):
            self._low.add(pose.to_map(points_m))
            self._snapshot = None

    def snapshot(self, pose: Pose) -> tuple[Grid, Walls]:
        self._snapshot = self._snapshot or self._draw(pose)
        return self._snapshot

    def _draw(self, pose: Pose) -> tuple[Grid, Walls]:
        frame = self._canvas.frame
        points_m, normals = self._faces.faces()
        searched = self._search.update(points_m, normals, pose)
        low_m = self._low.points_m(pose)
        # The low layer also grazes raised fakes, which stand against a wall and block nothing.
        if len(low_m):
            by_wall = self._canvas.wall_rows[frame.cells_at(low_m[:, None] + _AROUND_M)] != NO_ROW
            low_m = low_m[~by_wall.any(axis=1)]
        walls = Walls(
            np.vstack((points_m, low_m)),
            np.vstack((normals, np.zeros_like(low_m))),
            np.append(searched, np.ones(len(low_m), bool)),
            np.arange(len(points_m) + len(low_m)) >= len(points_m),
        )
        cells = self._canvas.swept.copy()
        cells[frame.cells_at(walls.points_m)] = OCCUPIED
        return Grid(frame, cells), walls

    def _trusted_ranges_m(self, scan: Scan, up: Floats) -> Floats:
        """How far each ray stays between the floor and the top of the walls."""
        slopes = LIDAR_MAIN_SLOPE_RAD + scan.directions @ up[:2]
        headroom_m = np.where(slopes < 0, self._lidar_z_m, WALL_HEIGHT_M - self._lidar_z_m)
        ranges_m = (headroom_m - HEIGHT_MARGIN_M) / np.maximum(abs(slopes), 1e-6)
        return np.minimum(ranges_m, self._settings.max_range_m)

    def _sweep(self, outline_m: Floats, pose: Pose) -> None:
        frame = self._canvas.frame
        rows, columns = frame.cells_at(box_of(outline_m))
        window = slice(rows[0] - 1, rows[1] + 2), slice(columns[0] - 1, columns[1] + 2)
        corner_m = frame.centres_m(rows[0] - 1, columns[0] - 1)
        corners = (outline_m - corner_m) / CELL_M
        shape = rows[1] - rows[0] + 3, columns[1] - columns[0] + 3
        swept = np.zeros(shape, np.uint8)
        fixed_point = np.rint(corners * 2**_SUBPIXEL_BITS).astype(np.int32)
        cv2.fillPoly(swept, [fixed_point], (1,), shift=_SUBPIXEL_BITS)
        self._canvas.swept[window][swept.view(bool)] = FREE
        # A wall must not be rubbed out by a ray that passes close by, least of all a long one.
        near = GridFrame(corner_m, CELL_M, shape).window(pose.position_m, NEAR_M)
        inside = cv2.erode(swept, _CROSS)
        well_inside = cv2.erode(inside, _CROSS)
        well_inside[near] = inside[near]
        self._faces.see_through(window, well_inside.view(bool))
