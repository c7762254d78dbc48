"""The doctor and the calibration, on robots with a link, a lidar and the other chips."""

import math
from dataclasses import replace

import pytest

from rescue_bringup.cli import main
from rescue_bringup.paths import config_dir
from rescue_bringup.workshop import calibration, delays, mounting, trials
from rescue_bringup.workshop.probes import check, probe_devices
from rescue_bringup.workshop.robot_file import RobotFile
from rescue_core.maze.robot_file import load_maze_robot

LINK_FILE = config_dir() / "robots/link.yaml"
LINK, LIDAR = load_maze_robot(LINK_FILE), load_maze_robot(config_dir() / "robots/lidar.yaml")


def with_chips(imu, address):
    """The compact robot with three VL53L1X, a servo and a ribbon camera."""
    robot = load_maze_robot(config_dir() / "robots/compact.yaml")
    chutes = tuple(replace(c, first_deg=3 * c.first_deg) for c in robot.dispenser.chutes)
    return replace(
        robot,
        tofs=tuple(replace(tof, kind="vl53l1x") for tof in robot.tofs[:6:2]),
        imu=replace(robot.imu, kind=imu, address=address),
        dispenser=replace(robot.dispenser, kind="servo", pins=(17,), chutes=chutes),
        cameras=(replace(robot.cameras[0], kind="ribbon", device="0"),),
    )


def faults(findings):
    return {finding.name: finding.message for finding in findings if finding.is_well is False}


def test_every_trial_passes_behind_the_link(capsys):
    every = ["--wiring", "--tile", "--turn", "--kit"]
    assert main(["doctor", "--simulate", f"--robot={LINK_FILE}", *every]) == 0
    lines = capsys.readouterr().out
    assert "ok    link" in lines and "ok    kit" in lines and "i2c" not in lines


@pytest.mark.parametrize("chip", [("bno08x", 0x4A), ("mpu6050", 0x68)])
def test_the_other_chips_are_checked_and_calibrated(rehearsed, chip):
    with rehearsed(with_chips(*chip), imu_tilt_deg=6, imu_roll_deg=-4) as rig:
        assert faults(probe_devices(rig)) == {}
        assert list(mounting.imu(rig).values()) == pytest.approx([0, 6, -4], abs=1)
        assert "one kit fell" in trials.kit(rig)
        assert "to the left" in trials.turn(rig)


@pytest.mark.parametrize(
    ("robot", "part", "breakage", "words"),
    [
        (LINK, "link", lambda board: board.ports.clear(), "no port /dev/ttyACM0"),
        (LINK, "link", lambda board: setattr(board.microcontroller.cable, "baud", 57600), "baud"),
        (LINK, "link", lambda board: setattr(board.microcontroller, "version", 2), "version 2"),
        (LIDAR, "lidar", lambda board: board.ports.clear(), "no port /dev/lidar"),
        (LIDAR, "lidar", lambda board: setattr(board.ports["/dev/lidar"], "baud", 115200), "baud"),
    ],
)
def test_a_wrong_port_baud_rate_or_version_is_the_only_fault(
    rehearsed, robot, part, breakage, words
):
    with rehearsed(robot) as rig:
        breakage(rig.hardware.board)
        found = faults(probe_devices(rig))
    assert list(found) == [part]
    assert words in found[part]


def test_a_reading_that_the_sketch_never_sends_is_named(rehearsed):
    with rehearsed(LINK) as rig:
        rig.hardware.board.microcontroller._robot = replace(LINK, tofs=LINK.tofs[:-1])
        found = faults(probe_devices(rig))
    assert list(found) == ["back"]
    assert "setRange" in found["back"]


def test_a_chip_of_another_kind_is_named(rehearsed):
    built = with_chips("mpu6050", 0x68)
    with rehearsed(built) as rig:
        tofs = (replace(built.tofs[0], kind="vl53l0x"), *built.tofs[1:])
        believed = replace(built, tofs=tofs, imu=replace(built.imu, kind="bno055", address=0x28))
        rig.hardware = replace(rig.hardware, robot=believed)
        found = faults(probe_devices(rig))
    assert list(found) == ["front_right", "imu"]
    assert "`kind: vl53l1x`" in found["front_right"] and "mpu6050" in found["imu"]


@pytest.mark.parametrize("yaw_deg", [0, -90])
def test_the_wiring_walk_finds_where_the_lidars_zero_mark_looks(rehearsed, yaw_deg):
    with rehearsed(LIDAR, replace(LIDAR, lidar=replace(LIDAR.lidar, yaw_deg=yaw_deg))) as rig:
        finding = check("lidar", lambda: trials._lidar(rig))
    assert finding.is_well == (yaw_deg == 0)
    assert finding.is_well or int(finding.message.split()[-1]) == pytest.approx(yaw_deg, abs=4)


def test_the_age_that_the_link_reports_is_not_counted_as_a_delay(rehearsed):
    with rehearsed(replace(LINK, cameras=(), tofs=LINK.tofs[:3]), delay_s=0.06) as rig:
        found_s = delays.delays(rig)
    assert list(found_s.values()) == pytest.approx([0.06] * 5, abs=0.012)


def test_a_floor_sensor_of_one_channel_is_not_asked_for_red(rehearsed, tmp_path):
    (path := tmp_path / "robot.yaml").write_text(LINK_FILE.read_text())
    robot = replace(LINK, colour=replace(LINK.colour, one_channel=True))
    with rehearsed(robot, black=0.1, silver=1.5, floor_vary=0) as rig:
        found = calibration.floors(rig, RobotFile(path))
    assert [name for _, name in found] == ["black", "silver", "blue"]
    assert math.isclose(found["floors", "silver"][0], 1.5, rel_tol=0.05)
