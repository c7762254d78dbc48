"""The base of every node: described parameters, typed topics and lock-step input."""

import dataclasses
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, ClassVar, TypeVar

from rcl_interfaces.msg import FloatingPointRange, IntegerRange, ParameterDescriptor
from rclpy.event_handler import PublisherEventCallbacks
from rclpy.node import Node
from rclpy.publisher import Publisher
from rclpy.qos import QoSProfile

from rescue_core.errors import InputError, Stalled
from rescue_core.ros.inputs import Inputs
from rescue_core.ros.intra_process import IntraProcessExecutor
from rescue_core.ros.lockstep import Tick, TickGatherer
from rescue_core.ros.topics import Topic

Settings = TypeVar("Settings")
Listeners = dict[str, list[Callable[[Any], None]]]  # by topic


class RescueNode(Node):
    NAME: ClassVar[str]
    SETTINGS: ClassVar[type | None] = None  # a dataclass of `setting` fields
    TICKS: ClassVar[Topic | None] = None  # running free, it begins each tick; else the first input

    def __init__(
        self,
        listeners: Listeners | None = None,
        intra_process: IntraProcessExecutor | None = None,
        **node_options: Any,
    ) -> None:
        """Nodes in one process may share `listeners`, so that each message is read only once.

        With `intra_process`, the node's topics go through that, and not through DDS.
        """
        self._intra_process = intra_process
        super().__init__(self.NAME, **node_options)
        self._listeners: Listeners = {} if listeners is None else listeners
        self.lock_step: bool = self._declare(
            "lock_step", True, "Wait for each input of each tick. False takes the newest ones."
        )
        self._inputs = None if intra_process else Inputs(self, self.lock_step)

    def create_publisher(
        self, msg_type: Any, topic: str, qos_profile: QoSProfile | int, **options: Any
    ) -> Any:
        if not self._intra_process:
            return super().create_publisher(msg_type, topic, qos_profile, **options)
        return self._intra_process.advertise(msg_type, self.resolve_topic_name(topic), qos_profile)

    def create_subscription(
        self,
        msg_type: Any,
        topic: str,
        callback: Callable[[Any], None],
        qos_profile: QoSProfile | int,
        **options: Any,
    ) -> Any:
        if not self._intra_process:
            return super().create_subscription(msg_type, topic, callback, qos_profile, **options)
        name = self.resolve_topic_name(topic)
        return self._intra_process.subscribe(name, callback, qos_profile, options.get("raw", False))

    def count_publishers(self, topic_name: str) -> int:
        if not self._intra_process:
            return super().count_publishers(topic_name)
        return self._intra_process.count_publishers(self.resolve_topic_name(topic_name))

    def declare_settings(self, settings_type: type[Settings]) -> Settings:
        """Declare a parameter for each field of a dataclass, and return it filled in."""
        fields = dataclasses.fields(settings_type)  # type: ignore[arg-type]
        values = {f.name: self._declare(f.name, f.default, **f.metadata) for f in fields}
        return settings_type(**values)

    def advertise(self, topic: Topic) -> Publisher:
        quiet = PublisherEventCallbacks(use_default_callbacks=False)
        return self.create_publisher(
            topic.message_type, topic.name, topic.qos, event_callbacks=quiet
        )

    def listen(
        self, topic: Topic, on_message: Callable[[Any], None], is_needed: bool = False
    ) -> None:
        """Call back with each message, which must not be changed: others may get the same one.

        If a needed topic falls silent, the node says so.
        """
        listeners = self._listeners.setdefault(topic.name, [])
        listeners.append(self._awaiting(lambda: [topic], on_message) if is_needed else on_message)
        if len(listeners) > 1:
            return

        def tell_all(message: Any) -> None:
            try:
                for listener in listeners:
                    listener(message)
            except Stalled:  # whoever raised it explains it; rclpy would print a traceback
                pass

        self._subscribe(topic, tell_all, topic.qos.depth)

    def each_tick(self, inputs: Sequence[Topic], on_tick: Callable[[Tick], None]) -> None:
        """Call back with all the inputs of a tick, once they are all there."""
        on_tick = self._awaiting(lambda: gatherer.missing(), on_tick)
        gatherer: TickGatherer = TickGatherer(inputs, on_tick, self.lock_step, self.TICKS)
        for topic in gatherer.topics:
            self.listen(topic, partial(gatherer.add, topic))

    def _subscribe(
        self, topic: Topic, on_message: Callable[[Any], None], depth: int, is_raw: bool = False
    ) -> None:
        if self._inputs:
            self._inputs.subscribe(topic, on_message, depth, is_raw)
        else:
            self.create_subscription(
                topic.message_type, topic.name, on_message, topic.qos, raw=is_raw
            )

    def _awaiting(
        self, missing: Callable[[], Sequence[Topic]], callback: Callable[[Any], None]
    ) -> Callable[[Any], None]:
        return self._inputs.awaiting(missing, callback) if self._inputs else callback

    def _declare(
        self,
        name: str,
        default: Any,
        description: str,
        bounds: tuple[Any, Any] | None = None,
        choices: Sequence[Any] | None = None,
    ) -> Any:
        about = ParameterDescriptor(description=description, read_only=True)
        if bounds and isinstance(default, float):
            low, high = map(float, bounds)
            about.floating_point_range = [FloatingPointRange(from_value=low, to_value=high)]
        elif bounds:
            about.integer_range = [IntegerRange(from_value=bounds[0], to_value=bounds[1])]
        if choices:
            about.additional_constraints = f"one of {', '.join(map(str, choices))}"
        value = self.declare_parameter(name, default, about).value
        if choices and value not in choices:
            raise InputError(f"{self.NAME}: {name} must be {about.additional_constraints}")
        return value
