"""Play many matches, each in a process of its own, so that a crash costs only that match."""

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any

from rescue_bringup.evaluation.controller.program import EARLY_EXIT
from rescue_bringup.evaluation.controller.sources import unchanged
from rescue_bringup.evaluation.league import Setup
from rescue_core.errors import InputError
from rescue_core.files import read_json

from .runner import RESULT_FILE, Result, play_match

MAX_RESULT_BYTES = 100_000_000
BAD_INPUT_STATUS = 2
# DDS does not survive a fork, so matches are forked from a clean process that only imports.
_START_METHOD = "forkserver" if sys.platform == "linux" else "spawn"
_LOOK_S = 0.5  # on Windows, Ctrl-C does not end a wait


@dataclass(frozen=True)
class Job:
    """One match, and the folder that its result goes in."""

    setup: Setup[Any]
    seed: int
    folder: Path

    def play(self, announce: Callable[[Result], None] = lambda result: None) -> None:
        play_match(self.setup, self.seed, self.folder, announce=announce)

    def result(self) -> Result | None:
        """Return the folder's result, if it has this match's fingerprint and seed."""
        try:
            result = read_json(self.folder / RESULT_FILE, MAX_RESULT_BYTES)
        except InputError:
            return None
        if not isinstance(result, dict) or result.get("fingerprint") != self.setup.fingerprint:
            return None
        return result if result.get("seed") == self.seed else None

    def saved_result(self) -> Result | None:
        """Return it only if playing again could change nothing, and it lacks no bag."""
        recording, result = self.setup.recording, self.result()
        if recording and not (self.folder / recording.folder / "metadata.yaml").exists():
            return None
        if result is None or _has_failed(result):
            return None
        files = result.get("files_used", {}) | result.get("controller_imports", {})
        return result if unchanged(files) else None


def _has_failed(result: Result) -> bool:
    """The cause may be one that no fingerprint shows, such as a lack of memory."""
    has_crashed = result.get("controller_end") not in (None, EARLY_EXIT)
    return has_crashed or result.get("ended_by") == "referee_crash"


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def plan(setups: Iterable[Setup[Any]], seeds: Sequence[int], out: Path) -> list[Job]:
    """Give each match a folder, keeping apart worlds that have the same name."""
    jobs, taken = [], set()
    for setup in setups:
        name = setup.world.path.stem
        while name.casefold() in taken:
            name += "+"
        taken.add(name.casefold())
        jobs += [Job(setup, seed, out / f"{name}-seed{seed}") for seed in seeds]
    return jobs


def play_all(jobs: Iterable[Job], at_once: int, finished: Callable[[Job, str], None]) -> None:
    """Play the jobs. `finished` gets each one, with why it failed or else an empty string."""
    context: Any = multiprocessing.get_context(_START_METHOD)
    context.set_forkserver_preload([f"{__package__}.preload"])
    waiting = deque(jobs)
    running: dict[BaseProcess, Job] = {}
    try:
        while waiting or running:
            while waiting and len(running) < at_once:
                process: BaseProcess = context.Process(target=_work, args=(waiting[0],))
                running[process] = waiting.popleft()
                process.start()
            wait([process.sentinel for process in running], _LOOK_S)
            for process in [process for process in running if not process.is_alive()]:
                job = running.pop(process)
                done = process.exitcode == 0 and job.result() is not None
                finished(job, "" if done else f"its process ended with status {process.exitcode}")
    finally:
        for process in running:
            if process.is_alive():
                process.kill()
                process.join()


def _work(job: Job) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    threading.Thread(target=_end_with_parent, daemon=True).start()
    results: list[Result] = []
    try:
        job.play(results.append)
    except InputError as error:
        score = "".join(f"; the match scored {result['score']:.2f}" for result in results)
        print(f"rescue: {error}{score}", file=sys.stderr)
        sys.exit(BAD_INPUT_STATUS)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
