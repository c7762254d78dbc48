"""Publishes the map matrix now and then, and when the planner is about to finish."""

from typing import Any

from rescue_core.erebus_rules import TileLattice
from rescue_core.ros import topics
from rescue_core.ros.lockstep import Tick
from rescue_core.ros.messages import (
    floor_from,
    grid_from,
    map_header,
    pose_from,
    tokens_from,
    walls_from,
)
from rescue_core.ros.node import RescueNode
from rescue_interfaces.msg import MapMatrix
from rescue_mapping.matrix.builder import build_matrix


class MatrixNode(RescueNode):
    NAME = "matrix"

    def __init__(self, **node_options: Any) -> None:
        super().__init__(**node_options)
        self._lattice: TileLattice | None = None
        self._maps: Tick | None = None  # the latest tick that brought the maps
        self._matrix = self.advertise(topics.MATRIX)
        maps = [topics.MAP, topics.WALLS, topics.FLOOR, topics.TOKENS]
        self.each_tick([topics.POSE, topics.REQUEST, *maps], self._on_tick)

    def _on_tick(self, tick: Tick) -> None:
        if self._lattice is None:
            self._lattice = TileLattice(pose_from(tick[topics.POSE]).position_m)
        if topics.MAP.is_due(tick.stamp_ms):
            self._maps = tick
        if topics.MATRIX.is_due(tick.stamp_ms) or tick[topics.REQUEST].finish:
            message = MapMatrix(header=map_header(tick.stamp))
            if self._maps:
                cells = build_matrix(
                    self._lattice,
                    grid_from(self._maps[topics.MAP]),
                    walls_from(self._maps[topics.WALLS]),
                    floor_from(self._maps[topics.FLOOR]),
                    tokens_from(self._maps[topics.TOKENS]),
                )
                message.rows, message.columns = cells.shape
                message.cells = cells.ravel().tolist()
            self._matrix.publish(message)
