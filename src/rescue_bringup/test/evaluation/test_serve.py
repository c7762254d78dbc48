"""`rescue serve`, and executables under `--controller`, which use the same server."""

import json
import os
import re
import signal
import socket
import struct
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest

from rescue_bringup.cli import main
from rescue_bringup.evaluation.controller import wire_server
from rescue_bringup.evaluation.controller.program import REMOTE
from rescue_bringup.evaluation.matches.runner import play_match
from rescue_bringup.evaluation.matches.setup import load_setup
from rescue_bringup.paths import config_dir
from rescue_sim.erebus import webots
from rescue_sim.erebus.generator.generate import generate_world

OUR_MODULE = str(Path(webots.__file__).parent)
ROBOT = config_dir() / "robots/erebus.json"
QUIT = bytes.fromhex("0100 07000000 07000000 00 00000000 0000 02")
PATIENCE_S = 120
# It steers by its noisy sensors, and reads only some of their samples.
WANDERER = """
import struct, zlib
from controller import Robot
robot = Robot()
get = robot.getDevice
for name in "gps inertial_unit lidar left_camera front_range receiver".split():
    get(name).enable(32)
wheels = get("left_wheel motor"), get("right_wheel motor")
for wheel in wheels:
    wheel.setPosition(float("inf"))
    wheel.setVelocity(0)
get("left_camera").setFov(0.9)
seen, steps = [get("lidar").getHorizontalResolution(), get("front_range").getLookupTable()], 0
while robot.step(16) != -1:
    steps += 1
    if steps % 25 == 0:
        x, _, z = get("gps").getValues()
        turn = 1000 * x % 3 + get("lidar").getRangeImage()[1100] % 0.1 * 10
        wheels[0].setVelocity(4.0), wheels[1].setVelocity(turn if turn < 6 else 6.0)
        seen += x, get("inertial_unit").getRollPitchYaw(), robot.getTime()
        seen += zlib.crc32(get("left_camera").getImage()), get("front_range").getValue()
        get("emitter").send(b"G")
    while get("receiver").getQueueLength():
        seen += steps, get("receiver").getBytes()[:12]
        get("receiver").nextPacket()
    if steps == 120:
        get("emitter").send(struct.pack("iic", int(x * 100), int(z * 100), b"H"))
        get("emitter").send(b"E")
        break
print(seen)
"""
CPP = """
#include <cmath>
#include <iostream>
#include <webots/Camera.hpp>
#include <webots/Emitter.hpp>
#include <webots/Motor.hpp>
#include <webots/Robot.hpp>
int main() {
  webots::Robot robot;
  webots::Camera *camera = robot.getCamera("left_camera");
  camera->enable(32);
  for (auto name : {"left_wheel motor", "right_wheel motor"}) {
    robot.getMotor(name)->setPosition(INFINITY);
    robot.getMotor(name)->setVelocity(1.0);
  }
  for (int step = 0; step < 20; step++) robot.step(32);
  std::cout << "alpha " << int(camera->getImage()[3]) << std::endl;
  robot.getEmitter("emitter")->send("E", 1);
  while (robot.step(32) != -1) {}
}
"""


@pytest.fixture
def world(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("world.wbt").write_text(generate_world(4, 4, 5))
    return Path("world.wbt")


@pytest.fixture
def webots_home(monkeypatch):
    if not (home := os.environ.get("WEBOTS_HOME")):
        pytest.skip("needs Webots' own client library; set WEBOTS_HOME")
    monkeypatch.setenv("ROS_DOMAIN_ID", str(1 + os.getpid() % 100))
    return Path(home)


def served(world, client, rough=False, time_limit_s=None):
    """Return the result, and what `client` returns. It gets the port."""
    setup = load_setup(world, ROBOT, None, None, rough, REMOTE, time_limit_s=time_limit_s)
    with wire_server.listen("127.0.0.1", 0) as listener, ThreadPoolExecutor() as thread:
        outcome = thread.submit(client, listener.getsockname()[1])
        setup = replace(setup, controller=REMOTE._replace(listener=listener))
        return play_match(setup, 3, Path("served")), outcome.result()


def greeted(port, greeting=b"CTR"):
    link = socket.create_connection(("127.0.0.1", port), PATIENCE_S)
    link.sendall(greeting)
    return link, link.recv(10)


def played(world, controller, *words):
    words = [world, "--controller", controller, "--robot", ROBOT, "--seed", 3, *words]
    assert main(["play", *map(str, words), "--out", "played"]) == 0
    return json.loads(Path("played/result.json").read_text())


def check_served_equals_played(world, module_folder):
    Path("main.py").write_text(WANDERER)

    def client(port):
        variables = {
            "PYTHONPATH": module_folder,
            "WEBOTS_CONTROLLER_URL": f"tcp://127.0.0.1:{port}",
        }
        command = [sys.executable, "main.py"]
        return subprocess.check_output(command, env=os.environ | variables, text=True)

    result, printed = served(world, client, rough=True)
    other = played(world, "main.py", "--rough")
    assert printed == other["controller_output"] and "b'G" in printed
    assert result["ended_by"] == "exit" and len(result["reports"]) == 1
    for key in ("score", "events", "path", "reports", "controller_end"):
        assert json.loads(json.dumps(result[key])) == other[key]


def test_our_module_plays_the_same_match_by_the_wire_as_under_play(world):
    check_served_equals_played(world, OUR_MODULE)


def test_so_does_webots_own_library(world, webots_home):
    check_served_equals_played(world, str(webots_home / "lib/controller/python"))


@pytest.mark.parametrize(
    ("last_words", "cause"),
    [
        (struct.pack("<i", 2**30), "sent a request of 1,073,741,824 bytes"),
        (struct.pack("<i", -1), "sent a request of -1 bytes"),
        (struct.pack("<iIHi", 14, 16, 99, 0), "sent a command for device 99"),
        (struct.pack("<iIHi", 14, 16, 1, 50), "sent a request with a part that does not fit"),
        (struct.pack("<iH", 14, 16), "dropped the link"),
        (bytes(4), "exited before the match was over"),
    ],
)
def test_a_fault_on_the_wire_ends_the_match_with_its_cause_and_a_quit(world, last_words, cause):
    def client(port):
        with greeted(port)[0] as link:
            link.sendall(struct.pack("<iIiI", 8, 0, 8, 480) + last_words)
            link.shutdown(socket.SHUT_WR)
            return link.makefile("rb").read()

    result, heard = served(world, client)
    assert result["controller_end"].startswith(cause) and heard.endswith(QUIT)
    assert (result["ended_by"], result["sim_time_s"]) == ("give_up", 0.48)


def test_the_command_waits_on_loopback_for_the_right_robot_and_quits_it_when_stopped(world):
    command = [sys.executable, "-m", "rescue_bringup", "serve", str(world), "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = re.search(r"tcp://127\.0\.0\.1:(\d+)/Erebus_Bot", server.stdout.readline())
            port = int(address[1])
            socket.create_connection(("127.0.0.1", port)).close()  # a probe
            silent = socket.create_connection(("127.0.0.1", port))
            assert greeted(port, b"GET / HTTP/1.1\r\n")[1] == b"FAILED"
            assert greeted(port, b"CTR\nRobot-Name: other")[1] == b"FAILED"
            link, reply = greeted(port, b"CTR\nRobot-Name: Erebus%5FBot")
            with link, silent, link.makefile("rb") as answers:
                link.sendall(struct.pack("<iI", 8, 0))
                assert reply == b"CONNECTED" and answers.read(2) == b"\1\0"
                server.send_signal(signal.SIGTERM)
                assert answers.read().endswith(QUIT)
            assert server.wait(PATIENCE_S) == 1
        finally:
            server.kill()


def test_a_port_in_use_gets_one_message(world, capsys):
    with socket.create_server(("127.0.0.1", 0)) as other:
        assert main(["serve", str(world), "--port", str(other.getsockname()[1])]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert "already in use" in line and "--port" in line


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("while robot.step(32) != -1: pass", None),
        ("raise SystemExit(3)", "exited with status 3"),
        ("import os; os.abort()", "was killed by SIGABRT"),
        ("import time; time.sleep(600)", "did not step for 2 s; see --controller-timeout"),
    ],
)
def test_an_executable_plays_by_the_wire(world, code, cause):
    start = f"import sys; sys.path.append({OUR_MODULE!r}); from controller import Robot"
    lines = f"#!{sys.executable}", start, "robot = Robot(); robot.step(480)", "print(1, flush=True)"
    Path("robot").write_text("\n".join([*lines, code]))
    Path("robot").chmod(0o755)
    result = played(world, "robot", "--time-limit", 1, "--controller-timeout", 2)
    assert (result["controller_end"], result["controller_output"]) == (cause, "1\n")
    assert result["ended_by"] == ("give_up" if cause else "timeout")


def test_a_cpp_controller_plays_through_webots_own_library(world, webots_home):
    Path("main.cpp").write_text(CPP)
    libraries = webots_home / "lib/controller"
    command = ["c++", "main.cpp", "-o", "robot", f"-I{webots_home}/include/controller/cpp"]
    command += [f"-L{libraries}", f"-Wl,--disable-new-dtags,-rpath,{libraries}"]
    subprocess.run([*command, "-lCppController", "-lController"], check=True)
    result = played(world, "robot")
    assert (result["ended_by"], result["controller_output"]) == ("exit", "alpha 255\n")
    (_, *start, _), *_, (_, *end, _) = result["path"]
    assert abs(complex(*end) - complex(*start)) == pytest.approx(0.0205 * 0.64, rel=0.1)


def test_rescue_erebus_scores_through_webots_own_library(world, webots_home):
    def client(port):
        command = [sys.executable, "-m", "rescue_bringup", "erebus"]
        return subprocess.run([*command, "--url", f"tcp://127.0.0.1:{port}"]).returncode

    result, status = served(world, client, time_limit_s=40)
    assert status == 0 and result["controller_end"] is None
    assert result["tokens_right_type"] and result["map_correctness"] > 0.3
