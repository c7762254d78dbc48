"""Compares the CPU time of this checkout's Simulation matches with another checkout's, on Linux.

Run `python -m rescue_bringup.benchmarks.speed OTHER_CHECKOUT WORLD.wbt...`. Both use this Python.
"""

import argparse
import ctypes
import os
import re
import resource
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from rescue_bringup.paths import config_dir
from rescue_core.own_code import PACKAGES, project_folders

_SET_CHILD_SUBREAPER = 36  # an option of Linux's prctl
_MORE_STARTS = 5


def _cpu_time_s(folders: list[Path], *arguments: object) -> float:
    """Run a `rescue` command from these folders, and count all the processes that it starts."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    with tempfile.TemporaryDirectory() as out:
        command = [sys.executable, "-m", "rescue_bringup", *map(str, arguments), "--out", out]
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, folders))}
        run = subprocess.run(command, env=environment, capture_output=True, text=True)
    if run.returncode:
        print(run.stderr, end="", file=sys.stderr)
        sys.exit(run.returncode)
    with suppress(ChildProcessError):
        while True:
            os.wait()
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def _starts_s(folders: list[Path], short_world: Path) -> tuple[float, float]:
    """Return the cost of a match of one second: by itself, and as one more match of a bench."""
    _cpu_time_s(folders, "play", short_world)  # fills the caches
    alone_s = _cpu_time_s(folders, "play", short_world)
    one_s, many_s = (
        _cpu_time_s(folders, "bench", short_world, "--jobs", 1, "--seeds", seeds)
        for seeds in (1, 1 + _MORE_STARTS)
    )
    return alone_s, (many_s - one_s) / _MORE_STARTS


def _print_row(name: str, ours_s: float, other_s: float) -> None:
    print(f"| {name} | {ours_s:.1f} s | {other_s:.1f} s | {ours_s / other_s:.2f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path, help="the root folder of the other checkout")
    parser.add_argument("worlds", type=Path, nargs="+")
    arguments = parser.parse_args()
    ours = [folder.parent for folder in project_folders()]
    other = [arguments.other.absolute() / "src" / f"rescue_{name}" for name in PACKAGES]
    if not all(folder.is_dir() for folder in other):
        parser.exit(2, f"{arguments.other}: this is no checkout of the project\n")
    # The process that a bench forks from outlives the bench. Adopt it, or its time would be lost.
    ctypes.CDLL(None).prctl(_SET_CHILD_SUBREAPER, 1, 0, 0, 0)

    print("| CPU time | This checkout | The other | Ratio |\n| --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as folder:
        short_world = Path(folder, "short.wbt")
        text = (config_dir() / "worlds" / "builtin.wbt").read_text()
        short_world.write_text(re.sub(r'customData "\d+', 'customData "1', text))
        alone_s, in_bench_s = zip(*(_starts_s(f, short_world) for f in (ours, other)), strict=True)
    _print_row("The start of `rescue play`", *alone_s)
    _print_row("The start of each match in a bench", *in_bench_s)
    benches_s = (_cpu_time_s(f, "bench", *arguments.worlds, "--jobs", 1) for f in (ours, other))
    _print_row(f"A bench of {len(arguments.worlds)} matches", *benches_s)


if __name__ == "__main__":
    main()
