"""Simulated time for the chips, and for the libraries that wait on them."""

import importlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from unittest.mock import patch

_LIBRARIES_THAT_WAIT = (
    "adafruit_bno055",
    "adafruit_bno08x",
    "adafruit_bus_device.i2c_device",
    "adafruit_pca9685",
    "adafruit_tca9548a",
    "adafruit_tcs34725",
    "adafruit_vl53l0x",
    "adafruit_vl53l1x",
)
_POLL_S = 0.001

Now = Callable[[], float]


class Deadlock(Exception):
    """A library waits for the bus lock, which no other thread is there to release."""


class LibraryTime:
    """Stands in for the `time` module."""

    def __init__(self, wait: Callable[[float], None]) -> None:
        self._wait = wait
        self._elapsed_s = 0.0

    def sleep(self, duration_s: float) -> None:
        if duration_s == 0:
            raise Deadlock
        self._elapsed_s += duration_s
        self._wait(duration_s)

    def monotonic(self) -> float:
        """Only polling loops ask, and each turn of one takes a transfer's time."""
        self._elapsed_s += _POLL_S
        return self._elapsed_s


@contextmanager
def libraries_waiting_by(wait: Callable[[float], None]) -> Iterator[None]:
    time = LibraryTime(wait)
    with ExitStack() as patches:
        for name in _LIBRARIES_THAT_WAIT:
            patches.enter_context(patch.object(importlib.import_module(name), "time", time))
        patches.enter_context(patch("adafruit_mpu6050.sleep", time.sleep))
        yield
