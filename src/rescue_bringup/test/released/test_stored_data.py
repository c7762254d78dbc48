"""Files that a released commit wrote still open whole. Those in `format_1/` are from 4f39b2d.

Never write them again: a new format gets a folder of its own.
"""

import json
import shutil
from pathlib import Path

import cv2
import numpy as np
import pytest
from rosbags.highlevel import AnyReader

from rescue_bringup.bags.reader import Bag
from rescue_bringup.bags.wiring import public_name, wiring_of
from rescue_bringup.cli import main
from rescue_bringup.evaluation.statistics.runs import read_run
from rescue_core.maze.robot_file import load_maze_robot
from rescue_core.maze.run_file import RunFile
from rescue_core.maze.tiles import Side, Tile
from rescue_drivers.maze.cameras.openmv import Frames
from rescue_mapping.maze.tile_map import Survey
from rescue_perception.detector import Detector
from rescue_perception.maze.floor import Counts
from rescue_planner.maze.memory import Memory
from rescue_sim.maze.export import load_field

STORED = Path(__file__).with_name("format_1")


@pytest.mark.parametrize(
    ("name", "league", "max_score"),
    [("result.json", "simulation", 414.41), ("results.json", "maze", 250)],
)
def test_results(name, league, max_score, tmp_path):
    (match,) = read_run(STORED / name).matches
    assert (match.result["league"], match.result["max_score"]) == (league, max_score)
    copy = shutil.copy(STORED / name, tmp_path)
    assert main(["compare", str(STORED / name), copy, "--out", str(tmp_path / "page.html")]) == 0


@pytest.mark.parametrize(
    ("league", "robot"), [("simulation", "erebus.json"), ("maze", "theseus.yaml")]
)
def test_every_message_of_a_bag_reads_as_its_own_definition_says(league, robot, tmp_path):
    """rosbags takes each message's layout from the bag, and our reader from today's code."""
    folder = STORED / f"{league}_bag"
    with Bag(folder) as bag, AnyReader([folder]) as independent:
        assert (bag.league, bag.setup.robot_name) == (league, robot)
        (tmp_path / robot).write_text(bag.setup.robot_text)
        wiring = wiring_of(league, tmp_path / robot)
        topics = [*wiring.inputs, *wiring.answers, *wiring.reports, *wiring.beliefs]
        topics += [*wiring.fixtures, *wiring.extras, *sum(wiring.pictures, ())]
        by_name = {public_name(topic): topic for topic in topics}
        assert {c.topic for c in independent.connections} <= {*by_name, "/run_setup"}
        ours = [c for c in independent.connections if c.msgtype.startswith("rescue_interfaces")]
        for connection, _, data in independent.messages(ours):
            stored = independent.deserialize(data, connection.msgtype)
            assert_same(stored, bag.read(by_name[connection.topic], bytes(data)))


def assert_same(stored, read):
    if hasattr(stored, "__msgtype__"):
        for name in (name for name in vars(stored) if name.islower() and name[0] != "_"):
            assert_same(getattr(stored, name), getattr(read, name))
    elif isinstance(stored, list):
        for one, other in zip(stored, read, strict=True):
            assert_same(one, other)
    else:
        np.testing.assert_array_equal(stored, read)


@pytest.mark.parametrize(("league", "ticks"), [("simulation", 55), ("maze", 60)])
def test_a_bag_replays_and_reports(league, ticks, tmp_path, capfd):
    """A better robot may answer otherwise, but it must get every tick."""
    bag = str(STORED / f"{league}_bag")
    assert main(["replay", bag]) in (0, 1)
    assert f"Replayed {ticks} ticks" in capfd.readouterr().out
    assert main(["report", bag, "--out", str(tmp_path / "page.html")]) == 0


def test_maze_robot_file():
    robot = load_maze_robot(STORED / "robot.yaml")
    assert [tof.name for tof in robot.tofs] == ["front", "left", "right_front", "right_rear"]
    assert (robot.drive.top_rpm, robot.drive.motors[1].reversed) == (80, True)
    assert (robot.imu.bus, robot.battery.low_v, robot.cameras[1].yaw_deg) == (3, 10.5, -90)


def test_a_fields_simulator_key():
    tiles = load_field(STORED / "field.json").tiles.values()
    assert [tile.obstacle.radius_m for tile in tiles if tile.obstacle] == [0.027]


def test_a_saved_run():
    def saved(name):
        return json.loads((STORED / f"{name}.json").read_text())["saved"]

    def load(name, parse):
        return RunFile(str(STORED), name).load(parse)

    survey = load("map", Survey.from_saved)
    assert survey.checkpoint == Tile(1, 1, 0)
    for key in ("tiles", "heights_m", "evidence"):
        assert json.loads(json.dumps(survey.to_saved()[key])) == saved("map")[key]
    memory = load("mission", Memory.from_saved)
    assert [track.is_signalled for track in memory.cases] == [True, False]
    assert (memory.cases[0].spot.side, memory.blue_visits[Tile(1, 0, 0)]) == (Side(3), 3)
    assert load("white", lambda white: Counts(*white)).clear == pytest.approx(0.4465, abs=1e-4)


def test_letter_model():
    """It is far smaller than a real one, and knows H, S and U."""
    card = np.full((120, 120, 3), 220, np.uint8)
    for start, end in (((35, 25), (35, 95)), ((85, 25), (85, 95)), ((35, 60), (85, 60))):
        cv2.line(card, start, end, (10, 10, 10), 11)
    detector = Detector("maze", model=STORED / "letters.onnx")
    assert (detector.letters, detector.read_letter(card).label) == ("HSU", "H")


def test_openmv_frame():
    mount = load_maze_robot(STORED / "robot.yaml").cameras[0]
    letter, target = Frames(mount).decode((STORED / "openmv_frame.bin").read_bytes(), 0.0)
    assert (letter.kits, letter.is_target, letter.confidence) == (2, False, 1.0)
    assert (target.kits, target.is_target) == (1, True)
    assert (target.x_px, target.y_px) == pytest.approx(
        (0.8 * mount.width_px, 0.6 * mount.height_px)
    )
