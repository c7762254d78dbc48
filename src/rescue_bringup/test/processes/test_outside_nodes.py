"""Plain rclpy nodes, with their own clock and sensor QoS, in the place of ours."""

import array
import json
import math
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import cv2
import numpy as np
import pytest
import rclpy
import yaml
from diagnostic_msgs.msg import DiagnosticArray
from geometry_msgs.msg import PointStamped, PoseStamped, Twist, TwistStamped
from nav_msgs.msg import OccupancyGrid, Odometry
from rclpy.qos import qos_profile_sensor_data
from rclpy.signals import SignalHandlerOptions
from sensor_msgs.msg import Image, LaserScan
from tf2_msgs.msg import TFMessage

from rescue_bringup.cli import main
from rescue_bringup.paths import config_dir
from rescue_bringup.processes.graph import QuickestExecutor
from rescue_bringup.processes.open_graph import OpenGraph
from rescue_core.maze.tiles import START, Bit, Side, TileMap
from rescue_core.ros import inputs
from rescue_core.ros.node import RescueNode
from rescue_core.ros.topics import CMD_VEL, Topic
from rescue_interfaces.msg import (
    MazeState,
    Ranges,
    Sighting,
    SightingArray,
    Signals,
    TokenArray,
    VictimView,
    VictimViews,
)

SENSORS = {"simulation": (LaserScan, "scan"), "maze": (Ranges, "ranges")}
ROS_OWN = ("/rosout", "/parameter_events")


class Outsider:
    """It shares no code, clock or thread with our nodes."""

    def __init__(self, node):
        self._node = node

    def on(self, kind, topic, callback):
        self._node.create_subscription(kind, topic, callback, qos_profile_sensor_data)

    def has_met(self, other):
        """Whether DDS has connected it to the graph that the other node is in."""
        names = {s.topic_name for s in self._node.subscriptions}
        senders = [p for p in self._node.publishers if p.topic_name not in ROS_OWN]
        return (
            all(s.get_publisher_count() for s in self._node.subscriptions)
            and all(sender.get_subscription_count() for sender in senders)
            and all(
                "theirs" in {one.node_name for one in other.get_subscriptions_info_by_topic(name)}
                for name in names
            )
        )

    def repeat(self, period_s, callback):
        self._node.create_timer(period_s, callback)

    def collect(self, kind, topic):
        heard = []
        self.on(kind, topic, heard.append)
        return heard

    def sender(self, kind, topic, qos=qos_profile_sensor_data):
        publisher = self._node.create_publisher(kind, topic, qos)

        def send(message):
            message.header.stamp = self._node.get_clock().now().to_msg()
            publisher.publish(message)

        return send


@contextmanager
def outsider():
    context = rclpy.Context()
    rclpy.init(args=[], context=context, signal_handler_options=SignalHandlerOptions.NO)
    node, executor = rclpy.create_node("theirs", context=context), QuickestExecutor(context=context)
    executor.add_node(node)
    is_over = threading.Event()

    def spin():
        while not is_over.is_set():
            executor.spin_once(timeout_sec=0.05)

    thread = threading.Thread(target=spin)
    thread.start()
    try:
        yield Outsider(node)
    finally:
        is_over.set()
        thread.join()
        executor.shutdown()
        node.destroy_node()
        context.shutdown()


@pytest.fixture
def theirs(monkeypatch):
    """A match waits for no outsider, and these are so short that DDS might not find it in time."""
    connect = OpenGraph.connect

    def connect_to_theirs(graph):
        connect(graph)
        assert graph.spin_until(lambda: node.has_met(graph._nodes[0]), 60)

    monkeypatch.setattr(OpenGraph, "connect", connect_to_theirs)
    with outsider() as node:
        yield node


@pytest.fixture
def play(small_world, tmp_path):
    def play(league, game_s, *words):
        assert main(["play", str(small_world(league, game_s)), f"--out={tmp_path}", *words]) == 0
        return json.loads((tmp_path / "result.json").read_text())

    return play


def seconds(message):
    return message.header.stamp.sec + message.header.stamp.nanosec / 1e9


def yaw(orientation):
    return 2 * math.atan2(orientation.z, orientation.w)


@pytest.mark.parametrize(
    ("league", "planner"), [("simulation", "planner"), ("maze", "maze_planner")]
)
def test_cmd_vel_alone_drives_and_silence_stops(theirs, play, tmp_path, league, planner):
    send, turn = theirs.sender(TwistStamped, "cmd_vel"), TwistStamped()
    turn.twist.angular.z = 1.0
    theirs.on(*SENSORS[league], lambda reading: seconds(reading) < 3 and send(turn))
    odometry, tf = theirs.collect(Odometry, "odom"), theirs.collect(TFMessage, "/tf")
    poses = theirs.collect(PoseStamped, "pose") if league == "simulation" else []
    params = tmp_path / "params.yaml"
    params.write_text("/**: {ros__parameters: {publish_map_to_odom: false}}")
    words = "--public", f"--without={planner}", "--speed=3", f"--params={params}", "--record"
    assert play(league, {"simulation": 9, "maze": 6}[league], *words)["without"] == [planner]

    def rates(first_s, last_s):
        return [m.twist.twist.angular.z for m in odometry if first_s < seconds(m) < last_s]

    least_rad_s = {"simulation": 0.8, "maze": 0.25}[league]  # four wheels skid in a turn
    assert least_rad_s < np.median(rates(2.7, 3.1)) < 1.2
    assert np.median(np.abs(rates(4.5, 6))) < 0.05
    links = {(one.header.frame_id, one.child_frame_id) for m in tf for one in m.transforms}
    assert links == {("odom", "base_link")}
    if league == "simulation":  # odom lies on our map, and so would a stock SLAM's
        ours, theirs = poses[-1].pose, odometry[-1].pose.pose
        assert math.dist(*((p.position.x, p.position.y) for p in (ours, theirs))) < 0.02
        assert math.cos(yaw(ours.orientation) - yaw(theirs.orientation)) > 0.99
    assert main(["report", str(tmp_path)]) == 0


def test_the_manuals_planner_drives(play, monkeypatch):
    page = (Path(__file__).parents[4] / "docs/own-nodes.md").read_text("utf-8")
    source, connect = page.split("```python")[1].split("```")[0], OpenGraph.connect

    def connect_to_it(graph):
        connect(graph)
        assert graph.spin_until(lambda: graph._nodes[0].count_publishers("cmd_vel"), 60)

    monkeypatch.setattr(OpenGraph, "connect", connect_to_it)
    with subprocess.Popen([sys.executable, "-c", source]) as planner:
        try:
            path = np.array(play("simulation", 14, "--without=planner", "--speed=3")["path"])
        finally:
            planner.kill()
    assert np.ptp(path[:, 1:3], axis=0).max() > 0.05


def test_our_planner_explores_an_outside_grid(theirs, play, tmp_path):
    cell_m, cells = 0.005, np.full((400, 400), -1, np.int8)
    send, poses = theirs.sender(OccupancyGrid, "map"), theirs.collect(PoseStamped, "pose")

    def on_scan(scan):
        if not poses or seconds(scan) - seconds(poses[-1]) > 0.1:
            return
        pose, ranges_m = poses[-1].pose, np.array(scan.ranges)
        angles = yaw(pose.orientation) + scan.angle_min
        angles = angles + scan.angle_increment * np.arange(len(ranges_m))
        ends_m = np.minimum(ranges_m, 0.3)[:, None] * np.c_[np.cos(angles), np.sin(angles)]
        ends = ((ends_m + np.array([pose.position.x, pose.position.y]) + 1) / cell_m).astype(int)
        cv2.fillPoly(cells, [ends], 10)  # a chance of 10 %
        cells[tuple(ends[ranges_m < 0.3].T[::-1])] = 90
        grid = OccupancyGrid(data=array.array("b", cells.tobytes()))
        grid.info.resolution, (grid.info.height, grid.info.width) = cell_m, cells.shape
        grid.info.origin.position.x = grid.info.origin.position.y = -1.0
        send(grid)

    theirs.on(LaserScan, "scan", on_scan)
    path = np.array(play("simulation", 20, "--without=grid", "--speed=5")["path"])[:, 1:3]
    assert np.linalg.norm(path - path[0], axis=1).max() > 0.06
    assert yaml.safe_load((tmp_path / "map.yaml").read_text())["origin"] == [-1, -1, 0]


def test_our_maze_planner_follows_an_outside_mapper(theirs, play):
    tiles = TileMap()
    for bit in (Bit.VISITED, Bit.EXPLORED, *(Bit.WALL + s for s in Side if s is not Side.NORTH)):
        tiles.mark(START, bit)
    state = MazeState(phase=MazeState.RUNNING, run=1, tile=START, tiles=tiles.to_rows()[0])
    state.ahead_m, send = 0.05, theirs.sender(MazeState, "state")
    theirs.on(Ranges, "ranges", lambda _: send(state))
    commands = theirs.collect(TwistStamped, "cmd_vel")
    play("maze", 4, "--without=maze_map", "--speed=3")
    assert max(command.twist.angular.z for command in commands) > 0.5  # north is to its left


def test_an_outside_detector_gives_us_a_token(theirs, play):
    send, tokens = theirs.sender(SightingArray, "sightings"), theirs.collect(TokenArray, "tokens")
    seen = Sighting(x_m=0.1, y_m=0.054, facing_rad=-1.57, spread_m=0.002, range_m=0.05)
    seen.size_px, seen.is_whole, seen.probabilities = 20.0, True, [0.01, 0.97, 0.01, 0.01]
    theirs.on(Image, "camera_0/image_raw", lambda _: send(SightingArray(sightings=[seen])))
    play("simulation", 7, "--without=token_detector", "--speed=3")
    assert [(t.code, round(t.x_m, 2)) for t in tokens[-1].tokens] == [("S", 0.1)]


def test_an_outside_detector_has_us_signal_a_victim(theirs, play):
    view = VictimView(kits=0, confidence=1.0, x_px=math.nan, y_px=math.nan, size_px=math.nan)
    for camera in ("camera_left", "camera_right"):
        send = theirs.sender(VictimViews, f"{camera}/victims")
        topic = f"{camera}/image_raw"
        theirs.on(Image, topic, lambda i, send=send: i.width and send(VictimViews(views=[view])))
    signals = theirs.collect(Signals, "signals")
    play("maze", 9, "--without=maze_victims", "--speed=3")
    assert any(signal.led for signal in signals)


@pytest.mark.parametrize("league", SENSORS)
def test_public_topics_change_nothing_and_odom_never_jumps(theirs, play, tmp_path, league):
    odometry, tf = theirs.collect(Odometry, "odom"), theirs.collect(TFMessage, "/tf")
    private, public = play(league, 12), play(league, 12, "--public")
    assert all(public[field] == private[field] for field in ("score", "events", "path"))
    links = {(one.header.frame_id, one.child_frame_id) for m in tf for one in m.transforms}
    assert links == {("map", "odom"), ("odom", "base_link")}
    places = np.array([(m.pose.pose.position.x, m.pose.pose.position.y) for m in odometry])
    speeds = np.linalg.norm(np.diff(places, axis=0), axis=1) / np.diff([*map(seconds, odometry)])
    assert 0.05 < speeds.max() < 0.6
    assert cv2.imread(str(tmp_path / "map.pgm")).min() == 0


@pytest.mark.parametrize("robot", ["lidar", "link"])
def test_a_robot_with_other_parts_drives_when_its_nodes_run_free(play, robot):
    words = f"--robot={config_dir()}/robots/{robot}.yaml", "--without=maze_victims", "--speed=1000"
    result = play("maze", 6, *words)
    assert np.ptp(np.array(result["path"])[:, 1:3], axis=0).max() > 0.1
    assert result["position_error_p95_m"] < 0.05


@pytest.mark.parametrize(
    ("words", "cause"), [("--without=maze_map", "token_map"), ("--speed=0", "must be a number")]
)
def test_a_wrong_name_or_speed_is_refused(words, cause, tmp_path, capsys):
    with pytest.raises(SystemExit, match="2"):
        raise SystemExit(main(["play", words, f"--out={tmp_path}"]))
    assert cause in capsys.readouterr().err


NAMES = ("absent", "sensor", "late", "early")


class Waiter(RescueNode):
    NAME = "waiter"

    def __init__(self, **node_options):
        super().__init__(**node_options)
        absent, sensor, *others = (Topic(name, PointStamped) for name in NAMES)
        self.each_tick([absent, sensor], print)
        self.each_tick(others, print)
        self.listen(CMD_VEL, print)


def test_a_waiting_node_names_each_cause(theirs, monkeypatch, capfd):
    monkeypatch.setattr(inputs, "PATIENCE_S", 0.7)
    theirs.sender(PointStamped, "sensor")
    theirs.sender(Twist, "cmd_vel", 1)
    late, early = (theirs.sender(PointStamped, name, 1) for name in NAMES[2:])
    theirs.repeat(0.1, lambda: (early(PointStamped()), time.sleep(0.001), late(PointStamped())))
    reports = theirs.collect(DiagnosticArray, "/diagnostics")
    expected = {
        "absent": "nothing publishes it",
        "sensor": "the QoS of theirs does not fit: its reliability is best effort",
        "cmd_vel": "theirs sends geometry_msgs/msg/Twist, not geometry_msgs/msg/TwistStamped",
        "early": "its stamps differ",
    }
    log = []

    def is_told():
        log.append(capfd.readouterr().err)
        told = {v.key: v.value for r in reports[-1:] for v in r.status[0].values}
        told.setdefault("early", told.get("late", ""))
        is_logged = all(cause in "".join(log) for cause in expected.values())
        return is_logged and all(told.get(n, "").startswith(c) for n, c in expected.items())

    with OpenGraph(Path(), {}, []) as graph:
        graph.start(Waiter)
        assert graph.spin_until(is_told, 20), (reports[-1:], "".join(log))
    assert "".join(log).count("absent") == 1
