"""Moves the limits between the Maze's floors to suit the floors that a robot has measured."""

from dataclasses import replace

from rescue_core.maze.robot import Floors
from rescue_perception.maze.floor import Counts, MazeFloorSettings

_BLACK_ROOM = 1.5  # black reads so much brighter at the foot of a ramp, where it comes nearer
_BRIGHTEST_BLACK = 0.65  # white reads little more at the top of one


def limits_for(floors: Floors, settings: MazeFloorSettings) -> MazeFloorSettings:
    """A limit goes half-way between two floors. One that was not measured keeps its setting."""
    seen = {name: Counts(*shares) for name, shares in vars(floors).items() if shares}
    if black := seen.pop("black", None):
        roomy = max(min(_BLACK_ROOM * black.clear, _BRIGHTEST_BLACK), settings.max_black_level)
        settings = replace(settings, max_black_level=roomy)
    for other in seen.values():
        if black and other.clear < black.clear:
            continue  # only its colour tells it from black
        half_way = ((black.clear if black else 0) + other.clear) / 2
        settings = replace(settings, max_black_level=min(settings.max_black_level, half_way))
    if silver := seen.get("silver"):
        half_way = (silver.clear + 1) / 2
        if silver.clear < 1:
            as_far_below = 2 * silver.clear - half_way
            settings = replace(settings, min_white_level=half_way, min_silver_level=as_far_below)
        else:  # it mirrors the lamp, so no grey is silver
            white = settings.min_white_level
            settings = replace(settings, min_glint_level=half_way, min_silver_level=white)
    for colour in filter(None, (seen.get("blue"), seen.get("red"))):
        if min(colour) == max(colour):  # a sensor of one channel knows it only by its level
            roomy = min(_BLACK_ROOM * colour.clear, _BRIGHTEST_BLACK)
            settings = replace(settings, max_dark_level=max(settings.max_dark_level, roomy))
            continue
        _, second, first = sorted(colour[:3])
        settings = replace(settings, min_lead=min(settings.min_lead, (first / second + 1) / 2))
    return settings
