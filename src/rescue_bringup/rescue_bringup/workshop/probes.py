"""Asks each device alone whether it is there and makes sense. Nothing moves."""

import math
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial

import numpy as np

from rescue_bringup.evaluation.maze.fitness import MOST_IMU_ERROR_DEG
from rescue_bringup.workshop import bus_scan, mounting
from rescue_bringup.workshop.findings import Finding
from rescue_bringup.workshop.rig import Rig, Trouble
from rescue_core.maze.robot import LINK, CameraMount, ExtraSensor, Tof
from rescue_drivers.maze import parts
from rescue_drivers.maze.device import Device, Level
from rescue_drivers.maze.extra_sensor import ExtraDevice
from rescue_drivers.maze.link import protocol
from rescue_drivers.maze.wheels import Shield

_LISTEN_S, _LIDAR_START_S = 1.5, 3.0
_LEAST_GOOD_SHARE = 0.9
_LEAST_ECHO_SHARE = 0.3
_DARK_FLOOR = 0.005  # of full scale
_DARK_LEVEL, _BRIGHT_LEVEL = 30, 240
_ON_A_TOPIC = "another ROS driver reads it, so check it with `ros2 topic hz {}`"


def check(name: str, probe: Callable[[], str]) -> Finding:
    try:
        return Finding(name, True, probe())
    except Trouble as trouble:
        return Finding(name, False, str(trouble))


def probe_devices(rig: Rig) -> Iterator[Finding]:
    """A fault is named once, at its root: what hangs on a dead bus or link is not blamed too."""
    robot, has_link = rig.robot, False
    if robot.link:
        yield (link := check("link", partial(_link, rig)))
        if has_link := bool(link.is_well):
            yield from _behind_link(rig)
    if robot.bus in robot.buses:
        yield (bus := check("i2c", partial(bus_scan.expect_main_bus, rig)))
        if bus.is_well:
            yield from _on_main_bus(rig)
    if has_link or robot.imu.kind != LINK:
        yield check("imu", partial(_imu, rig))
    if robot.lidar:
        topic = Finding("lidar", None, _ON_A_TOPIC.format(robot.lidar.device))
        yield check("lidar", partial(_lidar, rig)) if rig.lidar else topic
    yield from (_camera(rig, mount) for mount in robot.cameras if has_link or mount.kind != LINK)
    if has_link or robot.switch_pin is not None:
        name = "switch" if robot.switch_pin is None else "pins"
        yield check(name, lambda: f"the switch reads {'on' if rig.read_switch() else 'off'}")


def _behind_link(rig: Rig) -> Iterator[Finding]:
    robot = rig.robot
    if robot.drive.kind == LINK:
        yield check("encoders", partial(_link_wheels, rig))
    yield from (check(t.name, partial(_tof, rig, t)) for t in robot.tofs if t.kind == LINK)
    if robot.colour.kind == LINK:
        yield check("floor_colour", partial(_colour, rig))
    if robot.battery and robot.battery.kind == LINK:
        yield check("battery", partial(_battery, rig))


def _on_main_bus(rig: Rig) -> Iterator[Finding]:
    robot = rig.robot
    if robot.drive.kind != LINK:
        yield check("motor_shield", partial(_shield, rig))  # first: it also answers at 0x70
    if bus_scan.planned_channels(robot) or any(s.channel is not None for s in robot.extra_sensors):
        yield (mux := check("multiplexer", partial(bus_scan.expect_multiplexer, rig)))
        if mux.is_well:
            found = bus_scan.scan_channels(rig)
            for tof in (tof for tof in robot.tofs if tof.kind != LINK):
                yield check(tof.name, partial(_tof, rig, tof, found))
            if robot.colour.kind != LINK:
                yield check("floor_colour", partial(_colour, rig, found))
    if robot.battery and robot.battery.kind != LINK:
        yield check("battery", partial(_battery, rig))
    yield from (check(s.name, partial(_extra, rig, s)) for s in robot.extra_sensors)


def _link(rig: Rig) -> str:
    """Its driver names a wrong port, baud rate or firmware version."""
    link = rig.hardware.link
    rig.sleep(_LISTEN_S)
    if link.is_up:
        link.health()  # forget the silence in which the microcontroller started
    rig.sleep(_LISTEN_S)
    _require_health(link)
    return f"the firmware speaks version {protocol.VERSION}, as we do"


def _link_wheels(rig: Rig) -> str:
    with closing(parts.wheels(rig.hardware, rig.wheel_settings)) as wheels:
        rig.sample(wheels.tick, _LISTEN_S / 3)
        for fault in (part for part in wheels.health() if part.level is Level.ERROR):
            raise Trouble(fault.message)
    return "the sketch sends their counts"


def _shield(rig: Rig) -> str:
    answer = bus_scan.expect_shield(rig)
    _require_health(Shield(rig.hardware))
    return answer


def _require_health(device: Device, worst: Level = Level.OK) -> None:
    health = device.health()
    if health.level > worst:
        raise Trouble(health.message)


def _tof(rig: Rig, tof: Tof, found: bus_scan.Channels | None = None) -> str:
    if found is not None:
        bus_scan.expect_on_channel(rig, tof.channel, found)
    sensor = parts.range_sensor(rig.hardware, tof)
    ranges_m = [r for r in rig.sample(sensor.range_m, _LISTEN_S / 3) if not math.isnan(r)]
    _require_health(sensor, Level.WARN)
    if not ranges_m:
        raise Trouble("it trusts none of its readings: clean it, and keep sunlight off it")
    range_m = sorted(ranges_m)[len(ranges_m) // 2]
    if range_m == -math.inf:
        raise Trouble("something is within 30 mm: a wall, a cable, or its protective film?")
    return "nothing in range" if range_m == math.inf else f"reads {range_m * 1000:.0f} mm"


def _colour(rig: Rig, found: bus_scan.Channels | None = None) -> str:
    if found is not None:
        bus_scan.expect_on_channel(rig, rig.robot.colour.channel, found)
    sensor = parts.floor_sensor(rig.hardware)
    rig.sleep(_LISTEN_S / 3)
    *_, clear = sensor.light()
    _require_health(sensor)
    if clear < _DARK_FLOOR:
        raise Trouble("it sees no light: stand the robot on white, and check that its lamp is lit")
    return f"reads {clear:.0%} of full scale"


def _battery(rig: Rig) -> str:
    assert rig.robot.battery
    monitor = parts.battery_monitor(rig.hardware, rig.robot.battery)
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
    if rig.robot.imu.kind != LINK:
        bus_scan.expect_imu(rig)
    samples = rig.sample(rig.imu.sample, _LISTEN_S)
    good = [sample for sample in samples if sample]
    if len(good) < _LEAST_GOOD_SHARE * len(samples):
        lost = f"{len(samples) - len(good)} of {len(samples)} samples were lost"
        raise Trouble(f"{lost}: {rig.imu.health().message}")
    tilt_deg = mounting.angle_deg(np.median(mounting.ups_of(good), axis=0), np.eye(3)[2])
    if tilt_deg > MOST_IMU_ERROR_DEG:
        advice = "stand the robot level, and run `rescue calibrate imu`"
        raise Trouble(f"tilted by {tilt_deg:.0f} degrees from what the file says: {advice}")
    return f"level within {math.ceil(tilt_deg)} degrees"


def _lidar(rig: Rig) -> str:
    """Its driver names a wrong port, baud rate or kind."""
    assert rig.lidar
    rig.sample(rig.sweep, _LIDAR_START_S)
    ranges_m = np.concatenate([sweep.ranges_m for sweep in rig.sample(rig.sweep, _LISTEN_S)])
    if not ranges_m.size:
        raise Trouble(rig.lidar.health().message)
    if (share := np.isfinite(ranges_m).mean()) < _LEAST_ECHO_SHARE:
        raise Trouble(
            f"only {share:.0%} of its rays meet a wall: uncover it, and stand it in a maze"
        )
    return f"turns {rig.lidar.turns_hz:.0f} times a second, and {share:.0%} of its rays meet a wall"


def _camera(rig: Rig, mount: CameraMount) -> Finding:
    if mount.kind == "topic":
        return Finding(mount.name, None, _ON_A_TOPIC.format(mount.device))
    if rig.bench and not mount.sends_pictures:
        return Finding(mount.name, None, "a camera module cannot be simulated")
    return check(mount.name, partial(_pictures if mount.sends_pictures else _module, rig, mount))


def _pictures(rig: Rig, mount: CameraMount) -> str:
    *_, picture = rig.pictures(mount, 3)
    level = picture.mean()
    if level < _DARK_LEVEL:
        raise Trouble("the picture is dark: take off the lens cap, or raise exposure_ms")
    if level > _BRIGHT_LEVEL:
        raise Trouble("the picture is washed out: lower exposure_ms")
    return f"live, with a mean level of {level:.0f} in 255"


def _module(rig: Rig, mount: CameraMount) -> str:
    with closing(parts.camera_module(rig.hardware, mount)) as module:
        views = rig.sample(module.views, _LISTEN_S)
        _require_health(module)
    if mount.kind != "openmv_frames" and not any(views):
        raise Trouble("silent, as it is when it sees no victim: hold one before it, and try again")
    return "talks"
