"""A controller's prints, on their way to the log, the terminal, the report and the viewer."""

import codecs
import sys
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from rescue_sim.erebus.referee.clocks import Clocks

_MOST_LINES = 5000  # that a report shows: half from the start, and half from the end
_MOST_LINE_CHARACTERS = 500


class Line(NamedTuple):
    sim_time_s: float
    text: str


class Terminal:
    """The person who watches a match. `on_first_use` can take a progress bar out of the way."""

    def __init__(self) -> None:
        self.on_first_use: Callable[[], None] = lambda: None
        self._is_used = self._is_mid_line = False

    def show(self, game_time_s: float, text: str) -> None:
        """Show even half a line at once, since it may be a prompt."""
        self._use()
        stamp = f"[{game_time_s:7.3f}] "
        stamped = stamp * (not self._is_mid_line) + text[:-1].replace("\n", f"\n{stamp}") + text[-1]
        self._is_mid_line = not text.endswith("\n")
        with suppress(OSError):  # the match goes on even if nobody reads
            print(stamped, end="", flush=True)

    def end_line(self) -> None:
        if self._is_mid_line:
            self.show(0.0, "\n")

    def read_line(self) -> bytes:
        self._use()
        try:
            line = sys.stdin.readline() if sys.stdin else ""
        except (OSError, UnicodeError):
            return b""
        if line and sys.stdin.isatty():
            self._is_mid_line = False  # Enter has ended it
        self.end_line()
        return line.encode(errors="replace")

    def _use(self) -> None:
        if not self._is_used:
            self._is_used = True
            self.on_first_use()


class Console:
    """Cuts the output into lines, and gives each the time of the match."""

    def __init__(self, clocks: Clocks, terminal: Terminal | None = None) -> None:
        self.on_line: Callable[[Line], None] = lambda line: None
        self._clocks, self._terminal = clocks, terminal
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self._unfinished = ""
        self._count = 0
        self._first: list[Line] = []
        self._last: deque[Line] = deque(maxlen=_MOST_LINES // 2)

    @property
    def lines(self) -> list[Line]:
        left_out = self._count - len(self._first) - len(self._last)
        gap = [Line(self._last[0].sim_time_s, f"[{left_out:,} lines left out]")] if left_out else []
        return [*self._first, *gap, *self._last]

    def add(self, data: bytes) -> None:
        text = self._decoder.decode(data)
        if text and self._terminal:
            self._terminal.show(self._clocks.game_s, text.replace("\r\n", "\n"))
        *whole, rest = (self._unfinished + text).split("\n")
        self._unfinished = rest[:_MOST_LINE_CHARACTERS]
        for line in whole:
            self._keep(line)

    def close(self) -> None:
        if self._unfinished:
            self._keep(self._unfinished)
        if self._terminal:
            self._terminal.end_line()

    def _keep(self, text: str) -> None:
        line = Line(self._clocks.sim_s, text[:_MOST_LINE_CHARACTERS].rstrip("\r"))
        self._count += 1
        (self._first if len(self._first) < _MOST_LINES // 2 else self._last).append(line)
        self.on_line(line)
