"""Opens Rerun's window, which stays open after the command ends."""

import shutil
import socket
import subprocess
import sysconfig
import tempfile
import time

from rescue_core.errors import InputError

_ADDRESS = "127.0.0.1", 9876  # where Rerun's libraries look for it
_PATIENCE_S = 60


def open_window() -> None:
    """Use one that is open already. `rerun.spawn` would leave it holding our output's pipes."""
    if _is_open():
        return
    # It lies beside `rescue`, in an environment that may not be activated.
    program = shutil.which("rerun", path=sysconfig.get_path("scripts")) or shutil.which("rerun")
    if not program:
        raise InputError("the viewer cannot be opened: the program `rerun` is not on the PATH")
    with tempfile.TemporaryFile() as log:
        window = subprocess.Popen(
            [program, "--hide-welcome-screen", "--expect-data-soon"],
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,  # so that Ctrl-C ends only the match
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),  # the same on Windows
        )
        deadline_s = time.monotonic() + _PATIENCE_S
        while not _is_open():
            if window.poll() is not None or time.monotonic() > deadline_s:
                log.seek(0)
                cause = log.read().decode(errors="replace").strip().rpartition("\n")[2]
                raise InputError(f"the viewer cannot be opened: {cause or 'it does not answer'}")
            time.sleep(0.1)


def _is_open() -> bool:
    with socket.socket() as probe:
        probe.settimeout(1)
        return probe.connect_ex(_ADDRESS) == 0
