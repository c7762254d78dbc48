"""Opens the I2C chips with Adafruit's libraries, and steps round the libraries' traps.

The libraries share their buffers between instances, so use all of this from one thread.
"""

from contextlib import suppress
from typing import Any

from adafruit_bno055 import BNO055_I2C, IMUPLUS_MODE
from adafruit_bus_device.i2c_device import I2CDevice
from adafruit_ina219 import INA219
from adafruit_motor.motor import SLOW_DECAY, DCMotor
from adafruit_motorkit import MotorKit
from adafruit_tca9548a import TCA9548A
from adafruit_tcs34725 import TCS34725
from adafruit_vl53l0x import VL53L0X

from rescue_core.maze.robot import LINK, TOF_BOOT_ADDRESS, MazeRobot, Motor, Tof
from rescue_drivers.maze.device import DEVICE_ERRORS
from rescue_drivers.maze.hardware import Board
from rescue_drivers.maze.pi_chips.encoder import Encoder

_TOF_TIMEOUT_S = 0.1  # the library's default is to wait for ever


class RangeChip(VL53L0X):
    def __init__(self, channel: Any, address: int) -> None:
        _turn_to_first_page(channel, address, page_register=0xFF)
        super().__init__(channel, address, _TOF_TIMEOUT_S)

    @property
    def range_status(self) -> int:
        """The chip's verdict on its measurement, which the library ignores."""
        result_range_status = 0x14
        return self._read_u8(result_range_status) >> 3 & 0x0F


class ColourChip(TCS34725):
    @property
    def data_ready(self) -> bool:
        """Ask each time. The library asks once, and would read a chip that has reset as black."""
        status = 0x13
        return bool(self._read_u8(status) & 1)


class AdafruitChips:
    def __init__(self, robot: MazeRobot, board: Board) -> None:
        self._robot = robot
        self._board = board
        self._shield_was_opened = False

    def open_tof(self, tof: Tof) -> RangeChip:
        channel = self._mux_channel(tof.channel)
        try:  # it keeps a new address through our restarts, but not through its own
            chip = RangeChip(channel, tof.address)
        except ValueError:
            chip = RangeChip(channel, TOF_BOOT_ADDRESS)
            chip.set_address(tof.address)
        chip.start_continuous()
        return chip

    def open_colour(self) -> ColourChip:
        colour = self._robot.colour
        chip = ColourChip(self._mux_channel(colour.channel))
        chip.integration_time, chip.gain = colour.integration_ms, colour.gain
        chip.active = True  # or each read would power it up and wait afresh
        return chip

    def open_imu(self) -> BNO055_I2C:
        bus, address = self._board.i2c(self._robot.imu.bus), self._robot.imu.address
        _turn_to_first_page(bus, address, page_register=0x07)
        chip = BNO055_I2C(bus, address)
        chip.mode = IMUPLUS_MODE  # without the compass: the rules warn of magnetic fields
        return chip

    def open_motors(self) -> list[DCMotor]:
        drive = self._robot.drive
        shield = MotorKit(drive.address, self._bus)
        self._shield_was_opened = True
        motors = [getattr(shield, f"motor{motor.port}") for motor in drive.motors]
        for motor in motors:
            motor.decay_mode = SLOW_DECAY  # braking between pulses makes speed follow throttle
            motor.throttle = 0  # the shield still holds whatever it was last told
        return motors

    def open_encoder(self, motor: Motor) -> Encoder:
        return Encoder(self._board, *motor.encoder_pins)

    def open_battery(self) -> INA219:
        assert self._robot.battery
        return INA219(self._bus, self._robot.battery.address)

    def open_bus(self, channel: int | None) -> Any:
        """Return the main bus, or one of the multiplexer's channels."""
        return self._bus if channel is None else self._mux_channel(channel)

    def free_bus(self) -> None:
        """After an error the multiplexer's library keeps the lock, and would spin for ever."""
        with suppress(*DEVICE_ERRORS):  # there may be no bus at all
            self._bus.try_lock()
            self._bus.unlock()

    @property
    def _bus(self) -> Any:
        return self._board.i2c(self._robot.bus)

    def _mux_channel(self, channel: int) -> Any:
        # Until it is opened, a shield also answers at the multiplexer's 0x70.
        if self._robot.drive.kind != LINK and not self._shield_was_opened:
            with suppress(*DEVICE_ERRORS):
                self.open_motors()
        return TCA9548A(self._bus, self._robot.mux_address)[channel]


def _turn_to_first_page(bus: Any, address: int, page_register: int) -> None:
    """A set-up that was cut short leaves a chip on a page where its library cannot recognise it."""
    with I2CDevice(bus, address) as chip:
        chip.write(bytes([page_register, 0]))
