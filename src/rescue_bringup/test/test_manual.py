"""Follows the tutorials and the library's page as a reader would, with short matches."""

import argparse
import json
import re
import shlex
import shutil
import sys
from pathlib import Path

import cv2
import numpy as np
import pytest

from rescue_bringup.cli import main
from rescue_bringup.commands.dispatch import COMMANDS
from rescue_bringup.evaluation.matches import batch

ROOT = Path(__file__).parents[3]
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```", re.DOTALL | re.MULTILINE)


class Reader:
    """Works through a page's blocks, in a folder that looks like a fresh clone."""

    def __init__(self, monkeypatch):
        self._monkeypatch = monkeypatch

    def follow(self, page, seconds, edited="", on_python=None):
        """`seconds` limits each match, by its --out. A bench plays only its first world."""
        name, _, heading = page.partition("#")
        text = (ROOT / "docs" / name).read_text("utf-8")
        text = text.split(f"## {heading}\n")[1].split("\n## ")[0] if heading else text
        for block in BLOCK.finditer(text):
            kind, code = block.groups()
            if kind == "sh":
                for line in code.splitlines():
                    self._run(shlex.split(line, comments=True), seconds)
            elif kind == "diff":
                lines = code.splitlines(keepends=True)
                old, new = ("".join(x[1:] for x in lines if x[0] != sign) for sign in "+-")
                _replace(edited, old, new)
            elif kind == "python" and on_python:
                on_python(code)
            elif kind in ("python", "yaml"):
                name = re.findall(r"Save this as `(.*?)`", text[: block.start()])[-1]
                Path(name).write_text(code)

    def _run(self, words, seconds):
        match words:
            case ["cp", "-r", source, copy]:
                shutil.copytree(source, copy)
            case ["cp", source, copy]:
                shutil.copy(source, copy)
            case ["mkdir", folder]:
                Path(folder).mkdir()
            case ["cd", folder]:
                self._monkeypatch.chdir(folder)
            case ["rescue", "play" | "bench" as command, first, *rest]:
                while command == "bench" and not rest[0].startswith("--"):
                    assert Path(rest.pop(0)).is_file()
                assert main([command, first, *rest, "--time-limit", str(seconds[rest[-1]])]) == 0
            case _:
                assert words[0] == "rescue" and main(words[1:]) == 0


def _replace(name, old, new):
    text = Path(name).read_text()
    assert old in text
    Path(name).write_text(text.replace(old, new))


def _play_here(jobs, at_once, finished):
    """Starting a process for each match would take longer than the match."""
    for job in jobs:
        job.play()
        finished(job, "")


def result_of(folder):
    return json.loads(Path(folder, "result.json").read_text("utf-8"))


@pytest.fixture
def reader(tmp_path, monkeypatch):
    for folder in ("examples", "config"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    monkeypatch.setattr(batch, "play_all", _play_here)
    return Reader(monkeypatch)


def test_the_simulation_tutorial(reader):
    def paste(code):
        _replace("main.py", "def go_to(tile):", f"{code}\n\ndef go_to(tile):")

    seconds = {"first": 480, "second": 33, "old": 1, "new": 1}
    reader.follow("tutorial.md", seconds, "main.py", paste)
    first, second = result_of("first"), result_of("second")
    assert len(Path("old.py").read_text().splitlines()) < 200
    assert (first["ended_by"], first["lack_of_progress"]) == ("exit", 0)
    assert first["recharges"] > 0 and first["map_correctness"] > 0.75
    assert max(first["losses"], key=first["losses"].get) == "passed_by"
    assert second["tokens_right_type"] > 0 and second["exit_bonus"]
    assert Path("compare.html").is_file()


def test_the_maze_tutorial(reader, capfd):
    reader.follow(
        "tutorial-maze.md", {"first": 10, "old": 1, "new": 1, "mine": 10}, "my_robot.yaml"
    )
    assert capfd.readouterr().err.count("it cannot see the whole of") == 2  # before the tilt only
    for result in map(result_of, ("first", "mine")):
        (_, *start_m, _, _), (_, *end_m, _, _) = result["path"][0], result["path"][-1]
        assert abs(complex(*start_m) - complex(*end_m)) > 0.2


def test_the_librarys_page_with_ros_hidden(reader):
    Path("demo.py").write_text("import sys\nsys.modules['rclpy'] = sys.modules['numba'] = None\n")

    def paste(code):
        Path("demo.py").write_text(Path("demo.py").read_text() + code)

    reader.follow("library.md", {"demo": 30}, on_python=paste)
    printed = Path("demo/controller.log").read_text("utf-8")
    assert "Traceback" not in printed
    # On its start tile, the built-in world has a neutral face and a target with no valid sum.
    assert "face neutral" in printed and "real S -0.38 0.41" in printed
    assert "fake F -0.49 0.41" in printed
    assert "['free', 'unknown']" in printed and 0.03 < float(printed.split()[-1]) < 0.3


def test_the_datasets_page(reader):
    reader.follow("training.md#Make a dataset", {})
    assert len(list(Path("faces/images").glob("*/*.png"))) == 100


def test_a_reader_of_ones_own_reads_a_match_and_a_frame(reader, capfd):
    reader.follow("training.md#A reader of your own", {"happy": 15})
    result = result_of("happy")
    assert {report["type"] for report in result["reports"]} & set("HSU") == {"U"}
    assert any(name.endswith("my_reader.py") for name in result["files_used"])

    cv2.imwrite("card.png", np.pad(np.full((20, 20), 207, np.uint8), 10))
    detect = ["detect", "card.png", "--league", "maze", "--season", "2027", "--reader"]
    assert main([*detect, "my_reader:AllHappy", "--model", "card.png"]) == 0  # any kind of file
    assert "card.png: face happy (0.90)" in capfd.readouterr().out
    Path("bad.py").write_text(
        "from my_reader import *\n"
        "class Mute(AllHappy): letters = ()\n"
        "class Lazy(AllHappy): find = lambda self, bgr: None\n"
        "class Odd(AllHappy): __init__ = lambda self: None\n"
    )
    for name, cause in {
        "bad:Mute": "set `letters`",
        "bad:Lazy": "must return a list",
        "bad:Odd": "TypeError",
        "bad:Box": "has no LetterReader called Box",
        "absent:Reader": "No module named",
        "fmoo": "is not one of fomo, zones, yolo or module:Class",
    }.items():
        assert main([*detect, name]) == 2
        (message,) = capfd.readouterr().err.splitlines()
        assert name in message and cause in message

    Path("maze.yaml").write_text("maze_victims: {ros__parameters: {letter_reader: bad:AllHappy}}")
    assert main(["generate", "--league", "maze", "--size", "4x4", "--out", "f.json"]) == 0
    assert main(["play", "f.json", "--params", "maze.yaml"]) == 2
    assert "in 2026, its `letters` must include" in capfd.readouterr().err


@pytest.mark.parametrize("page", ["simulator.md", "maze-simulator.md"])
def test_the_simulators_play_from_python(reader, capfd, page):
    text = Path("config/worlds/builtin.wbt").read_text()
    Path("my_world.wbt").write_text(re.sub(r'customData "\d*"', 'customData "3"', text))
    blocks = BLOCK.findall((ROOT / "docs" / page).read_text("utf-8"))
    names = {}
    exec("".join(code for kind, code in blocks if kind == "python"), names)
    assert float(capfd.readouterr().out) >= 0 and names["match"].time_s > 2


def test_every_rescue_command_in_the_manual_has_options_that_exist():
    parser = argparse.ArgumentParser()
    subparsers = parser.add_subparsers(required=True)
    for command in COMMANDS:
        command.add_parser(subparsers)
    pages = (page.read_text("utf-8") for page in (ROOT / "README.md", *ROOT.glob("docs/*.md")))
    code = "".join(block for page in pages for _, block in BLOCK.findall(page))
    lines = re.findall(r"^rescue (.*?)(?: \| .*)?$", code, re.MULTILINE)
    assert len(lines) > 50
    for line in lines:
        assert parser.parse_args(shlex.split(line, comments=True)).run


def test_every_program_in_the_manual_is_on_a_page_that_a_test_runs():
    tests = "".join(path.read_text("utf-8") for path in ROOT.glob("src/*/test/**/*.py"))
    pages = [p for p in ROOT.glob("docs/*.md") if "```python" in p.read_text("utf-8")]
    assert pages and [page.name for page in pages if not re.search(f'["/]{page.name}', tests)] == []
