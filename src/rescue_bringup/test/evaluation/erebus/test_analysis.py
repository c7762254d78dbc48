"""Token fates, losses and position error, from matches scripted against the referee."""

import math
import random
import struct
from dataclasses import replace

import numpy as np
import pytest

from rescue_bringup.evaluation.erebus import analysis
from rescue_bringup.paths import config_dir
from rescue_core.erebus.camera import cameras_of
from rescue_core.erebus.robot import load_design
from rescue_core.erebus.tokens import Token, View
from rescue_sim.erebus.referee import rules
from rescue_sim.erebus.referee.answer import answer_matrix
from rescue_sim.erebus.referee.referee import Referee
from rescue_sim.erebus.worlds.loader import load_world
from rescue_sim.erebus.worlds.solids import WALL_COLOUR, Box

STILL, MOVING = (0,) * 6, (1,) * 6
FULL_BONUS = 1.1 * 2.2


@pytest.fixture(scope="module")
def world():
    return load_world(config_dir() / "worlds/builtin.wbt")


def visit(referee, place_xz, *packets):
    position = (place_xz[0], -0.03, place_xz[1])
    referee.step(position, MOVING)
    for _ in range(64):
        referee.step(position, STILL)
    for packet in packets:
        referee.send(packet)
        referee.step(position, STILL)


def report(referee, token, code):
    x, _, z = token.position
    stand = np.add((x, z), np.multiply(token.normal_xz, 0.005))
    visit(referee, stand, struct.pack("i i c", round(100 * x), round(100 * z), code.encode()))


def other_code(token):
    return next(code for code in ("HS" if token.kind == "letter" else "FP") if code != token.code)


def play(world, codes=None, checkpoints=None, ending=(b"M", b"E"), end_xz=None):
    """A perfect match, but for the reports in `codes`; None there skips a token."""
    referee, matrix = Referee(world), answer_matrix(world)
    for token in world.tokens:
        if code := (codes or {}).get(token, token.code):
            report(referee, token, code)
    for zone in world.checkpoints[:checkpoints]:
        visit(referee, zone.centre_xz)
    cells = ",".join(cell for row in matrix for cell in row).encode()
    the_map = struct.pack("2i", len(matrix), len(matrix[0])) + cells
    visit(referee, end_xz or world.start_zone.centre_xz, the_map, *ending)
    return referee


def fates(referee, beliefs=()):
    return [token["fate"] for token in analysis.token_fates(referee, beliefs)]


def losses(referee):
    lost = analysis.losses(referee, fates(referee))
    return {cause: points for cause, points in lost.items() if points}


def belief(token, p_real=0.9, turn_rad=0.0):
    facing_rad = math.atan2(-token.normal_xz[1], token.normal_xz[0]) + turn_rad
    return Token(1, token.position[0], -token.position[2], facing_rad, token.code, p_real, 1.0)


def test_a_perfect_match_loses_nothing(world):
    referee = play(world)
    assert referee.result()["score"] == rules.max_score(world)
    assert losses(referee) == {}


def test_each_mistake_is_charged_to_its_cause(world):
    letter = next(
        t
        for t in world.tokens
        if (t.kind, t.worth, world.tile_at(*t.position[::2]).area) == ("letter", 15, 4)
    )
    best = rules.max_score(world)
    for referee, expected in (
        (play(world, {letter: None}), {"not_reached": 50 * FULL_BONUS}),
        (play(world, {letter: other_code(letter)}), {"misread": 20 * FULL_BONUS}),
        (play(world, ending=(b"E",)), {"map": best * 1.2 / 2.2}),
        (play(world, end_xz=world.checkpoints[0].centre_xz), {"exit": best / 11}),
        (play(world, ending=(b"M", struct.pack("i i c", 999, 0, b"H"), b"E")), {"penalty": 12.1}),
    ):
        assert losses(referee) == pytest.approx(expected, abs=0.02)


def test_losses_always_add_up(world):
    rng = random.Random(0)
    for _ in range(15):
        codes = {t: rng.choice([None, t.code, other_code(t), "F"]) for t in world.tokens}
        ending = (*rng.sample([b"M", b"L", b"G"], 2), b"E")
        referee = play(world, codes, rng.randrange(4), ending)
        lost = losses(referee)
        assert sum(lost.values()) == pytest.approx(rules.max_score(world) - referee.score)
        assert min(lost.values()) > 0


def test_the_robots_own_list_tells_unseen_from_misread(world):
    token = world.tokens[0]
    referee = Referee(world)
    visit(referee, np.add(token.position[::2], np.multiply(token.normal_xz, 0.05)), b"E")
    assert fates(referee, beliefs=None)[0] == "passed_by"
    assert set(fates(referee, beliefs=None)) == {"passed_by", "not_reached"}
    assert fates(referee, [belief(token)])[0] == "unreported"
    assert fates(referee, [belief(token, p_real=0.1)])[0] == "rejected"
    glimpsed = replace(belief(token, p_real=0.1), wanted_view=View(0.05, 0.1, 0.0, 0.5))
    assert fates(referee, [glimpsed])[0] == "unreported"
    assert fates(referee, [belief(token, turn_rad=math.pi)])[0] == "unseen"


@pytest.mark.parametrize(
    ("is_walled_off", "yaw_deg", "fate"),
    [(False, 0, "unseen"), (True, 0, "hidden"), (False, 180, "hidden")],
)
def test_only_a_token_that_a_camera_saw_is_a_fault_of_detecting(
    world, is_walled_off, yaw_deg, fate
):
    token = replace(world.tokens[0], position=(0, 0, -0.12), rotation=np.diag([-1, 1, -1]))
    wall = Box(surface="wall", colour=WALL_COLOUR, centre=(0, 0, -0.06), size_m=(0.12, 0.06, 0.01))
    referee = Referee(replace(world, tokens=(token,), solids=(wall,) * is_walled_off))
    referee.step((0, -0.03, 0), MOVING, math.radians(yaw_deg))
    camera = cameras_of(load_design(config_dir() / "robots/erebus.json"))[0]
    ahead = replace(camera, rotation=np.array([[0, 0, 1], [-1, 0, 0], [0, -1, 0]]))
    assert analysis.token_fates(referee, [], [ahead])[0]["fate"] == fate


@pytest.mark.parametrize("is_map_sent", [False, True])
def test_a_score_of_zero_shows_the_missing_bonuses_and_the_penalties_as_given(world, is_map_sent):
    ending = (b"L", b"L", b"L", b"L", *[b"M"] * is_map_sent, b"E")
    referee = play(world, dict.fromkeys(world.tokens), 1, ending)
    lost, best = losses(referee), rules.max_score(world)
    assert referee.score == 0
    assert lost["penalty"] == rules.checkpoint_points(world, world.checkpoints[0])
    assert lost["exit"] == pytest.approx(best / 11 if is_map_sent else best / 24.2, abs=0.02)
    assert is_map_sent or lost["map"] == pytest.approx(best * 1.2 / 2.2, abs=0.02)


def test_tokens_never_approached_in_a_full_match_are_out_of_time(world):
    referee, token = Referee(world), world.tokens[0]
    x, z = np.add(token.position[::2], np.multiply(token.normal_xz, 0.05))
    while not referee.ended:
        referee.step((x, -0.03, z), MOVING)
    assert fates(referee)[0] == "unseen"
    assert fates(referee).count("out_of_time") > len(world.tokens) / 2
    assert fates(referee, [belief(token)])[0] == "out_of_time"


def test_position_error_counts_only_while_driving(world):
    referee, poses = Referee(world), []
    for step in range(400):
        z = 0.1 * 0.016 * min(step, 100)
        referee.step((0.0, -0.03, z), MOVING)
        poses.append((0.016 * step, 0.003 if step <= 100 else 0.5, -z - 0.004, 0.0))
    assert analysis.position_error_p95_m(referee, np.array(poses)) == 0.005
    assert analysis.position_error_p95_m(referee, np.array(poses[200:])) is None


@pytest.mark.parametrize("is_map_sent", [False, True])
def test_a_flat_battery_is_a_cause_of_its_own(is_map_sent):
    world = load_world(config_dir() / "worlds/builtin.wbt", 2027)
    referee = play(world, checkpoints=0, ending=[b"M"] * is_map_sent)
    referee.battery.percent = 0.01
    referee.step((world.start.x, -0.03, world.start.z), MOVING, 0.0, (6.28, 6.28))
    assert losses(referee) == {"battery": round(rules.max_score(world) - referee.score, 2)}


@pytest.mark.parametrize(("percent", "fate"), [(60.0, "unreported"), (8.0, "low_charge")])
def test_a_token_left_for_lack_of_charge_was_not_mishandled(percent, fate):
    world = load_world(config_dir() / "worlds/builtin.wbt", 2027)
    referee = play(world, dict.fromkeys(world.tokens), checkpoints=0)
    referee.battery.percent = percent
    assert fates(referee, [belief(world.tokens[0])])[0] == fate
