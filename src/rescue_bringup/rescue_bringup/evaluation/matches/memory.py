"""How much memory this process has needed. Each system tells it in its own way."""

import ctypes
import struct
import sys

_WINDOWS_COUNTERS = struct.Struct("II8N")  # the third is the peak working set


def peak_memory_mb() -> int:
    if sys.platform == "win32":
        counters = ctypes.create_string_buffer(_WINDOWS_COUNTERS.size)
        this_process = ctypes.c_void_p(-1)
        ctypes.WinDLL("psapi").GetProcessMemoryInfo(this_process, counters, len(counters))
        return round(_WINDOWS_COUNTERS.unpack(counters.raw)[2] / 2**20)
    else:  # noqa: RET505 (mypy needs the branch)
        import resource

        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        return round(peak / (2**20 if sys.platform == "darwin" else 2**10))
