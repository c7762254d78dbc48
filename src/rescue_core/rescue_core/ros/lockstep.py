"""Lock-step: time moves on in ticks, and only when every node has finished the last tick.

1. The drivers publish each sensor's message, all with the tick's time as their stamp.
2. Each node waits until it has all its inputs with that stamp (`TickGatherer`). Then it does its
   work once, and publishes the results with the same stamp.
3. When the planner's command has come back, the simulator moves on to the next tick.

So the results depend neither on the order in which messages arrive, nor on the computer's speed.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from typing import Any

from rescue_core.ros.free_running import FreeGatherer
from rescue_core.ros.ticks import Tick, stamp_from_ms, stamp_in_ms
from rescue_core.ros.topics import Topic

__all__ = ["Feedback", "Tick", "TickGatherer", "stamp_from_ms", "stamp_in_ms"]

_MOST_WAITING_TICKS = 100


class TickGatherer:
    """Calls back once all the topics that are due in a tick have spoken.

    Out of lock-step it leaves the work to a `FreeGatherer`, whose ticks are those of `pacer`.
    """

    def __init__(
        self,
        inputs: Sequence[Topic],
        on_tick: Callable[[Tick], None],
        lock_step: bool = True,
        pacer: Topic | None = None,
    ) -> None:
        self._inputs = inputs
        self._unheard = {t.name for t in inputs if t.is_optional}
        self._on_tick = on_tick
        self._waiting: defaultdict[int, dict[str, Any]] = defaultdict(dict)
        self._free = None if lock_step else FreeGatherer(inputs, on_tick, pacer)
        self.topics = self._free.topics if self._free else inputs  # what `add` must be given

    def add(self, topic: Topic, message: Any) -> None:
        if self._free:
            self._free.add(topic, message)
            return
        stamp_ms = stamp_in_ms(message.header.stamp)
        messages = self._waiting[stamp_ms]
        messages[topic.name] = message
        self._unheard.discard(topic.name)
        for other in self._inputs:
            if other.name not in messages and self._is_awaited(other, stamp_ms):
                if len(self._waiting) > _MOST_WAITING_TICKS:
                    del self._waiting[next(iter(self._waiting))]
                return
        for older_ms in [ms for ms in self._waiting if ms <= stamp_ms]:
            del self._waiting[older_ms]  # an older tick that is still incomplete is given up
        self._on_tick(Tick(stamp_ms, messages))

    def missing(self) -> Sequence[Topic]:
        """Return what the oldest unfinished tick lacks, or else what the next one needs."""
        if self._free:
            return self._free.needed()
        if self._waiting:
            return self._missing_at(next(iter(self._waiting)))
        return [t for t in self._inputs if t.name not in self._unheard]

    def _missing_at(self, stamp_ms: int) -> list[Topic]:
        messages = self._waiting[stamp_ms]
        return [t for t in self._inputs if t.name not in messages and self._is_awaited(t, stamp_ms)]

    def _is_awaited(self, topic: Topic, stamp_ms: int) -> bool:
        return topic.is_due(stamp_ms) and topic.name not in self._unheard


class Feedback:
    """Holds a tick back until a node further down the chain has sent its last message before it.

    Without this, which message a node had heard would depend on the speed of the processes.
    """

    def __init__(self, topic: Topic, on_tick: Callable[[Tick, Any], None]) -> None:
        self._period_ms = topic.period_ms
        self._on_tick = on_tick
        self._message = topic.message_type()
        self._held: deque[Tick] = deque()

    def add_message(self, message: Any) -> None:
        self._message = message
        self._release()

    def add_tick(self, tick: Tick) -> None:
        self._held.append(tick)
        self._release()

    def _release(self) -> None:
        while self._held:
            last_due_ms = (self._held[0].stamp_ms - 1) // self._period_ms * self._period_ms
            # Ticks go past the next message's time only if the other node has died.
            is_lost = self._held[-1].stamp_ms > last_due_ms + self._period_ms
            if stamp_in_ms(self._message.header.stamp) < last_due_ms and not is_lost:
                return
            self._on_tick(self._held.popleft(), self._message)
