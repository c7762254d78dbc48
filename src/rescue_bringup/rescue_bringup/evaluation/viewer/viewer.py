"""One Rerun recording. Each call to Rerun is costly, so rows are gathered and sent in batches."""

import logging
import math
import threading
import uuid
import warnings
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

import numpy as np
import rerun as rr
from rerun.chunk import RrdReader

from rescue_core.errors import InputError
from rescue_core.geometry import Floats, Pose
from rescue_sim.erebus.webots.controller.process.drawing import APPLICATION, TIMELINE

from . import layout
from .onlooker import PERIODS_MS, Mesh, Moment
from .window import open_window

_BATCH_S = 0.25
_PATIENCE_S = 60
_MOST_STEP_M = 0.1  # a longer one is the referee's lift, and leaves no trail
_ROBOT_COLOUR, _TRAIL_COLOUR = (255, 196, 0), (255, 110, 0)
_BODIES_M = {"simulation": (0.037, 0.045), "maze": (0.08, 0.1)}  # about its radius and height

_log = logging.getLogger(__name__)

_Columns = Callable[[list[Any]], Any]  # makes Rerun's columns from one value a row


class Viewer(AbstractContextManager["Viewer"]):
    """Opens Rerun's window, or else writes `file`. Use it in a `with` block."""

    def __init__(self, title: str, league: str, file: Path | None) -> None:
        recording_id = uuid.uuid4().hex
        self.recording_id = "" if file else recording_id  # by which a controller joins the window
        self.has_truth, self.period_ms = False, PERIODS_MS[league]
        self.radius_m, self._height_m = _BODIES_M[league]
        self._stream = rr.RecordingStream(APPLICATION, recording_id=recording_id)
        _open(self._stream, file)
        self._stream.send_recording_name(title)
        self._rows: defaultdict[tuple[str, _Columns], list[tuple[float, Any]]] = defaultdict(list)
        self._titles: dict[str, str] = {}
        self._shown: set[str] = set()
        self._laid_out: object = None
        self._corners_m: Floats | None = None  # of the field
        self._last_m: tuple[float, ...] | None = None
        self.fix("world", rr.ViewCoordinates.RIGHT_HAND_Z_UP)
        self._draw_robot()
        self.fix(layout.TRAIL, lines_like(_TRAIL_COLOUR, 1.5))
        # A thread sends the batches, so that they arrive while a controller is at a breakpoint.
        self._lock, self._is_closing = threading.Lock(), threading.Event()
        self._thread = ThreadPoolExecutor(max_workers=1)
        self._sending = self._thread.submit(self._keep_sending)

    def __exit__(self, *_: object) -> None:
        self._is_closing.set()
        self._thread.shutdown()
        self._sending.result()
        try:
            self._stream.flush(timeout_sec=_PATIENCE_S)
        except RuntimeError as error:  # its window was closed, or the disk is full
            _log.warning("the viewer did not get all of the run: %s", error)
        self._stream.disconnect()

    def fix(self, entity: str, archetype: Any) -> None:
        """Show something that never changes."""
        self._stream.log(entity, archetype, static=True)

    def add(self, entity: str, columns: _Columns, time_s: float, value: Any) -> None:
        with self._lock:
            self._rows[entity, columns].append((time_s, value))

    def log(self, entity: str, time_s: float, archetype: Any) -> None:
        """Show something that changes seldom."""
        self._stream.set_time(TIMELINE, duration=time_s)
        self._stream.log(entity, archetype)

    def include(self, file: Path) -> None:
        """Add what a controller logged by itself, if it did."""
        if not file.exists():
            return
        try:
            with warnings.catch_warnings(action="ignore"):  # a controller seldom closes its file
                self._stream.send_chunks(RrdReader(file).stream())
        except (RuntimeError, ValueError) as error:
            _log.warning("%s: left out, as it is unfinished or damaged: %s", file, error)

    def name_camera(self, entity: str, title: str) -> None:
        with self._lock:
            self._titles[entity] = title

    def show_field(self, meshes: Sequence[Mesh], robot_frame: Pose) -> None:
        for number, mesh in enumerate(meshes):
            self.fix(f"{layout.FIELD}/{number}", _mesh(mesh))
        corners_m = np.concatenate([mesh.corners_m for mesh in meshes])
        self._corners_m = np.array([corners_m.min(axis=0), corners_m.max(axis=0)])[:, :2]
        origin_m, turn = (*robot_frame[:2], 0), rr.RotationAxisAngle((0, 0, 1), robot_frame.yaw_rad)
        self.fix(layout.OWN_MAP, rr.Transform3D(translation=origin_m, rotation=turn))
        self.has_truth = True

    def show_moment(self, moment: Moment) -> None:
        self.move_robot(moment.time_s, moment[1:5])
        self.add(layout.SCORE, scalars, moment.time_s, moment.score)
        if not math.isnan(moment.battery):
            self.add(layout.BATTERY, scalars, moment.time_s, moment.battery)

    def show_event(self, time_s: float, text: str) -> None:
        self.add(layout.EVENTS, texts, time_s, text)

    def move_robot(self, time_s: float, pose: tuple[float, ...]) -> None:
        """The pose is x, y, z and yaw."""
        self.add(layout.ROBOT, poses, time_s, pose)
        before_m, now_m = self._last_m, (pose[0], pose[1], pose[2] + self._height_m / 4)
        step_m = math.dist(before_m, now_m) if before_m else math.inf
        if step_m > self.radius_m / 4:
            self._last_m = now_m
            if step_m < _MOST_STEP_M:
                self.add(layout.TRAIL, lines, time_s, np.array([before_m, now_m], np.float32))

    def note_shown(self, entity: str) -> None:
        with self._lock:
            self._shown.add(entity)

    def _draw_robot(self) -> None:
        radius_m, height_m = self.radius_m, self._height_m
        body = rr.Cylinders3D(
            lengths=height_m,
            radii=radius_m,
            centers=[(0, 0, height_m / 2)],
            colors=_ROBOT_COLOUR,
            fill_mode="solid",
        )
        self.fix(f"{layout.ROBOT}/body", body)
        way, top_m = [(1.4 * radius_m, 0, 0)], [(0, 0, height_m)]
        self.fix(
            f"{layout.ROBOT}/nose",
            rr.Arrows3D(vectors=way, origins=top_m, colors=_TRAIL_COLOUR, radii=radius_m / 8),
        )

    def _keep_sending(self) -> None:
        while not self._is_closing.wait(_BATCH_S):
            self._send()
        self._send()

    def _send(self) -> None:
        with self._lock:
            batches, self._rows = self._rows, defaultdict(list)
            self._shown |= {entity for entity, _ in batches}
            titles = dict(self._titles)
            shown = self._shown & layout.OPTIONAL | ({layout.FIELD} if self.has_truth else set())
        for (entity, columns), rows in batches.items():
            times_s, values = zip(*rows, strict=True)
            when = rr.TimeColumn(TIMELINE, duration=np.array(times_s))
            self._stream.send_columns(entity, [when], columns(list(values)))
        if batches and (titles, shown) != self._laid_out:
            self._laid_out = titles, shown
            self._stream.send_blueprint(layout.layout(titles, shown, self._corners_m))


def scalars(values: list[float]) -> Any:
    return rr.Scalars.columns(scalars=np.array(values))


def texts(values: list[str]) -> Any:
    return rr.TextLog.columns(text=values)


def poses(values: list[tuple[float, ...]]) -> Any:
    rows = np.array(values)
    turns = np.zeros((len(rows), 4))
    turns[:, 2], turns[:, 3] = np.sin(rows[:, 3] / 2), np.cos(rows[:, 3] / 2)
    return rr.Transform3D.columns(translation=rows[:, :3], quaternion=turns)


def lines(values: list[Floats]) -> Any:
    return rr.LineStrips3D.columns(strips=values)


def clouds(values: list[Floats]) -> Any:
    return rr.Points3D.columns(positions=np.concatenate(values)).partition([*map(len, values)])


def pictures(values: list[Any]) -> Any:
    """An entity's pictures all have the one format that is fixed for it."""
    return rr.Image.columns(buffer=np.reshape(values, (len(values), -1)))


def lines_like(colour: tuple[int, int, int], radius_px: float) -> Any:
    return rr.LineStrips3D.from_fields(colors=colour, radii=rr.Radius.ui_points(radius_px))


def _mesh(mesh: Mesh) -> Any:
    if len(mesh.uv):
        looks = {"vertex_texcoords": mesh.uv, "albedo_texture": mesh.colours}
        return rr.Mesh3D(vertex_positions=mesh.corners_m, **looks)
    a, b, c = mesh.corners_m.reshape(-1, 3, 3).transpose(1, 0, 2)
    normals = np.cross(b - a, c - a)
    normals /= np.linalg.norm(normals, axis=1, keepdims=True).clip(min=1e-20)
    looks = {"vertex_colors": mesh.colours, "vertex_normals": normals.repeat(3, axis=0)}
    return rr.Mesh3D(vertex_positions=mesh.corners_m, **looks)


def _open(stream: rr.RecordingStream, file: Path | None) -> None:
    try:
        if file:
            file.parent.mkdir(parents=True, exist_ok=True)
            stream.save(file)
        else:
            open_window()
            stream.connect_grpc()
    except (OSError, RuntimeError) as error:
        raise InputError(f"{file or 'the viewer'}: cannot be opened: {error}") from None
