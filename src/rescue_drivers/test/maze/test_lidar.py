"""The lidar: its makers' bytes, its driver, and what the simulated one sees."""

import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rclpy.qos import qos_profile_sensor_data
from scipy.spatial.transform import Rotation
from sensor_msgs.msg import LaserScan

from rescue_bringup.processes.graph import Graph
from rescue_core.maze import topics
from rescue_core.maze.sweep import sweep_from
from rescue_drivers.maze import parts
from rescue_drivers.maze.device import Level
from rescue_drivers.maze.lidar.protocols import PROTOCOLS
from rescue_drivers.maze.nodes.driver import tick_all
from rescue_drivers.maze.nodes.lidar import LidarNode
from rescue_sim.engine.pose import Pose
from rescue_sim.engine.scene import Material, Patch, Scene
from rescue_sim.maze.conditions import Conditions
from rescue_sim.maze.lidar import SpinningLidar
from rescue_sim.maze.lighting import Lighting

pytestmark = pytest.mark.parametrize("robot_file", ["lidar"], indirect=True)

# The examples in LDROBOT's manual for the LD19, and in YDLIDAR's description of its protocol.
LD19_PACKET = bytes.fromhex(
    "542C6808AB7EE000E4DC00E2D900E5D500E3D300E4D000E9CD00E4CA00E2C700E9C500E5C200E5C000E5BE823A1A50"
)
YDLIDAR_PACKET = bytes.fromhex("AA55010153AE53AEAB54000000")


def with_lidar(robot, **changes):
    return replace(robot, lidar=replace(robot.lidar, **changes))


def scans(rig, lidar, duration_s):
    ticks = iter(range(10_000))
    return rig.run(duration_s, lambda: next(ticks) % 2 and lidar.scan())[1::2]


def test_the_makers_examples_are_read_as_they_say(robot):
    rays = PROTOCOLS["ldrobot"].decode(b"\x54" + LD19_PACKET + LD19_PACKET[:9])
    assert rays.angles_deg[[0, -1]] == pytest.approx([324.27, 334.7])
    assert rays.ranges_mm[:2].tolist() == [224, 220]
    assert rays.rest == LD19_PACKET[:9]
    assert PROTOCOLS["ydlidar"].decode(YDLIDAR_PACKET).angles_deg.tolist() == [0xAE53 // 2 / 64]
    words = [0x55AA, 0x0200, 0x6FE5, 0x79BD, 0, 4 * 1000, 4 * 8000]
    words[4] = np.bitwise_xor.reduce(words)
    rays = PROTOCOLS["ydlidar_x"].decode(np.array(words, "<u2").tobytes())
    assert rays.angles_deg == pytest.approx([217.0178, 235.6326], abs=0.01)
    assert rays.ranges_mm.tolist() == [1000, 8000]


@pytest.mark.parametrize("kind", PROTOCOLS)
def test_each_makers_lidar_shows_the_room(make_rig, robot, kind):
    rig = make_rig(with_lidar(robot, kind=kind))
    lidar = parts.lidar(rig.hardware)
    first_rad, step_rad, ranges_m, step_s = scans(rig, lidar, 1.5)[-1]
    room_m = rig.stand.lidar_ranges_m(first_rad + step_rad * np.arange(len(ranges_m)))
    assert np.isfinite(ranges_m).mean() > 0.95
    assert np.nanmedian(abs(ranges_m - room_m)) < 0.002
    assert np.nanmax(abs(ranges_m / room_m - 1)) < 0.04
    assert step_s * len(ranges_m) == pytest.approx(0.1, abs=0.008)
    assert lidar.turns_hz == pytest.approx(6.07 if "yd" in kind else 9.93, rel=0.03)


@pytest.mark.parametrize("kind", PROTOCOLS)
def test_neither_a_cut_nor_noise_before_it_changes_the_rays(make_rig, robot, kind):
    rig = make_rig(with_lidar(robot, kind=kind), registers=False)
    protocol = PROTOCOLS[kind]
    port = rig.board.open_port(robot.lidar.device, protocol.baud)
    port.write(protocol.start)
    data = b"".join(rig.run(0.1, lambda: port.read(4096)))
    whole = protocol.decode(data).ranges_mm.tolist()
    assert len(whole) >= 300

    @settings(max_examples=25, derandomize=True, deadline=None, database=None)
    @given(st.binary(max_size=60), st.integers(0, len(data) - 100))
    def check(noise, cut):
        first = protocol.decode(noise + data[:cut])
        second = protocol.decode(first.rest + data[cut:])
        assert [*first.ranges_mm, *second.ranges_mm][-len(whole) :] == whole

    check()
    assert not protocol.decode(np.random.default_rng(0).bytes(20_000)).ranges_mm.size


def test_a_lost_packet_leaves_a_gap_and_moves_no_other_ray(make_rig, robot):
    rig = make_rig(robot, registers=False)
    rig.board.ports["/dev/lidar"].noise = 0.003
    for scan in scans(rig, parts.lidar(rig.hardware), 1.5)[-5:]:
        bearings_rad = scan.first_rad + scan.step_rad * np.arange(len(scan.ranges_m))
        assert 0 < np.isnan(scan.ranges_m).mean() < 0.4
        assert np.nanmax(abs(scan.ranges_m / rig.stand.lidar_ranges_m(bearings_rad) - 1)) < 0.02


@pytest.mark.parametrize(
    ("spoil", "named"),
    [
        (lambda ports: ports.clear(), "there is no port /dev/lidar"),
        (lambda ports: setattr(ports["/dev/lidar"], "baud", 115_200), "wrong baud rate"),
        (lambda ports: setattr(ports["/dev/lidar"], "send", len), "silent"),
    ],
)
def test_a_wrong_port_or_baud_rate_is_named(make_rig, robot, spoil, named):
    rig = make_rig(robot, registers=False)
    spoil(rig.board.ports)
    lidar = parts.lidar(rig.hardware)
    assert not any(scan.ranges_m.size for scan in scans(rig, lidar, 3.5))
    assert lidar.health().level == Level.ERROR
    assert named in lidar.health().message


def test_it_comes_back_when_its_cable_does(make_rig, robot):
    rig = make_rig(with_lidar(robot, kind="rplidar"))
    lidar, cable = parts.lidar(rig.hardware), rig.board.ports["/dev/lidar"]
    cable.unplug()
    assert not scans(rig, lidar, 0.5)[-1].ranges_m.size
    cable.is_plugged = True
    assert scans(rig, lidar, 3.5)[-1].ranges_m.size > 400


@pytest.mark.parametrize("direction", [1, -1])
def test_another_drivers_scan_is_passed_on_with_its_age(robot_file, robot, rig, direction):
    robot = with_lidar(robot, kind="topic", device="lidar/scan", yaw_deg=90)
    stock = LaserScan(angle_min=-direction * math.pi, angle_increment=direction * math.tau / 360)
    stock.scan_time, stock.range_max = 0.1, 12.0
    ranges_m = rig.stand.lidar_ranges_m(stock.angle_min + stock.angle_increment * np.arange(360))
    stock.ranges = [0.0, math.inf, *ranges_m[2:].tolist()]
    heard = []
    with Graph(robot_file, {}) as graph:
        node = graph.start(LidarNode, replace(rig.hardware, robot=robot))
        node.listen(topics.SCAN, heard.append)
        publisher = node.create_publisher(LaserScan, "lidar/scan", qos_profile_sensor_data)
        graph.connect()
        publisher.publish(stock)
        assert graph.spin_until(lambda: node._lidar._newest, 10)
        rig.board.advance_to(0.05)
        tick_all([node], 100)
        assert graph.spin_until(lambda: heard, 10)
    bearings_rad, ranges_m, ages_s = sweep_from(heard[0], robot.lidar)
    is_echo = ~np.isnan(ranges_m)
    assert is_echo.sum() == 358
    room_m = rig.stand.lidar_ranges_m(bearings_rad - math.pi / 2)
    assert ranges_m[is_echo] == pytest.approx(room_m[is_echo], abs=1e-3)
    assert ages_s[is_echo][[0, -1]] == pytest.approx([0.05, 0.15], abs=0.002)


def lidar_before_a_wall(robot, start):
    """A floor, a wall 0.14 m high at x = 0.5 m that ends at y = 0, and a high one at x = 1 m."""

    def quad(*corners):
        return Patch(np.array(corners, float)[[[0, 1, 2], [0, 2, 3]]], Material(diffuse=(0.8,) * 3))

    floor = quad((-9, -9, 0), (9, -9, 0), (9, 9, 0), (-9, 9, 0))
    low = quad((0.5, 9, 0), (0.5, 0, 0), (0.5, 0, 0.14), (0.5, 9, 0.14))
    high = quad((1, 9, 0), (1, -9, 0), (1, -9, 1), (1, 9, 1))
    scene = Scene([floor, low, high], Lighting(Conditions()).light)
    return SpinningLidar(robot.lidar, scene, start, Conditions())


@pytest.mark.parametrize(("nose_down_deg", "range_m"), [(0, 0.5), (-8, 1.02), (20, 0.1 / 0.364)])
def test_tilted_it_sees_over_the_wall_or_into_the_floor(robot, nose_down_deg, range_m):
    tilt = Rotation.from_euler("y", nose_down_deg, degrees=True).as_matrix()
    pose = Pose(np.array([0, 0.3, 0]), tilt)
    ranges_m = lidar_before_a_wall(robot, pose).read_m(pose, np.zeros(100))
    assert np.median(ranges_m) == pytest.approx(range_m, abs=0.025)


def test_each_ray_leaves_from_where_the_robot_then_was(robot):
    lidar = lidar_before_a_wall(robot, Pose.on_floor(0, 0.3, 0))
    ranges_m = lidar.read_m(Pose.on_floor(0.1, 0.3, 0), np.zeros(480))
    assert np.median(ranges_m[:48]) - np.median(ranges_m[-48:]) == pytest.approx(0.09, abs=0.005)
    ranges_m = lidar.read_m(Pose.on_floor(0.1, 0.3, 0.5), np.zeros(480))
    assert np.median(ranges_m[-9:]) / np.median(ranges_m[:9]) == pytest.approx(1.14, abs=0.02)


def test_an_edge_gives_ghost_points(robot):
    pose = Pose.on_floor(0, 0, 0)
    ranges_m = lidar_before_a_wall(robot, pose).read_m(pose, np.tile([0.05, -0.05], 500))
    assert 0.15 < np.mean((ranges_m > 0.55) & (ranges_m < 0.95)) < 0.35
