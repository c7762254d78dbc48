"""Runs a command, and ends every process that came of it: `python reaper.py FDS COMMAND...`.

It does so when the command ends or when its own standard input closes, as it does however its
parent dies. Its exit status is the command's, with 128 + N for signal N.
"""

import ctypes
import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

_PR_SET_CHILD_SUBREAPER = 36
_CANNOT_START = 126  # as a shell says it
_GONE = ProcessLookupError, PermissionError  # macOS gives the second for a group that has ended
_STACK_DUMP_S = 0.5


def keep(descriptors: list[int], command: list[str]) -> int:
    if sys.platform == "linux":  # macOS can end only those that stay in the command's group
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)  # orphans become our children
    try:
        child = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, pass_fds=descriptors, start_new_session=True
        )
    except OSError as error:
        print(f"{command[0]}: cannot be started: {error.strerror}", file=sys.stderr)
        return _CANNOT_START
    for descriptor in descriptors:
        os.close(descriptor)
    threading.Thread(target=_end_when_told, args=(child.pid,), daemon=True).start()
    while (ended := os.wait())[0] != child.pid:
        pass
    with suppress(*_GONE):
        os.killpg(child.pid, signal.SIGKILL)
    while orphans := _children():
        for pid in orphans:
            os.kill(pid, signal.SIGKILL)
            os.waitpid(pid, 0)
    status = os.waitstatus_to_exitcode(ended[1])
    return status if status >= 0 else 128 - status


def _end_when_told(group: int) -> None:
    os.read(0, 1)
    with suppress(*_GONE):
        os.killpg(group, signal.SIGUSR1)  # a controller prints where it is, and ends
        time.sleep(_STACK_DUMP_S)
        os.killpg(group, signal.SIGKILL)


def _children() -> list[int]:
    children = []
    for folder in Path("/proc").glob("[0-9]*"):
        with suppress(OSError, IndexError):  # it has ended meanwhile
            if int((folder / "stat").read_bytes().rpartition(b")")[2].split()[1]) == os.getpid():
                children.append(int(folder.name))
    return children


if __name__ == "__main__":
    sys.exit(keep([int(word) for word in sys.argv[1].split(",") if word], sys.argv[2:]))
