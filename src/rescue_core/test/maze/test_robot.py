import math
from pathlib import Path

import numpy as np
import pytest

from rescue_core.errors import InputError
from rescue_core.maze.robot_file import load_maze_robot

ROBOTS = Path(__file__).parents[4] / "config/robots"
THESEUS = (ROBOTS / "theseus.yaml").read_text()


def load(tmp_path, text, encoding="utf-8"):
    path = tmp_path / "mön robot.YAML"
    path.write_bytes(text.encode(encoding))
    return load_maze_robot(path)


def test_theseus_has_the_teams_figures():
    robot = load_maze_robot(ROBOTS / "theseus.yaml")
    assert robot.body.sweep_radius_m == pytest.approx(0.133, abs=5e-4)
    assert robot.drive.top_speed_m_s == pytest.approx(0.57, abs=5e-3)
    assert robot.drive.track_m == 0.16
    assert [tof.channel for tof in robot.tofs] == [1, 2, 0, 6, 3, 5, 4]
    angles_rad = [robot.dispenser.angle_rad(chute, 2) for chute in robot.dispenser.chutes]
    assert list(map(math.degrees, angles_rad)) == pytest.approx([-88, 77])


def test_the_left_camera_sees_ahead_on_its_right_and_up_at_the_top():
    camera = load_maze_robot(ROBOTS / "simple.yaml").cameras[0].pinhole
    (x_px, y_px), is_seen = camera.project(np.array([0.02, 0.14, 0.09]))
    assert is_seen
    assert x_px > 80 > 60 > y_px


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_as_windows_saves_it_is_the_same_robot(tmp_path, encoding):
    text = THESEUS.replace("\n  ", "\n\t").replace("\n", "\r\n").replace("bus: 1", "bus: 1.0")
    text = text.replace("0.04\r", "4e-2\r").replace("name: ", "name:\xa0") + "# café"
    assert load(tmp_path, text, encoding) == load_maze_robot(ROBOTS / "theseus.yaml")


def test_a_padded_pin_and_a_number_for_a_name(tmp_path):
    robot = load(tmp_path, THESEUS.replace("pin: 21", "pin: 021").replace("e: theseus", "e: 2026"))
    assert (robot.led_pin, robot.name) == (21, "2026")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("format: 1", "format: 2", "newer release"),
        ("format: 1", "format: 2.0", "newer release"),
        (THESEUS, "planner: {}", "not a Maze robot file"),
        ("format: 1", "fromat: 1", "did you mean 'format'"),
        ("led_pin: 21", "LED_PIN: 21", "did you mean 'led_pin'"),
        ("led_pin: 21", "led_pin: 0x" + "f" * 5000, "led_pin must be a whole number"),
        ("top_rpm", "top_rmp", "no drive.top_rmp; did you mean 'top_rpm'"),
        ("led_pin: 21", "", "led_pin is missing"),
        ("led_pin: 21", "led_pin: 5", "pin 5 is used 2 times"),
        ("led_pin: 21", "led_pin: 21\nled_pin: 19", "led_pin is given twice"),
        ("led_pin: 21", "led_pin: 2", "pin 2 is used 2 times"),
        ("channel: 7", "channel: 3", "channel 3 is used 2 times"),
        ("address: 0x60", "address: 0x70", "address 0x70 is used 2 times"),
        ("x_m: 0.098", "x_m: 98", r"tofs\[0\].x_m must be from -0.2 to 0.2"),
        ("mass_kg: 2.0", "mass_kg: .nan", "mass_kg must be from"),
        ("wheel_radius_m: 0.04", "wheel_radius_m: 0,04", "must be a number"),
        ("[5, 6]", "[5]", "two pins"),
        (", encoder_pins: [5, 6]", "", "an encoder on each side"),
        ("name: back", "name: back one", "must be letters"),
        ("[17, 27, 22, 25]", "17", "dispenser.pins must be a list"),
        ("{bus: 3, address: 0x28}", "3", "imu must hold bus, address"),
        ("{bus: 3,", "{bus: [3,", "not valid YAML at line"),
        ("name: theseus", "name: " + "[" * 5000, "nested more than 32 deep"),
    ],
    ids=lambda text: text[:30],
)
def test_a_mistake_is_named(tmp_path, old, new, cause):
    with pytest.raises(InputError, match=rf"robot\.YAML: .*{cause}"):
        load(tmp_path, THESEUS.replace(old, new))


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("link", "link: {", "# {", "link is missing"),
        ("link", "channel: 2", "channel: 1", "range number 1 on the link is used 2 times"),
        ("link", "device: /dev/camera_left", "kind: link\n    device: 2", "must be 0 or 1"),
        ("link", "/dev/camera_left", "/dev/ttyACM0", "the device '/dev/ttyACM0' is used 2 times"),
        ("lidar", "lidar: {", "# {", "tofs need at least one entry"),
        ("lidar", "ldrobot, device: /dev/lidar", "topic, device: /scan", "our own node"),
        ("lidar", "ldrobot, device: /dev/lidar", "topic, device: my-scan", "name of a ROS topic"),
        ("lidar", "device: /dev/camera_left", "kind: topic\n    device: a b", "ROS topic"),
        ("compact", "imu: {", "imu: {kind: mpu6050, ", "imu.address is missing"),
        ("compact", "  pins: [17, 27", "  kind: servo\n  pins: [17, 27", "one pin"),
        ("compact", "[17, 27, 22, 25]", "[17]\n  kind: servo\n  home_deg: 5", "from 0 to 180"),
    ],
)
def test_a_mistake_about_a_kind_of_part_is_named(tmp_path, name, old, new, cause):
    with pytest.raises(InputError, match=rf"robot\.YAML: .*{cause}"):
        load(tmp_path, (ROBOTS / f"{name}.yaml").read_text().replace(old, new))


def test_the_compact_robot_suits_every_field_of_2027():
    robot = load_maze_robot(ROBOTS / "compact.yaml")
    assert 2 * robot.body.sweep_radius_m < 0.24 - 0.02 and robot.body.width_m < 0.2 - 0.04
    assert all(sensor.z_m < 0.9 * 0.125 for sensor in (*robot.tofs, *robot.cameras))
    assert 120 <= robot.drive.top_rpm <= 150
    for camera in robot.cameras:
        near_m, far_m = (passage_m / 2 - abs(camera.y_m) for passage_m in (0.24, 0.32))
        half_m = near_m * camera.height_px / 2 / camera.pinhole.focal_px
        assert camera.z_m - half_m < 0.04 - 0.025 and camera.z_m + half_m > 0.105 + 0.025
        assert 0.036 * camera.pinhole.focal_px / far_m >= 48
