"""Short runs of the Maze's picture benchmarks, against the signs that were printed."""

from itertools import islice
from random import Random

import pytest

from rescue_bringup.benchmarks.detection import smileys, walls
from rescue_bringup.benchmarks.detection.results import labels_of
from rescue_perception.detection import MOODS
from rescue_perception.detector import Detector
from rescue_perception.training.faces import FaceStyle, draw_face


@pytest.mark.parametrize("year", [2026, 2027])
@pytest.mark.parametrize("tilted", [False, True])
def test_signs_on_a_simulated_wall_give_their_kits(year, tilted):
    detector = Detector("maze", season=year)
    for sign, frames in islice(walls.passes(year, False, tilted, seed=0), 16):
        assert walls.verdict_on(frames, detector) == sign.kits, sign.symbol


def test_faces_with_no_outline_are_read():
    detector, random = Detector("maze", season=2027), Random(0)

    def bare(mood, wall, random):
        return [
            (
                draw_face(mood, FaceStyle("none", "dash", "bracket"), random).ink,
                (wall < 128) * 255.0,
            )
        ]

    moods = MOODS * 40
    found = [labels_of(detector.detect(smileys.frame_of(mood, bare, random))) for mood in moods]
    assert sum(map(str.__ne__, found, moods)) <= 2
