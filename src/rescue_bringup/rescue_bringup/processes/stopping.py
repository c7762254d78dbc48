"""Stopping on Ctrl-C or SIGTERM at a moment of the program's own choosing."""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)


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
