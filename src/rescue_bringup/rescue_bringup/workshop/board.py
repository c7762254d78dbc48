"""Opens the robot's hardware: the real one for one user at a time, or a simulated one."""

import fcntl
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from rescue_bringup.workshop import installation
from rescue_core.errors import InputError
from rescue_core.maze.robot import MazeRobot
from rescue_drivers.maze.hardware import Hardware
from rescue_drivers.maze.pi_chips.adafruit import AdafruitChips

if TYPE_CHECKING:
    from rescue_sim.maze.workbench import Workbench

_WARM_UP_S = 3.0


@contextmanager
def open_hardware(robot: MazeRobot, owns_bus: bool = True) -> Iterator[Hardware]:
    installation.require_raspberry_pi()
    from rescue_drivers.maze.pi import PiBoard

    board = PiBoard(robot)
    with claimed_bus(robot) if owns_bus else nullcontext():
        yield Hardware(robot, board, AdafruitChips(robot, board))


@contextmanager
def open_simulated(robot: MazeRobot, bench: "Workbench | None" = None) -> Iterator[Hardware]:
    """Stand the robot in the simulator's practice room, with its libraries on simulated chips."""
    from rescue_bringup.evaluation.maze.compose import simulated_hardware
    from rescue_sim.maze.workbench import Workbench

    with simulated_hardware(robot, bench or Workbench(robot), registers=True) as (hardware, board):
        board.advance_to(_WARM_UP_S)  # until it first advances, waiting takes no time
        yield hardware


@contextmanager
def claimed_bus(robot: MazeRobot) -> Iterator[None]:
    with ExitStack() as claims:
        if installation.is_raspberry_pi():
            with suppress(OSError):  # a bus that will not open is the devices' to report
                claims.enter_context(claimed(Path(f"/dev/i2c-{robot.bus}")))
        yield


@contextmanager
def claimed(device: Path) -> Iterator[None]:
    """Two programs on one multiplexer would read each other's sensors."""
    with device.open("rb", buffering=0) as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            advice = "end it, as with `sudo systemctl stop rescue-robot@$USER`"
            raise InputError(f"{device}: another `rescue` is using the robot; {advice}") from None
        yield
