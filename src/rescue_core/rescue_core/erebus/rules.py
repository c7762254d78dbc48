"""What the robot knows of the Simulation league's rules. The referee keeps its own tables."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from rescue_core.geometry import Floats, Ints

TILE_M = 0.12
FIELD_CENTRE_M = (-TILE_M / 2, TILE_M / 2)  # in the map frame, in every world of the editor
WALL_THICKNESS_M = 0.01
WALL_HEIGHT_M = 0.06
TOKEN_HEIGHT_M = 0.03  # of a token's centre above the floor
LETTER_SIZE_M = 0.016  # Erebus 26; its rule book says 0.02
TARGET_SIZE_M = 0.04  # Erebus 26; its rule book says 0.05

LETTER_CODES = {"Φ": "H", "Ψ": "S", "Ω": "U"}
FACE_CODES = {"sad": "H", "neutral": "S", "happy": "U"}
TARGET_CODES = {0: "F", 1: "P", 2: "C", 3: "O"}  # by the sum of the rings

STOP_TO_REPORT_S = 1.0
REPORT_RADIUS_M = 0.09  # Erebus 26
RULE_BOOK_REPORT_RADIUS_M = 0.06

# A token on a linear tile in area 1 earns the least; the robot can count on no more.
LETTER_WORTH, LETTER_TYPE_BONUS = 5, 10
TARGET_WORTH, TARGET_TYPE_BONUS = 10, 20
CHECKPOINT_POINTS = 10
MISIDENTIFICATION_PENALTY = 5

FIRST_SWAMP_FACTOR = 5  # the game clock's speed on a swamp tile, one more on each entry
MAX_SWAMP_FACTOR = 10


@dataclass(frozen=True)
class BatteryRules:
    """Erebus's defaults. Organisers may change each one, so the robot measures them as it plays."""

    percent_per_m: float = 9.95  # that the wheels roll
    swamp_factor: float = 5.0
    recharge_s: float = 5.0  # at rest on a contact tile


@dataclass(frozen=True)
class Rules:
    """What differs from one season to the next. Code asks this record, and never the year."""

    season: int
    victim_codes: Mapping[str, str]  # by the detector's label
    victim_size_m: float  # the side of a card
    target_size_m: float
    report_radius_m: float
    swamps_speed_the_clock: bool
    battery: BatteryRules | None

    def token_size_m(self, is_target: bool) -> float:
        return self.target_size_m if is_target else self.victim_size_m


RULES_2026 = Rules(2026, LETTER_CODES, LETTER_SIZE_M, TARGET_SIZE_M, REPORT_RADIUS_M, True, None)
RULES_2027 = Rules(2027, FACE_CODES, 0.02, 0.05, RULE_BOOK_REPORT_RADIUS_M, False, BatteryRules())
SEASONS = {rules.season: rules for rules in (RULES_2026, RULES_2027)}


def rules_for(has_battery: bool) -> Rules:
    """Return the newest season that fits the referee's status reply."""
    return [rules for rules in SEASONS.values() if bool(rules.battery) == has_battery][-1]


def snap_to_tile_centre(position_m: Floats) -> Floats:
    """Return the nearest tile centre. In any world, centres are multiples of half a tile."""
    return np.rint(position_m / (TILE_M / 2)) * (TILE_M / 2)


@dataclass(frozen=True, eq=False)
class TileLattice:
    """Numbers the tiles by column (east) and row (north), from the start tile at (0, 0)."""

    start_m: Floats

    def tiles_at(self, points_m: Floats) -> Ints:
        return np.rint((points_m - self.start_m) / TILE_M).astype(np.intp)

    def tile_at(self, x_m: float, y_m: float) -> tuple[int, int]:
        """For one point, this is several times quicker than `tiles_at`."""
        start_x_m, start_y_m = self.start_m.tolist()
        return round((x_m - start_x_m) / TILE_M), round((y_m - start_y_m) / TILE_M)

    def centres_m(self, tiles: Ints) -> Floats:
        return self.start_m + tiles * TILE_M
