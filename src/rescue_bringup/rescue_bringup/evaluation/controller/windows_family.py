"""`Family` on Windows. A job object holds the processes, and ends them however we end."""

import sys

assert sys.platform == "win32"

# ruff: noqa: E402
import _winapi
import ctypes
import msvcrt
import os
import select
import socket
import struct
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from ctypes.wintypes import HANDLE
from pathlib import Path
from typing import Any

_CREATE_SUSPENDED = 0x4
_KILL_ON_JOB_CLOSE = 0x2000
_ACCOUNTING, _EXTENDED_LIMITS = 1, 9  # classes of a job's information
_LIMITS = struct.Struct("16xI124x")  # only the flags are set
_TIMES = struct.Struct("qq32x")  # user and kernel, in 100 ns
_PIPE_BYTES = 1 << 20
_LOOK_S = 0.05  # how often we look for output, and for Ctrl-C

_kernel = ctypes.WinDLL("kernel32", use_last_error=True)
_kernel.CreateJobObjectW.restype = HANDLE


class WindowsFamily:
    def __init__(
        self,
        command: Sequence[str],
        folder: Path,
        variables: Mapping[str, str],
        channels: Sequence[int],
        on_output: Callable[[bytes], None],
    ) -> None:
        self._on_output = on_output
        self._thread = ThreadPoolExecutor(max_workers=1)
        self._peek: Future[bytes] | None = None
        self._job = HANDLE(_kernel.CreateJobObjectW(None, None))
        limits = _LIMITS.pack(_KILL_ON_JOB_CLOSE)
        _kernel.SetInformationJobObject(self._job, _EXTENDED_LIMITS, limits, len(limits))
        self._printed, their_handle = _winapi.CreatePipe(None, _PIPE_BYTES)
        their_output = msvcrt.open_osfhandle(their_handle, 0)
        handles = [*map(self.number_of, channels)]
        for handle in handles:
            os.set_handle_inheritable(handle, True)
        try:
            self._process: Any = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=their_output,
                stderr=their_output,
                cwd=folder,
                env=os.environ | dict(variables),
                startupinfo=subprocess.STARTUPINFO(lpAttributeList={"handle_list": handles}),
                creationflags=_CREATE_SUSPENDED | subprocess.CREATE_NEW_PROCESS_GROUP,  # no Ctrl-C
            )
        finally:
            for descriptor in (*channels, their_output):
                os.close(descriptor)
        process = HANDLE(int(self._process._handle))
        if not _kernel.AssignProcessToJobObject(self._job, process):
            self._process.kill()
            raise ctypes.WinError(ctypes.get_last_error())
        ctypes.WinDLL("ntdll").NtResumeProcess(process)

    @staticmethod
    def number_of(channel: int) -> int:
        return msvcrt.get_osfhandle(channel)

    def wait_for(self, sources: Sequence[Any], timeout_s: float) -> list[Any]:
        """`sources` are sockets, or else one pipe."""
        ready = self._readable(sources, min(timeout_s, _LOOK_S))
        self._read_output()
        if not ready and self._process.poll() is not None:
            raise EOFError
        return ready

    def end(self) -> tuple[int, float]:
        times = ctypes.create_string_buffer(_TIMES.size)
        _kernel.QueryInformationJobObject(self._job, _ACCOUNTING, times, _TIMES.size, None)
        _kernel.TerminateJobObject(self._job, 1)
        status = self._process.wait()
        self._thread.shutdown()
        self._read_output()
        _kernel.CloseHandle(self._job)
        _winapi.CloseHandle(self._printed)
        return status, sum(_TIMES.unpack(times.raw)) / 1e7

    def _readable(self, sources: Sequence[Any], timeout_s: float) -> list[Any]:
        if not sources:
            time.sleep(timeout_s)
            return []
        if isinstance(sources[0], socket.socket):
            return select.select(sources, [], [], timeout_s)[0]
        self._peek = self._peek or self._thread.submit(sources[0].peek)  # a pipe has no timeout
        if not wait([self._peek], timeout_s).done:
            return []
        self._peek = None
        return [*sources]

    def _read_output(self) -> None:
        with suppress(BrokenPipeError):
            if count := _winapi.PeekNamedPipe(self._printed, 0)[0]:
                self._on_output(_winapi.ReadFile(self._printed, count)[0])
