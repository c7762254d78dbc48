"""The drivers load on a Pi, with no other libraries than those that docs/pi.md installs."""

import os
import subprocess
import sys
import tomllib
from importlib.metadata import PackageNotFoundError, distribution
from pathlib import Path

import pytest
from packaging.requirements import Requirement

SRC = Path(__file__).parents[3]
LINES = (SRC / "rescue_drivers/requirements.txt").read_text().splitlines()
REQUIREMENTS = [line for line in LINES if not line.startswith("#")]
FROM_THE_GUIDE = ["gpiozero", "numpy", "opencv-python-headless", "pyserial", "pyyaml", "scipy"]
IMPORT_THE_DRIVERS = """import importlib, pkgutil, sys
from rescue_drivers.maze import pi, pi_chips
for chip in pkgutil.iter_modules(pi_chips.__path__, pi_chips.__name__ + "."):
    importlib.import_module(chip.name)
assert "gpiod" in sys.modules, "Blinka did not take this for a Pi"
"""


@pytest.fixture(scope="module")
def libraries(tmp_path_factory):
    """A folder of links to what pip would install, and to nothing else."""
    waiting, found = [*map(Requirement, REQUIREMENTS + FROM_THE_GUIDE)], {}
    while waiting:
        wanted = waiting.pop()
        if wanted.name in found or (wanted.marker and not wanted.marker.evaluate({"extra": ""})):
            continue
        try:
            found[wanted.name] = library = distribution(wanted.name)
        except PackageNotFoundError:
            pytest.skip(f"{wanted.name} is not installed; run `make setup`")
        waiting += map(Requirement, library.requires or [])
    folder = tmp_path_factory.mktemp("libraries")
    tops = {file.parts[0]: library for library in found.values() for file in library.files}
    for name in tops.keys() - {"..", "__pycache__"}:
        (folder / name).symlink_to(tops[name].locate_file(name))
    return folder


def test_make_setup_installs_what_a_pi_does():
    project = tomllib.loads((SRC.parent / "pyproject.toml").read_text("utf-8"))["project"]
    extras = project["optional-dependencies"]
    chips = [line.split(";")[0] for line in project["dependencies"] if line.startswith("adafruit")]
    assert sorted(REQUIREMENTS) == sorted(chips + extras["pi"])
    assert any("pi" in Requirement(line).extras for line in extras["dev"])


@pytest.mark.parametrize("board", ["RASPBERRY_PI_4B", "RASPBERRY_PI_5"])
def test_the_drivers_load_on_a_terminal_without_a_question(libraries, board):
    path = os.pathsep.join(map(str, [libraries, SRC / "rescue_core", SRC / "rescue_drivers"]))
    keyboard, terminal = os.openpty()
    os.write(keyboard, b"no\n")  # so that a question cannot hang the test
    done = subprocess.run(
        [sys.executable, "-S", "-c", IMPORT_THE_DRIVERS],  # -S hides the installed libraries
        env={"PYTHONPATH": path, "BLINKA_FORCEBOARD": board, "BLINKA_FORCECHIP": "BCM2XXX"},
        stdin=terminal,
        stdout=terminal,
        stderr=subprocess.PIPE,
        text=True,
    )
    os.write(terminal, b"the end")
    shown = b""
    while not shown.endswith(b"the end"):
        shown += os.read(keyboard, 1000)
    os.close(keyboard)
    os.close(terminal)
    assert done.returncode == 0, done.stderr
    assert b"Install" not in shown
