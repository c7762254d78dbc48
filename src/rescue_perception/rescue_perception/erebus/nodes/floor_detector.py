"""Publishes what the colour sensor and the cameras show of the floor."""

from typing import Any

from rescue_core.erebus import topics
from rescue_core.erebus.camera import cameras_of
from rescue_core.erebus.messages import floor_message
from rescue_core.erebus.node import ErebusNode, StartTile
from rescue_core.erebus.robot import PartKind
from rescue_core.ros.images import image_from
from rescue_core.ros.lockstep import Tick
from rescue_core.ros.messages import pose_from, scan_from, up_of
from rescue_core.scan import Scan
from rescue_perception.erebus.floor.colours import Bytes
from rescue_perception.erebus.floor.detector import FloorDetector, floor_sensor_of


class FloorDetectorNode(ErebusNode):
    NAME = "floor_detector"

    def __init__(self, **node_options: Any) -> None:
        super().__init__(**node_options)
        self._design = self.declare_robot()
        self._lidar_m = self._design.of_kind(PartKind.LIDAR)[0].position_m
        self._images = [topics.image(camera.name) for camera in cameras_of(self._design)]
        self._detector: FloorDetector | None = None
        self._start = StartTile(self)
        self._sightings = self.advertise(topics.FLOOR_SIGHTINGS)
        colour = [topics.FLOOR_COLOUR] if floor_sensor_of(self._design) else []
        self.each_tick([topics.POSE, topics.SCAN, *colour, *self._images], self._on_tick)

    def _on_tick(self, tick: Tick) -> None:
        if tick.stamp_ms % topics.LOOK_PERIOD_MS and self.lock_step:  # no picture has come
            return
        pose = pose_from(tick[topics.POSE])
        if self._detector is None:
            if not (lattice := self._start.lattice(tick)):
                return
            self._detector = FloorDetector(self._design, lattice)

        def pictures() -> tuple[list[Bytes], Scan]:
            images = [image_from(tick[topic]) for topic in self._images]
            return images, scan_from(tick[topics.SCAN], self._lidar_m)

        self._detector.look(
            tick.time_s,
            pose,
            up_of(tick[topics.POSE].pose.orientation),
            image_from(tick[topics.FLOOR_COLOUR]) if topics.FLOOR_COLOUR in tick else None,
            pictures if all(topic in tick for topic in self._images) else None,
        )
        if topics.FLOOR_SIGHTINGS.is_due(tick.stamp_ms):
            self._sightings.publish(floor_message(self._detector.take_sightings(), tick.stamp))
