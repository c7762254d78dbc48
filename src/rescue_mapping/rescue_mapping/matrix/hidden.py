"""Infers the parts of the outer wall that stand behind an obstacle or a sealed pocket."""

from dataclasses import replace

import numpy as np
from scipy import ndimage

from rescue_core.geometry import Mask
from rescue_mapping.matrix.frame import CELL_M, by_quarter, by_tile
from rescue_mapping.matrix.survey import Survey
from rescue_mapping.matrix.walls import Layout

MIN_SEEN_QUARTERS = 2  # of a tile in the field; one may be a glimpse through a crack
_PROBES_M = np.array([-0.015, 0.0, 0.015])  # along a half wall


def with_hidden_walls(layout: Layout, survey: Survey) -> Layout:
    """Continue walls along the outline of the seen tiles, where the lidar saw no opening.

    A curve often stands in for the outer wall, so behind one only a short gap is closed.
    """
    field = by_quarter(by_tile(survey.seen_quarters.astype(np.intp)) >= MIN_SEEN_QUARTERS)
    curved = np.zeros_like(field)
    curved[tuple((layout.curves // 2).T)] = True
    straight = layout.straight.copy()
    for along in np.array([(0, 1), (1, 0)]):
        # The half walls that run this way, each between the quarter tiles before and after it.
        walls = straight[2:-2:2, 1::2] if along[1] else straight[1::2, 2:-2:2].T
        inside, has_curve = (field, curved) if along[1] else (field.T, curved.T)
        lines, halves = np.indices(walls.shape)
        cells = np.multiply.outer(2 * lines + 2, along[::-1])
        cells += np.multiply.outer(2 * halves + 1, along)
        is_open = survey.is_free(cells[:, :, None] * CELL_M + np.outer(_PROBES_M, along))
        hidden = (inside[:-1] != inside[1:]) & ~is_open.any(axis=2)
        behind_curve = has_curve[:-1] | has_curve[1:]
        walls |= hidden & np.roll(walls, 1, axis=1) & np.roll(walls, -1, axis=1)
        walls |= _continued(walls, hidden & ~behind_curve & _outermost(inside)[:, None])
    return replace(layout, straight=straight)


def _outermost(inside: Mask) -> Mask:
    """Return which lines between rows have the whole field to one side."""
    used = inside.sum(axis=1) > 0
    return np.asarray(used[:-1] != used[1:])


def _continued(walls: Mask, allowed: Mask) -> Mask:
    return np.asarray(ndimage.binary_propagation(walls, np.ones((1, 3)), mask=walls | allowed))
