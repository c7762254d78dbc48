"""Play one match, with the robot's ROS nodes against the simulator, and save what happened."""

import json
import resource
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from rescue_bringup.report.page import report_html
from rescue_core.errors import InputError
from rescue_core.files import write_text

from . import analysis
from .setup import Setup

FORMAT = 1
RESULT_FILE = "result.json"
REPORT_FILE = "report.html"
STEPS_PER_PATH_POINT = 10

Result = dict[str, Any]


def prepare_folder(folder: Path) -> None:
    """Find out before the match, not after it, that its result cannot be saved."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise InputError(f"{folder}: cannot be used as a folder: {error.strerror}") from None


def play_match(
    setup: Setup, seed: int, folder: Path, show: Callable[[float, float], None] | None = None
) -> Result:
    """Play to the end and write the report and the result. `show` gets game time and score."""
    from rescue_bringup.compose import drive
    from rescue_sim.erebus.match import Match

    prepare_folder(folder)
    started_s = time.process_time()
    match = Match(setup.world, setup.design, seed=seed, rough=setup.rough)
    referee = match.referee

    def on_tick() -> None:
        if show:
            show(referee.game_time_s, referee.score)

    driving_since_s, simulator_before_s = time.process_time(), match.cpu_time_s
    log = drive(match.robot, setup.robot_path, setup.parameters, on_tick)
    ended_s = time.process_time()
    referee.give_up()
    robot_cpu_s = ended_s - driving_since_s - (match.cpu_time_s - simulator_before_s)
    tokens = analysis.token_fates(referee, log.tokens)
    result: Result = {
        "format": FORMAT,
        "league": "simulation",
        "world": setup.world.path.name,
        "world_path": str(setup.world.path.absolute()),
        "seed": seed,
        "strategy": setup.parameters["planner"]["strategy"],
        "robot": setup.robot_path.name,
        "rough": setup.rough,
        "fingerprint": setup.fingerprint,
        "cpu_time_s": round(ended_s - started_s, 3),
        "robot_cpu_ms_per_tick": round(1000 * robot_cpu_s / max(log.ticks, 1), 3),
        "peak_memory_mb": round(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024),
        "position_error_p95_m": analysis.position_error_p95_m(referee, log.poses),
        "losses": analysis.losses(referee, [token["fate"] for token in tokens]),
        **referee.result(),
        "tokens": tokens,
        "wrong_cells": referee.map_score.wrong_cells if referee.map_score else (),
        "path": np.round(referee.path[::STEPS_PER_PATH_POINT], 4).tolist(),
        "parameters": setup.parameters,
    }
    write_text(folder / REPORT_FILE, report_html(setup.world, result))
    write_text(folder / RESULT_FILE, _one_field_a_line(result))  # last: it marks a finished match
    return result


def _one_field_a_line(result: Result) -> str:
    lines = (f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in result.items())
    return "{\n" + ",\n".join(lines) + "\n}\n"
