"""Publishes the kind of each floor tile that the robot is sure of."""

from typing import Any

from rescue_core.erebus import topics
from rescue_core.erebus.floor import Floor
from rescue_core.erebus.messages import floor_from, floor_message
from rescue_core.erebus.node import ErebusNode, StartTile
from rescue_core.erebus.rules import TILE_M
from rescue_core.ros.floor_display import FloorDisplay
from rescue_core.ros.lockstep import Tick
from rescue_core.ros.messages import pose_from
from rescue_mapping.erebus.floor import FloorMap

_COLOURS = {
    Floor.HOLE: (0.0, 0.0, 0.0),
    Floor.SWAMP: (0.6, 0.4, 0.15),
    Floor.CHECKPOINT: (0.45, 0.5, 0.65),
    Floor.PASSAGE_1_2: (0.1, 0.2, 1.0),
    Floor.PASSAGE_1_3: (1.0, 0.9, 0.0),
    Floor.PASSAGE_1_4: (0.1, 0.7, 0.1),
    Floor.PASSAGE_2_3: (0.6, 0.2, 0.8),
    Floor.PASSAGE_2_4: (1.0, 0.55, 0.0),
    Floor.PASSAGE_3_4: (0.9, 0.1, 0.1),
    Floor.CONTACT: (0.0, 0.9, 0.9),
}


class FloorMapNode(ErebusNode):
    NAME = "floor_map"

    def __init__(self, **node_options: Any) -> None:
        super().__init__(**node_options)
        self._map: FloorMap | None = None
        self._start = StartTile(self)
        self._floor = self.advertise(topics.FLOOR)
        self._display = FloorDisplay(self)
        self.each_tick([topics.POSE, topics.FLOOR_SIGHTINGS], self._on_tick)

    def _on_tick(self, tick: Tick) -> None:
        if topics.FLOOR_SIGHTINGS not in tick:
            return
        position_m = pose_from(tick[topics.POSE]).position_m
        if self._map is None:
            if not (lattice := self._start.lattice(tick)):
                return
            self._map = FloorMap(lattice)
        self._map.add(floor_from(tick[topics.FLOOR_SIGHTINGS]))
        self._map.drive_over(position_m)
        tiles = self._map.tiles()
        self._floor.publish(floor_message(tiles, tick.stamp))
        special = tiles.kinds != Floor.PLAIN
        pairs = zip(tiles.centres_m[special].tolist(), tiles.kinds[special].tolist(), strict=True)
        self._display.show({(x, y): _COLOURS[kind] for (x, y), kind in pairs}, TILE_M, tick.stamp)
