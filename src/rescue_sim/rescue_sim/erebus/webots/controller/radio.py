"""The emitter and receiver through which a robot talks to the referee."""

from __future__ import annotations

import struct
from typing import Any

from .device import Device, Sensor, constant
from .lacking import lacks
from .session import EVERY_CHANNEL, reaches_referee, warn


class _Tuner(Device):
    CHANNEL_BROADCAST = EVERY_CHANNEL

    def getChannel(self) -> int:
        return self._port.values["channel"]

    def setChannel(self, channel: int) -> None:
        self._port.values["channel"] = channel

    channel = property(getChannel, setChannel)


@lacks("setRange")
class Emitter(_Tuner):
    """Sends packets, which leave at the next step."""

    def send(self, message: str | bytes | list[float], length: int | None = None) -> None:
        """As in Webots, any other type, even a `bytearray`, only gets a printed warning."""
        if isinstance(message, bytes):
            packet = bytes(message[:length])
        elif isinstance(message, str):
            packet = message.encode()[: len(message)]
        elif (
            isinstance(message, (list, tuple)) and message and isinstance(message[0], (int, float))
        ):
            code = "d" if isinstance(message[0], float) else "i"
            packet = struct.pack(f"{len(message)}{code}", *message)
        else:
            warn(f"Emitter.send() cannot send this {type(message).__name__}")
            return
        if packet and reaches_referee(self._port):
            self._port.session.outbox.append(packet)

    getRange, range = constant(-1.0)  # no limit
    getBufferSize, buffer_size = constant(-1)


@lacks("getSignalStrength getEmitterDirection signal_strength emitter_direction")
class Receiver(Sensor, _Tuner):
    """A queue of packets."""

    def getQueueLength(self) -> int:
        return len(self._port.session.inbox)

    def getBytes(self) -> bytes:
        if self.getQueueLength():
            return self._port.session.inbox[0]
        warn("the receiver's queue is empty: check getQueueLength() first")
        return b""

    def getDataSize(self) -> int:
        return len(self.getBytes()) or -1

    def getString(self) -> str:
        return self.getBytes().decode()

    getData = getString  # deprecated in Webots, where it returns text and not bytes

    def getFloats(self) -> tuple[float, ...]:
        return self._unpack("d")

    def getInts(self) -> tuple[int, ...]:
        return self._unpack("i")

    def getBools(self) -> tuple[bool, ...]:
        return self._unpack("?")

    def nextPacket(self) -> None:
        if self.getQueueLength():
            self._port.session.inbox.popleft()

    queue_length, data_size = property(getQueueLength), property(getDataSize)
    data, string = property(getBytes), property(getString)

    def _unpack(self, code: str) -> tuple[Any, ...]:
        return tuple(value for (value,) in struct.iter_unpack(code, self.getBytes()))
