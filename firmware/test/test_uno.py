"""Builds the example sketch for an Uno, and runs it in simavr against the Pi's drivers.

`make firmware` runs this. It needs the Debian packages that the Makefile names.
"""

import ctypes
import math
import struct
import subprocess
from pathlib import Path

import pytest

from rescue_core.maze.robot_file import load_maze_robot
from rescue_drivers.maze import parts
from rescue_drivers.maze.attitude import yaw_rad
from rescue_drivers.maze.device import Level
from rescue_drivers.maze.hardware import Hardware
from rescue_drivers.maze.speed_control import WheelSettings
from rescue_sim.maze.chips.ports import Cable

HERE = Path(__file__).parent
LIBRARY, EXAMPLE = HERE.parent / "RescueLink/src", HERE.parent / "RescueLink/examples/UnoRobot"
ARDUINO = Path("/usr/share/arduino/hardware/arduino/avr")
CORE, WIRE = ARDUINO / "cores/arduino", ARDUINO / "libraries/Wire/src"
FLAGS = "-mmcu=atmega328p -DF_CPU=16000000L -DARDUINO=10819 -Os -ffunction-sections -fdata-sections"
CXX_FLAGS = "-std=gnu++11 -fno-exceptions -fno-threadsafe-statics -x c++ -include Arduino.h"
FLASH_BYTES, RAM_BYTES = 32_256, 2048
PORTB, PORTD, TCCR0A, OCR0A, OCR0B, OCR1A = 0x25, 0x2B, 0x44, 0x47, 0x48, 0x88
STEP_US = 400


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    folder = tmp_path_factory.mktemp("uno")
    folders = [f"-I{path}" for path in (CORE, ARDUINO / "variants/standard", WIRE, LIBRARY)]
    ours = [EXAMPLE / "UnoRobot.ino", *LIBRARY.glob("*.cpp")]
    core = [CORE / f"{name}.cpp" for name in ("main", "Print", "abi")]
    core += [*CORE.glob("HardwareSerial*.cpp"), WIRE / "Wire.cpp"]
    builds = [
        (f"{CXX_FLAGS} -Wall -Werror", ours),
        (f"{CXX_FLAGS} -w", core),
        ("-w", [*CORE.glob("*.c"), WIRE / "utility/twi.c"]),
    ]
    for flags, files in builds:
        command = ["avr-gcc", *f"{FLAGS} {flags}".split(), *folders, "-c", *files]
        subprocess.run(command, cwd=folder, check=True)
    link = ["avr-gcc", *FLAGS.split(), "-Wl,--gc-sections", *folder.glob("*.o"), "-o", "uno.elf"]
    subprocess.run(link, cwd=folder, check=True)
    return folder / "uno.elf"


class UnoBoard:
    """The drivers' `Board`. Each motor turns as fast as its PWM says, less some friction."""

    def __init__(self, program, top_counts_per_s):
        built = program.with_name("uno.so")
        command = ["cc", "-shared", "-fPIC", HERE / "uno.c", "-lsimavr", "-o", built]
        subprocess.run(command, check=True)
        self.uno = ctypes.CDLL(str(built))
        self.uno.start(bytes(program))
        self.imu = (ctypes.c_uint8 * 256).in_dll(self.uno, "imu_registers")
        self.counts, self.servo_pulses_us, self.last_driven_s = [0.0, 0.0], [], 0.0
        self._top_counts_per_s, self._now_us = top_counts_per_s, 0
        self._cable = Cable(115_200)

    def now_s(self):
        return self._now_us / 1e6

    def open_port(self, device, baud):
        return self._cable.open(baud, as_terminal=True)

    def wait(self, duration_s):
        received, sent = self._cable.receive(), ctypes.create_string_buffer(256)
        for _ in range(round(duration_s * 1e6 / STEP_US)):
            count = self.uno.run(STEP_US, received[:4], len(received[:4]), sent)
            assert count >= 0, "the program crashed"
            received, self._now_us = received[4:], self._now_us + STEP_US
            self._cable.send(sent.raw[:count])
            self._turn_motors()
        self.servo_pulses_us.append((self.uno.peek(OCR1A) + 256 * self.uno.peek(OCR1A + 1)) / 2)

    def is_high(self, pin):
        return self.uno.peek(PORTD if pin < 8 else PORTB) >> pin % 8 & 1

    def _turn_motors(self):
        wiring = (5, 0x20, OCR0B, 7, 2, 4), (6, 0x80, OCR0A, 8, 3, 12)
        for wheel, (pwm, is_pwm_bit, level, backward, a, b) in enumerate(wiring):
            is_pwm = self.uno.peek(TCCR0A) & is_pwm_bit
            duty = self.uno.peek(level) / 255 if is_pwm else self.is_high(pwm)
            speed = 0.85 * max(duty - 0.1, 0) * (-1 if self.is_high(backward) else 1)
            self.counts[wheel] += speed * self._top_counts_per_s * STEP_US / 1e6
            self.uno.set_pin(b, speed < 0)
            self.uno.set_pin(a, self.counts[wheel] % 1 < 0.5)
            self.last_driven_s = self.now_s() if duty else self.last_driven_s


def test_it_fits_an_uno_and_uses_no_heap(program):
    sizes = subprocess.check_output(["avr-size", program], text=True).splitlines()[1].split()
    code, data, zeroed = map(int, sizes[:3])
    print(f"\nFlash: {code + data} of {FLASH_BYTES} bytes. RAM: {data + zeroed} of {RAM_BYTES}.")
    assert code + data < FLASH_BYTES * 0.6
    assert data + zeroed < RAM_BYTES * 0.6
    assert "malloc" not in subprocess.check_output(["avr-nm", program], text=True)


def test_the_example_is_a_whole_robot(program):
    robot = load_maze_robot(EXAMPLE / "robot.yaml")
    board = UnoBoard(program, robot.drive.top_rpm / 60 * robot.drive.pulses_per_turn)
    for channel, millivolts in enumerate((1250, 625, 100, 2500)):
        board.uno.set_millivolts(channel, millivolts)
    board.uno.set_pin(10, 0)
    board.imu[0x3B:0x49] = struct.pack(">7h", 0, 0, 16384, 0, 0, 0, 100)
    hardware = Hardware(robot, board, None)
    wheels, light = parts.wheels(hardware, WheelSettings()), parts.indicator(hardware)
    imu, dispenser = parts.inertial_sensor(hardware), parts.dispenser(hardware)

    def run(duration_s, speed_m_s=0.0, kits=0):
        for _ in range(round(duration_s / 0.05)):
            board.wait(0.05)
            wheels.tick()
            wheels.command(speed_m_s, 0)
            dispenser.want(kits, "left")
            sample = imu.sample()
        return sample

    run(1.2)
    ranges_m = [parts.range_sensor(hardware, tof).range_m() for tof in robot.tofs]
    assert ranges_m == pytest.approx([0.1, 0.2, math.inf], abs=0.002)
    assert parts.floor_sensor(hardware).light() == pytest.approx([0.5] * 4, abs=0.01)
    assert 0 < imu.age_s < 0.07

    board.imu[0x47:0x49] = struct.pack(">h", 100 + round(45 * 65.5))
    light.on()
    sample = run(1.0, speed_m_s=0.2, kits=1)
    assert math.degrees(yaw_rad(sample.quaternion)) == pytest.approx(45, abs=3)
    assert board.is_high(11)
    before = [wheel.angle_rad for wheel in wheels.measured]
    run(0.5, speed_m_s=0.2, kits=1)
    turns_rad = [wheel.angle_rad - rad for wheel, rad in zip(wheels.measured, before, strict=True)]
    assert turns_rad == pytest.approx([0.5 * 0.2 / 0.035] * 2, rel=0.1)
    assert board.counts[0] > 0 > board.counts[1]  # the right motor is mounted in mirror image
    swings = "".join("<" if 800 < us < 1000 else "." for us in board.servo_pulses_us)
    assert (swings.count(".<"), swings[-1], dispenser.kits_out) == (1, ".", 1)
    assert {part.health().level for part in (hardware.link, *wheels.measured)} == {Level.OK}

    silent_from_s = board.now_s()
    board.wait(0.4)
    print(f"\nThe motors stopped after {board.last_driven_s - silent_from_s:.3f} s of silence.")
    assert 0.24 < board.last_driven_s - silent_from_s < 0.27
    assert not board.is_high(11)
