"""A process and all that it starts, which end together on every system."""

import os
import select
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from . import reaper

_CHUNK_BYTES = 1 << 16


class _PosixFamily:
    """A reaper process watches over it. `on_output` gets all that it prints."""

    def __init__(
        self,
        command: Sequence[str],
        folder: Path,
        variables: Mapping[str, str],
        channels: Sequence[int],
        on_output: Callable[[bytes], None],
    ) -> None:
        self._on_output = on_output
        self._printed, their_output = os.pipe()
        self._reaper = subprocess.Popen(
            [sys.executable, "-IS", reaper.__file__, ",".join(map(str, channels)), *command],
            stdin=subprocess.PIPE,
            stdout=their_output,
            stderr=their_output,
            pass_fds=channels,
            cwd=folder,
            env=os.environ | dict(variables),
            start_new_session=True,  # Ctrl-C is ours to handle
        )
        for descriptor in (*channels, their_output):
            os.close(descriptor)

    @staticmethod
    def number_of(channel: int) -> int:
        """Return the number by which the new process knows this end of a pipe."""
        return channel

    def wait_for(self, sources: Sequence[Any], timeout_s: float) -> list[Any]:
        """Pass on the output, and return the sources to read. Raise `EOFError` once it ended."""
        ready = select.select([self._printed, *sources], [], [], timeout_s)[0]
        if self._printed in ready:
            ready.remove(self._printed)
            if not self._read_output() and not ready:
                raise EOFError  # the reaper holds this pipe open to the last
        return ready

    def end(self) -> tuple[int, float]:
        """Return the exit status and the CPU time."""
        assert self._reaper.stdin
        self._reaper.stdin.close()
        while self._read_output():
            pass
        status, usage = os.wait4(self._reaper.pid, 0)[1:]
        self._reaper.returncode = os.waitstatus_to_exitcode(status)
        os.close(self._printed)
        return self._reaper.returncode, usage.ru_utime + usage.ru_stime

    def _read_output(self) -> bool:
        data = os.read(self._printed, _CHUNK_BYTES)
        self._on_output(data)
        return bool(data)


if sys.platform == "win32":
    from .windows_family import WindowsFamily as Family
else:
    Family = _PosixFamily
