"""The 2026 Maze rules, as far as the robot needs them. The referee keeps its own table."""

from enum import IntEnum

TILE_M = 0.30
WALL_M = 0.02  # thick, centred on a tile's edge
HEADROOM_M = 0.25  # at least, under a bridge
GAME_S = 480.0

VICTIM_HEIGHT_M = 0.07
VICTIM_SIZE_M = 0.05  # of a target; a letter is a little smaller

BLUE_STOP_S = 5.0
VICTIM_BLINK_S = 0.5  # on, and then as long off
VICTIM_SIGNAL_S = 5.0
EXIT_BLINK_S = 1.0
EXIT_SIGNAL_S = 10.0


class Status(IntEnum):
    """A victim's health. The value is the number of kits that it needs."""

    UNHARMED = 0
    STABLE = 1
    HARMED = 2


LETTER_STATUS = {"Ω": Status.UNHARMED, "Ψ": Status.STABLE, "Φ": Status.HARMED}

# These include the reliability and exit bonuses that each item brings.
KIT_POINTS = (0, 20, 50)  # by the number of kits at one victim
BLUE_POINTS = (0, 50, 20, 10, 0)  # by the number of visits to one tile


def blue_visit_points(earlier_visits: int) -> int:
    """Return what one more visit to a blue tile adds. The second takes 30 away."""
    if earlier_visits + 1 >= len(BLUE_POINTS):
        return 0
    return BLUE_POINTS[earlier_visits + 1] - BLUE_POINTS[earlier_visits]
