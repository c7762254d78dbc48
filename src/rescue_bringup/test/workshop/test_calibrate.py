"""`rescue calibrate` on the register-level chips: what it saves, and that the nodes then use it."""

import codecs
import math
import re
import shutil
from dataclasses import replace

import numpy as np
import pytest
from std_msgs.msg import Header

from rescue_bringup.cli import main
from rescue_bringup.commands.programs.maze_drivers import GROUPS
from rescue_bringup.evaluation.maze.compose import lock_step
from rescue_bringup.node_lists.maze import ROBOT_NODES
from rescue_bringup.processes.graph import Graph
from rescue_bringup.workshop.floors import FloorCalibration, Gesture
from rescue_bringup.workshop.panel import CalibratingPanelNode
from rescue_bringup.workshop.robot_file import RobotFile
from rescue_core.errors import InputError
from rescue_core.maze import topics
from rescue_core.maze.robot import Floors
from rescue_core.maze.robot_file import load_maze_robot
from rescue_core.maze.tiles import Floor
from rescue_core.ros.lockstep import stamp_from_ms
from rescue_interfaces.msg import MazeState, Signals
from rescue_perception.maze.floor import MazeFloorSettings
from rescue_perception.maze.floor_limits import limits_for

WHITE = np.array([0.15, 0.16, 0.14, 0.45])
# A field on which the usual limits get every floor wrong.
PALE = {
    "white": [1, 1, 1, 1],
    "black": [0.16, 0.16, 0.17, 0.16],
    "silver": [1.2, 1.2, 1.2, 1.2],
    "blue": [0.4, 0.5, 0.62, 0.5],
    "red": [0.6, 0.48, 0.45, 0.5],
}


@pytest.fixture
def own_file(robot_file, tmp_path):
    return shutil.copy(robot_file, tmp_path / "robot.yaml")


@pytest.fixture
def calibrate(own_file, on_a_pi, monkeypatch):
    def run(hardware, part, answer=lambda _: ""):
        on_a_pi(hardware)
        monkeypatch.setattr("builtins.input", answer)
        return main(["calibrate", part, "--robot", str(own_file)])

    return run


def test_range_offsets_are_found_and_then_taken_off(robot, own_file, rig, calibrate, workbench):
    # In a 280 mm passage, by hand from Theseus's drawing.
    true_m = [0.0845, 0.0845, 0.099, 0.099, 0.099, 0.099, 0.0795]
    pushed = ["back", "back", "left side", "left side", "right side", "right side", "front"]
    offsets_m = [0.012, -0.02, 0.0, 0.031, -0.004, 0.007, 0.015]
    random = np.random.default_rng(0)

    def push(words):
        rig.stand.range_m = lambda i: (
            random.normal(true_m[i] + offsets_m[i], 0.004) if pushed[i] in words else 0.01
        )

    for _ in range(2):  # the second time, the driver is already taking them off
        assert calibrate(rig.hardware, "tofs", push) == 0
        saved = load_maze_robot(own_file)
        assert [tof.offset_m for tof in saved.tofs] == pytest.approx(offsets_m, abs=0.002)
    push("left side")
    ranges_m = workbench(rig.hardware, believed=saved).ranges_m(2)
    assert ranges_m["right_rear"] == pytest.approx(0.099, abs=0.003)


@pytest.mark.parametrize("range_m", [0.3, math.inf, 0.01])
def test_a_sensor_that_faces_another_way_gets_no_offset(own_file, rig, calibrate, capsys, range_m):
    before = own_file.read_bytes()
    rig.stand.ranges_m = [0.085, range_m, 0.1, 0.1, 0.1, 0.1, 0.08]
    assert calibrate(rig.hardware, "tofs") == 1
    assert "front_left reads" in capsys.readouterr().err
    assert own_file.read_bytes() == before


def test_top_speed_and_trims(own_file, rig, calibrate):
    rig.stand.strengths = [1.0, 0.9, 1.0, 1.1]
    assert calibrate(rig.hardware, "motors") == 0
    drive = load_maze_robot(own_file).drive
    assert drive.top_rpm == pytest.approx(136 * (1 - rig.stand.DEAD_BAND), abs=0.3)
    assert [m.trim for m in drive.motors] == pytest.approx([1, 1 / 0.9, 1, 1 / 1.1], abs=0.005)
    assert not any(rig.stand.duties)


def test_a_miswired_motor_gets_no_trim(own_file, rig, calibrate, capsys):
    rig.stand.strengths[1] = -1.0
    assert calibrate(rig.hardware, "motors") == 1
    assert "wheel_m2 makes only -125 rpm" in capsys.readouterr().err
    assert list(own_file.parent.iterdir()) == [own_file]


@pytest.mark.parametrize(
    ("built", "status"), [({"wheel_radius_m": 0.043}, 0), ({"pulses_per_turn": 750}, 1)]
)
def test_the_wheels_radius_by_a_tape_measure(
    robot, own_file, in_a_room, calibrate, capsys, built, status
):
    match, hardware = in_a_room(replace(robot, drive=replace(robot.drive, **built)))
    typos = ["", "far", "nan"]

    def tape(_):
        gone_m = math.dist(match.pose.position_m[:2], match.start_pose.position_m[:2])
        return typos.pop(0) if typos else f"{gone_m * 1000:.1f} mm".replace(".", ",")

    assert calibrate(hardware, "wheels", tape) == status
    radius_m = load_maze_robot(own_file).drive.wheel_radius_m
    assert radius_m == pytest.approx(built.get("wheel_radius_m", 0.04), rel=0.015)
    if status:
        assert int(capsys.readouterr().err.split()[-1]) == pytest.approx(750, rel=0.015)


def test_white_balance_makes_a_tinted_wall_white(own_file, rig, calibrate, workbench):
    random, tints = np.random.default_rng(0), [(130, 170, 200), (190, 160, 150)]
    rig.stand.image = lambda i: (
        random.integers(-3, 4, (120, 160, 3)).astype("u1") + np.uint8(tints[i])
    )
    for _ in range(2):
        assert calibrate(rig.hardware, "cameras") == 0
    saved = load_maze_robot(own_file)
    for mount, (_, green, _) in zip(saved.cameras, tints, strict=True):
        (picture,) = workbench(rig.hardware, believed=saved).pictures(mount, 1)
        assert picture.mean(axis=(0, 1)) == pytest.approx([green] * 3, abs=1.5)
    tints[0] = (10, 10, 10)
    assert calibrate(rig.hardware, "cameras") == 1


def test_floors_at_the_field_by_the_switch_alone_and_the_next_run_uses_them(own_file, rig):
    stand, named = rig.stand, []
    stand.switch_on = False
    with Graph(own_file, {}) as graph:
        drivers = [graph.start(node, rig.hardware) for group in GROUPS.values() for node in group]
        nodes = [graph.start(node) for node in ROBOT_NODES]
        nodes[0].listen(topics.FLOOR, lambda message: named.append(message.floor))
        graph.connect()

        def hold(is_on, duration_s):
            stand.switch_on = is_on
            for _ in range(round(duration_s / 0.05)):
                lock_step(graph, drivers, rig.board)

        def flick():
            hold(True, 0.3)
            hold(False, 0.3)

        hold(False, 0.5)
        assert stand.led  # ready
        hold(False, 1)
        assert not stand.led
        began_s = stand.time_s
        for _ in range(3):
            flick()
        for shares in PALE.values():
            stand.light = (0.0,) * 4
            hold(False, 3)  # carrying it to the next tile
            assert stand.led
            stand.light = WHITE * shares
            flick()
            assert not stand.led
            hold(False, 0.4)
        assert stand.time_s - began_s < 30
        assert not stand.led
        assert stand.last_driven_s == 0

        stand.light = WHITE
        hold(True, 1)
        for name, shares in PALE.items():
            stand.light = WHITE * shares
            hold(True, 0.25)
            assert named[-1] == Floor[name.upper()]
    assert load_maze_robot(own_file).floors.blue == pytest.approx(PALE["blue"], abs=0.002)


def test_floors_from_a_terminal(own_file, rig, calibrate):
    def floor_light():
        step, within_s = divmod(rig.stand.time_s, 2)
        rig.stand.switch_on = step < 3 and 0.5 < within_s < 1
        return WHITE * list(PALE.values())[min(int(step), 2)]

    rig.stand.floor_light = floor_light
    assert calibrate(rig.hardware, "floors") == 0
    floors = load_maze_robot(own_file).floors
    assert (floors.black[3], floors.silver[3], floors.blue) == (0.16, 1.2, ())


@pytest.mark.parametrize(
    "lights",
    [
        [WHITE * math.nan],
        [WHITE * 0.01],
        [WHITE, WHITE],
        [WHITE, WHITE * 0.7],
        [WHITE, WHITE * 0.05, WHITE * 0.97],
        [WHITE, WHITE * 0.05, WHITE * 0.75, WHITE * PALE["red"]],
    ],
    ids=[
        "dead",
        "no lamp",
        "white for black",
        "silver for black",
        "white for silver",
        "red for blue",
    ],
)
def test_the_wrong_floor_is_refused_and_asked_for_again(own_file, lights):
    said = []
    routine, time_s = FloorCalibration(RobotFile(own_file), 0.0, said.append), 0.0
    for light in lights:
        before = own_file.read_bytes()
        for is_on in [False, True] + [False] * 12:
            routine.update(time_s := time_s + 0.05, is_on, light)
    assert said[-2].startswith("Refused")
    assert len(routine.left) == 6 - len(lights)
    assert own_file.read_bytes() == before


def test_the_light_goes_out_as_a_run_ends_a_calibration(own_file):
    routine = FloorCalibration(RobotFile(own_file), 0.0, lambda text: None)
    routine.update(0.05, False, WHITE)
    assert routine.led
    routine.update(0.1, True, WHITE)
    assert not routine.led and not routine.is_over


def test_there_is_no_ready_signal_until_an_unfinished_run_is_over(robot_file, rig):
    rig.stand.switch_on = False
    with Graph(robot_file, {}) as graph:
        panel = graph.start(CalibratingPanelNode, rig.hardware)
        states, orders = panel.advertise(topics.STATE), panel.advertise(topics.SIGNALS)
        heard = []
        panel.listen(topics.STATE, heard.append)
        graph.connect()

        def is_lit(stamp_ms, run_time_s):
            states.publish(MazeState(run=7, run_time_s=run_time_s))
            graph.spin_until_answered(stamp_ms, lambda ms: len(heard) * 50 == ms)
            orders.publish(Signals(header=Header(stamp=stamp_from_ms(stamp_ms))))
            graph.spin_until_answered(stamp_ms, lambda ms: panel.obeyed_ms == ms)
            rig.board.advance_to(stamp_ms / 1000)
            return rig.stand.led

        assert [is_lit(50, 200.0), is_lit(100, 481.0)] == [False, True]


def test_slow_flicks_and_restarts_do_not_begin_a_calibration():
    for on_s, off_s in ((0.3, 2.5), (1.2, 0.2)):
        gesture, times_s = Gesture(), np.arange(0, 20, 0.05)
        assert not any(gesture.is_made(t, t % (on_s + off_s) > off_s) for t in times_s)


def test_floors_that_were_not_measured_change_no_limit():
    assert limits_for(Floors(), MazeFloorSettings()) == MazeFloorSettings()


CHANGES = {
    ("drive", "wheel_radius_m"): 0.0412,
    ("tofs", 0, "offset_m"): -0.00001,
    ("floors", "black"): [0.05, 0.05, 0.05, 0.05],
    ("floors", "red"): [0.7, 0.1, 0.1, 0.3],
}
FIRST_TOF = (
    "{name: front_right, x_m: 0.098, y_m: -0.08, z_m: 0.106, yaw_deg: 0, channel: 1, address: 0x30}"
)
LAYOUTS = {
    "as shipped": lambda text: text.encode(),
    "Notepad": lambda text: codecs.BOM_UTF8 + text.replace("\n", "\r\n").rstrip().encode(),
    "UTF-16": lambda text: text.encode("utf-16"),
    "tabs": lambda text: text.replace("\n  ", "\n\t").encode(),
    "blocks": lambda text: text.replace(
        FIRST_TOF, FIRST_TOF[1:-1].replace(", ", "  # é\n    ")
    ).encode(),
    "marker": lambda text: text.replace("\nformat:", "\n--- # robot\nformat:").encode(),
    "empty section": lambda text: f"{text}floors: {{}}  # later\n".encode(),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_file_keeps_its_comments_and_a_backup(robot, own_file, layout):
    text = own_file.read_text().replace("radius_m: 0.04\n", "radius_m: 0.04  # new tyres\n")
    own_file.write_bytes(LAYOUTS[layout](text))
    file = RobotFile(own_file)
    for key, value in CHANGES.items():
        file.update({key: value})
    assert load_maze_robot(own_file) == replace(
        robot,
        drive=replace(robot.drive, wheel_radius_m=0.0412),
        tofs=(replace(robot.tofs[0], offset_m=-0.00001), *robot.tofs[1:]),
        floors=Floors(black=(0.05,) * 4, red=(0.7, 0.1, 0.1, 0.3)),
    )
    written = own_file.read_text(encoding="utf-8")
    assert re.search(r"wheel_radius_m: 0.0412 +# new tyres\n", written)
    assert all(line in written for line in text.splitlines() if line.startswith("#"))
    assert load_maze_robot(file.backup) == robot


@pytest.mark.parametrize(
    ("edit", "changes", "words"),
    [
        (("", ""), {("tofs", 0, "offset_m"): 0.5}, "left as it was, since tofs"),
        (
            ("{name: front_right, ", "{name: front_right,  # would be lost\n     "),
            CHANGES,
            "type in drive.wheel_radius_m: 0.0412",
        ),
    ],
)
def test_a_change_that_would_spoil_the_file_is_not_made(own_file, edit, changes, words):
    own_file.write_text(before := own_file.read_text().replace(*edit))
    with pytest.raises(InputError, match=words):
        RobotFile(own_file).update(changes)
    assert own_file.read_text() == before
