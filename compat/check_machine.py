"""Says plainly what a machine lacks, before pip would fail on it in a hundred lines."""

import importlib.util
import os
import platform
import shutil
import sys
import sysconfig
from pathlib import Path

OLDEST_PYTHON, NEWEST_PYTHON = (3, 11), (3, 14)
OLDEST_GLIBC = (2, 28)


def find_problem() -> str:
    """Return the first thing that is wrong, or an empty string."""
    system, machine = platform.system(), platform.machine()
    if (system, machine) != ("Linux", "x86_64"):
        return (
            f"This is {system} on {machine}, but the ROS 2 wheels exist only for Linux on x86-64. "
            "To play your own controller, `pip install .` is enough. For our robot, "
            "use WSL2 or a Linux virtual machine, or build with colcon on ROS 2 Jazzy."
        )
    library, version = platform.libc_ver()
    if library != "glibc" or tuple(map(int, version.split(".")[:2])) < OLDEST_GLIBC:
        return "The ROS 2 wheels need glibc 2.28 or later, as in Ubuntu 20.04 or Debian 10."
    if not OLDEST_PYTHON <= sys.version_info[:2] <= NEWEST_PYTHON:
        return (
            f"This is Python {platform.python_version()}, but 3.11 to 3.14 is needed. "
            "Name another one: make PYTHON=python3.12"
        )
    if not shutil.which((os.environ.get("CXX") or "c++").split()[0]):
        return "No C++ compiler was found, and ROS messages need one: sudo apt install g++"
    if not Path(sysconfig.get_path("include"), "Python.h").is_file():
        return "Python's headers are missing: sudo apt install python3-dev"
    if not importlib.util.find_spec("ensurepip"):
        return "Python cannot make virtual environments: sudo apt install python3-venv"
    return ""


if __name__ == "__main__":
    sys.exit(find_problem() or 0)
