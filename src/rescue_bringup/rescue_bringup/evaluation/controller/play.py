"""Plays a match with a controller, and says why it ended."""

import math
import signal
import sys
import time
from collections.abc import Callable, Mapping
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, NamedTuple

from rescue_core.errors import InputError
from rescue_sim.erebus.match import Match
from rescue_sim.erebus.webots.controller.process.drawing import RECORDING_VARIABLE

from .console import Console
from .family import Family
from .output import OutputLog
from .process import ControllerProcess
from .program import EARLY_EXIT, Controller
from .server import FAREWELL_S, Server
from .wire_server import LOOPBACK, WireServer, listen, url_of


class Outcome(NamedTuple):
    """What a controller's process adds to the result."""

    fields: Mapping[str, Any] = {}
    steps: int = 0
    cpu_time_s: float = 0.0


class _End(NamedTuple):
    cause: str  # in case the match is not over
    output: OutputLog
    cpu_time_s: float = 0.0


def play_controller(
    match: Match,
    controller: Controller,
    seed: int,
    on_tick: Callable[[], None],
    console: Console | None = None,
) -> Outcome:
    """Play until the referee ends the match, or the controller fails to go on."""
    clocks = match.referee.clocks
    server = Server(match, on_tick, controller.terminal)
    play = _serve if controller.listener else _run_script if controller.python else _run_program
    with closing(console or Console(clocks, controller.terminal)) as console:
        end = play(server, controller, seed, console)
    match.hear_out(server.last_packets)
    if not match.referee.ended:
        cause = end.cause
    elif match.referee.ended_by == "timeout" and clocks.thinking_s >= clocks.real_limit_s:
        cause = f"used up Erebus's {clocks.real_limit_s} s of real time"
    else:
        cause = None
    folder = controller.script.parent.resolve()
    fields = {
        "controller": controller.script.name,
        "controller_end": cause,
        "controller_output": end.output.excerpt,
        "controller_cpu_time_s": round(end.cpu_time_s, 3),
        "controller_imports": {
            file: digest
            for file, digest in server.imports.items()  # some unpack modules, and delete them
            if Path(file).exists() and not Path(file).is_relative_to(folder)
        },
    }
    return Outcome(fields, server.steps, end.cpu_time_s)


def _run_script(server: Server, controller: Controller, seed: int, console: Console) -> _End:
    with ControllerProcess(controller, seed, console.add) as process:
        stalled = server.serve(process, controller.timeout_s)
    cause = server.crash or (_stall(controller) if stalled else _exit_in_words(process.status))
    return _End(cause, process.output, process.cpu_time_s)


def _run_program(server: Server, controller: Controller, seed: int, console: Console) -> _End:
    """Start an executable, and tell it where to connect."""
    server.waits_are_thinking = True
    program = controller.script
    with closing(OutputLog(controller.log, console.add)) as output, listen(LOOPBACK, 0) as listener:
        variables = {"WEBOTS_CONTROLLER_URL": url_of(listener), **dict(controller.variables)}
        try:
            family = Family([str(program)], program.parent, variables, (), output.add)
        except OSError as error:
            raise InputError(f"{program}: cannot be started: {error.strerror}") from None
        wire = WireServer(
            server, output.add, controller.timeout_s, family.wait_for, _viewer(controller)
        )
        has_ended = False
        try:
            stalled = wire.serve(listener)
            has_ended = not stalled and _ends_by_itself(family)
        finally:
            status, cpu_time_s = family.end()
    if stalled:
        return _End(_stall(controller), output, cpu_time_s)
    by_link = wire.cause if wire.is_malformed or not has_ended else None
    return _End(by_link or _exit_in_words(status), output, cpu_time_s)


def _serve(server: Server, controller: Controller, seed: int, console: Console) -> _End:
    """No time limit applies, since the controller may be standing at a breakpoint."""
    assert controller.listener
    with closing(OutputLog(controller.log, console.add)) as output:
        wire = WireServer(server, output.add, math.inf, recording_id=_viewer(controller))
        wire.serve(controller.listener)
    return _End(wire.cause or EARLY_EXIT, output)


def _viewer(controller: Controller) -> str:
    return dict(controller.variables).get(RECORDING_VARIABLE, "")


def _ends_by_itself(family: Family) -> bool:
    deadline_s = time.monotonic() + FAREWELL_S
    with suppress(EOFError):
        while time.monotonic() < deadline_s:
            family.wait_for([], FAREWELL_S / 10)
        return False
    return True


def _stall(controller: Controller) -> str:
    return f"did not step for {controller.timeout_s} s; see --controller-timeout"


def _exit_in_words(status: int) -> str:
    if sys.platform != "win32" and status - 128 in list(signal.Signals):
        return f"was killed by {signal.Signals(status - 128).name}"
    return f"exited with status {status}" if status else EARLY_EXIT
