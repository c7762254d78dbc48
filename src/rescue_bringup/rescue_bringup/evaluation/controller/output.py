"""Keeps what a controller prints, within a bound."""

import logging
from collections.abc import Callable
from pathlib import Path

from rescue_core.errors import InputError

HEAD_BYTES = 4_000_000  # written as it comes, so that the file can be followed
TAIL_BYTES = 1_000_000
EXCERPT_BYTES = 20_000

_log = logging.getLogger(__name__)


class OutputLog:
    """A file with the start and the end of the output."""

    def __init__(self, path: Path, on_output: Callable[[bytes], None] | None = None) -> None:
        self._on_output = on_output
        try:
            self._file = path.open("wb", buffering=0)
        except OSError as error:
            raise InputError(f"{path}: cannot be written: {error.strerror}") from None
        self._total_bytes = 0
        self._tail = bytearray()

    @property
    def excerpt(self) -> str:
        """The last of the output, as text."""
        return self._tail[-EXCERPT_BYTES:].decode(errors="replace")

    def add(self, data: bytes) -> None:
        if self._total_bytes < HEAD_BYTES:
            self._write(data[: HEAD_BYTES - self._total_bytes])
        self._total_bytes += len(data)
        self._tail += data
        del self._tail[:-TAIL_BYTES]
        if self._on_output:
            self._on_output(data)

    def close(self) -> None:
        unwritten = self._total_bytes - HEAD_BYTES
        if unwritten > TAIL_BYTES:
            self._write(f"\n[{unwritten - TAIL_BYTES:,} bytes left out]\n".encode())
        if unwritten > 0:
            self._write(self._tail[-unwritten:])
        self._file.close()

    def _write(self, data: bytes | bytearray) -> None:
        """A full disk ends the log, and not the match."""
        try:
            if not self._file.closed:
                self._file.write(data)
        except OSError as error:
            _log.error("%s: the log stops here: %s", self._file.name, error.strerror)
            self._file.close()
