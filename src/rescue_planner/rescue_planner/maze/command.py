"""What the Maze mission answers in a tick."""

from collections.abc import Generator
from typing import NamedTuple, TypeVar


class Command(NamedTuple):
    speed_m_s: float = 0.0
    turn_rad_s: float = 0.0
    led: bool = False


STOP = Command()

Outcome = TypeVar("Outcome")
# Behaviour is written as a script: a generator that yields one command for each tick.
Script = Generator[Command, None, Outcome]
