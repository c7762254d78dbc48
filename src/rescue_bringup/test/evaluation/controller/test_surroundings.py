"""What a controller finds around it: Webots' API, its own files, windows, clocks and a terminal."""

import ast
import io
import sys
import textwrap
import time
import venv
from pathlib import Path

import cv2
from small_controllers import PLAY_ON, START, play, printed, write

from rescue_bringup.commands import options
from rescue_bringup.evaluation.controller.server import Server
from rescue_sim.erebus import webots
from rescue_sim.erebus.default_robot import default_robot
from rescue_sim.erebus.match import Match
from rescue_sim.erebus.webots.controller import Robot
from rescue_sim.erebus.worlds.loader import load_world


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
