"""Frames on the wire: a body and its CRC-32, stuffed with COBS, between two zero bytes."""

import zlib

_CRC_BYTES = 4
_LONGEST_BYTES = 254  # COBS needs no more than its one extra byte up to here


def framed(body: bytes) -> bytes:
    """COBS: each zero is replaced by the distance to the next one."""
    runs = (body + _crc_of(body)).split(b"\0")
    return b"\0" + b"".join(bytes([len(run) + 1]) + run for run in runs) + b"\0"


class FrameReader:
    """Finds frames in a stream of bytes. After any noise it is in step again at the next zero."""

    def __init__(self) -> None:
        self._unfinished = b""
        self.good_frames = self.bad_frames = 0

    def feed(self, data: bytes) -> list[bytes]:
        """Return the body of each true frame that these bytes complete."""
        *pieces, unfinished = (self._unfinished + data).split(b"\0")
        self._unfinished = unfinished[: _LONGEST_BYTES + 1]
        found = [_body_of(piece) for piece in pieces if piece]
        bodies = [body for body in found if body]
        self.good_frames += len(bodies)
        self.bad_frames += len(found) - len(bodies)
        return bodies


def _body_of(piece: bytes) -> bytes | None:
    plain, zero_at = bytearray(piece), 0
    while zero_at < len(piece):
        plain[zero_at] = 0
        zero_at += piece[zero_at]
    body, crc = bytes(plain[1:-_CRC_BYTES]), plain[-_CRC_BYTES:]
    return body if zero_at == len(piece) <= _LONGEST_BYTES and crc == _crc_of(body) else None


def _crc_of(body: bytes) -> bytes:
    return zlib.crc32(body).to_bytes(_CRC_BYTES, "little")
