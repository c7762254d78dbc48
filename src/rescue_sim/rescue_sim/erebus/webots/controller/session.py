"""What a controller's devices share: their settings, the clock, and the link to the simulator."""

from __future__ import annotations

import math
import operator
import sys
from collections import deque
from typing import Any, ClassVar, Protocol

ROBOT_NAME, ROBOT_MODEL = "Erebus_Bot", "GCtronic e-puck"
TICK_MS = 16
REFEREE_CHANNEL = 1
EVERY_CHANNEL = -1
_BEFORE_START_MS = 4000  # Erebus's world runs until someone starts the match; we suppose this long


class Link(Protocol):
    """The simulator. Only built-in types pass, since it may be in another process."""

    def describe(self) -> dict[str, dict[str, Any]]:
        """Return the fixed facts of each device, by name. `kind` names its class."""

    def advance(
        self, ticks: int, orders: dict[str, tuple[float, float]], packets: list[bytes]
    ) -> tuple[int, bool, list[bytes]]:
        """Run with each motor's position and speed. Return the tick, "goes on" and the replies."""

    def measure(self, name: str, tick: int, fov_rad: float | None = None) -> Any:
        """Return what a sensor read at a tick."""

    def encode(self, name: str, image: bytes, suffix: str, quality: int) -> bytes:
        """Return a camera's picture as a file's content."""


def warn(text: str) -> None:
    """Webots answers most misuse with a line on the console, and goes on."""
    print(f"Warning: {text}", file=sys.stderr)


def world_time_s(tick: int) -> float:
    """Return what Webots' clock shows at a tick of the match."""
    return (_BEFORE_START_MS + tick * TICK_MS) / 1000


def ticks_in(period_ms: int) -> int:
    """Round a period up to whole ticks. Like Webots, refuse one that is not an integer."""
    if operator.index(period_ms) < 0:
        raise ValueError(f"a period cannot be negative, but got {period_ms} ms")
    return math.ceil(period_ms / TICK_MS)


class Port:
    """One device's state. Like Webots' tag, it is shared by every object for that device."""

    def __init__(self, session: Session, name: str, facts: dict[str, Any]) -> None:
        self.session, self.name = session, name
        self.values = dict(facts)  # its facts, and the settings that start from them
        self.period_ms = self.period_ticks = self.enabled_tick = 0
        self.sample: tuple[int, Any] | None = None
        self._earlier_tick = 0  # of the last sample before it was enabled anew

    def enable(self, period_ms: int) -> None:
        self._earlier_tick = self.sampled_tick()
        self.period_ticks, self.period_ms = ticks_in(period_ms), period_ms
        self.enabled_tick = self.session.tick

    def sampled_tick(self) -> int:
        """Return when the last whole period ended, or 0 if none has."""
        elapsed = self.session.tick - self.enabled_tick
        if 0 < self.period_ticks <= elapsed:
            return self.session.tick - elapsed % self.period_ticks
        return self._earlier_tick

    def read(self) -> Any:
        """Return the last sample, or None. It is worked out only now."""
        tick = self.sampled_tick()
        if tick and (self.sample is None or self.sample[0] != tick):
            self.sample = (
                tick,
                self.session.link.measure(self.name, tick, self.values.get("zoom_rad")),
            )
        return self.sample and self.sample[1]


class Session:
    """A controller's side of one match. Orders and packets wait here until the next step."""

    joined: ClassVar[Session | None] = None  # the match of this whole process, if it has one

    def __init__(self, link: Link) -> None:
        self.link = link
        self.ports = {name: Port(self, name, facts) for name, facts in link.describe().items()}
        self.tick = 0
        self.orders: dict[str, tuple[float, float]] = {}
        self.outbox: list[bytes] = []
        self.inbox: deque[bytes] = deque()
        self._arrived: list[bytes] = []  # these wait for the end of the receiver's period

    @classmethod
    def current(cls) -> Session:
        """A controller that `rescue` did not start joins the match of `rescue serve`."""
        if cls.joined is None:
            from .process.served import join_served_match

            cls.joined = join_served_match()
        return cls.joined

    def take_unsent(self) -> tuple[dict[str, tuple[float, float]], list[bytes]]:
        packets, self.outbox = self.outbox, []
        return dict(self.orders), packets

    def step(
        self, ticks: int, orders: dict[str, tuple[float, float]], packets: list[bytes]
    ) -> bool:
        """Say whether the match goes on. A disabled receiver loses whatever arrives."""
        before = self.tick
        self.tick, goes_on, replies = self.link.advance(ticks, orders, packets)
        receiver = self.ports["receiver"]
        if receiver.period_ms and reaches_referee(receiver):
            self._arrived += replies
        if self._arrived and receiver.sampled_tick() > before:
            self.inbox.extend(self._arrived)
            self._arrived.clear()
        return goes_on


def reaches_referee(radio: Port) -> bool:
    return radio.values["channel"] in (REFEREE_CHANNEL, EVERY_CHANNEL)
