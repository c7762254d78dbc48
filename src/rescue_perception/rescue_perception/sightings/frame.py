"""One picture, with what the lidar knows of the walls in it."""

from functools import cached_property

import numpy as np

from rescue_core.geometry import Ints
from rescue_perception.detection import Image
from rescue_perception.sightings.colours import UNSEEN
from rescue_perception.sightings.fan import Fan, Points


class Frame:
    def __init__(self, fan: Fan, bgr: Image, kinds: Image, walls: Points, lidar: complex) -> None:
        self.fan = fan
        self.bgr = bgr
        self.kinds = kinds  # of each pixel, as in `colours`
        self.walls = walls
        self.ranges_m = fan.ranges_m(walls, lidar)  # of each of the fan's lines

    @cached_property
    def line_kinds(self) -> Image:
        """The kind of pixel at the end of each of the fan's lines."""
        ranges_m = np.fmax(self.ranges_m, 0.0)  # a line with no range ends in the lens, unseen
        return self.kinds_at(self.fan.pixels_at(self.fan.origin + self.fan.directions * ranges_m))

    def kinds_at(self, pixels: Ints) -> Image:
        return np.where(pixels >= 0, self.kinds.ravel()[pixels], UNSEEN)
