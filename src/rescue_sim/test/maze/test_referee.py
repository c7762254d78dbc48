"""The referee and the captain, judged by driving the physical robot."""

import math

import numpy as np
import pytest

from rescue_sim.maze.export import field_from_export
from rescue_sim.maze.field import Side
from rescue_sim.maze.match import MazeMatch

EAST, WEST = Side.RIGHT, Side.LEFT
HARMED_ON_THE_LEFT = {"3,1,0": {"victims": {"top": "PHI"}}}


@pytest.fixture
def start(corridor, theseus, chauffeur):
    def begin(marks, tiles=None, moves=0, **options):
        driver = chauffeur(MazeMatch(corridor(marks, tiles), theseus, **options))
        for _ in range(moves):
            driver.go(EAST)
        driver.wait(0.3)
        return driver

    return begin


def events(driver):
    return [event.kind for event in driver.match.referee.events]


def turn_dispenser(driver, *degrees):
    for angle in degrees:
        driver.match.set_dispenser(math.radians(angle))


@pytest.mark.parametrize(
    ("on_s", "off_s", "times", "found"),
    [
        (0.5, 0.5, 5, 1),
        (0.55, 0.45, 5, 1),
        (0.5, 0.5, 4, 0),
        (0.25, 0.25, 12, 0),
        (6, 0.5, 1, 0),
        (1, 1, 5, 0),
    ],
)
def test_only_five_seconds_of_half_second_flashes_identify(start, on_s, off_s, times, found):
    driver = start("S.", HARMED_ON_THE_LEFT, moves=1)
    driver.blink(on_s, off_s, times)
    driver.wait(2)
    assert events(driver) == ["victim"] * found


def test_a_robot_that_moves_while_it_blinks_identifies_nothing(start):
    driver = start("S..", HARMED_ON_THE_LEFT, moves=1)
    for tick in range(110):
        driver.match.set_led(tick % 20 < 10)
        driver.wheels(0.13, 0)
    assert 0.01 < driver.match.pose.position_m[0] - 0.3 < 0.12
    assert events(driver) == []


@pytest.mark.parametrize(
    "tiles",
    [
        {"7,1,0": {"victims": {"top": "PHI"}}},
        {
            "3,1,0": {
                "victims": {"top": "Cognitive"},
                "cognitiveTargets": {"top": {"rings": {"ring1": "K"}}},
            }
        },
    ],
    ids=["too far", "fake"],
)
def test_a_signal_at_no_victim_is_a_misidentification(start, tiles):
    driver = start("S...", tiles, moves=1)
    driver.blink(0.5, 0.5, 5)
    assert events(driver) == ["misidentification"]


def test_a_victim_behind_a_wall_is_out_of_range(export_of, theseus, chauffeur, tmp_path):
    export = export_of(
        "+-+-+ |S..| +-+.+ |...| +-+-+", tiles={"1,3,0": {"victims": {"top": "PHI"}}}
    )
    driver = chauffeur(MazeMatch(field_from_export(export, tmp_path), theseus))
    driver.blink(0.5, 0.5, 5)
    assert events(driver) == ["misidentification"]


def test_a_victim_scores_once_and_takes_no_more_kits_than_it_needs(start):
    driver = start("S.", HARMED_ON_THE_LEFT, moves=1)
    driver.blink(0.5, 0.5, 10)
    turn_dispenser(driver, -30, -44, 0, -66, 0, -88)
    assert events(driver) == ["victim", "repeated_signal", "kit", "kit", "wasted_kit"]
    assert [event.points for event in driver.match.referee.events] == [15, 0, 20, 30, 0]


def test_kits_before_the_signal_or_on_the_wrong_side_do_not_count(start):
    driver = start("S.", HARMED_ON_THE_LEFT, moves=1)
    turn_dispenser(driver, -44, 0)
    driver.blink(0.5, 0.5, 5)
    turn_dispenser(driver, 33, 55)
    assert events(driver) == ["wasted_kit", "victim", "wasted_kit"]


@pytest.mark.parametrize("angles", [(-44, -66), (33, 55)], ids=["left", "right"])
def test_between_two_victims_one_signal_counts_for_the_one_that_gets_the_kits(start, angles):
    driver = start("S.", {"3,1,0": {"victims": {"top": "PHI", "bottom": "PHI"}}}, moves=1)
    driver.blink(0.5, 0.5, 5)
    turn_dispenser(driver, *angles)
    ((victim, kits),) = driver.match.referee.sheet.victims.items()
    assert (victim.side, kits) == (Side.TOP if angles[0] < 0 else Side.BOTTOM, 2)
    assert sum(event.points for event in driver.match.referee.events) == 65


def test_there_are_eight_kits_and_none_passes_a_wall(start):
    driver = start("S.", moves=1, rough=True)
    turn_dispenser(driver, -360, 360)
    assert len(driver.match.kits_m) == 8
    assert np.abs(np.array(driver.match.kits_m)[:, 1]).max() <= 0.14


@pytest.mark.parametrize(("waits_s", "restarts"), [([5.0], 0), ([4.0], 1), ([3.0, 3.0], 1)])
def test_blue_needs_five_unbroken_seconds(start, waits_s, restarts):
    driver = start("Sb.", moves=1)
    for wait_s in waits_s:
        driver.wait(wait_s)
        for _ in range(4):
            driver.wheels(0.5, 0)
    driver.go(EAST)
    assert events(driver) == ["blue"] + ["lack_of_progress"] * restarts


def test_black_sends_the_robot_to_the_checkpoint_facing_any_way(start):
    headings = set()
    for seed in range(8):
        driver = start("Sc.#", moves=3, seed=seed)
        match = driver.match
        assert events(driver) == ["checkpoint", "lack_of_progress"] and not match.running
        driver.wait(1.5)
        assert math.isinf(match.range_m(2)) and match.floor_light()[3] < 0.15  # in the air
        driver.wait(2.5)
        assert match.running and math.dist(match.pose.position_m, (0.3, 0, 0)) < 0.015
        turn = match.start_pose.rotation.T @ match.pose.rotation
        gyro_error_rad = match.orientation()[2] - math.atan2(turn[1, 0], turn[0, 0])
        assert abs(math.remainder(gyro_error_rad, math.tau)) < math.radians(12)
        headings.add(tuple(match.pose.rotation[:2, 0].round()))
    assert len(headings) >= 3


def test_a_slope_scores_once_and_only_when_crossed(start):
    driver = start("S//.=.", moves=2)
    for side in (WEST, WEST):
        driver.go(side)
    assert events(driver) == []
    for side in [EAST] * 5 + [WEST] * 5:
        driver.go(side)
    assert events(driver) == ["ramp", "stairs"]


@pytest.mark.parametrize(
    ("moves", "blink_s", "times", "exited"),
    [(0, 1, 5, True), (0, 1, 4, False), (1, 1, 5, False), (0, 0.5, 10, False)],
)
def test_the_exit_signal(start, moves, blink_s, times, exited):
    driver = start("S.", moves=moves)
    driver.blink(blink_s, blink_s, times)
    assert (driver.match.ended, driver.match.result()["exit_bonus"]) == (exited, exited)


def test_the_captain_restarts_a_stuck_robot_and_at_last_stops_the_run(start):
    match = start("S.").match
    match.step(480)
    assert [event.detail for event in match.referee.events] == ["stuck"] * 3
    assert (match.result()["ended_by"], match.switch_on) == ("captain", False)


def test_rocking_between_two_tiles_counts_as_stuck(start):
    driver = start("S.")
    while driver.match.switch_on:
        driver.go(WEST if driver.match.referee.tile.cell.column else EAST)
    assert 60 < driver.match.time_s < 70 and driver.match.referee.events[0].detail == "stuck"


def test_rough_forces_one_restart_and_the_clock_ends_the_run(start):
    driver = start("S..", rough=True)
    while not driver.match.ended:
        if (column := driver.match.referee.tile.cell.column) != 1:
            heading = WEST if column else EAST
        driver.go(heading)
        driver.wait(10)
    assert [event.detail for event in driver.match.referee.events] == ["forced"]
    result = driver.match.result()
    assert (result["ended_by"], round(result["game_time_s"])) == ("time", 480)
