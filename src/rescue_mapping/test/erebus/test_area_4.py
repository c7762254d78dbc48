"""Area 4 and hidden walls, in drawn fields. Points are in tiles, and the start is at (0, 0)."""

import cv2
import numpy as np

from rescue_core.erebus.floor import Floor, FloorTiles
from rescue_core.erebus.rules import TileLattice
from rescue_core.grid import FREE, OCCUPIED, UNKNOWN, Grid, GridFrame, Walls
from rescue_mapping.erebus.matrix.builder import build_matrix

FRAME = GridFrame(np.array([-0.24, -0.24]), 0.005, (168, 240))
BORDER = [(-0.5, -0.5), (5.5, -0.5), (5.5, 2.5), (-0.5, 2.5), (-0.5, -0.5)]
DIAMOND = [(3.4, 1.1), (4.05, 0.4), (4.75, 1.0), (4.1, 1.7), (3.4, 1.1)]


def drawn(lines):
    picture = np.zeros(FRAME.shape, np.uint8)
    for line in lines:
        cells = np.rint((np.multiply(line, 0.12) + 0.24) / 0.005).astype(np.int32)
        cv2.polylines(picture, [cells], False, 1)
    return cv2.dilate(picture, np.ones((3, 3), np.uint8))


def matrix_of(*lines, passage=None):
    """The lidar has seen all that lies open to the start. Return the cells of 6 x 3 tiles."""
    solid = drawn(lines)
    flooded = cv2.floodFill(solid.copy(), None, (48, 48), 2)[1] == 2
    is_face = (cv2.dilate(flooded.view(np.uint8), np.ones((3, 3), np.uint8)) > 0) & ~flooded
    slopes = np.gradient(cv2.GaussianBlur(flooded * 1.0, (5, 5), 0))
    normals = np.column_stack([slope[is_face] for slope in slopes[::-1]])
    normals /= np.linalg.norm(normals, axis=1, keepdims=True).clip(1e-9)
    no = np.zeros(len(normals), bool)
    walls = Walls(FRAME.centres_m(*np.nonzero(is_face)), normals, no, no)
    grid = Grid(FRAME, np.select([flooded, is_face], [FREE, OCCUPIED], UNKNOWN).astype(np.int8))
    centres_m = np.reshape(passage or [], (-1, 2)) * 0.12
    kinds = np.full(len(centres_m), Floor.PASSAGE_1_4, np.uint8)
    floor = FloorTiles(centres_m, kinds, np.ones(len(kinds)))
    cells = build_matrix(TileLattice(np.zeros(2)), grid, walls, floor, [])
    row, column = np.argwhere(cells == "5")[0] - (9, 1)
    return cells[row : row + 13, column : column + 25]


def tiles_of(cells):
    return ["".join(row) for row in cells[1::4, 1::4]]


def test_area_4_is_found_though_a_gap_joins_it_to_the_room_of_the_start():
    fence = [(2.5, 0.5), (2.5, 1.5)]
    cells = matrix_of(BORDER, fence, DIAMOND, passage=(2, 0))
    assert tiles_of(cells) == ["000***", "000***", "50g***"]


def test_a_tile_behind_a_shape_is_in_area_4_but_one_behind_walls_is_not():
    fence = [(2.5, 0.5), (2.5, 2.5)]
    notch = [(3.5, 2.5), (3.5, 1.5), (4.5, 1.5), (4.5, 2.5)]
    slanted = [(4.1, -0.5), (5.5, 1.2)]
    cells = matrix_of(BORDER, fence, notch, slanted, passage=(2, 0))
    assert tiles_of(cells) == ["000*0*", "000***", "50g***"]


def test_a_passage_that_juts_into_a_ragged_area_4_is_no_part_of_it():
    north = [(3.5, 1.5), (2.5, 1.5), (2.5, 2.5)]
    south = [(3.5, 0.5), (2.5, 0.5), (1.5, 0.5), (1.5, -0.5)]
    assert tiles_of(matrix_of(BORDER, north, south, passage=(3, 1))) == [
        "000***",
        "000g**",
        "50****",
    ]


def test_the_outer_wall_goes_round_a_corner_that_a_large_obstacle_hides():
    cells = matrix_of(BORDER, [(4.7, 2.5), (4.85, 1.85), (5.5, 1.7)])
    assert set(cells[0]) | set(cells[:, -1]) == {"1"}
