"""The OpenMV script's target reader, with OpenCV in place of the module's firmware."""

import runpy
import sys
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import MagicMock

import cv2
import numpy as np
import pytest

SCRIPT = Path(__file__).parents[3] / "rescue_drivers/openmv/main.py"
VALUES = {"K": -2, "R": -1, "Y": 0, "G": 1, "B": 2}
VIVID = {"K": (20, 20, 20), "R": (238, 0, 0), "Y": (255, 255, 0), "G": (0, 176, 80)}
VIVID["B"] = (0, 176, 240)
DULL = {"K": (92, 81, 66), "R": (228, 114, 111), "Y": (255, 239, 144), "G": (108, 157, 100)}
DULL["B"] = (170, 216, 245)


def lab_of(rgb):
    return cv2.cvtColor(np.array(rgb, np.float32, ndmin=3) / 255, cv2.COLOR_RGB2Lab)


@pytest.fixture
def script(monkeypatch):
    for name in ("csi", "machine", "ml", "ml.postprocessing", "ml.postprocessing.edgeimpulse"):
        monkeypatch.setitem(sys.modules, name, MagicMock())
    image = SimpleNamespace(rgb_to_lab=lambda rgb: lab_of(rgb)[0, 0].tolist())
    monkeypatch.setitem(sys.modules, "image", image)
    return SimpleNamespace(**runpy.run_path(str(SCRIPT)))


class Picture:
    """As in the firmware, circles come from edges in grey, and blobs from ranges in LAB."""

    def __init__(self, print_rgb):
        self._rgb = (cv2.GaussianBlur(print_rgb, (0, 0), 1) * 0.75).astype(np.uint8)

    def get_pixel(self, at):
        return tuple(self._rgb[at[1], at[0]].tolist())

    def find_circles(self, r_min, **_):
        grey = cv2.cvtColor(self._rgb, cv2.COLOR_RGB2GRAY)[130, 100:].astype(int)
        return [
            (100, 130, r)
            for r in (12, 24, 36, 48, 60)
            if r >= r_min and abs(grey[r + 4] - grey[r - 4]) > 50
        ]

    def find_blobs(self, thresholds, pixels_threshold):
        lab, blobs = lab_of(self._rgb), []
        for limits in thresholds:
            inside = cv2.inRange(lab, limits[::2], limits[1::2])
            stats = cv2.connectedComponentsWithStats(inside)[2][1:].tolist()
            blobs += [blob for blob in stats if blob[4] >= pixels_threshold]
        return blobs


@pytest.mark.parametrize("inks", [VIVID, DULL])
@pytest.mark.parametrize("rings", ["YYYYY", "YYYYB", "YKGBY", "YYKBB", "BBBKK", "KRYGB", "GGRRG"])
def test_pale_rims_and_equal_neighbours_are_read(script, inks, rings):
    pixels = np.full((240, 240, 3), 255, np.uint8)
    for index, ring in enumerate(rings):
        cv2.circle(pixels, (100, 130), 60 - 12 * index, inks[ring], cv2.FILLED)
    (view,) = script.find_targets(Picture(pixels))
    assert view[0] == sum(VALUES[ring] for ring in rings)
    assert view[3:] == pytest.approx((100, 130, 120), abs=4)


@pytest.mark.parametrize("roll_deg", range(0, 90, 9))
def test_a_yellow_square_is_no_target(script, roll_deg):
    corners = cv2.boxPoints(((120, 120), (100, 100), roll_deg)).astype(np.int32)
    pixels = cv2.fillConvexPoly(np.full((240, 240, 3), 255, np.uint8), corners, VIVID["Y"])
    assert [view[0] for view in script.find_targets(Picture(pixels))] == [script.UNREAD]
