"""Finds Area 4: the room that the passages' colours lead to, out to its walls."""

import numpy as np
from scipy import ndimage

from rescue_core.erebus.floor import PASSAGES_TO_AREA_4, Floor
from rescue_core.erebus.rules import TILE_M
from rescue_core.geometry import Ints, Mask
from rescue_mapping.erebus.matrix.frame import CELLS_PER_TILE, by_cell, by_tile
from rescue_mapping.erebus.matrix.graph_cut import CERTAIN, box_of, cut_out
from rescue_mapping.erebus.matrix.rooms import NO_ROOM, ROOMY_M, Rooms
from rescue_mapping.erebus.matrix.shapes import Shape, free_shapes
from rescue_mapping.erebus.matrix.survey import Survey
from rescue_mapping.erebus.matrix.walls import Layout

OTHER_PASSAGES = (Floor.PASSAGE_1_2, Floor.PASSAGE_1_3, Floor.PASSAGE_2_3)
INSIDE, UNDECIDED, OUTSIDE = 1, 0, -1
MIN_FREE_SHAPE_POINTS = 30  # that face a room, before shapes alone make it Area 4
_LEAST_POINTS_ON_TILE = 10
_LARGEST_OBSTACLE_M = 0.17  # in width; one such obstacle is no proof of an Area 4
# How hard a tile is pulled in or out: by each quarter's room, by inner walls, and by a free shape.
_ROOM_PULL, _LATTICE_PULL, _SHAPE_PULL = 3, 20, 60
_WALLED_PULL = 3  # for each half wall round a tile that was not seen
_TILE_SIDES = np.pad(np.zeros((3, 3), np.intp), 1, constant_values=1)
_STEPS = ((-1, 0), (1, 0), (0, -1), (0, 1))
_SIDES = np.array([[0, 1, 0], [1, 0, 1], [0, 1, 0]])


def find_area_4(
    survey: Survey, layout: Layout, shapes: list[Shape], floors: Ints, start: Ints
) -> Mask:
    """Return which tiles belong to Area 4, given the `Floor` value of each."""
    passages = np.isin(floors, PASSAGES_TO_AREA_4 + OTHER_PASSAGES)
    rooms = Rooms(survey, passages | (floors == Floor.HOLE))
    shapes = free_shapes(shapes)
    points = _shape_points_by_room(rooms, shapes)
    has_shapes = points >= MIN_FREE_SHAPE_POINTS
    votes = _judge_by_passages(rooms, layout, floors, start, has_shapes)
    if INSIDE not in votes:  # a passage was missed, or its colour misread
        votes[has_shapes & (votes == UNDECIDED)] = INSIDE
    # A gap, or a passage that was missed, may join Area 4 and another area into one room.
    shaped = _tiles_by_free_shapes(shapes, floors.shape)
    exists = np.isin(floors, PASSAGES_TO_AREA_4).any() or _span_m(shapes) > _LARGEST_OBSTACLE_M
    shapes_decide = exists and points @ votes < 0  # most of them face rooms that are outside
    if INSIDE not in votes and not shapes_decide:
        return np.zeros_like(passages)
    if INSIDE not in votes:  # the passages' colours are not to be trusted
        votes[has_shapes], votes[rooms.on_tile(start)] = UNDECIDED, OUTSIDE

    quarters = np.sign(rooms.votes_at(survey.quarter_spots_m, votes).sum(axis=2))
    pulls = by_tile(quarters)
    pulls = pulls + _SHAPE_PULL * shaped if shapes_decide else _ROOM_PULL * pulls
    pulls -= _LATTICE_PULL * _has_inner_walls(layout)
    pulls[passages] = pulls[tuple(start)] = -CERTAIN
    walls = layout.straight | by_cell(passages)
    # Tiles that were never seen lie behind a shape, or off the field.
    is_seen = by_tile(survey.seen_quarters * 1) > 0
    known = cut_out(pulls, walls, survey.hidden_edges) & is_seen
    pulls += ~is_seen * _unseen_pulls(known, layout)
    area = cut_out(pulls, walls, survey.hidden_edges)

    # A passage is no part of the area, unless it is a gap in the side of a full rectangle.
    hemmed_in = passages & (ndimage.correlate(area * 1, _SIDES, mode="constant") >= 3)
    return area | hemmed_in if (area | hemmed_in)[box_of(area)].all() else area


def _judge_by_passages(
    rooms: Rooms, layout: Layout, floors: Ints, start: Ints, has_shapes: Mask
) -> Ints:
    """Return each room's vote. Of the rooms at a passage to Area 4, just one side is inside."""
    votes = np.full(rooms.count + 1, UNDECIDED)
    votes[rooms.on_tile(start)] = OUTSIDE
    for tile in np.argwhere(np.isin(floors, OTHER_PASSAGES)):
        votes[_rooms_beside(tile, rooms, layout)] = OUTSIDE
    votes[NO_ROOM] = UNDECIDED
    entrances = np.argwhere(np.isin(floors, PASSAGES_TO_AREA_4))
    doors = [_rooms_beside(tile, rooms, layout) for tile in entrances]
    for door in doors * len(doors):  # each round carries the verdict through one more passage
        known = set(votes[door].tolist()) - {UNDECIDED}
        beyond = door[votes[door] == UNDECIDED]
        if known == {OUTSIDE} and has_shapes[beyond].any():
            beyond = beyond[has_shapes[beyond]]  # a passage with no side walls may cut off a nook
        if len(known) == 1:
            votes[beyond] = -known.pop()
    return votes


def _rooms_beside(tile: Ints, rooms: Rooms, layout: Layout) -> Ints:
    """Return the rooms that open onto a tile."""
    found = set()
    for step in np.array(_STEPS):
        halves = CELLS_PER_TILE * tile + 2 + 2 * step + np.outer((-1, 1), step[::-1])
        if not layout.straight[tuple(halves.T)].any():
            found.add(rooms.on_tile(tile + step))
    return np.array(sorted(found - {NO_ROOM}), np.intp)


def _shape_points_by_room(rooms: Rooms, shapes: list[Shape]) -> Ints:
    points = np.zeros(rooms.count + 1, np.intp)
    for shape in shapes:
        np.add.at(points, rooms.at(shape.places_m + shape.normals * 1.2 * ROOMY_M), 1)
    points[NO_ROOM] = 0
    return points


def _tiles_by_free_shapes(shapes: list[Shape], size: tuple[int, ...]) -> Mask:
    points = np.zeros(size, np.intp)
    for shape in shapes:
        np.add.at(points, tuple((shape.places_m // TILE_M).astype(np.intp).T), 1)
    return points >= _LEAST_POINTS_ON_TILE


def _span_m(shapes: list[Shape]) -> float:
    places_m = [shape.places_m for shape in shapes]
    return float(np.ptp(np.vstack(places_m), axis=0).max()) if shapes else 0.0


def _has_inner_walls(layout: Layout) -> Mask:
    """Return the tiles with a curve, or a half wall through their middle, as in Areas 2 and 3."""
    middles = ndimage.binary_dilation(layout.straight)[2::CELLS_PER_TILE, 2::CELLS_PER_TILE]
    middles[tuple((layout.curves // CELLS_PER_TILE).T)] = True
    return np.asarray(middles)


def _unseen_pulls(known: Mask, layout: Layout) -> Ints:
    """People like rectangles. But a tile that lies behind a wall is more often off the field."""
    half_walls = ndimage.correlate(layout.straight * 1, _TILE_SIDES, mode="constant")
    behind_walls = half_walls[2::CELLS_PER_TILE, 2::CELLS_PER_TILE]
    return np.asarray(np.where(box_of(known), 1, -1) - _WALLED_PULL * behind_walls)
