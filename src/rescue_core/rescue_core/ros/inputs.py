"""A node's subscriptions over DDS. When the node waits, they tell for what, and why."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rclpy.clock import Clock, ClockType
from rclpy.event_handler import SubscriptionEventCallbacks
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy

from rescue_core.ros.topics import DIAGNOSTICS, Topic

PATIENCE_S = 3.0
_PAUSE_S = (1.0, 10.0)  # if all inputs are silent for so long, the run is starting or paused
_CHECK_S = 0.25
_CHECKS_PER_REPORT = 4
_OPEN_UP = "leave our node out with `without`, or set lock_step:=false"
_SILENT, _ABSENT = "its publisher is silent", "nothing publishes it"


@dataclass
class _Input:
    topic: Topic
    on_message: Callable[[Any], None]
    depth: int
    is_raw: bool
    subscription: Any = None
    heard_s: float = field(default_factory=time.monotonic)


@dataclass
class _Need:
    """Something that a node waits for, again and again."""

    missing: Callable[[], Sequence[Topic]]
    met_s: float = field(default_factory=time.monotonic)


class Inputs:
    """In lock-step, one lost message would stall every node, so each subscription is reliable.

    Running free, it asks for the least that DDS allows, and so it fits every publisher.
    """

    def __init__(self, node: Any, lock_step: bool) -> None:
        self._needs: list[_Need] = []
        self._node, self._lock_step = node, lock_step
        self._inputs: list[_Input] = []
        self._checks = 0
        self._told: dict[str, str] = {}  # the last report's cause for each topic
        self._to_log: dict[str, str] = {}
        self._logged: dict[str, str] = {}
        self._diagnostics = node.advertise(DIAGNOSTICS)
        node.create_timer(_CHECK_S, self._check, clock=Clock(clock_type=ClockType.STEADY_TIME))

    def subscribe(
        self, topic: Topic, on_message: Callable[[Any], None], depth: int, is_raw: bool
    ) -> None:
        self._inputs.append(source := _Input(topic, on_message, depth, is_raw))
        self._connect(source, is_strict=self._lock_step)

    def awaiting(
        self, missing: Callable[[], Sequence[Topic]], callback: Callable[[Any], None]
    ) -> Callable[[Any], None]:
        """Return the callback, watched: if it is not called for a while, `missing` tells why."""
        self._needs.append(need := _Need(missing))

        def watched(argument: Any) -> None:
            need.met_s = time.monotonic()
            callback(argument)

        return watched

    def take_unread(self) -> None:
        """Call back with the messages that have arrived, where no executor will any more."""
        for source in self._inputs:
            handle, kind = source.subscription.handle, source.topic.message_type
            while taken := handle.take_message(kind, source.is_raw):
                source.on_message(taken[0])

    def _connect(self, source: _Input, is_strict: bool) -> None:
        def hear(message: Any) -> None:
            source.heard_s = time.monotonic()
            source.on_message(message)

        topic = source.topic
        if is_strict:
            qos = QoSProfile(depth=source.depth, durability=topic.qos.durability)
        else:
            qos = QoSProfile(depth=source.depth, reliability=ReliabilityPolicy.BEST_EFFORT)
        if source.subscription:
            self._node.destroy_subscription(source.subscription)
        quiet = SubscriptionEventCallbacks(use_default_callbacks=False)
        source.subscription = self._node.create_subscription(
            topic.message_type, topic.name, hear, qos, event_callbacks=quiet, raw=source.is_raw
        )

    def _check(self) -> None:
        self._checks += 1
        for source in self._inputs:
            if source.topic.latched and not self._lock_step:
                self._match_latching(source)
        if self._checks % _CHECKS_PER_REPORT == 0:
            complaints = dict(self._complaints())
            self._log(complaints)
            self._report(complaints)

    def _match_latching(self, source: _Input) -> None:
        """Only a strict subscription gets a latched message that was sent before it existed."""
        offers = [publisher.qos_profile for publisher in self._publishers(source)]
        is_latched = not any(_misfit(offer, source.topic.qos) for offer in offers)
        is_strict = source.subscription.qos_profile.durability == DurabilityPolicy.TRANSIENT_LOCAL
        if offers and is_latched != is_strict:
            self._connect(source, is_strict=is_latched)

    def _publishers(self, source: _Input) -> list[Any]:
        return self._node.get_publishers_info_by_topic(source.subscription.topic_name)

    def _complaints(self) -> Iterator[tuple[str, str]]:
        """Yield each topic that the node waits for or cannot hear, and the cause."""
        long_ago_s = time.monotonic() - PATIENCE_S
        silent = {s.topic.name: s for s in self._inputs if s.heard_s < long_ago_s}
        awaited: set[str] = set()
        for need in self._needs:
            names = {topic.name for topic in need.missing()}
            if need.met_s < long_ago_s or not self._lock_step:
                awaited |= names
            if need.met_s < long_ago_s and self._lock_step and names.isdisjoint(silent):
                cause = f"its stamps differ from those of the other inputs; {_OPEN_UP}"
                yield from ((name, cause) for name in sorted(names))
        for name, source in silent.items():
            publishers = self._publishers(source)
            if misfit := next(self._misfits(source, publishers), ""):
                yield name, misfit
            elif name in awaited:
                yield name, _SILENT if publishers else _ABSENT

    def _misfits(self, source: _Input, publishers: list[Any]) -> Iterator[str]:
        wanted = source.topic.type_name
        for publisher in publishers:
            if publisher.topic_type != wanted:
                yield f"{publisher.node_name} sends {publisher.topic_type}, not {wanted}"
            elif misfit := _misfit(publisher.qos_profile, source.subscription.qos_profile):
                yield f"the QoS of {publisher.node_name} does not fit: {misfit}; {_OPEN_UP}"

    def _log(self, complaints: dict[str, str]) -> None:
        """Log what has lasted for two reports, and only once, or every start would be a flood."""
        quiet_s = time.monotonic() - max((s.heard_s for s in self._inputs), default=0.0)
        is_pause = _PAUSE_S[0] < quiet_s < _PAUSE_S[1]
        before, self._to_log = self._to_log, {}
        for name, cause in complaints.items():
            is_old = is_pause or name in self._logged
            if not (is_old if cause in (_SILENT, _ABSENT) else self._logged.get(name) == cause):
                self._to_log[name] = cause
        news = {name: cause for name, cause in self._to_log.items() if name in before}
        for line in _lines(news):
            self._node.get_logger().warning(line)
        if self._logged and not complaints:
            self._node.get_logger().info("no longer waiting")
        self._logged = self._logged | news if complaints else {}

    def _report(self, complaints: dict[str, str]) -> None:
        if complaints or self._told:
            status = DiagnosticStatus(
                level=DiagnosticStatus.WARN if complaints else DiagnosticStatus.OK,
                name=f"{self._node.get_name()}: inputs",
                message="; ".join(_lines(complaints)) or "all heard",
                values=[KeyValue(key=name, value=cause) for name, cause in complaints.items()],
            )
            report = DiagnosticArray(status=[status])
            report.header.stamp = self._node.get_clock().now().to_msg()
            self._diagnostics.publish(report)
        self._told = complaints


def _lines(complaints: dict[str, str]) -> list[str]:
    by_cause: dict[str, list[str]] = {}
    for name, cause in complaints.items():
        by_cause.setdefault(cause, []).append(name)
    return sorted(f"waiting for {', '.join(names)}: {cause}" for cause, names in by_cause.items())


def _misfit(offered: QoSProfile, wanted: QoSProfile) -> str:
    """DDS connects nothing to a publisher that offers less than is wanted."""
    if offered.reliability == ReliabilityPolicy.BEST_EFFORT != wanted.reliability:
        return "its reliability is best effort, not reliable"
    if offered.durability == DurabilityPolicy.VOLATILE != wanted.durability:
        return "its durability is volatile, not transient local"
    return ""
