"""The Maze league through the command line, and the account of its lost points."""

import json
import random
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from types import SimpleNamespace

import pytest

from rescue_bringup.cli import main
from rescue_bringup.evaluation.maze.analysis import losses
from rescue_sim.maze.generator import generate, generate_export
from rescue_sim.maze.referee import rules
from rescue_sim.maze.seasons import SEASONS

RESULT_FIELDS = """format league world seed strategy score max_score game_time_s sim_time_s
cpu_time_s ended_by exit_bonus tokens_total tokens_found tokens_right_type misidentifications
lack_of_progress events losses walls_right walls_total"""


def test_fields_need_neither_the_simulators_libraries_nor_ros(tmp_path):
    script = """import sys
sys.modules.update(mujoco=None, numba=None, rclpy=None)
from rescue_bringup.cli import main
main("generate --league maze --seed 3 --out f.json".split())
sys.exit(main(["world", "f.json", "--json"]))"""
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (0, "")
    world, field = json.loads(done.stdout.splitlines()[-1]), generate(3)
    assert (world["league"], world["max_score"]) == ("maze", rules.max_score(field))
    assert (len(world["tokens"]), len(world["fakes"])) == (len(field.victims), len(field.fakes))


def test_bench_plays_a_field_and_writes_its_result_and_report(tmp_path, capfd):
    path = tmp_path / "<b>field.json"
    path.write_text(json.dumps(generate_export(0) | {"duration": 12}))
    params = tmp_path / "params.yaml"
    params.write_text("maze_victims: {ros__parameters: {letter_reader: zones}}")
    assert main(["bench", str(path), "--params", str(params), "--out", str(tmp_path / "out")]) == 0

    assert "Walls right on visited tiles" in capfd.readouterr().out
    (result,) = json.loads((tmp_path / "out/results.json").read_text())
    assert result.keys() >= set(RESULT_FIELDS.split())
    assert (result["league"], result["ended_by"], result["game_time_s"]) == ("maze", "time", 12)
    assert result["tiles_visited"] > 1 and result["position_error_p95_m"] < 0.05
    assert sum(event["points"] for event in result["events"]) == result["score"]
    report = (tmp_path / "out/<b>field-seed0/report.html").read_text(encoding="utf-8")
    assert "&lt;b&gt;field.json" in report and "<b>field" not in report


def test_a_2027_field_brings_its_season_its_robot_and_the_size_that_is_asked_for(tmp_path, capfd):
    path, out = str(tmp_path / "f.json"), tmp_path / "out"
    assert main(["generate", "--league=maze", "--season=2027", "--size=4x4", "--out", path]) == 0
    assert "0.26 to 0.34 m" in capfd.readouterr().out
    options = ["--condition", "tile_m=0.33", "--time-limit", "8", "--out", str(out)]
    assert main(["play", path, *options]) == 0

    result = json.loads((out / "result.json").read_text())
    assert (result["season"], result["robot"], result["game_time_s"]) == (2027, "compact.yaml", 8)
    assert result["parameters"]["maze_planner"]["season"] == 2027
    assert result["parameters"]["maze_victims"]["season"] == 2027
    assert (result["sizes"]["tile_m"], result["parameters"]["maze_map"]["tile_m"]) == (0.33, 0)
    start = json.loads((tmp_path / "f.json").read_text())["startTile"]
    start_m = (start["x"] // 2 * 0.33, -(start["y"] // 2) * 0.33)
    assert result["path"][0][1:3] == pytest.approx(start_m, abs=0.01)


def test_an_older_field_has_faces_only_when_2027_is_asked_for(tmp_path, capfd):
    (tmp_path / "f.json").write_text(json.dumps(generate_export(0)))
    for options, kind in (([], "letter"), (["--season", "2027"], "face")):
        assert main(["world", str(tmp_path / "f.json"), "--json", *options]) == 0
        tokens = json.loads(capfd.readouterr().out)["tokens"]
        assert {token["kind"] for token in tokens} == {kind, "target"}


def test_a_tile_size_in_centimetres_is_refused(tmp_path, capfd):
    (tmp_path / "f.json").write_text(json.dumps(generate_export(0)))
    assert main(["play", str(tmp_path / "f.json"), "--condition", "tile_m=28"]) == 2
    assert "tile_m must be from 0.26 to 0.34" in capfd.readouterr().err


def test_the_other_leagues_robot_is_refused(tmp_path, capfd):
    (tmp_path / "f.json").write_text(json.dumps(generate_export(0)))
    (tmp_path / "robot.json").write_text('{"wheel": {}}')
    assert main(["play", str(tmp_path / "f.json"), "--robot", str(tmp_path / "robot.json")]) == 2
    assert "robot.json: not a Maze robot file" in capfd.readouterr().err


@pytest.mark.parametrize("season", SEASONS.values(), ids=SEASONS)
def test_losses_are_never_negative_and_add_up(season):
    dice, field = random.Random(0), generate(2, season=season)
    perfect = rules.perfect_sheet(field)

    def some(items):
        return [item for item in items if dice.random() < 0.6]

    for _ in range(200):
        sheet = rules.ScoreSheet(
            victims={victim: dice.randint(0, 2) for victim in some(field.victims)},
            blue_visits=Counter({tile: dice.randint(1, 5) for tile in some(perfect.blue_visits)}),
            lack_of_progress=dice.randint(0, 3),
            misidentifications=dice.randint(0, 2),
            exited=dice.random() < 0.5,
            season=season,
        )
        visited = set(some(field.tiles.values()))
        lost = losses(SimpleNamespace(field=field, sheet=sheet, visited=visited))
        assert min(lost.values()) >= 0 and sum(lost.values()) == perfect.score - sheet.score


def test_a_second_crossing_of_blue_costs_thirty():
    field = generate(2)
    sheet = rules.perfect_sheet(field)
    sheet.blue_visits[next(iter(sheet.blue_visits))] = 2
    lost = losses(SimpleNamespace(field=field, sheet=sheet, visited=field.reachable))
    assert {cause: points for cause, points in lost.items() if points} == {"blue_repeated": 30}


def test_a_score_of_zero_shows_the_missing_exit():
    field = generate(2)
    perfect, sheet = rules.perfect_sheet(field), rules.ScoreSheet()
    lost = losses(SimpleNamespace(field=field, sheet=sheet, visited={field.start}))
    assert lost["exit"] == perfect.score - replace(perfect, exited=False).score > 0


@pytest.mark.parametrize(
    ("season", "row"),
    [("2026", "2 letters, 0 targets, 1 face"), ("2027", "1 face, 0 targets, 2 letters")],
)
def test_decoys_are_counted_by_what_they_are(tmp_path, capfd, season, row):
    fakes = {"fakeLetters": {"top": "Θ", "left": "X"}, "fakeFaces": {"bottom": "blank"}}
    field = {"width": 1, "length": 1, "startTile": {"x": 1, "y": 1}, "cells": {}}
    (path := tmp_path / "f.json").write_text(
        json.dumps(field | {"simulator": {"tiles": {"1,1,0": fakes}}})
    )
    assert main(["world", str(path), "--season", season]) == 0
    assert row in capfd.readouterr().out
