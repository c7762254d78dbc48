"""What differs from one match to the next on the same field, and how `--rough` widens it."""

import dataclasses
import math
import zlib
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from rescue_core.settings import setting

from .field import Field, Sizes
from .history import LONGEST_DELAY_S
from .seasons import Span
from .sheet import TILE_BOUNDS_M

_PURPOSES = (
    *("scenery", "drive", "ranges", "floor", "imu", "light", "camera", "kits", "captain"),
    *("sizes", "gaps", "switch"),
)
_ROUGH_WALL_HEIGHT = 0.9  # of the drawn one: the rules let it be a tenth off
_DELAYS_S, _TIMES_S, _SHARES = (0.0, LONGEST_DELAY_S), (0.0, 3600.0), (0.0, 1.0)
_NEVER = (math.inf, math.inf)
_SENSOR_DELAYS = ("range_delay_s", "floor_delay_s", "imu_delay_s", "camera_delay_s")


def _drawn(description: str, bounds: Span, usual: Span, rough: Span, signed: bool = False) -> Any:
    """Define a setting that, unless it is fixed, is drawn evenly from one of two spans."""
    about = setting(None, description, bounds).metadata
    spans = {"usual": usual, "rough": rough, "signed": signed}
    return dataclasses.field(default=None, metadata={**about, **spans})


@dataclass(frozen=True)
class Conditions:
    """A match's seed, from which each part draws its faults, and how large they are.

    `--condition` can fix each setting. One that is None is drawn, or is as the season has it.
    docs/maze-simulator.md gives the measurements behind the spans.
    """

    seed: int = 0
    rough: bool = False
    tile_m: float | None = setting(None, "From one tile's centre to the next.", TILE_BOUNDS_M)
    wall_m: float | None = setting(None, "The thickness of the walls.", (0.01, 0.04))
    wall_height_m: float | None = setting(None, "The height of the walls.", (0.11, 0.24))
    sign_height_m: float | None = setting(None, "The height of each sign's centre.", (0.03, 0.12))
    blue_once: int | None = setting(
        None, "1 if a blue tile earns its bonuses only when visited exactly once.", (0, 1)
    )

    delay_s: float | None = setting(
        None, "The age of every reading of range, floor and IMU, and of every picture.", _DELAYS_S
    )
    range_delay_s: float | None = _drawn(
        "The age of a range.", _DELAYS_S, (0.02, 0.05), (0.05, 0.1)
    )
    floor_delay_s: float | None = _drawn(
        "The age of a floor reading.", _DELAYS_S, (0.015, 0.04), (0.04, 0.08)
    )
    imu_delay_s: float | None = _drawn(
        "The age of an IMU reading.", _DELAYS_S, (0.01, 0.04), (0.04, 0.1)
    )
    camera_delay_s: float | None = _drawn(
        "The age of a picture.", _DELAYS_S, (0.06, 0.11), (0.11, 0.15)
    )
    motor_delay_s: float | None = _drawn(
        "How late a duty reaches its motor.", _DELAYS_S, (0.02, 0.05), (0.05, 0.07)
    )
    link_noise: float = setting(0.0, "The share of the link's bytes that are corrupted.", (0, 0.1))
    link_reset_s: float | None = setting(None, "When the link's microcontroller resets.", _TIMES_S)

    grip: float | None = _drawn(
        "The tyres' coefficient of friction.", (0.1, 2.0), (0.8, 0.95), (0.65, 0.8)
    )
    motor_spread: float | None = _drawn(
        "Each motor is up to this share faster or slower.", (0.0, 0.4), (0.08, 0.12), (0.12, 0.16)
    )
    least_duty: float | None = _drawn(
        "The duty that the stiffest motor needs to turn.", (0.0, 0.5), (0.14, 0.19), (0.19, 0.24)
    )

    range_offset_m: float | None = _drawn(
        "How much too long all ranges read.", (-0.05, 0.05), (0.004, 0.012), (0.008, 0.016)
    )
    odd_range_offset_m: float | None = _drawn(
        "What one range sensor adds to that.", (-0.05, 0.05), (0.0, 0.0), (0.012, 0.02)
    )
    range_outliers: float | None = _drawn(
        "The share of ranges that are 0 or far too short.", _SHARES, (0.001, 0.004), (0.005, 0.015)
    )
    range_dropouts: float | None = _drawn(
        "The share of ranges that miss their wall.", _SHARES, (0.0, 0.002), (0.005, 0.02)
    )
    floor_echoes: float | None = _drawn(
        "How often a sensor 43 mm up takes open floor for a wall.", _SHARES, (0.2, 0.5), (0.5, 0.9)
    )

    imu_tilt_deg: float | None = _drawn(
        "How far the IMU is mounted nose down.", (-30.0, 30.0), (0.0, 2.0), (2.0, 5.0), signed=True
    )
    imu_roll_deg: float | None = _drawn(
        "How far it leans to the right.", (-30.0, 30.0), (0.0, 2.0), (2.0, 5.0), signed=True
    )
    imu_drift_deg_min: float | None = _drawn(
        "The yaw's drift in a minute of motion.", (-60.0, 60.0), (0.0, 1.5), (1.5, 3.0), signed=True
    )

    floor_vary: float | None = _drawn(
        "White tiles are up to this share darker than the start.",
        (0.0, 0.9),
        (0.03, 0.1),
        (0.1, 0.25),
    )
    floor_mottle: float | None = _drawn(
        "The floor changes by this share within a tile.", (0.0, 0.5), (0.01, 0.03), (0.03, 0.05)
    )
    silver: float | None = _drawn("As a share of white.", (0.1, 3.0), (0.65, 1.6), (0.6, 1.9))
    black: float | None = _drawn("As a share of white.", _SHARES, (0.05, 0.1), (0.1, 0.3))
    blue: float | None = _drawn(
        "A blue tile's blue, as a share of white's.", (0.05, 1.0), (0.27, 0.36), (0.22, 0.42)
    )
    blue_lead: float | None = _drawn(
        "A blue tile's blue over its green.", (1.0, 5.0), (1.45, 1.65), (1.3, 1.45)
    )
    red_lead: float | None = _drawn(
        "A red tile's red over its blue.", (1.0, 10.0), (1.6, 1.9), (1.4, 1.6)
    )
    floor_warmup_s: float | None = _drawn(
        "The floor sensor reads nearly dark until then.", (0.0, 60.0), (0.1, 1.0), (1.0, 2.5)
    )

    dull_inks: float | None = _drawn(
        "0 for inks as printed, 1 as a team's camera saw them.", (0.0, 1.5), (0.7, 1.0), (1.0, 1.15)
    )
    glare: float | None = _drawn(
        "The lamp's reflection, as a share of a wall's light.", (0.0, 3.0), (0.0, 0.25), (0.25, 0.6)
    )
    shadow: float | None = _drawn(
        "The share of the light that a shadow takes.", (0.0, 0.9), (0.1, 0.3), (0.3, 0.55)
    )
    barrel: float | None = _drawn(
        "How much a lens enlarges its picture's middle.", (0.0, 0.5), (0.02, 0.08), (0.08, 0.15)
    )

    switch_bounce_s: float | None = _drawn(
        "How long the switch chatters after a flip.", (0.0, 1.0), (0.0, 0.06), (0.06, 0.12)
    )
    switch_glitch_s: float | None = _drawn(
        "When the switch reads open for 50 ms.", _TIMES_S, (20.0, 1500.0), (20.0, 200.0)
    )
    restart_s: float | None = _drawn(
        "When the captain calls a lack of progress for no reason.", _TIMES_S, _NEVER, (40.0, 100.0)
    )
    misplace_s: float | None = _drawn(
        "When the captain restarts the robot on a wrong visited tile.", _TIMES_S, _NEVER, _NEVER
    )
    kidnap_s: float | None = _drawn(
        "When the robot is carried to another visited tile, switched on.", _TIMES_S, _NEVER, _NEVER
    )
    again_s: float | None = _drawn(
        "Those three happen again after this long.", (5.0, 3600.0), _NEVER, _NEVER
    )

    field_key: int = 0  # takes part in each draw, so that a bench with one seed meets many values

    @property
    def noise(self) -> float:
        """Scales every sensor's noise and offset, the slip, and the change of the light."""
        return 2.0 if self.rough else 1.0

    def random(self, purpose: str, unit: int = 0) -> np.random.Generator:
        """Give each part numbers of its own, so that reading one sensor cannot change another."""
        return np.random.default_rng([self.seed, _PURPOSES.index(purpose), unit])

    def value(self, name: str) -> float:
        """Return a setting as it is fixed, or else as this match draws it."""
        if (fixed := getattr(self, name)) is not None:
            return float(fixed)
        if name in _SENSOR_DELAYS and self.delay_s is not None:
            return self.delay_s
        about = _DRAWN[name]
        least, most = about["rough" if self.rough else "usual"]
        random = self.random_for(name)
        size = least if least == most else round(random.uniform(least, most), 4)
        return -size if about["signed"] and random.random() < 0.5 else size

    def sensor_delay_s(self, name: str, measured_s: float) -> float:
        """A drawn delay is never less than the one that the robot's file has measured."""
        is_fixed = getattr(self, name) is not None or self.delay_s is not None
        return self.value(name) if is_fixed else max(self.value(name), measured_s)

    def values(self) -> dict[str, float]:
        """Return every setting that can be drawn, but for the events that never happen."""
        return {name: value for name in _DRAWN if math.isfinite(value := self.value(name))}

    def random_for(self, name: str) -> np.random.Generator:
        """Like `random`, but with other numbers on each field."""
        return np.random.default_rng([self.seed, zlib.crc32(name.encode()), self.field_key])

    def on(self, field: Field) -> "Conditions":
        return replace(self, field_key=_key(field))

    def build(self, field: Field) -> Field:
        """Return a field as this match has it: in one of its sizes, under one reading of blue."""
        if (sizes := self._sizes(field)) != field.sizes:
            field = replace(field.rebuild(sizes=sizes), game_time_s=field.game_time_s)
        if self.blue_once is not None:
            season = replace(field.season, blue_bonus_needs_one_visit=bool(self.blue_once))
            field = replace(field, season=season)
        return field

    def _sizes(self, field: Field) -> Sizes:
        tile_m, wall_m, height_m = field.sizes
        if spans := field.season.size_spans:
            # The walls take part in the draw, so that a bench with one seed meets many sizes.
            shares = self.random("sizes", _key(field)).random(3).tolist()
            tile_m = self.tile_m or _within(field.tile_span_m, shares[0])
            thinnest_m, thickest_m = (tile_m - passage_m for passage_m in spans.passage_m[::-1])
            legal_m = max(spans.wall_m[0], thinnest_m), min(spans.wall_m[1], thickest_m)
            wall_m = _within(legal_m, shares[1])
            height_m = _within(spans.wall_height_m, shares[2])
            height_m = round(height_m * (_ROUGH_WALL_HEIGHT if self.rough else 1), 4)
        return Sizes(self.tile_m or tile_m, self.wall_m or wall_m, self.wall_height_m or height_m)


_DRAWN = {f.name: f.metadata for f in dataclasses.fields(Conditions) if "usual" in f.metadata}


def _key(field: Field) -> int:
    walls = sorted((cell, len(tile.exits)) for cell, tile in field.tiles.items())
    return zlib.crc32(repr(walls).encode())


def _within(span_m: Span, share: float) -> float:
    return round(span_m[0] + share * (span_m[1] - span_m[0]), 4)
