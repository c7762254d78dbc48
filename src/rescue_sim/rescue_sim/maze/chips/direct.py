"""The fast path: stand-ins for the libraries' objects, which skip the bus and the registers.

Everything above the libraries still runs, and reads the very same numbers.
"""

import math
from typing import Any

from rescue_core.maze.robot import LINK, ColourSensor, MazeRobot, Motor, Tof
from rescue_sim.maze.chips import bno055, ina219, pca9685, tcs34725
from rescue_sim.maze.chips.board import SimulatedBoard
from rescue_sim.maze.chips.bus import Bus
from rescue_sim.maze.chips.pins import QuadratureEncoder
from rescue_sim.maze.chips.vl53l0x import Vl53l0x

_FULL_DUTY = 0xFFFF  # the library works in 16 bits, the chip in 12
_DROPPED_BITS = 4


class _Range:
    data_ready = True

    def __init__(self, chip: Vl53l0x) -> None:
        self._chip = chip

    @property
    def range(self) -> int:
        return self._chip.range_mm

    @property
    def range_status(self) -> int:
        return self._chip.status


class _Colour:
    data_ready = True

    def __init__(self, chip: tcs34725.Tcs34725, colour: ColourSensor) -> None:
        self._chip, self._gain = chip, colour.gain
        self._steps = int(colour.integration_ms / tcs34725.STEP_MS)
        self.integration_time = self._steps * tcs34725.STEP_MS

    @property
    def color_raw(self) -> list[int]:
        return self._chip.counts(self._steps, self._gain)


class _Imu:
    def __init__(self, chip: bno055.Bno055) -> None:
        self._chip = chip
        chip.reset()

    @property
    def quaternion(self) -> list[float]:
        return [count * bno055.QUATERNION_UNIT for count in self._chip.quaternion]

    @property
    def gyro(self) -> list[float]:
        return [count * bno055.GYRO_UNIT_RAD_S for count in self._chip.gyro]

    @property
    def acceleration(self) -> list[float]:
        return [count * bno055.ACCELERATION_UNIT_M_S2 for count in self._chip.acceleration]


class _Battery:
    def __init__(self, chip: Any) -> None:
        self._chip = chip

    @property
    def bus_voltage(self) -> float:
        return float(self._chip.voltage_counts * ina219.UNIT_V)


class _Motor:
    throttle = 0.0


class _Shield:
    def __init__(self, robot: MazeRobot) -> None:
        self.motors = {motor.port: _Motor() for motor in robot.drive.motors}

    def duty(self, port: int) -> float:
        throttle = self.motors[port].throttle
        braking = _FULL_DUTY - int(_FULL_DUTY * abs(throttle))
        if braking == _FULL_DUTY:
            return 0.0
        return math.copysign(1 - (braking >> _DROPPED_BITS) / pca9685.STEPS, throttle)


class DirectChips:
    """See rescue_drivers.maze.hardware.Chips."""

    def __init__(self, robot: MazeRobot, board: SimulatedBoard) -> None:
        self._robot, self._board = robot, board
        board.shield = _Shield(robot)
        self._buses = {sensor.channel: Bus() for sensor in robot.extra_sensors}
        for sensor, chip in board.extras.items():
            self._buses[sensor.channel].chips.append(chip)

    @staticmethod
    def stand_in_for(robot: MazeRobot) -> bool:
        """The other chips have no stand-ins."""
        kinds = {robot.imu.kind, *(tof.kind for tof in robot.tofs)}
        return kinds <= {"bno055", "vl53l0x", LINK}

    def open_tof(self, tof: Tof) -> _Range:
        return _Range(self._board.tofs[tof.name])

    def open_colour(self) -> _Colour:
        return _Colour(self._board.colour, self._robot.colour)

    def open_imu(self) -> _Imu:
        return _Imu(self._board.imu)

    def open_motors(self) -> list[_Motor]:
        return list(self._board.shield.motors.values())

    def open_encoder(self, motor: Motor) -> QuadratureEncoder:
        return self._board.encoders[motor]

    def open_battery(self) -> _Battery:
        return _Battery(self._board.battery)

    def open_bus(self, channel: int | None) -> Bus:
        """A team's own chips have no stand-ins, so they do get a bus."""
        return self._buses[channel]

    def free_bus(self) -> None:
        for bus in self._buses.values():
            bus.unlock()
