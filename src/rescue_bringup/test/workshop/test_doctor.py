"""`rescue doctor` on the register-level chips. The file says one thing; the wiring may differ."""

import math
import sys
from dataclasses import replace

import cv2
import numpy as np
import pytest

from rescue_bringup.cli import main
from rescue_bringup.workshop import board, installation, motion, trials
from rescue_bringup.workshop.probes import check, probe_devices
from rescue_bringup.workshop.rig import Trouble
from rescue_core.errors import InputError


def faults(findings):
    return {finding.name: finding.message for finding in findings if finding.is_well is False}


def with_motors(robot, **changes_by_port):
    motors = [replace(m, **changes_by_port.get(f"m{m.port}", {})) for m in robot.drive.motors]
    return replace(robot, drive=replace(robot.drive, motors=tuple(motors)))


@pytest.mark.parametrize("robot_file", ["theseus", "simple"], indirect=True)
def test_a_sound_robot_has_no_fault_and_does_not_move(robot, robot_file, rig, on_a_pi, capsys):
    on_a_pi(rig.hardware)
    assert main(["doctor", "--robot", str(robot_file)]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert f"ok    {robot.tofs[1].name:16} reads 150 mm" in lines
    assert lines[-1] == "No fault found."
    assert rig.stand.last_driven_s == 0


def unplug(chip):
    chip.is_connected = False


def move_channel(mux, source, target):
    mux.channels[target] = mux.channels.pop(source)


BREAKAGES = [
    (lambda r: r.bus.chips.clear(), "i2c", "SDA and SCL"),
    (lambda r: unplug(r.board.shield), "motor_shield", "silent at 0x60"),
    (lambda r: setattr(r.board.shield, "address", 0x61), "motor_shield", "0x61: set drive.address"),
    (lambda r: unplug(r.board.mux), "multiplexer", "silent at 0x70"),
    (lambda r: setattr(r.board.mux, "address", 0x72), "multiplexer", "0x72: set mux_address"),
    (lambda r: r.bus.chips.append(r.board.colour), "multiplexer", "straight to the bus"),
    (lambda r: unplug(r.board.tofs["left"]), "left", "channel 1 has nothing"),
    (lambda r: move_channel(r.board.mux, 1, 6), "left", "a range sensor is on 6"),
    (lambda r: move_channel(r.board.mux, 4, 7), "floor_colour", "the colour sensor is on 7"),
    (lambda r: setattr(r.board.tofs["front"], "is_hung", True), "front", "check its cable"),
    (lambda r: r.stand.ranges_m.__setitem__(0, 0.01), "front", "protective film"),
    (lambda r: setattr(r.stand, "light", (0, 0, 0, 0)), "floor_colour", "lamp"),
    (lambda r: setattr(r.stand, "light", (1, 1, 1, 2)), "floor_colour", "colour.gain"),
    (lambda r: setattr(r.stand, "battery_v", 9.0), "battery", "low at 9.0 V"),
    (lambda r: setattr(r.board, "pins", object()), "pins", "/dev/gpiochip"),
    (lambda r: unplug(r.board.imu), "imu", "silent at 0x28"),
    (lambda r: setattr(r.board.imu, "address", 0x29), "imu", "0x29: set imu.address"),
    (lambda r: r.bus.chips.append(r.board.i2c(3).chips.pop()), "imu", "wired to bus 1"),
    (lambda r: setattr(r.stand, "orientation", lambda: (math.pi, 0, 0)), "imu", "180 degrees"),
    (lambda r: setattr(r.board.cameras["camera_left"], "is_frozen", True), "camera_left", "cable"),
]


@pytest.mark.parametrize("robot_file", ["simple"], indirect=True)
@pytest.mark.parametrize(("breakage", "part", "words"), BREAKAGES, ids=[b[2] for b in BREAKAGES])
def test_each_fault_is_named_alone_with_its_cure(rig, workbench, breakage, part, words):
    breakage(rig)
    found = faults(probe_devices(workbench(rig.hardware)))
    assert list(found) == [part]
    assert words in found[part]


def test_a_range_sensor_swapped_with_the_colour_sensor(rig, workbench):
    channels = rig.board.mux.channels
    channels[4], channels[7] = channels[7], channels[4]
    found = faults(probe_devices(workbench(rig.hardware)))
    assert list(found) == ["back", "floor_colour"]
    assert "channel 4 has the colour sensor on it, and a range sensor is on 7" in found["back"]


def test_a_bus_that_is_not_switched_on(robot, make_rig, workbench):
    rig = make_rig(replace(robot, imu=replace(robot.imu, bus=4)))
    found = faults(probe_devices(workbench(rig.hardware, believed=robot)))
    assert list(found) == ["imu"]
    assert "dtoverlay=i2c-gpio,bus=3" in found["imu"]


class Student:
    """Does what the wiring walk asks, and answers by looking at the robot."""

    def __init__(self, rig):
        self.stand, self.board, self.robot = rig.stand, rig.board, rig.hardware.robot
        self.covered, self.random = None, np.random.default_rng(0)
        self.stand.image = self.image

    def image(self, camera):
        return self.random.integers(0, 20 if camera == self.covered else 256, (120, 160, 3), "u1")

    def say(self, words):
        self.stand.switch_on |= "Turn the switch on" in words

    def ask(self, words):
        stand, robot = self.stand, self.robot
        stand.switch_on &= "switch off" not in words
        stand.ranges_m = [0.05 if f" {tof.name} " in words else 0.5 for tof in robot.tofs]
        self.covered = next((i for i, c in enumerate(robot.cameras) if c.name in words), None)
        if "Prop up" in words:
            stand.orientation = lambda: (0.0, -0.4, 0.0)
        self.board.wait(0.05)
        if words.startswith("Watch"):
            self.before_rad = list(stand.angles_rad)
        if "[f/b/n]" in words:
            wheel = 2 * ("rear" in words) + ("right" in words)
            turned_rad = stand.angles_rad[wheel] - self.before_rad[wheel]
            return "f" if turned_rad > 1 else "b" if turned_rad < -1 else "n"
        return "y" if stand.led else "n"


def walk(rig, workbench, believed=None):
    student = Student(rig)
    found = faults(trials.wiring(workbench(rig.hardware, student.ask, student.say, believed)))
    assert not any(rig.stand.duties)
    return found


def test_the_wiring_walk_passes_a_sound_robot(rig, workbench):
    assert walk(rig, workbench) == {}


def test_the_wiring_walk_finds_swapped_plugs(robot, make_rig, workbench):
    built = with_motors(
        robot, m1={"reversed": True}, m2={"encoder_pins": (13, 12)}, m4={"encoder_pins": (8, 9)}
    )
    rig = make_rig(replace(built, led_pin=7))
    rig.stand.strengths[2] = 0
    channels, cameras = rig.board.mux.channels, rig.board.cameras
    channels[3], channels[5] = channels[5], channels[3]
    cameras["camera_left"], cameras["camera_right"] = reversed(list(cameras.values()))
    expected = {
        "indicator": "pin 21",
        "left_front": "left_rear saw the card",
        "left_rear": "left_front saw the card",
        "camera_left": "swap their `device`s",
        "camera_right": "swap their `device`s",
        "wheel_m1": "`reversed: true` for port 1",
        "wheel_m2": "set [13, 12]",
        "wheel_m3": "rear left wheel is wired to M3",
        "wheel_m4": "encoder is silent",
    }
    found = walk(rig, workbench, robot)
    assert list(found) == list(expected)
    assert all(words in found[part] for part, words in expected.items())


def test_the_wiring_walk_finds_encoders_on_each_others_pins(robot, make_rig, workbench):
    rig = make_rig(with_motors(robot, m2={"encoder_pins": (16, 26)}, m4={"encoder_pins": (12, 13)}))
    assert walk(rig, workbench, robot) == {
        "wheel_m2": "its encoder is on wheel_m4's pins, [16, 26]",
        "wheel_m4": "its encoder is on wheel_m2's pins, [12, 13]",
    }


def test_a_tile_a_turn_and_a_kit_on_the_field(robot, robot_file, in_a_room, on_a_pi, monkeypatch):
    match, hardware = in_a_room(robot)
    on_a_pi(hardware)
    poses = []  # at each prompt
    monkeypatch.setattr("builtins.input", lambda _: poses.append(match.pose) or "y")
    assert main(["doctor", "--robot", str(robot_file), "--tile", "--turn", "--kit"]) == 0
    start, driven, turned, _ = poses
    ahead_m, aside_m, _ = (driven.position_m - start.position_m) @ start.rotation
    assert (ahead_m, aside_m) == pytest.approx((0.3, 0), abs=0.01)
    ahead, left, _ = turned.rotation[:, 0] @ driven.rotation
    assert math.degrees(math.atan2(left, ahead)) == pytest.approx(90, abs=5)
    assert len(match.kits_m) == 1


def test_a_side_that_runs_backward_is_stopped_and_named(robot, in_a_room, workbench):
    backward = {"reversed": False}
    match, hardware = in_a_room(with_motors(robot, m2=backward, m4=backward))
    finding = check("tile", lambda: trials.tile(workbench(hardware, believed=robot)))
    assert finding.is_well is False
    assert "--wiring" in finding.message
    assert match.time_s < 7  # the trial itself would give up after 15 s
    assert not any(hardware.board.shield.duty(port) for port in (1, 2, 3, 4))


@pytest.mark.parametrize("cause", ["switch", "in the way"])
def test_a_drive_stops_for_the_switch_and_for_a_wall(rig, workbench, cause):
    def range_m(_):
        is_late = rig.stand.last_driven_s > 4
        rig.stand.switch_on = not (is_late and cause == "switch")
        return 0.02 if is_late and cause != "switch" else 0.5

    rig.stand.range_m = range_m
    with pytest.raises(Trouble, match=cause):
        motion.drive(workbench(rig.hardware), 1.0)
    rig.board.wait(0.5)
    assert 4 < rig.stand.last_driven_s < 4.15


def test_photos_are_added_to_those_already_there(rig, workbench, tmp_path, monkeypatch):
    monkeypatch.setattr(trials, "PHOTOS", 2)
    for _ in range(2):
        trials.photos(workbench(rig.hardware), tmp_path / "Φ")
    files = list((tmp_path / "Φ").iterdir())
    assert len({file.read_bytes() for file in files}) == 8
    assert cv2.imdecode(np.fromfile(files[0], "u1"), cv2.IMREAD_COLOR).shape == (120, 160, 3)


def test_a_pc_has_its_installation_checked_and_its_buses_left_alone(
    robot_file, monkeypatch, capsys
):
    monkeypatch.setattr(installation, "is_raspberry_pi", lambda: False)
    assert main(["doctor"]) == 0
    assert "not checked" in capsys.readouterr().out
    for command in ("doctor", "calibrate", "robot"):
        assert main([command, "--robot", str(robot_file)]) == 2
        assert "not a Raspberry Pi" in capsys.readouterr().err


def test_a_missing_library_is_named_with_its_cure(monkeypatch):
    monkeypatch.setitem(sys.modules, "scipy", None)
    found = faults(installation.check_installation(on_a_pi=False))
    assert list(found) == ["scipy"]
    assert "apt install python3-scipy" in found["scipy"]


@pytest.mark.parametrize(
    ("version", "is_well"),
    [("1.6.2", False), ("2.0.1", False), ("2.0.1.post3", True), ("2.0.10", True)],
)
def test_a_gpiozero_that_opens_the_wrong_chip_is_a_fault(monkeypatch, version, is_well):
    monkeypatch.setattr(installation, "version", lambda name: version)
    findings = installation.check_installation(on_a_pi=True)
    finding = next(finding for finding in findings if finding.name == "gpiozero")
    assert finding.is_well is is_well
    assert is_well or "'gpiozero>=2.0.1.post3'" in finding.message


def test_only_one_program_has_the_bus(tmp_path):
    (device := tmp_path / "i2c-1").touch()
    with board.claimed(device), pytest.raises(InputError, match="systemctl stop"):
        board.claimed(device).__enter__()
    with board.claimed(device):
        pass
