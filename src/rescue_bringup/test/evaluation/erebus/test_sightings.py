"""The token detector against the simulator's cameras and lidar."""

import math
from dataclasses import replace
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from builtin_interfaces.msg import Time
from scipy.spatial.transform import Rotation

from rescue_bringup.benchmarks.detection.corridor import Corridor, hang
from rescue_bringup.benchmarks.detection.fakes import settle
from rescue_bringup.paths import config_dir
from rescue_core.erebus.camera import cameras_of
from rescue_core.erebus.messages import sightings_from, sightings_message
from rescue_core.erebus.robot import PartKind, load_design
from rescue_core.erebus.tokens import Token, View
from rescue_core.errors import InputError
from rescue_core.geometry import Pose
from rescue_mapping.erebus.tokens.token_map import TokenMap
from rescue_perception.detector import Detector
from rescue_perception.erebus.sightings.annotate import annotated
from rescue_perception.erebus.sightings.colours import GREY, WALL, sort_pixels
from rescue_perception.erebus.sightings.spotter import Spotter
from rescue_sim.engine.pose import Pose as SimPose
from rescue_sim.erebus.conditions import EREBUS, Conditions
from rescue_sim.erebus.worlds.solids import WALL_COLOUR, Arc, Box, Round

WIDE = load_design(config_dir() / "robots" / "erebus.json")
SIDEWAYS = {1: np.array([[0, -1, 0], [1, 0, 0], [0, 0, 1.0]])}
SIDEWAYS[-1] = SIDEWAYS[1].T
NARROW = replace(
    WIDE,
    parts=(
        *(part for part in WIDE.parts if part.kind is not PartKind.CAMERA),
        *(
            replace(
                WIDE.of_kind(PartKind.CAMERA)[0],
                position_m=np.array([0, side * 0.033, 0.03]),
                rotation=rotation,
                width_px=64,
                height_px=64,
            )
            for side, rotation in SIDEWAYS.items()
        ),
    ),
)
DETECTOR = Detector("simulation")
SPOTTERS = {design: Spotter(cameras_of(design), DETECTOR) for design in (WIDE, NARROW)}
BEFORE_THE_SIGN = Pose(-0.04, -0.06, 0.0)

any_robot = pytest.mark.parametrize("design", [WIDE, NARROW], ids=["wide", "narrow"])
any_conditions = pytest.mark.parametrize(
    "conditions",
    [EREBUS, *(replace(Conditions.rough(1), filtered_textures=on) for on in (False, True))],
    ids=["erebus", "rough", "filtered"],
)


def look(corridor, pose, known=()):
    seen = SPOTTERS[corridor.design].look(corridor.frames(pose), corridor.scan(pose), pose, known)
    return [sighting for sightings in seen for sighting in sightings]


def drive_past(corridor, from_m=-0.2, to_m=0.2, y_m=-0.055):
    tokens = TokenMap(corridor.cameras)
    for x_m in np.arange(from_m, to_m, 0.008):
        tokens.add(look(corridor, Pose(x_m, y_m, 0.0), tokens.tokens()))
    return sorted(tokens.tokens(), key=lambda token: token.x_m)


@any_conditions
def test_driving_past_reads_and_places_close_neighbours(conditions):
    signs = [
        hang("phi", -0.07, roll_rad=1.0),
        hang("psi", -0.035, roll_rad=2.5),
        hang("GYRYG", 0.01),
        hang("KYYGB", 0.07),
        hang("omega", 0.1, -0.11, math.pi / 2),
    ]
    tokens = drive_past(Corridor(WIDE, signs, conditions))
    assert [token.code for token in tokens] == ["H", "S", "P", "P", "U"]
    for token, sign in zip(tokens, signs, strict=True):
        assert token.position_m == pytest.approx([sign.position[0], -sign.position[2]], abs=0.002)
        assert token.p_real > 0.95


@any_robot
@any_conditions
def test_whatever_counts_as_searched_is_noticed(design, conditions):
    random = np.random.default_rng(0)
    tested = 0
    for sign in (hang("psi", roll_rad=0.7), hang("KKYBB"), hang("YYYYY"), hang("phi", raised=True)):
        corridor = Corridor(design, [sign], conditions)
        for _ in range(25):
            pose = corridor.aim(View(0.012, 0.14, 0.0, math.radians(60)), random)
            pose = pose._replace(yaw_rad=pose.yaw_rad + random.uniform(-0.45, 0.45))
            wall = pose.to_robot(np.zeros((1, 2))), np.array([[0.0, -1.0]]) @ pose.rotation
            widths_px = [camera.letter_widths_px(*wall)[0] for camera in corridor.cameras]
            if max(widths_px) >= 4 and sign.code:
                tested += 1
                assert any(math.hypot(s.x_m, s.y_m) < 0.025 for s in look(corridor, pose)), pose
    assert tested > 40


@any_robot
@pytest.mark.parametrize("depth_m", [0.002, 0.006])
@pytest.mark.parametrize("side_level", [0.0, 1.0])
def test_the_views_asked_for_tell_a_fake_from_a_letter(design, depth_m, side_level):
    signs = [hang("omega", -0.2, roll_rad=depth_m * 500), hang("omega", 0.2, raised=True)]
    corridor = Corridor(design, signs, Conditions(fake_depth_m=depth_m, fake_side_level=side_level))
    for seed in range(4):
        real, fake = (settle(corridor, SPOTTERS[design], x_m, seed)[0] for x_m in (-0.2, 0.2))
        assert real.code == "U"
        assert real.p_real > 0.9 > 0.1 > fake.p_real


def test_a_card_on_a_pillar_of_its_own_width_is_neither_a_fake_nor_a_target():
    pillar = Box(
        surface="wall", colour=WALL_COLOUR, centre=(0, 0, 0.495), size_m=(0.016, 0.06, 0.01)
    )
    corridor = Corridor(WIDE, [hang("psi", y_m=-0.5)], solids=[pillar], width_m=1.0)
    random, sightings = np.random.default_rng(0), []
    for _ in range(40):
        pose = corridor.aim(View(0.02, 0.05, 0.2, 0.8), random)
        sightings += look(corridor, pose._replace(y_m=pose.y_m - 0.5))
    readings = [sighting for sighting in sightings if sighting.probabilities]
    assert len(readings) > 20
    assert not any(sighting.is_target for sighting in readings)
    assert max(sighting.raised_log_odds for sighting in readings) < 2


def test_a_far_head_on_view_says_little_about_a_shallow_fake():
    corridor = Corridor(
        NARROW, [hang("phi", raised=True)], Conditions(fake_depth_m=0.002), width_m=1
    )
    (sighting,) = look(corridor, Pose(0.0, -0.12, 0.0))
    assert sighting.probabilities
    assert abs(sighting.raised_log_odds) < 1.5


def test_narrow_cameras_read_a_target_that_never_fits_the_frame():
    (token,) = drive_past(Corridor(NARROW, [hang("BYRGY")]), -0.06, 0.06)
    assert (token.code, token.x_m) == ("C", pytest.approx(0, abs=0.002))
    assert token.p_real * token.p_code > 0.9


@pytest.mark.parametrize("back_m", [0.02, 0.007], ids=["rim in view", "rim out of view"])
def test_a_target_whose_sides_sink_into_a_curved_wall_is_read(back_m):
    curve = Arc(surface="wall", colour=WALL_COLOUR, centre_xz=(0, 0.3), start_rad=-math.pi / 2)
    middle_m = np.array([0.0, -0.3]) + 0.0544 * np.sqrt([0.5, 0.5])
    sign = hang("KRYGB", *middle_m, facing_rad=-3 * math.pi / 4)
    corridor = Corridor(WIDE, [sign], solids=[curve], width_m=0.6)
    (sighting,) = look(corridor, Pose(-back_m, -0.3 - back_m, 0.0))
    assert sighting.probabilities[0] > 0.9
    assert (sighting.x_m, sighting.y_m) == pytest.approx(middle_m, abs=0.002)


def test_found_tokens_keep_their_type():
    signs = [hang("psi", -0.04), hang("KBYGB", 0.04)]
    corridor = Corridor(WIDE, signs)
    for sign in signs:
        corridor.rig.show_found(sign)
    assert [(t.code, t.p_real > 0.9) for t in drive_past(corridor)] == [("S", True), ("O", True)]


@any_robot
@pytest.mark.parametrize("colour", [(0.45, 0.45, 0.45), (1, 1, 1), (0.9, 0.9, 0.1)])
@pytest.mark.parametrize("shape", ["box", "low box", "cylinder", "cone", "sphere"])
def test_obstacles_are_never_worth_reporting(design, colour, shape):
    height_m = {"low box": 0.036, "sphere": 0.03}.get(shape, 0.06)
    place = {"surface": "obstacle", "colour": colour, "centre": (0, height_m / 2 - 0.03, 0.02)}
    if shape.endswith("box"):
        solid = Box(size_m=(0.02, height_m, 0.02), **place)
    else:
        upright = np.array([[1.0, 0, 0], [0, 0, 1], [0, -1, 0]])
        solid = Round(shape=shape, size_m=(0.03, 0.03, height_m), rotation=upright, **place)
    tokens = drive_past(Corridor(design, [], solids=[solid], width_m=0.2), -0.15, 0.1, -0.1)
    assert all(token.expected_points < 0 for token in tokens)


def test_a_doubtful_token_is_denied_only_where_the_wall_is_bare():
    doubt = Token(0, 0.0, 0.0, -math.pi / 2, "H", 0.1, 0.3, View(0.03, 0.06, 0.0, 1.0))
    (bare,) = look(Corridor(WIDE, []), BEFORE_THE_SIGN, [doubt])
    (taken,) = look(Corridor(WIDE, [hang("phi", 0.006)]), BEFORE_THE_SIGN, [doubt])
    assert bare.is_absence
    assert not taken.is_absence


def test_a_settled_token_is_passed_over_but_its_neighbour_is_not():
    settled = Token(0, 0.0, 0.0, -math.pi / 2, "H", 1.0, 1.0)
    corridor = Corridor(WIDE, [hang("phi"), hang("psi", 0.024)])
    (sighting,) = look(corridor, BEFORE_THE_SIGN, [settled])
    assert sighting.x_m == pytest.approx(0.024, abs=0.002)


@pytest.mark.parametrize("range_m", [np.inf, np.nan, 0.0, 0.02])
def test_a_useless_scan_or_frame_gives_no_error(range_m):
    corridor = Corridor(WIDE, [hang("phi")])
    scan = replace(corridor.scan(BEFORE_THE_SIGN), ranges_m=np.full(512, range_m))
    frames = corridor.frames(BEFORE_THE_SIGN)
    assert SPOTTERS[WIDE].look(frames, scan, BEFORE_THE_SIGN) == [[], []]
    for level in (0, 128, 255):
        blank = [np.full_like(frame, level) for frame in frames]
        assert SPOTTERS[WIDE].look(blank, corridor.scan(BEFORE_THE_SIGN), BEFORE_THE_SIGN) == [
            [],
            [],
        ]


def test_sightings_survive_their_message():
    sightings = look(Corridor(WIDE, [hang("phi"), hang("KRYGB", 0.05)]), BEFORE_THE_SIGN)
    assert len(sightings) == 2
    assert sightings_from(sightings_message(sightings, Time())) == sightings


def test_an_annotated_frame_is_upright_and_frames_the_token():
    corridor = Corridor(WIDE, [hang("phi")])
    frame, sightings = corridor.frames(BEFORE_THE_SIGN)[0], look(corridor, BEFORE_THE_SIGN)
    plain, drawn = (
        annotated(frame, corridor.cameras[0], BEFORE_THE_SIGN, some) for some in ([], sightings)
    )
    sky, floor = plain[0, -1], plain[-1, -1]
    assert sky[0] > sky[2]
    assert np.ptp(floor) == 0
    half = len(plain) // 2
    card = np.flatnonzero((plain[half] > 200).all(axis=-1))
    border = np.flatnonzero((plain[half] != drawn[half]).any(axis=-1))
    assert border[0] < card[0] < card[-1] < border[-1]


@pytest.mark.parametrize("tilt_rad", [(0.06, 0.0), (0.0, 0.06), (-0.04, -0.05)])
def test_a_rocking_robot_still_reads_a_target(tilt_rad):
    corridor = Corridor(WIDE, [hang("KRYGB")])
    pose = Pose(-0.055, -0.07, 0.0)
    rotation = Rotation.from_euler("xy", tilt_rad).as_matrix()
    body = SimPose.on_floor(*pose).carry(np.zeros(3), rotation)
    frames = [
        corridor.rig.image(part, body)[..., :3].copy() for part in WIDE.of_kind(PartKind.CAMERA)
    ]
    (sighting,), _ = SPOTTERS[WIDE].look(frames, corridor.scan(pose), pose, up=rotation[2])
    assert sighting.probabilities[0] > 0.95
    assert sighting.x_m == pytest.approx(0, abs=0.003)


def test_every_team_robot_with_a_level_lidar_reads_both_kinds(shared):
    designs = map(load_design, sorted((shared / "erebus" / "robots").glob("*.json")))
    level = [d for d in designs if any(p.rotation[2, 2] > 0.9 for p in d.of_kind(PartKind.LIDAR))]
    assert len(level) >= 5
    for design in level:
        SPOTTERS[design] = Spotter(cameras_of(design), DETECTOR)
        corridor = Corridor(design, [hang("psi", -0.04), hang("KRYGB", 0.04)], width_m=0.3)
        tokens = drive_past(corridor, -0.08, 0.08, -0.09)
        assert [token.code for token in tokens] == ["S", "F"]


def test_real_webots_walls_count_as_wall_and_the_real_card_does_not(shared):
    frames = shared / "erebus" / "frames" / "v26"
    lit, shaded = (
        sort_pixels(cv2.resize(cv2.imread(str(next((frames / name).iterdir()))), (64, 40)))
        for name in ("victim", "wall")
    )
    assert (lit[:, 20:] == WALL).all()
    assert (lit[12:24, 1:14] == GREY).all()
    assert (shaded[12:22, :8] == WALL).all()


def test_a_model_of_other_letters_is_refused():
    with pytest.raises(InputError, match="reads HSU"):
        Spotter(cameras_of(WIDE), SimpleNamespace(letters="HSU"))
