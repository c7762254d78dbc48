"""A tick: one step of time, and the messages that belong to it."""

from typing import Any

from builtin_interfaces.msg import Time

from rescue_core.ros.topics import Topic

_NS_PER_MS = 1_000_000


def stamp_from_ms(stamp_ms: int) -> Time:
    return Time(sec=stamp_ms // 1000, nanosec=stamp_ms % 1000 * _NS_PER_MS)


def stamp_in_ms(stamp: Time) -> int:
    return int(stamp.sec * 1000 + stamp.nanosec // _NS_PER_MS)


class Tick:
    """The messages that share one stamp, by topic.

    Measure durations with `time_s`. It never jumps, though the stamps do when the clock is set.
    """

    def __init__(self, stamp_ms: int, messages: dict[str, Any], offset_ms: int = 0) -> None:
        self.stamp_ms = stamp_ms
        self.time_s = (stamp_ms + offset_ms) / 1000
        self.stamp: Time = next(iter(messages.values())).header.stamp
        self._messages, self._offset_ms = messages, offset_ms

    def __contains__(self, topic: Topic) -> bool:
        return topic.name in self._messages

    def __getitem__(self, topic: Topic) -> Any:
        return self._messages[topic.name]

    def time_of(self, topic: Topic) -> float:
        """Return the `time_s` of a message that may be late."""
        return (stamp_in_ms(self[topic].header.stamp) + self._offset_ms) / 1000
