"""The driver nodes over real topics: in lock-step and running free."""

import math
from collections import defaultdict

import pytest
from diagnostic_msgs.msg import DiagnosticStatus
from geometry_msgs.msg import TwistStamped

from rescue_bringup.evaluation.maze.compose import drive_maze, lock_step, simulated_hardware
from rescue_bringup.node_lists.maze import DRIVERS
from rescue_bringup.node_lists.parameters import load_maze_parameters
from rescue_bringup.processes.graph import Graph
from rescue_core.errors import InputError
from rescue_core.maze import topics
from rescue_core.ros.node import RescueNode
from rescue_drivers.maze.nodes.driver import run_free
from rescue_interfaces.msg import Signals
from rescue_sim.maze.generator import generate
from rescue_sim.maze.match import MazeMatch

SENSORS = [topics.RANGES, topics.IMU, topics.JOINT_STATES, topics.FLOOR_LIGHT, topics.SWITCH]
SENSORS += [topics.DISPENSER, topics.image("camera_left"), topics.image("camera_right")]


class Weaver(RescueNode):
    """A planner that weaves, blinks and drops a kit, and keeps all that it hears."""

    NAME = "weaver"

    def __init__(self, **node_options):
        super().__init__(**node_options)
        self.ticks, self.complaints = [], defaultdict(list)
        self.dies_at_s = math.inf
        self._outputs = self.advertise(topics.CMD_VEL), self.advertise(topics.SIGNALS)
        self.each_tick(SENSORS, self._on_tick)
        self.listen(topics.DIAGNOSTICS, self._on_diagnostics)

    def _on_tick(self, tick):
        if tick.time_s > self.dies_at_s:
            return
        self.ticks.append(tick)
        command = TwistStamped()
        command.twist.linear.x = 0.06 * math.cos(3 * tick.time_s) + 0.01
        command.twist.angular.z = 0.8 * math.sin(2 * tick.time_s)
        signals = Signals(led=tick.time_s % 1 < 0.5, look_left=True, side="right")
        signals.kits_out = int(tick.time_s > 1)
        for publisher, message in zip(self._outputs, (command, signals), strict=True):
            message.header.stamp = tick.stamp
            publisher.publish(message)

    def _on_diagnostics(self, report):
        for status in report.status:
            if status.level != DiagnosticStatus.OK:
                self.complaints[status.name].append(status.message)


def start(graph, hardware, driver_types=DRIVERS):
    drivers, weaver = [graph.start(t, hardware) for t in driver_types], graph.start(Weaver)
    graph.connect()
    return drivers, weaver


def weave(robot_file, robot, registers):
    match = MazeMatch(generate(3, (4, 4)), robot, seed=1, rough=True)
    with (
        simulated_hardware(robot, match, registers) as (hardware, board),
        Graph(robot_file, {}) as graph,
    ):
        drivers, weaver = start(graph, hardware)
        while match.time_s < 5:
            lock_step(graph, drivers, board)
    assert len(match.kits_m) == 1
    assert not weaver.complaints
    return weaver.ticks


def run_free_until(graph, drivers, board, end_s):
    """Let time pass only when the nodes have nothing left to do."""

    def spin_once(timeout_s):
        for _ in range(20):
            graph.executor.spin_once(timeout_sec=0.0)
        board.advance_to(board.now_s() + timeout_s)

    run_free(drivers, board, spin_once, lambda: board.now_s() < end_s)


@pytest.mark.parametrize("robot_file", ["theseus", "simple", "link"], indirect=True)
def test_the_fast_path_publishes_the_very_same_readings(robot_file, robot):
    slow, fast = (weave(robot_file, robot, registers) for registers in (True, False))
    assert len(slow) == 100
    assert max(abs(tick[topics.JOINT_STATES].velocity[0]) for tick in slow) > 1
    for a, b in zip(slow, fast, strict=True):
        for topic in (topic for topic in SENSORS if topic in a):
            if topic is topics.RANGES:  # NaN is not equal to itself
                assert str(a[topic]) == str(b[topic])
            else:
                assert a[topic] == b[topic]


def test_the_run_goes_on_and_diagnostics_name_each_broken_part(robot_file, rig):
    with Graph(robot_file, {}) as graph:
        drivers, weaver = start(graph, rig.hardware)
        while rig.board.now_s() < 0.5:
            lock_step(graph, drivers, rig.board)
        rig.board.tofs["left_rear"].is_connected = False
        rig.board.cameras["camera_left"].is_frozen = True
        rig.board.imu.flipped_bits = {0x23: 0x80}
        rig.bus.failing_transfers = {rig.bus.transfers + 2}
        while rig.board.now_s() < 3:
            lock_step(graph, drivers, rig.board)
        assert set(weaver.complaints) == {"left_rear", "camera_left", "imu", "front_right"}
        assert rig.stand.last_driven_s == pytest.approx(3.0)
    assert sum(t[topics.IMU].orientation_covariance[0] == -1 for t in weaver.ticks) == 1
    assert weaver.ticks[-1][topics.image("camera_left")].width == 0


def test_running_free_a_killed_planner_stops_the_motors(robot_file, rig):
    with Graph(robot_file, {"weaver": {"lock_step": False}}) as graph:
        drivers, weaver = start(graph, rig.hardware)
        weaver.dies_at_s = 1.0
        run_free_until(graph, drivers, rig.board, 2.2)
    assert 1.0 < rig.stand.last_driven_s <= 1.25
    assert list(weaver.complaints) == ["cmd_vel"]
    assert "planner" in weaver.complaints["cmd_vel"][0]


def test_running_free_the_wheels_never_wait_for_a_camera(robot_file, rig):
    with Graph(robot_file, {"weaver": {"lock_step": False}}) as graph:
        drivers, weaver = start(graph, rig.hardware)
        (cameras,) = (driver for driver in drivers if driver.NAME == "usb_cameras")
        drivers.remove(cameras)
        run_free_until(graph, drivers, rig.board, 0.5)
        cameras.tick(100, weaver.ticks[1].stamp)  # a picture 0.4 s late
        run_free_until(graph, drivers, rig.board, 1.0)
    assert [tick.stamp_ms for tick in weaver.ticks] == list(range(50, 1000, 50))
    pictures = [t[SENSORS[-2]] for t in weaver.ticks if SENSORS[-2] in t]
    assert [picture.header.stamp for picture in pictures] == [weaver.ticks[1].stamp]


@pytest.mark.parametrize("ending", [KeyboardInterrupt, ZeroDivisionError])
def test_any_exit_leaves_motors_coils_and_indicator_off(robot_file, robot, rig, ending):
    def outputs():
        pins = [rig.board.pins.pin(pin).state for pin in (robot.led_pin, *robot.dispenser.pins)]
        return [any(rig.board.shield.duty(port) for port in (1, 2, 3, 4)), pins[0], any(pins[1:])]

    with pytest.raises(ending), Graph(robot_file, {}) as graph:
        drivers, _ = start(graph, rig.hardware)
        while rig.board.now_s() < 1.3:
            lock_step(graph, drivers, rig.board)
        assert all(outputs())
        raise ending
    assert not any(outputs())


def test_each_range_is_also_published_in_the_standard_type(robot_file, rig):
    heard = []
    with Graph(robot_file, {}) as graph:
        drivers, weaver = start(graph, rig.hardware)
        weaver.listen(topics.tof_range("back"), heard.append)
        graph.connect()
        lock_step(graph, drivers, rig.board)
    assert [(m.header.frame_id, m.range) for m in heard] == [("back", pytest.approx(0.4))]


def test_a_match_with_openmv_modules_is_refused(robot_file, tmp_path):
    path = tmp_path / "robot.yaml"
    path.write_text(robot_file.read_text().replace("device:", "kind: openmv_bytes, device:"))
    with pytest.raises(InputError, match="OpenMV module cannot be simulated"):
        drive_maze(None, path, load_maze_parameters(), lambda: None)
