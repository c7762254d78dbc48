"""Gathers the messages of one tick, so that results do not depend on the order of arrival."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

from builtin_interfaces.msg import Time

from rescue_core.ros.topics import Topic

_NS_PER_MS = 1_000_000


def stamp_from_ms(stamp_ms: int) -> Time:
    return Time(sec=stamp_ms // 1000, nanosec=stamp_ms % 1000 * _NS_PER_MS)


def stamp_in_ms(stamp: Time) -> int:
    return int(stamp.sec * 1000 + stamp.nanosec // _NS_PER_MS)


class Tick:
    """The messages that share one stamp, by topic."""

    def __init__(self, stamp_ms: int, messages: dict[str, Any]) -> None:
        self.stamp_ms = stamp_ms
        self.time_s = stamp_ms / 1000
        self.stamp: Time = next(iter(messages.values())).header.stamp
        self._messages = messages

    def __contains__(self, topic: Topic) -> bool:
        return topic.name in self._messages

    def __getitem__(self, topic: Topic) -> Any:
        return self._messages[topic.name]


class TickGatherer:
    """Calls back once all the topics that are due in a tick have spoken."""

    def __init__(self, inputs: Sequence[Topic], on_tick: Callable[[Tick], None]) -> None:
        self._inputs = inputs
        self._on_tick = on_tick
        self._waiting: defaultdict[int, dict[str, Any]] = defaultdict(dict)

    def add(self, topic: Topic, message: Any) -> None:
        stamp_ms = stamp_in_ms(message.header.stamp)
        messages = self._waiting[stamp_ms]
        messages[topic.name] = message
        if all(t.name in messages or not t.is_due(stamp_ms) for t in self._inputs):
            for older_ms in [ms for ms in self._waiting if ms <= stamp_ms]:
                del self._waiting[older_ms]
            self._on_tick(Tick(stamp_ms, messages))
