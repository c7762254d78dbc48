"""The Maze rules, as far as the robot needs them. The referee keeps its own table."""

import math
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

from rescue_core.settings import setting

# The usual sizes. The robot starts from them, and measures those of the field that it is on.
TILE_M = 0.30
WALL_M = 0.02  # thick, centred on a tile's edge
FACE_M = (TILE_M - WALL_M) / 2  # from a tile's centre to a wall's face

HEADROOM_M = 0.25  # at least, under a bridge
FREE_BESIDE_OBSTACLE_M = 0.2  # at least, to the far side of its tile
GAME_S = 480.0

VICTIM_HEIGHT_M = 0.07
VICTIM_SIZE_M = 0.05  # of a target; a letter or a smiley is a little smaller

BLUE_STOP_S = 5.0
VICTIM_BLINK_S = 0.5  # on, and then as long off
VICTIM_SIGNAL_S = 5.0
EXIT_BLINK_S = 1.0  # 2026
EXIT_SIGNAL_S = 10.0  # 2026


class Status(IntEnum):
    """A victim's health. The value is the number of kits that it needs."""

    UNHARMED = 0
    STABLE = 1
    HARMED = 2


LETTER_STATUS = {"Ω": Status.UNHARMED, "Ψ": Status.STABLE, "Φ": Status.HARMED}
FACE_STATUS = {"happy": Status.UNHARMED, "neutral": Status.STABLE, "sad": Status.HARMED}

# These include the reliability and exit bonuses that each item brings.
KIT_POINTS = (0, 20, 50)  # by the number of kits at one victim
BLUE_POINTS = (0, 50, 20, 10, 0)  # 2026


@dataclass(frozen=True)
class Rules:
    """What differs from one season to the next. Code asks this record, and never the year."""

    season: int
    most_kits: float  # that a robot may use in a run
    blue_points: tuple[int, ...]  # by the number of visits to one tile; the last holds for more
    exit_blink_s: float  # on, and then as long off; infinite for a steady light
    exit_signal_s: float

    def blue_visit_points(self, earlier_visits: int) -> int:
        """Return what one more visit to a blue tile adds. A second visit takes points away."""
        if earlier_visits + 1 >= len(self.blue_points):
            return 0
        return self.blue_points[earlier_visits + 1] - self.blue_points[earlier_visits]


RULES_2026 = Rules(2026, 8, BLUE_POINTS, EXIT_BLINK_S, EXIT_SIGNAL_S)
RULES_2027 = Rules(2027, math.inf, (0, 50, 40, 30, 20), math.inf, 5.0)
SEASONS = {rules.season: rules for rules in (RULES_2026, RULES_2027)}

blue_visit_points = RULES_2026.blue_visit_points


def season_setting() -> Any:
    """Define the `season` parameter, which is the same on every node that has it."""
    return setting(RULES_2026.season, "The year whose rules hold.", choices=tuple(SEASONS))
