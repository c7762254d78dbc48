"""Finds out which chips answer on the Pi's I2C buses, and so which plug or address is wrong."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from rescue_bringup.workshop.rig import Rig, Trouble
from rescue_core.maze.robot import LINK, TOF_BOOT_ADDRESS, MazeRobot, Tof
from rescue_drivers.maze.device import DEVICE_ERRORS

_TOF, _COLOUR = "a range sensor", "the colour sensor"
_COLOUR_REGISTER, _COLOUR_IDENTITIES = 0x92, (0x44, 0x10, 0x4D)
_L0X_REGISTER, _L0X_IDENTITY = 0xC0, 0xEE
_SHIELD_ADDRESSES, _MUX_ADDRESSES = range(0x60, 0x70), range(0x70, 0x78)
_IMU_ADDRESSES = {"bno055": (0x28, 0x29), "bno08x": (0x4A, 0x4B), "mpu6050": (0x68, 0x69)}
_MUX_CHANNELS = 8

Channels = dict[int, str]  # the kind of chip on each, as the robot file names it


def expect_main_bus(rig: Rig) -> str:
    robot = rig.robot
    others = [part.address for part in (robot.battery, robot.imu, *robot.extra_sensors) if part]
    addresses = [robot.drive.address, robot.mux_address, *_SHIELD_ADDRESSES, *_MUX_ADDRESSES]
    if not _answering(_bus(rig, robot.bus), [*addresses, *others]):
        raise Trouble("nothing answers: check the power, and that SDA and SCL are not swapped")
    return f"/dev/i2c-{robot.bus}"


def expect_shield(rig: Rig) -> str:
    robot = rig.robot
    others = set(_SHIELD_ADDRESSES) - {robot.imu.address}
    return _expect(_bus(rig, robot.bus), robot.drive.address, others, "drive.address")


def expect_multiplexer(rig: Rig) -> str:
    bus, address = _bus(rig, rig.robot.bus), rig.robot.mux_address
    answer = _expect(bus, address, _MUX_ADDRESSES, "mux_address")
    with suppress(OSError):
        bus.writeto(address, b"\0")
    if rig.robot.imu.address != TOF_BOOT_ADDRESS and _answering(bus, [TOF_BOOT_ADDRESS]):
        raise Trouble("a sensor is wired straight to the bus, at 0x29: give it its own channel")
    return answer


def expect_imu(rig: Rig) -> None:
    imu, main = rig.robot.imu, rig.robot.bus
    addresses = _IMU_ADDRESSES[imu.kind]
    with suppress(*DEVICE_ERRORS):
        if imu.bus != main and _answering(rig.hardware.board.i2c(main), addresses[:1]):
            raise Trouble(f"it is wired to bus {main}, but imu.bus is {imu.bus}: move its wires")
    bus = _bus(rig, imu.bus)
    for kind, usual in _IMU_ADDRESSES.items():
        if kind != imu.kind and not _answering(bus, addresses):
            for address in _answering(bus, usual):
                raise Trouble(
                    f"a chip answers at {address:#x}: is imu.kind {kind}, at that address?"
                )
    _expect(bus, imu.address, addresses, "imu.address")


def planned_channels(robot: MazeRobot) -> Channels:
    parts: list[Any] = [*robot.tofs, robot.colour]
    return {part.channel: part.kind for part in parts if part.kind != LINK}


def scan_channels(rig: Rig) -> Channels:
    robot, bus, found = rig.robot, _bus(rig, rig.robot.bus), {}
    for channel in range(_MUX_CHANNELS):
        with suppress(OSError):
            bus.writeto(robot.mux_address, bytes([1 << channel]))
            for address in _answering(bus, {TOF_BOOT_ADDRESS, *(t.address for t in robot.tofs)}):
                found[channel] = _kind_at(bus, address)
            bus.writeto(robot.mux_address, b"\0")
    return found


def expect_on_channel(rig: Rig, channel: int, found: Channels) -> None:
    planned = planned_channels(rig.robot)
    if (kind := found.get(channel)) == planned[channel]:
        return
    wanted, there = _named(planned[channel]), f"channel {channel} has {_named(kind)} on it"
    if _named(kind) == wanted:
        cure = f"`kind: {kind}`" if kind == Tof.kind else f"`kind: {kind}`, if that is its chip"
        raise Trouble(f"{there}, but no {planned[channel].upper()}: set {cure}")
    for stray in (c for c in found if _named(found[c]) == wanted != _named(planned.get(c))):
        raise Trouble(f"{there}, and {wanted} is on {stray}: move the plug, or change `channel`")
    raise Trouble(f"{there}: check the sensor's cable, or try it in a working one's place")


def _named(kind: str | None) -> str:
    return {None: "nothing", "tcs34725": _COLOUR}.get(kind, _TOF)


def _kind_at(bus: Any, address: int) -> str:
    """A VL53L1X is not asked: its two bytes of register number would be a write to the others."""

    def register(number: int) -> int:
        bus.writeto_then_readfrom(address, bytes([number]), value := bytearray(1))
        return value[0]

    if register(_COLOUR_REGISTER) in _COLOUR_IDENTITIES:
        return "tcs34725"
    return "vl53l0x" if register(_L0X_REGISTER) == _L0X_IDENTITY else "vl53l1x"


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
