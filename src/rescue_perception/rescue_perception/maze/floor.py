"""Names the Maze league's floor from a colour chip, relative to a calibrated white."""

import math
from collections.abc import Hashable
from dataclasses import KW_ONLY, dataclass
from enum import Enum
from typing import NamedTuple

from rescue_core.errors import InputError
from rescue_core.settings import setting
from rescue_perception.maze.floor_white import WhiteSpread

_LEAST_TINT = 0.06  # between two colours, as a share of white; less may be a dark reading's noise
_FAINT_BLUE = 0.04  # but even so little leaves a weak black in doubt
_GREY_LEAD = 1.15  # a dark floor with more of one colour may be the edge of a blue or red tile
_TILTED_DARK_SHARE = 0.85  # of the limit: past a step or a crest, a dim white reads as dark as that


class MazeFloor(Enum):
    WHITE = "white"
    BLACK = "black"  # a hole
    BLUE = "blue"  # stand still for 5 s
    SILVER = "silver"  # a checkpoint
    RED = "red"  # the dangerous zone's entrance


class Counts(NamedTuple):
    """A raw reading, as a TCS34725 gives it."""

    red: float
    green: float
    blue: float
    clear: float


@dataclass(frozen=True)
class MazeFloorSettings:
    """Levels are shares of the white's clear count. The first three are team Theseus's."""

    max_black_level: float = setting(0.1, "A darker floor is black.", (0.0, 1.0))
    min_silver_level: float = setting(0.7, "A grey from here up to white is silver.", (0.0, 1.0))
    min_white_level: float = setting(0.8, "A lighter grey is white.", (0.0, 1.0))
    min_glint_level: float = setting(1.3, "Only silver mirrors the lamp so well.", (1.0, 100.0))
    min_lead: float = setting(1.3, "Blue or red is this many times the others.", (1.0, 10.0))
    readings_to_agree: int = setting(4, "In a row, before any floor but black is named.", (1, 100))
    _: KW_ONLY
    max_dark_level: float = setting(
        0.38, "A darker grey is a weak black; to a sensor of one channel it is blue.", (0.0, 1.0)
    )


class MazeFloorReader:
    """A sensor of one channel gives its level as all four counts.

    With a `spread`, a grey is silver only if it also stands out from this field's white tiles.
    """

    def __init__(
        self, white: Counts, settings: MazeFloorSettings, spread: WhiteSpread | None = None
    ) -> None:
        if not all(0 < count < float("inf") for count in white):
            raise InputError(f"the calibrated white {tuple(white)} needs four positive counts")
        self._white = white
        self._settings = settings
        self._spread = spread
        self._last: MazeFloor | None = None
        self._repeats = 0

    def read(
        self, counts: Counts, is_level: bool = True, crossing: Hashable | None = None
    ) -> MazeFloor | None:
        """Name the floor once it is steady: the edge of a black tile passes for silver.

        `crossing` names the tile that the robot is driving over. At rest it is None.
        """
        floor, level = self.name(counts), counts.clear / self._white.clear
        limits = self._settings
        surely_dark = max(limits.max_black_level, _TILTED_DARK_SHARE * limits.max_dark_level)
        if floor is MazeFloor.BLACK and not is_level and level >= surely_dark:
            floor = None
        if self._spread and floor in (MazeFloor.WHITE, MazeFloor.SILVER):
            if is_level and crossing is not None:
                self._spread.add(level, crossing)
            if floor is MazeFloor.SILVER and not (is_level and self._spread.is_outlier(level)):
                floor = MazeFloor.WHITE if self._spread.is_usual(level) else None
        self._repeats = self._repeats + 1 if floor is self._last else 1
        self._last = floor
        steady = self._repeats >= limits.readings_to_agree
        return floor if steady or floor is MazeFloor.BLACK else None

    def name(self, counts: Counts) -> MazeFloor | None:
        """Name one reading; None if it is between two floors."""
        red, green, blue, level = (a / b for a, b in zip(counts, self._white, strict=True))
        limits = self._settings
        most, least = max(red, green, blue), min(red, green, blue)
        if most - least > _LEAST_TINT:
            if red > limits.min_lead * max(green, blue):
                return MazeFloor.RED
            # A dull blue sends back much green too.
            if blue > limits.min_lead * red and blue > math.sqrt(limits.min_lead) * green:
                return MazeFloor.BLUE
            is_dark = level < max(limits.max_dark_level, limits.max_black_level)
            if most > least * (_GREY_LEAD if is_dark else max(limits.min_lead, _GREY_LEAD)):
                return None
        if level < limits.max_black_level:
            return MazeFloor.BLACK
        if level < limits.max_dark_level:
            if min(counts) == max(counts):
                return MazeFloor.BLUE
            return None if blue - red > _FAINT_BLUE else MazeFloor.BLACK
        if limits.min_white_level <= level < limits.min_glint_level:
            return MazeFloor.WHITE
        return MazeFloor.SILVER if level >= limits.min_silver_level else None
