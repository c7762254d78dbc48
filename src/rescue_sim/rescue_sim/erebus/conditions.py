"""What may differ between this simulator and real Webots, or from one event to the next."""

from dataclasses import dataclass, replace

import numpy as np

from rescue_core.settings import setting

from .seasons import SEASON_2026, Season

BATTERY_CONDITIONS = (
    *("drain", "idle_drain", "sensor_drain"),
    *("swamp_multiplier", "motor_max_velocity", "recharge_s"),
)
_GHOST_CHANCE = 0.75  # in a rough match


@dataclass(frozen=True)
class Conditions:
    """The settings that `--rough` disturbs. `--condition` can fix each one that has bounds."""

    speed_gain: float = setting(1.0, "Ground covered, over what the encoders count.", (0.5, 1.5))
    turn_gain: float = setting(1.0, "Angle turned, over what the encoders count.", (0.5, 1.5))
    # Webots says 1, but its solver leaves almost none. With any, a robot swings into the wall.
    wall_friction: float = setting(0.0, "Friction between the robot and a wall.", (0, 2))
    delayed_motors: bool = False  # by one controller step
    gps_noise_m: float = setting(0.0025, "The GPS's standard deviation.", (0, 0.05))
    lidar_noise_m: float = setting(0.0, "The lidar's standard deviation.", (0, 0.05))
    lidar_offset_rays: float = 0.0  # clockwise
    brightness: float = setting(1.0, "Scales every pixel, the colour sensor's too.", (0.2, 2))
    shadows: bool = False
    filtered_textures: bool = False
    letter_size_m: float = SEASON_2026.victim_size_m  # the side of a victim's card
    target_size_m: float = SEASON_2026.target_size_m
    fake_depth_m: float = setting(
        SEASON_2026.fake_depth_m, "How far a fake stands out from its plate.", (0.001, 0.01)
    )
    fake_side_level: float = 0.0  # of a raised letter's sides: 0 is its ink, 1 its plate's white
    fake_red_level: float = 1.0  # of a raised letter, to a distance sensor
    identification_radius_m: float = setting(
        SEASON_2026.identification_radius_m, "How near a token a report must be.", (0.01, 0.2)
    )
    season: Season = SEASON_2026
    face_style: int | None = setting(
        None, "The style of our own faces; 0 is the usual one. Unset, the seed chooses.", (0, 9999)
    )
    repeat_penalty: float = setting(0.0, "Points lost for reporting a token again.", (0, 100))
    drain: float = setting(1.0, "A factor on the charge that the wheels use.", (0, 100))
    idle_drain: float = setting(0.0, "Charge used all the time, in % a second.", (0, 100))
    sensor_drain: float = setting(0.0, "Charge used by each sensor, in % a second.", (0, 100))
    swamp_multiplier: float = setting(5.0, "A factor on the wheels' drain in a swamp.", (1, 100))
    motor_max_velocity: float = setting(
        6.28, "The speed, in rad/s, at which a wheel drains the most.", (0.1, 100)
    )
    recharge_s: float = setting(5.0, "The stop on a contact tile that recharges.", (0, 60))
    lidar_pixels: int = setting(0, "1: a ray reads the nearest pixel of a depth picture.", (0, 1))
    ghost_points: int = setting(0, "1: it blends the pixels, even across an edge.", (0, 1))

    @classmethod
    def usual(cls, season: Season) -> "Conditions":
        """Return the conditions of a season's Erebus, as it comes."""
        return cls(
            letter_size_m=season.victim_size_m,
            target_size_m=season.target_size_m,
            fake_depth_m=season.fake_depth_m,
            identification_radius_m=season.identification_radius_m,
            season=season,
        )

    @classmethod
    def rough(cls, seed: int, season: Season = SEASON_2026) -> "Conditions":
        """Draw harder conditions, with the rule book's token sizes and radius."""
        random = np.random.default_rng(seed)
        drawn = cls(
            speed_gain=random.uniform(0.9, 1.0),
            turn_gain=random.uniform(0.9, 1.1),
            wall_friction=random.uniform(0.5, 1.0),
            delayed_motors=True,
            gps_noise_m=2 * cls.gps_noise_m,
            lidar_noise_m=0.002,
            lidar_offset_rays=-0.5,
            brightness=random.uniform(0.8, 1.2),
            shadows=True,
            filtered_textures=bool(random.integers(2)),
            letter_size_m=0.02,
            target_size_m=0.05,
            fake_depth_m=random.uniform(0.002, 0.008 if season.victims_are_faces else 0.006),
            fake_red_level=float(random.integers(2)),
            identification_radius_m=0.06,
            season=season,
        )
        if season.judges_nearest_token:
            drawn = replace(drawn, repeat_penalty=5.0)
        if season.has_battery:  # organisers may change every figure
            drawn = replace(
                drawn,
                drain=random.uniform(1.0, 1.5),
                idle_drain=random.uniform(0.0, 0.1),
                swamp_multiplier=random.uniform(5.0, 8.0),
                recharge_s=random.uniform(5.0, 10.0),
            )
        return replace(drawn, lidar_pixels=1, ghost_points=int(random.random() < _GHOST_CHANCE))


EREBUS = Conditions()
