"""What differs from one season to the next, as the referee and the scenery see it.

Code asks a record, and never the year. The robot keeps records of its own.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

LETTER_KITS = {"Φ": 2, "Ψ": 1, "Ω": 0}
_FACE_KITS = {"sad": 2, "neutral": 1, "happy": 0}
STEEPEST_DEG = 25.0
SIGN_HEIGHT_M = 0.07
MAX_KITS = 8
KIT_SIZE_M = 0.01
EXIT_BLINK_S, EXIT_SIGNAL_S = 1.0, 10.0

Span = tuple[float, float]  # the least and the most


class SizeSpans(NamedTuple):
    """What organisers may choose from, where the rules leave a field's sizes to them."""

    tile_m: Span  # the pitch, from one tile's centre to the next
    passage_m: Span  # between two facing walls
    wall_m: Span
    wall_height_m: Span


@dataclass(frozen=True)
class Season:
    """One year's rules."""

    year: int
    # The field
    size_spans: SizeSpans | None  # None: every field has the usual sizes
    widest_gap_m: float  # between two floor tiles
    coloured_tiles_shift: bool  # or else they are full size, and fixed down
    zone_steepest_deg: float
    # The victims
    victim_kits: Mapping[str, int] = field(hash=False)  # by symbol; targets are in every season
    sign_height_m: float  # of its centre
    sign_height_spread: float  # as a share of that, either way
    area_is_half_circle: bool  # in front of the victim, or else a whole one round it
    # The kits
    most_kits: float
    kit_size_m: float
    kits_count_on_leaving: bool  # so they may fall before the signal; or else as they land
    # The scoring
    scores_on_next_tile: bool  # a blue tile or a slope, once the robot has visited the tile beyond
    blue_bonus_needs_one_visit: bool
    exit_blink_s: float | None  # None: a steady light, with the robot at rest
    exit_signal_s: float
    stray_light_is_penalised: bool
    # Generated fields
    obstacles_on_routes: bool = False  # or else a robot can always take another way

    @property
    def victims_are_faces(self) -> bool:
        return self.victim_kits == _FACE_KITS


SEASON_2026 = Season(
    year=2026,
    size_spans=None,
    widest_gap_m=0.0,
    coloured_tiles_shift=True,
    zone_steepest_deg=STEEPEST_DEG,
    victim_kits=LETTER_KITS,
    sign_height_m=SIGN_HEIGHT_M,
    sign_height_spread=0.1,
    area_is_half_circle=False,
    most_kits=MAX_KITS,
    kit_size_m=KIT_SIZE_M,
    kits_count_on_leaving=False,
    scores_on_next_tile=False,
    blue_bonus_needs_one_visit=True,
    exit_blink_s=EXIT_BLINK_S,
    exit_signal_s=EXIT_SIGNAL_S,
    stray_light_is_penalised=False,
)
SEASON_2027 = Season(
    year=2027,
    # A tile's side of 26 to 32 cm may mean the pitch or the passage, so these spans cover both.
    # The rules give no thickness for a wall, and no greatest height.
    size_spans=SizeSpans(
        tile_m=(0.26, 0.34),
        passage_m=(0.24, 0.32),
        wall_m=(0.012, 0.028),
        wall_height_m=(0.125, 0.16),
    ),
    widest_gap_m=0.003,
    coloured_tiles_shift=False,
    zone_steepest_deg=30.0,
    victim_kits=_FACE_KITS,
    sign_height_m=0.0725,  # from 4 to 10.5 cm
    sign_height_spread=0.448,
    area_is_half_circle=True,
    most_kits=math.inf,
    kit_size_m=0.015,
    kits_count_on_leaving=True,
    scores_on_next_tile=True,
    blue_bonus_needs_one_visit=False,
    exit_blink_s=None,
    exit_signal_s=5.0,
    stray_light_is_penalised=True,
    obstacles_on_routes=True,
)
SEASONS = {season.year: season for season in (SEASON_2026, SEASON_2027)}
