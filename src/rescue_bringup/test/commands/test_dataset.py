"""`rescue dataset`. Its boxes are checked against the pixels that change when a sign is removed."""

import shutil
import sys
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pytest
import yaml

from rescue_bringup.benchmarks.detection.corridor import any_world, hang
from rescue_bringup.cli import main
from rescue_bringup.datasets.erebus import SimulationStudio
from rescue_bringup.datasets.labels import labels_in
from rescue_bringup.datasets.yolo import YoloFolder
from rescue_bringup.library import read_tokens
from rescue_bringup.paths import config_dir
from rescue_core.erebus.robot import load_design
from rescue_perception.detection import Box
from rescue_sim.engine.pose import Pose
from rescue_sim.erebus.seasons import SEASONS
from rescue_sim.erebus.worlds.solids import WALL_COLOUR
from rescue_sim.erebus.worlds.solids import Box as Wall

DESIGN = load_design(config_dir() / "robots/erebus.json")
FACING_NORTH = Pose.on_floor(0.0, -0.075, np.pi / 4)  # its left camera does


def rescue(words):
    return main(words.split())


def wall(x_m, z_m, width_m):
    size_m = (width_m, 0.06, 0.004)
    return Wall(surface="wall", colour=WALL_COLOUR, centre=(x_m, 0, z_m), size_m=size_m)


def studio_with(signs, *more_walls):
    solids = (wall(0, -0.0025, 1), *more_walls)
    world = replace(any_world(), solids=solids, tokens=(), fakes=signs, season=SEASONS[2027])
    return SimulationStudio(world, DESIGN, 0, False, {"shadows": False})


@pytest.mark.parametrize(
    ("sign", "screen_x_m", "name"),
    [
        (hang("happy", roll_rad=0.5), 1, "happy"),
        (hang("sad", 0.03, raised=True), 1, "fake_face"),
        (hang("BBBBB"), 1, "fake_target"),
        (hang("YYYYG"), 0.052, "target_P"),  # half hidden
        (hang("YYYYG"), 0.036, None),  # a sliver
        (hang("YYYYG"), 0.0, None),
        (hang("sad", facing_rad=np.pi / 2, y_m=0.005), 1, None),  # on the wall's other side
    ],
)
def test_a_box_holds_just_the_pixels_that_show_the_sign(sign, screen_x_m, name):
    screen = wall(screen_x_m, 0.008, 0.1)
    studio = studio_with((sign,), screen)
    labels = labels_in(studio.depths(0, FACING_NORTH), studio.prints, studio.least_px)
    bare = studio_with((), screen).photograph(0, FACING_NORTH)
    changed = (studio.photograph(0, FACING_NORTH) != bare).any(axis=2)
    assert [label.name for label in labels] == [name] * bool(name)
    for _, box in labels:
        left, top, width, height = cv2.boundingRect(changed.astype(np.uint8))
        assert box == Box(left + width / 2, top + height / 2, width, height)


def test_a_sign_that_is_too_near_to_fit_in_the_frame_has_a_box():
    studio, beside_it = studio_with((hang("YYYYG"),)), Pose.on_floor(0.0, -0.04, np.pi / 4)
    (label,) = labels_in(studio.depths(0, beside_it), studio.prints, studio.least_px)
    assert label.name == "target_P" and label.box.width_px == 40


@pytest.fixture
def worlds(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for year in ("", "_2027"):
        shutil.copy(config_dir() / f"worlds/builtin{year}.wbt", f"w{year}.wbt")


def test_the_mazes_labels_agree_with_our_detector_with_ros_hidden(worlds, monkeypatch):
    monkeypatch.setitem(sys.modules, "rclpy", None)
    for seed in (1, 2):
        rescue(f"generate --league maze --season 2027 --size 5x4 --seed {seed} --out f{seed}.json")
    shutil.copy("f1.json", "copy.json")
    assert rescue("dataset f1.json f2.json copy.json --frames 41 --out d") == 0
    data = yaml.safe_load(Path("d/data.yaml").read_text())
    stems = [{p.stem[2:4] for p in Path("d", data[split]).iterdir()} for split in ("train", "val")]
    assert stems == [{"f1"}, {"f2"}] and cv2.imread("d/contact_sheet.png").std() > 0

    pictures, agreed = list(Path("d/images").glob("*/*.png")), []
    for picture in pictures:
        lines = (
            Path("d/labels", picture.parent.name, f"{picture.stem}.txt").read_text().splitlines()
        )
        rows = np.array([line.split() for line in lines], float).reshape(-1, 5)
        boxes = [(data["names"][row[0]], Box(*row[1:] * (320, 240, 320, 240))) for row in rows]
        for token in read_tokens(cv2.imread(str(picture)), season=2027, league="maze"):
            if token.scores and not token.cut and min(token.size_px) > 40:
                name = max(token.probabilities, key=token.probabilities.get)
                agreed.append(any(n.endswith(name) and b.resembles(token.box) for n, b in boxes))
    assert len(pictures) == 41 and len(agreed) > 8 and all(agreed)


def test_a_seed_fixes_the_files_and_one_world_is_warned_of(worlds, capfd):
    def files(folder, seed):
        assert rescue(f"dataset w.wbt --frames 4 --seed {seed} --out {folder}") == 0
        return [path.read_bytes() for path in sorted(Path(folder).glob("*/*/*"))]

    assert files("a", 1) == files("b", 1) != files("c", 2)
    assert "only one world" in capfd.readouterr().err


def test_an_interrupted_run_leaves_nothing(worlds, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(YoloFolder, "finish", interrupt)
    assert rescue("dataset w.wbt --frames 1 --out d") == 1
    assert list(Path("d").iterdir()) == []


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("w.wbt --out .", "not empty"),
        ("w.wbt --out w.wbt", "cannot be used as a folder"),
        ("w.wbt w_2027.wbt --out d", "choose one with --season"),
        ("w.wbt f.json --out d", "same league"),
        ("w.wbt w_2027.wbt --season 2027 --frames 1 --out d", "a frame each"),
        ("w.wbt --condition glare=0 --out d", "has no 'glare'"),
    ],
)
def test_bad_input_gets_one_message(worlds, capfd, words, cause):
    assert rescue(f"dataset {words}") == 2
    (message,) = capfd.readouterr().err.splitlines()
    assert cause in message and not Path("d").exists()
