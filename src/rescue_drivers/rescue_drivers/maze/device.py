"""A device that may fail at any moment: the robot goes on without it, and keeps trying it."""

import math
from collections.abc import Callable
from contextlib import suppress
from enum import IntEnum
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

if TYPE_CHECKING:  # the link is a device, and a part of the hardware too
    from rescue_drivers.maze.hardware import Hardware

Result = TypeVar("Result")

# What the libraries raise for a bus error, a missing chip, and a wrong or slow one.
DEVICE_ERRORS = (OSError, ValueError, RuntimeError)
RETRY_PERIOD_S = 1.0


class Level(IntEnum):
    OK = 0
    WARN = 1
    ERROR = 2


class Health(NamedTuple):
    name: str
    level: Level
    message: str
    place: str  # where to find it on the robot


class BadReading(RuntimeError):
    """The device answered, but with nothing to believe."""


class Device:
    """Subclasses say how to open it, and reach it only through `attempt`."""

    ADVICE = "check its cable and its entry in the robot file"
    PATIENCE = 5  # failures in a row before it is opened afresh
    CURED_BY_OPENING: tuple[type[Exception], ...] = DEVICE_ERRORS

    def __init__(self, hardware: "Hardware", name: str, place: str) -> None:
        self.name, self._place = name, place
        self.age_s = 0.0  # of its last reading, if its driver can measure that
        self._hardware = hardware
        self._handle: Any = None
        self._retry_at_s = -math.inf
        self._failures_in_a_row = 0
        self._trouble = ""
        self._trouble_is_news = False
        self.open_if_due()

    def attempt(self, action: Callable[[Any], Result]) -> Result | None:
        """Return what the action makes of the open device, or None if that fails."""
        if self._handle is None:
            self.open_if_due()
            return None
        try:
            result = action(self._handle)
        except DEVICE_ERRORS as error:
            self._fail(error)
            is_lasting = self._failures_in_a_row % self.PATIENCE == 0
            if is_lasting and isinstance(error, self.CURED_BY_OPENING):
                self.close()
            return None
        self._failures_in_a_row = 0
        return result

    def health(self) -> Health:
        """Tell how it has been since the last call."""
        level, message = Level.OK, "working"
        if self._handle is None or self._failures_in_a_row >= self.PATIENCE:
            level, message = Level.ERROR, f"{self._trouble}: {self.ADVICE}"
        elif self._trouble_is_news:
            level, message = Level.WARN, self._trouble
        self._trouble_is_news = False
        return Health(self.name, level, message, self._place)

    def open_if_due(self) -> None:
        now_s = self._hardware.board.now_s()
        if now_s >= self._retry_at_s:
            self._retry_at_s = now_s + RETRY_PERIOD_S
            try:
                self._handle = self._open()
            except DEVICE_ERRORS as error:
                self._fail(error)

    def close(self) -> None:
        if hasattr(self._handle, "close"):
            with suppress(*DEVICE_ERRORS):
                self._handle.close()
        self._handle = None

    def _open(self) -> Any:
        raise NotImplementedError

    def _warn(self, trouble: str) -> None:
        self._trouble, self._trouble_is_news = trouble, True

    def _fail(self, error: Exception) -> None:
        self._failures_in_a_row += 1
        self._warn(str(error))


class Chip(Device):
    """A device on an I2C bus."""

    def _fail(self, error: Exception) -> None:
        super()._fail(error)
        self._hardware.chips.free_bus()
