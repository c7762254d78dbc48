"""Writes and plays small controllers of our own, each in a process of its own."""

import ast
import json
import textwrap
from pathlib import Path

from rescue_bringup.cli import main

START = "from controller import Robot\nrobot = Robot()\n"
PLAY_ON = "while robot.step(32) != -1:\n    pass\n"


def write(*code, name="équipe 1/main.py"):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text("".join(map(textwrap.dedent, code)))
    return Path(name)


def play(world, script, *words):
    assert main(["play", str(world), "--controller", str(script), "--out", "o", *words]) == 0
    return json.loads(Path("o/result.json").read_text())


def printed(result):
    assert result["controller_end"] is None, result["controller_output"]
    return ast.literal_eval(result["controller_output"].splitlines()[-1])
