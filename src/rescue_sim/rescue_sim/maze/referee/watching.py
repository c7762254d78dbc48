"""What a person can tell by eye: whether the robot stands still, and how its light blinks."""

import math
from typing import NamedTuple

_BLINK_TOLERANCE = 0.2  # of each flash and each pause
_ONE_ATTEMPT_S = 1.5  # flashes with shorter pauses than this look like one attempt at a signal
_SAME_PLACE = 0.05  # of what stillness allows; nobody sees a smaller move
STOPWATCH_S = 0.1  # nobody times better than this


class Place(NamedTuple):
    """The robot as seen from above."""

    x_m: float
    y_m: float
    yaw_rad: float


class Stillness:
    """Since when the robot has been within a distance and an angle of where it is now."""

    def __init__(self, within_m: float, within_rad: float) -> None:
        self._within_m, self._within_rad = within_m, within_rad
        self._trail: list[tuple[float, Place]] = []  # since then; when it first came to each place
        self.since_s = 0.0

    def see(self, time_s: float, place: Place) -> None:
        if self._trail and self._gap(self._trail[-1][1], place) < _SAME_PLACE:
            return
        self._trail.append((time_s, place))
        for index in reversed(range(len(self._trail))):
            if self._gap(self._trail[index][1], place) > 1:
                del self._trail[: index + 1]
                break
        self.since_s = self._trail[0][0]

    def _gap(self, first: Place, second: Place) -> float:
        """As a share of what is allowed."""
        turn_rad = abs(math.remainder(first.yaw_rad - second.yaw_rad, math.tau))
        return max(math.dist(first[:2], second[:2]) / self._within_m, turn_rad / self._within_rad)


class Signal:
    """Watches for a light that goes on and off every `blink_s`, for `length_s`."""

    def __init__(self, blink_s: float, length_s: float) -> None:
        self._blink_s, self._length_s = blink_s, length_s
        self._began_s = math.inf
        self._lit, self._changed_s = False, -math.inf

    def see(self, time_s: float, lit: bool, allowed_since_s: float) -> bool:
        """Say whether a signal that began after `allowed_since_s` has just been completed."""
        phase_s, slack_s = time_s - self._changed_s, self._blink_s * _BLINK_TOLERANCE + 1e-6
        changed = lit != self._lit
        too_short = changed and phase_s < self._blink_s - slack_s
        if too_short or phase_s > self._blink_s + slack_s or self._began_s < allowed_since_s:
            self._began_s = math.inf
        complete = time_s - self._began_s >= self._length_s - STOPWATCH_S - 1e-6
        if complete:
            self._began_s = math.inf
        if changed:
            self._lit, self._changed_s = lit, time_s
            if lit:
                self._began_s = min(self._began_s, time_s)
        return complete


class SteadySignal:
    """Watches for a light that stays on for `length_s`."""

    def __init__(self, length_s: float) -> None:
        self._length_s, self._lit_since_s = length_s, math.inf

    def see(self, time_s: float, lit: bool, allowed_since_s: float) -> bool:
        """Say whether it has been on for long enough, counting from `allowed_since_s` at most."""
        shown_s = time_s - max(self._lit_since_s, allowed_since_s)
        self._lit_since_s = min(self._lit_since_s, time_s) if lit else math.inf
        return shown_s >= self._length_s - STOPWATCH_S - 1e-6


class StrayLight:
    """Watches for a use of the light that comes to no signal.

    A use ends when the light stays off for longer than in a blink, or when it has gone on for
    `patience_s`. Flashes that follow a signal belong to it, for as long as the robot stands still.
    """

    def __init__(self, blink_s: float, patience_s: float) -> None:
        self._pause_s, self._patience_s = blink_s * (1 + _BLINK_TOLERANCE) + 1e-6, patience_s
        self._lit, self._lit_s = False, -math.inf  # when it was last on
        self._began_s: float | None = None  # of the use that is not judged yet
        self._signal_s = -math.inf  # when the use that goes on was taken for a signal
        self._penalised = False

    def see(self, time_s: float, lit: bool, signalled: bool, still_since_s: float) -> bool:
        """Say whether a use has just turned out to be stray."""
        if self._lit:
            self._lit_s = time_s
        self._lit, dark_s = lit, time_s - self._lit_s
        if signalled:
            self._began_s, self._signal_s, self._penalised = None, time_s, False
        is_over = dark_s > self._pause_s
        is_stray = self._began_s is not None and (
            is_over or time_s - self._began_s > self._patience_s
        )
        if is_over:
            self._signal_s = -math.inf
        if is_stray:
            self._began_s, self._penalised = None, True
        elif dark_s > _ONE_ATTEMPT_S:
            self._penalised = False
        if lit and self._began_s is None and not self._penalised and self._signal_s < still_since_s:
            self._began_s = time_s
        return is_stray
