"""The real robot's drivers on a simulated board, which keeps pace with the wall clock."""

import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from rescue_bringup.evaluation.maze.compose import simulated_hardware
from rescue_bringup.processes.graph import Graph
from rescue_core.maze.ages import TICK_S
from rescue_drivers.maze.nodes.driver import DriverNode, next_tick_ms, tick_all


class Rehearsal:
    """As on the Pi, a tick waits for no node. A slow computer makes simulated time slow too."""

    def __init__(self, graph: Graph, drivers: list[DriverNode], board: Any) -> None:
        self._graph, self._drivers, self._board = graph, drivers, board
        self._ticked_s = time.monotonic()
        self._date_ms: int | None = None  # of the board's time 0, as the Pi stamps with the date

    def tick(self) -> None:
        due_s = max(self._ticked_s + TICK_S, time.monotonic() + TICK_S / 2)
        while (left_s := due_s - time.monotonic()) > 0:
            self._graph.executor.spin_once(timeout_sec=left_s)
        self._ticked_s = due_s
        stamp_ms = next_tick_ms(self._board)
        self._board.advance_to(stamp_ms / 1000)
        self._date_ms = self._date_ms or 1000 * round(time.time() - stamp_ms / 1000)
        tick_all(self._drivers, self._date_ms + stamp_ms)


@contextmanager
def rehearse(graph: Graph, body: Any, drivers: Iterable[type[DriverNode]]) -> Iterator[Rehearsal]:
    """`body` is a `MazeMatch` or a `Workbench`. Leave this before the graph's own block."""
    with simulated_hardware(body.robot, body, registers=False) as (hardware, board):
        yield Rehearsal(graph, [graph.start(driver, hardware) for driver in drivers], board)
