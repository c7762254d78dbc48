"""A minimum graph cut finds the outline of a region of tiles, even where it was not seen.

1. Each tile is pulled into the region, or out of it, by what is known about that tile.
2. Neighbouring tiles hold on to each other: firmly across open floor, weakly across a side that the
   lidar did not see, and not at all across a wall.
3. The outline is the cut that breaks the least of these pulls and holds (max-flow min-cut).

Read more in Boykov and Jolly, "Interactive Graph Cuts" (2001).
"""

import numpy as np
from scipy import ndimage
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import breadth_first_order, maximum_flow

from rescue_core.geometry import Ints, Mask
from rescue_mapping.erebus.matrix.frame import CELLS_PER_TILE

CERTAIN = 10_000  # a pull that nothing outweighs
_OPEN_HOLD, _HIDDEN_HOLD = 20, 6  # for each half of a tile's side


def cut_out(pulls: Ints, walls: Mask, hidden: Mask) -> Mask:
    """Return the region. A positive pull is inward. The masks mark half walls in the matrix."""
    pulls = np.pad(pulls[1:-1, 1:-1], 1, constant_values=-CERTAIN)  # the frame has a spare rim
    holds = np.where(walls, 0, np.where(hidden, _HIDDEN_HOLD, _OPEN_HOLD))
    tiles = np.arange(pulls.size).reshape(pulls.shape)
    source, sink = np.full_like(tiles, pulls.size), np.full_like(tiles, pulls.size + 1)
    edges = [(source, tiles, np.maximum(pulls, 0)), (tiles, sink, np.maximum(-pulls, 0))]
    for numbers, cells in ((tiles, holds), (tiles.T, holds.T)):
        halves = cells[CELLS_PER_TILE:-1:CELLS_PER_TILE, 1::2]
        sides = halves[:, ::2] + halves[:, 1::2]
        edges += [(numbers[:-1], numbers[1:], sides), (numbers[1:], numbers[:-1], sides)]
    starts, ends, weights = np.hstack([np.reshape(edge, (3, -1)) for edge in edges])
    graph = csr_matrix((weights, (starts, ends)), (pulls.size + 2,) * 2, np.int32)
    has_room = graph - maximum_flow(graph, pulls.size, pulls.size + 1).flow > 0
    return np.isin(tiles, breadth_first_order(has_room, pulls.size, return_predecessors=False))


def box_of(tiles: Mask) -> Mask:
    """Return the smallest rectangle that holds these tiles."""
    box = np.zeros_like(tiles)
    for slices in ndimage.find_objects(tiles.astype(np.intp)):
        box[slices] = True
    return box
