"""The logger of a Maze run."""

import math
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus

from rescue_bringup.evaluation.run_log.logger import Floors, RunLogger
from rescue_bringup.evaluation.run_log.model import Note, RunLog
from rescue_bringup.evaluation.run_log.photo_log import Glimpse, PhotoLog
from rescue_core.camera import Camera
from rescue_core.geometry import Pose
from rescue_core.maze import rules, topics
from rescue_core.maze.messages import lattice_from, state_from
from rescue_core.maze.robot_file import load_maze_robot
from rescue_core.maze.tiles import USUAL_LATTICE, Floor, Side, TileMap
from rescue_core.maze.views import UNREAD
from rescue_core.ros.decisions import decisions_from
from rescue_core.ros.lockstep import Tick

SAME_VICTIM_M = 0.08


class MazeRunLogger(RunLogger):
    TILE_M = rules.TILE_M
    POSES, MAP = topics.STATE, topics.MAP

    def __init__(self, robot_file: Path) -> None:
        self._cameras = [
            (mount.pinhole, topics.image(mount.name), topics.victim_views(mount.name))
            for mount in load_maze_robot(robot_file).cameras
        ]
        own_topics = [topics.LATTICE, topics.MAP_DECISIONS]
        own_topics += [topic for _, *pair in self._cameras for topic in pair]
        super().__init__(own_topics, PhotoLog(rules.VICTIM_HEIGHT_M, SAME_VICTIM_M))
        self.tiles = TileMap()  # the last
        self.lattice = USUAL_LATTICE  # the last; older bags have none
        self.complaints: dict[str, str] = {}  # the last on /diagnostics about each part
        self._tiles_as_sent: Any = None

    def see(self, tick: Tick) -> None:
        if topics.LATTICE in tick:
            self.lattice = lattice_from(tick[topics.LATTICE])
        if topics.MAP_DECISIONS in tick:
            decisions = decisions_from(tick[topics.MAP_DECISIONS])
            self._notes += [Note(tick.time_s, decision) for decision in decisions]
        super().see(tick)

    def run_log(self) -> RunLog:
        """Floors were noted by column and row, and are drawn at the last measured size."""
        log, tile_m = super().run_log(), self.lattice.tile_m
        floors = [
            note._replace(centre_m=(note.centre_m[0] * tile_m, note.centre_m[1] * tile_m))
            for note in log.floors
        ]
        return replace(log, tile_m=tile_m, floors=floors)

    def hear_diagnostics(self, report: DiagnosticArray) -> None:
        """Several nodes send these with one stamp, so they cannot come as part of a tick."""
        for status in report.status:
            if status.level != DiagnosticStatus.OK and status.hardware_id:  # not a waiting node
                self.complaints[status.name] = status.message

    def _pose_in(self, message: Any) -> Pose:
        return Pose(message.x_m, message.y_m, message.yaw_rad)

    def _glimpses_in(self, tick: Tick, pose: Pose) -> Iterator[Glimpse]:
        for camera, frames, views in self._cameras:
            if frames in tick and views in tick:
                for view in tick[views].views:
                    clarity = view.kits != UNREAD, view.confidence * view.size_px
                    place_m = _on_the_wall_m(camera, pose, view.x_px, self.lattice.tile_m)
                    yield Glimpse(tick.time_s, place_m, clarity, pose, {camera: tick[frames]})

    def _floors_in(self, tick: Tick) -> Floors | None:
        if topics.STATE not in tick:
            return None
        state = tick[topics.STATE]
        if not state.tiles or state.tiles == self._tiles_as_sent:
            return None
        self._tiles_as_sent, self.tiles = state.tiles, state_from(state, self.tiles).tiles
        return {
            (tile.column, tile.row): record.floor.name.lower()
            for tile, record in self.tiles.records.items()
            if record.floor is not Floor.WHITE
        }


def _on_the_wall_m(camera: Camera, pose: Pose, x_px: float, tile_m: float) -> tuple[float, float]:
    """Follow a pixel's ray to the edge of the tile that the camera faces."""
    x_px = camera.centre_px[0] if math.isnan(x_px) else x_px  # not every camera tells
    ray = pose.rotation @ camera.rays(np.array([x_px, camera.centre_px[1]]))[:2]
    eye_m = pose.to_map(camera.position_m[:2])
    side = Side.nearest(math.atan2(ray[1], ray[0]))
    gap_m = (tile_m / 2 - side.along(*eye_m)) % tile_m
    x_m, y_m = (eye_m + ray * gap_m / side.along(*ray)).tolist()
    return x_m, y_m
