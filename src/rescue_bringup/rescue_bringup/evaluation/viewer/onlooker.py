"""Follows the truth of a match: the field, the robot's true pose, and the referee.

It tells a live viewer, and keeps a file beside a bag, since a bag holds only what the robot knew.
"""

import zipfile
import zlib
from collections import defaultdict
from collections.abc import Sequence
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

import numpy as np

from rescue_core.errors import InputError
from rescue_core.files import write_bytes
from rescue_core.geometry import Floats, Pose

if TYPE_CHECKING:
    from rescue_sim.engine.scene import Patch

    from .topic_view import TopicView

FORMAT = 1
TRUTH_FILE = "truth.npz"
# Poses, scans and pictures are all shown at the start of these periods, so that they fit together.
PERIODS_MS = {"simulation": 128, "maze": 100}
_TEXEL_STEP = 4
_GAMMA = 2.2


class Mesh(NamedTuple):
    corners_m: Floats  # three rows for each triangle
    colours: Any  # RGB for each corner, or else a picture
    uv: Floats  # where each corner is in the picture; empty if there is none


class Moment(NamedTuple):
    time_s: float
    x_m: float
    y_m: float
    z_m: float
    yaw_rad: float
    score: float
    battery: float  # per cent in the Simulation league and volts in the Maze; NaN for none


class Screen(Protocol):
    def show_field(self, meshes: Sequence[Mesh], robot_frame: Pose) -> None: ...
    def show_moment(self, moment: Moment) -> None: ...
    def show_event(self, time_s: float, text: str) -> None: ...


class Onlooker:
    """`topics` is the part of a live viewer that shows the robot's messages."""

    def __init__(
        self, league: str, screen: Screen | None = None, topics: "TopicView | None" = None
    ) -> None:
        self.topics = topics
        self._screen, self._period_ms, self._period = screen, PERIODS_MS[league], -1
        self._meshes: list[Mesh] = []
        self._robot_frame = Pose(0.0, 0.0, 0.0)
        self._moments: list[Moment] = []
        self._events: list[tuple[float, str]] = []

    @property
    def has_seen_anything(self) -> bool:
        return bool(self._moments)

    def begin(self, patches: Sequence["Patch"], robot_frame: Pose) -> None:
        """`robot_frame` is where the robot's own map lies on the field."""
        self._meshes, self._robot_frame = _meshes_of(patches), robot_frame
        if self._screen:
            self._screen.show_field(self._meshes, robot_frame)

    def see(self, time_s: float, pose: Any, referee: Any, battery: float | None) -> None:
        """Call in every tick, with the simulator's pose and either league's referee."""
        events = referee.events[len(self._events) :]
        before, self._period = self._period, round(1000 * time_s) // self._period_ms
        if self._period == before and not events:
            return
        yaw_rad = np.arctan2(pose.rotation[1, 0], pose.rotation[0, 0])
        level = np.nan if battery is None else battery
        x_m, y_m, z_m = pose.position_m.tolist()
        self._moments.append(Moment(time_s, x_m, y_m, z_m, yaw_rad, referee.score, level))
        if self._screen:
            self._screen.show_moment(self._moments[-1])
        for event in events:
            parts = event.kind.replace("_", " "), f"{event.points:+g}" * bool(event.points)
            self._events.append((time_s, " ".join(filter(None, (*parts, event.detail)))))
            if self._screen:
                self._screen.show_event(*self._events[-1])

    def save(self, path: Path) -> None:
        arrays: dict[str, Any] = {"format": FORMAT, "robot_frame": self._robot_frame}
        arrays["moments"] = np.reshape(self._moments, (-1, len(Moment._fields)))
        arrays["event_times_s"] = [time_s for time_s, _ in self._events]
        arrays["events"] = np.array([text for _, text in self._events], str)
        for number, mesh in enumerate(self._meshes):
            arrays |= {f"{name}_{number}": part for name, part in mesh._asdict().items()}
        np.savez_compressed(file := BytesIO(), **arrays)
        write_bytes(path, file.getvalue())


def show_saved(path: Path, screen: Screen) -> None:
    try:
        with np.load(path) as saved:
            if saved["format"] != FORMAT:
                raise ValueError(
                    f"it has format {saved['format']}, and this version reads {FORMAT}"
                )
            count = sum(name.startswith("uv_") for name in saved)
            meshes = [Mesh(*(saved[f"{name}_{n}"] for name in Mesh._fields)) for n in range(count)]
            robot_frame = Pose(*saved["robot_frame"].tolist())
            moments = [Moment(*row) for row in saved["moments"].tolist()]
            events = [*zip(saved["event_times_s"].tolist(), saved["events"].tolist(), strict=True)]
    except (
        OSError,
        EOFError,
        KeyError,
        TypeError,
        ValueError,
        zipfile.BadZipFile,
        zlib.error,
    ) as e:
        raise InputError(f"{path}: cannot be read: {str(e).partition('. ')[0]}") from None
    screen.show_field(meshes, robot_frame)
    for moment in moments:
        screen.show_moment(moment)
    for event in events:
        screen.show_event(*event)


def _meshes_of(patches: Sequence["Patch"]) -> list[Mesh]:
    """Join all plain surfaces into one mesh, and those with a picture by their picture."""
    groups = defaultdict(list)
    for patch in patches:
        has_picture = patch.material.texture is not None and patch.uv is not None
        groups[patch.material if has_picture else None].append(patch)
    meshes = []
    for material, group in groups.items():
        corners_m = np.concatenate([patch.corners for patch in group]).reshape(-1, 3)
        if material:
            rgba = np.asarray(material.texture)[::_TEXEL_STEP, ::_TEXEL_STEP]
            colours = np.where(rgba[..., 3:] > 127, rgba[..., :3], 255)
            uv = np.concatenate([np.asarray(patch.uv) for patch in group]).reshape(-1, 2)
        else:
            light = np.clip([np.add(p.material.glow, p.material.diffuse) for p in group], 0, 1)
            colours = np.repeat(
                255 * light ** (1 / _GAMMA), [p.corners.size // 3 for p in group], 0
            )
            uv = np.empty((0, 2))
        meshes.append(Mesh(corners_m.astype("f4"), colours.astype(np.uint8), uv.astype("f4")))
    return meshes
