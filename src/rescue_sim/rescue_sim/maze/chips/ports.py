"""A serial port of the Pi, and the cable that leads from it to a simulated device."""

import errno
import os
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np
import serial

_BUFFER_BYTES = 4096  # the kernel's, which drops whatever comes on top


class Cable:
    """The device calls `send` and `receive`. The driver gets its end from `open`."""

    def __init__(self, baud: int, on_open: Callable[[], None] = lambda: None) -> None:
        self.baud = baud  # the device's
        self.is_plugged = True
        self.noise = 0.0  # the share of bytes that are corrupted, each way
        self.random = np.random.default_rng(0)
        self._on_open = on_open
        self._opened_baud = baud
        self._wire: _Memory | _Terminal | None = None

    def open(self, baud: int, as_terminal: bool) -> Any:
        """Return a pyserial port on a pseudo-terminal, or a quicker stand-in for one."""
        self.cut()
        self._wire, self._opened_baud = _Terminal(baud) if as_terminal else _Memory(), baud
        self._on_open()
        return self._wire.port

    def unplug(self) -> None:
        self.is_plugged = False
        self.cut()

    def cut(self) -> None:
        """Make the open port fail, as it does when its USB device goes away."""
        if self._wire:
            self._wire.cut()
        self._wire = None

    def send(self, data: bytes) -> None:
        if self._wire and data:
            self._wire.send(self._garbled(data))

    def receive(self) -> bytes:
        return self._garbled(self._wire.receive()) if self._wire else b""

    def _garbled(self, data: bytes) -> bytes:
        if self._opened_baud != self.baud:
            return self.random.bytes(len(data))
        if not self.noise:
            return data
        garbled = bytearray(data)
        for _ in range(self.random.binomial(len(data), self.noise)):
            garbled[self.random.integers(len(data))] ^= int(self.random.integers(1, 256))
        return bytes(garbled)


class _Memory:
    def __init__(self) -> None:
        self.port = self
        self._up = self._down = b""
        self._is_cut = False

    def send(self, data: bytes) -> None:
        self._up = (self._up + data)[:_BUFFER_BYTES]

    def receive(self) -> bytes:
        data, self._down = self._down, b""
        return data

    def cut(self) -> None:
        self._is_cut = True

    def read(self, size: int) -> bytes:
        self._check()
        data, self._up = self._up[:size], self._up[size:]
        return data

    def write(self, data: bytes) -> None:
        self._check()
        self._down += data

    def _check(self) -> None:
        if self._is_cut:
            raise OSError(errno.EIO, os.strerror(errno.EIO))


class _Terminal:
    def __init__(self, baud: int) -> None:
        self._end, other_end = os.openpty()
        os.set_blocking(self._end, False)
        self.port = serial.Serial(os.ttyname(other_end), baud, timeout=0)
        os.close(other_end)

    def send(self, data: bytes) -> None:
        with suppress(OSError):  # full, or closed by the driver
            os.write(self._end, data)

    def receive(self) -> bytes:
        data = b""
        with suppress(OSError):  # empty, or closed
            while chunk := os.read(self._end, _BUFFER_BYTES):
                data += chunk
        return data

    def cut(self) -> None:
        os.close(self._end)
