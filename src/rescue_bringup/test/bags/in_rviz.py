"""`make test-rviz`: plays a bag of each league into Debian's RViz, and saves a screenshot.

Debian has only ROS 1's RViz. It draws the same things from the same file, once the bag is converted
and the names are respelt. So this tests geometry, frames and the layout, but not QoS.
"""

import os
import socket
import subprocess
import sys
import time
import xmlrpc.client
from contextlib import ExitStack, suppress
from pathlib import Path

import numpy as np
import pytest
import yaml
from PIL import ImageGrab
from rosbags.highlevel import AnyReader

from rescue_bringup.cli import main

SCREENSHOTS = Path("runs/rviz")
WIDTH, HEIGHT = 1400, 900
PATIENCE_S = 120
PLAYED_RATE = 10


@pytest.fixture
def start():
    """Start a program of Debian's, and end it after the test."""
    with ExitStack() as running:

        def start(*command, **options):
            process = running.enter_context(subprocess.Popen(map(str, command), **options))
            running.callback(process.kill)
            return process

        yield start


def record(league, folder):
    words = ["--season=2027", "--time-limit=150", "--record", f"--out={folder}"]
    if league == "maze":
        words.append(field := str(folder / "field.json"))
        assert (
            main(["generate", "--league=maze", "--season=2027", "--size=5x4", "--out", field]) == 0
        )
    assert main(["play", *words]) == 0
    return folder / "bag"


def for_ros_1(config):
    for part in (*config["Panels"], *(manager := config["Visualization Manager"])["Tools"]):
        respell(part)
    respell(manager["Views"]["Current"])
    manager["Global Options"]["Frame Rate"] = 2  # it is drawn without a graphics card
    for display in manager["Displays"]:
        respell(display)
        if topic := display.pop("Topic", None):
            keys = {"rviz/Image": "Image Topic", "rviz/Marker": "Marker Topic"}
            key = keys.get(display["Class"].removesuffix("Array"), "Topic")
            display[key] = topic["Value"]
    config["Window Geometry"] |= {"X": 0, "Y": 0}
    return config


def respell(part):
    part["Class"] = "rviz/" + part["Class"].partition("/")[2]


def wait_until(is_true):
    deadline_s = time.monotonic() + PATIENCE_S
    while time.monotonic() < deadline_s:
        with suppress(ConnectionError):
            if is_true():
                return
        time.sleep(0.5)
    pytest.fail(f"waited {PATIENCE_S} s in vain")


def messages(bag, topic):
    with AnyReader([bag]) as reader:
        rows = reader.messages([c for c in reader.connections if c.topic == topic])
        return [reader.deserialize(data, connection.msgtype) for connection, _, data in rows]


@pytest.mark.parametrize("league", ["simulation", "maze"])
def test_rviz_draws_the_run(league, start, tmp_path):
    bag, old_bag, view = record(league, tmp_path), tmp_path / "run.bag", tmp_path / "view.rviz"
    view.write_text(yaml.safe_dump(for_ros_1(yaml.safe_load((bag / "view.rviz").read_text()))))
    convert = [sys.executable, "-m", "rosbags.convert", "--src", bag, "--dst", old_bag]
    subprocess.run([*convert, "--dst-typestore", "ros1_noetic"], check=True)

    size = f"{WIDTH}x{HEIGHT}x24"
    xvfb = ("Xvfb", "-displayfd", 1, "-nolisten", "tcp", "-screen", 0, size)
    display = f":{int(start(*xvfb, stdout=subprocess.PIPE).stdout.readline())}"
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    environment = {"PATH": os.defpath, "HOME": str(tmp_path), "DISPLAY": display}
    environment |= {"ROS_MASTER_URI": f"http://localhost:{port}", "ROS_HOSTNAME": "localhost"}
    start("rosmaster", "--core", "-p", port, env=environment)
    master = xmlrpc.client.ServerProxy(environment["ROS_MASTER_URI"])
    wait_until(lambda: master.setParam("/test", "/use_sim_time", True))
    master.setParam("/test", "/robot_description", messages(bag, "/robot_description")[0].data)
    start("rviz", "-d", view, env=environment)
    wait_until(lambda: "/token_markers" in dict(master.getSystemState("/test")[2][1]))
    play = ("rosbag", "play", "--quiet", "--clock", "--rate", PLAYED_RATE, old_bag)
    assert start(*play, env=environment, stdin=subprocess.DEVNULL).wait() == 0
    time.sleep(3)  # for the last frames

    screenshot = ImageGrab.grab(xdisplay=display)
    SCREENSHOTS.mkdir(parents=True, exist_ok=True)
    screenshot.quantize().save(SCREENSHOTS / f"{league}.png", optimize=True)
    pixels = np.array(screenshot, int)
    scene = pixels[100:-50, 300:-320]
    red, green, blue = np.moveaxis(scene, -1, 0)
    assert (scene.min(axis=-1) > 200).mean() > 0.05, "the map's free floor"
    assert (scene.max(axis=-1) < 25).sum() > 1000, "its walls"
    assert ((green > 150) & (red < 80) & (blue < 100)).sum() > 20, "the plan or a token"
    assert ((blue > red + 25) & (blue > 100)).sum() > 1000, "a special tile"
    assert len(np.unique(pixels[100:400, -250:-20].reshape(-1, 3), axis=0)) > 100, "a picture"
