"""Intra-process communication: nodes in one process hand their messages over, without DDS.

rclcpp can do this, but rclpy cannot. Publishing puts a copy of the message in one queue, and each
spin gives the oldest message to its readers. Nothing outside the process can hear these topics.
"""

from collections import defaultdict, deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from rclpy.qos import DurabilityPolicy, QoSProfile
from rclpy.serialization import deserialize_message

from rescue_core.ros.copies import copy_message
from rescue_core.ros.serialization import wire_bytes

_Reader = Callable[[Any], None]
_Queue = deque[tuple[list[_Reader], Any]]


@dataclass
class _Channel:
    readers: list[_Reader] = field(default_factory=list)
    raw_readers: list[_Reader] = field(default_factory=list)  # they get the bytes, and at once
    publisher_count: int = 0
    latched: dict[object, Any] = field(default_factory=dict)  # each publisher's last message


@dataclass(eq=False)
class _Publisher:
    """What nodes use of rclpy's `Publisher`."""

    msg_type: Any
    topic_name: str
    _is_latched: bool
    _channel: _Channel
    _queue: _Queue

    def get_subscription_count(self) -> int:
        return len(self._channel.readers) + len(self._channel.raw_readers)

    def publish(self, message: Any) -> None:
        channel = self._channel
        for reader in channel.raw_readers:
            reader(message if isinstance(message, bytes) else wire_bytes(message))
        if not channel.readers and not self._is_latched:
            return
        if isinstance(message, bytes):
            message = deserialize_message(message, self.msg_type)
        else:
            message = copy_message(message)
        if self._is_latched:
            channel.latched[self] = message
        if channel.readers:
            self._queue.append((channel.readers, message))


class IntraProcessExecutor:
    """Carries the topics of its nodes. rclpy's `executor` is left with their timers."""

    def __init__(self, executor: Any) -> None:
        self._executor = executor
        self._channels: defaultdict[str, _Channel] = defaultdict(_Channel)
        self._queue: _Queue = deque()
        self._has_timers = False

    def advertise(self, message_type: Any, name: str, qos: QoSProfile | int) -> Any:
        self._channels[name].publisher_count += 1
        return _Publisher(message_type, name, _is_latched(qos), self._channels[name], self._queue)

    def count_publishers(self, name: str) -> int:
        return self._channels[name].publisher_count

    def subscribe(self, name: str, reader: _Reader, qos: QoSProfile | int, raw: bool) -> None:
        channel = self._channels[name]
        if raw:
            channel.raw_readers.append(reader)
        else:
            channel.readers = [*channel.readers, reader]  # what is queued is not for a newcomer
        for message in channel.latched.values() if _is_latched(qos) else ():
            if raw:
                reader(wire_bytes(message))
            else:
                self._queue.append(([reader], message))

    def spin_once(self, timeout_sec: float) -> None:
        if not self._queue:
            self._executor.spin_once(timeout_sec=timeout_sec)
            return
        readers, message = self._queue.popleft()
        for reader in readers:
            reader(message)
        if self._has_timers:
            self._executor.spin_once(timeout_sec=0.0)

    def add_node(self, node: Any) -> None:
        self._has_timers |= any(node.timers)
        self._executor.add_node(node)

    def remove_node(self, node: Any) -> None:
        self._executor.remove_node(node)

    def shutdown(self) -> None:
        self._executor.shutdown()


def _is_latched(qos: QoSProfile | int) -> bool:
    return isinstance(qos, QoSProfile) and qos.durability == DurabilityPolicy.TRANSIENT_LOCAL
