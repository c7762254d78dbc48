"""Tries the letter model that the parameters name, so that a bad one is refused before a match."""

from pathlib import Path
from typing import Any

import numpy as np

from rescue_core.erebus.rules import SEASONS
from rescue_core.errors import InputError
from rescue_core.maze.rules import FACE_STATUS, LETTER_STATUS
from rescue_perception.detector import Detector
from rescue_perception.erebus.sightings.spotter import Spotter

_PATCH_PX = 64


def check_simulation_model(values: dict[str, Any], season: int) -> None:
    if detector := _own_detector("simulation", values, season):
        Spotter([], detector, SEASONS[season])  # it refuses a model of other letters


def check_maze_model(values: dict[str, Any]) -> None:
    reader, detector = values["letter_reader"], _own_detector("maze", values, values["season"])
    if detector and ":" in reader:  # the robot takes any other label for a fake
        wanted = FACE_STATUS if detector.reads_faces else LETTER_STATUS
        if not set(wanted) <= set(detector.letters):
            needed = f"in {values['season']}, its `letters` must include {', '.join(wanted)}"
            raise InputError(f"letter reader {reader!r}: {needed}")


def _own_detector(league: str, values: dict[str, Any], season: int) -> Detector | None:
    reader, model = values["letter_reader"], values["letter_model"]
    if reader == "fomo" and not model:
        return None
    detector = Detector(league, reader, Path(model) if model else None, season)
    detector.detect(np.zeros((_PATCH_PX, _PATCH_PX, 3), np.uint8))  # a wrong shape shows only now
    return detector
