"""What the commands need to know of a league. Everything else about a match is the same in both."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import Field, dataclass, field, replace
from pathlib import Path
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from rescue_bringup.bags.recording import Recording
from rescue_bringup.evaluation.reports.drawing import Plan
from rescue_bringup.evaluation.reports.truth import Truth
from rescue_bringup.evaluation.run_log.model import RunLog
from rescue_bringup.seasons import FIRST_SEASON
from rescue_core.errors import InputError

from .controller.program import Controller
from .viewer.onlooker import Onlooker

Json = dict[str, Any]
Rows = list[tuple[str, ...]]
Progress = Callable[[float, float], None]  # gets the game time and the score


def counted(number: int, plural: str) -> str:
    """Return "2 swamps", but "1 swamp"."""
    return f"{number} {plural.removesuffix('s') if number == 1 else plural}"


class AnyWorld(Protocol):
    @property
    def path(self) -> Path: ...
    @property
    def notices(self) -> Sequence[str]: ...
    @property
    def game_time_s(self) -> float: ...


WorldT = TypeVar("WorldT", bound=AnyWorld)


class Figure(NamedTuple):
    """A field of the result, with its heading in a table and its name in full."""

    key: str
    column: str
    label: str


class Start(NamedTuple):
    """Where to put the robot down. Tiles count from 0, at the top left."""

    column: int
    row: int
    heading: str = "up"

    def __str__(self) -> str:
        return f"{self.column},{self.row},{self.heading}"


class Entry(NamedTuple):
    """A checked robot, ready to play."""

    design: Any
    parameters: Json
    strategy: str
    notices: Sequence[str] = ()


@dataclass(frozen=True)
class Setup(Generic[WorldT]):
    """A world, a robot and its parameters. Equal fingerprints and seeds give equal matches."""

    league: "League[WorldT]"
    world: WorldT
    robot_path: Path
    entry: Entry
    rough: bool
    fingerprint: str
    new_graph: Callable[[Path, Json], Any] | None = None  # to run the nodes in other processes
    recording: Recording | None = None  # its folder lies within the match's
    controller: Controller | None = None  # a team's own, which plays in place of our nodes
    season: int = FIRST_SEASON
    conditions: Json = field(default_factory=dict)  # those that the user fixed, checked
    time_limit_s: int | None = None  # if the user gave one; `world` has it already
    start: Start | None = None  # likewise
    without: tuple[str, ...] = ()  # the nodes that are left out
    onlooker: Onlooker | None = None  # if the match is viewed or recorded


class Played(NamedTuple):
    """A finished match: the league's own fields of the result, its cost, and what to report."""

    result: Json
    cpu_time_s: float
    simulator_cpu_time_s: float
    ticks: int
    truth: Truth
    story: RunLog | None  # the run log; a team's own controller has none


class League(ABC, Generic[WorldT]):
    """One league's worlds and matches. Only playing imports ROS and the simulator's engine."""

    name: str
    suffix: str  # of a world's file
    default_size: tuple[int, int]
    default_robot: str  # in config/robots
    tokens_figure: Figure  # the count of tokens that went right
    map_figure: Figure  # the share of the map that is right
    seasons: tuple[int, ...] = (FIRST_SEASON,)

    @abstractmethod
    def generate(self, size: tuple[int, int], seed: int, season: int = FIRST_SEASON) -> str:
        """Return the text of a random legal world."""

    def generate_with(self, size: tuple[int, int], seed: int, season: int, **choices: Any) -> str:
        """Return the text of a random world of a chosen kind."""
        raise InputError(f"--areas, --fakes and --awkward are not for the {self.name} league")

    def add_contact_tiles(self, path: Path, seed: int) -> str:
        """Return the text of a world, with tiles added on which a battery is replaced."""
        raise InputError(f"--add-contacts: the {self.name} league has no contact tiles")

    @abstractmethod
    def read_world(self, path: Path, season: int | None = None) -> WorldT:
        """Read a world for a season; None stands for the one that its file tells of.

        The world keeps its season, so `describe`, `enter` and `play` need no other word of it.
        """

    def season_of(self, world: WorldT) -> int:
        return FIRST_SEASON

    def check_season(self, season: int | None) -> None:
        if season and season not in self.seasons:
            offered = ", ".join(map(str, self.seasons))
            raise InputError(f"--season {season}: the {self.name} league has only {offered}")

    def conditions(self, season: int) -> Sequence[Field[Any]]:
        """Return what `--condition` can fix: dataclass fields made by `settings.setting`."""
        return ()

    def default_robot_in(self, season: int) -> str:
        return self.default_robot

    def with_time_limit(self, world: WorldT, time_limit_s: int) -> WorldT:
        return replace(world, game_time_s=time_limit_s)  # type: ignore[type-var]

    def with_start(self, world: WorldT, start: Start) -> WorldT:
        raise InputError("--start is for a .wbt world; move a Maze field's start in its editor")

    @abstractmethod
    def describe(self, world: WorldT) -> Json:
        """Return what is in a world and what it is worth."""

    @abstractmethod
    def feature_rows(self, description: Json) -> Rows:
        """Return the lines of a world's summary that only this league has."""

    def plan(self, world: WorldT) -> Plan:
        """Return what is needed to draw a world."""
        raise InputError(f"--draw: the {self.name} league has no drawings")

    def describe_robot(self, path: Path, season: int) -> Json:
        """Return what a robot file holds, and what each of its cameras sees."""
        raise InputError(f"{path}: the {self.name} league cannot describe a robot")

    def robot_rows(self, description: Json) -> Rows:
        """Return the lines of a robot's summary that only this league has."""
        return []

    def check_playable(self, world: WorldT) -> None:
        """Refuse a world that can be described, but not built."""

    @abstractmethod
    def enter(
        self,
        world: WorldT,
        robot_path: Path,
        params_path: Path | None,
        strategy: str | None,
        time_limit_s: int | None = None,
    ) -> Entry:
        """Read the robot and its parameters, and refuse whatever could not be played."""

    def enter_controller(self, world: WorldT, robot_path: Path | None, name: str) -> Entry:
        """Read the robot of a team's own controller. None stands for the league's own default."""
        raise InputError(f"{world.path}: a Webots controller can only play a .wbt world")

    def match_notices(self, world: WorldT) -> Sequence[str]:
        """Return what a user should know of a world before a match in it."""
        return world.notices

    def outside_inputs(self, world: WorldT) -> object:
        """Return whatever else decides a match, for its fingerprint."""
        return None

    @abstractmethod
    def play(self, setup: Setup[WorldT], seed: int, show: Progress) -> Played: ...


_DRIVING_M_S = (0.01, 0.5)  # slower is standing or turning; faster is the referee's relocation


def position_error_p95_m(truth: NDArray[np.float64], belief: NDArray[np.float64]) -> float | None:
    """Compare two lists of (time, x, y), over the time that the robot drove."""
    if len(truth) < 2 or len(belief) == 0:
        return None
    time_s, x, y = truth.T
    speed = np.hypot(np.gradient(x, time_s), np.gradient(y, time_s))
    true_x, true_y, true_speed = (np.interp(belief[:, 0], time_s, row) for row in (x, y, speed))
    driving = (true_speed > _DRIVING_M_S[0]) & (true_speed < _DRIVING_M_S[1])
    errors_m = np.hypot(belief[:, 1] - true_x, belief[:, 2] - true_y)[driving]
    return round(float(np.percentile(errors_m, 95)), 5) if errors_m.size else None
