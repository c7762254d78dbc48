"""Whatever stands off the lattice: obstacles, and Area 4's free shapes."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from rescue_core.geometry import Floats, lengths
from rescue_mapping.erebus.matrix.frame import QUARTER_M
from rescue_mapping.erebus.matrix.survey import Survey
from rescue_mapping.erebus.matrix.walls import FACE_M, MAX_OFF_FACE_M, Layout

MIN_OFF_WALL_M = 0.0105  # from a centre line; the corner of a wall's end is 7 mm off
MAX_GAP_M = 0.016  # between the points of one shape
MIN_POINTS = 5
MIN_POINTS_ON_LINES = 10  # the grid has already dropped the lone hits that no second scan confirmed
MIN_OFF_LINES = 3
FACE_BAND_M = FACE_M + MAX_OFF_FACE_M
MIN_OBSTACLE_SIDE_M = 0.02
MIN_NORMAL_SPREAD = 0.1  # as on an arc of about 60 degrees
MAX_OUT_OF_ROUND = 0.25  # of the radius; a square is 0.5 out
MAX_OBSTACLE_SPAN_M = 0.16  # the diagonal of the box round it
_PIECE_GAP_M = 0.07


@dataclass(frozen=True, eq=False)
class Shape:
    """A group of lidar points that no wall explains."""

    places_m: Floats
    normals: Floats

    @property
    def may_be_obstacle(self) -> bool:
        return bool(lengths(np.ptp(self.places_m, axis=0)) < MAX_OBSTACLE_SPAN_M)

    @property
    def centre_m(self) -> Floats:
        """The centre, even if only one side was seen."""
        # On a circle, each point is the centre plus the radius times its normal.
        mean_m, mean_normal = self.places_m.mean(axis=0), self.normals.mean(axis=0)
        offsets_m, turns = self.places_m - mean_m, self.normals - mean_normal
        spread = np.sum(turns**2) / len(turns)
        if spread > MIN_NORMAL_SPREAD:
            radius_m = np.sum(offsets_m * turns) / len(turns) / spread
            if lengths(offsets_m - radius_m * turns).mean() < MAX_OUT_OF_ROUND * radius_m:
                return np.asarray(mean_m - radius_m * mean_normal)
        return self._box_centre_m()

    def _box_centre_m(self) -> Floats:
        """The middle of a box fitted square to the faces. An unseen side is behind a seen one."""
        turn_rad = np.angle(np.sum((self.normals[:, 0] + 1j * self.normals[:, 1]) ** 4)) / 4
        cos, sin = np.cos(turn_rad), np.sin(turn_rad)
        axes = np.array([[cos, -sin], [sin, cos]])
        squared_m, facing = self.places_m @ axes, np.sign((self.normals @ axes).sum(axis=0))
        low_m, high_m = squared_m.min(axis=0), squared_m.max(axis=0)
        unseen_m = np.maximum(MIN_OBSTACLE_SIDE_M - (high_m - low_m), 0.0)
        return np.asarray(axes @ (low_m + high_m - unseen_m * facing) / 2)


def find_shapes(survey: Survey, layout: Layout) -> list[Shape]:
    """Group the points that no wall explains."""
    stray = np.minimum(*layout.distances_m(survey.places_m)) > MIN_OFF_WALL_M
    places_m, normals = survey.places_m[stray], survey.normals[stray]
    if not len(places_m):
        return []
    pairs = KDTree(places_m).query_pairs(MAX_GAP_M, output_type="ndarray").astype(np.int32)
    links = coo_array((np.ones(len(pairs)), tuple(pairs.T)), shape=(len(places_m),) * 2)
    _, labels = connected_components(links, directed=False)
    # A few points along a lattice line are more likely a glimpse of a wall than a shape.
    off_lines = abs(places_m - np.rint(places_m / QUARTER_M) * QUARTER_M).min(axis=1) > FACE_BAND_M
    sizes, sizes_off_lines = np.bincount(labels), np.bincount(labels, off_lines)
    solid = sizes >= np.where(sizes_off_lines >= MIN_OFF_LINES, MIN_POINTS, MIN_POINTS_ON_LINES)
    groups = (labels == label for label in np.flatnonzero(solid))
    return [Shape(places_m[group], normals[group]) for group in groups]


def free_shapes(shapes: list[Shape]) -> list[Shape]:
    """Return those that are too large to be obstacles, alone or with the pieces next to them.

    Where a free shape happens to fit a half wall or a curve, it falls into pieces.
    """
    trees = [KDTree(shape.places_m) for shape in shapes]

    def is_large(tree: KDTree) -> bool:
        near_m = [other.data for other in trees if tree.count_neighbors(other, _PIECE_GAP_M)]
        return not Shape(np.vstack(near_m), np.empty((0, 2))).may_be_obstacle

    return [shape for shape, tree in zip(shapes, trees, strict=True) if is_large(tree)]
