import cv2
import numpy as np
import pytest

from rescue_core.errors import InputError
from rescue_perception.annotate import annotate
from rescue_perception.detection import Box
from rescue_perception.detector import Detector
from rescue_perception.leagues import LEAGUES
from rescue_perception.letters import heat_map, window
from rescue_perception.letters.names import ascii_name, letter_named
from rescue_perception.letters.onnx_file import OnnxFile
from rescue_perception.letters.pyramid import Pyramid

TEAL = (139, 127, 61)


@pytest.fixture(scope="module", params=["fomo", "zones"])
def maze(request):
    return Detector("maze", request.param)


@pytest.fixture(scope="module")
def simulation():
    return Detector("simulation")


@pytest.mark.parametrize("letter", "ΦΨΩ")
@pytest.mark.parametrize("roll_deg", [0, 37, 90, 200, 305])
def test_maze_letters_at_any_roll(maze, draw_letter, letter, roll_deg):
    (token,) = maze.detect(draw_letter(letter, roll_deg=roll_deg))
    assert (token.kind, token.label, token.cut) == ("letter", letter, False)
    assert token.centre_px == pytest.approx((150, 110), abs=15)
    assert sum(token.probabilities.values()) == pytest.approx(1)


@pytest.mark.parametrize("card_px", [36, 50, 70, 100, 140, 200])
@pytest.mark.parametrize("enlargement", [1, 6])
def test_place_and_size_are_in_the_frames_own_pixels(draw_letter, card_px, enlargement):
    image = draw_letter("Φ", card_px=card_px, centre=(170, 120))
    (token,) = Detector("maze").detect(cv2.resize(image, None, fx=enlargement, fy=enlargement))
    assert np.divide(token.centre_px, enlargement) == pytest.approx((170, 120), abs=card_px / 12)
    assert token.size_px[1] / enlargement == pytest.approx(0.89 * card_px, rel=0.15)


@pytest.mark.parametrize("letter", "OHUX")
@pytest.mark.parametrize("roll_deg", [0, 120, 180])
def test_other_letters_are_rejected(simulation, draw_letter, letter, roll_deg):
    assert Detector("maze").detect(draw_letter(letter, roll_deg=roll_deg)) == []
    frame = draw_letter(letter, (64, 40), (30, 20), 22, roll_deg, wall=TEAL)
    assert simulation.detect(frame) == []


@pytest.mark.parametrize("ink", [(30, 30, 190), (170, 60, 20), (40, 120, 20)])
def test_a_coloured_maze_letter_is_a_fake(maze, draw_letter, ink):
    assert maze.detect(draw_letter("Ψ", ink=ink)) == []


@pytest.mark.parametrize("letter", "ΦΨΩ")
@pytest.mark.parametrize("card_px", [36, 90, 180])
def test_a_faint_letter_on_rough_paint(draw_letter, letter, card_px):
    paint = cv2.GaussianBlur(np.random.default_rng(0).normal(1, 0.2, (240, 320)), (0, 0), 1.5)
    frame = draw_letter(letter, card_px=card_px, roll_deg=20, ink=(130, 130, 130))
    frame = (frame * paint[..., None]).clip(0, 255).astype(np.uint8)
    assert [token.label for token in Detector("maze").detect(frame)] == [letter]


def test_a_part_that_looks_like_another_letter_does_not_hide_the_whole(draw_letter, monkeypatch):
    def gullible(_, windows):
        """Take ink that runs out of the window for a likely Ψ, and any other for a sure Φ."""
        rims = windows.copy()
        rims[..., 2:-2, 2:-2] = 0
        cells = np.zeros((len(windows), 8, 1, 1), np.float32)
        cells[:, :2, 0, 0] = [(0, 3) if rim.max() > 0.4 else (9, 0) for rim in rims]
        return cells

    frame, detector = draw_letter("Φ", centre=(160, 120), card_px=120), Detector("maze")
    monkeypatch.setattr(OnnxFile, "run", gullible)
    lower_part, whole = Box(160, 138, 98, 70), Box(160, 120, 98, 107)
    for places, label in (([lower_part], "Ψ"), ([lower_part, whole], "Φ")):
        monkeypatch.setattr(heat_map, "likely_places", lambda *_, places=places: places)
        assert [token.label for token in detector.detect(frame)] == [label]


@pytest.mark.parametrize("size", [(320, 240), (333, 251)])
@pytest.mark.parametrize("view_px", [30, 70, 150, 280])
def test_a_view_from_the_pyramid_matches_one_from_the_frame(draw_letter, size, view_px):
    grey = draw_letter("Ψ", size, (200, 130), 0.8 * view_px, 30)[..., 0].copy()
    view = Box(200, 130, view_px, 1.1 * view_px)
    shifted = Box(200 + view_px / window.WINDOW_PX, 130, view_px, 1.1 * view_px)
    exact = window.cut_out(grey, view)
    one_pixel_off = np.abs(window.cut_out(grey, shifted) - exact).mean()
    assert np.abs(Pyramid(grey).cut_out(view) - exact).mean() < 0.6 * one_pixel_off


def test_two_letters_in_one_frame(simulation, draw_letter):
    frame = np.hstack([draw_letter(letter, (32, 40), (16, 20), 18, wall=TEAL) for letter in "ΨΩ"])
    found = sorted(simulation.detect(frame), key=lambda token: token.centre_px)
    assert [token.label for token in found] == ["Ψ", "Ω"]


@pytest.mark.parametrize("letter", "ΦΨΩ")
@pytest.mark.parametrize("card_px", [22, 30, 40])
def test_a_patch_enlarged_from_a_slanted_view(simulation, draw_letter, letter, card_px):
    patch = draw_letter(letter, (48, 48), (26, 23), card_px, 25, wall=TEAL)
    seen = cv2.resize(patch, (48 * 13 // card_px, 48 * 22 // card_px), interpolation=cv2.INTER_AREA)
    token = simulation.read_letter(cv2.resize(seen, (48, 48)))
    assert token.probabilities[letter] > 0.5


def test_what_lies_under_the_mask_is_ignored(simulation, draw_letter):
    patch = draw_letter("Φ", (48, 48), (24, 24), 30, wall=TEAL)
    valid = np.ones((48, 48), bool)
    valid[:, 33:] = False
    for level in (0, 255):
        patch[~valid] = level
        token = simulation.read_letter(patch, valid)
        assert (token.label, token.scores, token.cut) == ("Φ", True, True)


def test_a_blank_patch_is_none(simulation):
    assert simulation.read_letter(np.full((48, 48, 3), TEAL, np.uint8)).probabilities["none"] > 0.95


def test_grey_and_bgra_frames_read_the_same(simulation, draw_letter):
    frame = draw_letter("Ω", (64, 40), (30, 20), 20, wall=TEAL)
    for conversion in (cv2.COLOR_BGR2GRAY, cv2.COLOR_BGR2BGRA):
        assert [t.label for t in simulation.detect(cv2.cvtColor(frame, conversion))] == ["Ω"]


@pytest.mark.parametrize("league", LEAGUES)
@pytest.mark.parametrize("reader", ["fomo", "zones"])
def test_frames_of_any_shape_get_an_answer(league, reader):
    detector, random = Detector(league, reader), np.random.default_rng(0)
    for shape in [(0, 0), (1, 1), (1, 5000), (8, 8), (9, 900), (13, 17), (700, 12), (45, 31)]:
        for level in (0, 128, 255):
            assert detector.detect(np.full((*shape, 3), level, np.uint8)) == []
        noise = random.integers(256, size=(*shape, 3), dtype=np.uint8)
        assert all(0 <= token.confidence <= 1 for token in detector.detect(noise))


def test_a_float_image_is_refused(simulation):
    with pytest.raises(InputError, match="8-bit"):
        simulation.detect(np.zeros((40, 64, 3)))


@pytest.mark.parametrize("league", LEAGUES)
def test_shipped_models_are_small_and_know_the_three_letters(league):
    assert LEAGUES[league].model.stat().st_size < 1_000_000
    assert Detector(league).letters == "ΦΨΩ"


def test_names_of_letters():
    names = ["phi", "PSI", "\N{OHM SIGN}", "φ", "Unharmed", "h", "fake", ""]
    assert [letter_named(name) for name in names] == [*"ΦΨΩΦΩH", None, None]
    assert [ascii_name(label) for label in ("Ω", "KRYGB")] == ["Omega", "KRYGB"]


def test_annotation_boxes_the_letter_on_a_copy(simulation, draw_letter):
    frame = draw_letter("Ω", (64, 40), (30, 22), 20, wall=TEAL)
    before = frame.copy()
    picture = annotate(frame, simulation.detect(frame))
    green_rows, green_columns = np.nonzero((picture == (0, 255, 0)).all(axis=2))
    assert (green_columns.min(), green_rows.max()) == pytest.approx((5 * 22, 5 * 30), abs=8)
    assert np.array_equal(frame, before)
