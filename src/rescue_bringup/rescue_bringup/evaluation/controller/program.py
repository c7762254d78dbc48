"""A team's controller as it lies on disk, and the interpreter that runs it."""

import os
import shutil
import socket
import subprocess
import sys
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from rescue_core.errors import InputError
from rescue_core.files import read_bytes

if TYPE_CHECKING:
    from .console import Terminal

LOG_FILE = "controller.log"
DEFAULT_TIMEOUT_S = 30
EARLY_EXIT = "exited before the match was over"  # by its own choice, and so no failure
FILE_LIMIT_BYTES = 100_000_000  # teams pack whole models into the one file that Erebus takes
_OLDEST_PYTHON = (3, 8)
_MACH_O = (b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")
_IN_AN_ENVIRONMENT = ("bin/python", "Scripts/python.exe", "python.exe")  # the last is conda's
_PROBE_TIMEOUT_S = 20


class Controller(NamedTuple):
    script: Path
    python: str  # empty for an executable
    timeout_s: int  # the longest that it may go without stepping
    log: Path = Path(LOG_FILE)  # lies within the match's folder
    terminal: "Terminal | None" = None  # if a person watches
    windows: bool = False  # whether it may open any
    variables: tuple[tuple[str, str], ...] = ()  # for its environment
    listener: socket.socket | None = None  # where one connects that we do not start


REMOTE = Controller(Path("remote"), "", 0)  # it has a name, and no file


def load_controller(script: Path, python: str | None, timeout_s: int | None) -> Controller:
    """Refuse what cannot be started. A fault in the code itself is the match's to find."""
    if script.is_dir():
        raise InputError(
            f"{script}: this is a folder; name the controller's main .py file or executable"
        )
    start = read_bytes(script, FILE_LIMIT_BYTES)[:4]
    if script.suffix.lower() == ".py":
        interpreter = sys.executable if python is None else _find_interpreter(python)
    elif not _is_for_this_system(script, start):
        kinds = "only a Python controller, a .py file, or an executable for this system"
        raise InputError(f"{script}: {kinds} can be played; compile C++ first")
    elif not os.access(script, os.X_OK):
        raise InputError(f"{script}: it may not be executed; allow that with `chmod +x`")
    elif python is not None:
        raise InputError(f"{script}: --python is for a .py file, and this is an executable")
    else:
        interpreter = ""
    return Controller(script.absolute(), interpreter, timeout_s or DEFAULT_TIMEOUT_S)


def _is_for_this_system(program: Path, start: bytes) -> bool:
    if sys.platform == "win32":
        return start.startswith(b"MZ") or program.suffix.lower() in (".bat", ".cmd")
    return start.startswith((b"#!", *(_MACH_O if sys.platform == "darwin" else [b"\x7fELF"])))


@cache
def _find_interpreter(name: str) -> str:
    """Take a command, a path or an environment's folder."""
    path = Path(name).expanduser()
    inside = [str(path / file) for file in _IN_AN_ENVIRONMENT] if path.is_dir() else []
    found = next(filter(None, map(shutil.which, inside or [os.path.expanduser(name)])), None)  # noqa: PTH111
    if found is None:
        raise InputError(f"{name}: no such Python interpreter")
    found = str(Path(found).absolute())  # following the link would leave its environment
    probe = [found, "-c", f"import sys; print(sys.version_info >= {_OLDEST_PYTHON})"]
    try:
        answer = subprocess.run(probe, input=b"", capture_output=True, timeout=_PROBE_TIMEOUT_S)
    except (OSError, subprocess.TimeoutExpired):
        answer = None
    if answer is None or answer.stdout.split()[-1:] != [b"True"]:
        raise InputError("{}: not a working Python {}.{} or later".format(name, *_OLDEST_PYTHON))
    return found
