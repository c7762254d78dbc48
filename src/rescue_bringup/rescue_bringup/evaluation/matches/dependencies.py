"""Sums up what a result depends on besides its options: code, libraries and a team's files."""

import hashlib
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any

from rescue_bringup.evaluation.controller.sources import digest_of
from rescue_bringup.node_lists.parameters import Parameters
from rescue_core.own_code import is_the_teams, project_folders

_LIST_LIBRARIES = """import fnmatch, os, platform, sys
print(sys.version, platform.machine())
for folder in filter(os.path.isdir, sys.path):  # a library has an entry like numpy-2.4.6.dist-info
    print(*map(ascii, fnmatch.filter(os.listdir(folder), "*-info")), sep="\\n")"""
_NOT_DATA = ("/dev/", "/proc/", "/sys/")
_CACHES = (".pyc", ".nbi", ".nbc")  # Python's and Numba's

_open_lists: list[dict[str, str]] = []


def content_digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


@cache
def code_digest() -> list[str]:
    """Hash the code and the models, so that an edit to either makes old results stale."""
    files = (path for folder in project_folders() for path in sorted(folder.rglob("*")))
    return [content_digest(path) for path in files if path.suffix in (".py", ".onnx")]


@cache
def libraries_of(python: str) -> list[bytes]:
    """Return an interpreter's version, and that of each library that it has."""
    command = [python, "-c", _LIST_LIBRARIES]
    return sorted({*subprocess.run(command, input=b"", capture_output=True).stdout.splitlines()})


def named_files(parameters: Parameters) -> list[str]:
    """Hash the team's model and the modules of its classes, once all have been checked."""
    files = [values.get("letter_model") for values in parameters.values()]
    for values, key in product(parameters.values(), ("strategy", "letter_reader")):
        name, _, class_name = values.get(key, "").partition(":")
        if class_name:
            files.append(sys.modules[name.removesuffix(".py")].__file__)
    return [content_digest(Path(file)) for file in files if file and Path(file).is_file()]


@contextmanager
def teams_files() -> Iterator[dict[str, str]]:
    """Hash each of the team's modules and data files that this process uses meanwhile.

    Only a run shows what a strategy imports and reads. A file is hashed at its first use, so an
    edit during the match counts as a change, and so does a file that was sought in vain.
    """
    _listen()
    digests: dict[str, str] = {}
    _open_lists.append(digests)
    try:
        yield digests
        for name, module in [*sys.modules.items()]:  # these may have been imported earlier
            if name not in ("__main__", "__mp_main__"):
                _note(getattr(module, "__dict__", {}).get("__file__"))
    finally:
        _open_lists.pop()


@cache
def _listen() -> None:
    sys.addaudithook(_hear)  # Python has no way to remove it, so it is added only once


def _hear(event: str, arguments: tuple[Any, ...]) -> None:
    if event == "exec":  # an import, even if it is the cached .pyc file that gets opened
        _note(getattr(arguments[0], "co_filename", None))
    elif event == "open" and not arguments[2] & (os.O_WRONLY | os.O_RDWR):
        _note(arguments[0])


def _note(name: object) -> None:
    if not (_open_lists and isinstance(name, str | os.PathLike)) or str(name).startswith("<"):
        return
    file, digests = str(Path(name).absolute()), _open_lists[-1]
    if file in digests or file.startswith(_NOT_DATA) or file.endswith(_CACHES):
        return
    if is_the_teams(file) and not os.path.isdir(file):  # noqa: PTH112 (never raises)
        digests[file] = ""  # first, since hashing opens it again
        digests[file] = digest_of(Path(file))
