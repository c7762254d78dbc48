"""The emitter and receiver through which a robot talks to the referee."""

import struct
import sys
from collections import deque
from collections.abc import Iterable

from .device import Device, SwitchedDevice

_REFEREE_CHANNEL = 1
_EVERY_CHANNEL = -1


class _Tuner:
    _channel = _REFEREE_CHANNEL

    def getChannel(self) -> int:
        return self._channel

    def setChannel(self, channel: int) -> None:
        self._channel = channel

    @property
    def _reaches_referee(self) -> bool:
        return self._channel in (_REFEREE_CHANNEL, _EVERY_CHANNEL)


class Emitter(Device, _Tuner):
    """Sends packets, which leave at the next step."""

    def __init__(self) -> None:
        super().__init__("emitter")
        self._outbox: list[bytes] = []

    def send(self, message: str | bytes | list[float], length: int | None = None) -> None:
        """As in Webots, any other type, even a `bytearray`, only gets a printed warning."""
        if isinstance(message, bytes):
            packet = message[:length]
        elif isinstance(message, str):
            packet = message.encode()[: len(message)]
        elif isinstance(message, list | tuple) and message:
            code = "d" if isinstance(message[0], float) else "i"
            packet = struct.pack(f"{len(message)}{code}", *message)
        else:
            print(f"Emitter.send() cannot send this {type(message).__name__}", file=sys.stderr)
            return
        if packet and self._reaches_referee:
            self._outbox.append(packet)

    def transmit(self) -> list[bytes]:
        """For the simulator: take what has been sent."""
        packets, self._outbox = self._outbox, []
        return packets


class Receiver(SwitchedDevice, _Tuner):
    """A queue of packets. Whatever arrives while it is disabled is lost."""

    def __init__(self) -> None:
        super().__init__("receiver")
        self._queue: deque[bytes] = deque()

    def getQueueLength(self) -> int:
        return len(self._queue)

    def getBytes(self) -> bytes:
        if not self._queue:
            raise ValueError("the receiver's queue is empty: check getQueueLength() first")
        return self._queue[0]

    def getDataSize(self) -> int:
        return len(self._queue[0]) if self._queue else -1

    def getString(self) -> str:
        return self.getBytes().decode()

    def getData(self) -> str:
        """Deprecated in Webots, where it returns text and not bytes."""
        return self.getString()

    def nextPacket(self) -> None:
        if self._queue:
            self._queue.popleft()

    def receive(self, packets: Iterable[bytes]) -> None:
        """For the simulator: deliver the referee's packets."""
        if self.getSamplingPeriod() and self._reaches_referee:
            self._queue.extend(packets)
