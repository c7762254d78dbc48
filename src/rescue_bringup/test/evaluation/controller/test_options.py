"""`--controller` with the other options of `play` and `bench`."""

import json
from pathlib import Path

import pytest
from small_controllers import PLAY_ON, START, play, printed, write

from rescue_bringup.cli import main
from rescue_bringup.evaluation.controller import sources
from rescue_bringup.evaluation.controller.program import load_controller
from rescue_bringup.evaluation.leagues import LEAGUES
from rescue_bringup.evaluation.matches import batch
from rescue_bringup.evaluation.matches.setup import load_setup
from rescue_bringup.paths import config_dir
from rescue_sim.erebus.worlds.loader import load_world


def test_a_match_starts_on_a_chosen_tile(world):
    tile = next(t for t in load_world(world).tiles if (t.column, t.row) == (2, 1))
    result = play(world, write(START, "robot.step(16)"), "--start", "2,1,left")
    assert result["path"][0][1:] == pytest.approx([*tile.centre_xz, 1.5708], abs=1e-3)
    assert result["conditions"] == {"start": "2,1,left"}


def test_a_bench_goes_on_after_a_crash(world, capsys):
    script = write(START, "import os\nassert os.environ['PYTHONHASHSEED'] == '1'\n", PLAY_ON)
    words = ["bench", str(world), "--controller", str(script), "--seeds", "2", "--jobs", "1"]
    assert main([*words, "--out", "o"]) == 0
    ends = [result["controller_end"] for result in json.loads(Path("o/results.json").read_text())]
    assert ends == ["crashed at main.py line 4 with AssertionError", None]
    assert f"seed 0:  the controller {ends[0]}" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("file", "stale"),
    [
        ("team/models/letters.onnx", True),
        ("elsewhere/helper.py", True),
        ("team/debug.log", False),
        ("team/runs/a/result.json", False),
    ],
)
def test_a_saved_result_is_stale_once_the_controllers_files_change(world, file, stale):
    write("", name="elsewhere/helper.py")
    code = "import sys\nsys.path.append('../elsewhere')\nimport helper\n"
    controller = load_controller(write(code, name="team/main.py"), None, None)

    def job():
        return batch.Job(load_setup(world, None, None, None, False, controller), 0, Path("o"))

    job().play()
    assert job().saved_result()
    write("# changed", name=file)
    assert (job().saved_result() is None) == stale


def test_a_folder_too_full_to_sum_up_is_never_taken_as_unchanged(world, monkeypatch):
    monkeypatch.setattr(sources, "MOST_FILES", 0)
    assert sources.folder_digest(Path()) != sources.folder_digest(Path())


def test_a_robot_that_our_nodes_cannot_drive_is_played(world):
    parts = json.loads((config_dir() / "robots/erebus.json").read_text())
    Path("unicycle.json").write_text(json.dumps({"Wheel 1": parts["Wheel 1"]}))
    script = write(START, PLAY_ON, "print(sorted(robot.devices))")
    names = ["emitter", "led8", "led9", "receiver", "right_wheel motor", "right_wheel sensor"]
    assert printed(play(world, script, "--robot", "unicycle.json")) == names


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--controller absent.py", "absent.py: cannot be read"),
        ("--controller team", "team: this is a folder"),
        ("--controller short.wbt", "short.wbt: only a Python controller"),
        ("--controller team/main.py --python absent", "absent: no such Python interpreter"),
        ("--controller team/main.py --python true", "true: not a working Python 3.8 or later"),
        ("--controller team/main.py --strategy minitile", "--strategy is for this project's own"),
        ("--controller team/main.py --params p.yaml", "--params is for"),
        ("--controller team/main.py field.json", "field.json: a Webots controller can only play"),
        ("--controller team/main.py --start 9,0", "--start 9,0: the tiles of builtin.wbt go from"),
        ("--windows", "--windows needs --controller"),
        ("--python python3", "--python needs --controller"),
    ],
)
def test_bad_input_gets_one_message(world, capsys, words, message):
    write("", name="team/main.py")
    if "field" in words:
        Path("field.json").write_text(LEAGUES["maze"].generate((4, 4), 0))
    assert main(["play", *words.split()]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
