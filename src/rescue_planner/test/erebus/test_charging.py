"""The planner with a battery. The room is small, so the drain is many times Erebus's."""

from dataclasses import replace

import numpy as np
import pytest
from drawn_room import TICK_S, Patrol, is_home, letter, line, pays, pilot_in, play, situation

from rescue_core.erebus.floor import Floor
from rescue_core.erebus.rules import BatteryRules
from rescue_core.geometry import lengths
from rescue_planner.erebus.battery import Battery
from rescue_planner.erebus.search.area_4 import nodes_in_area_4
from rescue_planner.erebus.strategies.registry import find_strategy


class Referee:
    """Erebus 27's battery, from its rules. `working` holds the tiles that give charge."""

    def __init__(self, percent_per_m, working=(), wait_s=5.0, idle_percent_per_s=0.0):
        self.percent_per_m, self.idle_percent_per_s = percent_per_m, idle_percent_per_s
        self.working, self.wait_s = working, wait_s
        self.still_s, self.recharges = 0.0, []

    def __call__(self, before, command, after):
        rolled_m = max(abs(command.speed_m_s), 0.026 * abs(command.turn_rad_s)) * TICK_S
        percent = before.battery_percent - self.percent_per_m * rolled_m
        percent -= self.idle_percent_per_s * TICK_S
        assert percent > 0, "the battery is flat"
        tile = tuple(np.rint(after.pose.position_m / 0.12).astype(int).tolist())
        was_due = self.still_s >= self.wait_s
        self.still_s = 0.0 if rolled_m else self.still_s + TICK_S
        assert self.still_s < 20, "a lack of progress"
        if tile in self.working and self.still_s >= self.wait_s and not was_due:
            self.recharges.append(tile)
            percent = 100.0
        return replace(pays(before, command, after), battery_percent=percent)


def room(*contacts, percent=100.0, walls=(), tokens=(), floors=None):
    floors = dict.fromkeys(contacts, Floor.CONTACT) | (floors or {})
    return replace(situation(*walls, floors=floors, tokens=tokens), battery_percent=percent)


@pytest.mark.parametrize(("per_m", "swamp", "idle"), [(9.95, 5, 0), (20, 2, 0), (5, 8, 0.3)])
def test_the_drain_is_measured_from_rounded_and_late_replies(per_m, swamp, idle):
    battery, levels = Battery(BatteryRules(), 100.0, 0.0), [100.0, 100.0]
    speeds_m_s = np.tile([0.125, 0.0, 0.06], 4).repeat(30)
    for tick, speed_m_s in enumerate(speeds_m_s, start=1):
        on_swamp = 150 < tick < 220
        drop = per_m * speed_m_s * (swamp if on_swamp else 1) + idle
        levels.append(levels[-1] - drop * TICK_S)
        battery.observe(round(levels[-2], 2), tick * TICK_S, speed_m_s, on_swamp)
    assert (battery.percent_per_m, battery.swamp_factor) == pytest.approx((per_m, swamp), rel=0.15)
    assert battery.idle_percent_per_s == pytest.approx(idle, abs=0.08)


def test_weighted_lengths_agree_with_walking_each_path():
    now = room(walls=[line((0.18, -0.175), (0.18, 0.06))])
    routes = pilot_in(now).routes()
    weights = np.random.default_rng(0).uniform(1, 5, routes.costmap.pace_s_m.shape)
    found_m = routes.weighted_lengths_m(weights)
    assert (np.isfinite(found_m) == np.isfinite(routes.times_s)).all()
    for node in np.flatnonzero(np.isfinite(routes.times_s))[::37]:
        points_m = routes.path_to(node).points_m
        steps_m = lengths(np.diff(points_m, axis=0))
        expected_m = steps_m @ weights.ravel()[routes.nodes_at(points_m[1:])]
        assert found_m[node] == pytest.approx(expected_m, rel=0.02)


def test_a_swamp_is_priced_in_charge_and_standing_on_it_is_free():
    swamps = {(2, row): Floor.SWAMP for row in (-1, 0, 1)}
    pilot = pilot_in(room(floors=swamps))
    pilot.memory.entries.update(dict.fromkeys(swamps, 9))  # 2026 would charge for these
    routes = pilot.routes()
    beyond, inside = routes.nodes_at(np.array([[0.48, 0], [0.24, 0]]))
    weighted_m = routes.weighted_lengths_m(routes.costmap.clock_factors)[beyond]
    assert weighted_m == pytest.approx(0.48 + 4 * 0.12, abs=0.13)  # it keeps a node clear of one
    assert routes.costmap.stop_times_s(inside, 1.0) == 1.0


@pytest.mark.parametrize(
    "settings", [{}, {"wait_s": 10.0}, {"idle_percent_per_s": 1.0}], ids=["usual", "slow", "idle"]
)
def test_any_strategy_is_recharged_and_brought_home(settings):
    referee = Referee(40, working=[(2, 0)], **settings)

    def scores_by_moving(before, command, after):
        return replace(referee(before, command, after), score=after.time_s // 10)

    history = play(replace(room((2, 0)), game_time_left_s=90.0), Patrol(), scores_by_moving)
    assert len(referee.recharges) >= 2
    assert is_home(history[-1][0])
    assert history[-1][0].game_time_left_s > 4


def test_a_strategy_that_gains_nothing_is_not_recharged_for_ever():
    referee = Referee(40, working=[(2, 0)])
    assert is_home(play(room((2, 0)), Patrol(), referee)[-1][0])
    assert len(referee.recharges) <= 3


@pytest.mark.parametrize("name", ["points", "wall-follow", "minitile"])
def test_a_token_beyond_the_charge_is_reached_by_way_of_a_contact_tile(name):
    referee = Referee(9.95, working=[(1, -1)])
    now = room((1, -1), percent=9.0, tokens=[letter(1, 0.48)])
    end, _ = play(now, find_strategy(name)(), referee, max_s=200)[-1]
    assert (end.score, referee.recharges[0], is_home(end)) == (15, (1, -1), True)


def test_a_token_is_claimed_during_the_wait():
    referee = Referee(9.95, working=[(2, 1)])
    tokens = [letter(1, 0.24), letter(2, 0.48)]
    history = play(room((2, 1), percent=20.0, tokens=tokens), referee=referee)
    claim = next(now for now, command in history if command.report)
    full = next(now for now, _ in history if now.battery_percent == 100)
    assert claim.pose == full.pose
    assert full.time_s - claim.time_s < 5


def test_a_nearly_full_battery_is_not_worth_a_stop():
    referee = Referee(9.95, working=[(2, 0)])
    end, _ = play(room((2, 0), tokens=[letter(1, 0.48)]), referee=referee)[-1]
    assert (end.score, referee.recharges) == (15, [])


def test_a_cyan_tile_that_gives_nothing_is_given_up():
    referee = Referee(9.95, working=[(3, -1)])
    now = room((1, 0), (3, -1), percent=14.0, tokens=[letter(1, 0.48)])
    end, _ = play(now, referee=referee)[-1]
    assert (end.score, referee.recharges, is_home(end)) == (15, [(3, -1)], True)


@pytest.mark.parametrize(
    ("tiles_seen", "chance", "drain", "comes_home"),
    [
        (0, 0.99, 1, False),
        (40, 0.8, 1, True),
        (40, 0.8, 2, False),
        (60, 0.8, 2, True),
        (60, 1.0, 1, False),
        (0, 0.0, 2, True),
        (0, 0.8, 2, False),
        (100, 0.8, 2, True),
        (60, 1.0, 2, False),
    ],
)
def test_the_point_of_return_is_passed_only_while_a_contact_tile_is_likely(
    tiles_seen, chance, drain, comes_home
):
    seen = {(column, 9): Floor.PLAIN for column in range(tiles_seen)}
    far_wall = line((0.54, -0.54), (0.6, -0.54))  # so the field has about 110 tiles
    now = room(percent=20.0 * drain, floors=seen, walls=[far_wall])
    end, _ = play(now, Patrol(), Referee(10 * drain), contact_chance=chance)[-1]
    assert end.battery_percent > 0.5  # enough to send the map
    assert (end.battery_percent > 2 and is_home(end)) == comes_home


def test_area_4_lies_between_its_two_passages():
    walls = [
        line((x_m, side * 0.055), (x_m, side * 0.175)) for x_m in (0.12, 0.36) for side in (1, -1)
    ]
    floors = {(1, 0): Floor.PASSAGE_1_4, (3, 0): Floor.PASSAGE_3_4}
    pilot = pilot_in(room(walls=walls, floors=floors))
    clearance = pilot.routes().costmap.clearance
    inside = nodes_in_area_4(clearance, pilot.memory)
    places_m = np.array([[0.0, 0.1], [0.24, 0.1], [0.48, 0.1]])
    assert inside[clearance.frame.cells_at(places_m)].tolist() == [False, True, False]


@pytest.mark.parametrize(("percent", "order"), [(None, [1, 2]), (100.0, [2, 1])])
def test_with_a_battery_area_4_is_served_first(percent, order):
    walls = [line((0.24, side * 0.055), (0.24, side * 0.175)) for side in (1, -1)]
    tokens, floors = [letter(1, 0.0), letter(2, 0.48)], {(2, 0): Floor.PASSAGE_1_4}
    now = room((1, -1), percent=percent, walls=walls, tokens=tokens, floors=floors)
    history = play(now, referee=pays)
    assert [command.report.id for _, command in history if command.report] == order


def test_a_token_that_no_route_comes_near_enough_to_is_reached_nose_first():
    """Routes keep the centre 37 mm from the wall, which is over 60 mm from this token."""
    token = replace(letter(1, 0.24), y_m=0.198)
    history = play(room(tokens=[token]), referee=pays)
    (claim,) = (now for now, command in history if command.report)
    assert claim.pose.distance_to(token.position_m) < 0.06
