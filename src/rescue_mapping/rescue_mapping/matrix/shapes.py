"""Whatever stands off the lattice: obstacles, and Area 4's free shapes."""

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from rescue_core.geometry import Floats, Mask
from rescue_mapping.matrix.survey import Survey
from rescue_mapping.matrix.walls import Layout

MIN_OFF_WALL_M = 0.0105  # from a centre line; the corner of a wall's end is 7 mm off
MAX_GAP_M = 0.016  # between the points of one obstacle
MIN_POINTS = 5
MIN_OBSTACLE_M = 0.02  # a side


def off_lattice(survey: Survey, layout: Layout) -> Mask:
    """Return which of the survey's points no wall explains."""
    return np.asarray(np.minimum(*layout.distances_m(survey.places_m)) > MIN_OFF_WALL_M)


def obstacle_centres_m(places_m: Floats, normals: Floats) -> Floats:
    """Group stray points into obstacles, and return the centre of each."""
    if not len(places_m):
        return np.empty((0, 2))
    pairs = KDTree(places_m).query_pairs(MAX_GAP_M, output_type="ndarray")
    links = coo_array((np.ones(len(pairs)), tuple(pairs.T)), shape=(len(places_m),) * 2)
    _, labels = connected_components(links, directed=False)
    groups = [labels == label for label in np.flatnonzero(np.bincount(labels) >= MIN_POINTS)]
    return np.reshape([_centre_m(places_m[group], normals[group]) for group in groups], (-1, 2))


def _centre_m(places_m: Floats, normals: Floats) -> Floats:
    """Fit a box, square to the faces. A side that was not seen lies behind the one that was."""
    turn_rad = np.angle(np.sum((normals[:, 0] + 1j * normals[:, 1]) ** 4)) / 4
    cos, sin = np.cos(turn_rad), np.sin(turn_rad)
    axes = np.array([[cos, -sin], [sin, cos]])
    low_m, high_m = (places_m @ axes).min(axis=0), (places_m @ axes).max(axis=0)
    unseen_m = np.maximum(MIN_OBSTACLE_M - (high_m - low_m), 0.0)
    return np.asarray(
        axes @ (low_m + high_m - unseen_m * np.sign((normals @ axes).sum(axis=0))) / 2
    )
