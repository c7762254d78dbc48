"""What hangs on the pins: encoders, a push button, and the dispenser's stepper or servo."""

import math
from collections.abc import Callable, Sequence

from rescue_core.maze.robot import Dispenser

_QUADRATURE = ((0, 0), (1, 0), (1, 1), (0, 1))  # A and B, going forward
_COIL_PAIRS = ((1, 1, 0, 0), (0, 1, 1, 0), (0, 0, 1, 1), (1, 0, 0, 1))
_STALL_RPM = 15.01
_PRESS_S = 0.19
_SERVO_DEG_S, _SERVO_SLACK_DEG = 400.0, 3.0


class PushButton:
    """The captain presses it wherever she would move a toggle. A shorter flicker is a bounce."""

    def __init__(self) -> None:
        self._has_started = False
        self._agreed_at_s = 0.0

    def is_pressed(self, wants_run: bool, now_s: float) -> bool:
        if wants_run == self._has_started or now_s - self._agreed_at_s >= _PRESS_S:
            self._has_started, self._agreed_at_s = wants_run, now_s
        return wants_run != self._has_started


class QuadratureEncoder:
    def __init__(self, pulses_per_turn: float) -> None:
        self._edges_per_rad = len(_QUADRATURE) * pulses_per_turn / math.tau
        self._edge = 0
        self._watchers: dict[int, Callable[[int], None]] = {}  # by channel

    @property
    def pulses(self) -> int:
        """The rising edges of A that lie between the start and here."""
        return (self._edge + 3) // len(_QUADRATURE)

    def watch(self, channel: int, on_level: Callable[[int], None]) -> None:
        self._watchers[channel] = on_level
        on_level(self._levels[channel])

    def sense(self, angle_rad: float) -> None:
        goal = math.floor(angle_rad * self._edges_per_rad)
        while self._watchers and self._edge != goal:
            before = self._levels
            self._edge += 1 if goal > self._edge else -1
            channel = int(before[0] == self._levels[0])
            self._watchers[channel](self._levels[channel])
        self._edge = goal

    @property
    def _levels(self) -> tuple[int, int]:
        return _QUADRATURE[self._edge % len(_QUADRATURE)]


class Stepper:
    """A 28BYJ-48. The rotor follows the coils one step at a time, unless they change too fast."""

    def __init__(self, steps_per_turn: int) -> None:
        self._step_rad = math.tau / steps_per_turn
        self._least_period_s = 60 / _STALL_RPM / steps_per_turn
        self._steps = 0

    @property
    def angle_rad(self) -> float:
        return self._steps * self._step_rad

    def energise(self, coils: Sequence[int], held_s: float) -> None:
        for direction in (1, -1):
            is_next = tuple(coils) == _COIL_PAIRS[(self._steps + direction) % len(_COIL_PAIRS)]
            if is_next and held_s >= self._least_period_s:
                self._steps += direction
                return


class Servo:
    """It moves while it gets pulses. At a chute it pushes a kit out, and at home it reloads."""

    def __init__(self, dispenser: Dispenser) -> None:
        self._dispenser = dispenser
        self.pulse_s = 0.0
        self._turn_deg = 0.0  # from home
        self._is_loaded = True

    def move(self, duration_s: float) -> str | None:
        """Return the side on which a kit falls, if one does."""
        if self.pulse_s:
            goal_deg = (self.pulse_s - 0.0015) * 90_000 + 90 - self._dispenser.home_deg
            reach_deg = _SERVO_DEG_S * duration_s
            self._turn_deg += max(-reach_deg, min(reach_deg, goal_deg - self._turn_deg))
        self._is_loaded |= abs(self._turn_deg) < _SERVO_SLACK_DEG
        for chute in self._dispenser.chutes:
            to_go_deg = (chute.first_deg - self._turn_deg) * math.copysign(1, chute.first_deg)
            if self._is_loaded and to_go_deg < _SERVO_SLACK_DEG:
                self._is_loaded = False
                return chute.side
        return None
