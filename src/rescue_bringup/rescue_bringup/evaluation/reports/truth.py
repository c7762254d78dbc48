"""What really happened in a match, in the same terms for both leagues. The y axis points north."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from rescue_bringup.evaluation.run_log.model import Photo
from rescue_core.geometry import Floats, Pose
from rescue_sim.erebus.referee.verdicts import Verdict

from .markup import Html
from .svg import SvgCanvas

DECOY = "decoy"
FACE_LABELS = {"sad": ":(", "neutral": ":|", "happy": ":)"}
MOST_IDLE_EVENTS = 50  # of one kind
PENALTIES = ("misidentification", "lack_of_progress")
_SCORED = ("found", "wrong_type", "short_of_kits")  # fates
_FINDS = ("letter", "face", "target", "victim", "victim_corrected")  # kinds of event


class Layer(NamedTuple):
    """A drawing of the field. Only a bridge needs a second one."""

    title: str
    scenery: Html


class Sign(NamedTuple):
    name: str  # as the referee's events call it
    label: str  # one or two characters
    about: str
    fate: str
    layer: int
    place_m: Floats
    normal: Floats


class Event(NamedTuple):
    time_s: float
    kind: str
    points: float
    detail: str


class SentReport(NamedTuple):
    """A controller's report to the referee, with what each camera saw then."""

    verdict: Verdict
    photos: Sequence[Photo]


class Clock(NamedTuple):
    """The slider runs in simulated time. The game's clock, which people read, may run faster."""

    knots_s: Floats = np.zeros((1, 2))  # rows of both times; after the last they run alike

    @classmethod
    def from_readings(cls, readings_s: Sequence[tuple[float, float]]) -> "Clock":
        """Keep only the readings at which the game's clock changes its pace."""
        rows = np.array([(0.0, 0.0), *readings_s])
        rows = rows[np.unique(rows[:, 0], return_index=True)[1]]
        paces = np.diff(rows[:, 1]) / np.diff(rows[:, 0])
        changes = np.flatnonzero(abs(np.diff(paces)) > 0.01) + 1
        return cls(rows[np.unique([0, *changes, len(rows) - 1])])

    def text(self, time_s: float) -> str:
        minutes, seconds = divmod(int(_converted(time_s, *self.knots_s.T) + 1e-6), 60)
        return f"{minutes}:{seconds:02}"

    def simulated_s(self, game_s: float) -> float:
        return _converted(game_s, *self.knots_s.T[::-1])


def _converted(time_s: float, known_s: Floats, wanted_s: Floats) -> float:
    return float(np.interp(time_s, known_s, wanted_s) + max(time_s - known_s[-1], 0))


@dataclass(frozen=True)
class Truth:
    """The ground truth of a match: the field, its signs, and where the robot really drove."""

    result: dict[str, Any]  # the league's own fields
    paper: SvgCanvas
    corners_m: Floats  # two opposite ones of the field
    layers: list[Layer]
    legend: str
    signs: list[Sign]
    track: Floats  # rows of time, x, y, yaw and layer; never empty
    robot_frame: Pose  # where the robot's own map lies on the field
    clock: Clock
    sections: Sequence[Html] = ()  # that only this league has
    battery: Sequence[Sequence[float]] = ()  # rows of time and per cent, if there is one
    reports: Sequence[SentReport] = ()  # these two are a controller's
    prints: Sequence[tuple[float, str]] = ()

    @cached_property
    def events(self) -> list[Event]:
        """A controller may bring on an event in every step, so those without points are capped."""
        events, counts = [], Counter[str]()
        for event in self.result["events"]:
            kind = event["kind"]
            counts[kind] += 1
            if event["points"] or counts[kind] <= MOST_IDLE_EVENTS:
                time_s = min(self.clock.simulated_s(event["time_s"]), self.result["sim_time_s"])
                events.append(Event(time_s, kind, event["points"], event["detail"]))
        return events

    def robot_before(self, time_s: float) -> tuple[Floats, int]:
        """Return the place and the layer: at a lack of progress, those that it was taken from."""
        row = self.track[max(int(np.searchsorted(self.track[:, 0], time_s - 0.05)) - 1, 0)]
        return row[1:3], int(row[4])

    def gap_m(self, sign: Sign, places_m: Floats, layers: Floats | int) -> Floats:
        """Return the distances to a sign; inf from behind its wall, or from another layer."""
        offsets_m = places_m - sign.place_m
        is_before = (offsets_m @ sign.normal > 0) & (layers == sign.layer)
        return np.where(is_before, np.linalg.norm(offsets_m, axis=-1), np.inf)

    def found_s(self, sign: Sign) -> float | None:
        """Return when the referee gave points for a sign. Several may bear one name."""
        if sign.fate not in _SCORED:
            return None
        finds = (event for event in self.events if event.kind in _FINDS)
        times_s = (e.time_s for e in finds if e.detail.rsplit(" as ", 1)[0] == sign.name)
        gaps_m = {t: float(self.gap_m(sign, *self.robot_before(t))) for t in times_s}
        return min(gaps_m, key=gaps_m.__getitem__, default=None)

    def nearest_pass(self, sign: Sign) -> tuple[float, float]:
        """Return the time and the distance, which is inf if the robot never was in front of it."""
        gaps_m = self.gap_m(sign, self.track[:, 1:3], self.track[:, 4])
        return float(self.track[gaps_m.argmin(), 0]), float(gaps_m.min())
