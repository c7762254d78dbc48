"""The simulated robot's motors and sensors, against the published figures of the real ones."""

import math
from dataclasses import replace

import numpy as np
import pytest

from rescue_sim.engine.pose import Pose
from rescue_sim.maze.export import field_from_export
from rescue_sim.maze.field import Side
from rescue_sim.maze.match import MazeMatch
from rescue_sim.maze.sensors import yaw_of

FRONT_RIGHT, RIGHT_FRONT, LEFT_FRONT, BACK = 0, 2, 4, 6
SOUND = dict.fromkeys(("range_outliers", "range_dropouts", "floor_warmup_s"), 0)


def held_at(field, robot, x_m, y_m=0.0, seed=0, rough=False, **fixed):
    match = MazeMatch(field, robot, seed, rough, SOUND | fixed)
    match.pose = Pose.on_floor(x_m, y_m, 0.0)
    return match


def readings(match, tof, count=200):
    return np.array([match.range_m(tof) for _ in range(count)])


def test_centred_ranges_are_those_of_the_teams_drawing_and_about_1_cm_long(corridor, theseus):
    matches = [held_at(corridor("S"), theseus, 0, seed=seed) for seed in range(12)]
    for tof, wanted_m in ((FRONT_RIGHT, 0.042), (LEFT_FRONT, 0.05)):
        means_m = [readings(match, tof, 50).mean() for match in matches]
        assert np.mean(means_m) == pytest.approx(wanted_m + 0.01, abs=0.005)
        assert 0.002 < np.std(means_m) < 0.008


@pytest.mark.parametrize(
    ("range_m", "least_m", "most_m"),
    [(0.035, 0.0015, 0.0025), (0.22, 0.0015, 0.0026), (0.39, 0.004, 0.01), (0.95, 0.008, 0.045)],
)
def test_ranges_spread_as_a_team_measured_and_rough_doubles_that(
    export_of, theseus, tmp_path, range_m, least_m, most_m
):
    drawing = "+-+-+-+-+ |.......| +.+.+.+.+ |S......| +.+.+.+.+ |.......| +-+-+-+-+"
    room = field_from_export(export_of(drawing), tmp_path)
    x_m = 1.04 - 0.098 - range_m
    usual_m, rough_m = (
        readings(held_at(room, theseus, x_m, -0.3, rough=rough, wall_height_m=0.24), 0, 600).std()
        for rough in (False, True)
    )
    assert least_m < usual_m < most_m and rough_m == pytest.approx(2 * usual_m, rel=0.15)


def test_the_cone_sees_a_wall_that_its_axis_misses(export_of, theseus, tmp_path):
    field = field_from_export(export_of("+-+-+ |S..| +-+.+ |...| +-+-+"), tmp_path)
    beside, past = (held_at(field, theseus, x_m) for x_m in (0.076, 0.2))  # the wall ends at 0.16
    assert readings(beside, RIGHT_FRONT).mean() < 0.15 < 0.3 < readings(past, RIGHT_FRONT).mean()


def test_passages_are_275_to_285_mm_wide(corridor, theseus):
    walls = [
        c
        for c in MazeMatch(corridor("S" + "." * 20), theseus).scenery.colliders
        if abs(c.pose.position_m[1]) > 0.1
    ]
    halves_m = [abs(wall.pose.position_m[1]) - wall.size_m[0] / 2 for wall in walls]
    assert 0.275 <= 2 * min(halves_m) < 0.278 and 0.282 < 2 * max(halves_m) <= 0.285


def test_floors_read_as_two_teams_measured_them(corridor, theseus):
    field, fixed = corridor("S#cbr"), {"silver": 1.5, "floor_mottle": 0}
    for seed in range(3):
        match, lights = held_at(field, theseus, 0, seed=seed, **fixed), []
        for column in range(5):
            match.pose = Pose.on_floor(0.3 * column - 0.093, 0, 0)
            lights.append(np.mean([match.floor_light() for _ in range(20)], axis=0))
        black, silver, blue, red = np.array(lights[1:]) / lights[0]
        assert 0.045 < black[3] < 0.11 and silver == pytest.approx([1.5] * 4, rel=0.1)
        assert blue[:3] == pytest.approx((0.125, 0.2, 0.315), abs=0.065)
        assert 1.4 < blue[2] / blue[1] < 1.7
        assert red[:3] == pytest.approx((0.48, 0.16, 0.27), abs=0.05)


def test_a_target_appears_at_its_size_with_its_rings_in_order(corridor, theseus):
    rings = {"ring1": "K", "ring2": "B", "ring3": "B", "ring4": "R", "ring5": "R"}
    tile = {"victims": {"top": "Cognitive"}, "cognitiveTargets": {"top": {"rings": rings}}}
    match = MazeMatch(corridor("S.", {"3,1,0": tile}), theseus, fixed={"glare": 0, "barrel": 0})
    ((x_m, _, z_m),) = match.scenery.sign_positions_m.values()
    match.pose = Pose(np.array([x_m, 0, z_m - 0.07]), np.eye(3))
    blue, green, red = match.image(0)[60].astype(int).T
    px_per_m = 80 / math.tan(math.radians(35)) / 0.11
    is_red, is_blue = np.flatnonzero(red > green + 40), np.flatnonzero(blue > red + 25)
    assert np.ptp(is_red) / px_per_m == pytest.approx(0.05, rel=0.15)
    assert np.ptp(is_blue) / px_per_m == pytest.approx(0.03, rel=0.15)
    assert max(blue[80], green[80], red[80]) < red[20] / 2
    assert match.image(1).std(axis=(0, 1)).max() < 20  # the other wall is bare


def test_full_duty_gives_the_motors_top_speed_and_a_small_one_nothing(corridor, theseus, chauffeur):
    driver = chauffeur(MazeMatch(corridor("S....."), theseus))
    driver.go(Side.RIGHT)
    driver.wait(0.5)
    for duty, wanted_m in ((0.05, 0.0), (1.0, 0.57 * 1.92)):
        from_m, from_rad = driver.match.pose.position_m[0], driver.match.wheel_angle_rad(0)
        for _ in range(40):
            driver.wheels(duty, 0)
        driven_m = driver.match.pose.position_m[0] - from_m
        assert driven_m == pytest.approx(wanted_m, rel=0.1, abs=0.002)
        turned_rad = driver.match.wheel_angle_rad(0) - from_rad
        assert turned_rad * 0.04 == pytest.approx(driven_m, rel=0.06, abs=0.002)


def test_skid_steering_turns_less_than_the_wheels_say(corridor, theseus, chauffeur):
    driver = chauffeur(MazeMatch(corridor("S"), theseus))
    for _ in range(30):
        driver.wheels(0, 0.5)
    match = driver.match
    geometric_rad = (match.wheel_angle_rad(1) - match.wheel_angle_rad(0)) * 0.04 / 0.16
    assert 0.4 < match.orientation()[2] / geometric_rad < 0.7
    assert match.angular_velocity()[2] > 0


def test_a_braked_robot_stays_on_a_ramp_with_its_nose_up(corridor, compact, chauffeur):
    driver = chauffeur(MazeMatch(corridor("S/."), compact))
    driver.go(Side.RIGHT)
    driver.wait(0.5)
    before_m = driver.match.pose.position_m
    driver.wait(5)
    assert math.dist(before_m, driver.match.pose.position_m) < 0.008
    assert math.degrees(driver.match.orientation()[1]) == pytest.approx(-20, abs=2)
    assert driver.match.acceleration()[0] == pytest.approx(
        9.81 * math.sin(math.radians(20)), abs=0.3
    )


@pytest.mark.parametrize("x_m", [0.0, 0.04], ids=["on skids", "with belts"])
def test_a_robot_with_two_motors_climbs_a_ramp(corridor, theseus, chauffeur, x_m):
    motors = tuple(replace(motor, x_m=x_m) for motor in theseus.drive.motors[:2])
    robot = replace(theseus, drive=replace(theseus.drive, motors=motors))
    # The chauffeur cannot steer one axle with late or unequal motors.
    fixed = {"grip": 0.95, "motor_delay_s": 0, "motor_spread": 0, "least_duty": 0.1}
    driver = chauffeur(MazeMatch(corridor("S/."), robot, fixed=fixed))
    for _ in range(2):
        driver.go(Side.RIGHT)
    assert [event.kind for event in driver.match.referee.events] == ["ramp"]


def test_the_yaw_drifts_in_motion_but_not_at_rest(corridor, theseus, chauffeur):
    driver = chauffeur(MazeMatch(corridor("S"), theseus, fixed={"imu_drift_deg_min": 60}))
    match, before_rad = driver.match, driver.match.orientation()[2]
    driver.wait(15)
    assert math.degrees(match.orientation()[2] - before_rad) == pytest.approx(0, abs=0.005)
    for tick in range(100):
        driver.wheels(0.4 if tick % 10 < 5 else -0.4, 0)
    driver.wait(0.3)
    drift_rad = match.orientation()[2] + driver.error_rad(yaw_of(match.start_pose))
    assert math.degrees(drift_rad) == pytest.approx(5, abs=0.7)


def test_a_seed_fixes_the_match_whichever_other_sensors_are_read(corridor, theseus, chauffeur):
    def play(seed, looks):
        driver = chauffeur(MazeMatch(corridor("S~."), theseus, seed))
        for _ in range(2):
            driver.go(Side.RIGHT)
            if looks:
                driver.match.image(0), driver.match.range_m(1)
        return driver.match.path, driver.match.range_m(0), driver.match.image(1).tobytes()

    assert play(1, looks=True) == play(1, looks=False) != play(2, looks=False)
