"""What reaches Rerun, read back from its files."""

import json
import shutil
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
import pytest
from rerun.chunk import RrdReader
from rosbags.highlevel import AnyReader

from rescue_bringup.cli import main
from rescue_bringup.commands import options
from rescue_bringup.paths import config_dir
from rescue_sim.erebus.generator.generate import generate_world
from rescue_sim.maze.generator import generate_export

OLD_BAGS = Path(__file__).parents[1] / "released/format_1"
PAGE = (Path(__file__).parents[4] / "docs/viewer.md").read_text("utf-8")
SPINNER = f"""
from controller import Robot
robot = Robot()
lidar, wheel = robot.getDevice("lidar"), robot.getDevice("left_wheel motor")
lidar.enable(32), wheel.setPosition(float("inf")), wheel.setVelocity(3)
for _ in range(32):
    robot.step(32), lidar.getRangeImage()
print("half way")
{PAGE.split("```python")[1].split("```")[0]}
robot.getDevice("emitter").send(b"L")
while True:
    robot.step(32)
"""


@pytest.fixture(scope="module", autouse=True)
def no_usage_reports(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CONFIG_HOME", str(tmp_path_factory.mktemp("config")))
        subprocess.run([sys.executable, "-m", "rerun_cli", "analytics", "disable"], check=True)
        yield


@pytest.fixture(autouse=True)
def no_display(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(options, "has_display", lambda: False)
    Path("w.wbt").write_text(generate_world(4, 4, 3, 2027))


def read(file):
    """Return the rows of each entity and component, by their times; None is for all time."""
    reader, rows = RrdReader(file), defaultdict(dict)
    assert len(reader.recordings()) == 1 and reader.blueprints()
    for chunk in reader.stream():
        batch = chunk.to_record_batch()
        names = batch.schema.names
        times_ns = (
            batch["match_time"].cast("int64").to_pylist() if "match_time" in names else [None]
        )
        for name in (name for name in names if ":" in name):
            times_s = [time_ns and round(time_ns / 1e9, 3) for time_ns in times_ns]
            key = f"{chunk.entity_path} {name.partition(':')[2]}"
            rows[key].update(zip(times_s, batch[name].to_pylist(), strict=True))
    return dict(rows)


def test_a_controllers_match_live_and_recorded():
    Path("main.py").write_text(SPINNER)
    words = ["play", "w.wbt", "--controller=main.py", f"--robot={config_dir()}/robots/erebus.json"]
    assert main([*words, "--time-limit=2", "--view", "--record", "--out=o"]) == 0
    assert main(["view", "o", "--save", "later.rrd"]) == 0
    assert main([*words, "--time-limit=2", "--out=unwatched"]) == 0
    result, unwatched = (json.loads(Path(o, "result.json").read_text()) for o in ("o", "unwatched"))
    assert (result["path"], result["events"]) == (unwatched["path"], unwatched["events"])
    with AnyReader([Path("o/bag")]) as bag:  # it is strict, and a laptop with no ROS reads by it
        assert all(bag.deserialize(data, c.msgtype) for c, _, data in bag.messages())
    live, later = read("o/view.rrd"), read("later.rrd")
    for rows in live, later:
        assert rows["/mine/answer scalars"] == {1.024: [42]}
        assert rows["/match/prints text"] == {1.024: ["half way"]}
        assert ["lack of progress asked for"] in rows["/match/events text"].values()
        assert 95 < rows["/match/battery scalars"][1.024][0] < 100
        _, x, z, _ = next(row for row in result["path"] if row[0] == 0.64)
        assert rows["/world/robot translation"][0.64][0][:2] == pytest.approx([x, -z], abs=1e-3)
        assert len(rows["/world/robot/scan positions"][0.64]) > 400
        (looks,) = rows["/match/cameras/camera_0 format"][None]
        assert (looks["width"], looks["height"]) == (128, 40)  # it is mounted on its side
        picture = np.reshape(rows["/match/cameras/camera_0 buffer"][1.024], (40, 128, 3))
        is_yellow = (picture[..., 0] < 80) & (picture[..., 1:] > 200).all(axis=-1)
        assert is_yellow[-1].any() and not is_yellow[0].any()  # the floor of a passage is below


@pytest.mark.parametrize("world", ["w.wbt", "f.json"])
def test_our_robot_shows_its_map_and_pose_on_the_field(world):
    Path("f.json").write_text(json.dumps(generate_export(1, (4, 4))))
    assert main(["play", world, "--time-limit=5", "--view", "--out=o"]) == 0
    rows = read("o/view.rrd")
    assert rows["/world/own_map/grid data"] and rows["/match/decisions text"]
    cameras = [key for key in rows if key.startswith("/match/cameras/camera") and "buffer" in key]
    assert len(cameras) in (1, 2)  # the Maze robot takes no pictures on a side with no wall
    believed, true = rows["/world/own_map/pose translation"], rows["/world/robot translation"]
    time_s = max(believed.keys() & true.keys())
    (origin,), (turn,) = (
        rows[f"/world/own_map {n}"][None] for n in ("translation", "rotation_axis_angle")
    )
    place = complex(*origin[:2]) + complex(*believed[time_s][0][:2]) * np.exp(1j * turn["angle"])
    assert abs(place - complex(*true[time_s][0][:2])) < 0.04


@pytest.mark.parametrize("bag", ["maze_bag", "simulation_bag"])
def test_a_bag_with_no_usable_truth_shows_what_the_robot_believed(bag, caplog):
    shutil.copytree(OLD_BAGS / bag, "bag")
    Path("bag/truth.npz").write_bytes(b"PK\3\4 cut short")
    assert main(["view", "bag", "--save", "run.rrd"]) == 0
    assert "without its field" in caplog.text
    rows = read("run.rrd")
    assert len(rows["/world/robot translation"]) > 5 and rows["/world/own_map/grid data"]
    assert not any(key.startswith("/world/field") for key in rows)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["absent"], "there is no such bag"),
        (["unrecorded"], "play it again with --record"),
        ([OLD_BAGS / "maze_bag"], "no display"),
        ([OLD_BAGS / "maze_bag", "--save", "w.wbt"], "must end in .rrd"),
        ([OLD_BAGS / "maze_bag", "--save", "notes.rrd"], "not replaced"),
    ],
)
def test_bad_input_gets_one_message(capsys, words, message):
    Path("unrecorded").mkdir()
    for name in "unrecorded/result.json", "notes.rrd":
        Path(name).write_text("{}")
    assert main(["view", *map(str, words)]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
