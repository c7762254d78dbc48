"""The kinds of floor tile."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from rescue_core.geometry import Floats


class Floor(IntEnum):
    PLAIN = 0
    HOLE = 1
    SWAMP = 2
    CHECKPOINT = 3
    PASSAGE_1_2 = 4  # blue
    PASSAGE_1_3 = 5  # yellow
    PASSAGE_1_4 = 6  # green
    PASSAGE_2_3 = 7  # purple
    PASSAGE_2_4 = 8  # orange
    PASSAGE_3_4 = 9  # red
    CONTACT = 10  # cyan; it recharges the battery


PASSAGES_TO_AREA_4 = (Floor.PASSAGE_1_4, Floor.PASSAGE_2_4, Floor.PASSAGE_3_4)


@dataclass(frozen=True)
class FloorTiles:
    """Tiles with their kind of floor, as parallel arrays."""

    centres_m: Floats  # N x 2, in the map frame
    kinds: NDArray[np.uint8]  # Floor values
    weights: Floats  # how much evidence stands behind each
