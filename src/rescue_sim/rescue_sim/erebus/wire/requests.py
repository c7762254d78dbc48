"""Reads a request: its size, the step in ms, and a block of commands for each device with news."""

import struct
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

ROBOT = "Robot"
_LIMIT_BYTES = 4_000_000
SIZE = struct.Struct("<i")  # opens a request, and counts itself; 0 closes the link

_LEAST_BYTES = 8
_ENABLE = {1: ("enable", "H")}
# By kind of device, each code's name and the layout of its fields. A layout that ends in * is
# followed by as many bytes as its last number says. Any other code ends its block.
_COMMANDS: dict[str, dict[int, tuple[str, str]]] = {
    ROBOT: {
        30: ("print", "BI*"),
        31: ("batterySensorEnable", "H"),
        34: ("keyboard", "H"),
        35: ("joystick", "H"),
        36: ("mouse", "H"),
        37: ("custom_data", "H*"),
        38: ("leave", ""),
        46: ("getUrdf", "H*"),
        81: ("window", "i*"),
    },
    "Motor": {
        1: ("position", "d"),
        2: ("speed", "d"),
        3: ("setAvailableTorque", "d"),
        4: ("setTorque", "d"),
        5: ("enableTorqueFeedback", "H"),
        6: ("setAcceleration", "d"),
        7: ("setControlPID", "3d"),
        8: ("partner", "H"),
    },
    "PositionSensor": _ENABLE | {2: ("partner", "H")},
    "Camera": _ENABLE
    | {
        4: ("zoom", "d"),
        5: ("setFocalDistance", "d"),
        6: ("setExposure", "d"),
        10: ("recognitionEnable", "H"),
        11: ("enableRecognitionSegmentation", "B"),
    },
    "Lidar": _ENABLE | {16: ("frequency", "d"), 17: ("points_on", ""), 18: ("points_off", "")},
    "Emitter": {0: ("send", "idi*"), 1: ("channel", "i"), 2: ("setRange", "d")},
    "Receiver": _ENABLE | {2: ("channel", "i")},
    "LED": {1: ("light", "i")},
}


class Malformed(ValueError):
    """Its text completes the sentence "The controller sent ..."."""


class Command(NamedTuple):
    tag: int
    name: str  # one in camelCase is a call of Webots' API that the simulator lacks
    fields: tuple[Any, ...]


def size_of(start: bytes | bytearray) -> int:
    """Return the size that a request's first four bytes give."""
    size: int = SIZE.unpack_from(start)[0]
    if size and not _LEAST_BYTES <= size <= _LIMIT_BYTES:
        raise Malformed(
            f"a request of {size:,} bytes; {_LEAST_BYTES} to {_LIMIT_BYTES:,} are allowed"
        )
    return size


def parse(request: bytes, kinds: Sequence[str]) -> tuple[int, list[Command]]:
    """Return the step in ms, and the commands. `kinds` has the class of each tag's device."""
    reader = _Reader(request)
    size, step_ms = reader.take("iI")
    if size != len(request):
        raise Malformed(f"a request of {len(request)} bytes that claims to have {size}")
    commands: list[Command] = []
    while reader.has_more:
        tag, block = reader.take("Hi*")
        if tag >= len(kinds):
            raise Malformed(f"a command for device {tag}, but the last is {len(kinds) - 1}")
        commands += _commands_in(_Reader(block), tag, kinds[tag])
    return step_ms, commands


def _commands_in(block: "_Reader", tag: int, kind: str) -> Iterator[Command]:
    known = _COMMANDS.get(kind, _ENABLE)
    while block.has_more:
        (code,) = block.take("H" if kind == "Motor" else "B")
        if code not in known:
            return
        name, layout = known[code]
        yield Command(tag, name, block.take(layout))


class _Reader:
    def __init__(self, data: bytes) -> None:
        self._data, self._at = data, 0

    @property
    def has_more(self) -> bool:
        return self._at < len(self._data)

    def take(self, layout: str) -> tuple[Any, ...]:
        numbers = f"<{layout.removesuffix('*')}"
        fields = struct.unpack(numbers, self._bytes(struct.calcsize(numbers)))
        return (*fields[:-1], self._bytes(fields[-1])) if layout.endswith("*") else fields

    def _bytes(self, count: int) -> bytes:
        if not 0 <= count <= len(self._data) - self._at:
            raise Malformed("a request with a part that does not fit into it")
        self._at += count
        return self._data[self._at - count : self._at]
