"""What all devices share: a name and, for sensors, a sampling period."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from .lacking import lacks
from .session import TICK_MS, Port, Session


def fact(key: str) -> tuple[Callable[[Any], Any], property]:
    """Return a getter and a property for one of a device's values: Webots offers both."""

    def get(device: Device) -> Any:
        return device._port.values[key]

    return get, property(get)


def constant(value: object) -> tuple[Callable[[Any], Any], property]:
    """Return a getter and a property for a value that is the same on every Erebus robot."""
    return lambda self: value, property(lambda self: value)


@lacks("getNodeType node_type")
class Device:
    """Anything that `Robot.getDevice` returns. It can also be made from its name."""

    def __init__(self, name: str | Port) -> None:
        self._port = name if isinstance(name, Port) else Session.current().ports[name]

    def getName(self) -> str:
        return self._port.name

    name = property(getName)
    getModel, model = constant("")


class Sensor(Device):
    """Holds the sample of the last whole period, but has it worked out only if someone asks."""

    def __init__(self, name: str | Port, sampling_period: int | None = None) -> None:
        super().__init__(name)
        if isinstance(name, str):
            self.enable(TICK_MS if sampling_period is None else sampling_period)

    def enable(self, p: int) -> None:
        self._port.enable(p)

    def disable(self) -> None:
        self.enable(0)

    def getSamplingPeriod(self) -> int:
        return self._port.period_ms

    sampling_period = property(getSamplingPeriod, lambda self, p: self.enable(p or 0))

    def _sample(self, before_first: Any) -> Any:
        reading = self._port.read()
        return before_first if reading is None else reading


class LED(Device):
    """It keeps its value, and lights nothing."""

    def set(self, v: int) -> None:
        self._port.values["value"] = int(v)

    def get(self) -> int:
        return self._port.values.get("value", 0)

    value = property(get, set)
