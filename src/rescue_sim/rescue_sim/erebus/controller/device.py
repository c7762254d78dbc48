"""What all devices share: a name and, for sensors, a sampling period."""

import math
import operator
from abc import ABC, abstractmethod
from contextlib import nullcontext
from typing import Generic, NamedTuple, TypeVar

from rescue_core.robot_design import Part

from ...engine.stopwatch import Stopwatch
from ..drive import TICK_MS, Drive
from ..sensors import SensorRig

Reading = TypeVar("Reading")


class Hardware(NamedTuple):
    """The simulated robot that lies behind the devices."""

    drive: Drive
    rig: SensorRig
    stopwatch: Stopwatch


def ticks_in(period_ms: int) -> int:
    """Round a period up to whole ticks. Like Webots, refuse one that is not an integer."""
    if operator.index(period_ms) < 0:
        raise ValueError(f"a period cannot be negative, but got {period_ms} ms")
    return math.ceil(period_ms / TICK_MS)


class Device:
    """Anything that `Robot.getDevice` returns."""

    def __init__(self, name: str) -> None:
        self.name = name

    def getName(self) -> str:
        return self.name


class SwitchedDevice(Device):
    """A device that does nothing until it is enabled."""

    _period_ms = 0
    _period_ticks = 0

    def enable(self, p: int) -> None:
        self._period_ticks, self._period_ms = ticks_in(p), p

    def disable(self) -> None:
        self.enable(0)

    def getSamplingPeriod(self) -> int:
        return self._period_ms


class Sensor(SwitchedDevice, ABC, Generic[Reading]):
    """Holds the sample of the last whole period, but works it out only if someone asks."""

    _IS_COSTLY = False  # timing a cheap sensor would cost more than reading it

    def __init__(self, part: Part, hardware: Hardware) -> None:
        super().__init__(part.device_names[-1])
        self._part = part
        self._drive, self._rig, self._stopwatch = hardware
        self._enabled_tick = 0
        self._sample: tuple[int, Reading] | None = None

    def enable(self, p: int) -> None:
        super().enable(p)
        self._enabled_tick = self._drive.tick

    def _read(self) -> Reading | None:
        """Return the latest sample, or None before the first."""
        elapsed = self._drive.tick - self._enabled_tick
        if 0 < self._period_ticks <= elapsed:
            tick = self._drive.tick - elapsed % self._period_ticks
            if self._sample is None or self._sample[0] != tick:
                with self._stopwatch if self._IS_COSTLY else nullcontext():
                    self._sample = tick, self._measure(tick)
        return None if self._sample is None else self._sample[1]

    @abstractmethod
    def _measure(self, tick: int) -> Reading:
        """Return what the sensor read at a tick."""
