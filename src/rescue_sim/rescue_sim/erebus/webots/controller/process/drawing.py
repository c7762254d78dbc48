"""Sends a controller's own `rerun.log` calls to the viewer or the bag, with the match's time."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from typing import Any

from ..session import TICK_MS, Session

APPLICATION, TIMELINE = "rcj_rescue", "match_time"
DRAWINGS_FILE = "controller.rrd"
RECORDING_VARIABLE, FILE_VARIABLE = "RESCUE_RERUN_RECORDING", "RESCUE_RERUN_FILE"
_OVERRULED = ("init", "spawn", "connect_grpc", "serve_grpc", "save", "disconnect")
_PATIENCE_S = 1.5

_flushes: list[Callable[[], None]] = []


def join_recording(rerun: Any, session: Session, recording_id: str, file: str = "") -> None:
    """With an id, log to the open viewer. With a file, log to that too."""
    rerun.init(APPLICATION, recording_id=recording_id or None, send_properties=False)
    sinks = [rerun.GrpcSink()] if recording_id else []
    rerun.set_sinks(*sinks, *([rerun.FileSink(file)] if file else []))
    stream, log = rerun.get_global_data_recording(), rerun.log

    @wraps(log)
    def log_now(*arguments: object, **options: object) -> None:
        stream.set_time(TIMELINE, duration=session.tick * TICK_MS / 1000)  # each thread has its own
        log(*arguments, **options)

    vars(rerun).update(dict.fromkeys(_OVERRULED, lambda *arguments, **options: None), log=log_now)
    _flushes.append(lambda: stream.flush(timeout_sec=_PATIENCE_S))


def flush_drawings() -> None:
    """Call this before the process ends without its clean-up."""
    for flush in _flushes:
        with suppress(RuntimeError):  # the viewer was closed
            flush()
