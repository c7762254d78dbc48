"""The launch files, and matches with a process for each node."""

import argparse
import json
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import Mock
from xml.etree import ElementTree

import pytest

from rescue_bringup import executables
from rescue_bringup.commands.options import add_terms
from rescue_bringup.evaluation.matches.runner import play_match
from rescue_bringup.evaluation.matches.setup import load_setup
from rescue_bringup.paths import config_dir
from rescue_bringup.processes import arguments, entry
from rescue_bringup.processes.open_graph import OpenGraph
from rescue_bringup.processes.supervisor import executable, supervise
from rescue_core.erebus.robot import PartKind, load_design
from rescue_core.errors import InputError
from rescue_sim.maze.generator import generate_export
from rescue_sim.maze.seasons import SEASONS

ROOT = Path(__file__).parents[4]
LAUNCH_FILES = sorted(ROOT.glob("launch/*.launch.xml"))
ROBOT = config_dir() / "robots/erebus.json"


@pytest.mark.parametrize("league", executables.ROBOT_NODES)
def test_separate_processes_play_the_same_match_as_one(tmp_path, small_world, league):
    world, out = small_world(league, {"simulation": 14, "maze": 8}[league]), tmp_path / "apart"
    given = {"world": world, "seed": 7, "out": out}
    if shutil.which("ros2"):
        words = [f"{name}:={value}" for name, value in given.items()]
        launch = ["ros2", "launch", "rescue_bringup", f"{league}.launch.xml", *words]
        subprocess.run(launch, check=True, timeout=600)
    else:
        words = [f"--{name}={value}" for name, value in given.items()]
        simulator = executable("simulator", f"--league={league}", *words, is_essential=True)
        nodes = executables.node_arguments(league).items()
        assert supervise([simulator, *(executable(name, *rest) for name, rest in nodes)]) == 0
    apart = json.loads((out / "result.json").read_text())
    play_match(load_setup(world, None, None, None, False), 7, tmp_path)
    together = json.loads((tmp_path / "result.json").read_text())
    assert len({tuple(point[1:]) for point in together["path"]}) > 5
    for field in ("score", "events", "path", "map_matrix"):
        assert apart.get(field) == together.get(field), field


def test_each_executable_has_its_nodes_name():
    for nodes in executables.ROBOT_NODES.values():
        assert [executables.load(reference).NAME for reference in nodes.values()] == list(nodes)


@pytest.mark.parametrize("path", LAUNCH_FILES, ids=lambda path: path.name)
def test_all_that_a_launch_file_names_exists(path, capsys):
    launch, text = ElementTree.parse(path).getroot(), path.read_text()
    declared = {argument.get("name"): argument for argument in launch.findall("arg")}
    assert all(argument.get("description") for argument in declared.values())
    lets = {let.get("name") for let in launch.iter("let")}
    included = "".join(file.read_text() for file in path.parent.glob("*.py"))
    lets |= set(re.findall(r'given\["(\w+)"\] = ', included))
    assert set(re.findall(r"\$\(var (\w+)\)", text)) <= {*declared, *lets}
    for file in re.findall(r"\$\(dirname\)/([\w./]+)[\"' ]", text):
        assert (path.parent / file).exists()
    for file in re.findall(r"\$\(find-pkg-share rescue_bringup\)/([\w./]+)[\"' ]", text):
        assert (ROOT / file).exists()
    for node in launch.iter("node"):
        name = node.get("exec")
        if node.get("pkg") == "rescue_bringup":
            assert name in (*executables.EXECUTABLES, "rescue")
        if name in executables.PROGRAMS:
            with pytest.raises(SystemExit):
                executables.load(executables.PROGRAMS[name])(["--help"])
            options = set(re.findall(r"--[\w-]+", capsys.readouterr().out))
            assert set(re.findall(r"--[\w-]+", node.get("args", ""))) <= options


def test_the_urdf_turns_off_the_drivers_own_plugins():
    webots = ElementTree.parse(config_dir() / "webots_ros2.urdf").find("webots")
    module, _, name = webots.find("plugin").get("type").rpartition(".")
    assert executables.load(f"{module}:{name}").step
    devices = webots.iter("device")
    off = {d.get("reference") for d in devices if d.findtext("ros/enabled") == "false"}
    left_alone = (PartKind.WHEEL, PartKind.INERTIAL_UNIT)  # the driver has no plugin for these
    parts = {part.name for part in load_design(ROBOT).parts if part.kind not in left_alone}
    assert off == {"emitter", "receiver", *parts}


def test_ros_arguments_win_over_files_and_text_stays_text(tmp_path):
    robot = shutil.copy(ROBOT, tmp_path / "my: 'robot' #1 ü.json")
    pose = executables.load(executables.ROBOT_NODES["simulation"]["pose"])
    from_files = {"pose": {"drift_m": 2e-05, "gps_noise_m": 0.004}}
    with OpenGraph(robot, from_files, ["--ros-args", "-p", "gps_noise_m:=0.005"]) as graph:
        found = graph.start(pose).get_parameters(["robot", "drift_m", "gps_noise_m"])
        assert [parameter.value for parameter in found] == [str(robot), 2e-05, 0.005]
    for bad in ("gps_noise_m:=5.0", "gps_noise_m:=high", "gps_noise_m"):
        with OpenGraph(ROBOT, {}, ["--ros-args", "-p", bad]) as graph, pytest.raises(InputError):
            graph.start(pose)


def test_a_field_given_to_the_other_league_is_refused(small_world, monkeypatch, capsys):
    words = ["simulator", "--league=simulation", f"--world={small_world('maze', 30)}"]
    monkeypatch.setattr(sys, "argv", words)
    monkeypatch.setattr(entry, "STOP_SIGNALS", ())
    assert entry.main() == 2
    assert "maze.launch.xml" in capsys.readouterr().err


def test_a_launch_files_terms_may_be_empty_or_several():
    parser = argparse.ArgumentParser()
    add_terms(parser)
    empty = parser.parse_args(["--season=", "--condition=", "--time-limit="])
    assert (empty.season, empty.condition, empty.time_limit) == (None, [], None)
    several = parser.parse_args(["--condition=drain=2, idle_drain=0.1"]).condition
    assert several == [("drain", "2"), ("idle_drain", "0.1")]


@pytest.fixture
def included(monkeypatch):
    """Return the nodes that nodes.launch.py would start, and the arguments as it leaves them."""

    def condition(text):
        return Mock(evaluate=lambda _: text == "true")

    for name in ("", ".actions", ".conditions", ".event_handlers", "_ros.actions"):
        module = Mock(Node=SimpleNamespace, IfCondition=condition)
        monkeypatch.setitem(sys.modules, f"launch{name}", module)
    monkeypatch.setattr("ament_index_python.get_packages_with_prefixes", lambda: packages)
    packages = {}
    nodes_file = runpy.run_path(str(ROOT / "launch/nodes.launch.py"))

    def included(file, has_rviz=False, **given):
        own = {a.get("name") for a in ElementTree.parse(ROOT / file).iter("arg")}
        assert set(given) <= own
        packages.update({"rviz2": ""} if has_rviz else {})
        groups = ("OPTIONAL", "MAZE_TERMS", "OPENING", "SWITCHES")
        values = {name: "" for group in groups for name in nodes_file[group]} | given
        actions = nodes_file["_checked_actions"](Mock(launch_configurations=values))
        return {a.executable: a for a in actions if isinstance(a, SimpleNamespace)}, values

    return included


@pytest.fixture
def launched(included):
    """Return the robot file and the parameters with which a launch file starts the Maze's nodes."""

    def launched(file, **given):
        *nodes, recorder = included(file, league="maze", record="bags", **given)[0].values()
        assert all(node.arguments == recorder.arguments[2:] for node in nodes)
        options, _ = arguments.parse(arguments.node_parser(""), nodes[0].arguments)
        return arguments.robot_and_parameters("maze", options)

    return launched


@pytest.mark.parametrize("path", LAUNCH_FILES, ids=lambda path: path.name)
def test_a_launch_file_is_checked_before_anything_starts(path):
    launch = ElementTree.parse(path).getroot()
    tags = [element.tag for element in launch]
    assert "include" not in tags[min(tags.index(tag) for tag in {"node", "group"} & {*tags}) :]
    assert "include" in tags
    assert "without" in {argument.get("name") for argument in launch.findall("arg")}


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"rviz": "true"}, "ros-jazzy-rviz2"),
        ({"robot": "/nowhere/robot.yaml"}, "robot.yaml"),
        ({"without": "planner"}, "maze_planner"),
    ],
)
def test_a_mistake_starts_no_node(included, given, cause):
    with pytest.raises(InputError, match=cause):
        included("launch/robot.launch.xml", league="maze", **given)


def test_a_wrong_speed_starts_no_node(included):
    with pytest.raises(InputError, match="speed must be a number"):
        included("launch/erebus.launch.xml", league="simulation", speed="fast")


@pytest.fixture
def pi_checked(included, tmp_path, monkeypatch):
    """Return robot.launch.xml's arguments as pi.launch.py leaves them."""
    monkeypatch.setenv("HOME", str(tmp_path))
    declared = ElementTree.parse(ROOT / "launch/robot.launch.xml").findall("arg")

    def pi_checked(**given):
        values = {argument.get("name"): argument.get("default") for argument in declared} | given
        runpy.run_path(str(ROOT / "launch/pi.launch.py"))["_check"](
            Mock(launch_configurations=values)
        )
        return values

    return pi_checked


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({}, "robot.yaml: not there"),
        ({"seed": "1"}, "needs --simulate"),
        ({"robot": str(config_dir() / "robots/link.yaml")}, "not a Raspberry Pi"),
    ],
)
def test_the_pis_launch_is_refused_as_its_command_is(pi_checked, given, cause):
    with pytest.raises(InputError, match=cause):
        pi_checked(**given)


def test_a_launched_rehearsal_keeps_away_from_the_real_run(pi_checked):
    values = pi_checked(simulate="true")
    assert Path(values["robot"]).name == "compact.yaml"
    assert "run_folder:=" in values["pi_ros_args"] and "rescue/run" not in values["pi_ros_args"]


@pytest.mark.parametrize(
    ("given", "left_out", "speed"),
    [
        ({}, set(), ""),
        ({"rviz": "true"}, set(), "1"),
        ({"teleop": "true"}, {"planner"}, "1"),
        ({"without": "grid, pose", "speed": "3"}, {"grid", "pose"}, "3"),
    ],
)
def test_what_is_left_out_and_how_fast_it_runs(included, given, left_out, speed):
    nodes, values = included("launch/simulation.launch.xml", True, league="simulation", **given)
    assert set(executables.ROBOT_NODES["simulation"]) - set(nodes) == left_out
    assert (set(values["without"].split(",")) - {""}, values["speed"]) == (left_out, speed)
    assert ("lock_step:=false" in nodes["matrix"].arguments) == bool(left_out)
    assert ("rviz2" in nodes) == ("rviz" in given)


@pytest.mark.parametrize(
    ("of_file", "season", "limit_s", "own", "expected"),
    [
        (2026, None, None, "", ("theseus.yaml", 2026, 475)),
        (2026, 2027, 120, "", ("compact.yaml", 2027, 115)),
        (2027, None, 8, "", ("compact.yaml", 2027, 30)),
        (2026, None, 900, "", ("theseus.yaml", 2026, 480)),
        (2027, None, 120, "season: 2026, game_s: 90.0", ("compact.yaml", 2026, 90)),
    ],
)
def test_launched_maze_nodes_are_told_what_played_ones_are(
    launched, tmp_path, of_file, season, limit_s, own, expected
):
    world, params = tmp_path / "field.json", tmp_path / "own.yaml"
    world.write_text(json.dumps(generate_export(1, (4, 4), SEASONS[of_file])))
    params.write_text(f"/**: {{ros__parameters: {{{own}}}}}")
    given = {"world": world, "params": params, "season": season, "time_limit": limit_s}
    robot, told = launched("launch/maze.launch.xml", **{k: str(v or "") for k, v in given.items()})
    assert (robot.name, told["maze_victims"]["season"], told["maze_planner"]["game_s"]) == expected
    played = load_setup(world, None, params, None, False, season=season, time_limit_s=limit_s)
    assert (robot, told) == (played.robot_path, played.entry.parameters)


@pytest.mark.parametrize(("season", "expected"), [("", 2027), ("2026", 2026)])
def test_the_real_robots_season_replaces_that_of_its_parameter_file(launched, season, expected):
    params = str(config_dir() / "pi.yaml")
    _, told = launched("launch/robot.launch.xml", params=params, season=season)
    assert {values["season"] for values in told.values() if "season" in values} == {expected}
