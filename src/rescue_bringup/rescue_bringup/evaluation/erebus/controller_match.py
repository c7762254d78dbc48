"""Plays a team's controller, with whatever watches it: the report, a bag and the viewer."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from rescue_bringup.bags.recording import RunSetup
from rescue_bringup.evaluation.controller.console import Console, Line
from rescue_bringup.evaluation.controller.play import Outcome, play_controller
from rescue_bringup.evaluation.reports.truth import SentReport
from rescue_bringup.evaluation.run_log.model import Photo
from rescue_bringup.evaluation.run_log.photo_log import MOST_PHOTO_BYTES, encoded
from rescue_bringup.outputs import scratch_folder
from rescue_core.erebus.camera import cameras_of
from rescue_core.erebus.robot import FILE_LIMIT_BYTES, PartKind
from rescue_core.files import read_text
from rescue_sim.erebus.match import Match
from rescue_sim.erebus.referee.verdicts import Verdict
from rescue_sim.erebus.webots.controller.process import drawing
from rescue_sim.erebus.worlds.model import World

from ..league import Setup

if TYPE_CHECKING:
    from .controller_topics import ControllerTopics

_MOST_REPORTS = 300  # that the page shows
_MOST_IGNORED_REPORTS = 20  # a controller may send one in every step


class Watched(NamedTuple):
    outcome: Outcome
    reports: list[SentReport]
    prints: list[Line]


def watch_controller(
    match: Match, setup: Setup[World], seed: int, on_tick: Callable[[], None]
) -> Watched:
    controller = setup.controller
    assert controller
    console, camera = Console(match.referee.clocks, controller.terminal), _ReportCamera(match)
    match.on_verdict = camera.note
    view = setup.onlooker and setup.onlooker.topics
    if not (view or setup.recording):
        outcome = play_controller(match, controller, seed, on_tick, console)
        return Watched(outcome, camera.reports, console.lines)

    with _drawing(setup) as variables, _publishing(match, setup) as topics:
        controller = controller._replace(variables=tuple(variables.items()))
        match.on_sample, console.on_line = topics.note_sample, topics.note_line

        def tick() -> None:
            topics.tick()
            on_tick()

        outcome = play_controller(match, controller, seed, tick, console)
    return Watched(outcome, camera.reports, console.lines)


@contextmanager
def _drawing(setup: Setup[World]) -> Iterator[dict[str, str]]:
    """Yield the variables that tell a controller where its own `rerun.log` calls go."""
    view = setup.onlooker and setup.onlooker.topics
    window = view.viewer.recording_id if view else ""
    with scratch_folder() as scratch:
        folder = setup.recording.folder.absolute() if setup.recording else scratch
        file = folder / drawing.DRAWINGS_FILE
        name = str(file) if setup.recording or not window else ""
        yield {drawing.RECORDING_VARIABLE: window, drawing.FILE_VARIABLE: name}
        if view and not window:
            view.viewer.include(file)


@contextmanager
def _publishing(match: Match, setup: Setup[World]) -> Iterator["ControllerTopics"]:
    from rescue_bringup.bags.cdr import serialize_message
    from rescue_bringup.bags.writer import SETUP, BagWriter

    from .controller_topics import ControllerTopics

    topics = ControllerTopics(match)
    with ExitStack() as stack:
        if view := setup.onlooker and setup.onlooker.topics:
            view.expect_controller()
            topics.listeners.append(lambda topic, _, message: view.hear(topic, message))
        if setup.recording:
            bag = BagWriter(setup.recording.folder, [SETUP, *topics.topics])
            stack.enter_context(closing(bag))
            bag.write(SETUP, 0, serialize_message(SETUP.message_type(data=_note_of(setup))))
            topics.listeners.append(
                lambda t, time_ms, m: bag.write(t, time_ms, serialize_message(m))
            )
        topics.begin()
        yield topics
        topics.tick(is_urgent=True)


def _note_of(setup: Setup[World]) -> str:
    robot = setup.robot_path
    text = read_text(robot, FILE_LIMIT_BYTES) if robot.is_file() else ""  # Erebus's own has none
    parameters = {"controller": {"name": setup.entry.strategy}}
    return RunSetup(setup.league.name, robot.name, text, parameters).to_json()


class _ReportCamera:
    """Keeps what each camera sees when a report is judged, before a found token turns pale."""

    def __init__(self, match: Match) -> None:
        self.reports: list[SentReport] = []
        self._match = match
        parts = match.design.of_kind(PartKind.CAMERA)
        self._cameras = list(zip(parts, cameras_of(match.design), strict=True))
        self._ignored = self._bytes = 0

    def note(self, verdict: Verdict) -> None:
        is_ignored = verdict.reason == "not_still"
        self._ignored += is_ignored
        is_one_too_many = is_ignored and self._ignored > _MOST_IGNORED_REPORTS
        if len(self.reports) < _MOST_REPORTS and not is_one_too_many:
            photos = list(self._photos()) if self._bytes < MOST_PHOTO_BYTES else []
            self._bytes += sum(len(photo.data) for photo in photos)
            self.reports.append(SentReport(verdict, photos))

    def _photos(self) -> Iterator[Photo]:
        for part, camera in self._cameras:
            bgra = np.frombuffer(self._match.peek(part), np.uint8)
            bgr = bgra.reshape(part.height_px, part.width_px, 4)[..., :3]
            upright = np.ascontiguousarray(np.rot90(bgr, camera.quarter_turns))
            yield Photo(self._match.time_s, part.name, *encoded(upright), 0.5)
