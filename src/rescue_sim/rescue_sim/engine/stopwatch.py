"""Keeps the simulator's CPU time apart from the robot's, which runs in the same process."""

import time


class Stopwatch:
    """Adds up the CPU time that the calling thread spends inside `with` blocks."""

    def __init__(self) -> None:
        self.total_s = 0.0

    def __enter__(self) -> None:
        self._started_s = time.thread_time()

    def __exit__(self, *_: object) -> None:
        self.total_s += time.thread_time() - self._started_s
