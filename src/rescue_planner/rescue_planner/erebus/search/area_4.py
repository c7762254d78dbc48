"""Finds Area 4 by connected-component labelling. Its tokens count double.

1. Cut the places where the robot fits at each passage that leads to or from Area 4.
2. Label the pieces. The piece that holds the start tile is not in Area 4.
3. Each such passage leads from a piece outside to a piece inside, or the other way round.
"""

import numpy as np
from scipy import ndimage

from rescue_core.erebus.floor import PASSAGES_TO_AREA_4
from rescue_core.erebus.rules import TILE_M
from rescue_core.geometry import Mask
from rescue_planner.erebus.memory import Memory
from rescue_planner.erebus.search.clearance import Clearance


def nodes_in_area_4(clearance: Clearance, memory: Memory) -> Mask:
    """`clearance` must cover the whole map."""
    frame, fits = clearance.frame, clearance.fits.copy()
    passages = [tile for tile, floor in memory.floors.items() if floor in PASSAGES_TO_AREA_4]
    passages_m = [memory.centre_of(tile) for tile in passages]
    for centre_m in passages_m:
        fits[frame.window(centre_m, TILE_M / 2)] = False
    pieces, _ = ndimage.label(fits, np.ones((3, 3)))

    def pieces_round(centre_m: np.ndarray) -> set[int]:
        return set(np.unique(pieces[frame.window(centre_m, TILE_M / 2 + frame.cell_m)])) - {0}

    outside, inside = pieces_round(memory.lattice.start_m), set[int]()
    for ends in [pieces_round(centre_m) for centre_m in passages_m] * len(passages_m):
        if ends & outside:
            inside |= ends - outside
        elif ends & inside:
            outside |= ends - inside
    return np.isin(pieces, list(inside))
