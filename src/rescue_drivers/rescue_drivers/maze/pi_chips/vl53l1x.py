"""A VL53L1X range sensor, in its short mode, which hall light disturbs least."""

import math
from typing import Any

from adafruit_vl53l1x import VL53L1X

from rescue_core.maze.robot import TOF_BOOT_ADDRESS
from rescue_drivers.maze.device import BadReading
from rescue_drivers.maze.pi_chips.vl53l0x import RangeSensor

_PERIOD, _STATUS, _RANGE, _OSCILLATOR = 0x6C, 0x89, 0x96, 0xDE
_SHORT_MODE, _BUDGET_MS, _PERIOD_MS = 1, 33, 40
_MOST_START_POLLS = 30  # of 10 ms each
_VALID, _TOO_CLOSE = 9, 8
_NO_ECHO = (4, 5, 7)  # ST's API calls them a signal failure, out of bounds, and wrapped round


class _Vl53l1xChip(VL53L1X):
    def __init__(self, channel: Any, address: int) -> None:
        self._polls_left: float = _MOST_START_POLLS
        super().__init__(channel, address)
        self._polls_left = math.inf
        self.distance_mode, self.timing_budget = _SHORT_MODE, _BUDGET_MS
        # The library leaves 100 ms between measurements, whatever their budget.
        counts_per_ms = 1.075 * (int.from_bytes(self._read_register(_OSCILLATOR, 2)) & 0x3FF)
        self._write_register(_PERIOD, round(counts_per_ms * _PERIOD_MS).to_bytes(4))

    @property
    def data_ready(self) -> bool:
        """The library's start-up would wait for this for ever."""
        self._polls_left -= 1
        if self._polls_left < 0:
            raise BadReading("it does not start to measure")
        return bool(super().data_ready)

    def take(self) -> tuple[int, int]:
        """Return the status and millimetres. The library gives None for any kind of failure."""
        status, range_mm = self._read_register(_STATUS)[0], self._read_register(_RANGE, 2)
        self.clear_interrupt()
        return status & 0x1F, int.from_bytes(range_mm)


class Vl53l1x(RangeSensor):
    _CHIP = "VL53L1X"

    def _open(self) -> _Vl53l1xChip:
        channel, address = self._hardware.chips.open_bus(self._tof.channel), self._tof.address
        try:  # it keeps a new address through our restarts, but not through its own
            chip = _Vl53l1xChip(channel, address)
        except ValueError:
            chip = _Vl53l1xChip(channel, TOF_BOOT_ADDRESS)
            chip.set_address(address)
        chip.start_ranging()
        return chip

    def _read(self, chip: Any) -> float:
        if not chip.data_ready:
            raise BadReading("no new measurement")
        status, range_mm = chip.take()
        if status == _TOO_CLOSE:
            return -math.inf
        if status == _VALID:
            return self._tof.within_limits(range_mm / 1000 - self._tof.offset_m)
        return math.inf if status in _NO_ECHO else math.nan
