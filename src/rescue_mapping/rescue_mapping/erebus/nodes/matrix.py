"""Publishes the map matrix now and then, and when the planner is about to finish."""

from typing import Any

from rescue_core.erebus import topics
from rescue_core.erebus.matrix_schedule import ChargeHalvings
from rescue_core.erebus.messages import floor_from, grid_and_walls_from, tokens_from
from rescue_core.erebus.node import ErebusNode, StartTile
from rescue_core.ros.lockstep import Tick
from rescue_core.ros.messages import map_header
from rescue_interfaces.msg import MapMatrix
from rescue_mapping.erebus.matrix.builder import build_matrix


class MatrixNode(ErebusNode):
    NAME = "matrix"

    def __init__(self, **node_options: Any) -> None:
        super().__init__(**node_options)
        self._start = StartTile(self)
        self._halvings = ChargeHalvings()
        self._maps: Tick | None = None  # the latest tick that brought the maps
        self._owed: Tick | None = None  # a tick that is still waiting for its matrix
        self._matrix = self.advertise(topics.MATRIX)
        self.each_tick([topics.MAP, topics.WALLS, topics.FLOOR, topics.TOKENS], self._on_maps)
        self.each_tick([topics.POSE, topics.REQUEST, topics.BATTERY], self._on_tick)

    def _on_maps(self, maps: Tick) -> None:
        self._maps = maps
        self._publish_if_owed()

    def _on_tick(self, tick: Tick) -> None:
        is_owed = topics.MATRIX.is_due(tick.stamp_ms) or tick[topics.REQUEST].finish
        if topics.BATTERY in tick:
            is_owed |= self._halvings.has_halved(tick[topics.BATTERY].percentage)
        if self._start.lattice(tick) and is_owed:
            self._owed = tick
            self._publish_if_owed()

    def _publish_if_owed(self) -> None:
        """The maps come from other processes, so they may arrive after the request."""
        tick, maps = self._owed, self._maps
        if not tick or tick.stamp_ms - (maps.stamp_ms if maps else 0) >= topics.MAP_PERIOD_MS:
            return
        self._owed = None
        message = MapMatrix(header=map_header(tick.stamp))
        if maps and (lattice := self._start.lattice(tick)):
            cells = build_matrix(
                lattice,
                *grid_and_walls_from(maps[topics.MAP], maps[topics.WALLS], not self.lock_step),
                floor_from(maps[topics.FLOOR]),
                tokens_from(maps[topics.TOKENS]),
            )
            message.rows, message.columns = cells.shape
            message.cells = cells.ravel().tolist()
        self._matrix.publish(message)
