"""The robot's one switch: off pauses a run, on resumes it, and a flick on and off forgets it."""

from enum import Enum, auto

SETTLE_S = 1.0  # the hand leaves, and the sensors read the walls from rest


class Event(Enum):
    TURNED_ON = auto()
    SETTLED = auto()
    TURNED_OFF = auto()
    FLICKED = auto()  # turned off again before it settled


class Switch:
    def __init__(self, must_be_off_first: bool) -> None:
        self._is_on = self._has_settled = must_be_off_first
        self._on_since_s = 0.0

    def update(self, time_s: float, is_on: bool) -> Event | None:
        was_on, self._is_on = self._is_on, is_on
        if is_on and not was_on:
            self._on_since_s, self._has_settled = time_s, False
            return Event.TURNED_ON
        if was_on and not is_on:
            return Event.TURNED_OFF if self._has_settled else Event.FLICKED
        if is_on and not self._has_settled and time_s - self._on_since_s >= SETTLE_S:
            self._has_settled = True
            return Event.SETTLED
        return None
