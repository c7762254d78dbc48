"""The workshop's commands with --simulate. The simulator's own values are the right answers."""

import math
import os
import pty
import re
import select
import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from rescue_bringup.cli import main
from rescue_bringup.paths import config_dir
from rescue_bringup.workshop import delays, mounting, trials
from rescue_bringup.workshop.motion import Track
from rescue_bringup.workshop.probes import check
from rescue_bringup.workshop.rig import Trouble
from rescue_core.maze.robot_file import load_maze_robot

COMPACT = config_dir() / "robots/compact.yaml"
RESCUE = [sys.executable, "-m", "rescue_bringup"]
PATIENCE_S = 400


def with_imu(robot, **angles_deg):
    return replace(robot, imu=replace(robot.imu, **angles_deg))


def test_every_trial_of_the_doctor_passes_on_a_sound_robot(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setattr(trials, "PHOTOS", 1)
    every = ["--wiring", "--tile", "--turn", "--kit", "--photos", str(tmp_path / "photos")]
    assert main(["doctor", "--simulate", *every]) == 0
    passed = re.findall(r"(?m)^ok +(\w+)", capsys.readouterr().out)
    assert passed[-6:] == ["wheel_m4", "imu", "tile", "turn", "kit", "photos"]


@pytest.mark.parametrize(("tilt_deg", "status"), [(9, 0), (11, 1)])
def test_the_doctor_accepts_no_more_tilt_than_the_mapper_corrects(tilt_deg, status, capsys):
    tilt = f"--condition=imu_tilt_deg={tilt_deg},imu_roll_deg=0"
    assert main(["doctor", "--simulate", f"--robot={COMPACT}", tilt]) == status
    assert ("rescue calibrate imu" in capsys.readouterr().out) == bool(status)


def test_the_wiring_walk_finds_an_imu_that_points_sideways(rehearsed):
    robot = load_maze_robot(COMPACT)
    with rehearsed(robot, with_imu(robot, yaw_deg=90)) as rig:
        finding = check("imu", lambda: trials._imu(rig))
    assert not finding.is_well and re.search(r"turned (89|90|91) degrees", finding.message)


@pytest.mark.parametrize(
    ("written", "true"),
    [((0, 0, 0), (0, 7, -3)), ((0, 0, 0), (90, -4, 175)), ((180, 5, 0), (-90, 88, 20))],
)
def test_the_imus_mounting_is_found_whatever_the_file_said(rehearsed, written, true):
    robot, keys = load_maze_robot(COMPACT), ("yaw_deg", "pitch_deg", "roll_deg")
    believed, built = (with_imu(robot, **dict(zip(keys, a, strict=True))) for a in (written, true))
    with rehearsed(believed, built) as rig:
        found = mounting.imu(rig)
        truth = Rotation.from_matrix(rig.bench._imu._mount)
    measured = Rotation.from_euler("ZYX", [found["imu", key] for key in keys], degrees=True)
    assert math.degrees((measured * truth.inv()).magnitude()) < 0.5


def test_a_nose_that_was_not_lifted_gives_no_mounting(rehearsed):
    with rehearsed(load_maze_robot(COMPACT)) as rig:
        rig.bench.lift_nose = lambda angle_deg: None
        with pytest.raises(Trouble, match="lift the front"):
            mounting.imu(rig)


def test_each_sensors_delay_is_found(rehearsed):
    robot = load_maze_robot(config_dir() / "robots/simple.yaml")
    true_s = {"imu": 0.12, "tofs": 0.07, "colour": 0.02, "cameras": 0.18}
    names = {"imu": "imu", "tofs": "range", "colour": "floor", "cameras": "camera"}
    conditions = {f"{names[part]}_delay_s": delay_s for part, delay_s in true_s.items()}
    with rehearsed(replace(robot, cameras=robot.cameras[1:]), **conditions) as rig:
        found_s = delays.delays(rig)
    assert len(found_s) == 7
    assert found_s == pytest.approx({key: true_s[key[0]] for key in found_s}, abs=0.012)


def test_stray_readings_do_not_move_a_delay_and_noise_gives_none():
    random, times_s = np.random.default_rng(0), np.arange(250) / 20
    track = Track(times_s, np.sin(times_s * 2.5))
    readings = 3 + np.sin((times_s[:, None] - 0.06) * 2.5) + random.normal(0, 0.03, (250, 1))
    readings[::40] = 0
    assert delays.delay_s(track, times_s, readings) == pytest.approx(0.06, abs=0.004)
    for useless in (random.normal(3, 0.03, (250, 1)), np.ones((250, 1))):
        assert math.isnan(delays.delay_s(track, times_s, useless))


def test_a_rehearsal_saves_nothing_and_goes_on_past_silver_that_looks_white(tmp_path, capsys):
    own = shutil.copy(COMPACT, tmp_path / "robot.yaml")
    floors = "--condition=silver=1,black=0.2,floor_vary=0"
    assert main(["calibrate", "floors", "--simulate", f"--robot={own}", floors]) == 0
    clear = dict(re.findall(r"floors\.(\w+): .* ([\d.]+)]", capsys.readouterr().out))
    assert list(clear) == ["black", "blue", "red"]
    assert float(clear["black"]) == pytest.approx(0.2, abs=0.02)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [COMPACT.read_bytes()]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("doctor --seed 0", "--seed needs --simulate"),
        ("robot --field a.json", "--field needs --simulate"),
        ("robot --time-limit 9", "--time-limit needs --simulate"),
        ("teleop --robot a.yaml", "--robot needs --simulate"),
        ("robot --simulate --field absent.json", "absent.json"),
        ("calibrate --simulate --condition dealy_s=1", "delay_s"),
    ],
)
def test_a_bad_option_is_named_before_anything_starts(words, cause, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("HOME", str(tmp_path))
    assert main(words.split()) == 2
    assert cause in capsys.readouterr().err


def test_the_robots_own_processes_drive_a_simulated_robot(tmp_path):
    from rescue_bringup.bags.reader import Bag
    from rescue_bringup.evaluation.bag_account import account_of

    environment = os.environ | {"HOME": str(tmp_path), "ROS_DOMAIN_ID": str(1 + os.getpid() % 100)}
    command = [*RESCUE, "robot", "--simulate", "--time-limit=8", f"--out={tmp_path / 'out'}"]
    done = subprocess.run(command, env=environment, capture_output=True, timeout=PATIENCE_S)
    assert done.returncode == 0 and b"Scored" in done.stdout, done.stderr
    assert not (tmp_path / "rescue").exists()  # where a real run would resume from
    with Bag(tmp_path / "out/bag") as bag:
        assert np.ptp(account_of(bag).story.poses[:, 1:3], axis=0).max() > 0.1


def test_a_key_drives_the_simulated_robot_forward():
    keyboard, terminal = pty.openpty()
    command, shown = [*RESCUE, "teleop", "--simulate", f"--robot={COMPACT}"], b""
    with subprocess.Popen(command, stdin=terminal, stdout=subprocess.PIPE) as process:
        try:
            while not re.search(rb"x  0\.1\d m, y .0\.0\d m", shown):
                assert select.select([process.stdout], [], [], PATIENCE_S)[0]
                shown += (news := os.read(process.stdout.fileno(), 1000))
                assert news and len(shown) < 100_000
                os.write(keyboard, b"w")
        finally:
            os.write(keyboard, b"q\n")
            process.communicate(timeout=PATIENCE_S)
    assert process.returncode == 0
    os.close(keyboard)
    os.close(terminal)
