"""A VL53L0X range sensor."""

import math
from typing import Any

from rescue_core.maze.robot import TOF_MAX_RANGE_M, TOF_MIN_RANGE_M, Tof
from rescue_drivers.maze.device import BadReading, Chip
from rescue_drivers.maze.hardware import Hardware

_M_PER_MM = 0.001
_NO_TARGET_MM = 8000  # it then reads 8190 or 8191
_STATUS_VALID = 11
_STATUSES_OF_NO_ECHO = (4, 6, 9)  # ST's API calls 4 a signal failure, and 6 and 9 phase failures


class RangeSensor(Chip):
    _CHIP = "VL53L0X"

    def __init__(self, hardware: Hardware, tof: Tof) -> None:
        self._tof = tof
        super().__init__(hardware, tof.name, f"{self._CHIP} on multiplexer channel {tof.channel}")

    def range_m(self) -> float:
        """Never waits. -inf is too close, +inf nothing in range, and NaN no reading."""
        range_m = self.attempt(self._read)
        if range_m is not None and math.isnan(range_m):
            self._warn("the chip marks its measurement as invalid")
        return math.nan if range_m is None else range_m

    def _open(self) -> Any:
        return self._hardware.chips.open_tof(self._tof)

    def _read(self, chip: Any) -> float:
        if not chip.data_ready:
            raise BadReading("no new measurement")
        status, range_mm = chip.range_status, chip.range
        if range_mm >= _NO_TARGET_MM:
            return math.inf
        range_m = range_mm * _M_PER_MM - self._tof.offset_m
        if status != _STATUS_VALID:  # with nothing in reach, some chips read a few millimetres
            could_be_a_wall = TOF_MIN_RANGE_M <= range_m <= TOF_MAX_RANGE_M
            return math.inf if status in _STATUSES_OF_NO_ECHO and not could_be_a_wall else math.nan
        return self._tof.within_limits(range_m)
