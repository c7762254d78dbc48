"""Finds the camera frame behind each decision about a token."""

import math
from collections import deque
from collections.abc import Mapping
from typing import Any, NamedTuple

import cv2
import numpy as np

from rescue_core.camera import Camera
from rescue_core.decisions import Decision
from rescue_core.geometry import Pose
from rescue_core.ros.images import image_from

from .model import Photo

RECENT_S = 3.0  # too short to have seen both sides of a wall
MOST_GLIMPSES = 64
MOST_PHOTO_BYTES = 3_000_000  # in all; later decisions keep their token's earlier photo
_LOSSLESS_PX = 8192  # in frames as small as this, every pixel matters
_LONGEST_SIDE_PX = 320


class Glimpse(NamedTuple):
    """The detector saw something at a place, in one of a tick's frames."""

    time_s: float
    place_m: tuple[float, float]
    clarity: tuple[float, float]  # the greater is the better evidence
    pose: Pose
    frames: Mapping[Any, Any]  # an Image message for each Camera


class PhotoLog:
    """A decision gets the clearest view of its token so far. Only that frame is ever encoded."""

    def __init__(self, token_height_m: float, same_token_m: float) -> None:
        self._token_height_m, self._same_token_m = token_height_m, same_token_m
        self._glimpses: deque[Glimpse] = deque(maxlen=MOST_GLIMPSES)
        self._best: dict[str, tuple[tuple[float, float], Photo]] = {}  # by token
        self._bytes = 0

    def add(self, glimpse: Glimpse) -> None:
        self._glimpses.append(glimpse)
        while self._glimpses[0].time_s < glimpse.time_s - RECENT_S:
            self._glimpses.popleft()

    def photo_for(self, decision: Decision) -> Photo | None:
        place_m = decision.x_m, decision.y_m
        clarity, photo = self._best.get(decision.name, ((-1.0, 0.0), None))
        near = (g for g in self._glimpses if math.dist(g.place_m, place_m) < self._same_token_m)
        best = max(near, key=lambda glimpse: glimpse.clarity, default=None)
        if best and best.clarity > clarity and self._bytes < MOST_PHOTO_BYTES:
            photo = self._develop(best)
            self._best[decision.name] = best.clarity, photo
            self._bytes += len(photo.data)
        return photo

    def _develop(self, glimpse: Glimpse) -> Photo:
        point_m = np.append(glimpse.pose.to_robot(np.array(glimpse.place_m)), self._token_height_m)
        offsets = {camera: _offset(camera, point_m) for camera in glimpse.frames}
        camera = min(offsets, key=lambda camera: abs(offsets[camera]))
        picture = np.rot90(image_from(glimpse.frames[camera]), camera.quarter_turns)
        across = float(np.clip(0.5 + offsets[camera], 0, 1))
        return Photo(glimpse.time_s, camera.name, *encoded(picture), across)


def _offset(camera: Camera, point_m: Any) -> float:
    """Return how far right of the upright picture's middle a point is, in picture widths."""
    pixel, _ = camera.project(point_m)
    right, down = (pixel - camera.centre_px) / (camera.width_px, camera.height_px)
    return float((right, down, -right, -down)[camera.quarter_turns % 4])


def encoded(picture: Any) -> tuple[str, bytes]:
    height, width, _ = picture.shape
    kind = "png" if height * width <= _LOSSLESS_PX else "jpeg"
    return f"image/{kind}", cv2.imencode(f".{kind}", thumbnail(picture))[1].tobytes()


def thumbnail(picture: Any) -> Any:
    """Shrink a large frame to the size that people are shown."""
    if (scale := _LONGEST_SIDE_PX / max(picture.shape)) >= 1:
        return picture
    return cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
