"""A controller's standard input, for `input()` and `breakpoint()`.

The simulator reads each line for it. So the match stands still meanwhile, and no time limit runs.
"""

from __future__ import annotations

import io
import sys
from collections.abc import Callable
from typing import Any


class _Keys(io.RawIOBase):
    def __init__(self, read_line: Callable[[], bytes]) -> None:
        self._read_line, self._unread = read_line, b""

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        sys.stdout.flush()  # the prompt
        line = self._unread or self._read_line()
        taken, self._unread = line[: len(buffer)], line[len(buffer) :]
        buffer[: len(taken)] = taken
        return len(taken)


def typed_lines(read_line: Callable[[], bytes]) -> io.TextIOWrapper:
    return io.TextIOWrapper(io.BufferedReader(_Keys(read_line)), "utf-8")
