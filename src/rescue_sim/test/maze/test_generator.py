"""Generated fields obey the rules, and the Theseus robot can really drive them."""

import itertools
import math

import pytest

from rescue_core.errors import InputError
from rescue_sim.maze.field import Side, Sizes, flood
from rescue_sim.maze.generator import generate, generate_export
from rescue_sim.maze.match import MazeMatch
from rescue_sim.maze.seasons import SEASON_2027


@pytest.fixture(scope="module")
def usual_fields():
    return [generate(seed) for seed in range(40)]


@pytest.fixture(scope="module")
def fields(usual_fields):
    sizes = [(4, 4), (4, 12), (16, 4), (5, 5), (9, 8), (12, 12)]
    return usual_fields + [generate(seed, size) for size in sizes for seed in (0, 1)]


def edge_height_m(tile, side):
    return tile.height_m + {tile.uphill: 0.5, tile.uphill.opposite: -0.5}.get(side, 0) * tile.rise_m


def test_the_seed_fixes_the_field():
    assert generate_export(5) == generate_export(5) != generate_export(6)


def test_a_size_out_of_range_is_refused():
    with pytest.raises(InputError, match="4 to 16"):
        generate(0, (3, 40))


def test_usual_fields_resemble_the_world_events(usual_fields):
    for field in usual_fields:
        colours = [tile.colour for tile in field.tiles.values()]
        assert 42 <= len(colours) <= 48
        assert len({t.height_m for t in field.tiles.values() if not t.slope_kind}) in (2, 3)
        assert 1 <= colours.count("silver") <= 4 and 1 <= colours.count("black") <= 3
        assert 2 <= colours.count("blue") <= 6 and colours.count("red") == 1
        assert field.fakes and any(not victim.tile.linear for victim in field.victims)
    assert sum(len({c[:2] for c in f.tiles}) < len(f.tiles) for f in usual_fields) > 10  # bridges
    assert sum(any(t.bump for t in f.tiles.values()) for f in usual_fields) > 30


def test_floors_meet_and_slopes_and_bridges_are_legal(fields):
    for field in fields:
        assert not field.notices
        for tile in field.tiles.values():
            assert math.degrees(math.atan(tile.rise_m / 0.3)) <= 25 + 1e-9
            assert not tile.slope_kind or (tile.is_corridor and not tile.bump)
            for side, beyond in tile.exits.items():
                assert edge_height_m(tile, side) == pytest.approx(
                    edge_height_m(beyond, side.opposite)
                )
        for one, other in itertools.combinations(field.tiles.values(), 2):
            assert one.cell[:2] != other.cell[:2] or abs(one.height_m - other.height_m) >= 0.27


def test_no_hazard_has_to_be_crossed(fields):
    for field in fields:
        free = {t for t in field.tiles.values() if t.colour != "black"}
        free -= {t for t in free if t.obstacle and 0 in t.obstacle[:2]}
        assert flood(field.start, free.__contains__) == free
        assert field.start.colour == "white" and len(field.dangerous_zone) <= 5


def test_obstacles_leave_twenty_centimetres(fields):
    for tile in (tile for field in fields for tile in field.tiles.values() if tile.obstacle):
        x_m, y_m, radius_m = tile.obstacle
        if x_m and y_m:  # between four tiles, with no wall ending there
            across = tile.exits[Side.RIGHT].exits[Side.BOTTOM]
            assert across is tile.exits[Side.BOTTOM].exits[Side.RIGHT] and 0.29 - radius_m >= 0.2
        else:
            assert 0.15 + math.hypot(x_m, y_m) - radius_m >= 0.2


def needed_tiles_with_obstacles(field):
    free = {t for t in field.tiles.values() if t.colour != "black"}
    at_walls = [
        t for t in free if t.obstacle and abs(t.obstacle[0]) < field.sizes.tile_m / 2 - 1e-3
    ]
    return [t for t in at_walls if flood(field.start, (free - {t}).__contains__) != free - {t}]


def test_2027_obstacles_stand_on_needed_routes_and_are_legal_in_every_size():
    places = set()
    for seed in range(15):
        drawn = generate(seed, (4, 4) if seed < 3 else None, SEASON_2027)
        for tile_m, wall_m in ((0.26, 0.02), (0.3, 0.028), (0.34, 0.02)):
            field = drawn.rebuild(sizes=Sizes(tile_m, wall_m, 0.15))
            tiles = needed_tiles_with_obstacles(field)
            assert tiles
            for tile in tiles:
                x_m, y_m, radius_m = tile.obstacle
                out_m = [x_m * s.outward[0] + y_m * s.outward[1] for s in tile.walls]
                face_m = (tile_m - wall_m) / 2
                assert max(out_m) + radius_m == pytest.approx(face_m)
                assert face_m + max(out_m) - radius_m >= 0.2 - 1e-9
                assert not any(beyond.obstacle for beyond in tile.exits.values())
                assert all(sign.tile is not tile for sign in field.signs)
                places.add("corridor" if tile.is_corridor else len(tile.walls))
    assert places == {"corridor", 1, 2}  # a junction has one wall, and a corner two


def test_signs_face_only_bare_tiles(fields):
    for sign in (sign for field in fields for sign in field.signs):
        tile = sign.tile
        assert sign.side in tile.walls and tile.colour == "white"
        assert not (tile.slope_kind or tile.bump or tile.obstacle)


@pytest.mark.parametrize("seed", [0, 4, 16])
def test_theseus_can_drive_over_every_free_tile_and_back(seed, theseus, chauffeur):
    field = generate(seed)
    for tile in field.tiles.values():  # the chauffeur cannot turn on a bump, as the mission can
        ends_are_free = all(
            end.colour != "black" and not end.obstacle for end in tile.exits.values()
        )
        tile.bump &= tile.is_corridor and ends_are_free
    fixed = {"motor_delay_s": 0}  # the chauffeur does not look ahead
    match, toured = MazeMatch(field, theseus, seed, fixed=fixed), set()
    chauffeur(match).tour(toured)
    assert match.referee.visited == toured >= {victim.tile for victim in field.victims}
    assert (match.referee.tile, match.result()["lack_of_progress"]) == (field.start, 0)
    assert match.referee.sheet.bumps == {tile for tile in toured if tile.bump}
