"""Stopping on Ctrl-C or SIGTERM at a moment of the program's own choosing."""

import os
import signal
import socket
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)
_PATIENCE_S = 1.5  # so that a process has ended within 3 s


@contextmanager
def stop_requests() -> Iterator[Callable[[], bool]]:
    """Yield a test of whether a stop was asked for.

    An exception could strike anywhere: in a ROS callback, or in mid-transfer with the bus locked.
    """
    heard: list[int] = []
    before = {n: signal.signal(n, lambda number, _: heard.append(number)) for n in STOP_SIGNALS}
    try:
        yield lambda: bool(heard)
    finally:
        for number, handler in before.items():  # a second Ctrl-C must not cut the clean-up
            signal.signal(number, signal.SIG_IGN if heard else handler)


class DeferredStop:
    """Holds back a signal that Python would turn into an exception, until the program asks.

    Inside rclpy, a `KeyboardInterrupt` may be swallowed, or come out as another error. Only code
    that does not come back in time, such as an endless loop, is still interrupted where it is.
    """

    def __init__(self) -> None:
        self._asked_s: float | None = None
        self._before: dict[int, Any] = {}
        self._reminder: threading.Timer | None = None
        self._is_leaving = False

    @property
    def is_asked(self) -> bool:
        return self._asked_s is not None

    def begin(self) -> None:
        if threading.current_thread() is threading.main_thread():  # only it gets the signals
            handled = (number for number in STOP_SIGNALS if callable(signal.getsignal(number)))
            self._before = {number: signal.signal(number, self._hear) for number in handled}

    def clean_up(self) -> None:
        """From here on, nothing is interrupted."""
        self._is_leaving = True
        if self._reminder:
            self._reminder.cancel()

    def end(self) -> None:
        """Ctrl-C comes from both the terminal and the launcher, so a program ignores the second."""
        for number, handler in self._before.items():
            is_plain = handler is signal.default_int_handler
            signal.signal(number, signal.SIG_IGN if self.is_asked and not is_plain else handler)

    def _hear(self, number: int, _: object) -> None:
        if self._is_leaving:
            return
        if self._asked_s is None:
            self._asked_s = time.monotonic()
            self._reminder = threading.Timer(_PATIENCE_S, os.kill, (os.getpid(), number))
            self._reminder.start()
        elif time.monotonic() - self._asked_s >= _PATIENCE_S:
            raise KeyboardInterrupt


def exit_soon() -> None:
    """End the process in a moment, unless it has ended by itself."""
    timer = threading.Timer(_PATIENCE_S, os._exit, (0,))
    timer.daemon = True
    timer.start()


@contextmanager
def stoppable_inside_c() -> Iterator[None]:
    """Python runs no signal handler during a call into C, and a paused Webots never returns."""

    def watch() -> None:
        with listener:
            while number := listener.recv(1):
                if number[0] in STOP_SIGNALS:
                    exit_soon()

    listener, bell = socket.socketpair()
    with bell:
        bell.setblocking(False)
        before = signal.set_wakeup_fd(bell.fileno())
        threading.Thread(target=watch, daemon=True).start()
        try:
            yield
        finally:
            signal.set_wakeup_fd(before)
