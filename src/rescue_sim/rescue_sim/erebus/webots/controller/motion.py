"""Motors, encoders, GPS and the inertial sensors. All report in Webots' frame, with y up."""

from __future__ import annotations

import math

from .device import Device, Sensor, constant, fact
from .lacking import lacks
from .session import warn

_UNKNOWN = (math.nan,) * 3


@lacks("getMotor motor")
class PositionSensor(Sensor):
    """A wheel's encoder."""

    ROTATIONAL, LINEAR = 0, 1

    def getValue(self) -> float:
        return self._sample(math.nan)

    value = property(getValue)
    getType, type = constant(ROTATIONAL)
    getBrake, brake = constant(None)


@lacks(
    """setAcceleration setControlPID setForce setTorque setAvailableForce setAvailableTorque
    enableForceFeedback disableForceFeedback getForceFeedback getForceFeedbackSamplingPeriod
    enableTorqueFeedback disableTorqueFeedback getTorqueFeedback getTorqueFeedbackSamplingPeriod
    force torque force_feedback torque_feedback force_feedback_sampling_period
    torque_feedback_sampling_period"""
)
class Motor(Device):
    """A wheel's motor. `setPosition(inf)` selects speed control, at full speed until told less."""

    ROTATIONAL, LINEAR = 0, 1

    def setPosition(self, position: float) -> None:
        self._order(position, self.getVelocity())

    def setVelocity(self, velocity: float) -> None:
        if velocity < 0 and not math.isinf(self.getTargetPosition()):
            warn(f"{self.name!r} ignores a negative speed until setPosition(float('inf'))")
        else:
            self._order(self.getTargetPosition(), velocity)

    def getTargetPosition(self) -> float:
        return self._latest_order()[0]

    def getVelocity(self) -> float:
        return self._latest_order()[1]

    def getPositionSensor(self) -> PositionSensor:
        return PositionSensor(self._port.session.ports[self._port.values["encoder"]])

    target_position = property(getTargetPosition, setPosition)
    target_velocity = property(getVelocity, setVelocity)
    position_sensor = property(getPositionSensor)
    getMaxVelocity, max_velocity = fact("max_speed_rad_s")
    getMinPosition, min_position = getMaxPosition, max_position = constant(0.0)  # no limits
    getMaxTorque, max_torque = getAvailableTorque, available_torque = constant(10.0)
    getMaxForce, max_force = getAvailableForce, available_force = constant(10.0)
    getAcceleration, target_acceleration = constant(-1.0)  # no limit
    getMultiplier, multiplier = constant(1.0)
    getType, type = constant(ROTATIONAL)
    getBrake, brake = constant(None)

    def _latest_order(self) -> tuple[float, float]:
        port = self._port
        return port.session.orders.get(port.name) or (0.0, port.values["max_speed_rad_s"])

    def _order(self, position_rad: float, speed_rad_s: float) -> None:
        if math.isnan(position_rad) or math.isnan(speed_rad_s):
            warn(f"{self.name!r} ignores NaN, and keeps its last order")
        else:
            self._port.session.orders[self._port.name] = float(position_rad), float(speed_rad_s)


@lacks("convertToDegreesMinutesSeconds")
class GPS(Sensor):
    """The sensor's position, with fresh noise on each axis, and its velocity without any."""

    LOCAL, WGS84 = 0, 1

    def getValues(self) -> list[float]:
        return list(self._sample((_UNKNOWN, _UNKNOWN))[0])

    def getSpeedVector(self) -> list[float]:
        return list(self._sample((_UNKNOWN, _UNKNOWN))[1])

    def getSpeed(self) -> float:
        return math.hypot(*self.getSpeedVector())

    value, speed_vector, speed = property(getValues), property(getSpeedVector), property(getSpeed)
    getCoordinateSystem, coordinate_system = constant(LOCAL)


class InertialUnit(Sensor):
    """The orientation, without noise. Roll is about x, pitch about z and yaw about y."""

    def getRollPitchYaw(self) -> list[float]:
        x, y, z, w = self.getQuaternion()
        return [
            math.atan2(2 * x * w - 2 * y * z, 1 - 2 * x * x - 2 * z * z),
            math.asin(min(max(2 * x * y + 2 * z * w, -1.0), 1.0)),
            math.atan2(2 * y * w - 2 * x * z, 1 - 2 * y * y - 2 * z * z),
        ]

    def getQuaternion(self) -> list[float]:
        return list(self._sample((math.nan,) * 4))

    roll_pitch_yaw, quaternion = property(getRollPitchYaw), property(getQuaternion)
    getNoise, noise = constant(0.0)


class _ThreeAxes(Sensor):
    def getValues(self) -> list[float]:
        return list(self._sample(_UNKNOWN))

    value = property(getValues)
    getLookupTable, lookup_table = fact("lookup_table")


class Gyro(_ThreeAxes):
    """Turn rates, without noise. The yaw rate is index 1."""


class Accelerometer(_ThreeAxes):
    """Acceleration less gravity, so index 1 reads 9.81 at rest."""
