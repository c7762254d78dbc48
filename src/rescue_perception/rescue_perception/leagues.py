"""All that the detector does differently in each league and season."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from rescue_core.erebus import rules
from rescue_perception.detection import Image
from rescue_perception.letters import ink
from rescue_perception.targets import palette

_MODELS = Path(__file__).parent / "models"


@dataclass(frozen=True)
class League:
    """One league's model, ring colours and limits, in one season."""

    model: Path
    colours: palette.Palette
    target_types: dict[int, str]  # by the sum of the rings; any other sum is a fake
    find_marks: Callable[[Image], list[ink.Mark]]  # for the zones reader
    most_zone_misfit: float  # a white card is good evidence already; a mark on a wall is not
    smallest_letter_px: float
    most_ink_tint: float  # a letter in a stronger colour is a fake
    smallest_target_px: float
    halve_targets_from_px: float  # a frame this large is searched for targets at half size
    largest_frame_px: int  # a frame's short side is shrunk to this
    has_faces: bool = False  # in place of letters
    grain_blur_px: float = 0.0  # smooths a frame that is too small to halve, for its targets


LEAGUES = {
    "simulation": League(
        model=_MODELS / "simulation.onnx",
        colours=palette.SIMULATION,
        target_types=rules.TARGET_CODES,
        find_marks=ink.find_marks_on_cards,
        most_zone_misfit=0.4,
        smallest_letter_px=9.0,
        most_ink_tint=math.inf,
        smallest_target_px=8.0,
        halve_targets_from_px=math.inf,
        largest_frame_px=320,
    ),
    "maze": League(
        model=_MODELS / "maze.onnx",
        colours=palette.MAZE,
        target_types={0: "unharmed", 1: "stable", 2: "harmed"},
        find_marks=ink.find_marks,
        most_zone_misfit=0.25,
        smallest_letter_px=25.0,
        most_ink_tint=0.22,
        smallest_target_px=14.0,
        halve_targets_from_px=200,
        largest_frame_px=480,
        grain_blur_px=0.7,
    ),
}

SEASONS = {
    2026: LEAGUES,
    2027: {
        "simulation": replace(
            LEAGUES["simulation"], model=_MODELS / "simulation_faces.onnx", has_faces=True
        ),
        "maze": replace(
            LEAGUES["maze"],
            model=_MODELS / "maze_faces.onnx",
            has_faces=True,
            most_ink_tint=math.inf,
        ),
    },
}
