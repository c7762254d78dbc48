"""Lets a logger listen to a live match."""

from functools import partial
from typing import Any

from rescue_core.ros.lockstep import Tick, stamp_in_ms
from rescue_core.ros.node import RescueNode
from rescue_core.ros.topics import CLOCK

from .logger import RunLogger

_HELD_TICKS = 16
_SAME_CLOCK_MS = 1000


class RunLogNode(RescueNode):
    """Holds each tick back a while, so that the order in which its messages come is no matter."""

    NAME = "match_log"

    def __init__(self, witness: RunLogger, **node_options: Any) -> None:
        super().__init__(**node_options)
        self._run_logger = witness
        self._held: dict[int, dict[str, Any]] = {}
        self._passed_ms = -1
        self._now_ms = 0
        if not self.lock_step:
            self.listen(CLOCK, self._on_clock)
        for topic in witness.topics:
            self.listen(topic, partial(self._hear, topic.name))

    def destroy_node(self) -> None:
        while self._held:
            self._pass_on()
        super().destroy_node()

    def _on_clock(self, message: Any) -> None:
        self._now_ms = stamp_in_ms(message.clock)

    def _hear(self, name: str, message: Any) -> None:
        stamp_ms = stamp_in_ms(message.header.stamp)
        if not self.lock_step and abs(stamp_ms - self._now_ms) > _SAME_CLOCK_MS:
            stamp_ms = self._now_ms  # an outside node has a clock of its own
        if stamp_ms in self._held:
            self._held[stamp_ms][name] = message
        elif stamp_ms > self._passed_ms:
            self._held[stamp_ms] = {name: message}
            if len(self._held) > _HELD_TICKS:
                self._pass_on()

    def _pass_on(self) -> None:
        self._passed_ms = min(self._held)
        self._run_logger.see(Tick(self._passed_ms, self._held.pop(self._passed_ms)))
