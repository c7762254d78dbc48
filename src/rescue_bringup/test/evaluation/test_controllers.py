"""Small controllers of our own, well and badly behaved, each in a process of its own."""

import ast
import io
import json
import os
import signal
import struct
import subprocess
import sys
import textwrap
import time
import venv
from dataclasses import replace
from pathlib import Path

import cv2
import pytest

from rescue_bringup.cli import main
from rescue_bringup.commands import options
from rescue_bringup.evaluation.controller import output, sources
from rescue_bringup.evaluation.controller.program import load_controller
from rescue_bringup.evaluation.controller.server import Server
from rescue_bringup.evaluation.leagues import LEAGUES
from rescue_bringup.evaluation.matches import batch
from rescue_bringup.evaluation.matches.runner import play_match
from rescue_bringup.evaluation.matches.setup import load_setup
from rescue_bringup.paths import config_dir
from rescue_sim.erebus import webots
from rescue_sim.erebus.default_robot import default_robot
from rescue_sim.erebus.match import Match
from rescue_sim.erebus.referee import clocks
from rescue_sim.erebus.webots.controller import Robot
from rescue_sim.erebus.worlds.loader import load_world
from rescue_sim.erebus.worlds.model import Placement

PATIENCE_S = 300
START = "from controller import Robot\nrobot = Robot()\n"
PLAY_ON = "while robot.step(32) != -1:\n    pass\n"
SPAWN = """
    import subprocess, sys
    sleeper = [sys.executable, "-Sc", "import time; time.sleep(600)"]
    pids = [subprocess.Popen(sleeper, start_new_session=own).pid for own in (False, True)]
    import os
    print("pids", os.getpid(), *pids)
"""


@pytest.fixture(scope="module")
def world_text():
    return LEAGUES["simulation"].generate((4, 4), 0).replace('customData "480', 'customData "2')


@pytest.fixture
def world(tmp_path, monkeypatch, world_text):
    monkeypatch.chdir(tmp_path)
    Path("short.wbt").write_text(world_text)
    return Path("short.wbt")


def write(*code, name="équipe 1/main.py"):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text("".join(map(textwrap.dedent, code)))
    return Path(name)


def play(world, script, *words):
    assert main(["play", str(world), "--controller", str(script), "--out", "o", *words]) == 0
    return json.loads(Path("o/result.json").read_text())


def printed(result):
    assert result["controller_end"] is None, result["controller_output"]
    return ast.literal_eval(result["controller_output"].splitlines()[-1])


def living(log):
    pids = next(line for line in log.splitlines() if line.startswith("pids")).split()[1:]
    assert len(pids) == 3
    return [pid for pid in pids if Path("/proc", pid).exists()]


def test_a_bare_interpreter_reads_what_our_own_process_does(world):
    drive = """
        for device in robot.devices.values():
            if hasattr(device, "enable"):
                device.enable(32)
        for name, speed in ("wheel1 motor", 5), ("wheel2 motor", 3):
            robot.getDevice(name).setPosition(float("inf"))
            robot.getDevice(name).setVelocity(speed)
        robot.getDevice("emitter").send(b"G")
        steps = [robot.step(ms) for ms in (16, 32, 64) * 5]
        get = robot.getDevice
        seen = [steps, robot.getTime(), get("gps").getValues(), get("gyro").getValues()]
        seen += [get("ps5").getValue(), get("wheel1 sensor").getValue(), get("receiver").getBytes()]
        seen += [get("camera_left").getImageArray()[::9], get("colour_sensor").getImage()]
    """
    link = Server(Match(load_world(world), default_robot(), seed=4), lambda: None)
    here = {"robot": Robot(link)}
    exec(textwrap.dedent(drive), here)
    venv.create("bare")
    no_numpy = "import importlib.util\nassert not importlib.util.find_spec('numpy')\n"
    script = write(no_numpy, START, drive, PLAY_ON, "print(seen)")
    result = play(world, script, "--python", "bare", "--seed", "4")
    assert printed(result) == here["seen"]
    assert (result["controller"], result["ended_by"]) == ("main.py", "timeout")
    assert result["cpu_time_s"] > result["controller_cpu_time_s"] > 0


def test_the_api_is_written_for_python_3_8_and_its_standard_library():
    for path in Path(webots.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(), feature_version=(3, 8))):
            names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
            names += [node.module] if isinstance(node, ast.ImportFrom) and not node.level else []
            assert {name.split(".")[0] for name in names} <= {
                *sys.stdlib_module_names,
                "controller",
            }


def test_every_module_of_webots_package_can_be_imported(world):
    code = """
        import importlib
        modules = (
            "accelerometer altimeter ansi_codes brake camera compass connector constants device "
            "display distance_sensor emitter field gps gyro inertial_unit joystick keyboard led "
            "lidar lidar_point light_sensor motion motor mouse node pen position_sensor proto "
            "radar radar_target range_finder receiver robot sensor skin speaker supervisor "
            "touch_sensor vacuum_gripper wb"
        )
        for name in modules.split():
            importlib.import_module("controller." + name)
        from controller import Keyboard, Proto, VacuumGripper
        from controller.constants import constant
        from controller.wb import wb
        wb.wb_robot_get_time.restype = float
        robot.keyboard.sampling_period = 32
        assert robot.keyboard.getSamplingPeriod() == 32 and Keyboard.sampling_period
        assert (constant("KEYBOARD_UP"), constant("ANSI_BOLD", type=str)) == (315, "\\x1b[1m")
        assert (Robot.EVENT_QUIT, Robot.EVENT_KEYBOARD, Robot.EVENT_JOYSTICK_POV) == (-1, 4, 32)
        wb.wb_robot_get_time()
    """
    end = play(world, write(START, code))["controller_end"]
    assert end.startswith("used wb.wb_robot_get_time at main.py line")


def test_it_finds_its_own_files_and_webots_names(world):
    write("NAME = 'sibling'", name="team/windows.py")
    write("data", name="team/notes.txt")
    code = """
        import multiprocessing, sys, threading
        from controller import *
        from controller import Compass, Display, Keyboard, Node, Supervisor, TouchSensor
        from controller.distance_sensor import DistanceSensor
        import windows

        class Ours(Supervisor):
            pass

        def drive():
            left, eye = Motor("wheel1 motor"), DistanceSensor("ps0")
            left.target_position, left.target_velocity = float("inf"), 2
            robot.getLED("led0").set(1)
            while robot.step() != -1:
                assert robot.getKeyboard().getKey() == -1
            print([*found, robot.getMotor("wheel1 motor").getVelocity(), eye.value > 0])

        if __name__ == "__main__":
            with multiprocessing.get_context("spawn").Pool(1) as pool:
                found = [windows.NAME, open("notes.txt").read(), pool.apply(abs, [-1])]
            assert sys.argv == [__file__]
            robot = Ours()
            threading.Thread(target=drive).start()
    """
    result = play(world, write(code, name="team/main.py"))
    assert printed(result) == ["sibling", "data", 1, 2, True]


def test_a_main_file_may_be_called_controller_and_saved_on_windows(world):
    script = write("", name="team/controller.PY")
    script.write_text(START + PLAY_ON + "print(['Ω'])", encoding="utf-8-sig", newline="\r\n")
    assert printed(play(world, script)) == ["Ω"]


def test_windows_open_only_when_asked_for(world, monkeypatch):
    write("def getBuildInformation(): return 'GUI: QT5'\ndef imshow(*_): return 1", name="t/cv2.py")
    script = write(START, PLAY_ON, "import cv2\nprint([cv2.imshow('eye', 0)])", name="t/main.py")
    monkeypatch.setattr(options, "has_display", lambda: True)
    assert printed(play(world, script, "--windows")) == [1]
    assert printed(play(world, script)) == [None]


def test_opencv_needs_no_screen_and_a_camera_saves_what_it_sees(world):
    code = """
        import cv2, numpy
        camera = robot.getDevice("camera_centre")
        camera.enable(32)
        cv2.namedWindow("eye")
        cv2.createTrackbar("level", "eye", 7, 255, print)
        while robot.step(32) != -1:
            bgra = numpy.frombuffer(camera.getImage(), numpy.uint8).reshape(40, 64, 4)
            cv2.imshow("eye", bgra)
            key = cv2.waitKey(0)
        saved = camera.saveImage("eye.png", 100), camera.saveImage("no/eye.png", 100)
        print([key, cv2.getTrackbarPos("level", "eye"), saved, bgra[::8, ::8, :3].tolist()])
    """
    script = write(START, code)
    *answers, pixels = printed(play(world, script))
    assert answers == [-1, 7, (0, -1)]
    assert cv2.imread(str(script.with_name("eye.png")))[::8, ::8].tolist() == pixels


def test_its_clock_keeps_pace_with_the_simulation_and_a_seed_fixes_its_dice(world):
    code = """
        import random, time
        robot.step(16)
        started_s = time.time()
        robot.step(1600)
        waited_s = time.time() - started_s
        robot.step(1600)
        print([waited_s, random.random(), hash("text")])
    """
    first, second = (printed(play(world, write(START, code))) for _ in range(2))
    assert first[1:] == second[1:]
    assert 1 < first[0] < 3


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("1 / 0", "crashed at main.py line 4 with ZeroDivisionError: division by zero"),
        ("robot.getDevice('lidar').enable(32)", "crashed at main.py line 4 with AttributeError"),
        (
            "robot.getDevice('wheel1 motor').setControlPID(1, 0, 0)",
            "used Motor.setControlPID at main.py line 4, which this simulator lacks",
        ),
        ("from controller import Display; Display('d')", "used Display at main.py line 4"),
        ("import threading; threading.Thread(target=lambda: [][0]).start()", "IndexError"),
        ("input()", "EOFError"),
        ("pass", "exited before the match was over"),
        ("raise SystemExit(3)", "exited with status 3"),
        ("import os; os.kill(os.getpid(), 9)", "was killed by SIGKILL"),
    ],
)
def test_a_fault_ends_the_match_with_its_cause(world, capsys, code, cause):
    result = play(world, write(START, "robot.step(480); print('so far')\n", code))
    assert cause in result["controller_end"] and cause in capsys.readouterr().out
    assert (result["ended_by"], result["sim_time_s"]) == ("give_up", 0.48)
    assert result["controller_output"].startswith("so far\n")
    assert Path("o/controller.log").read_text() == result["controller_output"]


def test_prints_show_the_game_time_and_a_breakpoint_takes_commands(world, capsys, monkeypatch):
    class SlowTypist(io.StringIO):
        def readline(self):
            time.sleep(0.6)
            return super().readline()

    monkeypatch.setattr(sys, "stdin", SlowTypist("p answer * 2\nanswer = 5\nc\n"))
    code = "answer = 21\nrobot.step(1024)\nprint('one\\ntwo')\nbreakpoint()\n"
    result = play(world, write(START, code, PLAY_ON, "print(answer)"), "--controller-timeout", "1")
    assert result["controller_end"] is None
    shown = capsys.readouterr().out
    assert "[  1.008] one\n[  1.008] two\n" in shown and "(Pdb) \n[  1.008] 42\n" in shown
    assert "[  2.000] 5\n" in shown


def test_a_match_starts_on_a_chosen_tile(world):
    tile = next(t for t in load_world(world).tiles if (t.column, t.row) == (2, 1))
    result = play(world, write(START, "robot.step(16)"), "--start", "2,1,left")
    assert result["path"][0][1:] == pytest.approx([*tile.centre_xz, 1.5708], abs=1e-3)
    assert result["conditions"] == {"start": "2,1,left"}


def test_a_syntax_error_is_placed(world):
    result = play(world, write(START, "if robot\n"))
    assert result["controller_end"].startswith("crashed at main.py line 3 with SyntaxError")


def test_a_crash_keeps_the_score_so_far(world):
    token = load_world(world).tokens[0]
    x, z = (
        token.position[0] + 0.05 * token.normal_xz[0],
        token.position[2] + 0.05 * token.normal_xz[1],
    )
    setup = load_setup(world, None, None, None, False, load_controller(write(""), None, None))
    setup = replace(setup, world=replace(setup.world, start=Placement(x, z, 0.0)))
    report = struct.pack("i i c", round(100 * x), round(100 * z), token.code.encode())
    write(START, f"robot.step(1200)\nrobot.getDevice('emitter').send({report})\n1 / 0")
    result = play_match(setup, 0, Path("o"))
    assert "ZeroDivisionError" in result["controller_end"]
    assert (result["tokens_right_type"], result["score"] >= 15) == (1, True)


def test_packets_sent_without_a_last_step_arrive(world):
    result = play(world, write(START, "for c in 'GGLE': robot.getDevice('emitter').send(c)"))
    assert (result["ended_by"], result["lack_of_progress"]) == ("exit", 1)
    assert result["controller_end"] is None


def test_a_controller_that_ignores_the_end_has_played_to_it(world):
    result = play(world, write(START, "while True: print(robot.step(64))"))
    assert (result["controller_end"], result["ended_by"]) == (None, "timeout")
    assert result["controller_output"].count("-1") == 1


@pytest.mark.parametrize("loop", ["print('x' * 999)", "robot.step(0)"])
def test_an_endless_loop_is_ended_with_all_its_children(world, monkeypatch, loop):
    monkeypatch.setattr(output, "HEAD_BYTES", 5000)
    monkeypatch.setattr(output, "TAIL_BYTES", 5000)
    script = write(START, SPAWN, f"robot.step(32)\nwhile True: {loop}")
    result = play(world, script, "--controller-timeout", "2")
    assert result["controller_end"].startswith("did not step for 2 s")
    log = Path("o/controller.log").read_text()
    assert 'main.py", line 10' in log and len(log) < 10_100
    assert not living(log)


def test_output_keeps_its_start_and_end(tmp_path, monkeypatch):
    monkeypatch.setattr(output, "HEAD_BYTES", 4)
    monkeypatch.setattr(output, "TAIL_BYTES", 3)
    for text in ("", "abcd", "abcdef", "abcdefg", "abcdefghi"):
        log = output.OutputLog(tmp_path / "log")
        for start in range(0, len(text), 3):
            log.add(text[start : start + 3].encode())
        log.close()
        kept = text if len(text) <= 7 else "abcd\n[2 bytes left out]\nghi"
        assert (tmp_path / "log").read_text() == kept


def test_a_slow_controller_meets_the_real_time_limit(world, monkeypatch):
    monkeypatch.setattr(clocks, "REAL_TIME_EXTRA_S", 0)  # which leaves 2 s
    result = play(world, write(START, "import time\nwhile robot.step(16) != -1: time.sleep(0.5)"))
    assert result["controller_end"] == "used up Erebus's 2 s of real time"
    assert result["ended_by"] == "timeout" and result["sim_time_s"] < 0.2


@pytest.mark.parametrize(("command", "stop"), [("play", signal.SIGINT), ("bench", signal.SIGKILL)])
def test_no_process_outlives_an_interrupted_command(world, command, stop):
    script = write(START, SPAWN, "while True: pass")
    words = [command, world, "--controller", script, "--out", "o"]
    rescue = subprocess.Popen([sys.executable, "-m", "rescue_bringup", *words], process_group=0)
    log, deadline_s = "", time.monotonic() + PATIENCE_S
    while "pids" not in log and rescue.poll() is None:
        time.sleep(0.05)
        log = "".join(path.read_text() for path in Path("o").rglob("controller.log"))
    os.killpg(rescue.pid, stop)
    rescue.wait(PATIENCE_S)
    while stop == signal.SIGKILL and living(log) and time.monotonic() < deadline_s:
        time.sleep(0.05)
    assert not living(log)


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
