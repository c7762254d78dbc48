"""The `rescue` command as a team's laptop has it. These tests also run on Windows and macOS.

Where ROS is installed, each command's process hides it.
"""

import json
import os
import re
import signal
import subprocess
import sys
import time
from importlib.util import find_spec
from pathlib import Path

import cv2
import numpy as np
import psutil
import pytest
from rosbags.highlevel import AnyReader

WINDOWS = sys.platform == "win32"
PATIENCE_S = 900
OUR_MODULE = Path(find_spec("rescue_sim").origin).parent / "erebus/webots"
RESCUE = [
    sys.executable,
    "-c",
    "import sys; sys.modules['rclpy'] = None; import rescue_bringup.__main__",
]
PRESS_CTRL_C = """import ctypes, sys
kernel = ctypes.WinDLL("kernel32")
kernel.FreeConsole()
assert kernel.AttachConsole(int(sys.argv[1]))
kernel.SetConsoleCtrlHandler(None, True)
assert kernel.GenerateConsoleCtrlEvent(0, 0)"""
DRIVER = """
import struct
from controller import Robot
robot = Robot()
gps, camera, radio = map(robot.getDevice, ("gps", "camera_centre", "emitter"))
gps.enable(32), camera.enable(32)

def drive(left, right, steps):
    for name, speed in ("wheel1 motor", right), ("wheel2 motor", left):
        robot.getDevice(name).setPosition(float("inf"))
        robot.getDevice(name).setVelocity(speed)
    for _ in range(steps):
        robot.step(32), camera.getImage()

for turn in 3, 4.5:
    drive(5, turn, 30)
    drive(0, 0, 40)
    x, _, z = gps.getValues()
    print(f"\\u03a9 <at> {x:.3f} {z:.3f}")
    radio.send(struct.pack("iic", round(100 * x), round(100 * z), b"H"))
    robot.step(32)
radio.send(b"L")
radio.send(b"E")
"""
EVENTS = [  # as on Linux
    (2.24, "face", 5.0, 0.137, "Victim2 as H"),
    (4.512, "misidentification", -5.0, 0.136, "H at (0.14, -0.12)"),
    (4.544, "lack_of_progress", 0.0, 0.136, "asked for"),
    (4.56, "exit_bonus", 0.0, 0.12, ""),
    (4.56, "exit", 0.0, 0.12, ""),
]
not_on_linux = pytest.mark.skipif(sys.platform == "linux", reason="evaluation/ tests this on Linux")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("laptop") / "équipe 1"
    (folder / "robot").mkdir(parents=True)
    (folder / "robot/main.py").write_text(DRIVER)
    # A stored world, so that the events stay the same when the generator changes.
    (folder / "w.wbt").write_bytes((Path(__file__).parent / "laptop.wbt").read_bytes())
    return folder


@pytest.fixture(scope="module")
def printed(folder):
    return rescue(folder, "play w.wbt --controller robot/main.py --record --out played")


def run_python(*words):
    subprocess.run([sys.executable, *words], input=b"", capture_output=True, check=True)


def rescue(folder, words, status=0, typed=""):
    options = {"capture_output": True, "text": True, "errors": "replace", "timeout": PATIENCE_S}
    done = subprocess.run([*RESCUE, *words.split()], cwd=folder, input=typed, **options)
    assert done.returncode == status, done.stderr
    return done.stderr if status else done.stdout


def events_in(run):
    events = json.loads((run / "result.json").read_text())["events"]
    return [(e["time_s"], e["kind"], e["points"], round(e["x"], 3), e["detail"]) for e in events]


def test_a_match_has_the_same_events_on_every_system(folder, printed):
    assert events_in(folder / "played") == EVENTS
    assert re.search(r"\[  2\.224\] \S+ <at> ", printed)


def test_the_page_shows_why_each_report_counted_with_its_frames(folder, printed):
    page = (folder / "played/report.html").read_text("utf-8")
    cards = re.search(r'<section id="reports">.*?</section>', page, re.DOTALL)[0]
    assert cards.count("<article") == 2 and cards.count("data:image/png") == 2 * 3
    assert re.search(r"Too far.*which is [\d.]+ cm more than the [\d.]+ cm allowed", cards)
    assert '<div data-from="2.24">0:02  Ω &lt;at&gt; ' in page


def test_its_bag_opens_in_other_tools_and_in_ours(folder, printed):
    with AnyReader([folder / "played/bag"]) as reader:
        last = {c.topic: reader.deserialize(data, c.msgtype) for c, _, data in reader.messages()}
    _, x, z, _ = json.loads((folder / "played/result.json").read_text())["path"][0]
    place = last["/pose"].pose.position  # the referee has put it back on the start tile
    assert (place.x, place.y) == pytest.approx((x, -z), abs=0.002)
    assert last["/gps"].point.x == pytest.approx(EVENTS[1][3], abs=0.02)
    assert last["/rosout"].msg.startswith("Ω <at>") and last["/referee/battery"].percentage > 0.9
    assert all(last[f"/camera_{n}/image_raw"].data.std() > 0 for n in range(3))
    rescue(folder, "report played --out bag.html")
    assert "main.py" in (folder / "bag.html").read_text("utf-8")


@pytest.mark.skipif(not find_spec("rerun"), reason="needs the extra `view`")
def test_its_bag_opens_in_the_viewer(folder, printed, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(folder.parent))
    run_python("-m", "rerun_cli", "analytics", "disable")
    rescue(folder, "view played --save run.rrd")
    assert (folder / "run.rrd").stat().st_size > 50_000


def test_the_bag_of_a_maze_robot_gets_its_report(folder):
    (folder / "maze").mkdir()
    for file in (Path(__file__).parent / "released/format_1/maze_bag").iterdir():
        (folder / "maze" / file.name).write_bytes(file.read_bytes())
    rescue(folder, "report maze")
    assert "theseus.yaml" in (folder / "maze.html").read_text("utf-8")


@not_on_linux
def test_a_bench_and_the_other_tools(folder):
    run_python("-m", "venv", "--without-pip", str(folder / "env"))  # which has nothing of ours
    rescue(folder, "bench w.wbt --controller robot/main.py --python env --jobs 1 --out bench")
    assert events_in(folder / "bench/w-seed0") == EVENTS
    assert "Wrote" in rescue(folder, "compare bench bench")
    assert "Max score" in rescue(folder, "generate --league maze --out field.json")
    world = "*.wbt" if WINDOWS else "w.wbt"  # elsewhere the shell would expand it
    assert json.loads(rescue(folder, f"world {world} --json"))["season"] == 2027
    cv2.imwrite(str(picture := folder.parent / "blank.png"), np.full((40, 64, 3), 200, np.uint8))
    rescue(folder, "dataset w.wbt --frames 2 --out frames")
    assert (folder / "frames/data.yaml").is_file()
    assert "blank.png" in rescue(folder, f"detect --league maze ../{picture.name}")


@not_on_linux
def test_a_breakpoint_takes_commands(folder):
    (folder / "stops.py").write_text("answer = 6\nbreakpoint()\nprint('goes on')")
    shown = rescue(folder, "play w.wbt --controller stops.py", typed="p answer * 7\nc\n")
    assert "42" in shown and "goes on" in shown


@not_on_linux
def test_an_executable_plays_by_the_wire(folder):
    command = f'"{sys.executable}" -X utf8 robot/main.py'
    if WINDOWS:
        program = folder / "robot.bat"
        program.write_text(f"set PYTHONPATH={OUR_MODULE}\n{command}\n")
    else:
        program = folder / "robot.sh"
        program.write_text(f'#!/bin/sh\nPYTHONPATH="{OUR_MODULE}" {command}\n')
        program.chmod(0o755)
    rescue(folder, f"play w.wbt --controller {program.name} --out executed")
    assert events_in(folder / "executed") == EVENTS


@not_on_linux
def test_a_controller_from_an_ide_reaches_the_server(folder):
    command = [*RESCUE, "serve", "w.wbt", "--port", "0", "--out", "served"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, cwd=folder, text=True, errors="replace", **pipes) as server:
        try:
            url = next(m[0] for line in server.stdout if (m := re.search(r"tcp://\S+", line)))
            module = server.stdout.readline().partition("PYTHONPATH to ")[2].strip()
            variables = {"WEBOTS_CONTROLLER_URL": url, "PYTHONPATH": module, "PYTHONUTF8": "1"}
            command = [sys.executable, "robot/main.py"]
            subprocess.run(command, cwd=folder, env=os.environ | variables, check=True, **pipes)
            server.communicate(timeout=PATIENCE_S)
        finally:
            server.kill()
    assert events_in(folder / "served") == EVENTS


@pytest.mark.parametrize("words", ["play", "bench w.wbt", "erebus", "replay played"])
def test_our_own_robot_gets_one_message(folder, words):
    (line,) = rescue(folder, words, status=2).splitlines()
    assert "needs ROS 2" in line and "WSL2" in line


@not_on_linux
@pytest.mark.parametrize("command", ["play", "bench"])
def test_ctrl_c_ends_the_controller_and_its_children(folder, command):
    (folder / "stuck.py").write_text(
        "import os, subprocess, sys, time\n"
        "child = subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(900)'])\n"
        "print('pids', os.getpid(), child.pid)\ntime.sleep(900)"
    )
    words = [command, "w.wbt", "--controller", "stuck.py", "--out", f"stuck {command}"]
    apart = {"creationflags": subprocess.CREATE_NO_WINDOW} if WINDOWS else {"process_group": 0}
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*RESCUE, *words], cwd=folder, **apart, **pipes) as run:
        log, deadline_s = "", time.monotonic() + PATIENCE_S
        while not log.endswith("\n") and run.poll() is None:
            time.sleep(0.1)
            log = "".join(f.read_text() for f in (folder / words[-1]).rglob("controller.log"))
        family = [psutil.Process(int(pid)) for pid in log.split()[1:]]
        if WINDOWS:
            run_python("-c", PRESS_CTRL_C, str(run.pid))
        else:
            os.killpg(run.pid, signal.SIGINT)
        complaint = run.communicate(timeout=deadline_s - time.monotonic())[1]
    assert run.returncode == 1 and b"nterrupted" in complaint and b"Traceback" not in complaint
    assert len(family) == 2 and not psutil.wait_procs(family, timeout=30)[1]
