"""Obstacles that the lidar's main layer passes over."""

import numpy as np

from rescue_core.erebus.robot import BODY_RADIUS_M, LIDAR_LOW_SLOPE_RAD, Part
from rescue_core.geometry import Floats, Pose, lengths
from rescue_core.scan import Scan
from rescue_mapping.erebus.occupancy_grid.canvas import CELL_M

SHORTER_BY_M = 0.015  # than the main layer's range
ABOVE_FLOOR_M = 0.008
NEAR_READING_M = 0.05  # a distance sensor's error grows with range, as the colour is unknown
GREY_REFLECTANCE = 0.56  # true distance over the reading, for Erebus's usual obstacle
SIGHTINGS_TO_BELIEVE = 2
UNDER_BODY_M = BODY_RADIUS_M - 0.003


def low_layer_hits(low: Scan, main: Scan, lidar_height_m: float, up: Floats) -> Floats:
    """Return where the steeper layer meets something that is neither wall nor floor."""
    rays = np.flatnonzero(low.ranges_m < main.reach_m - SHORTER_BY_M)
    slopes = LIDAR_LOW_SLOPE_RAD + low.directions[rays] @ up[:2]
    rays = rays[lidar_height_m + slopes * low.ranges_m[rays] > ABOVE_FLOOR_M]
    if len(rays):  # seldom, so most scans are spared the filter
        rays = rays[~low.ghosts[rays]]
    return low.origin_m + low.directions[rays] * low.ranges_m[rays, None]


def distance_sensor_hits(sensor: Part, most_range_m: float, main: Scan) -> Floats:
    """Return the point that a level distance sensor sees, if the lidar sees past it."""
    look = sensor.rotation[:, 0]
    if most_range_m < NEAR_READING_M and abs(look[2]) < 0.05:
        farthest_m = sensor.position_m[:2] + look[:2] * most_range_m
        if main.is_clear(farthest_m, margin_m=CELL_M):
            return np.array([sensor.position_m[:2] + look[:2] * most_range_m * GREY_REFLECTANCE])
    return np.empty((0, 2))


class LowObstacles:
    """Counts sightings by cell. Only driving over a cell disproves it."""

    def __init__(self) -> None:
        self._sightings: dict[tuple[int, int], int] = {}

    def add(self, points_m: Floats) -> None:
        for cell in set(map(tuple, np.rint(points_m / CELL_M).astype(int).tolist())):
            self._sightings[cell] = self._sightings.get(cell, 0) + 1

    def points_m(self, pose: Pose) -> Floats:
        cells = [cell for cell, count in self._sightings.items() if count >= SIGHTINGS_TO_BELIEVE]
        points_m = np.array(cells).reshape(-1, 2) * CELL_M
        under_body = lengths(points_m - pose.position_m) < UNDER_BODY_M
        for index in np.flatnonzero(under_body):
            del self._sightings[cells[index]]
        return points_m[~under_body]
