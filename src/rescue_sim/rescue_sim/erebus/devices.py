"""The robot's devices on the simulator's side: their fixed facts, and what each one reads."""

from collections.abc import Callable
from typing import Any

import cv2
import mujoco
import numpy as np

from rescue_core.erebus.robot import (
    INERTIAL_TURN,
    MAX_WHEEL_SPEED_RAD_S,
    Part,
    PartKind,
    RobotDesign,
)

from ..engine.pose import Array
from . import sensors
from .default_robot import BuiltIn
from .drive import TICK_S, Drive
from .frames import MAP_FROM_WEBOTS, direction_to_webots, to_webots
from .webots.controller.session import REFEREE_CHANNEL

Facts = dict[str, Any]

_ENCODER_STEP_RAD = 0.00628
_GRAVITY_M_S2 = np.array([0.0, 0.0, -9.81])
_ACCELEROMETER_NOISE = 0.003  # as a share of the reading
_ACCELEROMETER_LIMIT_M_S2 = 100.0
_ZOOM_RAD = (0.5, 1.5)
_BODY_LEDS, _ALL_LEDS = range(8, 10), range(10)  # only the default robot has the ring of eight

_FACTS: dict[PartKind, Facts] = {
    PartKind.WHEEL: {"kind": "PositionSensor"},
    PartKind.GPS: {"kind": "GPS"},
    PartKind.INERTIAL_UNIT: {"kind": "InertialUnit"},
    PartKind.GYRO: {"kind": "Gyro", "lookup_table": []},
    PartKind.ACCELEROMETER: {
        "kind": "Accelerometer",
        "lookup_table": [
            *(-_ACCELEROMETER_LIMIT_M_S2, -_ACCELEROMETER_LIMIT_M_S2, _ACCELEROMETER_NOISE),
            *(_ACCELEROMETER_LIMIT_M_S2, _ACCELEROMETER_LIMIT_M_S2, _ACCELEROMETER_NOISE),
        ],
    },
    PartKind.DISTANCE_SENSOR: {
        "kind": "DistanceSensor",
        "max_value": sensors.DISTANCE_MAX,
        "lookup_table": [0.0, 0.0, 0.0, sensors.DISTANCE_MAX, sensors.DISTANCE_MAX, 0.0],
    },
    PartKind.LIDAR: {
        "kind": "Lidar",
        "rays": sensors.LIDAR_RAYS,
        "layers": sensors.LIDAR_LAYERS,
        "fov_rad": sensors.LIDAR_FOV_RAD,
        "vertical_fov_rad": sensors.LIDAR_VERTICAL_FOV_RAD,
        "min_m": sensors.LIDAR_MIN_M,
        "max_m": sensors.LIDAR_MAX_M,
    },
}


def describe_devices(design: RobotDesign) -> dict[str, Facts]:
    """Return each device's class in Webots and its fixed facts, by name."""
    leds = _ALL_LEDS if any(isinstance(part, BuiltIn) for part in design.parts) else _BODY_LEDS
    devices: dict[str, Facts] = {}
    for part in design.parts:
        name = part.device_names[-1]
        if part.kind is PartKind.WHEEL:
            motor = {"kind": "Motor", "encoder": name, "max_speed_rad_s": MAX_WHEEL_SPEED_RAD_S}
            devices[part.device_names[0]] = motor
        devices[name] = _FACTS.get(part.kind) or _camera_facts(part)
    for radio in ("Emitter", "Receiver"):
        devices[radio.lower()] = {"kind": radio, "channel": REFEREE_CHANNEL}
    for number in leds:
        devices.setdefault(f"led{number}", {"kind": "LED"})
    return devices


def _camera_facts(part: Part) -> Facts:
    lens = sensors.lens_of(part)
    least_rad, most_rad = _ZOOM_RAD if part.kind is PartKind.CAMERA else (lens.fov_rad,) * 2
    return {"kind": "Camera", **lens._asdict(), "min_fov_rad": least_rad, "max_fov_rad": most_rad}


class Readings:
    """Works out what a sensor read at any past tick, in built-in types and Webots' frame."""

    def __init__(self, design: RobotDesign, drive: Drive, rig: sensors.SensorRig) -> None:
        self._parts = {part.device_names[-1]: part for part in design.parts}
        self._wheels = design.of_kind(PartKind.WHEEL)
        self._history, self._relocations, self._rig = drive.history, drive.relocations, rig
        self._readers: dict[PartKind, Callable[[Part, int], Any]] = {
            PartKind.WHEEL: self._wheel_angle_rad,
            PartKind.GPS: self._place_and_velocity,
            PartKind.INERTIAL_UNIT: self._quaternion,
            PartKind.GYRO: self._turn_rates,
            PartKind.ACCELEROMETER: self._acceleration,
            PartKind.DISTANCE_SENSOR: self._distance,
            PartKind.LIDAR: self._ranges,
        }

    def measure(self, name: str, tick: int, fov_rad: float | None) -> Any:
        part = self._parts[name]
        if part.width_px:
            return self._rig.image(part, self._history[tick].motion.pose, fov_rad).tobytes()
        return self._readers[part.kind](part, tick)

    def encode(self, name: str, image: bytes, suffix: str, quality: int) -> bytes:
        bgr = np.frombuffer(image, np.uint8).reshape(self._parts[name].height_px, -1, 4)[..., :3]
        options = [] if suffix.lower() == ".png" else [cv2.IMWRITE_JPEG_QUALITY, min(quality, 100)]
        return cv2.imencode(suffix, bgr, options)[1].tobytes()

    def _distance(self, part: Part, tick: int) -> float:
        return self._rig.distance(part, self._history[tick].motion.pose)

    def _ranges(self, part: Part, tick: int) -> bytes:
        return self._rig.ranges(part, self._history[tick].motion.pose).astype(np.float32).tobytes()

    def _wheel_angle_rad(self, part: Part, tick: int) -> float:
        angle_rad = self._history[tick].wheel_angles_rad[self._wheels.index(part)]
        return round(angle_rad / _ENCODER_STEP_RAD) * _ENCODER_STEP_RAD

    def _place_and_velocity(self, part: Part, tick: int) -> tuple[list[float], list[float]]:
        motion = self._history[tick].motion
        lever_m = motion.pose.rotation @ part.position_m
        noise_m = self._rig.random.normal(0.0, self._rig.conditions.gps_noise_m, 3)
        place_m = noise_m + to_webots(motion.position_m + lever_m)
        return place_m.tolist(), list(direction_to_webots(motion.velocity_at(lever_m)))

    def _axes(self, part: Part, tick: int) -> Array:
        """Return an inertial sensor's own axes in the map, as columns."""
        return self._history[tick].motion.pose.rotation @ part.rotation @ INERTIAL_TURN

    def _quaternion(self, part: Part, tick: int) -> list[float]:
        r, wxyz = MAP_FROM_WEBOTS.T @ self._axes(part, tick), np.empty(4)
        mujoco.mju_mat2Quat(wxyz, r.ravel())  # many times quicker than SciPy
        return wxyz[[1, 2, 3, 0]].tolist()

    def _turn_rates(self, part: Part, tick: int) -> list[float]:
        """Webots moves in whole ticks, so its rate is exactly the last tick's turn."""
        (before, _), (now, _) = self._history[tick - 1 : tick + 1]
        turn_rad = now.spin_rad_s @ now.pose.rotation * TICK_S  # about the robot's own axes
        if tick - 1 not in self._relocations:  # being lifted is not felt, but turning after it is
            mujoco.mju_subQuat(turn_rad, now.quaternion_wxyz, before.quaternion_wxyz)
        return (turn_rad / TICK_S @ part.rotation @ INERTIAL_TURN).tolist()

    def _acceleration(self, part: Part, tick: int) -> list[float]:
        before, now = (
            motion.velocity_at(motion.pose.rotation @ part.position_m)
            for motion, _ in self._history[tick - 1 : tick + 1]
        )
        felt = ((now - before) / TICK_S - _GRAVITY_M_S2) @ self._axes(part, tick)
        felt = felt.clip(-_ACCELEROMETER_LIMIT_M_S2, _ACCELEROMETER_LIMIT_M_S2)
        return (felt * self._rig.random.normal(1.0, _ACCELEROMETER_NOISE, 3)).tolist()
