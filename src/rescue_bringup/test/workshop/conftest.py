from contextlib import ExitStack, contextmanager, nullcontext
from pathlib import Path

import pytest
from stand import TICK_S, make_rig, rig, robot, robot_file  # noqa: F401 (fixtures)

from rescue_bringup.evaluation.maze.compose import simulated_hardware
from rescue_bringup.workshop.rig import Rig
from rescue_drivers.maze.hardware import Hardware
from rescue_drivers.maze.pi_chips.adafruit import AdafruitChips


def start_the_clock(board):
    """Until then the board is booting, and waiting takes no time."""
    board.advance_to(board.now_s() + TICK_S)


@pytest.fixture
def workbench():
    """`believed` is the robot as its file has it, where it was built otherwise."""

    def make(hardware, ask=lambda _: "", say=lambda _: None, believed=None):
        start_the_clock(hardware.board)
        if believed:
            hardware = Hardware(believed, hardware.board, AdafruitChips(believed, hardware.board))
        return Rig(hardware, ask, say)

    return make


@pytest.fixture
def on_a_pi(monkeypatch):
    """Let the commands find a simulated board, wired as it was built whatever their file says."""

    def plug_in(hardware):
        start_the_clock(hardware.board)

        def open_hardware(believed, owns_bus=True):
            board = hardware.board
            return nullcontext(Hardware(believed, board, AdafruitChips(believed, board)))

        monkeypatch.setattr("rescue_bringup.workshop.board.open_hardware", open_hardware)

    return plug_in


@pytest.fixture
def rehearsed():
    """A rig in the simulator's practice room. `built` is the robot, if its file is wrong."""
    from rescue_bringup.workshop.board import open_simulated
    from rescue_sim.maze.workbench import Workbench

    @contextmanager
    def make(believed, built=None, **conditions):
        bench = Workbench(built or believed, 3, conditions)
        with open_simulated(believed, bench) as hardware:
            yield Rig(hardware, input, lambda _: None, bench=bench)

    return make


@pytest.fixture
def in_a_room():
    """Stand a robot in the middle of an empty field of 7 by 7 tiles."""
    from rescue_sim.maze.export import field_from_export
    from rescue_sim.maze.match import MazeMatch

    rim = [(along, edge) for along in range(1, 14, 2) for edge in (0, 14)]
    walls = {f"{x},{y},0": {"isWall": True} for a, b in rim for x, y in ((a, b), (b, a))}
    export = {"width": 7, "length": 7, "startTile": {"x": 7, "y": 7, "z": 0}, "cells": walls}
    with ExitStack() as stack:

        def make(built):
            match = MazeMatch(field_from_export(export, Path("room.json")), built)
            return match, stack.enter_context(simulated_hardware(built, match, True))[0]

        yield make
