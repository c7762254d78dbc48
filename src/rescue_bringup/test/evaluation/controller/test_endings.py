"""However a controller ends, the cause is named, the score is kept and no process is left."""

import os
import signal
import struct
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import pytest
from small_controllers import START, play, write

from rescue_bringup.evaluation.controller import output
from rescue_bringup.evaluation.controller.program import load_controller
from rescue_bringup.evaluation.matches.runner import play_match
from rescue_bringup.evaluation.matches.setup import load_setup
from rescue_sim.erebus.referee import clocks
from rescue_sim.erebus.worlds.loader import load_world
from rescue_sim.erebus.worlds.model import Placement

PATIENCE_S = 300
SPAWN = """
    import subprocess, sys
    sleeper = [sys.executable, "-Sc", "import time; time.sleep(600)"]
    pids = [subprocess.Popen(sleeper, start_new_session=own).pid for own in (False, True)]
    import os
    print("pids", os.getpid(), *pids)
"""


def living(log):
    pids = next(line for line in log.splitlines() if line.startswith("pids")).split()[1:]
    assert len(pids) == 3
    return [pid for pid in pids if Path("/proc", pid).exists()]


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
    while "\n" not in log.partition("pids")[2] and rescue.poll() is None:  # a whole line
        time.sleep(0.05)
        log = "".join(path.read_text() for path in Path("o").rglob("controller.log"))
    os.killpg(rescue.pid, stop)
    rescue.wait(PATIENCE_S)
    while stop == signal.SIGKILL and living(log) and time.monotonic() < deadline_s:
        time.sleep(0.05)
    assert not living(log)
