"""The VL53L1X, BNO08x, MPU6050 and servo, through their libraries, and cameras not on USB."""

import math
import sys
from dataclasses import replace
from types import SimpleNamespace
from unittest.mock import Mock

import cv2
import numpy as np
import pytest
from rclpy.qos import qos_profile_sensor_data
from scipy.spatial.transform import Rotation
from sensor_msgs.msg import CompressedImage, Image

from rescue_bringup.processes.graph import Graph
from rescue_core.maze import topics
from rescue_core.ros.images import image_from
from rescue_drivers.maze import parts
from rescue_drivers.maze.cameras.ribbon import RibbonCapture
from rescue_drivers.maze.device import Level
from rescue_drivers.maze.nodes.cameras import UsbCamerasNode
from rescue_drivers.maze.nodes.driver import tick_all

RED = np.full((120, 160, 3), (0, 0, 255), np.uint8)


@pytest.fixture
def l1x_rig(make_rig, robot):
    return make_rig(replace(robot, tofs=tuple(replace(t, kind="vl53l1x") for t in robot.tofs)))


@pytest.fixture
def imu_rig(make_rig, robot, kind):
    address = {"bno08x": 0x4A, "mpu6050": 0x68}[kind]
    rig = make_rig(replace(robot, imu=replace(robot.imu, kind=kind, address=address)))
    rig.imu = parts.inertial_sensor(rig.hardware)
    return rig


def angles_deg(sample):
    w, x, y, z = sample.quaternion
    return Rotation.from_quat([x, y, z, w]).as_euler("xyz", degrees=True)


def turn(rig, from_deg, to_deg, duration_s):
    for angles in np.linspace(from_deg, to_deg, round(duration_s / 0.05) + 1)[1:]:
        rig.stand.attitude_rad = np.radians(angles)
        up = Rotation.from_euler("xyz", angles, degrees=True).inv().apply([0, 0, 9.81])
        rig.stand.acceleration = lambda up=up: up
        (sample,) = rig.run(0.05, rig.imu.sample)
    return sample


def test_a_vl53l1x_measures_in_every_tick(l1x_rig):
    l1x_rig.stand.ranges_m[:3] = 0.01, math.inf, 1.3
    sensors = [parts.range_sensor(l1x_rig.hardware, tof) for tof in l1x_rig.hardware.robot.tofs]
    wanted = [-math.inf, math.inf, math.inf, *l1x_rig.stand.ranges_m[3:]]
    assert l1x_rig.run(0.2, lambda: [s.range_m() for s in sensors]) == [pytest.approx(wanted)] * 4
    assert math.isnan(sensors[3].range_m())
    l1x_rig.board.tofs[sensors[3].name].reset()
    assert l1x_rig.run(1.5, sensors[3].range_m)[-1] == pytest.approx(wanted[3])


def test_a_vl53l1x_that_never_starts_does_not_hang_the_robot(l1x_rig):
    tof = l1x_rig.hardware.robot.tofs[0]
    l1x_rig.board.tofs[tof.name].is_hung = True
    assert "does not start" in parts.range_sensor(l1x_rig.hardware, tof).health().message


@pytest.mark.parametrize("kind", ["bno08x", "mpu6050"])
def test_an_imu_follows_a_turn_and_a_ramp_and_keeps_its_heading_through_a_reset(imu_rig):
    imu_rig.run(1.5, imu_rig.imu.sample)
    assert angles_deg(turn(imu_rig, (0, 0, 0), (0, 0, 90), 1)) == pytest.approx([0, 0, 90], abs=1.5)
    on_ramp = (0, -20, 90)
    assert angles_deg(turn(imu_rig, (0, 0, 90), on_ramp, 1)) == pytest.approx(on_ramp, abs=1.5)
    assert angles_deg(turn(imu_rig, on_ramp, on_ramp, 10)) == pytest.approx(on_ramp, abs=1.5)
    imu_rig.board.imu.reset()
    samples = imu_rig.run(2, imu_rig.imu.sample)
    assert samples[1] is None
    assert angles_deg(samples[-1]) == pytest.approx(on_ramp, abs=1.5)


@pytest.mark.parametrize("kind", ["bno08x"])
def test_a_corrupt_packet_costs_a_bno08x_nothing(imu_rig):
    imu_rig.run(0.2, imu_rig.imu.sample)
    imu_rig.board.imu.packets.append(b"\x0a\x00\x03\x00\x7b\x00\x00\x00\x00\x88")
    assert None not in imu_rig.run(0.2, imu_rig.imu.sample)


@pytest.mark.parametrize("kind", ["mpu6050"])
def test_an_mpu6050_takes_no_slow_curve_for_a_bias_and_recovers_from_an_overflow(imu_rig):
    imu_rig.run(1.5, imu_rig.imu.sample)
    imu_rig.stand.rates_rad_s = (0.1, 0, 0)  # which tells the simulated chip that it is moving
    assert angles_deg(turn(imu_rig, (0, 0, 0), (0, 0, 4), 10))[2] == pytest.approx(4, abs=0.4)
    imu_rig.run(1, lambda: None)
    samples = imu_rig.run(0.2, imu_rig.imu.sample)
    assert samples[0] is None
    assert angles_deg(samples[-1]) == pytest.approx([0, 0, 4], abs=0.4)


@pytest.mark.parametrize("kind", ["mpu6050"])
def test_an_mpu6050_gives_no_heading_until_it_has_stood_still(imu_rig):
    turn(imu_rig, (0, 0, 0), (0, 0, 0), 0.2)
    assert turn(imu_rig, (0, 0, 0), (0, 0, 30), 0.5) is None
    assert "stand still" in imu_rig.imu.health().message
    assert imu_rig.run(2.5, imu_rig.imu.sample)[-1].rates_rad_s == pytest.approx([0] * 3, abs=0.003)


def test_a_servo_swings_once_for_each_kit_and_then_rests(make_rig, robot):
    rig = make_rig(replace(robot, dispenser=replace(robot.dispenser, kind="servo", pins=(17,))))
    dispenser = parts.dispenser(rig.hardware)
    rig.run(0.5, lambda: dispenser.want(5, "left"))  # as after a restart
    rig.run(2, lambda: dispenser.want(7, "left"))
    assert (rig.stand.kits, dispenser.kits_out) == (["left", "left"], 7)
    rig.run(2, lambda: dispenser.want(9, "right"))  # it holds 8
    assert (rig.stand.kits[2:], dispenser.kits_out, dispenser.busy) == (["right"], 8, False)
    assert rig.board.servo.pulse_s == 0


def image(encoding, pixel, padding=b""):
    row = bytes(pixel) * (160 // (2 if "422" in encoding else 1)) + padding
    return Image(height=120, width=160, encoding=encoding, step=len(row), data=row * 120)


@pytest.mark.parametrize(
    "message",
    [
        image("bgr8", (0, 0, 255), b"\0\0"),
        image("rgb8", (255, 0, 0)),
        image("bgra8", (0, 0, 255, 255)),
        image("rgba8", (255, 0, 0, 255)),
        image("yuv422", (90, 81, 240, 81)),
        image("yuv422_yuy2", (81, 90, 81, 240)),
        Image(height=120, width=160, encoding="nv21", data=b"\x51" * 19200 + b"\xf0\x5a" * 4800),
        CompressedImage(format="jpeg", data=cv2.imencode(".jpg", RED)[1].tobytes()),
    ],
    ids=lambda message: getattr(message, "encoding", "jpeg"),
)
def test_red_stays_red_in_any_topics_encoding(rig, robot, message):
    topic = "image/compressed" if isinstance(message, CompressedImage) else "image"
    camera = parts.camera(rig.hardware, replace(robot.cameras[0], kind="topic", device=topic))
    camera.hear(message)
    assert camera.picture() == pytest.approx(RED, abs=3)


@pytest.mark.parametrize(
    ("message", "named"),
    [(image("16UC1", (0, 1)), "16UC1"), (Image(height=7, width=9, encoding="rgb8"), "decoded")],
)
def test_an_unusable_picture_is_named(rig, robot, message, named):
    camera = parts.camera(rig.hardware, replace(robot.cameras[0], kind="topic", device="image"))
    camera.hear(message)
    assert camera.picture() is None
    health = camera.health()
    assert health.level == Level.WARN and named in health.message


def test_another_drivers_picture_reaches_our_topic(robot_file, robot, rig):
    robot = replace(robot, cameras=(replace(robot.cameras[0], kind="topic", device="stock"),))
    heard = []
    with Graph(robot_file, {}) as graph:
        node = graph.start(UsbCamerasNode, replace(rig.hardware, robot=robot))
        node.listen(topics.image("camera_left"), heard.append)
        publisher = node.create_publisher(Image, "stock", qos_profile_sensor_data)
        graph.connect()
        publisher.publish(image("rgb8", (255, 0, 0)))
        assert graph.spin_until(lambda: tick_all([node], 100) or any(m.width for m in heard), 10)
    assert (image_from(next(m for m in heard if m.width)) == RED).all()


def test_a_ribbon_cameras_red_stays_red(robot, monkeypatch):
    """picamera2 needs libcamera, so a stand-in plays its formats, whose names are backward."""
    camera = Mock(camera_controls={"ColourTemperature": None}, sensor_resolution=(3280, 2464))
    asked = camera.create_video_configuration
    pictures = {"RGB888": RED, "BGR888": RED[..., ::-1]}
    camera.capture_array = lambda wait: pictures[asked.call_args.kwargs["main"]["format"]]
    picamera2 = Mock(return_value=camera, global_camera_info=lambda: [{}])
    monkeypatch.setitem(sys.modules, "picamera2", SimpleNamespace(Picamera2=picamera2))
    mount = replace(robot.cameras[0], kind="ribbon", device="0")
    assert (RibbonCapture(mount).read()[1] == RED).all()
    assert asked.call_args.kwargs["controls"]["ExposureTime"] == 8000
    with pytest.raises(OSError, match="there is no ribbon camera 1"):
        RibbonCapture(replace(mount, device="1"))
    monkeypatch.setitem(sys.modules, "picamera2", None)
    with pytest.raises(OSError, match="camera_ros"):
        RibbonCapture(mount)
