"""What happens to readings before SLAM gets them."""

import math

import numpy as np
import pytest
from puppet import ROBOTS

from rescue_core.maze.robot_file import load_maze_robot
from rescue_core.maze.sweep import Sweep
from rescue_mapping.maze.lidar import LidarRanges
from rescue_mapping.maze.odometry import Attitude, Odometry
from rescue_mapping.maze.outliers import OutlierFilter
from rescue_mapping.maze.ramps import RampEndFinder

ROBOT = load_maze_robot(ROBOTS / "lidar.yaml")


def drive(odometry, steps):
    """Each step is a tick's travel, its turn by the wheels, its turn by the gyro, and a pitch."""
    wheels_rad, yaw_rad = np.zeros(len(ROBOT.drive.measured)), 0.0
    aside_m = np.array([motor.y_m for motor in ROBOT.drive.measured])
    for tick, (travel_m, wheel_turn_rad, turn_rad, pitch_rad) in enumerate([(0, 0, 0, 0), *steps]):
        wheels_rad += (travel_m - wheel_turn_rad * aside_m) / ROBOT.drive.wheel_radius_m
        yaw_rad += turn_rad
        yield odometry.update(0.05 * tick, wheels_rad.tolist(), Attitude(0.0, pitch_rad, yaw_rad))


@pytest.mark.parametrize("outlier_m", [0.03, math.inf])
def test_a_lone_outlier_is_dropped_and_a_real_jump_comes_a_tick_late(outlier_m):
    readings_m = [0.1, 0.1, outlier_m, 0.1, 0.3, 0.31, 0.32]
    expected_m = [0.1, 0.1, math.nan, 0.1, math.nan, 0.3, 0.32]
    assert list(map(OutlierFilter().filtered_m, readings_m)) == pytest.approx(
        expected_m, nan_ok=True
    )


@pytest.mark.parametrize("delay_s", [0.0, 0.07, 0.12])
def test_the_gyros_delay_is_measured_from_the_turns(delay_s):
    def turns_rad(late_s):
        return np.diff(np.sin(3 * np.maximum(0.05 * np.arange(80) - 1 - late_s, 0)))

    odometry, zeros = Odometry(ROBOT.drive), np.zeros(79)
    list(drive(odometry, zip(zeros, turns_rad(0), 0.8 * turns_rad(delay_s), zeros, strict=True)))
    assert odometry.delay_s == pytest.approx(delay_s, abs=0.006)


def test_spinning_wheels_count_for_nothing_but_the_charge_that_frees_them_counts():
    jam, charge = [(0.005, 0.2, 0.0, 0.0)] * 8, [(0.015, 0.0, 0.0, 0.0)] * 5
    motions = list(drive(Odometry(ROBOT.drive), jam + charge))
    assert sum(motion.forward_m for motion in motions) == pytest.approx(0.075, abs=0.006)


@pytest.mark.parametrize(("ticks", "ends_rad"), [(20, [-0.4]), (4, [])], ids=["ramp", "bump"])
def test_only_a_steady_slope_has_an_end(ticks, ends_rad):
    pitches_rad = [0.0, -0.2, *[-0.4] * ticks, -0.3, -0.1, 0.0, 0.0]
    motions = drive(Odometry(ROBOT.drive), [(0.015, 0, 0, pitch_rad) for pitch_rad in pitches_rad])
    assert list(filter(None, map(RampEndFinder().ramp_left_rad, motions))) == ends_rad


def test_a_sweep_taken_on_the_move_gives_the_ranges_of_the_present():
    """The robot drives at 0.3 m/s, and ends in the middle of a room of 0.6 x 0.3 m."""
    lidar, odometry = LidarRanges(ROBOT.lidar, ROBOT.body), Odometry(ROBOT.drive)
    bearings_rad, ages_s = np.linspace(math.pi, -math.pi, 450), np.linspace(0.0, 0.1, 450)
    cos, sin = np.cos(bearings_rad), np.sin(bearings_rad)
    x_m = ROBOT.lidar.x_m - 0.3 * ages_s
    ranges_m = np.minimum((0.3 * np.sign(cos) - x_m) / cos, 0.15 / np.abs(sin))
    ranges_m[220] = 0.15  # a ghost point
    for tick, _ in enumerate(drive(odometry, [(0.015, 0, 0, 0)] * 6)):
        sweep = Sweep(bearings_rad, ranges_m, ages_s) if tick == 6 else None
        read_m = lidar.update(0.05 * tick, odometry, sweep)
    expected_m = [
        0.15 - abs(tof.y_m) if abs(tof.yaw_deg) == 90 else 0.3 - abs(tof.x_m) for tof in lidar.tofs
    ]
    assert read_m == pytest.approx(expected_m, abs=0.002)
    assert np.isnan(lidar.update(1.0, odometry, None)).all()  # the lidar has stopped
