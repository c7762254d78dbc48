"""Reads a serialized message's stamp, without the cost of unpacking the rest."""

import struct

_ENCAPSULATION_BYTES = 4  # its second byte is 1 for little-endian
_NS_PER_MS = 1_000_000


def stamp_ms_of(data: bytes) -> int:
    """The message must begin with a header."""
    layout = "<iI" if data[1] & 1 else ">iI"
    seconds, nanoseconds = struct.unpack_from(layout, data, _ENCAPSULATION_BYTES)
    return int(seconds * 1000 + nanoseconds // _NS_PER_MS)
