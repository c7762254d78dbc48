"""Each fault that `--condition` fixes has the size that it is given."""

import dataclasses
import math

import cv2
import numpy as np
import pytest

from rescue_sim.engine.pose import Pose
from rescue_sim.maze.conditions import Conditions
from rescue_sim.maze.export import field_from_export
from rescue_sim.maze.field import Side
from rescue_sim.maze.match import MazeMatch

FRONT, BACK = 0, 6
SOUND = dict.fromkeys(("range_outliers", "range_dropouts", "floor_warmup_s", "floor_mottle"), 0)
SOUND |= dict.fromkeys(("glare", "shadow", "barrel"), 0)
RINGS = {f"ring{n}": ring for n, ring in enumerate("KRYGB", 1)}  # from the centre outwards
TARGET = {"3,1,0": {"victims": {"top": "Cognitive"}, "cognitiveTargets": {"top": {"rings": RINGS}}}}


@pytest.fixture
def held(corridor, compact):
    def hold(marks="S", x_m=0.0, robot=compact, **fixed):
        match = MazeMatch(corridor(marks), robot, fixed=SOUND | fixed)
        match.pose = Pose.on_floor(x_m, 0, 0)
        return match

    return hold


@pytest.fixture
def before_target(corridor, compact):
    def photograph(**fixed):
        match = MazeMatch(corridor("S.", TARGET), compact, fixed=SOUND | fixed)
        ((x_m, _, z_m),) = match.scenery.sign_positions_m.values()
        match.pose = Pose.on_floor(x_m, 0, 0, z_m - compact.cameras[0].z_m)
        return light(match)

    return photograph


def light(match):
    """The left camera's picture without its grain, as linear BGR."""
    return (np.mean([match.image(0) for _ in range(10)], axis=0) / 255) ** 2.2


def ranges(match, tof, count):
    return np.array([match.range_m(tof) for _ in range(count)])


def clear(match, x_m):
    match.pose = Pose.on_floor(x_m - match.robot.colour.x_m, 0, 0)
    return np.mean([match.floor_light()[3] for _ in range(20)])


def test_every_drawn_condition_can_be_fixed_and_varies_with_the_field():
    drawn = Conditions(rough=True).values()
    assert {"silver", "glare", "imu_delay_s"} < set(drawn)
    for name in drawn:
        assert Conditions(**{name: 7.0}).value(name) == 7.0
        values = {Conditions(rough=True, field_key=key).value(name) for key in range(8)}
        assert len(values) > 1


def test_ranges_and_the_yaw_are_as_old_as_their_delay(corridor, compact, chauffeur):
    def record(delay_s):
        match = MazeMatch(corridor("S.."), compact, fixed=SOUND | {"delay_s": delay_s})
        driver, readings = chauffeur(match), []
        driver.face(0.0)
        for tick in range(24):
            driver.wheels(0.7, 0.5 * (tick > 17))
            readings.append((ranges(match, BACK, 20).mean(), match.orientation()[2]))
        return np.array(readings)

    fresh, late = record(0.0), record(3 * chauffeur.TICK_S)
    assert np.abs(late[3:] - fresh[:-3]).max() < 0.006 < np.abs(late - fresh).max(axis=0).min()


def test_the_floor_and_a_picture_are_as_old_as_their_delay(corridor, compact, chauffeur):
    def first_ticks(delay_s):
        fixed = SOUND | {"delay_s": delay_s}
        driver = chauffeur(MazeMatch(corridor("Sr.", TARGET), compact, fixed=fixed))
        driver.face(0.0)
        on_red, in_view = [], []
        for _ in range(25):
            driver.wheels(0.7, 0)
            red, green, *_ = driver.match.floor_light()
            blue, _, ink = driver.match.image(0)[:, 160].astype(int).T
            on_red.append(red > 2 * green)
            in_view.append((ink - blue).max() > 40)
        return np.array([on_red.index(True), in_view.index(True)])

    assert (first_ticks(3 * chauffeur.TICK_S) - first_ticks(0.0)).tolist() == [3, 3]


def test_a_motor_starts_late_and_the_stiffest_needs_its_least_duty(held):
    def turned_rad(duty, duration_s, **fixed):
        match = held(motor_spread=0, **fixed)
        match.step(0.5)
        before_rad = np.array([match.wheel_angle_rad(motor) for motor in range(4)])
        for motor in range(4):
            match.set_duty(motor, duty)
        match.step(duration_s)
        return np.abs([match.wheel_angle_rad(motor) for motor in range(4)] - before_rad).min()

    assert turned_rad(1, 0.19, motor_delay_s=0.2) < 1e-3 < turned_rad(1, 0.22, motor_delay_s=0.2)
    assert turned_rad(0.13, 0.5, least_duty=0.4) < 0.02 < turned_rad(0.13, 0.5, least_duty=0.1)


@pytest.mark.parametrize(("grip", "climbs"), [(0.3, False), (0.8, True)])
def test_tyres_climb_only_if_their_grip_is_over_the_slopes_tangent(
    corridor, compact, chauffeur, grip, climbs
):
    driver = chauffeur(MazeMatch(corridor("S//."), compact, fixed={"grip": grip}))  # 20 degrees
    driver.face(0.0)
    for _ in range(90):
        driver.steer(0.6, 0.0)
    assert (driver.match.pose.position_m[0] > 0.7) == climbs


def test_range_offsets_add_up_and_only_one_sensor_is_odd(held):
    plain, long = (
        np.array([ranges(match, tof, 50).mean() for tof in range(7)])
        for match in (held(range_offset_m=0), held(range_offset_m=0.01, odd_range_offset_m=0.02))
    )
    assert np.sort(long - plain) == pytest.approx([0.01] * 6 + [0.03], abs=1e-4)


def test_outliers_and_dropouts_come_as_often_as_they_are_told(held):
    ranges_m = ranges(held("S.", range_outliers=0.1, range_dropouts=0.2), FRONT, 2000)
    assert (ranges_m < 0.05).mean() == pytest.approx(0.1, abs=0.02)
    assert np.isinf(ranges_m).mean() == pytest.approx(0.2, abs=0.03)


def test_a_low_sensor_takes_open_floor_for_a_wall(export_of, theseus, tmp_path):
    wall, open_row = "+-" * 12 + "+", "+." * 12 + "+"
    rows = f" {open_row} ".join(f"|{mark}{'.' * 22}|" for mark in "..S..")
    hall = field_from_export(export_of(f"{wall} {rows} {wall}"), tmp_path)
    for chance in (0, 1):
        match = MazeMatch(hall, theseus, fixed=SOUND | {"floor_echoes": chance})
        match.pose = Pose.on_floor(3.0, -0.6, 0)
        range_m = ranges(match, BACK, 20).mean()
        assert 0.16 < range_m < 0.57 if chance else math.isinf(range_m)


@pytest.mark.parametrize("file_deg", [0.0, 5.0])
def test_a_tilted_imu_reads_its_tilt_on_a_level_floor(held, compact, file_deg):
    robot = dataclasses.replace(compact, imu=dataclasses.replace(compact.imu, pitch_deg=file_deg))
    roll_rad, pitch_rad, _ = held(robot=robot, imu_tilt_deg=5, imu_roll_deg=-3).orientation()
    assert np.degrees([roll_rad, pitch_rad]) == pytest.approx([-3, 5], abs=0.2)


def test_white_is_uneven_between_tiles_and_within_one(held):
    even, uneven = (held("S" + "." * 20, floor_vary=vary) for vary in (0, 0.4))
    shares = [clear(uneven, 0.3 * column) / clear(even, 0.3 * column) for column in range(21)]
    assert shares[0] == pytest.approx(1) and 0.59 < min(shares) < 0.7 and max(shares[1:]) > 0.9
    plain, mottled = held(), held(floor_mottle=0.2)
    shares = [clear(mottled, x_m) / clear(plain, x_m) for x_m in np.linspace(-0.05, 0.1, 16)]
    assert 0.05 < np.abs(np.subtract(shares, 1)).max() < 0.21


def test_the_floor_sensor_is_dark_until_it_has_warmed_up(held):
    match = held(floor_warmup_s=1.0)
    cold = match.floor_light()[3]
    match.step(1.1)
    assert 0.015 < cold / match.floor_light()[3] < 0.055  # 66 to 145 counts for 3000


def test_the_switch_bounces_and_opens_for_one_sample(held):
    match, closed = held(switch_bounce_s=0.6, switch_glitch_s=3.5), []
    for _ in range(80):
        match.step(0.05)
        closed.append(match.switch_on)
    assert not any(closed[:39]) and 1 < sum(closed[40:51]) < 10
    assert [0.05 * (n + 1) for n in range(52, 80) if not closed[n]] == pytest.approx([3.5])


@pytest.mark.parametrize(
    ("name", "columns", "restarts"),
    [("restart_s", {0}, 1), ("misplace_s", {1, 2}, 1), ("kidnap_s", {1, 2}, 0)],
)
def test_the_captain_carries_the_robot_off(corridor, compact, chauffeur, name, columns, restarts):
    match = MazeMatch(corridor("S...."), compact, fixed={name: 20.0, "switch_glitch_s": 999})
    driver, switch = chauffeur(match), []
    for _ in range(3):
        driver.go(Side.RIGHT)
    driver.wait(20 - match.time_s)
    for tick in range(150):
        driver.wheels(0, 0.6 * (tick < 15))  # it is only taken while it moves
        switch.append(match.switch_on)
    assert round(match.pose.position_m[0] / 0.3) == match.referee.tile.cell.column
    assert match.referee.tile.cell.column in columns
    assert match.result()["lack_of_progress"] == restarts and all(switch) != bool(restarts)


def test_dull_rings_have_the_colours_that_a_team_measured(before_target, compact):
    picture = before_target(dull_inks=1)
    px_per_mm = 160 / math.tan(math.radians(40)) / (140 - 1000 * compact.cameras[0].y_m)
    rings = np.array([picture[120, 160 + round(mm * px_per_mm)] for mm in (0, 7, 12, 17, 22)])
    wall = picture[120, 160 + round(27 * px_per_mm)]
    levels = (rings / wall).clip(max=1) ** (1 / 2.2)
    lab = cv2.cvtColor(levels[None].astype(np.float32), cv2.COLOR_BGR2Lab)[0]
    measured = [(35, 2, 11), (62, 45, 23), (95, 0, 49), (60, -28, 25), (84, -9, -19)]
    errors = np.abs(lab - measured)
    assert errors[2, 1] < 10  # that yellow has more red than white paper can send back
    assert np.delete(errors, 7).max() < 5


def test_a_barrel_lens_enlarges_the_middle(before_target):
    def width_px(barrel):
        blue, _, red = before_target(barrel=barrel)[120].T
        return np.ptp(np.flatnonzero(blue > 1.5 * red)) + 1

    # The target's rim is a quarter of the way out, where r (1 + 0.3 r^2) / 1.3 gives 1.26.
    assert width_px(0.3) / width_px(0) == pytest.approx(1.26, abs=0.03)


def test_glare_adds_light_where_the_wall_faces_the_camera(held):
    for yaw_deg, column in ((0, 160), (20, 160 + 190.7 * math.tan(math.radians(20)))):
        plain, glaring = held(), held(glare=0.5)
        plain.pose = glaring.pose = Pose.on_floor(0, 0.02, math.radians(yaw_deg))
        gains = cv2.blur(light(glaring)[..., 1] / light(plain)[..., 1], (5, 5))
        _, most, _, peak = cv2.minMaxLoc(gains)
        assert most == pytest.approx(1.5, abs=0.2) and math.dist(peak, (column, 120)) < 27
        assert np.median(gains) == pytest.approx(1)


def test_a_shadow_takes_its_share_and_stays_on_its_wall(held):
    shaded, plain = (held("S..", shadow=shadow) for shadow in (0.5, 0))

    def shares(x_m):
        shaded.pose = plain.pose = Pose.on_floor(x_m, 0, 0)
        return (light(shaded) / light(plain))[100:140, :, 1].mean(axis=0)

    views = np.array([shares(x_m) for x_m in np.arange(0.05, 0.56, 0.05)])
    assert (views.min(), views.max()) == pytest.approx((0.5, 1), abs=0.03)
    shift_px = round(0.05 / 0.12 * 190.7)
    assert np.abs(views[:-1, shift_px:] - views[1:, :-shift_px]).max() < 0.06
