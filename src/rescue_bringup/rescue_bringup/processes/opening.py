"""How far a run is opened to others: the nodes that it leaves out, and its pace."""

import argparse
from typing import NamedTuple

from rescue_core.errors import InputError

PLANNERS = {"simulation": "planner", "maze": "maze_planner"}
_SPEEDS = (0.01, 1000)


class Opening(NamedTuple):
    without: tuple[str, ...] = ()  # with any node left out, the others run free
    speed: float = 0.0  # simulated seconds a second; 0 for as fast as can be


CLOSED = Opening()


def add_without(parser: argparse.ArgumentParser) -> None:
    about = "leave a node out, for another to take its place; may be repeated"
    parser.add_argument("--without", type=node_names, action="extend", metavar="NODE", help=about)


def add_speed(parser: argparse.ArgumentParser) -> None:
    about = "how fast it runs: 1 is real time, and 2 is twice as fast"
    parser.add_argument("--speed", type=_speed, metavar="FACTOR", help=about)


def node_names(text: str) -> list[str]:
    """A launch file cannot repeat an option, so commas may part several names."""
    return [name.strip().lstrip("/") for name in text.split(",") if name.strip()]


def opening_from(options: argparse.Namespace, league: str) -> Opening:
    """Nothing waits for an outside node, so with one the speed is real time unless it is given."""
    without = tuple(dict.fromkeys(vars(options).get("without") or ()))
    for name in without:
        if name not in (known := _replaceable(league)):
            raise InputError(
                f"without: the {league} league has no node {name[:40]!r} to leave out; "
                f"it has {', '.join(known)}"
            )
    return Opening(without, vars(options).get("speed") or float(bool(without)))


def check_launch_arguments(league: str, without: list[str], speed: str) -> None:
    """Refuse what a launched process would refuse, before any has started."""
    try:
        opening_from(argparse.Namespace(without=without, speed=_speed(speed)), league)
    except argparse.ArgumentTypeError as error:
        raise InputError(f"speed {error}") from None


def _replaceable(league: str) -> list[str]:
    if league == "maze":
        from rescue_bringup.node_lists.maze import ALL_NODES

        return [node.NAME for node in ALL_NODES]
    from rescue_bringup.executables import ROBOT_NODES

    return list(ROBOT_NODES[league])


def _speed(text: str) -> float | None:
    if not text:  # a launch file cannot leave an option out
        return None
    try:
        if _SPEEDS[0] <= float(text) <= _SPEEDS[1]:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError("must be a number from {} to {}, such as 0.5".format(*_SPEEDS))
