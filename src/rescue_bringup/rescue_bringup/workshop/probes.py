"""Asks each device alone whether it is there and makes sense. Nothing moves."""

import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from functools import partial
from typing import Any

import numpy as np

from rescue_bringup.evaluation.maze.fitness import MOST_IMU_ERROR_DEG
from rescue_bringup.workshop.findings import Finding
from rescue_bringup.workshop.rig import Rig, Trouble
from rescue_core.maze.robot import CameraMount, ExtraSensor, Tof
from rescue_drivers.maze.cameras.openmv import OpenMv
from rescue_drivers.maze.device import DEVICE_ERRORS, Device, Level
from rescue_drivers.maze.extra_sensor import ExtraDevice
from rescue_drivers.maze.pi_chips.ina219 import BatteryMonitor
from rescue_drivers.maze.pi_chips.tcs34725 import FloorSensor
from rescue_drivers.maze.pi_chips.vl53l0x import RangeSensor
from rescue_drivers.maze.wheels import Shield

_TOF, _COLOUR = "a range sensor", "the colour sensor"
_BOOT_ADDRESS = 0x29
_IDENTITY_REGISTER, _COLOUR_IDENTITIES = 0x92, (0x44, 0x10, 0x4D)
_SHIELD_ADDRESSES, _MUX_ADDRESSES = range(0x60, 0x70), range(0x70, 0x78)
_IMU_ADDRESSES = (0x28, 0x29)
_MUX_CHANNELS = 8
_LISTEN_S = 1.5
_LEAST_GOOD_SHARE = 0.9
_DARK_FLOOR = 0.005  # of full scale
_DARK_LEVEL, _BRIGHT_LEVEL = 30, 240


def check(name: str, probe: Callable[[], str]) -> Finding:
    try:
        return Finding(name, True, probe())
    except Trouble as trouble:
        return Finding(name, False, str(trouble))


def probe_devices(rig: Rig) -> Iterator[Finding]:
    """A fault is named once, at its root: what hangs on a dead bus is not blamed too."""
    robot = rig.robot
    bus = check("i2c", partial(_main_bus, rig))
    yield bus
    if bus.is_well:
        yield check("motor_shield", partial(_shield, rig))  # first: it also answers at 0x70
        mux = check("multiplexer", partial(_multiplexer, rig))
        yield mux
        if mux.is_well:
            found = _channels(rig)
            yield from (check(tof.name, partial(_tof, rig, tof, found)) for tof in robot.tofs)
            yield check("floor_colour", partial(_colour, rig, found))
        if robot.battery:
            yield check("battery", partial(_battery, rig))
        yield from (check(s.name, partial(_extra, rig, s)) for s in robot.extra_sensors)
    yield check("imu", partial(_imu, rig))
    for mount in robot.cameras:
        yield check(mount.name, partial(_usb if mount.kind == "usb" else _openmv, rig, mount))
    yield check("pins", lambda: f"the switch reads {'on' if rig.read_switch() else 'off'}")


def _bus(rig: Rig, number: int) -> Any:
    try:
        return rig.hardware.board.i2c(number)
    except PermissionError:
        raise Trouble(f"/dev/i2c-{number} is not yours to use: join its group") from None
    except DEVICE_ERRORS:
        line = "dtparam=i2c_arm=on" if number == 1 else f"dtoverlay=i2c-gpio,bus={number}"
        advice = f"put {line} in /boot/firmware/config.txt, and reboot"
        raise Trouble(f"there is no /dev/i2c-{number}: {advice}") from None


def _answering(bus: Any, addresses: Iterable[int]) -> list[int]:
    found = []
    for address in addresses:
        with suppress(OSError):
            bus.readfrom_into(address, bytearray(1))
            found.append(address)
    return found


def _expect(bus: Any, address: int, others: Iterable[int], key: str) -> str:
    if _answering(bus, [address]):
        return f"answers at {address:#x}"
    for other in _answering(bus, others):
        raise Trouble(f"silent at {address:#x}, but a chip answers at {other:#x}: set {key} to it")
    raise Trouble(f"silent at {address:#x}: check its 3.3 V, ground, SDA and SCL")


def _main_bus(rig: Rig) -> str:
    robot = rig.robot
    addresses = [robot.drive.address, robot.mux_address, *_SHIELD_ADDRESSES, *_MUX_ADDRESSES]
    if not _answering(_bus(rig, robot.bus), addresses):
        raise Trouble("nothing answers: check the power, and that SDA and SCL are not swapped")
    return f"/dev/i2c-{robot.bus}"


def _shield(rig: Rig) -> str:
    bus = _bus(rig, rig.robot.bus)
    answer = _expect(bus, rig.robot.drive.address, _SHIELD_ADDRESSES, "drive.address")
    _require_health(Shield(rig.hardware))
    return answer


def _multiplexer(rig: Rig) -> str:
    bus, address = _bus(rig, rig.robot.bus), rig.robot.mux_address
    answer = _expect(bus, address, _MUX_ADDRESSES, "mux_address")
    with suppress(OSError):
        bus.writeto(address, b"\0")
    if rig.robot.imu.address != _BOOT_ADDRESS and _answering(bus, [_BOOT_ADDRESS]):
        raise Trouble("a sensor is wired straight to the bus, at 0x29: give it its own channel")
    return answer


def _channels(rig: Rig) -> dict[int, str]:
    """Return what answers on each of the multiplexer's channels."""
    robot, bus, found = rig.robot, _bus(rig, rig.robot.bus), {}
    for channel in range(_MUX_CHANNELS):
        with suppress(OSError):
            bus.writeto(robot.mux_address, bytes([1 << channel]))
            for address in _answering(bus, {_BOOT_ADDRESS, *(t.address for t in robot.tofs)}):
                identity = bytearray(1)
                bus.writeto_then_readfrom(address, bytes([_IDENTITY_REGISTER]), identity)
                found[channel] = _COLOUR if identity[0] in _COLOUR_IDENTITIES else _TOF
            bus.writeto(robot.mux_address, b"\0")
    return found


def _expect_on_channel(rig: Rig, kind: str, channel: int, found: dict[int, str]) -> None:
    if found.get(channel) == kind:
        return
    planned = {tof.channel: _TOF for tof in rig.robot.tofs} | {rig.robot.colour.channel: _COLOUR}
    there = f"channel {channel} has {found.get(channel, 'nothing')} on it"
    for stray in (c for c in found if found[c] == kind != planned.get(c)):
        raise Trouble(f"{there}, and {kind} is on {stray}: move the plug, or change `channel`")
    raise Trouble(f"{there}: check the sensor's cable, or try it in a working one's place")


def _require_health(device: Device, worst: Level = Level.OK) -> None:
    health = device.health()
    if health.level > worst:
        raise Trouble(health.message)


def _tof(rig: Rig, tof: Tof, found: dict[int, str]) -> str:
    _expect_on_channel(rig, _TOF, tof.channel, found)
    sensor = RangeSensor(rig.hardware, tof)
    ranges_m = [r for r in rig.sample(sensor.range_m, _LISTEN_S / 3) if not math.isnan(r)]
    _require_health(sensor, Level.WARN)
    if not ranges_m:
        raise Trouble("it trusts none of its readings: clean it, and keep sunlight off it")
    range_m = sorted(ranges_m)[len(ranges_m) // 2]
    if range_m == -math.inf:
        raise Trouble("something is within 30 mm: a wall, a cable, or its protective film?")
    return "nothing in range" if range_m == math.inf else f"reads {range_m * 1000:.0f} mm"


def _colour(rig: Rig, found: dict[int, str]) -> str:
    _expect_on_channel(rig, _COLOUR, rig.robot.colour.channel, found)
    sensor = FloorSensor(rig.hardware)
    rig.sleep(_LISTEN_S / 3)
    *_, clear = sensor.light()
    _require_health(sensor)
    if clear < _DARK_FLOOR:
        raise Trouble("it sees no light: stand the robot on white, and check that its lamp is lit")
    return f"reads {clear:.0%} of full scale"


def _battery(rig: Rig) -> str:
    assert rig.robot.battery
    monitor = BatteryMonitor(rig.hardware, rig.robot.battery)
    voltage_v = monitor.voltage_v()
    _require_health(monitor)
    return f"{voltage_v:.1f} V"


def _extra(rig: Rig, sensor: ExtraSensor) -> str:
    from rescue_drivers.maze.nodes.extra_sensors import extra_topic  # the other probes need no ROS

    topic = extra_topic(sensor)
    with closing(ExtraDevice(rig.hardware, sensor)) as device:
        rig.sleep(_LISTEN_S / 3)
        message = device.message()
        _require_health(device)
    names = [name for name in message.get_fields_and_field_types() if name != "header"]
    return f"{topic.name}: {', '.join(f'{name} {getattr(message, name)}' for name in names)}"


def _imu(rig: Rig) -> str:
    imu, main = rig.robot.imu, rig.robot.bus
    with suppress(*DEVICE_ERRORS):
        if imu.bus != main and _answering(rig.hardware.board.i2c(main), _IMU_ADDRESSES[:1]):
            raise Trouble(f"it is wired to bus {main}, but imu.bus is {imu.bus}: move its wires")
    _expect(_bus(rig, imu.bus), imu.address, _IMU_ADDRESSES, "imu.address")
    samples = rig.sample(rig.imu.sample, _LISTEN_S)
    good = [sample for sample in samples if sample]
    if len(good) < _LEAST_GOOD_SHARE * len(samples):
        lost = f"{len(samples) - len(good)} of {len(samples)} samples were lost"
        raise Trouble(f"{lost}: {rig.imu.health().message}")
    forward, left, up = np.median([sample.acceleration_m_s2 for sample in good], axis=0)
    tilt_deg = math.degrees(math.atan2(math.hypot(forward, left), up))
    if tilt_deg > MOST_IMU_ERROR_DEG:
        advice = "stand the robot level, and run `rescue calibrate imu`"
        raise Trouble(f"tilted by {tilt_deg:.0f} degrees from what the file says: {advice}")
    return f"level within {math.ceil(tilt_deg)} degrees"


def _usb(rig: Rig, mount: CameraMount) -> str:
    *_, picture = rig.pictures(mount, 3)
    level = picture.mean()
    if level < _DARK_LEVEL:
        raise Trouble("the picture is dark: take off the lens cap, or raise exposure_ms")
    if level > _BRIGHT_LEVEL:
        raise Trouble("the picture is washed out: lower exposure_ms")
    return f"live, with a mean level of {level:.0f} in 255"


def _openmv(rig: Rig, mount: CameraMount) -> str:
    with closing(OpenMv(rig.hardware, mount)) as module:
        views = rig.sample(module.views, _LISTEN_S)
        _require_health(module)
    if mount.kind == "openmv_bytes" and not any(views):
        raise Trouble("silent, as it is when it sees no victim: hold one before it, and try again")
    return "talks"
