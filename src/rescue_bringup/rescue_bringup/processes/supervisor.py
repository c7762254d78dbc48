"""Keeps processes running where `ros2 launch` is not installed."""

import ctypes
import signal
import subprocess
import sys
import time
from collections.abc import Collection, Sequence
from contextlib import ExitStack
from dataclasses import dataclass

from rescue_bringup.processes.stopping import stop_requests

BAD_INPUT = 2  # an exit status that a restart cannot cure
RESTART_SPACING_S = 1.0  # between two starts of one process
GRACE_S = 10.0  # for a process to clean up, before it is killed
_POLL_S = 0.05
_PR_SET_PDEATHSIG = 1


@dataclass(frozen=True)
class Process:
    name: str
    command: tuple[str, ...]
    is_essential: bool = False  # its end is the end of the run


def executable(name: str, *arguments: str, is_essential: bool = False) -> Process:
    """Describe a run of one of `rescue_bringup.executables`."""
    command = (sys.executable, "-m", "rescue_bringup.processes", name, *arguments)
    return Process(name, command, is_essential)


def supervise(processes: Sequence[Process]) -> int:
    """Restart whatever ends, and leave nothing behind.

    Return the exit status of an essential process, `BAD_INPUT` if any process refuses its input,
    or 0 after SIGINT or SIGTERM.
    """
    running: dict[Process, subprocess.Popen[bytes]] = {}
    next_start_s = dict.fromkeys(processes, time.monotonic())
    with stop_requests() as is_stopping, ExitStack() as clean_up:
        clean_up.callback(_stop, running.values())
        while not is_stopping():
            for process in processes:
                if process not in running:
                    if time.monotonic() >= next_start_s[process]:
                        running[process] = subprocess.Popen(process.command, preexec_fn=_tether)
                        next_start_s[process] = time.monotonic() + RESTART_SPACING_S
                elif (status := running[process].poll()) is not None and not is_stopping():
                    if process.is_essential or status == BAD_INPUT:
                        return status if status >= 0 else 1
                    print(f"{process.name} ended ({status}); restarting it", file=sys.stderr)
                    del running[process]
            time.sleep(_POLL_S)
    return 0


def _tether() -> None:
    """Have Linux stop the child even if the supervisor is killed outright."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, int(signal.SIGTERM))


def _stop(children: Collection["subprocess.Popen[bytes]"]) -> None:
    for child in children:
        child.terminate()
    deadline_s = time.monotonic() + GRACE_S
    for child in children:
        try:
            child.wait(max(deadline_s - time.monotonic(), 0))
        except subprocess.TimeoutExpired:
            child.kill()
            child.wait()
