"""Brakes the motors when the bus process is killed or hangs, as the shield would drive on.

It is a process of its own, fed through a pipe. The kernel closes the pipe however the feeder dies.
"""

import os
import select
import signal
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

TIMEOUT_S = 0.2
_RETRY_S = 0.02
_LAST_ATTEMPTS = 50
_START_TIMEOUT_S = 20.0
_READ_BYTES = 4096
# Every output of the PCA9685 fully on: both inputs of each bridge are then high, which brakes.
# Fully off would also clear the enable outputs, which the motor library sets only once.
_BRAKE_ALL = (b"\xfb\x10", b"\xfd\x00")


class Watchdog:
    """The feeder's end."""

    def __init__(self, command: Sequence[str]) -> None:
        """Start the command, which must call `guard`, and wait until it stands ready."""
        self.process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
            start_new_session=True,  # out of reach of the terminal's Ctrl-C and Ctrl-Z
        )
        assert self.process.stdin and self.process.stdout
        self._pipe = self.process.stdin
        os.set_blocking(self._pipe.fileno(), False)
        with self.process.stdout as answer:
            if not (select.select([answer], [], [], _START_TIMEOUT_S)[0] and answer.read(1)):
                self.close()
                raise OSError("the watchdog did not start")

    def feed(self) -> None:
        os.write(self._pipe.fileno(), b".")

    def close(self) -> None:
        """It brakes once more, and ends."""
        self._pipe.close()


def guard(bus: Any, shield_address: int) -> None:
    """Watch standard input until it closes. The shield is not behind the multiplexer, and the
    kernel keeps transfers whole, so this is the one thing that a second process may do on the bus.
    """
    for ending in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(ending, signal.SIG_IGN)  # it must outlive the feeder
    print(flush=True)
    pipe, wait_s = sys.stdin.fileno(), TIMEOUT_S
    while True:
        if not select.select([pipe], [], [], wait_s)[0]:
            wait_s = TIMEOUT_S if _brake(bus, shield_address) else _RETRY_S
        elif os.read(pipe, _READ_BYTES):
            wait_s = TIMEOUT_S
        else:
            break
    for _ in range(_LAST_ATTEMPTS):
        if _brake(bus, shield_address):
            return
        select.select([], [], [], _RETRY_S)


def _brake(bus: Any, shield_address: int) -> bool:
    with suppress(OSError):
        for write in _BRAKE_ALL:
            bus.writeto(shield_address, write)
        return True
    return False


if __name__ == "__main__":
    from adafruit_extended_bus import ExtendedI2C

    guard(ExtendedI2C(int(sys.argv[1])), int(sys.argv[2]))
