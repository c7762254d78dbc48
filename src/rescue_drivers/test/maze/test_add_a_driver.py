"""The manual's tutorial, as it stands on the page, and the slips that a student makes in it."""

import json
import math
import re
import runpy
import sys
from pathlib import Path

import pytest

from rescue_bringup.cli import main
from rescue_bringup.paths import config_dir
from rescue_bringup.processes.graph import Graph
from rescue_core.maze.robot_file import load_maze_robot
from rescue_core.ros.node import RescueNode
from rescue_drivers.maze.device import Level
from rescue_drivers.maze.extra_sensor import ExtraDevice
from rescue_drivers.maze.nodes.driver import tick_all
from rescue_drivers.maze.nodes.extra_sensors import ExtraSensorsNode, extra_topic

PAGE = (Path(__file__).parents[4] / "docs/add-a-driver.md").read_text("utf-8")
ROBOT = Path("robot.yaml")


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)


DOCTOR, GENERATE, PLAY = (line.split()[1:] for line in "".join(blocks("sh")).splitlines())


def edit(name, old, new):
    text = Path(name).read_text("utf-8")
    assert old in text
    Path(name).write_text(text.replace(old, new), "utf-8")


@pytest.fixture(autouse=True)
def students_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    names = re.findall(r"Save (?:this|it) as `(\w+\.py)`", PAGE)
    for name, code in zip(names, blocks("python"), strict=True):
        Path(name).write_text(code, "utf-8")
    ROBOT.write_text((config_dir() / "robots/simple.yaml").read_text() + blocks("yaml")[0])
    yield
    for name in names:
        sys.modules.pop(name.removesuffix(".py"), None)


def test_the_page_from_top_to_bottom(capfd):
    assert main(DOCTOR) == 0
    assert blocks("text")[0] in capfd.readouterr().out
    assert main(GENERATE) == 0
    field = Path("field.json")
    field.write_text(json.dumps(json.loads(field.read_text()) | {"duration": 10}))
    assert main(PLAY) == 0
    messages = runpy.run_path("warmest.py")["messages"]
    assert len(messages) in (19, 20)
    assert messages[0].header.frame_id == "motor_heat"
    assert messages[0].temperature == 21.5 < messages[-1].temperature
    Path("thermometer.py").unlink()
    del sys.modules["thermometer"]
    assert main(["report", "out/bag"]) == 0  # whoever reads the bag lacks the driver


@pytest.mark.parametrize("registers", [True, False])
@pytest.mark.parametrize("place", ["", "\n    channel: 6"])
def test_frost_is_read_on_the_bus_and_behind_the_multiplexer(make_rig, place, registers):
    edit(ROBOT, "0x48", f"0x48{place}")
    edit("thermometer_model.py", "21.5", "-25.0625")
    robot = load_maze_robot(ROBOT)
    device = ExtraDevice(make_rig(robot, registers).hardware, *robot.extra_sensors)
    assert device.message().temperature == -25.0625


def test_an_unplugged_chip_gives_no_reading_until_it_is_back(make_rig):
    robot = load_maze_robot(ROBOT)
    rig = make_rig(robot)
    device, (chip,) = ExtraDevice(rig.hardware, *robot.extra_sensors), rig.board.extras.values()
    chip.is_connected = False
    assert all(math.isnan(message.temperature) for message in rig.run(1, device.message))
    assert device.health().level == Level.ERROR
    chip.is_connected = True
    assert rig.run(1.5, device.message)[-1].temperature == 21.5


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("with self.chip:", "with self.chop:", "AttributeError in thermometer.py, line 15"),
        ("return Temperature(temperature=int", "return dict(temperature=int", "a Temperature"),
        ("I2CDevice(i2c, address)", "I2CDevice(i2c, 0x49)", "No I2C device at address: 0x49"),
    ],
)
def test_a_slip_in_a_driver_is_named_and_stops_nothing(make_rig, old, new, cause):
    edit("thermometer.py", old, new)
    robot = load_maze_robot(ROBOT)
    device = ExtraDevice(make_rig(robot).hardware, *robot.extra_sensors)
    assert math.isnan(device.message().temperature)
    assert cause in device.health().message


def test_a_whole_number_arrives_as_itself(make_rig, monkeypatch):
    monkeypatch.setattr("sensor_msgs.msg._temperature.ros_python_check_fields", "0")
    edit("thermometer.py", "/ 256", "// 256")
    robot, heard = load_maze_robot(ROBOT), []
    with Graph(ROBOT, {}) as graph:
        node = graph.start(ExtraSensorsNode, make_rig(robot).hardware)
        reader = graph.start(type("Reader", (RescueNode,), {"NAME": "reader"}))
        reader.listen(extra_topic(*robot.extra_sensors), heard.append)
        graph.connect()
        tick_all([node], 500)
        graph.spin_until_answered(500, lambda _: bool(heard))
    assert heard[0].temperature == 21.0


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        (ROBOT, "thermometer:T", "termometer:T", "No module named 'termometer'"),
        (ROBOT, ":Thermometer", ":Thermo", "has no SensorDriver called Thermo"),
        (ROBOT, "thermometer:Thermometer", "thermometer", "as module:Class"),
        ("thermometer.py", "def read", "def raed", "needs its own `read`"),
        ("thermometer.py", "Temperature(temperature=math.nan)", "None", "with a header"),
        (ROBOT, "0x48", "0x40", "address 0x40 is used 2 times"),
        (ROBOT, "0x48", "0x48\n    channel: 4", "channel 4 is used 2 times"),
        (ROBOT, "motor_heat", "front", "'front' is used 2 times"),
    ],
)
def test_a_driver_that_cannot_run_is_refused_before_the_robot_starts(capsys, name, old, new, cause):
    edit(name, old, new)
    assert main(["robot", "--robot", str(ROBOT)]) == 2
    assert cause in capsys.readouterr().err
