"""Webots' ways of sampling the lidar, and the robot's filter, at a box before a wall."""

import numpy as np
import pytest

from rescue_bringup.benchmarks.detection.corridor import Corridor
from rescue_bringup.paths import config_dir
from rescue_core.erebus.robot import load_design
from rescue_core.geometry import Pose
from rescue_sim.erebus.conditions import Conditions
from rescue_sim.erebus.worlds.solids import WALL_COLOUR, Box

DESIGN = load_design(config_dir() / "robots" / "erebus.json")
BOX = Box(surface="wall", colour=WALL_COLOUR, centre=(0, 0, 0.2), size_m=(0.06, 0.06, 0.01))


def hits_near_the_box(**conditions):
    """Return how far each hit lies from every surface, and whether the filter drops it."""
    corridor = Corridor(DESIGN, [], Conditions(**conditions), solids=[BOX], width_m=1.0)
    gaps_m, dropped = [], []
    for yaw_rad in np.arange(0, 6, 0.5):
        pose = Pose(0.0, -0.3, yaw_rad)
        scan = corridor.scan(pose)
        x_m, y_m = pose.to_map(scan.points_m).T
        ahead = (abs(x_m) < 0.2) & (y_m > -0.25)
        gaps_m += np.minimum(abs(y_m), abs(y_m + 0.205))[ahead].tolist()
        dropped += scan.ghosts[ahead].tolist()
    return np.array(gaps_m), np.array(dropped)


@pytest.mark.parametrize(("pixels", "most_m"), [(0, 0.0001), (1, 0.005)])
def test_without_ghost_points_every_hit_is_on_a_wall_and_is_kept(pixels, most_m):
    gaps_m, dropped = hits_near_the_box(lidar_pixels=pixels)
    assert pixels * 0.0002 <= gaps_m.max() < most_m
    assert dropped.mean() < 0.01


def test_ghost_points_hang_between_the_box_and_the_wall_and_are_dropped():
    gaps_m, dropped = hits_near_the_box(ghost_points=1)
    in_the_air = gaps_m > 0.01
    assert in_the_air.sum() > 12
    assert dropped[in_the_air].mean() > 0.9
    assert dropped[gaps_m < 0.001].mean() < 0.01


@pytest.mark.parametrize("yaw_rad", [0.0, 2.0])
def test_a_wall_that_the_lidar_only_grazes_gets_its_true_normal(yaw_rad):
    pose = Pose(-0.17, -0.222, yaw_rad)  # the box's near face lies at y = -0.205
    scan = Corridor(DESIGN, [], solids=[BOX], width_m=1.0).scan(pose)
    rays, normals = scan.grazed()
    x_m, y_m = pose.to_map(scan.points_m[rays]).T
    on_the_face = (abs(x_m) < 0.015) & (abs(y_m + 0.205) < 0.001)
    assert on_the_face.any()
    assert not scan.surface.flat[rays[on_the_face]].any()
    assert (normals[on_the_face] @ pose.rotation.T)[:, 1] == pytest.approx(-1, abs=0.01)
