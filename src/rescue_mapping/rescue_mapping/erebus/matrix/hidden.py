"""Infers the parts of the outer wall that stand behind an obstacle or a sealed pocket."""

from dataclasses import replace

import numpy as np
from scipy import ndimage

from rescue_core.geometry import Mask
from rescue_mapping.erebus.matrix.frame import by_quarter, by_tile
from rescue_mapping.erebus.matrix.graph_cut import CERTAIN, box_of, cut_out
from rescue_mapping.erebus.matrix.survey import Survey
from rescue_mapping.erebus.matrix.walls import Layout

MIN_SEEN_QUARTERS = 2  # of a tile in the field; one may be a glimpse through a crack
_LONGEST_BRIDGE = 8  # half walls
_SIDES = np.array([[0, 1, 0], [1, 0, 1], [0, 1, 0]])


def with_hidden_walls(layout: Layout, survey: Survey) -> Layout:
    """Continue walls along the outline of the seen tiles, where the lidar saw no opening.

    A curve often stands in for the outer wall, so behind one only a short gap is closed.
    """
    field = by_quarter(by_tile(survey.seen_quarters.astype(np.intp)) >= MIN_SEEN_QUARTERS)
    curved = np.zeros_like(field)
    curved[tuple((layout.curves // 2).T)] = True
    hidden, straight = survey.hidden_edges, layout.straight.copy()
    _close_rows(straight, hidden, field, curved)
    _close_rows(straight.T, hidden.T, field.T, curved.T)
    rim = hidden & _open_rim(survey, field[::2, ::2], straight, curved)
    straight |= _bridges(rim, straight)
    return replace(layout, straight=straight)


def _close_rows(straight: Mask, hidden: Mask, field: Mask, curved: Mask) -> None:
    """Add the half walls that lie between two rows of quarter tiles."""
    between_rows = np.s_[2:-2:2, 1::2]
    walls = straight[between_rows]
    on_outline = hidden[between_rows] & (field[:-1] != field[1:])
    walls |= on_outline & np.roll(walls, 1, axis=1) & np.roll(walls, -1, axis=1)

    rows_in_field = field.sum(axis=1, keepdims=True) > 0
    outermost = rows_in_field[:-1] != rows_in_field[1:]
    likely = on_outline & outermost & ~curved[:-1] & ~curved[1:]
    walls |= ndimage.binary_propagation(walls, np.ones((1, 3)), mask=walls | likely)


def _open_rim(survey: Survey, seen_tiles: Mask, straight: Mask, curved: Mask) -> Mask:
    """Return where the field would be open to the outside. The rules forbid that.

    So a wall must stand there, although an obstacle hides it, or a whole corner of the field.
    """
    pulls = CERTAIN * seen_tiles + np.where(box_of(seen_tiles), 1, -1)
    field = by_quarter(cut_out(pulls, straight, survey.hidden_edges))
    inside, ways, sources = np.zeros((3, *straight.shape), bool)
    inside[1::2, 1::2] = field
    sources[1::2, 1::2] = survey.is_free(survey.quarter_spots_m).all(axis=2)  # no mere glimpse
    ways[1::2, 1::2] = field & ~curved
    ways[::2, 1::2], ways[1::2, ::2] = ~straight[::2, 1::2], ~straight[1::2, ::2]
    flooded = ndimage.binary_propagation(sources & ways, mask=ways)
    return np.asarray(flooded & (ndimage.correlate(inside.astype(np.intp), _SIDES) == 1) & ~inside)


def _bridges(guessed: Mask, straight: Mask) -> Mask:
    """Keep the short stretches that join a seen wall at both ends, for some fields are open."""
    vertices = np.zeros_like(guessed)
    vertices[::2, ::2] = ndimage.binary_dilation(guessed)[::2, ::2]
    stretches, count = ndimage.label(guessed | vertices)
    is_loose_end = vertices & (ndimage.correlate((guessed | straight) * 1, _SIDES) < 2)
    is_bridge = np.bincount(stretches[guessed], minlength=count + 1) <= _LONGEST_BRIDGE
    is_bridge[stretches[is_loose_end]] = False
    return np.asarray(guessed & is_bridge[stretches])
