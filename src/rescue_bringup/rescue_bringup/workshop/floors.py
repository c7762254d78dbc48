"""Calibrates the floor's colours with nothing but the switch and the indicator."""

import math
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from rescue_bringup.workshop.robot_file import RobotFile
from rescue_core.errors import InputError
from rescue_core.maze.robot import Floors
from rescue_mapping.maze.switch import Event, Switch
from rescue_perception.maze.floor import Counts, MazeFloorReader, MazeFloorSettings
from rescue_perception.maze.floor_limits import limits_for

ORDER = ("white", "black", "silver", "blue", "red")
PATIENCE_S = 15.0  # for each flick

_READINGS = 10
_TRIES = 2  # for each floor but white: silver may really look like white
_REFUSAL_S, _FLICKER_S = 1.5, 0.1
_FLICKS_TO_BEGIN, _FLICKS_WITHIN_S = 3, 4.0
_DIMMEST_WHITE = 0.02  # of full scale
_LEAST_SHARE = 0.001
_LEAST_CONTRAST = 0.04  # between the square roots of two floors' shares: dark ones lie closer
_LEAST_LEAD = 1.05  # below this, white itself would pass for a colour
_WHITE = Counts(1, 1, 1, 1)


class FloorCalibration:
    """The indicator is lit while it waits. Stand the robot on the next floor, and flick the switch.

    Each floor is saved as it is measured, so it can be left at any point.
    """

    def __init__(self, file: RobotFile, time_s: float, say: Callable[[str], None]) -> None:
        self._file, self._say = file, say
        self._switch = Switch(must_be_off_first=True)
        self._white: Counts | None = None
        self.floors = Floors()
        self._readings: list[Sequence[float]] | None = None
        self._asked_s, self._refused_s = time_s, -math.inf
        self.left, self.asked, self._refusals = list(ORDER), 0, 0
        self.is_over, self.led = False, True
        self._ask()

    def update(self, time_s: float, switch_on: bool, light: Sequence[float]) -> None:
        event = self._switch.update(time_s, switch_on)
        if event is Event.FLICKED:
            self._readings, self._asked_s = [], time_s
        elif self._readings is not None:
            self._readings.append(light)
            if len(self._readings) == _READINGS:
                self._finish_floor(time_s, self._readings)
                self._readings = None
        has_waited = time_s - self._asked_s > PATIENCE_S
        self.is_over = not self.left or has_waited or event is Event.SETTLED
        is_flicker = time_s - self._refused_s < _REFUSAL_S and int(time_s / _FLICKER_S) % 2
        # The switch may have been turned on to start a run, in which a light costs points.
        self.led = not (self.is_over or switch_on or is_flicker or self._readings is not None)

    def _finish_floor(self, time_s: float, readings: list[Sequence[float]]) -> None:
        try:
            self._take(self.left[0], readings)
            self._move_on("Took")
        except InputError as error:
            self._refused_s = time_s
            self._say(f"Refused {self.left[0]}: {error}")
            self._refusals += 1
            if self._refusals >= _TRIES and self._white is not None:
                self._move_on("Left out")
        self._ask()

    def _move_on(self, verdict: str) -> None:
        self._say(f"{verdict} {self.left.pop(0)}.")
        self._refusals = 0

    def _ask(self) -> None:
        if self.left:
            self.asked += 1
            self._say(f"Stand the robot on {self.left[0]}, and flick the switch on and off.")

    def _take(self, name: str, readings: list[Sequence[float]]) -> None:
        good = [light for light in readings if not math.isnan(sum(light))]
        if len(good) < _READINGS / 2:
            raise InputError("the colour sensor does not answer; run `rescue doctor`")
        light = Counts(*np.median(good, axis=0).tolist())
        if self._white is None:
            if light.clear < _DIMMEST_WHITE or min(light) <= 0 or max(light) >= 1:
                raise InputError("too dark or too bright; check the lamp and colour.gain")
            self._white = light
            if min(light) == max(light):  # a sensor of one channel cannot name red
                self.left.remove("red")
            return
        shares = np.maximum(np.divide(light, self._white), _LEAST_SHARE).round(3).tolist()
        floors = replace(self.floors, **{name: tuple(shares)})
        if not _are_told_apart(floors):
            raise InputError(f"at {shares} of white, it would be taken for another floor")
        self._file.update({("floors", name): shares})
        self.floors = floors


def _are_told_apart(floors: Floors) -> bool:
    seen = {name: Counts(*shares) for name, shares in vars(floors).items() if shares}
    seen["white"] = _WHITE
    limits = limits_for(floors, MazeFloorSettings())
    reader = MazeFloorReader(_WHITE, limits)
    for name, shares in seen.items():
        floor = reader.name(shares)
        contrast = min(np.abs(np.sqrt(shares) - np.sqrt(seen[n])).max() for n in seen if n != name)
        if floor is None or floor.value != name or contrast < _LEAST_CONTRAST:
            return False
    return limits.min_lead >= _LEAST_LEAD


class Gesture:
    """Three quick flicks. A flick never moves the robot, as a run begins with a second's wait."""

    def __init__(self) -> None:
        self._switch = Switch(must_be_off_first=True)
        self._flicks_s: deque[float] = deque(maxlen=_FLICKS_TO_BEGIN)

    def is_made(self, time_s: float, switch_on: bool) -> bool:
        if self._switch.update(time_s, switch_on) is not Event.FLICKED:
            return False
        self._flicks_s.append(time_s)
        is_quick = time_s - self._flicks_s[0] < _FLICKS_WITHIN_S
        return is_quick and len(self._flicks_s) == _FLICKS_TO_BEGIN
