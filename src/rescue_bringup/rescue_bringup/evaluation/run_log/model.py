"""The run log as plain data. Places are in the robot's map frame."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rescue_core.decisions import Decision
from rescue_core.geometry import Floats
from rescue_core.grid import Grid

PLAIN_FLOOR = "plain"


class Photo(NamedTuple):
    """An upright camera frame that shows a token."""

    time_s: float
    camera: str
    media_type: str
    data: bytes
    across: float  # where the token is, as a share of the width from the left


class Note(NamedTuple):
    time_s: float
    decision: Decision
    photo: Photo | None = None


class Stroke(NamedTuple):
    """Cells of the occupancy grid that changed to one value. Each run lies along a row."""

    time_s: float
    value: int
    cell_m: float
    first_centre_m: Floats  # of row 0 and column 0
    runs: NDArray[np.int32]  # rows of row, first column and length


class FloorNote(NamedTuple):
    """From this time on, the robot took a tile for this kind of floor."""

    time_s: float
    centre_m: tuple[float, float]
    kind: str


@dataclass(frozen=True)
class RunLog:
    """What the robot believed and decided, over the time of one run."""

    tile_m: float
    poses: Floats  # rows of time, x, y and yaw
    strokes: list[Stroke]
    floors: list[FloorNote]
    notes: list[Note]
    grid: Grid | None = None  # the last
