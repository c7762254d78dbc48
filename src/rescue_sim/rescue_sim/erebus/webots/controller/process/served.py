"""Joins the match of `rescue serve` by Webots' own protocol, which `erebus/wire/` describes."""

from __future__ import annotations

import atexit
import importlib
import io
import os
import re
import socket
import struct
import sys
import time
from contextlib import suppress
from struct import pack
from types import ModuleType
from typing import Any

from ..session import REFEREE_CHANNEL, ROBOT_NAME, TICK_MS, Port, Session, warn
from .drawing import join_recording
from .imports import after_loading, watch_imports

NODE_TYPES = {
    "Robot": 34,
    "Accelerometer": 35,
    "Camera": 38,
    "DistanceSensor": 42,
    "Emitter": 43,
    "GPS": 44,
    "Gyro": 45,
    "InertialUnit": 46,
    "LED": 47,
    "Lidar": 48,
    "PositionSensor": 52,
    "Receiver": 56,
    "Motor": 57,
}
_KINDS = {number: kind for kind, number in NODE_TYPES.items()}
# The layout of each kind's description, and the facts in it. "-" is one that we do not need.
_OPTICS = "- width_px height_px fov_rad near_m -"
_FACTS = {
    "Motor": ("i11di", "- - - max_speed_rad_s"),
    "PositionSensor": ("i", ""),
    "GPS": ("i", ""),
    "InertialUnit": ("d4s", ""),
    "Gyro": ("", ""),
    "Accelerometer": ("", ""),
    "DistanceSensor": ("i3d", "- - max_value"),
    "Camera": ("IHHdd?dd??5d", f"{_OPTICS} min_fov_rad max_fov_rad"),
    "Lidar": ("IHHdd?dH5d", "- rays - fov_rad min_m - max_m layers - - - vertical_fov_rad"),
    "Emitter": ("ii3di", "- channel"),
    "Receiver": ("iii", "- channel"),
}
_HAVE_TABLES = ("Gyro", "Accelerometer", "DistanceSensor")
_SAMPLES = {"GPS": "7d", "InertialUnit": "4d", "Gyro": "3d", "Accelerometer": "3d"}
_QUIT = 2
_ATTEMPTS = 50  # one a second, as Webots' library makes


def join_served_match() -> Session:
    """Connect to `WEBOTS_CONTROLLER_URL`, or else to this computer's port 1234."""
    url = os.environ.get("WEBOTS_CONTROLLER_URL") or "tcp://127.0.0.1:1234"
    address = re.fullmatch(r"tcp://([\w.-]+):(\d{1,5})(/.*)?", url.strip())
    if not address or int(address[2]) > 0xFFFF:
        sys.exit(f"WEBOTS_CONTROLLER_URL={url}: expected tcp://HOST:PORT/{ROBOT_NAME}")
    for attempt in range(_ATTEMPTS):
        try:
            link = _WireLink(socket.create_connection((address[1], int(address[2]))))
        except OSError:
            if not attempt:
                warn(f"no match waits at {url}; start one with `rescue serve`. Still trying")
            time.sleep(1)
        else:
            atexit.register(link.leave)
            if link.recording_id:
                _join_viewer(link.session, link.recording_id)
            return link.session
    sys.exit(f"No match waits at {url}.")


def _join_viewer(session: Session, recording_id: str) -> None:
    def join(rerun: ModuleType) -> None:
        join_recording(rerun, session, recording_id)

    if "rerun" in sys.modules:
        join(sys.modules["rerun"])
    else:
        watch_imports(lambda spec: after_loading(spec, join) if spec.name == "rerun" else None)


class _WireLink:
    """A `Link` that sends each step's settings, and keeps the samples that come back."""

    def __init__(self, link: socket.socket) -> None:
        link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        link.sendall(f"CTR\nRobot-Name: {ROBOT_NAME}".encode())
        if link.recv(10) != b"CONNECTED":
            link.close()
            raise ConnectionRefusedError
        self._socket, self._answers = link, link.makefile("rb")
        self._goes_on, self._tick = True, 0
        self._settings: dict[tuple[str, str], object] = {}  # as last sent
        self._samples: dict[str, Any] = {}
        self._devices = self._read_configuration(self._ask(0, b""))
        self.session = Session(self)
        self._ports = dict(enumerate(self.session.ports.values(), 1))

    def describe(self) -> dict[str, dict[str, Any]]:
        return self._devices

    def advance(
        self, ticks: int, orders: dict[str, tuple[float, float]], packets: list[bytes]
    ) -> tuple[int, bool, list[bytes]]:
        if not self._goes_on:  # as in Webots, the step after -1 ends the program
            sys.exit(0)
        records = self._ask(ticks * TICK_MS, self._blocks(orders, packets))
        self._tick += ticks
        replies = []
        while head := records.read(3):
            tag, code = struct.unpack("<HB", head)
            if (tag, code) == (0, _QUIT):
                self._goes_on = False
            elif tag == 0:
                _take(records, "d")  # the time
            elif self._ports[tag].values["kind"] == "Receiver":
                replies.append(records.read(_take(records, "i4di")[-1]))
            else:
                self._samples[self._ports[tag].name] = _sample(self._ports[tag], records)
        return self._tick, self._goes_on, replies

    def measure(self, name: str, tick: int, fov_rad: float | None = None) -> Any:
        return self._samples.get(name)

    def encode(self, name: str, image: bytes, suffix: str, quality: int) -> bytes:
        try:
            picture: Any = importlib.import_module("PIL.Image")
        except ImportError:
            raise ValueError("under `rescue serve` this needs `pip install pillow`") from None
        size_px, file = (
            [self._devices[name][key] for key in ("width_px", "height_px")],
            io.BytesIO(),
        )
        rgb = picture.frombytes("RGB", size_px, image, "raw", "BGRX")
        rgb.save(file, "PNG" if suffix.lower() == ".png" else "JPEG", quality=min(quality, 100))
        return file.getvalue()

    def leave(self) -> None:
        """Send the last packets, and say goodbye."""
        with suppress(OSError), self._socket, self._answers:
            if self._goes_on:
                goodbye = pack("<HiB", 0, 1, 38)
                self._ask(0, goodbye + self._blocks({}, self.session.take_unsent()[1]))
            self._socket.sendall(bytes(4))

    def _blocks(self, orders: dict[str, tuple[float, float]], packets: list[bytes]) -> bytes:
        blocks = b""
        for tag, port in self._ports.items():
            commands, values = b"", port.values
            if self._is_news(port, "order", orders.get(port.name)):
                commands += pack("<HdHd", 1, orders[port.name][0], 2, orders[port.name][1])
            if self._is_news(port, "period", (port.period_ms, port.enabled_tick), (0, 0)):
                commands += pack("<BH", 1, min(port.period_ms, 0xFFFF))
            if self._is_news(port, "zoom", values.get("zoom_rad")):
                commands += pack("<Bd", 4, values["zoom_rad"])
            if values["kind"] == "Emitter":
                for packet in packets:
                    commands += pack("<Bidi", 0, REFEREE_CHANNEL, -1, len(packet)) + packet
            if commands:
                blocks += pack("<Hi", tag, len(commands)) + commands
        return blocks

    def _is_news(self, port: Port, setting: str, value: object, at_first: object = None) -> bool:
        before = self._settings.get((port.name, setting), at_first)
        self._settings[port.name, setting] = value
        return value not in (before, None)

    def _ask(self, step_ms: int, blocks: bytes) -> io.BytesIO:
        """Keep the answer's pictures, and return its records."""
        data = b""
        try:
            self._socket.sendall(pack("<iI", 8 + len(blocks), step_ms) + blocks)
            for _ in range(_take(self._answers, "Hi")[0]):
                size, is_picture = _take(self._answers, "iB")
                if is_picture:
                    name = self._ports[_take(self._answers, "HB")[0]].name
                    self._samples[name] = self._answers.read(size)
                else:
                    data += self._answers.read(size)
        except (OSError, struct.error):
            warn("the link to `rescue serve` broke")
            return io.BytesIO(pack("<HB", 0, _QUIT))
        return io.BytesIO(data[4:])  # after the delay

    def _read_configuration(self, records: io.BytesIO) -> dict[str, dict[str, Any]]:
        if _take(records, "HB")[1] == _QUIT:
            sys.exit("The match ended before it began.")
        _texts(records, 2)
        devices: dict[str, dict[str, Any]] = {}
        for _ in range(_take(records, "??HHd")[2] - 1):
            kind = _KINDS[_take(records, "H")[0]]
            devices[_texts(records, 2)[0]] = {"kind": kind}
        _take(records, "d")
        self.recording_id = _texts(records, 7)[1]  # in place of the world's path
        _take(records, "??i")
        names = list(devices)
        while head := records.read(3):
            tag = struct.unpack("<HB", head)[0]
            facts = devices[names[tag - 1]]
            layout, keys = _FACTS[facts["kind"]]
            facts.update(
                pair for pair in zip(keys.split(), _take(records, layout)) if pair[0] != "-"
            )
            if facts["kind"] in _HAVE_TABLES:
                facts["lookup_table"] = list(_take(records, f"{3 * _take(records, 'i')[0]}d"))
            elif facts["kind"] == "Motor":
                facts["encoder"] = names[tag]  # it follows its motor
        return devices


def _sample(port: Port, records: io.BytesIO) -> Any:
    numbers = list(_take(records, _SAMPLES.get(port.values["kind"], "d")))
    if port.values["kind"] == "GPS":
        return numbers[:3], numbers[4:]
    return numbers if len(numbers) > 1 else numbers[0]


def _take(stream: Any, layout: str) -> tuple[Any, ...]:
    return struct.unpack(f"<{layout}", stream.read(struct.calcsize(f"<{layout}")))


def _texts(records: io.BytesIO, count: int) -> list[str]:
    return [b"".join(iter(lambda: records.read(1) or b"\0", b"\0")).decode() for _ in range(count)]
