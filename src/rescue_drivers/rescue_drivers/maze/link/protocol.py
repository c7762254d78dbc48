"""What the link's frames hold. The other end is firmware/RescueLink/src/RescueLink.cpp."""

import struct
from collections.abc import Sequence
from typing import NamedTuple

VERSION = 1  # the first byte of a body, in every version
MOTOR_PORTS = 4
FULL_SCALE = 0xFFFF  # as an age it means no reading, and as a range nothing in range

# Where each reading stands in a report. Range sensors and cameras add their number.
WHEELS, RANGES, ATTITUDE, FLOOR, SWITCH, BATTERY, CAMERAS = 0, 1, 9, 10, 11, 12, 13

_READINGS, _HELLO, _ORDERS = 1, 2, 3
_HEAD = struct.Struct("<BBBIHB")
_VALUES = ("4i", *"H" * 8, "3h", "4H", "B", "H", *["b?4B"] * 2)
_LAYOUTS = [struct.Struct(f"<H{values}") for values in _VALUES]  # each begins with its age
_REPORT_BYTES = _HEAD.size + sum(layout.size for layout in _LAYOUTS)
_SIDES = {"left": 1, "right": 2}


class Report(NamedTuple):
    session: int  # 0 until the microcontroller has heard a hello
    pi_ms: int  # when it was sent, by the Pi's clock
    own_ms: int  # the same by the microcontroller's clock, which wraps at 16 bits
    kits_dropped: int  # in this session
    readings: list[tuple[int, ...]]  # each one's age in ms, and then its values


def report_from(body: bytes) -> Report | None:
    if len(body) != _REPORT_BYTES or body[:2] != bytes([VERSION, _READINGS]):
        return None
    readings, at = [], _HEAD.size
    for layout in _LAYOUTS:
        readings.append(layout.unpack_from(body, at))
        at += layout.size
    session, pi_ms, own_ms, kits_dropped = _HEAD.unpack_from(body)[2:]
    return Report(session, pi_ms, own_ms, kits_dropped, readings)


def hello(session: int, pi_ms: int) -> bytes:
    return struct.pack("<BBBI", VERSION, _HELLO, session, pi_ms % 2**32)


def orders(
    session: int, pi_ms: int, counts_per_s: Sequence[float], light: bool, kits: int, side: str
) -> bytes:
    head = VERSION, _ORDERS, session, pi_ms % 2**32
    return struct.pack("<BBBI4f?BB", *head, *counts_per_s, light, kits, _SIDES[side])
