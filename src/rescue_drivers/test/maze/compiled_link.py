"""The Arduino library, built for this PC, with the methods of the simulator's `LinkLibrary`."""

import ctypes
import subprocess
from pathlib import Path

import pytest

FIRMWARE = Path(__file__).parents[4] / "firmware"
STRICT = "-std=c++11 -O1 -Wall -Wextra -Werror -fsanitize=undefined,float-cast-overflow"


@pytest.fixture(scope="session")
def built_library(tmp_path_factory):
    built, sources = tmp_path_factory.mktemp("firmware") / "link.so", FIRMWARE / "RescueLink/src"
    folders = [f"-I{sources}", f"-I{FIRMWARE / 'test'}"]
    files = [*sources.glob("*.cpp"), FIRMWARE / "test/host.cpp"]
    command = ["c++", *STRICT.split(), "-shared", "-fPIC", *folders, *files, "-o", built]
    subprocess.run(command, check=True)
    code = ctypes.CDLL(str(built))
    code.wheel_speed.restype = ctypes.c_float
    return code


@pytest.fixture
def compiled(built_library, capfd):
    """Calling it resets the microcontroller."""
    yield lambda: CompiledLibrary(built_library)
    assert "runtime error" not in capfd.readouterr().err  # from the compiler's sanitizer


class CompiledLibrary:
    def __init__(self, code):
        self._code, self.now_ms = code, 0
        code.restart()

    def __getattr__(self, name):
        def call(*values):
            self._code.set_time(self.now_ms)
            values = [ctypes.c_float(v) if isinstance(v, float) else v for v in values]
            return getattr(self._code, name)(*values)

        return call

    def update(self, received):
        sent = ctypes.create_string_buffer(256)
        count = self.__getattr__("update")(received, len(received), sent)
        return sent.raw[:count]

    def take_kit_drop(self):
        return ["", "left", "right"][self.__getattr__("take_kit_drop")()]
