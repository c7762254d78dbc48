"""Answers a controller's requests from a match, and notices when it stops making them."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from rescue_sim.erebus.match import Match

from .console import Terminal
from .process import ControllerProcess, Request
from .sources import digest_of

FAREWELL_S = 2  # for a controller to save its files once the match is over
_POLL_S = 0.5
_MOST_CAUSE_CHARACTERS = 300

_T = TypeVar("_T")


class Server:
    """The simulator's side of the link to a controller. It is a `Link` itself, for the wire."""

    def __init__(
        self, match: Match, on_tick: Callable[[], None], terminal: Terminal | None = None
    ) -> None:
        self.steps = 0
        self.crash: str | None = None  # in any of its threads, since its last step
        self.last_packets: list[bytes] = []
        self.imports: dict[str, str] = {}
        self.waits_are_thinking = False  # for a controller that cannot tell its own time
        self.describe, self.measure, self.encode = match.describe, match.sample, match.encode
        self._match, self._on_tick, self._terminal = match, on_tick, terminal
        self._start_up_s = 0.0
        self._waited_s = 0.0
        self._answers: dict[str, Callable[..., object]] = {
            "describe": self.describe,
            "measure": self.measure,
            "encode": self.encode,
            "advance": self.advance,
            "imported": self._note_import,
            "crashed": self._note_crash,
            "read_line": self._read_line,
            "leave": self.last_packets.extend,
        }

    def serve(self, process: ControllerProcess, timeout_s: float) -> bool:
        """Return when the controller ends, or True if it has to be ended."""
        while self.is_patient(timeout_s):
            try:
                request = self.timed(process.next_request)
            except EOFError:
                return False
            if request:
                process.reply(self._answer(request))
        return True

    def is_patient(self, timeout_s: float) -> bool:
        return self._waited_s < (FAREWELL_S if self._match.referee.ended else timeout_s)

    def timed(self, wait: Callable[[float], _T]) -> _T:
        """Let a function wait for a moment, and count that against the controller."""
        started_s = time.monotonic()
        outcome = wait(_POLL_S)
        self._waited_s += min(time.monotonic() - started_s, 2 * _POLL_S)  # or we were suspended
        return outcome

    def advance(
        self, ticks: int, orders: dict[str, tuple[float, float]], packets: list[bytes]
    ) -> tuple[int, bool, list[bytes]]:
        if self.waits_are_thinking and self.steps and ticks:
            self._match.referee.clocks.thinking_s += self._waited_s
        answer = self._match.advance(ticks, orders, packets)
        if ticks:
            self.steps, self.crash, self._waited_s = self.steps + 1, None, 0.0
            self._on_tick()
        return answer

    def _answer(self, request: Request) -> Any:
        if not self.steps:
            self._start_up_s = request.thinking_s
        self._match.referee.clocks.thinking_s = request.thinking_s - self._start_up_s
        return self._answers[request.name](*request.arguments)

    def _read_line(self) -> bytes:
        if line := self._terminal.read_line() if self._terminal else b"":
            self._waited_s = 0.0
        return line

    def _note_import(self, file: str) -> None:
        self.imports[file] = digest_of(Path(file))

    def _note_crash(self, words: str) -> None:
        self.crash = " ".join(words.split())[:_MOST_CAUSE_CHARACTERS]
