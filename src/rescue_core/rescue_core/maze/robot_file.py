"""Reads a Maze robot's file, and refuses parts and wiring that cannot work together."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np

from rescue_core.errors import InputError
from rescue_core.files import read_yaml
from rescue_core.maze.robot import (
    FORMAT,
    LINK,
    TOF_BOOT_ADDRESS,
    Chute,
    ColourSensor,
    Dispenser,
    Imu,
    MazeRobot,
)
from rescue_core.settings import settings_from

FILE_LIMIT_BYTES = 100_000
_BUS_1_PINS = (2, 3)
_TOPIC_NAME = r"/?[A-Za-z_]\w*(/[A-Za-z_]\w*)*"


def load_maze_robot(path: Path | str) -> MazeRobot:
    document = read_yaml(Path(path), FILE_LIMIT_BYTES)
    try:
        return parse_maze_robot(document)
    except ValueError as error:
        raise InputError(f"{path}: {error}") from None


def parse_maze_robot(document: object) -> MazeRobot:
    """Build a robot from its file's parsed YAML. Raise `ValueError` if it is unusable."""
    if not isinstance(document, dict) or not {"format", "drive"} & set(document):
        raise ValueError(f"not a Maze robot file, which has 'format: {FORMAT}'")
    if isinstance(document.get("format"), int | float) and document["format"] > FORMAT:
        raise ValueError(f"written for a newer release; this one reads format {FORMAT}")
    robot = settings_from(MazeRobot, document)
    _check_kinds(robot, document)
    _check_parts(robot)
    _check_wiring(robot)
    return robot


def _check_kinds(robot: MazeRobot, document: dict[str, Any]) -> None:
    """Some keys have no sensible default, but only some kinds of part need them."""

    def need(place: str, part_type: type, written: dict[str, Any], *keys: str) -> None:
        for about in fields(part_type):
            if about.name in keys and written.get(about.name) is None:
                raise ValueError(f"{place}{about.name} is missing. {about.metadata['description']}")

    parts: list[Any] = [robot.drive, *robot.tofs, robot.colour, robot.imu, *robot.cameras]
    if any(part and part.kind == LINK for part in (*parts, robot.dispenser, robot.battery)):
        need("", MazeRobot, document, "link")
    if not robot.link:
        need("", MazeRobot, document, "switch_pin", "led_pin")
    if robot.colour.kind != LINK:
        need("colour.", ColourSensor, document["colour"], "channel")
    if robot.imu.kind != LINK:
        keys = ["bus"] if robot.imu.kind == "bno055" else ["bus", "address"]
        need("imu.", Imu, document["imu"], *keys)
    if robot.dispenser.kind == "stepper":
        need("dispenser.", Dispenser, document["dispenser"], "pins", "pocket_deg")
    if robot.dispenser.kind != LINK:
        for index, chute in enumerate(document["dispenser"]["chutes"]):
            need(f"dispenser.chutes[{index}].", Chute, chute, "first_deg")


def _check_parts(robot: MazeRobot) -> None:
    motors = robot.drive.motors
    if any(len(motor.encoder_pins) not in (0, 2) for motor in motors):
        raise ValueError("encoder_pins must be two pins, A and B")
    sides_with_encoders = {np.sign(m.y_m) for m in robot.drive.measured}
    if sides_with_encoders != {-1, 1} or not all(m.y_m for m in motors):
        raise ValueError("drive.motors must be left and right, with an encoder on each side")
    if any(len(shares) not in (0, 4) for shares in vars(robot.floors).values()):
        raise ValueError("each of floors must be four numbers: red, green, blue and clear")
    _check_dispenser(robot.dispenser)
    if not (robot.cameras and robot.dispenser.chutes):
        raise ValueError("cameras and dispenser.chutes each need at least one entry")
    if not (robot.tofs or robot.lidar):
        raise ValueError("tofs need at least one entry, unless there is a lidar")
    if robot.lidar and robot.lidar.device.lstrip("/") == "scan":
        advice = "start its driver with `-r scan:=lidar/scan`, and write /lidar/scan"
        raise ValueError(f"lidar.device cannot be the topic that our own node publishes: {advice}")
    for camera in robot.cameras:
        if camera.kind in ("ribbon", LINK) and camera.device not in ("0", "1"):
            raise ValueError(f"{camera.name}'s device must be 0 or 1, as its kind is {camera.kind}")
        if camera.kind == "topic" and camera.device.lstrip("/") == f"{camera.name}/image_raw":
            advice = "give the camera another name, or its driver another topic"
            raise ValueError(f"{camera.name}'s device is a topic that we publish: {advice}")
    for part in (robot.lidar, *robot.cameras):
        if part and part.kind == "topic" and not re.fullmatch(_TOPIC_NAME, part.device, re.ASCII):
            raise ValueError(f"{part.device!r} is not the name of a ROS topic")
    for name in _names(robot):
        if not re.fullmatch(r"[A-Za-z]\w{0,49}", name, re.ASCII) or "__" in name:
            raise ValueError(f"the name {name!r} must be letters, digits and single _, at most 50")


def _check_dispenser(dispenser: Dispenser) -> None:
    if dispenser.kind == "stepper" and len(dispenser.pins) != 4:
        raise ValueError("dispenser.pins must be four pins, IN1 to IN4")
    if dispenser.kind == "servo":
        if len(dispenser.pins) != 1:
            raise ValueError("dispenser.pins must be one pin, the servo's signal")
        if not all(0 <= dispenser.home_deg + c.first_deg <= 180 for c in dispenser.chutes):
            raise ValueError("dispenser.home_deg plus each first_deg must be from 0 to 180")
        turns_deg = [chute.first_deg for chute in dispenser.chutes]
        if any(abs(turn) < 10 for turn in turns_deg) or abs(sum(np.sign(turns_deg))) > 1:
            raise ValueError("a servo's first_deg must be 10 or more, and opposite for two chutes")


def _check_wiring(robot: MazeRobot) -> None:
    encoder_pins = [pin for motor in robot.drive.motors for pin in motor.encoder_pins]
    pins = [robot.switch_pin, robot.led_pin, *robot.dispenser.pins, *encoder_pins]
    pins += _BUS_1_PINS if 1 in robot.buses else ()
    _once("pin {}", [pin for pin in pins if pin is not None])
    _once("motor port {}", [motor.port for motor in robot.drive.motors])
    _once("range number {} on the link", [tof.channel for tof in robot.tofs if tof.kind == LINK])
    tofs = [tof for tof in robot.tofs if tof.kind != LINK]
    behind = [extra for extra in robot.extra_sensors if extra.channel is not None]
    channels = [robot.colour.channel] if robot.colour.kind != LINK else []
    channels += [tof.channel for tof in tofs]
    _once("multiplexer channel {}", [*channels, *(extra.channel for extra in behind)])
    _once("the name {!r}", _names(robot))
    devices = [f"{c.kind} {c.device}" if c.device.isdigit() else c.device for c in robot.cameras]
    _once("the device {!r}", devices + [part.device for part in (robot.link, robot.lidar) if part])
    _once("the {} chute", [chute.side for chute in robot.dispenser.chutes])
    behind_mux = {TOF_BOOT_ADDRESS, *(tof.address for tof in tofs), *(e.address for e in behind)}
    addresses = [robot.mux_address, *behind_mux] if channels or behind else []
    addresses += [robot.drive.address] if robot.drive.kind != LINK else []
    addresses += (
        [robot.imu.address] if robot.imu.kind != LINK and robot.imu.bus == robot.bus else []
    )
    addresses += [robot.battery.address] if robot.battery and robot.battery.kind != LINK else []
    addresses += [extra.address for extra in robot.extra_sensors if extra not in behind]
    _once("I2C address {:#x}", addresses)


def _names(robot: MazeRobot) -> list[str]:
    kinds = robot.tofs, robot.cameras, robot.extra_sensors
    return [part.name for parts in kinds for part in parts]


def _once(what: str, values: Iterable[Any]) -> None:
    for value, count in Counter(values).items():
        if count > 1:
            raise ValueError(f"{what.format(value)} is used {count} times")
