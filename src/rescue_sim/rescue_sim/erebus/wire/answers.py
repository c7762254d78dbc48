"""Writes answers. A record is a tag, a code and fields. It has no size, so each byte must fit."""

import math
from collections.abc import Mapping, Sequence
from struct import pack
from typing import Any

import numpy as np

from ..webots.controller.process.served import NODE_TYPES
from ..webots.controller.session import ROBOT_MODEL, ROBOT_NAME, TICK_MS

_PARTNER_CODES = {"Motor": 8, "PositionSensor": 2}
_POINT = np.dtype([("xyz", "<f4", 3), ("layer", "<i4"), ("time_s", "<f4")])


def framed(records: Sequence[bytes], images: Sequence[tuple[int, bytes]] = ()) -> bytes:
    """Return a whole answer: one chunk with the records, and one for each tag's picture."""
    data = b"".join([pack("<i", 0), *records])  # a synchronised robot has no delay
    chunks = [pack("<HiiB", 1 + len(images), len(data), len(data), 0), data]
    for tag, pixels in images:
        chunks += pack("<iBHB", len(pixels), 1, tag, 0), pixels
    return b"".join(chunks)


QUIT = framed([pack("<HB", 0, 2)])


def configuration(
    devices: Mapping[str, Mapping[str, Any]], time_s: float, world_path: str = ""
) -> list[bytes]:
    """Return the records of the first answer, which describe the robot and each device."""
    # With no version, neither release of the library warns of a mismatch.
    robot = [pack("<HB", 0, 0), _texts(ROBOT_NAME, ""), pack("<??", False, True)]
    robot.append(pack("<HHd", len(devices) + 1, NODE_TYPES["Robot"], time_s))
    robot += [pack("<H", NODE_TYPES[f["kind"]]) + _texts(name, "") for name, f in devices.items()]
    # The two after the model name libraries, which the client would load as code.
    robot += pack("<d", TICK_MS), _texts("", world_path, ROBOT_MODEL, "", "", "<extern>", "")
    robot.append(pack("<??i", False, False, 1))
    described = ((tag, f) for tag, f in enumerate(devices.values(), 1) if f["kind"] != "LED")
    return robot + [pack("<HB", tag, 0) + _facts(tag, facts) for tag, facts in described]


def clock(time_s: float) -> bytes:
    return pack("<HBd", 0, 4, time_s)


def partner(tag: int, kind: str, partner_tag: int) -> bytes:
    return pack("<HBH", tag, _PARTNER_CODES[kind], partner_tag)


def packet(tag: int, channel: int, data: bytes) -> bytes:
    """The simulator knows no direction or strength, so these are made up."""
    return pack("<HBi4di", tag, 1, channel, 1, 0, 0, 1, len(data)) + data


def sample(tag: int, kind: str, reading: Any) -> bytes:
    """Return the record of any sensor that takes no picture."""
    match kind:
        case "PositionSensor":
            return pack("<HBd", tag, 1, reading)
        case "GPS":
            place_m, velocity_m_s = reading
            return pack("<HB7d", tag, 2, *place_m, math.hypot(*velocity_m_s), *velocity_m_s)
        case "DistanceSensor":
            return pack("<HBd", tag, 50, reading)
        case "InertialUnit":
            return pack("<HB4d", tag, 54, *reading)
    return pack("<HB3d", tag, {"Accelerometer": 51, "Gyro": 53}[kind], *reading)


def point_cloud(ranges: bytes, lidar: Mapping[str, Any], time_s: float) -> bytes:
    """Return what follows a lidar's ranges: the points of `Lidar.getPointCloud`."""
    layers, rays = np.indices((lidar["layers"], lidar["rays"])).reshape(2, -1)
    elevation = lidar["vertical_fov_rad"] * (0.5 - layers / (lidar["layers"] - 1))
    azimuth = lidar["fov_rad"] * (0.5 - (rays + 0.5) / lidar["rays"])
    level = np.cos(elevation)
    directions = level * np.cos(azimuth), level * np.sin(azimuth), np.sin(elevation)
    points = np.empty(len(rays), _POINT)
    points["xyz"] = np.transpose(np.frombuffer(ranges, np.float32) * directions)
    points["layer"], points["time_s"] = layers, time_s
    return points.tobytes()


def _facts(tag: int, facts: Mapping[str, Any]) -> bytes:
    match facts["kind"]:
        case "Motor":
            top = facts["max_speed_rad_s"]
            return pack("<i11di", 0, 0, 0, top, -1, 10, 10, 0, 0, 0, top, 1, 0)
        case "PositionSensor" | "GPS":
            return pack("<i", 0)
        case "InertialUnit":
            return pack("<d", 0) + _texts("NUE")
        case "Gyro" | "Accelerometer":
            return _table(facts["lookup_table"])
        case "DistanceSensor":
            limits = pack("<i3d", 1, 0, facts["max_value"], math.pi / 2)
            return limits + _table(facts["lookup_table"])
        case "Camera":
            size_px, zoom_rad = (
                _of(facts, "width_px height_px"),
                _of(facts, "min_fov_rad max_fov_rad"),
            )
            optics = pack("<IHHdd?", tag, *size_px, *_of(facts, "fov_rad near_m"), True)
            return optics + pack("<dd??5d", *zoom_rad, False, False, 1, 0, 0, 0, 0)
        case "Lidar":
            rays, rise_rad = _of(facts, "rays vertical_fov_rad")
            rows = math.ceil(rise_rad / math.tau * rays) + 1  # of the panorama that Webots draws
            optics = pack("<IHHdd?", tag, rays, rows, *_of(facts, "fov_rad min_m"), False)
            return optics + pack("<dH5d", *_of(facts, "max_m layers"), 10, 1, 25, rise_rad, rays)
        case "Emitter":
            return pack("<ii3di", -1, facts["channel"], -1, -1, -1, 0)
    return pack("<iii", -1, facts["channel"], 0)  # the receiver


def _of(facts: Mapping[str, Any], names: str) -> list[Any]:
    return [facts[name] for name in names.split()]


def _table(numbers: Sequence[float]) -> bytes:
    return pack(f"<i{len(numbers)}d", len(numbers) // 3, *numbers)


def _texts(*texts: str) -> bytes:
    return b"".join(text.encode() + b"\0" for text in texts)
