"""What a node remembers of a run, so that a crash or a power cycle does not end it."""

import json
import logging
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

from rescue_core.errors import InputError
from rescue_core.files import read_json, write_text

FORMAT = 1  # each file's first
FOLDER_HELP = "Where the run is saved, to resume after a crash; empty to save nothing."
_LIMIT_BYTES = 2_000_000

Content = TypeVar("Content")
_log = logging.getLogger(__name__)
_writing: dict[Path, Future[None]] = {}  # the newest save of each file


class RunFile:
    """A fault here is logged and no more: a robot that cannot remember can still drive."""

    def __init__(
        self, folder: str, name: str, migrations: Sequence[Callable[[Any], Any]] = ()
    ) -> None:
        """Each migration turns what one format saved into what the next one does."""
        self._migrations, self._format = migrations, FORMAT + len(migrations)
        self._path = Path(folder).expanduser() / f"{name}.json" if folder else None
        self._writer = ThreadPoolExecutor(max_workers=1)

    @property
    def is_kept(self) -> bool:
        return self._path is not None

    def save(self, run: int, content: Any) -> None:
        """Return once it is on the disk."""
        self.save_soon(run, content)
        self._wait_for_disk()

    def save_soon(self, run: int, content: Any) -> None:
        """Return at once, as an SD card can take longer than a tick. Only the newest save waits."""
        if self._path:
            text = json.dumps({"format": self._format, "run": run, "saved": content})
            if self._path in _writing:
                _writing[self._path].cancel()
            _writing[self._path] = self._writer.submit(_write, self._path, text)

    def load(self, parse: Callable[[Any], Content], run: int | None = None) -> Content | None:
        """Return what was saved, unless it belongs to another run than the one asked for."""
        self._wait_for_disk()
        if not (self._path and self._path.exists()):
            return None
        try:
            document = read_json(self._path, _LIMIT_BYTES)
            if document["format"] not in range(FORMAT, self._format + 1):
                raise InputError(f"{self._path}: format {document['format']}, not {self._format}")
            saved = document["saved"]
            for migrate in self._migrations[document["format"] - FORMAT :]:
                saved = migrate(saved)
            return parse(saved) if run in (None, document["run"]) else None
        except InputError as error:
            _log.warning("%s; starting without it", error)
        except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
            _log.warning("%s: not a saved run; starting without it", self._path)
        return None

    def _wait_for_disk(self) -> None:
        if self._path in _writing:
            _writing.pop(self._path).result()


def _write(path: Path, text: str) -> None:
    try:
        write_text(path, text)
    except InputError as error:
        _log.warning("%s; this run cannot be resumed", error)
