"""Writes an MCAP file, as https://mcap.dev/spec describes it.

rosbags can write one too, but offers no way to put what it has so far on the disk.
"""

import struct
import sys
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from enum import IntEnum
from struct import pack
from typing import BinaryIO

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

MAGIC = b"\x89MCAP0\r\n"
RECORD = struct.Struct("<BQ")  # opcode and length
_MESSAGE = struct.Struct("<BQHIQQ")  # a record, its channel, its number and two times


class Op(IntEnum):
    HEADER, FOOTER, SCHEMA, CHANNEL, MESSAGE, CHUNK, MESSAGE_INDEX, CHUNK_INDEX = range(1, 9)
    STATISTICS, METADATA, METADATA_INDEX, SUMMARY_OFFSET, DATA_END = range(11, 16)


class McapWriter:
    """Add the channels, then the chunks, and finish. Nothing is written before the first chunk."""

    def __init__(self, file: BinaryIO) -> None:
        self.counts: Counter[int] = Counter()  # by channel
        self.span_ns: tuple[int, int] | None = None
        self._file = file
        self._schemas: dict[str, int] = {}
        self._summary: dict[Op, list[bytes]] = {
            op: [] for op in (Op.SCHEMA, Op.CHANNEL, Op.CHUNK_INDEX, Op.METADATA_INDEX)
        }

    def add_channel(self, topic: str, kind: str, definition: str, notes: Mapping[str, str]) -> int:
        """Return its number."""
        if kind not in self._schemas:
            self._schemas[kind] = len(self._schemas) + 1
            fields = pack("<H", self._schemas[kind]), _texts(kind, "ros2msg", definition)
            self._summarise(Op.SCHEMA, *fields)
        number = len(self._summary[Op.CHANNEL]) + 1
        numbers = pack("<HH", number, self._schemas[kind])
        self._summarise(Op.CHANNEL, numbers, _texts(topic, "cdr"), _map(notes))
        return number

    def add_chunk(self, messages: Sequence[tuple[int, int, bytes]]) -> None:
        """Write each channel, time in ns and content, compressed together and with an index."""
        if not self._file.tell():
            header = MAGIC, _record(Op.HEADER, _texts("ros2", "rcj-rescue"))
            self._file.writelines([*header, *self._summary[Op.SCHEMA], *self._summary[Op.CHANNEL]])
        if not messages:
            return
        plain, places = bytearray(), defaultdict(list)
        for channel, time_ns, data in messages:
            places[channel].append(pack("<QQ", time_ns, len(plain)))
            size = _MESSAGE.size - RECORD.size + len(data)
            plain += _MESSAGE.pack(Op.MESSAGE, size, channel, 0, time_ns, time_ns) + data
        times_ns = [time_ns for _, time_ns, _ in messages]
        span, packed = pack("<QQ", min(times_ns), max(times_ns)), zstd.compress(plain)
        about = pack("<QI", len(plain), 0), _texts("zstd"), pack("<Q", len(packed))
        start = self._write(Op.CHUNK, span, *about, packed)
        end, offsets = self._file.tell(), b""
        for channel, entries in places.items():
            at = self._write(Op.MESSAGE_INDEX, pack("<H", channel), _sized(b"".join(entries)))
            offsets += pack("<HQ", channel, at)
            self.counts[channel] += len(entries)
        where = (
            pack("<QQ", start, end - start),
            _sized(offsets),
            pack("<Q", self._file.tell() - end),
        )
        sizes = pack("<QQ", len(packed), len(plain))
        self._summarise(Op.CHUNK_INDEX, span, *where, _texts("zstd"), sizes)
        times_ns += self.span_ns or ()
        self.span_ns = min(times_ns), max(times_ns)

    def finish(self, name: str, metadata: Mapping[str, str]) -> None:
        at = self._write(Op.METADATA, _texts(name), _map(metadata))
        self._summarise(Op.METADATA_INDEX, pack("<QQ", at, self._file.tell() - at), _texts(name))
        self._write(Op.DATA_END, pack("<I", 0))
        summary_at, groups = self._file.tell(), []
        for op, records in (self._summary | {Op.STATISTICS: [self._statistics()]}).items():
            if group := b"".join(records):
                groups.append(pack("<BQQ", op, self._file.tell(), len(group)))
                self._file.write(group)
        offsets_at = self._file.tell()
        for group in groups:
            self._write(Op.SUMMARY_OFFSET, group)
        self._write(Op.FOOTER, pack("<QQI", summary_at, offsets_at, 0))
        self._file.write(MAGIC)

    def _statistics(self) -> bytes:
        schemas, channels, chunks, metadata = map(len, self._summary.values())
        totals = pack("<QHIIII", self.counts.total(), schemas, channels, 0, metadata, chunks)
        counts = b"".join(pack("<HQ", n, self.counts[n]) for n in range(1, channels + 1))
        return _record(Op.STATISTICS, totals, pack("<QQ", *self.span_ns or (0, 0)), _sized(counts))

    def _summarise(self, op: Op, *fields: bytes) -> None:
        self._summary[op].append(_record(op, *fields))

    def _write(self, op: Op, *fields: bytes) -> int:
        """Return where the record begins."""
        at = self._file.tell()
        self._file.write(_record(op, *fields))
        return at


def _record(op: Op, *fields: bytes) -> bytes:
    return b"".join([RECORD.pack(op, sum(map(len, fields))), *fields])


def _sized(data: bytes) -> bytes:
    return pack("<I", len(data)) + data


def _texts(*texts: str) -> bytes:
    return b"".join(_sized(text.encode()) for text in texts)


def _map(entries: Mapping[str, str]) -> bytes:
    return _sized(b"".join(_texts(*entry) for entry in entries.items()))
