"""What may differ between this simulator and real Webots."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Conditions:
    """The settings that `--rough` disturbs."""

    speed_gain: float = 1.0  # ground covered, over what the encoders count
    turn_gain: float = 1.0
    # Webots says 1, but its solver leaves almost none. With any, a robot swings into the wall.
    wall_friction: float = 0.0
    delayed_motors: bool = False  # by one controller step
    gps_noise_m: float = 0.0025
    lidar_noise_m: float = 0.0
    lidar_offset_rays: float = 0.0  # clockwise
    brightness: float = 1.0  # scales every pixel level, the colour sensor's too
    shadows: bool = False
    filtered_textures: bool = False
    letter_size_m: float = 0.016
    target_size_m: float = 0.04
    fake_depth_m: float = 0.0048
    fake_side_level: float = 0.0  # of a raised letter's sides: 0 is its ink, 1 its plate's white
    fake_red_level: float = 1.0  # of a raised letter, to a distance sensor
    identification_radius_m: float = 0.09

    @classmethod
    def rough(cls, seed: int) -> "Conditions":
        """Draw harder conditions, with the rule book's token sizes and radius."""
        random = np.random.default_rng(seed)
        return cls(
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
            fake_depth_m=random.uniform(0.002, 0.006),
            fake_red_level=float(random.integers(2)),
            identification_radius_m=0.06,
        )


EREBUS = Conditions()
