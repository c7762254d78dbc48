"""The packets of Erebus 26. The referee tells their kinds apart by length alone."""

import struct
from collections.abc import Sequence
from typing import NamedTuple

ASK_STATUS = b"G"
LACK_OF_PROGRESS = b"L"  # both the request and the referee's notice
SCORE_MAP = b"M"
EXIT = b"E"

_REPORT = struct.Struct("<iic")
_MAP_SHAPE = struct.Struct("<ii")
_STATUS = struct.Struct("<c3xfii")
_CM_PER_M = 100


class Status(NamedTuple):
    score: float
    game_time_left_s: float
    real_time_left_s: float


def report_packet(x_m: float, y_m: float, code: str) -> bytes:
    """Claim the token at a point of the map frame, whose y is Webots' -z."""
    return _REPORT.pack(round(x_m * _CM_PER_M), round(-y_m * _CM_PER_M), code.encode("ascii"))


def map_packet(rows: int, columns: int, cells: Sequence[str]) -> bytes:
    return _MAP_SHAPE.pack(rows, columns) + ",".join(cells).encode()


def read_status(packet: bytes) -> Status | None:
    """Return the status in a packet, or None if it is of another kind."""
    if len(packet) != _STATUS.size or not packet.startswith(ASK_STATUS):
        return None
    return Status(*map(float, _STATUS.unpack(packet)[1:]))
