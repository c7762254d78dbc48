"""Runs the controller's file as the main module, and tells the simulator how it ends."""

from __future__ import annotations

import atexit
import faulthandler
import os
import random
import signal
import sys
import threading
import traceback
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import Any

from ..lacking import NotSimulated
from ..session import Session
from .drawing import FILE_VARIABLE, RECORDING_VARIABLE, flush_drawings, join_recording
from .imports import after_loading, watch_imports
from .remote import RemoteLink
from .terminal import typed_lines
from .windows import WINDOWS_VARIABLE, hide_windows, show_windows

_NOT_THE_TEAMS = (sys.prefix + os.sep, sys.base_prefix + os.sep, str(Path(__file__).parents[1]))


def run(requests_fd: int, replies_fd: int, seed: int, script: str) -> None:
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace", line_buffering=True)  # type: ignore[union-attr]
    faulthandler.enable()
    if sys.platform != "win32":
        faulthandler.register(signal.SIGUSR1, chain=True)  # says where it was, and ends it
    link = RemoteLink(requests_fd, replies_fd)
    session = Session.joined = Session(link)
    sys.stdin = typed_lines(link.read_line)
    recording_id, file = (os.environ.pop(name, "") for name in (RECORDING_VARIABLE, FILE_VARIABLE))

    def on_import(spec: ModuleSpec) -> None:
        if spec.name == "cv2":
            after_loading(spec, show_windows if os.environ.get(WINDOWS_VARIABLE) else hide_windows)
        if spec.name == "rerun" and (recording_id or file):
            after_loading(spec, lambda rerun: join_recording(rerun, session, recording_id, file))
        if spec.origin and _is_the_teams(spec.origin):
            link.tell("imported", os.path.realpath(spec.origin))

    def on_thread_error(crash: Any) -> None:
        if crash.exc_type is not SystemExit:
            print_thread_error(crash)
            link.tell("crashed", _in_words(crash.exc_value))

    def leave() -> None:
        link.tell("leave", session.take_unsent()[1])  # Webots too sends the last packets

    watch_imports(on_import)
    print_thread_error, threading.excepthook = threading.excepthook, on_thread_error
    atexit.register(leave)
    random.seed(seed)
    try:
        _run_as_main(script)
    except SystemExit:
        raise
    except BaseException as error:
        trace = error.__traceback__
        while trace and trace.tb_frame.f_code.co_filename == __file__:
            trace = trace.tb_next
        sys.stdout.flush()
        traceback.print_exception(type(error), error, trace)
        link.tell("crashed", _in_words(error))
        leave()
        flush_drawings()
        os._exit(1)  # without waiting for its threads


def _run_as_main(script: str) -> None:
    sys.argv = [script]
    sys.path.insert(0, str(Path(script).resolve().parent))
    main = sys.modules["__main__"] = ModuleType("__main__")
    main.__file__ = script
    exec(compile(Path(script).read_bytes(), script, "exec", dont_inherit=True), vars(main))


def _is_the_teams(file: str) -> bool:
    return not (file.startswith((*_NOT_THE_TEAMS, "<")) or f"-packages{os.sep}" in file)


def _in_words(error: BaseException) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    places = [(frame.filename, frame.lineno) for frame in frames if _is_the_teams(frame.filename)]
    if isinstance(error, SyntaxError) and error.filename:
        places.append((error.filename, error.lineno))
    place = f" at {Path(places[-1][0]).name} line {places[-1][1]}" if places else ""
    if isinstance(error, NotSimulated):
        return f"used {error}{place}, which this simulator lacks"
    if type(error).__name__ == "BdbQuit":
        return f"was quit in the debugger{place}"
    detail = error.msg if isinstance(error, SyntaxError) else error
    return f"crashed{place} with {type(error).__name__}: {detail}".rstrip(": ")
