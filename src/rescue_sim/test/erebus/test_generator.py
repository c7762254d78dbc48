"""Generated worlds, judged only from their files and with none of the generator's own geometry."""

import hashlib
from pathlib import Path

import numpy as np
import pytest
from scipy import ndimage
from scipy.spatial import KDTree

from rescue_core.errors import InputError
from rescue_sim.erebus.generator.contacts import add_contact_tiles
from rescue_sim.erebus.generator.generate import Choices, generate_world
from rescue_sim.erebus.referee.answer import answer_matrix
from rescue_sim.erebus.worlds.loader import world_from_text
from rescue_sim.erebus.worlds.solids import Arc, Box, Mesh, outline
from rescue_sim.erebus.worlds.vrml import parse

ROBOT_RADIUS_M = 0.037
GRID_M = 0.003
CASES = [(4, 4, 0), (4, 9, 1), (5, 5, 2), (6, 5, 3), (8, 8, 6), (9, 8, 0), (9, 8, 1), (14, 7, 4)]
CASES += [(4, 4, 0, 2027), (6, 5, 1, 2027), (9, 8, 2, 2027)]
PASSAGES = {"b": {1, 2}, "y": {1, 3}, "g": {1, 4}, "p": {2, 3}, "o": {2, 4}, "r": {3, 4}}


@pytest.fixture(scope="module", params=CASES, ids=str)
def world(request):
    return world_from_text(generate_world(*request.param), Path("generated.wbt"))


def surface_points(solids, height_y_m):
    segments = np.concatenate([outline(solid, height_y_m) for solid in solids])
    counts = np.linalg.norm(segments[:, 1] - segments[:, 0], axis=1) // 0.001 + 2
    lines = [np.linspace(*ends, int(count)) for ends, count in zip(segments, counts, strict=True)]
    return np.concatenate(lines)


def reachable_points(world):
    """Flood from the start, over points a robot's radius from any wall, obstacle or hole."""
    holes = [solid for solid in world.solids if solid.surface == "hole"]
    barriers = [
        surface_points(world.solids, -0.02),
        *([surface_points(holes, -0.04)] if holes else []),
    ]
    low, high = np.subtract(world.bounds.min_xz, 0.06), np.add(world.bounds.max_xz, 0.06)
    grid = np.moveaxis(np.mgrid[low[0] : high[0] : GRID_M, low[1] : high[1] : GRID_M], 0, -1)
    distances, _ = KDTree(np.concatenate(barriers)).query(grid, distance_upper_bound=ROBOT_RADIUS_M)
    labels, _ = ndimage.label(np.isinf(distances))
    start = np.round(((world.start.x, world.start.z) - low) / GRID_M).astype(int)
    assert labels[tuple(start)] not in (0, labels[0, 0]), "the start is blocked, or the field leaks"
    return grid[labels == labels[tuple(start)]]


def test_a_robot_can_reach_everything(world):
    reachable = KDTree(reachable_points(world))
    for sign in world.tokens + world.fakes:
        in_front = np.add(sign.position[::2], np.multiply(sign.normal_xz, 0.05))
        assert reachable.query(in_front)[0] < 0.01, sign.name
    for zone in world.checkpoints:
        assert reachable.query(zone.centre_xz)[0] < GRID_M
    for zone in world.contacts:
        assert reachable.query(zone.centre_xz, p=np.inf)[0] < 0.055
    assert {world.tile_at(*point).area for point in reachable.data[::20]} == {1, 2, 3, 4}


def test_signs_hang_just_in_front_of_a_wall(world):
    walls = KDTree(surface_points([s for s in world.solids if s.surface == "wall"], 0.0))
    for sign in world.tokens + world.fakes:
        centre, normal = np.array(sign.position[::2]), np.array(sign.normal_xz)
        gap_m, nearest = walls.query(centre)
        assert gap_m < 0.004, sign.name
        assert (centre - walls.data[nearest]) @ normal > 0, sign.name
        assert np.linalg.norm(normal) == pytest.approx(1, abs=1e-6)


def test_each_area_has_its_own_kind_of_wall(world):
    assert world.notices == ()
    for tile in world.tiles:
        assert tile.area in (2, 3) or not tile.quarters
        assert tile.area == 3 or not any(quarter.curve for quarter in tile.quarters)
    assert any(isinstance(solid, Arc) for solid in world.solids)
    corners = np.concatenate([s.triangles() for s in world.solids if isinstance(s, Mesh)])
    assert {world.tile_at(x, z).area for x, _, z in corners.reshape(-1, 3)} == {4}


def test_area_4_meshes_face_outwards(world):
    for mesh in (solid for solid in world.solids if isinstance(solid, Mesh)):
        assert np.linalg.det(mesh.triangles() + np.array([0, 0.03, 0])).sum() > 0


def test_corners_are_closed(world):
    """Where a wall along x meets one along z, the whole 10 mm square of the joint is filled."""
    boxes = [s for s in world.solids if isinstance(s, Box) and s.surface == "wall"]
    centres, sizes = (
        np.array([getattr(b, key)[::2] for b in boxes]) for key in ("centre", "size_m")
    )

    def filled(point):
        return (np.abs(point - centres) < sizes / 2).all(axis=1).any()

    for index in np.ndindex(2 * world.columns + 1, 2 * world.rows + 1):
        vertex = np.array(index) * 0.06 + world.bounds.min_xz
        if all(filled(vertex + arm) or filled(vertex - arm) for arm in np.eye(2) * 0.02):
            assert all(filled(vertex + (np.array(q) - 0.5) * 0.005) for q in np.ndindex(2, 2)), (
                index
            )


def test_passages_join_the_areas_of_their_colour(world):
    matrix, joined = answer_matrix(world), []
    for tile in world.tiles:
        row, column = 4 * tile.row, 4 * tile.column
        if areas := PASSAGES.get(matrix[row + 1][column + 1]):
            open_ends = {matrix[row][column + 1], matrix[row + 4][column + 1]} <= {"0", "*"}
            step = (0, 0.12) if open_ends else (0.12, 0)
            ends = np.add(tile.centre_xz, step), np.subtract(tile.centre_xz, step)
            assert {world.tile_at(*end).area for end in ends} == areas
            joined += areas
    assert set(joined) == {1, 2, 3, 4}


def test_zones_lie_on_their_tiles(world):
    for kind, zones in (
        ("checkpoint", world.checkpoints),
        ("swamp", world.swamps),
        ("start", [world.start_zone]),
    ):
        tiles = [tile.centre_xz for tile in world.tiles if getattr(tile, kind)]
        assert np.allclose([zone.centre_xz for zone in zones], tiles)
    assert world.tile_at(world.start.x, world.start.z).area == 1


def test_a_third_are_decoys_and_worth_follows_the_tile(world):
    assert len(world.fakes) / len(world.fakes + world.tokens) == pytest.approx(1 / 3, abs=0.05)
    for token in world.tokens:
        linear, floating = (5, 15) if token.kind == "letter" else (10, 30)
        tile = world.tile_at(*token.position[::2])
        on_rim = tile.column in (0, world.columns - 1) or tile.row in (0, world.rows - 1)
        allowed = {floating} if tile.area == 4 else {linear} if on_rim else {linear, floating}
        assert token.worth in allowed


@pytest.mark.parametrize(
    "choices", [Choices((1,), 0.0), Choices((1, 4), 0.75), Choices((1, 2, 3), 1.0, awkward=True)]
)
def test_the_areas_and_the_share_of_fakes_can_be_chosen(choices):
    text = generate_world(5, 5, 0, choices=choices)
    world = world_from_text(text, Path("generated.wbt"))
    reached = {world.tile_at(*point).area for point in reachable_points(world)[::20]}
    assert reached == set(choices.areas)
    share = len(world.fakes) / len(world.fakes + world.tokens)
    assert share == pytest.approx(choices.fake_share, abs=0.05)


def test_a_world_needs_area_1():
    with pytest.raises(InputError, match="must include Area 1"):
        generate_world(5, 5, 0, choices=Choices((2, 3)))


@pytest.mark.parametrize("season", [2026, 2027])
def test_an_awkward_world_has_signs_in_nooks_but_all_can_be_reported(season):
    world = world_from_text(generate_world(8, 7, 1, season, Choices(awkward=True)), Path("a.wbt"))
    reachable = KDTree(reachable_points(world))
    places = np.array([sign.position[::2] for sign in world.tokens + world.fakes])
    normals = np.array([sign.normal_xz for sign in world.tokens + world.fakes])
    assert reachable.query(places)[0].max() < 0.06
    assert reachable.query(places + 0.048 * normals)[0].max() > 0.01
    area_4 = np.array([(tile.column, tile.row) for tile in world.tiles if tile.area == 4])
    assert len(area_4) < np.prod(np.ptp(area_4, axis=0) + 1)  # it is no rectangle


def check_contact_tiles(text):
    """Return the contact tiles, once they are found to be legal and to have their bounds."""
    world = world_from_text(text, Path("contacts.wbt"))
    contacts = [tile for tile in world.tiles if tile.contact]
    assert 16 <= sum(tile.floor or tile.hole for tile in world.tiles) / len(contacts) <= 30
    for tile in contacts:
        assert tile.floor and not (tile.start or tile.hole or tile.swamp or tile.checkpoint)
        assert tile.colour == (0.635, 0.635, 0.635)
        assert tile not in [world.tile_at(*point) for point in world.obstacles_xz]
    named = parse(text).named
    lows = [named[f"contact{n}min"].vector("translation") for n in range(len(contacts))]
    assert len(named["CONTACTBOUNDS"].nodes()) == len(contacts)
    assert {world.tile_at(x + 0.06, z + 0.06) for x, _, z in lows} == set(contacts)
    return contacts


def test_a_2027_world_has_contact_tiles_and_room_for_the_larger_signs():
    text = generate_world(9, 8, 2, 2027)
    assert text.startswith("#VRML_SIM R2025a utf8\n") and check_contact_tiles(text)
    world = world_from_text(text, Path("generated.wbt"))
    walls = KDTree(surface_points([s for s in world.solids if s.surface == "wall"], 0.0))
    for sign in world.tokens + world.fakes:
        x, z = sign.normal_xz
        if abs(x * z) < 1e-4:  # on a straight wall, which must lie behind both of its edges
            half_m = 0.025 if sign.kind == "target" else 0.0142
            edges = np.add(sign.position[::2], np.outer((-half_m, half_m), (-z, x)))
            assert walls.query(edges)[0].max() < 0.004, sign.name


def test_contact_tiles_can_be_added_anywhere_and_change_nothing_else():
    old, areas = generate_world(6, 5, 3), set()
    for seed in range(12):
        new = add_contact_tiles(old, Path("old.wbt"), seed)
        areas |= {tile.area for tile in check_contact_tiles(new)}
        assert [line for line in new.splitlines() if line.strip() != "contact TRUE"][
            : old.count("\n")
        ] == old.splitlines()
    assert areas == {1, 2, 3, 4}
    assert add_contact_tiles(new, Path("new.wbt"), 0) == new  # it has enough already


def test_contact_tiles_are_added_to_a_world_from_the_editor(shared):
    text = (shared / "erebus/2027/worlds/2027_d1r1.wbt").read_text()
    bare = text.replace("contact TRUE", "contact FALSE")
    assert len(check_contact_tiles(add_contact_tiles(bare, Path("bare.wbt"), 0))) == 1


def test_a_robot_that_is_walled_in_can_get_no_contact_tile():
    text = generate_world(4, 4, 0)
    start = parse(text).named["START_TILE"].span[1] - 1
    walled = text[:start] + "topWall 1 rightWall 1 bottomWall 1 leftWall 1" + text[start:]
    with pytest.raises(InputError, match=r"walled\.wbt: a robot can reach too few"):
        add_contact_tiles(walled, Path("walled.wbt"), 0)


def test_a_2026_seed_gives_the_world_that_it_always_gave():
    digest = hashlib.sha256(generate_world(6, 5, 3).encode()).hexdigest()
    assert digest.startswith("3fd385251724caee")


def test_the_seed_chooses_the_world():
    first, again, other = (generate_world(5, 5, seed).split("\n", 2)[2] for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize("size", [(3, 8), (8, 26), (0, 0)])
def test_sizes_out_of_range_are_refused(size):
    with pytest.raises(InputError, match="4 to 25"):
        generate_world(*size, seed=0)
