"""Remembers which walls the cameras have seen well enough to notice a token on them."""

import math

import numpy as np

from rescue_core.erebus.camera import ErebusCamera
from rescue_core.erebus.robot import BODY_RADIUS_M
from rescue_core.erebus.rules import LETTER_SIZE_M
from rescue_core.geometry import Floats, Mask, Pose, dots, lengths
from rescue_core.scan import Scan
from rescue_mapping.erebus.occupancy_grid.canvas import CELL_M, Canvas

MIN_FACING_COSINE = 0.5  # a camera must look within 60 degrees of the normal
MARK_OFFSET_M = CELL_M  # marks lie before the face, so that they never reach its other side
TRAVEL_BETWEEN_UPDATES_M = 0.04
STILL_M = 0.002  # of the rim; the token detector skips such frames too
_MARK_SPREAD = np.array([0.6, 1.0, 1.4])[:, None, None]  # a face shifts a little as hits come in
_ALONG_THE_SIGHT = np.array([0.0, 0.15, 0.35, 0.6])[:, None, None]
_BEFORE_THE_FACE_M = 0.004  # more than the errors of the pose and the scan


class WallSearch:
    def __init__(self, canvas: Canvas, cameras: list[ErebusCamera], notice_px: float) -> None:
        self._canvas = canvas
        self._cameras = cameras
        self._notice_px = notice_px
        self.victim_size_m = LETTER_SIZE_M  # a larger card is noticed from farther away
        self._last_look = Pose(math.inf, math.inf, 0.0)
        self._waiting = np.empty((0, 4))  # x, y and normal of the unsearched faces nearby

    def update(self, points_m: Floats, normals: Floats, pose: Pose) -> Mask:
        """Take the latest wall faces, and return which of them are searched."""
        marks_m = points_m + normals * MARK_OFFSET_M
        searched = self._canvas.searched[self._canvas.frame.cells_at(marks_m)]
        unsearched = np.flatnonzero(~searched)
        waiting = np.hstack((points_m[unsearched], normals[unsearched]))
        to_robot_m = pose.position_m - waiting[:, :2]
        in_front = dots(to_robot_m, waiting[:, 2:]) > -TRAVEL_BETWEEN_UPDATES_M / 2
        notice_m = max(c.range_for(self.victim_size_m, self._notice_px) for c in self._cameras)
        reach_m = notice_m + BODY_RADIUS_M + TRAVEL_BETWEEN_UPDATES_M
        self._waiting = waiting[in_front & (lengths(to_robot_m) < reach_m)]
        self._last_look = Pose(math.inf, math.inf, 0.0)  # new faces may be in view
        return searched

    def look(self, scan: Scan, pose: Pose) -> bool:
        """Mark the faces that the cameras see, and say whether any was new."""
        last, (x_m, y_m, yaw_rad) = self._last_look, pose
        turned_m = (yaw_rad - last.yaw_rad) * BODY_RADIUS_M
        if math.hypot(x_m - last.x_m, y_m - last.y_m, turned_m) < STILL_M:
            return False
        self._last_look = pose
        if not len(self._waiting):
            return False
        points_m = pose.to_robot(self._waiting[:, :2])
        normals = self._waiting[:, 2:] @ pose.rotation
        seen = np.zeros(len(points_m), bool)
        for camera in self._cameras:
            widths_px = camera.letter_widths_px(points_m, normals, self.victim_size_m)
            wide = np.flatnonzero(widths_px >= self._notice_px)
            if len(wide):
                seen[wide] |= _in_plain_view(camera, scan, points_m[wide], normals[wide])
        if seen.any():
            faces = self._waiting[seen]
            marks_m = faces[:, :2] + faces[:, 2:] * (_MARK_SPREAD * MARK_OFFSET_M)
            self._canvas.searched[self._canvas.frame.cells_at(marks_m)] = True
            self._waiting = self._waiting[~seen]
        return bool(seen.any())


def _in_plain_view(camera: ErebusCamera, scan: Scan, points_m: Floats, normals: Floats) -> Mask:
    """Whether the line of sight is steep enough, and runs through space that the lidar sees.

    The lidar must see the face itself too, or the token detector has no wall to read there.
    """
    to_camera_m = camera.position_m[:2] - points_m
    square_on = dots(to_camera_m, normals) > MIN_FACING_COSINE * lengths(to_camera_m)
    sight_m = points_m + normals * _BEFORE_THE_FACE_M + to_camera_m * _ALONG_THE_SIGHT
    return square_on & scan.is_clear(sight_m).all(axis=0)
