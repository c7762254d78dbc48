"""The sensors behind the link. Each has the methods of its kind of sensor on the Pi."""

import math
from collections.abc import Sequence
from typing import Any

from scipy.spatial.transform import Rotation

from rescue_core.maze.robot import Battery, CameraMount, Tof
from rescue_core.maze.views import View
from rescue_drivers.maze.attitude import NOT_MEASURED, AttitudeSensor, ImuSample
from rescue_drivers.maze.cameras.openmv import views_from
from rescue_drivers.maze.device import BadReading, Device
from rescue_drivers.maze.hardware import Hardware
from rescue_drivers.maze.link import protocol
from rescue_drivers.maze.link.connection import SILENCE_S, Connection, Reading

_PER_MILLI = 0.001
_RAD_PER_UNIT = math.tau / 2**16


class _LinkSensor(Device):
    ADVICE = "check its cable, and the sketch"
    CURED_BY_OPENING = ()
    _MOST_AGE_S = SILENCE_S

    def _open(self) -> Any:
        return self._hardware.link

    def _fresh(self, link: Connection, place: int, setter: str) -> Reading:
        reading = link.reading(place)
        if not link.is_up:
            raise BadReading("the link is down")
        if reading is None or reading.age_s > self._MOST_AGE_S:
            raise BadReading(f"the sketch does not keep calling {setter}")
        self.age_s = reading.age_s
        return reading


class LinkRange(_LinkSensor):
    def __init__(self, hardware: Hardware, tof: Tof) -> None:
        self._tof, self._last_taken_ms = tof, -1
        super().__init__(hardware, tof.name, f"range {tof.channel} on the link")

    def range_m(self) -> float:
        """-inf is too close, +inf nothing in range, and NaN no new reading."""
        range_m = self.attempt(self._read)
        return math.nan if range_m is None else range_m

    def _read(self, link: Connection) -> float:
        reading = self._fresh(link, protocol.RANGES + self._tof.channel, "setRange")
        if reading.taken_ms == self._last_taken_ms:
            return math.nan
        self._last_taken_ms = reading.taken_ms
        range_m = reading.values[0] * _PER_MILLI - self._tof.offset_m
        return self._tof.within_limits(range_m)


class LinkAttitude(_LinkSensor, AttitudeSensor):
    def __init__(self, hardware: Hardware) -> None:
        self._session = 0
        super().__init__(hardware, "imu", "the attitude on the link")

    def _measure(self, link: Connection) -> ImuSample:
        reading = self._fresh(link, protocol.ATTITUDE, "setAttitude")
        if reading.session != self._session:
            self._session = reading.session
            self._carry_on_from_last_yaw()
        angles_rad = [value * _RAD_PER_UNIT for value in reading.values]
        x, y, z, w = Rotation.from_euler("xyz", angles_rad).as_quat().tolist()
        return ImuSample((w, x, y, z), NOT_MEASURED, NOT_MEASURED)


class LinkFloor(_LinkSensor):
    def __init__(self, hardware: Hardware) -> None:
        super().__init__(hardware, "floor_colour", "the floor on the link")

    def light(self) -> list[float]:
        """Return red, green, blue and clear as shares of full scale, or NaN for each."""
        return self.attempt(self._read) or [math.nan] * 4

    def _read(self, link: Connection) -> list[float]:
        values = self._fresh(link, protocol.FLOOR, "setFloor").values
        if protocol.FULL_SCALE in values:
            self._warn("saturated: give setFloor shares of full scale, from 0 to 1")
        return [value / protocol.FULL_SCALE for value in values]


class LinkBattery(_LinkSensor):
    _MOST_AGE_S = 5.0

    def __init__(self, hardware: Hardware, battery: Battery) -> None:
        self._low_v = battery.low_v
        super().__init__(hardware, "battery", "the battery on the link")

    def voltage_v(self) -> float | None:
        return self.attempt(self._read)

    def _read(self, link: Connection) -> float:
        reading = self._fresh(link, protocol.BATTERY, "setBattery")
        voltage_v = reading.values[0] * _PER_MILLI
        if voltage_v < self._low_v:
            self._warn(f"low at {voltage_v:.1f} V: charge or swap it")
        return voltage_v


class LinkCamera(_LinkSensor):
    """A camera module. It speaks only when it sees something, so silence is no fault."""

    def __init__(self, hardware: Hardware, mount: CameraMount) -> None:
        self._mount, self._last_taken_ms = mount, -1
        super().__init__(hardware, mount.name, f"camera {mount.device} on the link")

    def views(self) -> Sequence[View]:
        return self.attempt(self._read) or []

    def _read(self, link: Connection) -> Sequence[View]:
        reading = link.reading(protocol.CAMERAS + int(self._mount.device))
        if not link.is_up:
            raise BadReading("the link is down")
        if not reading or reading.age_s > SILENCE_S or reading.taken_ms == self._last_taken_ms:
            return []
        self._last_taken_ms, self.age_s = reading.taken_ms, reading.age_s
        return views_from([reading.values], self._mount)
