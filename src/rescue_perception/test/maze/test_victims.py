import cv2
import numpy as np
import pytest

from rescue_core.maze.views import FAKE, UNREAD
from rescue_perception.detector import Detector
from rescue_perception.maze.victims import is_blank, read_victims

INKS = {
    "K": (20, 20, 20),
    "R": (0, 0, 200),
    "Y": (0, 215, 215),
    "G": (70, 150, 0),
    "B": (200, 150, 0),
}


def wall(rings=""):
    """A lit wall that darkens to one side, with a 52 px target left of its middle."""
    frame = np.broadcast_to(np.linspace(170, 215, 160)[:, None], (120, 160, 3))
    frame = np.clip(frame + np.random.default_rng(0).normal(0, 3, frame.shape), 0, 255)
    frame = frame.astype(np.uint8)
    for index, ring in enumerate(rings):
        cv2.circle(frame, (50, 60), 25 - 5 * index, INKS[ring], -1, cv2.LINE_AA)
    return frame


def test_a_target_seen_edge_on_is_noticed_but_not_believed():
    narrow = cv2.resize(wall("YYYGG"), (72, 120), interpolation=cv2.INTER_AREA)
    frame = cv2.copyMakeBorder(narrow, 0, 0, 44, 44, cv2.BORDER_REPLICATE)
    assert [view.kits for view in read_victims(Detector("maze"), frame)] == [UNREAD]


def test_only_a_bare_wall_is_passed_over():
    assert is_blank(wall())
    assert not is_blank(wall("YYYYY"))


@pytest.mark.parametrize("shift_px", [-55, 55])
def test_a_pitched_camera_finds_a_target_high_or_low_in_its_picture(shift_px):
    frame = cv2.copyMakeBorder(
        wall("KBYYG"), 60 + shift_px, 60 - shift_px, 0, 0, cv2.BORDER_REPLICATE
    )
    assert [view.kits for view in read_victims(Detector("maze"), frame)] == [1]


@pytest.mark.parametrize(
    ("rings", "kits"), [("RYGYB", 2), ("KBYYG", 1), ("YYYYY", 0), ("BBYGR", FAKE)]
)
def test_a_targets_sum_gives_its_kits_and_its_place(rings, kits):
    (view,) = read_victims(Detector("maze"), wall(rings))
    assert (view.kits, view.is_target) == (kits, True)
    assert (view.x_px, view.y_px, view.size_px) == pytest.approx((50.5, 60.5, 52), abs=2)
