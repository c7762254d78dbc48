"""The planner in drawn mazes, with perfect maps and a robot that is only kinematics."""

import heapq
import math
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from drawn_room import (
    TICK_S,
    Patrol,
    is_home,
    letter,
    line,
    pays,
    pilot_in,
    play,
    situation,
    time_to,
)

from rescue_core.erebus.floor import Floor
from rescue_core.erebus.tokens import View
from rescue_core.errors import InputError
from rescue_core.geometry import Pose, lengths
from rescue_planner.erebus.memory import Attempt
from rescue_planner.erebus.search.viewpoints import Stance, best_viewpoints
from rescue_planner.erebus.situation import Command
from rescue_planner.erebus.strategies.base import Strategy
from rescue_planner.erebus.strategies.registry import find_strategy


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize(("gap_m", "passable"), [(0.076, True), (0.073, False)])
def test_a_gap_is_judged_to_the_millimetre_wherever_it_lies(seed, gap_m, passable):
    random = np.random.default_rng(seed)
    middle = np.array([0.24, 0.0]) + random.uniform(-0.02, 0.02, 2)
    slant_rad = random.uniform(-0.5, 0.5)
    along = np.array([math.sin(slant_rad), math.cos(slant_rad)])
    halves = [line(middle + s * along * gap_m / 2, middle + s * along * 0.22) for s in (1, -1)]
    assert np.isfinite(time_to(pilot_in(situation(*halves)).routes(), 0.48, 0)) == passable


@pytest.mark.parametrize("gap_mm", range(77, 93))
def test_a_diagonal_gap_between_two_wall_ends_is_always_found(gap_mm):
    """Half walls leave gaps of 78 and 85 mm in most mazes. The lattice must not close them."""
    random = np.random.default_rng(gap_mm)
    for _ in range(12):
        middle = np.array([0.24, 0.0]) + random.uniform(-0.005, 0.005, 2)
        slant_rad = random.uniform(0.6, 1.0)
        half = np.array([math.cos(slant_rad), math.sin(slant_rad)]) * gap_mm / 2000
        ends = [middle - half, middle + half]
        walls = [line(ends[0], (ends[0][0], -0.175)), line(ends[1], (ends[1][0], 0.175))]
        assert np.isfinite(time_to(pilot_in(situation(*walls)).routes(), 0.48, 0))


def test_the_way_that_the_robot_came_stays_open_when_the_map_closes_it():
    walls = [line((0.24, side * 0.034), (0.24, side * 0.175)) for side in (1, -1)]
    pilot = pilot_in(situation(*walls))
    assert time_to(pilot.routes(), 0.48, 0) == np.inf
    for x_m in np.arange(0, 0.48, 0.008):
        pilot.observe(replace(pilot.now, pose=Pose(x_m, 0, 0)))
    assert np.isfinite(time_to(pilot.routes(), 0, 0))


def test_a_gap_that_stopped_the_robot_from_both_sides_stays_shut():
    walls = [line((0.24, side * 0.036), (0.24, side * 0.175)) for side in (1, -1)]
    pilot = pilot_in(situation(*walls))
    for x_m in [*np.arange(0.48, 0.242, -0.004), *np.arange(0.236, 0, -0.004)]:
        pilot.observe(replace(pilot.now, pose=Pose(x_m, 0, 0)))
    pilot.memory.bumps_m += [np.array([0.244 - 0.039, 0]), np.array([0.236 + 0.039, 0])]
    assert time_to(pilot.routes(), 0.48, 0) == np.inf
    assert np.isfinite(time_to(pilot.routes(), 0.12, 0))


def test_times_agree_with_a_plain_dijkstra():
    now = situation(line((0.18, -0.175), (0.18, 0.06)), floors={(3, 0): Floor.SWAMP})
    routes = pilot_in(now).routes()
    pace = routes.costmap.pace_s_m
    times, heap = {}, [(0.0, (24, 12))]
    while heap:
        time_s, (row, column) = heapq.heappop(heap)
        if (row, column) not in times:
            times[row, column] = time_s
            for r, c in np.ndindex(3, 3):
                there = (row + r - 1, column + c - 1)
                step_s = (pace[row, column] + pace[there]) / 2 * 0.01 * math.hypot(r - 1, c - 1)
                if math.isfinite(step_s):
                    heapq.heappush(heap, (time_s + step_s, there))
    expected = np.full(pace.shape, np.inf)
    expected[tuple(np.array(list(times)).T)] = list(times.values())
    assert routes.times_s == pytest.approx(expected.ravel(), abs=1e-6)


@pytest.mark.parametrize("kind", [Floor.HOLE, None])
def test_paths_keep_the_wheels_off_holes_and_unknown_floor(kind):
    routes = pilot_in(situation(floors={(2, 0): kind})).routes()
    path_m = routes.path_to(routes.nodes_at(np.array([0.48, 0]))).points_m
    assert lengths(np.maximum(abs(path_m - [0.24, 0]) - 0.06, 0)).min() > 0.034


def test_a_swamp_grows_dearer_with_each_entry():
    pilot = pilot_in(situation(floors={(2, row): Floor.SWAMP for row in (-1, 0, 1)}))
    extra_s = []
    for entries in (0, 1, 5, 9):
        pilot.memory.entries.update(
            {(2, r): entries - pilot.memory.entries[2, r] for r in (-1, 0, 1)}
        )
        extra_s.append(time_to(pilot.routes(), 0.48, 0) - 0.48 / 0.1256)
    assert np.array(extra_s) / extra_s[0] * 4 + 1 == pytest.approx([5, 6, 10, 10], abs=0.01)


def test_a_viewpoint_is_on_the_targets_side_and_a_failed_one_is_not_repeated():
    wall = [line((x, -0.175), (x, 0.06)) for x in (0.175, 0.18, 0.185)]
    routes = pilot_in(situation(*wall)).routes()
    target, normal = np.array([[0.185, -0.06]]), np.array([[1.0, 0.0]])
    stance, tried = Stance(0.0, 0.1, (0.0, 0.5)), []
    for _ in range(2):
        (node,), _ = best_viewpoints(routes, target, normal, stance, tried)
        assert routes.positions_m[node][0] > 0.185
        tried.append(Attempt(target[0], routes.positions_m[node]))
    assert math.dist(tried[0].spot_m, tried[1].spot_m) >= 0.02
    assert best_viewpoints(routes, target, normal, stance, tried)[1][0] == np.inf


def test_neighbours_share_one_stop_and_a_likely_fake_is_left():
    tokens = [letter(1, 0.35), letter(2, 0.37), letter(3, 0.2, p_real=0.2)]
    history = play(situation(tokens=tokens), referee=pays)
    claims = [i for i, (_, command) in enumerate(history) if command.report]
    assert {history[i][1].report.id for i in claims} == {1, 2}
    for index in claims:
        now, command = history[index]
        assert now.pose.distance_to(command.report.position_m) <= 0.06
        assert history[index - 17][0].pose == now.pose  # still for more than a second
    assert len(claims) == 2
    assert history[claims[0]][0].pose == history[claims[1]][0].pose
    assert is_home(history[-1][0])


def test_a_report_that_the_referee_dropped_is_sent_again_but_not_for_ever():
    history = play(situation(tokens=[letter(1, 0.35)]))
    headings_rad = [now.pose.yaw_rad for now, command in history if command.report]
    assert len(headings_rad) == 4
    assert len(set(headings_rad)) == 3  # in case it is the stance that keeps it trembling


def test_a_doubtful_token_is_looked_at_from_the_side_and_then_reported_on_its_odds():
    token = letter(1, 0.24, p_real=0.6, wanted_view=View(0.04, 0.09, 0.6, 1.0))
    history = play(situation(tokens=[token]), referee=pays)
    claim = next(i for i, (_, command) in enumerate(history) if command.report)
    in_view = []
    for now, _ in history[:claim]:
        east_m, north_m = now.pose.to_map(np.array([0.03, 0])) - token.position_m
        slanted = 0.6 < abs(math.atan2(east_m, -north_m)) < 1.0
        aimed = abs(now.pose.bearing_to(token.position_m)) < 0.3
        in_view.append(slanted and aimed and math.hypot(east_m, north_m) < 0.09)
    assert any(in_view)


def test_a_checkpoint_is_visited():
    history = play(situation(floors={(4, 1): Floor.CHECKPOINT}))
    assert any(now.pose.x_m > 0.42 and now.pose.y_m > 0.06 for now, _ in history)


def test_a_lane_between_a_wall_and_a_hole_is_the_last_resort():
    """The lane is 75 mm wide: enough for the body on one side and a wheel on the other."""
    floors = {(2, 0): Floor.HOLE, (2, -1): Floor.HOLE, (4, 0): Floor.CHECKPOINT}
    now = situation(line((0.18, 0.135), (0.30, 0.135)), floors=floors)
    assert time_to(pilot_in(now).routes(), 0.48, 0) == np.inf
    track_m = np.array([now.pose.position_m for now, _ in play(now)])
    assert track_m[:, 0].max() > 0.42
    assert lengths(np.maximum(abs(track_m - [0.24, 0]) - 0.06, 0)).min() > 0.026


@pytest.mark.parametrize("clock", ["game_time_left_s", "real_time_left_s"])
def test_the_robot_comes_home_before_either_clock_ends(clock):
    end, _ = play(replace(situation(), **{clock: 40.0}), Patrol())[-1]
    assert is_home(end)
    assert 4 < getattr(end, clock) < 14


@pytest.mark.parametrize("left_s", range(20, 60, 2))
def test_the_robot_comes_home_in_time_from_a_swamp(left_s):
    def swamp_clock(before, command, after):
        factor = 10 if after.pose.x_m > 0.42 else 1
        return replace(after, game_time_left_s=before.game_time_left_s - factor * TICK_S)

    class WellWorn(Patrol):
        def explore(self, pilot):
            pilot.memory.entries.update(dict.fromkeys(swamps, 9))
            yield from super().explore(pilot)

    swamps = {(4, row): Floor.SWAMP for row in (-1, 0, 1)}
    now = replace(situation(floors=swamps), game_time_left_s=left_s)
    assert is_home(play(now, WellWorn(), swamp_clock)[-1][0])


def test_a_token_that_first_shows_on_the_way_home_is_claimed():
    def shows_late(before, command, after):
        if 0.3 > after.pose.x_m < before.pose.x_m:
            after = replace(after, maps=replace(after.maps, tokens=[letter(1, 0.35)]))
        return pays(before, command, after)

    end, _ = play(situation(floors={(4, 0): Floor.CHECKPOINT}), referee=shows_late)[-1]
    assert (end.score, is_home(end)) == (15, True)


def test_a_slow_computer_is_allowed_for():
    def slow(before, command, after):
        return replace(after, real_time_left_s=before.real_time_left_s - 4 * TICK_S)

    end, _ = play(replace(situation(), real_time_left_s=160.0), Patrol(), slow)[-1]
    assert is_home(end)
    assert end.real_time_left_s > 4


def test_an_unseen_obstacle_is_driven_round():
    def low_box(before, command, after):
        blocked = after.pose.distance_to(np.array([0.2, 0.0])) < 0.037 + 0.012
        return (
            replace(after, pose=after.pose._replace(x_m=before.pose.x_m, y_m=before.pose.y_m))
            if blocked
            else after
        )

    history = play(situation(floors={(4, 0): Floor.CHECKPOINT}), referee=low_box)
    assert max(now.pose.x_m for now, _ in history) > 0.42
    assert not any(command.lack_of_progress for _, command in history)
    assert is_home(history[-1][0])


class Charge(Strategy):
    def explore(self, pilot):
        while not pilot.now.lacks_of_progress:
            yield Command(speed_m_s=0.1)


def test_a_robot_that_cannot_move_asks_for_help_once():
    def glued(before, command, after):
        if command.lack_of_progress:
            return replace(after, pose=Pose(0, 0, math.pi / 2), lacks_of_progress=1)
        return replace(after, pose=before.pose) if before.pose.x_m > 0.15 else after

    history = play(situation(), Charge(), glued, max_s=20)
    assert any(command.speed_m_s < 0 for _, command in history)
    assert sum(command.lack_of_progress for _, command in history) == 1


def test_a_hole_that_no_sensor_named_is_entered_only_once():
    def hidden_hole(before, command, after):
        if max(abs(after.pose.position_m - [0.24, 0])) < 0.06:
            falls = after.lacks_of_progress + 1
            return replace(after, pose=Pose(0, 0, math.pi / 2), lacks_of_progress=falls)
        return after

    history = play(situation(floors={(4, 0): Floor.CHECKPOINT}), referee=hidden_hole)
    assert history[-1][0].lacks_of_progress == 1
    assert max(now.pose.x_m for now, _ in history) > 0.42


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("fastest", "choose points"),
        ("no_such_module:Mine", "No module named"),
        ("math:pi", "no Strategy called pi"),
        ("rescue_planner.erebus.strategies.base:Strategy", "explore"),
    ],
)
def test_a_wrong_strategy_is_explained(name, cause):
    with pytest.raises(InputError, match=cause):
        find_strategy(name)


def test_a_sign_that_reads_badly_is_claimed_last_but_no_phantom_or_part_of_another():
    view = View(0.02, 0.09, 0.0, 0.7)
    unread = [letter(1, 0.1, 0.2, view), letter(2, 0.42, 0.2, view), letter(4, 0.25, 0.1, view)]
    history = play(situation(tokens=[*unread, letter(3, 0.45)]), referee=pays)
    assert [command.report.id for _, command in history if command.report] == [3, 1]


def test_a_target_that_reads_badly_is_no_part_of_the_letter_beside_it():
    sunk = replace(letter(1, 0.42, 0.2, View(0.02, 0.09, 0.0, 0.7)), code="F", p_code=0.25)
    history = play(situation(tokens=[sunk, letter(2, 0.45)]), referee=pays)
    assert [command.report.id for _, command in history if command.report] == [2, 1]


def test_the_only_way_on_may_pass_a_tile_that_no_probe_can_get_at():
    hiding = [(0.15, -0.175), (0.15, -0.085), (0.33, -0.085), (0.33, -0.175)]
    facing = [(0.15, 0.175), (0.15, -0.002), (0.33, -0.002), (0.33, 0.175)]
    walls = [line(*ends) for block in (hiding, facing) for ends in pairwise(block)]
    now = situation(*walls, floors={(2, -1): None}, tokens=[letter(1, 0.48)])
    end, _ = play(now, referee=pays)[-1]
    assert (end.score, is_home(end)) == (15, True)
