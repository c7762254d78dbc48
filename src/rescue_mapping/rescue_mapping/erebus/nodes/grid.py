"""Publishes the occupancy grid and the wall faces."""

import math
from typing import Any

import numpy as np

from rescue_core.erebus import topics
from rescue_core.erebus.messages import walls_message
from rescue_core.erebus.node import ErebusNode
from rescue_core.erebus.robot import PartKind
from rescue_core.erebus.rules import rules_for
from rescue_core.geometry import Floats, Pose
from rescue_core.ros.lockstep import Tick
from rescue_core.ros.messages import grid_message, pose_from, scan_from, up_of
from rescue_mapping.erebus.occupancy_grid.low_obstacles import distance_sensor_hits, low_layer_hits
from rescue_mapping.erebus.occupancy_grid.mapper import GridMapper, GridSettings

SETTLE_AFTER_RELOCATION_S = 0.6  # for the pose to find itself again
MAX_TILT_RAD = 0.1
MIN_MOVE_M = 0.003  # a scan from the same place says nothing new


class GridNode(ErebusNode):
    NAME = "grid"
    SETTINGS = GridSettings

    def __init__(self, **node_options: Any) -> None:
        super().__init__(**node_options)
        self._design = self.declare_robot()
        self._settings = self.declare_settings(GridSettings)
        self._lidar_m = self._design.of_kind(PartKind.LIDAR)[0].position_m
        rangers = self._design.of_kind(PartKind.DISTANCE_SENSOR)
        self._rangers = {topics.distance(index): part for index, part in enumerate(rangers)}
        self._mapper: GridMapper | None = None
        self._mapped_at_m = np.full(2, np.inf)
        self._lacks_of_progress = 0
        self._resume_s = 0.0
        self._map_publisher = self.advertise(topics.MAP)
        self._walls_publisher = self.advertise(topics.WALLS)
        inputs = [topics.POSE, topics.SCAN, topics.SCAN_LOW, topics.STATUS, topics.BATTERY]
        self.each_tick([*inputs, *self._rangers], self._on_tick)

    def _on_tick(self, tick: Tick) -> None:
        if topics.SCAN_LOW not in tick:  # it comes with the cameras' frames
            return
        pose, up = pose_from(tick[topics.POSE]), up_of(tick[topics.POSE].pose.orientation)
        if self._mapper is None:
            self._mapper = GridMapper(self._settings, self._design, pose)
        if tick[topics.STATUS].lacks_of_progress > self._lacks_of_progress:
            self._lacks_of_progress = tick[topics.STATUS].lacks_of_progress
            self._resume_s = tick.time_s + SETTLE_AFTER_RELOCATION_S
        upright = up[2] > math.cos(MAX_TILT_RAD)
        if upright and tick.time_s >= self._resume_s:
            self._map_sensors(self._mapper, tick, pose, up)
        if topics.MAP.is_due(tick.stamp_ms):
            grid, walls = self._mapper.snapshot(pose)
            self._map_publisher.publish(grid_message(grid, tick.stamp))
            self._walls_publisher.publish(walls_message(walls, tick.stamp))

    def _map_sensors(self, mapper: GridMapper, tick: Tick, pose: Pose, up: Floats) -> None:
        scan = scan_from(tick[topics.SCAN], self._lidar_m)
        mapper.add_view(scan, pose, rules_for(tick[topics.BATTERY].present).victim_size_m)
        for topic, part in self._rangers.items():
            mapper.add_low_hits(distance_sensor_hits(part, tick[topic].range, scan), pose)
        if topics.MAP.is_due(tick.stamp_ms) and pose.distance_to(self._mapped_at_m) > MIN_MOVE_M:
            self._mapped_at_m = pose.position_m
            low_scan = scan_from(tick[topics.SCAN_LOW], self._lidar_m)
            mapper.add_scan(scan, pose, up)
            mapper.add_low_hits(low_layer_hits(low_scan, scan, self._lidar_m[2], up), pose)
