"""Fields of the 2027 season: their files, their sizes, and how they are built."""

import itertools
import math
import pickle
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from rescue_core.errors import InputError
from rescue_sim.maze.conditions import Conditions
from rescue_sim.maze.export import field_from_export
from rescue_sim.maze.field import Cell, Side, Sign
from rescue_sim.maze.generator import generate, generate_export
from rescue_sim.maze.glyphs import FAKE_FACES
from rescue_sim.maze.match import MazeMatch
from rescue_sim.maze.prints import print_sign
from rescue_sim.maze.scenery import Scenery
from rescue_sim.maze.seasons import SEASON_2026, SEASON_2027

PATH = Path("map.json")


@pytest.fixture(scope="module")
def fields():
    return [generate(seed, size, SEASON_2027) for seed in range(12) for size in (None, (4, 4))]


@pytest.fixture
def row_of(export_of):
    def build(marks, tiles=None, extras=None, **keys):
        wall = "+-" * len(marks) + "+"
        export = export_of(f"{wall} |{'.'.join(marks)}| {wall}", tiles=tiles)
        simulator = {"format": 2, "season": 2027, "tiles": extras} | keys
        return field_from_export(export | {"simulator": simulator}, PATH)

    return build


def at(tile_m, field, seed=0):
    return Conditions(seed, tile_m=tile_m).build(field)


def slope_deg(tile):
    return math.degrees(math.atan(tile.rise_m / tile.sizes.tile_m))


def test_old_letters_become_faces_that_need_as_many_kits(row_of):
    victims = {"1,1,0": {"victims": {"top": "PHI", "bottom": "PSI", "left": "OMEGA"}}}
    victims["3,1,0"] = {"victims": {"top": "H", "right": "S", "bottom": "U"}}
    signs = [(sign.kind, sign.symbol, sign.kits) for sign in row_of("S.", victims).signs]
    assert signs == [("face", "sad", 2), ("face", "neutral", 1), ("face", "happy", 0)] * 2


def test_old_letters_and_other_expressions_are_fakes(row_of):
    extras = {"3,1,0": {"fakeLetters": {"top": "Φ"}, "fakeFaces": {"bottom": "surprised"}}}
    field = row_of("S.", extras=extras)
    assert ([sign.symbol for sign in field.fakes], field.victims) == (["Φ", "surprised"], [])


def test_a_season_that_is_asked_for_goes_before_the_files():
    old, new = generate_export(0), generate_export(0, season=SEASON_2027)
    assert (old["simulator"]["format"], "season" in old["simulator"]) == (1, False)
    assert field_from_export(old, PATH).season == SEASON_2026
    assert field_from_export(new, PATH).season == SEASON_2027
    sent = pickle.loads(pickle.dumps(field_from_export(old, PATH, SEASON_2027)))
    assert {victim.kind for victim in sent.victims} == {"face", "target"}


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"season": 2031}, "`season` must be a number from 2026 to 2027"),
        ({"tile_m": 28}, "`tile_m` must be a number from 0.26 to 0.34"),
        ({"extras": {"3,1,0": {"fakeFaces": {"top": "sad"}}}}, "`fakeFaces` may only hold"),
        ({"season": 2026, "extras": {"3,1,0": {"fakeLetters": {"top": "Φ"}}}}, "in 2026, `fakeL"),
    ],
)
def test_bad_keys_are_refused_by_cause(row_of, keys, cause):
    with pytest.raises(InputError, match=cause):
        row_of("S.", **keys)


def test_a_misspelt_key_is_named(row_of):
    assert "'tileM'" in row_of("S.", tileM=0.28).notices[0]


def test_a_ramp_may_have_thirty_degrees_only_in_the_zone(row_of):
    steep = {"5,1,0": {"slopeDeg": 30}}
    assert row_of("Sr/.", extras=steep).defect is None
    assert "steeper than 25" in row_of("S./.", extras=steep).defect


def test_seeds_and_fields_both_spread_the_sizes_over_the_rules_range(fields):
    by_seed = [Conditions(seed).build(fields[1]).sizes for seed in range(100)]
    by_field = [Conditions(0).build(field).sizes for field in fields]
    for sizes in (by_seed, by_field):
        tiles_m, walls_m, heights_m = np.transpose(sizes)
        assert 0.26 <= tiles_m.min() < 0.275 and 0.325 < tiles_m.max() <= 0.34
        assert min(tiles_m - walls_m) >= 0.24 - 1e-9 and max(tiles_m - walls_m) <= 0.32 + 1e-9
        assert 0.125 <= heights_m.min() < 0.135
    assert Conditions(7).build(fields[1]).sizes == by_seed[7]


def test_the_file_fixes_the_tile_size_and_a_condition_goes_before_it(row_of):
    field = row_of("S.", tile_m=0.28)
    assert {Conditions(seed).build(field).sizes.tile_m for seed in range(5)} == {0.28}
    assert at(0.33, field).tiles[Cell(1, 0, 0)].centre_m == (0.33, 0)


def test_a_time_limit_outlasts_the_building_and_the_way_to_a_benchs_process(row_of):
    field = replace(row_of("S."), game_time_s=30)
    assert at(0.33, field).game_time_s == pickle.loads(pickle.dumps(field)).game_time_s == 30


def test_an_older_fields_bridge_rules_out_the_smallest_tiles():
    bridged = next(
        f for f in map(generate, range(9)) if len({c[:2] for c in f.tiles}) < len(f.tiles)
    )
    field = bridged.rebuild(season=SEASON_2027)
    assert 0.289 < field.tile_span_m[0] <= 0.3  # two ramp tiles of 25 degrees rise 0.27 m at 0.2895
    assert min(Conditions(seed).build(field).sizes.tile_m for seed in range(30)) > 0.289


@pytest.mark.parametrize("tile_m", [0.26, 0.34])
def test_generated_fields_are_legal_at_both_ends_of_the_range(fields, tile_m):
    for field in (at(tile_m, field) for field in fields):
        assert not field.notices and field.tile_span_m == (0.26, 0.34)
        face_m = (tile_m - field.sizes.wall_m) / 2
        for tile in field.tiles.values():
            assert slope_deg(tile) <= (30 if tile in field.dangerous_zone else 25) + 1e-9
            if tile.obstacle:
                x_m, y_m, radius_m = tile.obstacle
                if abs(x_m) > face_m:  # on a corner, in the middle of a room
                    assert (x_m, -y_m) == pytest.approx((tile_m / 2,) * 2)
                    assert tile_m / 2 + face_m - radius_m >= 0.2
                else:
                    assert max(abs(x_m), abs(y_m)) + radius_m == pytest.approx(face_m)
                    assert 2 * face_m - 2 * radius_m >= 0.2 - 1e-9
        for one, other in itertools.combinations(field.tiles.values(), 2):
            assert one.cell[:2] != other.cell[:2] or abs(one.height_m - other.height_m) >= 0.27


def test_generated_fields_have_what_is_new(fields):
    assert any(slope_deg(tile) > 29.9 for field in fields for tile in field.tiles.values())
    assert any(len({cell[:2] for cell in field.tiles}) < len(field.tiles) for field in fields)
    assert {s.kind for field in fields for s in field.victims} == {"face", "target"}
    fakes = {sign.symbol for field in fields for sign in field.fakes}
    assert fakes & set(FAKE_FACES) and fakes & set("ΦΨΩ")


@pytest.mark.parametrize("tile_m", [0.26, 0.34])
def test_walls_floors_and_signs_are_built_to_size(row_of, tile_m):
    heights_m, gaps_m = [], []
    for seed in range(15):
        field = at(tile_m, row_of("S.", {"3,1,0": {"victims": {"top": "PHI"}}}), seed)
        scenery = Scenery(field, Conditions(seed))
        boxes = [
            (c.pose.position_m, abs(c.pose.rotation) @ c.size_m / 2) for c in scenery.colliders
        ]
        floors = [(at_m, half_m) for at_m, half_m in boxes if at_m[2] < 0]
        gaps_m.append(tile_m - floors[0][1][0] - floors[1][1][0])
        faces_m = [abs(at_m[1]) - half_m[1] for at_m, half_m in boxes if abs(at_m[1]) > 0.1]
        assert min(faces_m) >= 0.12 - 1e-9 and max(faces_m) <= 0.16 + 1e-9
        top_m = max(at_m[2] + half_m[2] for at_m, half_m in boxes)
        assert top_m == pytest.approx(field.sizes.wall_height_m)
        ((x_m, y_m, height_m),) = scenery.sign_positions_m.values()
        assert abs(x_m - tile_m) <= 0.06 and abs(y_m - faces_m[0]) < 0.006
        heights_m.append(height_m)
    assert min(gaps_m) >= 0 and 0.002 < max(gaps_m) <= 0.003
    assert 0.04 <= min(heights_m) < 0.055 and 0.09 < max(heights_m) <= 0.105


def test_smileys_are_four_centimetres_wide_in_many_inks_that_contrast():
    random, darkest = np.random.default_rng(0), []
    for mood in ("sad", "neutral", "happy", *FAKE_FACES) * 4:
        paper = print_sign(Sign(None, Side.TOP, mood), random)[..., :3].astype(int)
        columns = np.flatnonzero((paper.min(axis=2) < 200).any(axis=0))
        assert np.ptp(columns) * 0.06 / len(paper) == pytest.approx(0.04, abs=0.001)
        greys = paper @ (0.299, 0.587, 0.114)
        darkest.append(paper.reshape(-1, 3)[greys.argmin()])
        assert greys.min() < 190
    assert {int(ink.argmax()) for ink in darkest if np.ptp(ink) > 60} == {0, 1, 2}
    assert any(np.ptp(ink) == 0 for ink in darkest)


@pytest.mark.parametrize("tile_m", [0.26, 0.34])
def test_the_compact_robot_can_drive_over_all_that_is_new(row_of, compact, chauffeur, tile_m):
    field = row_of("S=r/.", extras={"7,1,0": {"slopeDeg": 30}})
    match, toured = MazeMatch(field, compact, fixed={"tile_m": tile_m}), set()
    chauffeur(match).tour(toured)
    assert len(toured) == 5 and match.referee.tile is match.field.start
    assert [event.kind for event in match.referee.events] == ["stairs", "ramp"]
    assert max(z_m for *_, z_m, _ in match.path) == pytest.approx(tile_m / math.sqrt(3), abs=0.015)
