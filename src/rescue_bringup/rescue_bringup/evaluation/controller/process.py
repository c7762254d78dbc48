"""A Python controller's process: its start, its requests and output, and its end."""

import os
import pickle
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from rescue_sim.erebus import webots
from rescue_sim.erebus.webots.controller.process.remote import PICKLE_PROTOCOL
from rescue_sim.erebus.webots.controller.process.windows import WINDOWS_VARIABLE

from .family import Family
from .output import OutputLog
from .program import Controller


class Request(NamedTuple):
    name: str
    arguments: tuple[Any, ...]
    thinking_s: float  # the real time that the controller has used so far


class ControllerProcess(AbstractContextManager["ControllerProcess"]):
    """Use it in a `with` block, after which no process of the controller's is left."""

    def __init__(
        self, controller: Controller, seed: int, on_output: Callable[[bytes], None] | None = None
    ) -> None:
        self.output = OutputLog(controller.log, on_output)
        self.status, self.cpu_time_s = 0, 0.0  # known once it has ended
        (requests, their_requests), (their_replies, replies) = os.pipe(), os.pipe()
        self._requests, self._replies = os.fdopen(requests, "rb"), os.fdopen(replies, "wb")
        theirs = their_requests, their_replies
        words = *map(Family.number_of, theirs), seed, controller.script
        command = controller.python, Path(webots.__file__).parent, *words
        variables = {"PYTHONHASHSEED": str(seed), **dict(controller.variables)}
        variables |= {WINDOWS_VARIABLE: "1"} if controller.windows else {"MPLBACKEND": "Agg"}
        if not controller.terminal:
            variables["PYTHONBREAKPOINT"] = "0"  # nobody is there to answer
        folder = controller.script.parent
        self._family = Family([*map(str, command)], folder, variables, theirs, self.output.add)

    def __exit__(self, *_: object) -> None:
        self.status, self.cpu_time_s = self._family.end()
        self.output.close()
        self._requests.close()
        with suppress(OSError):
            self._replies.close()

    def next_request(self, timeout_s: float) -> Request | None:
        """Return None if none came. Raise `EOFError` once the controller has ended."""
        if self._family.wait_for([] if self._requests.closed else [self._requests], timeout_s):
            try:
                return Request(*pickle.load(self._requests))
            except (EOFError, pickle.UnpicklingError):
                self._requests.close()
        return None

    def reply(self, answer: object) -> None:
        with suppress(OSError):
            self._replies.write(pickle.dumps(answer, PICKLE_PROTOCOL))
            self._replies.flush()
