"""Dijkstra's algorithm finds the quickest way from the robot to every node of the costmap.

1. Build a graph that joins each node to its eight neighbours. An edge costs the time to drive it.
2. Take the quickest node that is not done, and see if its neighbours are quicker to reach through
   it. Repeat until all are done. SciPy does this step; `maze/dijkstra.py` writes it out.
3. To get a path, walk back from its end. One search serves every goal, so we do not use A*.
Read more in Cormen and others, "Introduction to Algorithms", under single-source shortest paths.
"""

from copy import copy
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import dijkstra

from rescue_core.geometry import Floats, Ints, lengths
from rescue_planner.erebus.search.clearance import distances_to
from rescue_planner.erebus.search.costmap import Costmap

_MOVES = np.array([(row, column) for row in (-1, 0, 1) for column in (-1, 0, 1) if row or column])
_MOVE_LENGTHS = np.hypot(*_MOVES.T)
_SAME_SIDE_M = 0.04  # a node farther from the robot than this might lie behind a wall
_LEAP_S_M2 = 2000.0  # makes a long first leap, which nothing checks, a last resort


@dataclass(frozen=True)
class Path:
    points_m: Floats  # N x 2
    room_m: Floats  # beside the body at each point


class Routes:
    """The quickest way to every node. Nodes are numbered row by row through the costmap."""

    def __init__(self, terrain: Costmap, start_m: Floats) -> None:
        self.costmap = costmap = terrain
        self.positions_m = costmap.clearance.positions_m.reshape(-1, 2)
        self.times_s = np.full(costmap.pace_s_m.size, np.inf)
        pace_s_m = np.pad(costmap.pace_s_m, 1, constant_values=np.inf)  # a rim stops wrap-around
        self._nodes = np.flatnonzero(np.isfinite(costmap.pace_s_m))
        gaps_m = lengths(self.positions_m[self._nodes] - start_m)
        graph = _graph(pace_s_m, costmap.clearance.frame.cell_m, gaps_m)
        self._robot = len(self._nodes)
        times_s, self._previous = dijkstra(graph, indices=self._robot, return_predecessors=True)
        self.times_s[self._nodes] = times_s[:-1]

    def nodes_at(self, points_m: Floats) -> Ints:
        frame = self.costmap.clearance.frame
        rows, columns = frame.cells_at(points_m)
        return rows * frame.shape[1] + columns

    def nodes_in_square(self, centre_m: Floats, reach_m: float) -> Ints:
        frame = self.costmap.clearance.frame
        rows, columns = np.mgrid[frame.window(centre_m, reach_m)]
        return (rows * frame.shape[1] + columns).ravel()

    def nearest_in_square(self, centre_m: Floats, reach_m: float) -> int | None:
        """Return the node in a square that is quickest to reach, if any is."""
        nodes = self.nodes_in_square(centre_m, reach_m)
        inside = abs(self.positions_m[nodes] - centre_m).max(axis=1) <= reach_m + 1e-6
        times_s = np.where(inside, self.times_s[nodes], np.inf)
        return int(nodes[times_s.argmin()]) if np.isfinite(times_s.min()) else None

    def gaps_m(self) -> Floats:
        """Return each node's distance to the nearest one that can be reached, by row and column."""
        frame = self.costmap.clearance.frame
        return distances_to(np.isfinite(self.times_s).reshape(frame.shape), frame.cell_m)

    def with_times(self, times_s: Floats) -> "Routes":
        """Return the same paths at other costs. An infinite one keeps goals away from a node."""
        routes = copy(self)
        routes.times_s = times_s
        return routes

    def weighted_lengths_m(self, weights: Floats) -> Floats:
        """Return the length of the way to each node, with each step times its node's weight.

        Pointer jumping: in each round, a node adds what its ancestor has summed up so far.
        """
        is_first = (self._previous[:-1] == self._robot) | (self._previous[:-1] < 0)
        ancestors = np.where(is_first, np.arange(len(self._nodes)), self._previous[:-1])
        points_m = self.positions_m[self._nodes]
        sums_m = lengths(points_m - points_m[ancestors]) * weights.ravel()[self._nodes]
        while not is_first[ancestors].all():
            sums_m, ancestors = sums_m + sums_m[ancestors], ancestors[ancestors]
        lengths_m = np.zeros(len(self.times_s))
        lengths_m[self._nodes] = sums_m
        return np.where(np.isfinite(self.times_s), lengths_m, np.inf)

    def path_to(self, node: int) -> Path:
        steps = [int(np.searchsorted(self._nodes, node))]
        while self._previous[steps[-1]] != self._robot:
            steps.append(self._previous[steps[-1]])
        nodes = self._nodes[steps[::-1]]
        return Path(self.positions_m[nodes], self.costmap.clearance.room_m.ravel()[nodes])


def _graph(pace_s_m: Floats, spacing_m: float, gaps_m: Floats) -> csr_matrix:
    """Join each allowed node to its eight neighbours, and the robot, last, to all near it.

    The robot may stand where no node is, and its nearest node may be cut off from the rest.
    """
    pace = pace_s_m.ravel()
    nodes = np.flatnonzero(np.isfinite(pace))
    numbers = np.zeros(pace.size, np.int32)  # a barred neighbour is joined at infinite cost
    numbers[nodes] = np.arange(len(nodes))
    neighbours = nodes[:, None] + _MOVES @ (pace_s_m.shape[1], 1)
    times_s = (pace[nodes, None] + pace[neighbours]) * (_MOVE_LENGTHS * spacing_m / 2)

    near = np.flatnonzero(gaps_m < _SAME_SIDE_M).astype(np.int32)
    leaps_s = gaps_m[near] * (pace[nodes[near]] + _LEAP_S_M2 * gaps_m[near]) + 1e-9
    row_starts = np.arange(len(nodes) + 2, dtype=np.int32) * len(_MOVES)
    row_starts[-1] = row_starts[-2] + len(near)
    edges = np.append(times_s, leaps_s), np.append(numbers[neighbours], near), row_starts
    return csr_matrix(edges, shape=(len(nodes) + 1,) * 2)
