"""The real board: a Raspberry Pi 4 or 5. Nothing in this file has run on one yet."""

import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import chdir
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any

import cv2
import serial
from adafruit_extended_bus import ExtendedI2C

from rescue_core.maze.robot import CameraMount, MazeRobot
from rescue_drivers.maze import ports, watchdog
from rescue_drivers.maze.cameras import openmv
from rescue_drivers.maze.cameras.ribbon import RibbonCapture
from rescue_drivers.maze.cameras.usb import NewestFrame

_V4L2_MANUAL_EXPOSURE = 1
_V4L2_EXPOSURE_UNITS_PER_MS = 10
_HEADER_CHIP_LABELS = ("pinctrl-rp1", "pinctrl-bcm")


class PiBoard:
    """Opens each thing on first use, so that a process claims only what its nodes need."""

    def __init__(self, robot: MazeRobot) -> None:
        self._robot = robot
        self._open_bus = cache(ExtendedI2C)
        self._servo_pins: set[int] = set()

    @cached_property
    def pins(self) -> Any:
        chip, _ = self._header
        from gpiozero.pins.lgpio import LGPIOFactory  # RPi.GPIO and pigpio fail on a Pi 5

        return LGPIOFactory(chip)

    def now_s(self) -> float:
        return time.monotonic()

    def wait(self, duration_s: float) -> None:
        time.sleep(duration_s)

    def i2c(self, bus: int) -> ExtendedI2C:
        return self._open_bus(bus)

    def watch_pin(self, pin: int, on_level: Callable[[int], None]) -> None:
        """Straight from lgpio, which queues edges with their levels. gpiozero misses some."""
        lgpio, (_, handle) = _lgpio(), self._header
        lgpio.gpio_claim_alert(handle, pin, lgpio.BOTH_EDGES, lgpio.SET_PULL_UP)
        on_level(lgpio.gpio_read(handle, pin))
        lgpio.callback(handle, pin, lgpio.BOTH_EDGES, lambda _c, _p, level, _t: on_level(level))

    def pulse_servo(self, pin: int, pulse_s: float) -> None:
        """Straight from lgpio. gpiozero rounds a pulse to steps of 0.2 ms, which is 18 degrees."""
        lgpio, (_, handle) = _lgpio(), self._header
        if pin not in self._servo_pins:
            lgpio.gpio_claim_output(handle, pin)
            self._servo_pins.add(pin)
        if pulse_s or lgpio.tx_busy(handle, pin, lgpio.TX_PWM):  # it refuses to stop twice
            lgpio.tx_servo(handle, pin, round(pulse_s * 1e6))

    def repeat(self, period_s: float, step: Callable[[], bool]) -> None:
        def run() -> None:
            while step():
                time.sleep(period_s)  # never catching up, which would stall a stepper

        threading.Thread(target=run, daemon=True).start()

    def open_serial(self, camera: CameraMount) -> serial.Serial:
        return self.open_port(camera.device, openmv.BAUD)

    def open_port(self, device: str, baud: int, dtr: bool = True) -> serial.Serial:
        return ports.open_port(device, baud, dtr)

    def open_camera(self, camera: CameraMount) -> NewestFrame:
        if camera.kind == "ribbon":
            capture = RibbonCapture(camera)
            return NewestFrame(lambda: capture)
        if not Path(camera.device).exists():
            raise OSError(f"there is no {camera.device}")
        return NewestFrame(partial(_open_capture, camera))

    def open_watchdog(self) -> watchdog.Watchdog:
        bus, address = str(self._robot.bus), str(self._robot.drive.address)
        return watchdog.Watchdog([sys.executable, "-m", watchdog.__name__, bus, address])

    @cached_property
    def _header(self) -> tuple[int, int]:
        """Find the header's chip by label, as a Pi 5's number changed with kernel 6.6.45."""
        lgpio = _lgpio()
        for path in sorted(Path("/dev").glob("gpiochip*")):
            chip = int(path.name.removeprefix("gpiochip"))
            handle = lgpio.gpiochip_open(chip)
            if lgpio.gpio_get_chip_info(handle)[-1].startswith(_HEADER_CHIP_LABELS):
                return chip, handle
            lgpio.gpiochip_close(handle)
        raise OSError("no /dev/gpiochip* is a Raspberry Pi's header")


@cache
def _lgpio() -> Any:
    """On import it makes a pipe in the working folder, which a service may not write to."""
    with chdir(tempfile.mkdtemp(prefix="lgpio-")):
        import lgpio
    return lgpio


def _open_capture(camera: CameraMount) -> cv2.VideoCapture:
    capture = cv2.VideoCapture(str(Path(camera.device).resolve()), cv2.CAP_V4L2)
    controls = {
        cv2.CAP_PROP_FOURCC: cv2.VideoWriter.fourcc(*"MJPG"),  # or two may not fit on one USB hub
        cv2.CAP_PROP_FRAME_WIDTH: camera.width_px,
        cv2.CAP_PROP_FRAME_HEIGHT: camera.height_px,
        cv2.CAP_PROP_AUTO_EXPOSURE: _V4L2_MANUAL_EXPOSURE,
        cv2.CAP_PROP_EXPOSURE: camera.exposure_ms * _V4L2_EXPOSURE_UNITS_PER_MS,
        cv2.CAP_PROP_AUTO_WB: 0,
        cv2.CAP_PROP_WB_TEMPERATURE: camera.white_balance_k,
    }
    for control, value in controls.items():
        capture.set(control, value)
    return capture
