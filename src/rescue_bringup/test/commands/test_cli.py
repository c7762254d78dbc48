"""The `rescue` command, as a user meets it."""

import json
import subprocess
import sys
from html.parser import HTMLParser

import pytest

from rescue_bringup.cli import main
from rescue_bringup.paths import config_dir

BUILT_IN = config_dir() / "worlds/builtin.wbt"
RESULT_FIELDS = {
    *("format", "league", "world", "seed", "strategy", "score", "max_score", "game_time_s"),
    *("sim_time_s", "cpu_time_s", "ended_by", "exit_bonus", "tokens_total", "tokens_found"),
    *("tokens_right_type", "misidentifications", "lack_of_progress", "events"),
    *("map_correctness", "map_matrix", "losses", "tokens", "path", "position_error_p95_m"),
    *("robot_cpu_ms_per_tick", "peak_memory_mb"),
}


def rescue(*arguments):
    return main([str(argument) for argument in arguments])


def assert_refused(capfd, arguments, *words):
    assert rescue(*arguments) == 2
    (message,) = capfd.readouterr().err.splitlines()
    assert all(word in message for word in words), message


def test_world_json_gives_the_reference_answer(shared, capfd):
    answer = json.loads((shared / "erebus/answers/match_2026_1.json").read_text())
    assert rescue("world", shared / "erebus/worlds/match_2026_1.wbt", "--json") == 0
    world = json.loads(capfd.readouterr().out)
    assert (world["matrix"], world["max_score"]) == (answer["matrix"], answer["max_score"])
    for key in ("tokens", "fakes"):
        ours, theirs = (
            {s["name"]: (s["kind"], s["type"]) for s in w[key]} for w in (world, answer)
        )
        assert ours == theirs


def test_a_missing_preset_warns_world_and_stops_play(shared, capfd):
    path = shared / "erebus/worlds/official_world4.wbt"
    assert rescue("world", path) == 0
    assert "Area4_2.proto" in capfd.readouterr().err
    assert_refused(capfd, ["play", path], "official_world4.wbt", "Area4_2.proto")


@pytest.mark.parametrize("command", ["world", "play", "bench"])
def test_bad_worlds_get_one_line_and_status_2(command, tmp_path, capfd):
    (tmp_path / "cut.wbt").write_text(BUILT_IN.read_text()[:5000])
    (tmp_path / "photo.wbt").write_bytes(b"\x89PNG\r\n\x1a\n\0\0")
    (tmp_path / "field.json").write_text("{}")
    (tmp_path / "folder.wbt").mkdir()
    for name, cause in (
        ("cut.wbt", "cut short"),
        ("photo.wbt", "not a text file"),
        ("field.json", "Maze"),
        ("folder.wbt", "cannot be read"),
        ("absent.wbt", "cannot be read"),
    ):
        assert_refused(capfd, [command, tmp_path / name], name, cause)


def test_a_robot_over_budget_is_refused(tmp_path, capfd):
    robot = json.loads((config_dir() / "robots/erebus.json").read_text())
    camera = next(part for part in robot.values() if part["name"] == "Camera")
    robot |= {
        f"camera{n}": camera | {"customName": f"c{n}", "custom": [256, 256]} for n in (1, 2, 3)
    }
    (tmp_path / "dear.json").write_text(json.dumps(robot))
    assert_refused(capfd, ["play", "--robot", tmp_path / "dear.json"], "dear.json", "budget")


def test_an_unusable_output_folder_is_refused(tmp_path, capfd):
    (tmp_path / "taken").write_text("notes")
    assert_refused(capfd, ["play", "--out", tmp_path / "taken"], "taken", "folder")
    assert (tmp_path / "taken").read_text() == "notes"


def test_generate_refuses_what_it_cannot_make(tmp_path, capfd):
    simulation, out = ["generate", "--league", "simulation"], ["--out", tmp_path / "new.wbt"]
    assert_refused(capfd, ["generate", "--league", "maze", *out], "Maze", ".json")
    assert_refused(capfd, [*simulation, "--size", "2x900", *out], "4 to 25")
    assert_refused(capfd, [*simulation, "--out", tmp_path / "notes.txt"], "notes.txt", ".wbt")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("fault", ["KeyboardInterrupt", "ImportError from KeyboardInterrupt()"])
def test_ctrl_c_while_the_command_loads_gets_one_line(tmp_path, fault):
    (tmp_path / "yaml.py").write_text(f"raise {fault}")  # it is found before the real one
    command = [sys.executable, "-m", "rescue_bringup", "play"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (run.returncode, run.stderr) == (1, "rescue: interrupted\n")


def test_worlds_need_neither_the_simulators_libraries_nor_ros(tmp_path):
    script = """import sys
sys.modules.update(mujoco=None, numba=None, rclpy=None)
from rescue_bringup.cli import main
main("generate --league simulation --size 4x4 --out w.wbt".split())
sys.exit(main(["world", "w.wbt"]))"""
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.count("4 x 4 tiles") == 2


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = [], set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.attributes.update(name for name, _ in attrs)

    def handle_data(self, data):
        self.text += data


def test_play_writes_a_result_and_a_report_in_which_text_stays_text(tmp_path, capfd):
    world = tmp_path / "<b>mine.wbt"
    text = BUILT_IN.read_text().replace('customData "480"', 'customData "3"')
    world.write_text(text.replace('"Victim0"', '"<script>&lt;"'))
    assert rescue("play", world, "--seed", 7, "--out", tmp_path / "out") == 0
    result = json.loads((tmp_path / "out/result.json").read_text())
    assert result.keys() >= RESULT_FIELDS
    assert (result["format"], result["seed"], result["world"]) == (1, 7, "<b>mine.wbt")
    assert sum(result["losses"].values()) == pytest.approx(result["max_score"] - result["score"])
    assert f"{result['score']:.2f} of {result['max_score']:.2f}" in capfd.readouterr().out
    page = Page((tmp_path / "out/report.html").read_text(encoding="utf-8"))
    assert page.tags.count("script") == 1 and "href" not in page.attributes
    assert "<script>&lt;" in page.text and "<b>mine.wbt" in page.text
