"""Finds Area 4: the room that the passages' colours lead to."""

from collections import deque

import numpy as np
from scipy import ndimage

from rescue_core.floor import Floor
from rescue_core.geometry import Ints, Mask
from rescue_mapping.matrix.frame import CELLS_PER_TILE
from rescue_mapping.matrix.walls import Layout

PASSAGES_TO_AREA_4 = (Floor.PASSAGE_1_4, Floor.PASSAGE_2_4, Floor.PASSAGE_3_4)
OTHER_PASSAGES = (Floor.PASSAGE_1_2, Floor.PASSAGE_1_3, Floor.PASSAGE_2_3)
_STEPS = ((-1, 0), (1, 0), (0, -1), (0, 1))
_NO_ROOM = 0


def find_area_4(layout: Layout, seen: Mask, floors: Ints, start: Ints) -> Mask:
    """Return which tiles belong to Area 4. `seen` is by quarter tile, `floors` by tile."""
    passages = np.isin(floors, PASSAGES_TO_AREA_4 + OTHER_PASSAGES)
    if not np.isin(floors, PASSAGES_TO_AREA_4).any():
        return np.zeros_like(passages)
    rooms = _rooms(layout, seen, passages)
    verdicts = _judge_rooms(rooms, layout, floors, start)
    signs = np.zeros(rooms.max() + 1, np.intp)
    signs[list(verdicts)] = [1 if is_area_4 else -1 for is_area_4 in verdicts.values()]

    # A quarter tile belongs to the room of the spots at its corners, or else to the nearest.
    spots = signs[rooms]
    quarters = np.sign(spots[:-1, :-1] + spots[:-1, 1:] + spots[1:, :-1] + spots[1:, 1:])
    quarters[_by_quarter(passages)] = -1
    _spread(quarters, layout.straight, seen)
    _spread(quarters, layout.straight, _bounding_box(_by_quarter(_by_tile(quarters) > 0)))
    return np.asarray(ndimage.binary_fill_holes(_by_tile(quarters) > 0) & ~passages)


def _rooms(layout: Layout, seen: Mask, passages: Mask) -> Ints:
    """Number the spots where the robot fits, vertex by vertex, by the room that they are in.

    Areas often meet at gaps half a tile wide. The robot cannot pass those, and nor does a room.
    """
    taken = ndimage.binary_dilation(layout.straight)
    for flip in ((1, 1), (1, -1), (-1, 1)):
        taken[tuple((layout.curves + layout.corners * flip).T)] = True
    closed = np.pad(~seen | _by_quarter(passages), 1, constant_values=True)
    beside_closed = closed[:-1, :-1] | closed[:-1, 1:] | closed[1:, :-1] | closed[1:, 1:]
    return np.asarray(ndimage.label(~taken[::2, ::2] & ~beside_closed)[0])


def _judge_rooms(rooms: Ints, layout: Layout, floors: Ints, start: Ints) -> dict[int, bool]:
    """Say of each room, where the passages tell, whether it is Area 4."""
    verdicts = {int(rooms[tuple(2 * start + 1)]): False}
    for tile in np.argwhere(np.isin(floors, OTHER_PASSAGES)):
        verdicts |= dict.fromkeys(_rooms_at(tile, rooms, layout), False)
    doors = [_rooms_at(t, rooms, layout) for t in np.argwhere(np.isin(floors, PASSAGES_TO_AREA_4))]
    for door in doors * len(doors):
        known = {verdicts[room] for room in door if room in verdicts}
        if len(known) == 1:
            verdicts = dict.fromkeys(door, not known.pop()) | verdicts
    verdicts.pop(_NO_ROOM, None)
    return verdicts


def _rooms_at(tile: Ints, rooms: Ints, layout: Layout) -> set[int]:
    """Return the rooms that open onto a tile."""
    centre = CELLS_PER_TILE * tile + 2
    found = set()
    for step in np.array(_STEPS):
        halves = centre + 2 * step + np.outer((-1, 1), step[::-1])
        if not layout.straight[tuple(halves.T)].any():
            found.add(int(rooms[tuple(centre // 2 + 2 * step)]))
    return found - {_NO_ROOM}


def _spread(quarters: Ints, straight: Mask, allowed: Mask) -> None:
    """Give each allowed quarter tile that is still 0 the value that is nearest round the walls."""
    wanted = allowed & (quarters == 0)
    queue = deque(map(tuple, np.argwhere((quarters != 0) & ndimage.binary_dilation(wanted)).tolist()))
    waiting = set(map(tuple, np.argwhere(wanted).tolist()))
    while queue:
        row, column = queue.popleft()
        for down, right in _STEPS:
            beside = (row + down, column + right)
            if beside in waiting and not straight[2 * row + 1 + down, 2 * column + 1 + right]:
                waiting.remove(beside)
                quarters[beside] = quarters[row, column]
                queue.append(beside)


def _bounding_box(mask: Mask) -> Mask:
    box = np.zeros_like(mask)
    for slices in ndimage.find_objects(mask.astype(np.intp)):
        box[slices] = True
    return box


def _by_quarter(tiles: Mask) -> Mask:
    return tiles.repeat(2, axis=0).repeat(2, axis=1)


def _by_tile(quarters: Ints) -> Ints:
    return quarters[::2, ::2] + quarters[::2, 1::2] + quarters[1::2, ::2] + quarters[1::2, 1::2]
