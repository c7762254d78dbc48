"""The parts behind the link: the Python drivers against the C++ library, on a pseudo-terminal."""

import math
from dataclasses import replace

import pytest
from scipy.spatial.transform import Rotation
from stand import Stand

from rescue_bringup.evaluation.maze.compose import simulated_hardware
from rescue_bringup.node_lists.maze import DRIVERS
from rescue_bringup.processes.graph import Graph
from rescue_core.maze import topics
from rescue_core.maze.ages import ages_from
from rescue_core.maze.robot_file import load_maze_robot
from rescue_core.maze.views import View
from rescue_drivers.maze import parts, ports
from rescue_drivers.maze.attitude import yaw_rad
from rescue_drivers.maze.device import Level
from rescue_drivers.maze.hardware import Hardware
from rescue_drivers.maze.nodes.driver import tick_all
from rescue_drivers.maze.speed_control import WheelSettings
from rescue_sim.maze.conditions import Conditions

pytestmark = pytest.mark.parametrize("robot_file", ["link"], indirect=True)


@pytest.fixture
def rig(make_rig, robot, compiled):
    rig = make_rig(robot)
    rig.board.microcontroller.new_library = compiled
    rig.cable = rig.board.ports[robot.link.device]
    return rig


def driving(rig, speed_m_s=0.15):
    wheels = parts.wheels(rig.hardware, WheelSettings())

    def tick():
        wheels.tick()
        wheels.command(speed_m_s, 0)
        return [wheel.angle_rad for wheel in wheels.measured]

    return wheels, tick


def test_every_reading_arrives_with_its_age(rig, robot):
    rig.stand.attitude_rad = (0.1, -0.2, 0.0)
    rig.stand.ranges_m[:3] = 0.01, math.inf, 0.456
    hardware = rig.hardware
    tofs = [parts.range_sensor(hardware, tof) for tof in robot.tofs]
    imu, floor = parts.inertial_sensor(hardware), parts.floor_sensor(hardware)
    battery = parts.battery_monitor(hardware, robot.battery)
    rig.run(0.2, hardware.link.poll)
    rig.stand.attitude_rad = (0.1, -0.2, 3.0)
    rig.run(0.1, hardware.link.poll)
    assert [tof.range_m() for tof in tofs] == pytest.approx(
        [-math.inf, math.inf, *rig.stand.ranges_m[2:]]
    )
    assert math.isnan(tofs[2].range_m())  # each measurement counts once
    w, x, y, z = imu.sample().quaternion
    assert Rotation.from_quat([x, y, z, w]).as_euler("xyz")[:2] == pytest.approx([0.1, -0.2], 0.01)
    assert floor.light() == pytest.approx(rig.stand.light, abs=1e-4)
    assert battery.voltage_v() == 12.0
    assert [part.age_s for part in (tofs[2], imu, floor)] == pytest.approx([0.025] * 3)
    assert hardware.switch.says_run
    assert hardware.link.health().level == Level.OK


def test_a_camera_modules_verdict_is_passed_on_once(rig, robot):
    module = parts.camera_module(rig.hardware, replace(robot.cameras[1], kind="link", device="1"))
    rig.run(0.2, module.views)
    rig.board.microcontroller._library.set_victim(1, 2, True, 1.0, 0.2, 0.4, 0.2)
    seen = [view for views in rig.run(0.4, module.views) for view in views]
    assert seen == [pytest.approx(View(2, True, 1.0, 64, 96, 64))]


def test_the_wheels_hold_their_speed_and_stop_when_the_pi_falls_silent(rig):
    wheels, tick = driving(rig)
    rig.run(2, tick)
    assert rig.stand.speeds_rad_s == pytest.approx([0.15 / 0.035] * 4, rel=0.06)
    assert [w.angle_rad for w in wheels.measured] == pytest.approx(rig.stand.angles_rad, abs=0.15)
    assert all(health.level == Level.OK for health in wheels.health())
    rig.run(1, lambda: None)
    assert rig.stand.last_driven_s == pytest.approx(2.25)


def test_the_switch_stops_the_wheels(rig):
    _, tick = driving(rig)
    rig.run(0.5, tick)
    rig.stand.switch_on = False
    rig.run(0.5, tick)
    assert 0.5 <= rig.stand.last_driven_s <= 0.56


@pytest.mark.parametrize("mishap", ["reset", "replug"])
def test_after_a_mishap_counts_and_yaw_carry_on_and_the_run_never_paused(rig, mishap):
    _, tick = driving(rig)
    imu, switch = parts.inertial_sensor(rig.hardware), rig.hardware.switch

    def step():
        return tick()[1], imu.sample(), switch.says_run

    rig.run(0.2, step)
    rig.stand.attitude_rad = (0.0, 0.0, 1.0)
    before = rig.run(1, step)
    if mishap == "reset":
        rig.board.microcontroller.reset()
    else:
        rig.cable.unplug()
    during = rig.run(1, step)
    assert during[-1][1] is None
    assert rig.stand.last_driven_s < 1.5
    assert rig.hardware.link.health().level == Level.ERROR
    rig.cable.is_plugged = True
    angles_rad, samples, runs = zip(*before, *during, *rig.run(3.5, step), strict=True)
    assert all(runs)
    assert sorted(angles_rad) == list(angles_rad)
    assert angles_rad[-1] == pytest.approx(rig.stand.angles_rad[1], abs=1.5)
    assert yaw_rad(samples[-1].quaternion) == pytest.approx(1.0, abs=0.001)
    assert rig.stand.last_driven_s == pytest.approx(rig.stand.time_s)


@pytest.mark.parametrize("end", ["microcontroller", "pi", "pi without a reset by the port"])
def test_whenever_an_end_is_reset_no_kit_falls_twice(make_rig, robot, compiled, end):
    robot, fallen = replace(robot, dispenser=replace(robot.dispenser, swing_s=0.1)), set()
    for ticks in range(1, 14):
        rig = make_rig(robot, registers=False)
        rig.board.microcontroller.new_library = compiled
        rig.board.ports[robot.link.device].noise = 0.003
        dispenser = parts.dispenser(rig.hardware)
        dispenser.want(0, "left")
        rig.run(ticks * 0.05, lambda: dispenser.want(2, "left"))  # noqa: B023
        if end == "microcontroller":
            rig.board.microcontroller.reset()
        else:
            if end != "pi":
                rig.board.ports[robot.link.device]._on_open = lambda: None
            dispenser = parts.dispenser(Hardware(robot, rig.board, None))
        rig.run(2.5, lambda: dispenser.want(2, "left"))  # noqa: B023
        assert dispenser.kits_out == 2
        rig.run(0.6, lambda: dispenser.want(3, "right"))  # noqa: B023
        assert rig.stand.kits[-1:] == ["right"] and rig.stand.kits.count("right") == 1
        fallen.add(rig.stand.kits.count("left"))
    assert max(fallen) == 2 and len(fallen) > 1


@pytest.mark.parametrize(
    ("spoil", "named"),
    [
        (lambda board, cable: board.ports.clear(), "there is no port /dev/ttyACM0"),
        (lambda board, cable: setattr(cable, "baud", 57_600), "wrong baud rate"),
        (lambda board, cable: setattr(cable, "send", len), "silent"),
        (lambda board, cable: setattr(cable, "receive", bytes), "does not hear the Pi"),
        (lambda board, cable: setattr(board.microcontroller, "version", 2), "speaks version 2"),
    ],
)
def test_what_is_wrong_with_the_link_is_named(make_rig, robot, spoil, named):
    rig = make_rig(robot, registers=False)
    spoil(rig.board, rig.board.ports[robot.link.device])
    rig.run(1.5, rig.hardware.link.poll)
    health = rig.hardware.link.health()
    assert (rig.hardware.link.is_up, health.level) == (False, Level.ERROR)
    assert named in health.message
    assert not rig.hardware.switch.is_active


def test_a_real_port_that_is_missing_or_taken_is_named(rig, tmp_path):
    with pytest.raises(OSError, match="there is no port"):
        ports.open_port(str(tmp_path / "ttyACM0"), 115_200)
    terminal = rig.cable.open(115_200, as_terminal=True).port
    with ports.open_port(terminal, 115_200), pytest.raises(OSError, match="another program"):
        ports.open_port(terminal, 115_200)


def test_a_real_port_that_is_full_fails_and_does_not_wait(rig):
    terminal = rig.cable.open(115_200, as_terminal=True).port
    with ports.open_port(terminal, 115_200) as port:
        port.write(b"orders")
        assert rig.cable.receive() == b"orders"
        with pytest.raises(BlockingIOError):
            for _ in range(10_000):
                port.write(bytes(1000))


def test_the_conditions_corrupt_bytes_and_reset_the_microcontroller(robot):
    def messages(**fixed):
        stand = Stand(robot)
        stand.conditions = Conditions(**fixed)
        with simulated_hardware(robot, stand, registers=False) as (hardware, board):
            for second in range(4):
                for tick in range(1, 21):
                    hardware.link.poll()
                    board.advance_to(second + tick / 20)
                yield hardware.link.health().message

    assert set(messages(link_noise=0.001)) == {"working"}
    assert "corrupt" in " ".join(messages(link_noise=0.005))
    first, second, third, fourth = messages(link_reset_s=1.2)
    assert (first, fourth) == ("working", "working") and "silent" in second and "reset" in third


def test_parts_on_the_pi_and_behind_the_link_mix(robot_file, robot, make_rig):
    on_pi = load_maze_robot(robot_file.with_name("compact.yaml"))
    robot = replace(robot, tofs=(on_pi.tofs[0], *robot.tofs[1:]), imu=on_pi.imu, led_pin=21)
    rig, heard = make_rig(robot), {}
    with Graph(robot_file, {}) as graph:
        drivers = [graph.start(node, rig.hardware) for node in DRIVERS]
        for topic in (topics.RANGES, topics.AGES):
            drivers[0].listen(topic, lambda message, topic=topic: heard.update({topic: message}))
        graph.connect()
        for stamp_ms in range(50, 300, 50):
            rig.board.advance_to(stamp_ms / 1000)
            heard.clear()
            tick_all(drivers, stamp_ms)
            assert graph.spin_until(lambda: len(heard) == 2, 10)
    assert list(heard[topics.RANGES].ranges_m) == pytest.approx(rig.stand.ranges_m)
    ages = ages_from(replace(robot, imu=replace(robot.imu, delay_s=0.01)), heard[topics.AGES])
    assert (ages.wheels_s, ages.imu_s) == pytest.approx((0.025, 0.01))
    assert ages.ranges_s[1] - ages.ranges_s[0] == pytest.approx(0.025)
