"""`rescue world` on robot files, and its drawings."""

import json
import math
import shutil
from xml.etree import ElementTree

import pytest

from rescue_bringup.cli import main
from rescue_bringup.paths import config_dir


def described(capfd, path, *more):
    assert main(["world", str(path), "--json", *map(str, more)]) == 0
    return json.loads(capfd.readouterr().out)


def badges_in(path):
    groups = ElementTree.parse(path).iterfind(".//{*}g[@class]")
    return [group.get("class").split() for group in groups if "badge" in group.get("class")]


def test_a_drawing_has_every_sign_and_tells_the_decoys(tmp_path, capfd):
    world, field, picture = tmp_path / "a <b> &.wbt", tmp_path / "f.json", tmp_path / "p.svg"
    shutil.copy(config_dir() / "worlds/builtin_2027.wbt", world)
    assert main(["generate", "--league", "maze", "--out", str(field)]) == 0
    capfd.readouterr()
    for path in (world, field):
        told = described(capfd, path, "--draw", picture)
        decoys = ["decoy" in badge for badge in badges_in(picture)]
        assert sorted(decoys) == [False] * len(told["tokens"]) + [True] * len(told["fakes"])
        assert path.name in "".join(ElementTree.parse(picture).getroot().itertext())


def test_a_drawing_replaces_nothing_else(tmp_path, capfd):
    (tmp_path / "notes.svg").write_text("my notes")
    for name, cause in (("notes.svg", "not an SVG drawing"), ("p.png", "must end in .svg")):
        robot = config_dir() / "robots/compact.yaml"
        assert main(["world", str(robot), "--draw", str(tmp_path / name)]) == 2
        assert cause in capfd.readouterr().err
    assert (tmp_path / "notes.svg").read_text() == "my notes"


def test_a_mazes_camera_by_hand(capfd, tmp_path):
    """It is 20 mm to the left and 73 mm up, and the wall's face is 140 mm from the middle."""
    robot = described(capfd, config_dir() / "robots/compact.yaml", "--draw", tmp_path / "r.svg")
    camera, slope = robot["cameras"][0], math.tan(math.radians(40))
    assert (camera["heading_deg"], camera["across_deg"], camera["wall_range_m"]) == (90, 80, 0.12)
    assert camera["wall_heights_m"] == pytest.approx([0, 0.073 + 0.12 * slope * 0.75], abs=1e-4)
    assert camera["floor_from_m"] == pytest.approx(0.073 / (slope * 0.75), abs=1e-4)
    assert len(badges_in(tmp_path / "r.svg")) == 2


def test_a_customisers_robot_has_its_cost_and_its_faults(capfd, tmp_path):
    parts = json.loads((config_dir() / "robots/erebus.json").read_text())
    del parts["lidar"]
    parts["camera2"] |= {"x": 0, "z": 0}
    (tmp_path / "robot.json").write_text(json.dumps(parts), "utf-16")
    robot = described(capfd, tmp_path / "robot.json")
    left, hidden = robot["cameras"]
    assert (robot["cost"], hidden["hidden_share"]) == (3000 - 500, 1)
    assert (round(left["across_deg"]), round(left["up_deg"])) == (120, 57)  # it lies on its side
    assert "It needs a lidar" in robot["notices"][-1]
    assert main(["world", str(tmp_path / "robot.json")]) == 0
    assert "nothing but the robot's own body" in capfd.readouterr().out
