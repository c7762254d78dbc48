"""Steers the Maze robot from a keyboard."""

import math
import os
import select
import termios
import time
import tty
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from geometry_msgs.msg import TwistStamped
from std_msgs.msg import Header

from rescue_core.errors import InputError
from rescue_core.maze import topics
from rescue_core.ros.lockstep import stamp_from_ms
from rescue_core.ros.messages import BASE_FRAME
from rescue_core.ros.node import RescueNode

HELP = "Hold the arrows, or W A S D, to drive. Any other key stops; Q quits. The switch must be on."
SPEED_M_S, TURN_RAD_S = 0.12, 1.5
HOLD_S = 0.6  # a terminal reports no release, and takes half a second to begin repeating a key

_MOVES = {"w": (1, 0), "s": (-1, 0), "a": (0, 1), "d": (0, -1)}
_ARROWS = {"A": "w", "B": "s", "D": "a", "C": "d"}  # each after an escape, and [ or O
_ESCAPES = ("\x1b[", "\x1bO")
_READ_BYTES = 1024


class TeleopNode(RescueNode):
    NAME = "teleop"

    def __init__(self, **node_options: Any) -> None:
        super().__init__(**node_options)
        self._publisher = self.advertise(topics.CMD_VEL)
        self._move, self._pressed_s = (0, 0), -math.inf

    def press(self, typed: str, time_s: float) -> None:
        """Only the last key counts."""
        key = _ARROWS.get(typed[-1], "") if typed[-3:-1] in _ESCAPES else typed[-1].lower()
        self._move, self._pressed_s = _MOVES.get(key, (0, 0)), time_s

    def send(self, time_s: float) -> None:
        if self.count_publishers(self._publisher.topic_name) > 1:
            raise InputError("something else is steering; start the robot with --teleop")
        ahead, left = self._move if time_s - self._pressed_s < HOLD_S else (0, 0)
        header = Header(stamp=stamp_from_ms(round(time_s * 1000)), frame_id=BASE_FRAME)
        message = TwistStamped(header=header)
        message.twist.linear.x, message.twist.angular.z = ahead * SPEED_M_S, left * TURN_RAD_S
        self._publisher.publish(message)


def steer(node: TeleopNode, terminal: int, pass_tick: Callable[[], None] | None = None) -> None:
    """Run until Q or a lost connection. The wheels stop by themselves when commands do.

    In a rehearsal, `pass_tick` moves the simulator on, and does the waiting.
    """
    with _key_by_key(terminal):
        while True:
            if select.select([terminal], [], [], 0 if pass_tick else topics.TICK_MS / 1000)[0]:
                typed = os.read(terminal, _READ_BYTES).decode(errors="replace")
                if not typed or "q" in typed.lower():
                    return
                node.press(typed, time.monotonic())
            node.send(time.monotonic())
            if pass_tick:
                pass_tick()


@contextmanager
def _key_by_key(terminal: int) -> Iterator[None]:
    before = termios.tcgetattr(terminal)
    tty.setcbreak(terminal, termios.TCSANOW)
    try:
        yield
    finally:
        termios.tcsetattr(terminal, termios.TCSANOW, before)
