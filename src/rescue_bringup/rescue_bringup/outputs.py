"""Keeps what a command writes from destroying anything, and explains a full disk."""

import errno
import os
import re
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from rescue_core.errors import InputError

NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_HEAD_BYTES = 8_000_000  # all of the largest field, whose keys may come in any order


class Kind(NamedTuple):
    """A kind of file that we write. It is known by its content, since any name may be given."""

    name: str
    start: str  # a regular expression


PAGE = Kind("a web page", r"(?i)<(!doctype html|html)")
DRAWING = Kind("an SVG drawing", r"(<\?xml.*?)?<svg")
RESULT = Kind("a match's result", r'\{.*"(league|fingerprint)"')
RESULTS = Kind("a bench's results", r'\[\s*(\]|\{.*"(league|fingerprint)")')
SAVED_RUN = Kind("a saved run", r'\{\s*"format".*"saved"')
MODEL = Kind("an ONNX model", r"\x08.[\x12\x1a\x22\x28\x32\x3a]")  # its version, then a field
RERUN = Kind("a Rerun recording", "RRF")
LOG = Kind("a log", "")
WORLDS = {
    "simulation": Kind("a Webots world", "#VRML"),
    "maze": Kind("a Maze field", r'\{.*"cells"'),
}


def check_output(
    path: Path, kind: Kind, inputs: Iterable[Path] = (), option: str = "--out"
) -> None:
    """Refuse, before the work is done, to replace an input or a file of another kind."""
    try:
        if path.is_dir() or path.name == "..":
            raise InputError(f"{path}: cannot be written: it is a folder; name a file")
        check_not_an_input(path, inputs)
        folder = next(parent for parent in path.absolute().parents if parent.exists())
        if not (folder.is_dir() and os.access(folder, os.W_OK)):
            raise InputError(f"{path}: cannot be written: {folder} is not a writable folder")
        if path.exists() and not (path.is_file() and _is_of(kind, path)):
            raise InputError(
                f"{path}: not replaced, as it is not {kind.name}; give another {option}"
            )
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}") from None


def check_not_an_input(path: Path, inputs: Iterable[Path]) -> None:
    """Compare the files themselves, since a link or another spelling may lead to the same one."""
    for given in inputs:
        real = Path(os.path.realpath(given))
        if any(_is_same(path, place) for place in (real, *real.parents)):
            raise InputError(f"{path}: not replaced, as this command reads {given}")


def _is_same(one: Path, other: Path) -> bool:
    try:
        return one.samefile(other)
    except OSError:
        return False


def _is_of(kind: Kind, path: Path) -> bool:
    """An empty file is of every kind, and so is one that a power cut left full of zeros."""
    with path.open("rb") as file:
        head = file.read(_HEAD_BYTES).replace(b"\0", b"")  # which also makes UTF-16 readable
    text = head.lstrip(b"\xef\xbb\xbf\xfe\xff \t\r\n").decode("latin-1")
    return not text or bool(re.match(kind.start, text, re.DOTALL))


@contextmanager
def claimed(folder: Path) -> Iterator[None]:
    """Keep other commands out of a folder. The claim ends with the process, however that ends."""
    try:
        if sys.platform == "win32":  # it cannot open a folder
            descriptor = os.open(folder / ".claim", os.O_CREAT | os.O_RDWR | os.O_TEMPORARY)
        else:
            descriptor = os.open(folder, os.O_RDONLY)
    except OSError as error:
        raise InputError(f"{folder}: cannot be used as a folder: {error.strerror}") from None
    try:
        try:
            _lock(descriptor)
        except (BlockingIOError, PermissionError):
            raise InputError(f"{folder}: in use by another run; choose another folder") from None
        except OSError:
            pass  # some network drives have no locks
        yield
    finally:
        os.close(descriptor)


@contextmanager
def filled_at_once(folder: Path) -> Iterator[Path]:
    """Yield a draft, whose files move into a new or empty folder only if all goes well."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if any(folder.iterdir()):
            raise InputError(f"{folder}: not used, as it is not empty; give another --out")
        draft = tempfile.TemporaryDirectory(prefix="unfinished-", dir=folder)
    except OSError as error:
        raise InputError(f"{folder}: cannot be used as a folder: {error.strerror}") from None
    with draft as name:
        yield Path(name)
        for path in list(Path(name).iterdir()):
            path.rename(folder / path.name)


def _lock(descriptor: int) -> None:
    if sys.platform == "win32":
        import msvcrt

        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
    else:
        import fcntl

        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)


@contextmanager
def scratch_folder() -> Iterator[Path]:
    try:
        scratch = tempfile.TemporaryDirectory()
    except OSError as error:
        raise no_scratch_room(error) from None
    with scratch as name:
        yield Path(name)


def no_scratch_room(error: OSError) -> InputError:
    where = tempfile.tempdir or "TMPDIR"
    advice = "free some space, or set TMPDIR to another folder"
    return InputError(f"{where}: the temporary folder has no room ({error.strerror}); {advice}")
