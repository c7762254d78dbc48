"""Follows a run tick by tick, and keeps what a report needs. Each league has a subclass."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any, ClassVar

import numpy as np

from rescue_core.geometry import Floats, Pose
from rescue_core.ros import topics
from rescue_core.ros.decisions import decisions_from
from rescue_core.ros.lockstep import Tick
from rescue_core.ros.messages import grid_from
from rescue_core.ros.topics import Topic

from .map_log import MapLog
from .model import PLAIN_FLOOR, FloorNote, Note, RunLog
from .photo_log import Glimpse, PhotoLog

Floors = dict[tuple[float, float], str]  # the tiles that are not plain, by their centres


class RunLogger(ABC):
    """Builds a run log from the topics. It only listens, so it cannot change the run."""

    TILE_M: ClassVar[float]
    POSES: ClassVar[Topic]
    MAP: ClassVar[Topic]

    def __init__(self, own_topics: Sequence[Topic], album: PhotoLog) -> None:
        self.topics = [self.POSES, self.MAP, topics.DECISIONS, *own_topics]
        self._photo_log = album
        self._poses: list[tuple[float, float, float, float]] = []
        self._notes: list[Note] = []
        self._map_log = MapLog()
        self._unlogged_map: tuple[float, Any] | None = None
        self._floors: Floors = {}
        self._floor_notes: list[FloorNote] = []

    @property
    def poses(self) -> Floats:
        """Rows of time, x, y and yaw."""
        return np.array(self._poses).reshape(-1, 4)

    def see(self, tick: Tick) -> None:
        """Take in whichever of `topics` spoke in a tick. Ticks must come in order."""
        if self._unlogged_map and int(tick.time_s) > int(self._unlogged_map[0]):
            self._log_map()  # once a second is enough for the eye
        if self.MAP in tick:
            self._unlogged_map = tick.time_s, tick[self.MAP]
        if self.POSES in tick:
            pose = self._pose_in(tick[self.POSES])
            self._poses.append((tick.time_s, *pose))
            for glimpse in self._glimpses_in(tick, pose):
                self._photo_log.add(glimpse)
        if (floors := self._floors_in(tick)) is not None:
            self._note_floors(tick.time_s, floors)
        if topics.DECISIONS in tick:
            for decision in decisions_from(tick[topics.DECISIONS]):
                photo = self._photo_log.photo_for(decision) if decision.subject == "token" else None
                self._notes.append(Note(tick.time_s, decision, photo))

    def run_log(self) -> RunLog:
        self._log_map()
        strokes, grid = self._map_log.strokes, self._map_log.last
        return RunLog(self.TILE_M, self.poses, strokes, self._floor_notes, self._notes, grid)

    @abstractmethod
    def _pose_in(self, message: Any) -> Pose: ...

    @abstractmethod
    def _glimpses_in(self, tick: Tick, pose: Pose) -> Iterable[Glimpse]: ...

    @abstractmethod
    def _floors_in(self, tick: Tick) -> Floors | None:
        """Return None if the tick brings no news of the floor."""

    def _log_map(self) -> None:
        if self._unlogged_map:
            time_s, message = self._unlogged_map
            self._map_log.add(time_s, grid_from(message))
            self._unlogged_map = None

    def _note_floors(self, time_s: float, floors: Floors) -> None:
        for centre_m, kind in (dict.fromkeys(self._floors, PLAIN_FLOOR) | floors).items():
            if kind != self._floors.get(centre_m):
                self._floor_notes.append(FloorNote(time_s, centre_m, kind))
        self._floors = floors
