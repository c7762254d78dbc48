"""Tells a robot file of one league from one of the other."""

from collections.abc import Callable
from pathlib import Path

from rescue_core.erebus.robot import load_design
from rescue_core.errors import InputError
from rescue_core.files import read_text
from rescue_core.maze.robot_file import load_maze_robot

_LOADERS: dict[str, Callable[[Path], object]] = {"simulation": load_design, "maze": load_maze_robot}
_MOST_BYTES = 8_000_000  # of a Maze field
_WANTED = {"simulation": "a JSON file from Erebus's customiser", "maze": "a YAML robot file"}


def league_of_robot(path: Path) -> str | None:
    """Return the league of a robot file, even of a faulty one, or None for a world or a field."""
    if path.suffix.lower() in (".yaml", ".yml"):
        return "maze"
    is_json = path.suffix.lower() == ".json"
    return "simulation" if is_json and '"customName"' in read_text(path, _MOST_BYTES) else None


def check_robot_league(path: Path, league: str) -> None:
    """Refuse a robot that the other league would take. Any other fault is its loader's to name."""
    (other,) = _LOADERS.keys() - {league}
    try:
        _LOADERS[other](path)
    except InputError:
        return
    wanted = f"the {league.title()} league takes {_WANTED[league]}"
    raise InputError(f"{path}: this robot is for the {other.title()} league, and {wanted}")
