import cv2
import numpy as np
import pytest

from rescue_perception.detection import Box
from rescue_perception.detector import Detector
from rescue_perception.targets import palette
from rescue_perception.targets.votes import count_votes

LIT_WALL, DARK_WALL, WHITE_WALL = (139, 127, 61), (32, 30, 18), (235, 235, 235)
PRINTED = {
    "K": (0, 0, 0),
    "R": (0, 0, 0xEE),
    "Y": (0, 0xFF, 0xFF),
    "G": (0x50, 0xB0, 0),
    "B": (0xF0, 0xB0, 0),
}
DULL = {  # as a real robot's camera measured them in CIELAB, here in BGR on a wall of 255
    "K": (66, 81, 92),
    "R": (111, 114, 228),
    "Y": (144, 239, 255),
    "G": (100, 157, 108),
    "B": (245, 216, 170),
}
FOUND = {
    "K": (60, 60, 60),
    "R": (60, 60, 190),
    "Y": (60, 190, 190),
    "G": (60, 190, 60),
    "B": (190, 60, 60),
}


@pytest.fixture(scope="module")
def simulation():
    return Detector("simulation")


@pytest.fixture(scope="module")
def maze():
    return Detector("maze")


def labels(detector, image):
    return [token.label for token in detector.detect(image)]


def likeliest(token):
    return max(token.probabilities, key=token.probabilities.get)


@pytest.mark.parametrize("wall", [LIT_WALL, DARK_WALL])
@pytest.mark.parametrize("rings", ["KRYGB", "YYYYY", "KYYYY", "KKKKB", "GGGGY", "BBRRB", "KKKKK"])
@pytest.mark.parametrize("slant", [0.0, 0.9])
def test_equal_neighbours_and_black_rims_are_read(simulation, draw_target, rings, wall, slant):
    assert labels(simulation, draw_target(rings, wall, slant=slant)) == [rings]
    assert labels(simulation, draw_target(rings, wall, slant=-slant, inks=FOUND)) == [rings]


def test_the_faintest_rim_is_a_found_blue_one_on_a_lit_wall(simulation, draw_target):
    image = draw_target("BKRKB", (133, 124, 58), inks=FOUND | {"B": (190, 66, 55)})
    assert labels(simulation, image) == ["BKRKB"]


@pytest.mark.parametrize(
    ("rings", "in_simulation", "in_maze"),
    [
        ("KRYGB", "F", "unharmed"),
        ("YYYYG", "P", "stable"),
        ("BYYYY", "C", "harmed"),
        ("BGYYY", "O", "none"),
        ("BBYYY", "none", "none"),
        ("YYRYY", "none", "none"),
    ],
)
def test_each_league_has_its_own_sums(simulation, maze, draw_target, rings, in_simulation, in_maze):
    (token,) = simulation.detect(draw_target(rings, LIT_WALL))
    assert token.probabilities[in_simulation] > 0.95
    assert sum(token.probabilities.values()) == pytest.approx(1)
    (token,) = maze.detect(draw_target(rings, WHITE_WALL, (320, 240), (90, 130), 45, inks=PRINTED))
    assert (likeliest(token), token.scores) == (in_maze, in_maze != "none")
    assert (*token.centre_px, *token.size_px) == pytest.approx((90, 130, 90, 90), abs=2.5)


def test_prints_are_read_in_dim_tinted_uneven_light(maze, draw_target):
    random = np.random.default_rng(0)
    for _ in range(25):
        rings = "".join(random.choice(list("KRYGB"), 5))
        radius_px, slant = random.uniform(25, 70), random.uniform(-0.7, 0.7)
        image = draw_target(rings, WHITE_WALL, (320, 240), (160, 120), radius_px, slant, PRINTED)
        light = np.linspace(0.45, 0.8, 320)[:, None] * random.uniform(0.75, 1.0, 3)
        image = cv2.GaussianBlur((0.8 * image + 25) * light, (0, 0), 1.2)
        image = (image + random.normal(0, 3, image.shape)).clip(0, 255).astype(np.uint8)
        assert labels(maze, image) == [rings]


def photograph(image, light=0.7, glare=0.0):
    """Dim a print, tint it, add a lamp's reflection at its middle, and blur it."""
    rows, columns = np.mgrid[:240, :320]
    spot = glare * np.exp(-((rows - 120) ** 2 + (columns - 160) ** 2) / 500)[..., None]
    levels = 255 * ((image / 255) ** 2.2 + spot) ** (1 / 2.2) * light * (0.9, 1.0, 0.95)
    grain = np.random.default_rng(0).normal(0, 2, levels.shape)
    return (cv2.GaussianBlur(levels, (0, 0), 1) + grain).clip(0, 255).astype(np.uint8)


@pytest.mark.parametrize("inks", [PRINTED, DULL])
@pytest.mark.parametrize("rings", ["YYYYY", "YYYYB", "YYYGG", "BBKYY", "GGGRR", "KKBBB"])
@pytest.mark.parametrize(
    ("centre", "radius_px"), [((160, 120), 35), ((160, 120), 112), ((70, 70), 90)]
)
def test_wide_bands_of_one_ink_are_not_taken_for_the_wall(
    maze, draw_target, inks, rings, centre, radius_px
):
    image = draw_target(rings, (255,) * 3, (320, 240), centre, radius_px, inks=inks)
    assert labels(maze, photograph(image)) == [rings]


@pytest.mark.parametrize("rings", ["YYYYY", "BYKGB", "GBBKK", "RGYRB", "BRGBK"])
def test_dull_rings_are_read_under_glare_and_across_a_shadow(maze, draw_target, rings):
    image = draw_target(rings, (255,) * 3, (320, 240), (160, 120), 55, inks=DULL)
    light = np.interp(np.arange(320), (175, 195), (0.8, 0.58))[:, None]
    assert labels(maze, photograph(image, light, glare=0.35)) == [rings]


def test_a_yellow_disc_with_two_eyes_is_no_target(maze, draw_target):
    image = draw_target("YYYYY", (255,) * 3, (320, 240), (160, 120), 55, inks=PRINTED)
    for x_px in (142, 178):
        cv2.circle(image, (x_px, 108), 6, (20, 30, 50), cv2.FILLED)
    assert labels(maze, photograph(image)) == []


def test_a_black_rim_that_matches_the_wall_is_inferred_from_the_other_rings(
    simulation, draw_target
):
    assert labels(simulation, draw_target("KRYGB", (0, 0, 0), radius_px=22)) == ["KRYGB"]


def test_a_plain_disc_on_black_is_reported_as_doubtful(simulation, draw_target):
    (token,) = simulation.detect(draw_target("KYYYY", (0, 0, 0), radius_px=22))
    assert token.confidence < 0.6


def test_a_disc_cut_by_the_frame(simulation, draw_target):
    (token,) = simulation.detect(draw_target("RBYKG", LIT_WALL, centre=(7, 32), radius_px=20))
    assert (token.label, token.cut) == ("RBYKG", True)
    assert token.centre_px == pytest.approx((7, 32), abs=1.5)


def test_the_strip_that_a_curved_wall_leaves(simulation, draw_target):
    image = draw_target("GKGGY", DARK_WALL, radius_px=23)
    image[:, :23] = image[:, 41:] = DARK_WALL
    assert labels(simulation, image) == ["GKGGY"]


def test_a_pixel_a_hair_inside_the_last_voting_ring(draw_target):
    colours = palette.SIMULATION.classify(draw_target("KRYGB", LIT_WALL, centre=(32.5, 32.5)))
    scale = (1.2 - 1e-12) / 19  # for the pixels 19 from the centre
    to_disc = np.array([[scale, 0, -32.5 * scale], [0, scale, -32.5 * scale], [0, 0, 1]])
    tally = count_votes(colours, to_disc, Box(32.5, 32.5, 34, 34))
    assert tally.winners.tolist() == [0, 1, 2, 3, 4]


def test_two_targets_in_one_frame(simulation, draw_target):
    image = np.hstack([draw_target("KRYGB", LIT_WALL), draw_target("BBYRK", LIT_WALL)])
    assert sorted(labels(simulation, image)) == ["BBYRK", "KRYGB"]


@pytest.mark.parametrize("corner", [(100, 70), (-30, 70), (-30, -30)])
def test_a_yellow_square_is_no_target(maze, corner):
    image = np.full((240, 320, 3), 220, np.uint8)
    cv2.rectangle(image, corner, (corner[0] + 90, corner[1] + 90), (0, 220, 220), cv2.FILLED)
    assert maze.detect(image) == []


def test_a_pool_of_yellow_light_is_no_target(maze):
    rows, columns = np.mgrid[:240, :320]
    image = np.full((240, 320, 3), 200, np.uint8)
    image[..., 0] = 200 - 170 * np.exp(-((rows - 120) ** 2 + (columns - 160) ** 2) / 2500)
    assert maze.detect(image) == []


def test_an_unseen_centre_leaves_the_type_open(simulation, draw_target):
    patch, disc = draw_target("KRYGB", LIT_WALL, radius_px=25), Box(32, 32, 50, 50)
    assert simulation.read_target(patch, at=disc).probabilities["F"] > 0.95
    valid = np.ones((64, 64), bool)
    valid[:, 26:] = False
    token = simulation.read_target(patch, valid, at=disc)
    assert (token.label[:4], token.cut) == ("KRYG", True)
    assert token.probabilities["F"] == pytest.approx(1 / 5, abs=0.02)


def test_few_camera_pixels_lower_the_confidence(simulation, draw_target):
    patch = draw_target("KRYGB", LIT_WALL, radius_px=25)
    sharp, blurred = (simulation.read_target(patch, blur_px=px) for px in (1, 6))
    assert blurred.confidence < 0.9 < sharp.confidence


def test_a_bare_wall_holds_no_disc(simulation):
    wall = np.full((48, 48, 3), DARK_WALL, np.uint8)
    assert simulation.read_target(wall, at=Box(24, 24, 30, 30)) is None
