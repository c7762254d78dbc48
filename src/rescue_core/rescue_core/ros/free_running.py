"""Running free: each tick takes the newest of each input, if that is fresh enough.

Nodes run free on a real robot, and beside a node that knows nothing of our ticks.

1. Each message on one topic of the drivers, the pacer, begins a tick.
2. The tick waits for an input only if that input keeps step, so that its next stamp is the tick's.
   Our own nodes do, and so they work together just as in lock-step.
3. From any other input it takes the newest message, under the tick's stamp. A stamp from another
   clock says nothing, so such a message is as old as the time since it arrived.
4. If a needed input has no fresh message, the tick is left out, and so the robot stops.
"""

import array
import copy
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from std_msgs.msg import Header

from rescue_core.ros.steady_time import SteadyTime
from rescue_core.ros.ticks import Tick, stamp_from_ms, stamp_in_ms
from rescue_core.ros.topics import Topic

FRESH_MS = 500  # and the topic's own period. A latched message stays fresh for ever
_MESSAGES_KEPT = 64
_LATE_MESSAGES_KEPT = 4
_STAMPS_KEPT = 200


@dataclass(eq=False)
class _Heard:
    message: Any
    stamp_ms: int
    arrival_ms: int  # the pacer's last stamp at that moment


class _Input:
    def __init__(self, topic: Topic) -> None:
        self.topic = topic
        self.heard: deque[_Heard] = deque(
            maxlen=_LATE_MESSAGES_KEPT if topic.may_be_late else _MESSAGES_KEPT
        )
        self.last_ms = self.next_ms = 0  # the last stamp, and the next if they are evenly spaced

    @property
    def is_needed(self) -> bool:
        return not (self.topic.is_optional or self.topic.may_be_late or self.topic.may_be_empty)


class FreeGatherer:
    """Calls back once for each message of `pacer`, which by default is the first input."""

    def __init__(
        self, inputs: Sequence[Topic], on_tick: Callable[[Tick], None], pacer: Topic | None = None
    ) -> None:
        self._inputs = {topic.name: _Input(topic) for topic in inputs}
        self._pacer = pacer = pacer or inputs[0]
        self.topics = [*inputs, *[pacer] * (pacer.name not in self._inputs)]
        self._on_tick = on_tick
        self._time = SteadyTime(pacer.period_ms)
        self._stamps_ms: deque[int] = deque(maxlen=_STAMPS_KEPT)  # of the last ticks
        self._open_ms: deque[int] = deque()  # those that have not been called back

    def add(self, topic: Topic, message: Any) -> None:
        stamp_ms = stamp_in_ms(message.header.stamp)
        if topic.name == self._pacer.name:
            stamp_ms -= stamp_ms % self._pacer.period_ms
            self._open_tick(stamp_ms)
        if source := self._inputs.get(topic.name):
            source.heard.append(_Heard(message, stamp_ms, self._now_ms))
            if stamp_ms != source.last_ms:
                source.last_ms, source.next_ms = stamp_ms, 2 * stamp_ms - source.last_ms
        while self._open_ms and not self._must_wait(self._open_ms[0]):
            self._close_tick(self._open_ms.popleft())

    def needed(self) -> list[Topic]:
        """Return the topics whose silence would stop the ticks."""
        sources = (s for s in self._inputs.values() if not (s.topic.latched and s.heard))
        needed = (s.topic for s in sources if s.is_needed and s.topic.name != self._pacer.name)
        return [self._pacer, *needed]

    @property
    def _now_ms(self) -> int:
        return self._stamps_ms[-1] if self._stamps_ms else 0

    def _open_tick(self, stamp_ms: int) -> None:
        if self._time.follow(stamp_ms) or not self._stamps_ms:
            self._stamps_ms.clear()
            self._open_ms.clear()
            for source in self._inputs.values():
                for heard in source.heard:
                    heard.arrival_ms = stamp_ms
        elif stamp_ms == self._now_ms:
            return
        self._stamps_ms.append(stamp_ms)
        self._open_ms.append(stamp_ms)

    def _must_wait(self, stamp_ms: int) -> bool:
        if self._now_ms - stamp_ms > FRESH_MS:
            return False
        return any(
            source.last_ms < stamp_ms == source.next_ms or (source.is_needed and not source.heard)
            for source in self._inputs.values()
            if source.topic.is_due(stamp_ms) and not source.topic.may_be_late
        )

    def _close_tick(self, stamp_ms: int) -> None:
        messages = {}
        for name, source in self._inputs.items():
            if source.topic.is_due(stamp_ms) and not source.topic.may_be_late:
                if (message := self._take(source, stamp_ms)) is not None:
                    messages[name] = _stamped(message, stamp_ms)
                elif source.is_needed:
                    return
        if not messages:
            return
        for name, source in self._inputs.items():
            if source.topic.may_be_late and source.heard:
                heard = source.heard.popleft()
                messages[name] = _stamped(heard.message, self._time_ms(heard))
        self._on_tick(Tick(stamp_ms, messages, self._time.offset_ms))

    def _take(self, source: _Input, stamp_ms: int) -> Any:
        topic = source.topic
        past = [heard for heard in source.heard if self._time_ms(heard) <= stamp_ms]
        is_news = topic.may_be_empty and not topic.latched  # which must be told only once
        for heard in past if is_news else past[:-1]:
            source.heard.remove(heard)
        if not (topic.latched or is_news):
            oldest_ms = min(self._now_ms - FRESH_MS - topic.period_ms, stamp_ms)
            past = [heard for heard in past if self._time_ms(heard) >= oldest_ms]
        if not past:
            return topic.message_type() if topic.may_be_empty else None
        return _joined([heard.message for heard in past]) if is_news else past[-1].message

    def _time_ms(self, heard: _Heard) -> int:
        delay_ms = heard.arrival_ms - heard.stamp_ms
        is_ours = abs(delay_ms) <= FRESH_MS or (delay_ms > 0 and heard.stamp_ms in self._stamps_ms)
        return heard.stamp_ms if is_ours else heard.arrival_ms


def _stamped(message: Any, stamp_ms: int) -> Any:
    stamp = stamp_from_ms(stamp_ms)
    if message.header.stamp != stamp:
        message = copy.copy(message)
        message.header = Header(stamp=stamp, frame_id=message.header.frame_id)
    return message


def _joined(messages: Sequence[Any]) -> Any:
    """Return one message with all the lists' entries, and with each flag that any of them sets."""
    joined = copy.copy(messages[0])
    for message in messages[1:]:
        for name in message.get_fields_and_field_types():
            first, second = getattr(joined, name), getattr(message, name)
            if isinstance(first, list | array.array):
                setattr(joined, name, first + second)
            elif isinstance(first, bool):
                setattr(joined, name, first or second)
    return joined
