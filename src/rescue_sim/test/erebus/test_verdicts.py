"""The reason that the referee gives for each report."""

import struct

import pytest

from rescue_sim.erebus.referee.referee import Referee


def verdicts(world, robot_z, *reports, still_steps=70):
    referee = Referee(world)
    for x_cm, z_cm, code in reports:
        for _ in range(still_steps):
            referee.step((0, 0, robot_z), (0,) * 6)
        referee.send(struct.pack("<iic", x_cm, z_cm, code.encode()))
        referee.step((0, 0, robot_z), (0,) * 6)
    return referee.verdicts


@pytest.mark.parametrize(
    ("robot_z", "report", "reason", "words"),
    [
        (0.0, (0, -5, "H"), "scored", "is of type H"),
        (0.0, (0, -5, "S"), "wrong_type", "is of type H, not 'S'"),
        (0.0, (0, -5, "F"), "wrong_type", "is of type H, not 'F'"),
        (
            0.0,
            (0, 10, "H"),
            "too_far",
            "The reported place is 15.0 cm from phi (letter phi), which is 6.0 cm more",
        ),
        (
            0.07,
            (0, -5, "H"),
            "too_far",
            "The robot is 12.0 cm from phi (letter phi), which is 3.0 cm more",
        ),
        (0.0, (500, 0, "H"), "too_far", "centimetres?"),
        (-0.1, (0, -5, "H"), "wrong_side", "behind phi"),
        (-0.25, (0, -30, "H"), "fake", "psi (letter psi) is a fake"),
    ],
)
def test_each_reason(shop, robot_z, report, reason, words):
    world = shop.world(shop.sign("phi", 0.05), shop.sign("psi", 0.3, real=False))
    (verdict,) = verdicts(world, robot_z, report)
    assert verdict.reason == reason and words in verdict.detail
    assert (verdict.points > 0) == (report[2] in "HS" and reason in ("scored", "wrong_type"))


def test_a_second_report_and_one_sent_too_soon(shop):
    world, report = shop.world(shop.sign("phi", 0.05)), (0, -5, "H")
    second = verdicts(world, 0.0, report, report)[1]
    assert (second.reason, second.points) == ("already_scored", -5)
    (early,) = verdicts(world, 0.0, report, still_steps=25)
    assert early.reason == "not_still" and "0.40 s" in early.detail
