"""Robot files that load, but with which the mission cannot work."""

from dataclasses import replace

import pytest

from rescue_bringup.cli import main
from rescue_bringup.evaluation.maze.fitness import flaws_of
from rescue_bringup.paths import config_dir
from rescue_core.maze.robot_file import load_maze_robot

ROBOTS = config_dir() / "robots"
SIMPLE = load_maze_robot(ROBOTS / "simple.yaml")


def changed(part, **values):
    """The simple robot with these values in one part, or in each of a list."""
    old = getattr(SIMPLE, part)
    new = tuple(replace(p, **values) for p in old) if type(old) is tuple else replace(old, **values)
    return replace(SIMPLE, **{part: new})


@pytest.mark.parametrize(
    ("name", "year"), [("theseus", 2026), ("simple", 2026), ("compact", 2027), ("lidar", 2027)]
)
def test_our_robots_suit_their_seasons(name, year):
    assert flaws_of(load_maze_robot(ROBOTS / f"{name}.yaml"), year) == []


@pytest.mark.parametrize(
    ("robot", "words"),
    [
        (changed("body", length_m=0.24, width_m=0.2), "circle of 312 mm"),
        (changed("cameras", z_m=0.14), "cannot see the whole"),
        (changed("cameras", pitch_deg=30), "cannot see the whole"),
        (changed("cameras", yaw_deg=0, fov_deg=120), "none looks left or right"),
        (changed("cameras", width_px=64, height_px=48), "21 pixels"),
        (changed("tofs", z_m=0.16), "over a wall"),
        (changed("colour", x_m=-0.05), "black tile"),
        (changed("imu", delay_s=0.16), "0.16 s old"),
    ],
)
def test_a_fatal_flaw_is_named(robot, words):
    flaws = flaws_of(robot, 2026)
    assert flaws and all(flaw.is_fatal and words in flaw.message for flaw in flaws)


def test_what_the_mission_copes_with_is_no_flaw():
    assert flaws_of(changed("cameras", z_m=0.13, pitch_deg=30), 2026) == []
    assert flaws_of(changed("tofs", delay_s=0.15), 2026) == []


def test_a_robot_that_fails_only_on_the_smallest_tiles_gets_a_note():
    body, *_ = flaws = flaws_of(SIMPLE, 2027)
    assert "240 mm" in body.message and not any(flaw.is_fatal for flaw in flaws)


def test_a_way_without_a_range_sensor_gets_a_note():
    (flaw,) = flaws_of(replace(SIMPLE, tofs=SIMPLE.tofs[1:]), 2026)
    assert "none looks ahead" in flaw.message and not flaw.is_fatal


def test_the_doctor_and_a_match_both_tell_of_it(tmp_path, capsys):
    from rescue_bringup.evaluation.maze.league import MazeLeague
    from rescue_sim.maze.generator import generate

    path = tmp_path / "high.yaml"
    path.write_text((ROBOTS / "simple.yaml").read_text().replace("z_m: 0.07,", "z_m: 0.14,"))
    assert main(["doctor", "--simulate", f"--robot={path}"]) == 1
    assert "To fix: camera_left, camera_right." in capsys.readouterr().out
    notices = MazeLeague().enter(generate(0, (4, 4)), path, None, None).notices
    assert [notice.split(":")[0] for notice in notices] == ["camera_left", "camera_right"]
