"""Checks that the software is all there."""

import importlib
from collections.abc import Iterator
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

from rescue_bringup.workshop.findings import Finding
from rescue_core.errors import InputError

_ROS = "source /opt/ros/jazzy/setup.bash and the workspace's install/setup.bash"
_PIP = "pip install --user --break-system-packages"
_CHIP_LIBRARIES = f"{_PIP} -r src/rescue_drivers/requirements.txt"
# An older gpiozero, such as apt's, opens gpiochip4 on a Pi 5, whichever chip it is asked for.
_OLDEST = {"gpiozero": "2.0.1.post3"}
_EVERYWHERE = {
    "numpy": "apt install python3-numpy",
    "scipy": "apt install python3-scipy",
    "cv2": "apt install python3-opencv; if pip has put NumPy 2 over it, remove that",
    "PIL": "apt install python3-pil",
    "rclpy": _ROS,
    "rescue_interfaces.msg": f"colcon build, then {_ROS}",
    "ruamel.yaml": "apt install python3-ruamel.yaml",
    "rosbags.rosbag2": "pip install rosbags",
}
_MORE_LIBRARIES = ("extended_bus", "bno08x", "mpu6050", "vl53l1x")
_ON_A_PI = {
    "gpiozero": f"{_PIP} 'gpiozero>={_OLDEST['gpiozero']}'",
    "serial": "apt install python3-serial",
    "rescue_drivers.maze.pi_chips.adafruit": _CHIP_LIBRARIES,
    **{f"adafruit_{name}": _CHIP_LIBRARIES for name in _MORE_LIBRARIES},
}


def is_raspberry_pi() -> bool:
    """A PC has I2C buses too, and writing to those could harm it."""
    about = Path("/proc/cpuinfo")
    return about.exists() and "Raspberry Pi" in about.read_text()


def require_raspberry_pi() -> None:
    if not is_raspberry_pi():
        raise InputError("this is not a Raspberry Pi; add --simulate to rehearse without one")


def check_installation(on_a_pi: bool) -> Iterator[Finding]:
    needed = _EVERYWHERE | (_ON_A_PI if on_a_pi else {})
    libraries = [_library(module, advice) for module, advice in needed.items()]
    yield from libraries
    if on_a_pi and not find_spec("lgpio"):  # importing it would leave a pipe in this folder
        yield Finding("lgpio", False, "not installed: apt install python3-lgpio")
    if all(library.is_well for library in libraries):
        yield _letter_model()
    missing = [module for module in ("mujoco", "numba") if not find_spec(module)]
    without = f"no {' or '.join(missing)}, which only `rescue play`, `bench` and --simulate need"
    yield Finding("simulator", None, without) if missing else Finding("simulator", True, "present")


def _library(module: str, advice: str) -> Finding:
    name = module.partition(".")[0]
    try:
        library = importlib.import_module(module)
        if name in _OLDEST and _is_older(version(name), _OLDEST[name]):
            return Finding(name, False, f"version {version(name)} is too old: {advice}")
        return Finding(name, True, getattr(library, "__version__", "loads"))
    except Exception as error:  # a broken library may raise anything
        return Finding(name, False, f"{error}: {advice}")


def _is_older(installed: str, wanted: str) -> bool:
    from packaging.version import Version  # it comes with Blinka

    return Version(installed) < Version(wanted)


def _letter_model() -> Finding:
    import numpy as np

    from rescue_perception.detector import Detector

    try:
        Detector("maze").detect(np.zeros((120, 160, 3), np.uint8))
    except InputError as error:
        return Finding("letter model", False, f"{error}: install the project again")
    return Finding("letter model", True, "runs")
