"""The simulated Raspberry Pi: wires the chips of a robot file to a simulated body."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import serial
from gpiozero.pins.mock import MockFactory

from rescue_core.maze.robot import LINK, CameraMount, ExtraSensor, MazeRobot
from rescue_core.own_code import load_class
from rescue_sim.maze.chips.bno055 import Bno055
from rescue_sim.maze.chips.bno08x import Bno08x
from rescue_sim.maze.chips.bus import Bus, ChipModel, Tca9548a
from rescue_sim.maze.chips.ina219 import Ina219
from rescue_sim.maze.chips.lidars import SimulatedLidar
from rescue_sim.maze.chips.microcontroller import STEP_S, Microcontroller
from rescue_sim.maze.chips.mpu6050 import Mpu6050
from rescue_sim.maze.chips.pca9685 import Pca9685
from rescue_sim.maze.chips.pins import PushButton, QuadratureEncoder, Servo, Stepper
from rescue_sim.maze.chips.ports import Cable
from rescue_sim.maze.chips.tcs34725 import Tcs34725
from rescue_sim.maze.chips.vl53l0x import Vl53l0x
from rescue_sim.maze.chips.vl53l1x import Vl53l1x

_NS_PER_S = 1_000_000_000
_WATCHDOG_TIMEOUT_S = 0.2


@dataclass
class _Repeat:
    due_s: float
    period_s: float
    step: Callable[[], bool]


class SimulatedCamera:
    def __init__(self, body: Any, index: int, is_flipped: bool = False) -> None:
        self._body, self._index, self._is_flipped = body, index, is_flipped
        self._picture = None
        self.is_frozen = False

    def take(self) -> Any:
        if not self.is_frozen:
            picture = self._body.image(self._index)
            self._picture = picture[::-1, ::-1].copy() if self._is_flipped else picture
        return self._picture


class SimulatedWatchdog:
    """The real one is a process, and lives in real time. This one has the same effect."""

    def __init__(self, now_s: Callable[[], float]) -> None:
        self._now_s = now_s
        self.bites_at_s = 0.0

    def feed(self) -> None:
        self.bites_at_s = self._now_s() + _WATCHDOG_TIMEOUT_S


class SimulatedBoard:
    """`body` is a `MazeMatch`, or anything else with its motors and sensors.

    With `terminals`, serial ports are pseudo-terminals, which pyserial really opens.
    """

    def __init__(self, robot: MazeRobot, body: Any, terminals: bool = False) -> None:
        self._terminals = terminals
        self._robot, self._body = robot, body
        self._now_ns = 0
        self._boot_s = 0.0
        self._repeats: list[_Repeat] = []
        self._watchdog: SimulatedWatchdog | None = None
        self._wire_buses()
        self._wire_pins()
        self.cameras = {
            m.name: SimulatedCamera(body, i, m.flip) for i, m in enumerate(robot.cameras)
        }
        self.serial_ports: dict[str, Any] = {}  # what is written to one, the robot reads
        self._wire_ports()
        self._sense()

    def advance_to(self, time_s: float) -> None:
        """Let the body move, under the outputs as they stand."""
        self._run_repeats(time_s)
        while self.now_s() < time_s - 1 / _NS_PER_S:
            until_s = time_s
            if self.microcontroller:
                self.microcontroller.run(self.now_s())
                until_s = min(time_s, (int(self.now_s() / STEP_S + 1e-6) + 1) * STEP_S)
            if self._watchdog and self.now_s() + 1 / _NS_PER_S < self._watchdog.bites_at_s:
                until_s = min(until_s, self._watchdog.bites_at_s)
            self._move(until_s)
        self._sense()

    def wait(self, duration_s: float) -> None:
        """Pass a library's sleep. The robot boots before the match's clock starts."""
        if self._now_ns:
            self.advance_to(self.now_s() + duration_s)
        else:
            if self.microcontroller:
                self.microcontroller.run(0.0)
            self._boot_s += duration_s
            if self.microcontroller:
                self.microcontroller.deliver()

    def close(self) -> None:
        for cable in self.ports.values():
            cable.cut()

    # The drivers' side: see rescue_drivers.maze.hardware.Board.

    def now_s(self) -> float:
        return self._now_ns / _NS_PER_S

    def i2c(self, bus: int) -> Bus:
        if bus not in self._buses:
            raise ValueError(f"No device found for /dev/i2c-{bus}")
        return self._buses[bus]

    def watch_pin(self, pin: int, on_level: Callable[[int], None]) -> None:
        for motor, encoder in self.encoders.items():
            if pin in motor.encoder_pins:
                encoder.watch(motor.encoder_pins.index(pin), on_level)

    def pulse_servo(self, pin: int, pulse_s: float) -> None:
        if self.servo and pin in self._robot.dispenser.pins:
            self.servo.pulse_s = pulse_s

    def repeat(self, period_s: float, step: Callable[[], bool]) -> None:
        self._repeats.append(_Repeat(self.now_s(), period_s, step))

    def open_serial(self, camera: CameraMount) -> Any:
        self.serial_ports[camera.name] = serial.serial_for_url("loop://", timeout=0)
        return self.serial_ports[camera.name]

    def open_port(self, device: str, baud: int, dtr: bool = True) -> Any:
        if device not in self.ports or not self.ports[device].is_plugged:
            raise OSError(f"there is no port {device}: look for its name in /dev/serial/by-id")
        return self.ports[device].open(baud, self._terminals)

    def open_camera(self, camera: CameraMount) -> SimulatedCamera:
        return self.cameras[camera.name]

    def open_watchdog(self) -> SimulatedWatchdog:
        self._watchdog = SimulatedWatchdog(self.now_s)
        return self._watchdog

    def _uptime_s(self) -> float:
        return self._boot_s + self.now_s()

    def _wire_buses(self) -> None:
        """A part behind the link is on no bus. The microcontroller reads it from the body."""
        robot, uptime_s = self._robot, self._uptime_s
        tofs = [tof for tof in robot.tofs if tof.kind != LINK]
        self.tofs: dict[str, Any] = {
            tof.name: (Vl53l1x if tof.kind == "vl53l1x" else Vl53l0x)(uptime_s) for tof in tofs
        }
        self.colour = Tcs34725(uptime_s)
        self.mux = Tca9548a(robot.mux_address)
        self.mux.channels = {tof.channel: self.tofs[tof.name] for tof in tofs}
        if robot.colour.kind != LINK:
            self.mux.channels[robot.colour.channel] = self.colour
        self.imu = self._new_imu()
        self.shield: Any = Pca9685(robot.drive.address) if robot.drive.kind != LINK else None
        battery = robot.battery
        self.battery = Ina219(battery.address) if battery and battery.kind != LINK else None
        self._buses = {robot.bus: Bus(), robot.imu.bus: Bus()}
        self._buses[robot.bus].chips += filter(None, (self.mux, self.shield, self.battery))
        self._buses[robot.imu.bus].chips += filter(None, [self.imu])
        self.extras = {sensor: _model_of(sensor) for sensor in robot.extra_sensors if sensor.model}
        for sensor, chip in self.extras.items():
            if sensor.channel is None:
                self._buses[robot.bus].chips.append(chip)
            else:
                self.mux.channels[sensor.channel] = chip

    def _new_imu(self) -> Any:
        imu = self._robot.imu
        if imu.kind == "mpu6050":
            return Mpu6050(imu.address, self._uptime_s, self._body.conditions.random_for("gyro"))
        if imu.kind == "bno08x":
            return Bno08x(imu.address)
        return Bno055(imu.address, self._uptime_s) if imu.kind == "bno055" else None

    def _wire_pins(self) -> None:
        robot, drive = self._robot, self._robot.drive
        self.pins = MockFactory()
        self.pins.reset()  # all of gpiozero's mock factories share their pins
        self._switch: Any = None if robot.switch_pin is None else self.pins.pin(robot.switch_pin)
        self._led: Any = None if robot.led_pin is None else self.pins.pin(robot.led_pin)
        self._button = PushButton() if robot.switch_kind == "button" else None
        self.servo = Servo(robot.dispenser) if robot.dispenser.kind == "servo" else None
        self._coils = [] if self.servo else [self.pins.pin(pin) for pin in robot.dispenser.pins]
        self._stepper = Stepper(robot.dispenser.steps_per_turn)
        motors = drive.motors if drive.kind != LINK else ()
        self.encoders = {motor: QuadratureEncoder(drive.pulses_per_turn) for motor in motors}

    def _wire_ports(self) -> None:
        robot = self._robot
        self.ports: dict[str, Cable] = {}  # by path
        self._lidar: SimulatedLidar | None = None
        self.microcontroller: Microcontroller | None = None
        if robot.lidar:
            self._lidar = SimulatedLidar(robot.lidar)
            self.ports[robot.lidar.device] = self._lidar.cable
        if robot.link:
            senses = self._uptime_s, self._floor_light, self._switch_is_closed
            self.microcontroller = Microcontroller(robot, self._body, *senses)
            self.ports[robot.link.device] = self.microcontroller.cable

    def _run_repeats(self, until_s: float) -> None:
        for repeat in self._repeats[:]:
            while repeat.due_s < until_s:
                repeat.due_s += repeat.period_s
                if not repeat.step():
                    self._repeats.remove(repeat)
                    break
                if self._coils:
                    self._stepper.energise([coil.state for coil in self._coils], repeat.period_s)
                    self._body.set_dispenser(self._stepper.angle_rad)

    def _move(self, until_s: float) -> None:
        body, linked = self._body, self.microcontroller
        body.set_led(bool(self._led.state if self._led else linked and linked.light))
        is_braked = self._watchdog and self.now_s() >= self._watchdog.bites_at_s - 1 / _NS_PER_S
        for index, motor in enumerate(self._robot.drive.motors):
            if linked and self._robot.drive.kind == LINK:
                duty = linked.duties[index]
            else:
                duty = 0.0 if is_braked else self.shield.duty(motor.port)
            body.set_duty(index, -duty if duty and motor.reversed else duty)
        until_ns = round(until_s * _NS_PER_S)
        duration_s, self._now_ns = (until_ns - self._now_ns) / _NS_PER_S, until_ns
        body.step(duration_s)
        if self.servo and (side := self.servo.move(duration_s)):
            body.drop_kit(side)

    def _sense(self) -> None:
        """Ask for each reading exactly once, so that the noise does not depend on the drivers."""
        robot, body = self._robot, self._body
        for index, tof in enumerate(robot.tofs):
            if tof.kind != LINK:
                self.tofs[tof.name].sense(body.range_m(index))
        for index, encoder in enumerate(self.encoders.values()):
            encoder.sense(body.wheel_angle_rad(index))
        if robot.colour.kind != LINK:
            self.colour.light = self._floor_light()
        if self.imu:
            self.imu.sense(body.orientation(), body.angular_velocity(), body.acceleration())
        if self.battery:
            self.battery.sense(body.battery_v)
        for chip in self.extras.values():
            chip.sense(body)
        if self._lidar:
            self._lidar.run_to(self.now_s(), body)
        if self.microcontroller:
            self.microcontroller.deliver()
        if self._switch:
            (self._switch.drive_low if self._switch_is_closed() else self._switch.drive_high)()

    def _floor_light(self) -> Any:
        light = self._body.floor_light()
        return (light[-1],) * len(light) if self._robot.colour.one_channel else light

    def _switch_is_closed(self) -> bool:
        is_on = bool(self._body.switch_on)
        return self._button.is_pressed(is_on, self.now_s()) if self._button else is_on


def _model_of(sensor: ExtraSensor) -> ChipModel:
    model = load_class(sensor.model, ChipModel, f"{sensor.name}'s model {sensor.model!r}")
    return model(sensor.address)
