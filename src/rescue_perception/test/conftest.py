"""Pictures for the detector's tests, drawn without the fonts or the code that training uses."""

import cv2
import numpy as np
import pytest

EREBUS_BGR = {
    "K": (0, 0, 0),
    "R": (0, 0, 207),
    "Y": (0, 207, 207),
    "G": (0, 207, 0),
    "B": (207, 0, 0),
}


def _strokes(letter):
    def arc(x, y, across, down, first_deg, last_deg):
        return cv2.ellipse2Poly((x, y), (across, down), 0, first_deg, last_deg, 5)

    stem = [(100, 20), (100, 180)]
    return {
        "Φ": [arc(100, 100, 72, 52, 0, 360), stem],
        "Ψ": [[(166, 20), *arc(100, 70, 66, 62, 0, 180), (34, 20)], stem],
        "Ω": [[(26, 174), (76, 174), *arc(100, 94, 68, 70, 112, 428), (124, 174), (174, 174)]],
        "O": [arc(100, 100, 68, 76, 0, 360)],
        "H": [[(40, 20), (40, 180)], [(160, 20), (160, 180)], [(40, 98), (160, 98)]],
        "U": [[(160, 20), *arc(100, 120, 60, 58, 0, 180), (40, 20)]],
        "X": [[(40, 20), (160, 180)], [(160, 20), (40, 180)]],
    }[letter]


@pytest.fixture(scope="session")
def draw_letter():
    def draw(letter, size=(320, 240), centre=(150, 110), card_px=90, roll_deg=0, **colours):
        card = np.full((200, 200, 3), 207, np.uint8)
        strokes = [np.array(stroke, np.int32) for stroke in _strokes(letter)]
        cv2.polylines(card, strokes, False, colours.get("ink", (10, 10, 10)), 19, cv2.LINE_AA)
        place = cv2.getRotationMatrix2D((100, 100), roll_deg, 4 * card_px / 200)
        place[:, 2] += 4 * np.array(centre) - 100
        wall = colours.get("wall", (200, 200, 200))
        large = cv2.warpAffine(card, place, (4 * size[0], 4 * size[1]), borderValue=wall)
        return cv2.resize(large, size, interpolation=cv2.INTER_AREA)

    return draw


@pytest.fixture(scope="session")
def draw_target():
    def draw(rings, wall, size=(64, 64), centre=(32, 32), radius_px=16, slant=0.0, inks=EREBUS_BGR):
        """Cast each pixel's ray at a disc turned by `slant` radians, three radii away."""
        rows, columns = np.mgrid[: size[1], : size[0]] + 0.5
        right, down = ((columns - centre[0]) / radius_px, (rows - centre[1]) / radius_px)
        across = right / np.maximum(np.cos(slant) - right * np.sin(slant) / 3, 1e-6)
        radius = np.hypot(across, down * (1 + across * np.sin(slant) / 3))
        colours = np.array([*(inks[ring] for ring in reversed(rings)), wall], np.uint8)
        return colours[np.minimum(5 * radius, 5).astype(int)]

    return draw
