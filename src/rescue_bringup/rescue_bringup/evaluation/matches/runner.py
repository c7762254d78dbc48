"""Play one match, with the robot's ROS nodes against the simulator, and save what happened."""

import hashlib
import json
import logging
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from rescue_bringup import outputs
from rescue_bringup.bags.map_files import MAP_FILES, save_map
from rescue_bringup.evaluation.league import Played, Progress, Setup
from rescue_bringup.evaluation.matches import run_folders
from rescue_bringup.evaluation.matches.dependencies import teams_files
from rescue_bringup.evaluation.matches.memory import peak_memory_mb
from rescue_bringup.evaluation.matches.report import match_html
from rescue_bringup.evaluation.viewer.onlooker import TRUTH_FILE, Onlooker
from rescue_core.errors import InputError
from rescue_core.files import read_text, write_text

FORMAT = 1
RESULT_FILE = "result.json"
REPORT_FILE = "report.html"

Result = dict[str, Any]

_log = logging.getLogger(__name__)


def prepare_folder(folder: Path) -> None:
    """Find out before the match, not after it, that its result cannot be saved."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise InputError(f"{folder}: cannot be used as a folder: {error.strerror}") from None


def outputs_of(setup: Setup[Any], folder: Path) -> dict[Path, outputs.Kind | None]:
    """Return what a match writes. A bag has no kind, since whatever has its name is moved aside."""
    kinds: dict[Path, outputs.Kind | None] = {
        folder / RESULT_FILE: outputs.RESULT,
        folder / REPORT_FILE: outputs.PAGE,
    }
    if setup.controller:
        kinds[folder / setup.controller.log] = outputs.LOG
    else:
        kinds |= {folder / name: kind for name, kind in MAP_FILES.items()}
    if setup.recording:
        kinds[folder / setup.recording.folder] = None
    return kinds


def check_outputs(setup: Setup[Any], folder: Path, inputs: Sequence[Path]) -> None:
    prepare_folder(folder)
    for path, kind in outputs_of(setup, folder).items():
        if kind:
            outputs.check_output(path, kind, inputs)
        else:
            outputs.check_not_an_input(path, inputs)


def play_match(
    setup: Setup[Any],
    seed: int,
    folder: Path,
    show: Progress = lambda time_s, score: None,
    announce: Callable[[Result], None] = lambda result: None,
) -> Result:
    """Play to the end and write the report and the result. `show` gets game time and score.

    `announce` gets the result before it is written, so that a full disk does not lose the score.
    """
    prepare_folder(folder)
    with outputs.claimed(folder):
        result, played = _play(setup, seed, folder, show)
        try:
            announce(result)
        finally:  # even if nobody reads what is printed
            write_text(folder / REPORT_FILE, match_html(result, played.truth, played.story))
            if played.story:
                save_map(played.story.grid, folder)
            write_text(folder / RESULT_FILE, _one_field_a_line(result))  # last: it marks the end
    return result


def _play(setup: Setup[Any], seed: int, folder: Path, show: Progress) -> tuple[Result, Played]:
    world_digest = _world_digest(setup.world.path)  # now: the file may be edited during the match
    if controller := setup.controller:
        setup = replace(setup, controller=controller._replace(log=folder / controller.log))
    with (
        _watched(setup, folder) as setup,
        run_folders.starting_empty(setup.entry.parameters) as parameters,
        teams_files() as files,
    ):
        entry = setup.entry._replace(parameters=parameters)
        played = setup.league.play(replace(setup, entry=entry), seed, show)
    robot_cpu_s = played.cpu_time_s - played.simulator_cpu_time_s
    result: Result = {
        "format": FORMAT,
        "league": setup.league.name,
        "season": setup.season,
        "world": setup.world.path.name,
        "world_path": str(setup.world.path.absolute()),
        "world_digest": world_digest,
        "seed": seed,
        "strategy": setup.entry.strategy,
        "robot": setup.robot_path.name,
        "rough": setup.rough,
        "conditions": setup.conditions | ({"start": str(setup.start)} if setup.start else {}),
        **({"without": setup.without} if setup.without else {}),
        "time_limit_s": setup.time_limit_s,
        "notices": setup.league.match_notices(setup.world),
        "fingerprint": "" if setup.without else setup.fingerprint,  # nothing fixes such a match
        "files_used": {} if controller else files,  # its own process tells of a controller's
        "cpu_time_s": round(played.cpu_time_s, 3),
        "robot_cpu_ms_per_tick": round(1000 * robot_cpu_s / max(played.ticks, 1), 3),
        "peak_memory_mb": peak_memory_mb(),
        **played.result,
        "parameters": setup.entry.parameters,
    }
    return result, played


@contextmanager
def _watched(setup: Setup[Any], folder: Path) -> Iterator[Setup[Any]]:
    """Add the recorder and the viewer to our nodes. A controller's match feeds them by itself."""
    new_graph, league = setup.new_graph, setup.league.name
    recording = setup.recording and setup.recording._replace(folder=folder / setup.recording.folder)
    onlooker = setup.onlooker or (Onlooker(league) if recording else None)
    if recording and not setup.controller:
        from rescue_bringup.bags.recorder import recorded

        new_graph = recorded(new_graph, recording, league)
    if onlooker and onlooker.topics and not setup.controller:
        from rescue_bringup.evaluation.viewer.node import viewed_graph

        new_graph = partial(viewed_graph, new_graph, onlooker.topics, league)
    try:
        yield replace(setup, new_graph=new_graph, recording=recording, onlooker=onlooker)
    finally:
        if recording and onlooker and onlooker.has_seen_anything:
            try:
                onlooker.save(recording.folder / TRUTH_FILE)
            except InputError as error:  # which must not cost the match its result
                _log.error("%s", error)


def _world_digest(path: Path) -> str:
    """Name a world by its words, whatever its file is called and whichever editor saved it."""
    words = read_text(path, path.stat().st_size).split()
    return hashlib.sha256(" ".join(words).encode()).hexdigest()[:16]


def _one_field_a_line(result: Result) -> str:
    lines = (f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in result.items())
    return "{\n" + ",\n".join(lines) + "\n}\n"
