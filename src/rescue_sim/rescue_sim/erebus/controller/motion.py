"""Motors, encoders, GPS and the inertial sensors. All report in Webots' frame, with y up."""

import math

import mujoco
import numpy as np
from scipy.spatial.transform import Rotation

from rescue_core.robot_design import MAX_WHEEL_SPEED_RAD_S, Part

from ...engine.pose import Array
from ..drive import TICK_S
from ..frames import MAP_FROM_WEBOTS, direction_to_webots, to_webots
from .device import Device, Hardware, Sensor

_ENCODER_STEP_RAD = 0.00628
_GRAVITY_M_S2 = np.array([0.0, 0.0, -9.81])
_ACCELEROMETER_NOISE = 0.003  # as a share of the reading
_ACCELEROMETER_LIMIT_M_S2 = 100.0
# Erebus turns an inertial sensor inside its mount, so that the default mount has the robot's axes.
_INERTIAL_TURN = Rotation.from_rotvec(np.array([1, -1, -1]) / math.sqrt(3) * 2.09).as_matrix()


def _listed(values: Array | None, count: int = 3) -> list[float]:
    return [math.nan] * count if values is None else values.tolist()


class PositionSensor(Sensor[float]):
    """A wheel's encoder."""

    def __init__(self, part: Part, hardware: Hardware, wheel: int) -> None:
        super().__init__(part, hardware)
        self._wheel = wheel

    def getValue(self) -> float:
        angle_rad = self._read()
        return math.nan if angle_rad is None else angle_rad

    def _measure(self, tick: int) -> float:
        angle_rad = self._drive.history[tick].wheel_angles_rad[self._wheel]
        return round(angle_rad / _ENCODER_STEP_RAD) * _ENCODER_STEP_RAD


class Motor(Device):
    """A wheel's motor. `setPosition(inf)` selects speed control, at full speed until told less."""

    def __init__(self, part: Part, hardware: Hardware, wheel: int) -> None:
        super().__init__(part.device_names[0])
        self._commands, self._wheel = hardware.drive.commands, wheel
        self._encoder = PositionSensor(part, hardware, wheel)

    def setPosition(self, position: float) -> None:
        self._order(position_rad=position)

    def setVelocity(self, velocity: float) -> None:
        self._order(speed_rad_s=velocity)

    def getTargetPosition(self) -> float:
        return self._commands[self._wheel].position_rad

    def getVelocity(self) -> float:
        return self._commands[self._wheel].speed_rad_s

    def getMaxVelocity(self) -> float:
        return MAX_WHEEL_SPEED_RAD_S

    def getPositionSensor(self) -> PositionSensor:
        return self._encoder

    def _order(self, **change: float) -> None:
        if any(map(math.isnan, change.values())):
            raise ValueError(f"{self.name!r} was sent NaN")
        self._commands[self._wheel] = self._commands[self._wheel]._replace(**change)


class GPS(Sensor[tuple[Array, Array]]):
    """The sensor's position, with fresh noise on each axis, and its velocity without any."""

    def getValues(self) -> list[float]:
        sample = self._read()
        return _listed(None if sample is None else sample[0])

    def getSpeedVector(self) -> list[float]:
        sample = self._read()
        return _listed(None if sample is None else sample[1])

    def getSpeed(self) -> float:
        return math.hypot(*self.getSpeedVector())

    def _measure(self, tick: int) -> tuple[Array, Array]:
        motion = self._drive.history[tick].motion
        lever_m = motion.pose.rotation @ self._part.position_m
        noise_m = self._rig.random.normal(0.0, self._rig.conditions.gps_noise_m, 3)
        velocity_m_s = direction_to_webots(motion.velocity_at(lever_m))
        return noise_m + to_webots(motion.position_m + lever_m), np.array(velocity_m_s)


class _InertialSensor(Sensor[Array]):
    def _axes(self, tick: int) -> Array:
        """Return the sensor's own axes in the map, as columns."""
        return self._drive.history[tick].motion.pose.rotation @ self._part.rotation @ _INERTIAL_TURN


class InertialUnit(_InertialSensor):
    """The orientation, without noise. Roll is about x, pitch about z and yaw about y."""

    def getRollPitchYaw(self) -> list[float]:
        r = self._read()
        if r is None:
            return _listed(None)
        pitch_rad = math.asin(min(max(r[1, 0], -1.0), 1.0))
        return [math.atan2(-r[1, 2], r[1, 1]), pitch_rad, math.atan2(-r[2, 0], r[0, 0])]

    def getQuaternion(self) -> list[float]:
        rotation = self._read()
        if rotation is None:
            return _listed(None, 4)
        wxyz = np.empty(4)
        mujoco.mju_mat2Quat(wxyz, rotation.ravel())  # many times quicker than SciPy
        return _listed(wxyz[[1, 2, 3, 0]])

    def getNoise(self) -> float:
        return 0.0

    def _measure(self, tick: int) -> Array:
        return MAP_FROM_WEBOTS.T @ self._axes(tick)


class Gyro(_InertialSensor):
    """Turn rates, without noise. The yaw rate is index 1."""

    def getValues(self) -> list[float]:
        return _listed(self._read())

    def _measure(self, tick: int) -> Array:
        return self._drive.history[tick].motion.spin_rad_s @ self._axes(tick)


class Accelerometer(_InertialSensor):
    """Acceleration less gravity, so index 1 reads 9.81 at rest."""

    def getValues(self) -> list[float]:
        return _listed(self._read())

    def _measure(self, tick: int) -> Array:
        before, now = (
            motion.velocity_at(motion.pose.rotation @ self._part.position_m)
            for motion, _ in self._drive.history[tick - 1 : tick + 1]
        )
        felt = ((now - before) / TICK_S - _GRAVITY_M_S2) @ self._axes(tick)
        felt = felt.clip(-_ACCELEROMETER_LIMIT_M_S2, _ACCELEROMETER_LIMIT_M_S2)
        return np.asarray(felt * self._rig.random.normal(1.0, _ACCELEROMETER_NOISE, 3))
