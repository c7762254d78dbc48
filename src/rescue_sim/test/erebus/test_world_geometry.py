"""The solids that `.wbt` text gives, by hand-worked figures."""

import numpy as np
import pytest
from one_tile import load, text_of

from rescue_sim.erebus.referee.answer import answer_matrix
from rescue_sim.erebus.worlds.loader import load_world
from rescue_sim.erebus.worlds.polygons import triangulate
from rescue_sim.erebus.worlds.solids import Arc, Box, Round, outline

GREY = (0.5, 0.5, 0.5)


def extent_mm(solid):
    corners = solid.triangles().reshape(-1, 3) * 1000
    return np.round([corners.min(axis=0), corners.max(axis=0)]).T.ravel().tolist()


def volume(solid):
    return np.linalg.det(solid.triangles()).sum() / 6


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ("floor TRUE", [-120, 0, -38, -30, -120, 0]),
        ("floor TRUE topExternal TRUE rightExternal TRUE", [-120, -5, -38, -30, -115, 0]),
        ("rightWall 1", [-5, 5, -30, 30, -120, 0]),
        ("rightWall 6", [-5, 5, -30, 30, -115, -5]),
        ("rightWall 1 rightExternal TRUE", [-5, 5, -38, 30, -120, 0]),
        ("bottomWall 2", [-115, 0, -30, 30, -5, 5]),
        ("bottomWall 15", [-125, 5, -30, 30, -5, 5]),
        ("topWall 6", [-115, 5, -30, 30, -125, -115]),
        ("topWall 1 leftWall 1", [-125, 0, -30, 30, -125, -115]),
        ("leftWall 6", [-125, -115, -30, 30, -115, 5]),
    ],
)
def test_tile_geometry(fields, expected):
    assert extent_mm(load(fields).solids[0]) == expected


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ("tile1Walls [0, 1, 0, 0]", [-65, -55, -30, 30, -120, -60]),
        ("tile4Walls [3 0 0 0]", [-60, 5, -30, 30, -65, -55]),
        ("curve [1 0 0 0]", [-120, -55, -30, 30, -125, -60]),
        ("curve [0 0 0 2]", [-60, 5, -30, 30, -60, 5]),
        ("curve [0 3 0 0]", [-65, 0, -30, 30, -120, -55]),
        ("curve [0 0 4 0]", [-125, -60, -30, 30, -65, 0]),
    ],
)
def test_half_tile_geometry(fields, expected):
    (solid,) = load(fields, node="halfTile").solids
    assert extent_mm(solid) == expected


def test_a_hole_collides_only_if_its_tile_has_a_wall():
    bare = load("trap TRUE").solids
    assert extent_mm(bare[0])[3] == -78
    assert extent_mm(bare[1])[:4] == [-120, -104, -78, -30]
    assert not any(solid.collides for solid in bare)
    assert all(solid.collides for solid in load("trap TRUE topWall 1").solids)


@pytest.mark.parametrize("code", ["152587890625", "1.5"])
def test_what_webots_cannot_read_as_an_integer_is_no_wall(code):
    assert load(f"topWall {code}").solids == ()


def test_a_misspelt_field_is_named():
    assert load("topwall 1 colourOfMine 2").notices == (
        "the field 'topwall' is skipped, as in Webots; did you mean 'topWall'?",
    )


def test_the_referee_finds_the_first_def_of_a_name_and_use_the_latest():
    boxes = " ".join(f"DEF S Shape {{ geometry Box {{ size {n} 1 1 }} }}" for n in (1, 2))
    world = load(extra=f"DEF start0max Pose {{ translation 9 0 9 children [ {boxes} USE S ] }}")
    assert world.start_zone.max_xz == (0, 0)
    assert [box.size_m[0] for box in world.solids] == [1, 2, 2]


@pytest.mark.parametrize(
    ("walls", "yaw_rad"),
    [
        ("", 0),
        ("topWall 1", -1.57),
        ("topWall 1 rightWall 1", 3.14),
        ("topWall 1 rightWall 1 bottomWall 1", 1.57),
        ("topWall 1 rightWall 1 bottomWall 1 leftWall 1", 0),
    ],
)
def test_start_heading(walls, yaw_rad):
    assert load(walls).start.yaw_rad == yaw_rad


@pytest.mark.parametrize(("data", "seconds"), [("", 480), ("600", 600), ("90,left", 90)])
def test_game_time(data, seconds):
    assert load(data=data).game_time_s == seconds


@pytest.mark.parametrize(
    ("shape", "size", "expected"),
    [
        ("cylinder", (2, 2, 3), 3 * np.pi),
        ("cone", (2, 2, 3), np.pi),
        ("sphere", (2, 2, 2), 4 / 3 * np.pi),
        ("capsule", (2, 2, 3), 7 / 3 * np.pi),
    ],
)
def test_round_skins_are_closed_and_face_outwards(shape, size, expected):
    body = Round(surface="obstacle", colour=GREY, shape=shape, centre=(1, 2, 3), size_m=size)
    assert volume(body) == pytest.approx(expected, rel=0.04)


def test_box_and_arc_skins_face_outwards():
    box = Box(surface="wall", colour=GREY, centre=(1, 2, 3), size_m=(1, 2, 3))
    assert volume(box) == pytest.approx(6)
    arc = Arc(surface="wall", colour=GREY, centre_xz=(0, 0), start_rad=1.0)
    on_floor = (
        np.linalg.det(arc.triangles() + np.array([0, 0.03, 0])).sum() / 6
    )  # it has no underside
    assert on_floor == pytest.approx(np.pi / 4 * (0.065**2 - 0.055**2) * 0.06, rel=0.01)


def test_a_concave_lid_is_covered_exactly():
    rng = np.random.default_rng(0)
    for count in range(5, 40):
        angles = np.linspace(0, 2 * np.pi, count, endpoint=False) * rng.choice((-1, 1))
        x, z = rng.uniform(0.1, 1, count) * (np.cos(angles), np.sin(angles))
        points = np.column_stack([x, np.zeros(count), z])
        a, b, c = points[np.array(triangulate(points, list(range(count))))].swapaxes(0, 1)
        area = abs(x @ np.roll(z, 1) - z @ np.roll(x, 1))
        assert np.abs(np.cross(b - a, c - a)).sum() == pytest.approx(area)


def test_obstacles_follow_nested_frames_and_keep_their_colour():
    world = load(
        extra="""DEF OBSTACLES Group { children [ Solid { translation -0.06 0 -0.06
        rotation 0 2 0 1.5708 children [ Transform { translation 0.01 0 0 scale 2 1 1 children [
        DEF S Shape { appearance PBRAppearance { baseColor 255 0 -1 }
        geometry Box { size 0.02 0.06 0.01 } } ] } ] boundingObject USE S } ] }"""
    )
    (box,) = world.solids
    assert extent_mm(box) == [-65, -55, -30, 30, -90, -50]
    assert (box.colour, box.surface, box.collides) == ((1, 0, 0), "obstacle", True)
    assert answer_matrix(world)[1] == ["0", "x", "0", "x", "0"]


@pytest.mark.parametrize(
    ("fields", "size_mm"),
    [
        ("", [30, 40, 60]),
        ("rectangular FALSE cylindrical TRUE", [50, 60, 50]),
        ("rectangular FALSE conical TRUE", [50, 60, 50]),
        ("rectangular FALSE spherical TRUE", [60, 60, 60]),
    ],
)
def test_the_obstacle_proto(fields, size_mm):
    (solid,) = load(extra=f"obstacle {{ width 0.03 depth 0.04 height 0.06 {fields} }}").solids
    assert np.diff(extent_mm(solid))[::2].tolist() == size_mm


def test_a_tiles_own_obstacle_is_built_but_not_mapped():
    world = load("obstacle TRUE obstacleRotation 0 1 0 0 obstacleOffset 9 0")
    assert extent_mm(world.solids[0]) == [-20, 20, -36, 36, -77, -43]
    assert world.obstacles_xz == ()


@pytest.mark.parametrize(
    ("version", "size_mm"), [("R2021a", [20, 60, 20]), ("R2022b", [20, 20, 60])]
)
def test_a_cylinders_axis_follows_the_files_version(version, size_mm):
    cylinder = "Shape { geometry Cylinder { radius 0.01 height 0.06 } }"
    assert (
        np.diff(extent_mm(load(extra=cylinder, version=version).solids[0]))[::2].tolist() == size_mm
    )


def test_an_area_4_mesh_gives_its_outline():
    mesh = """Solid { translation -0.1 -0.03 -0.1 children [ DEF C Shape { geometry IndexedFaceSet {
        coord Coordinate { point [0 0 0, 0 0.06 0, 0.03 0 0.04, 0.03 0.06 0.04] }
        coordIndex [0, 2, 3, 1, -1] } } ] boundingObject USE C }"""
    (wall,) = load(beside_tiles=mesh).solids
    assert np.linalg.norm(np.diff(outline(wall), axis=1), axis=2).sum() == pytest.approx(0.05)
    assert extent_mm(wall) == [-100, -70, -30, 30, -100, -60]


def test_a_preset_is_read_from_the_protos_beside_the_world(tmp_path):
    (tmp_path / "worlds").mkdir()
    (tmp_path / "protos").mkdir()
    path = tmp_path / "worlds/one.wbt"
    path.write_text(text_of(beside_tiles="Area4_9 { X 0 Y 0 DIR 0 width 1 }"))
    assert load_world(path).missing_presets == ("Area4_9",)
    (tmp_path / "protos/Area4_9.proto").write_text(
        """PROTO Area4_9 [ field SFFloat width 7  field SFFloat height 1 ] { Solid {
        %{ x = { 1 } }% translation %{=x}% -0.03 %{=x}%
        children [ Wall { translation 0 0.03 0 size 0.1 0.06 0.01 } ] } }"""
    )
    world = load_world(path)
    assert world.missing_presets == ()
    assert extent_mm(world.solids[0]) == [-110, -10, -30, 30, -65, -55]


def test_the_scale_of_a_solid_is_skipped_as_webots_r2023b_skips_it():
    world = load(
        extra="""DEF OBSTACLES Group { children [ Solid { translation -0.06 0 -0.06
        scale 0.5 0.5 0.5 children [ DEF S Shape { geometry Box { size 0.04 0.06 0.02 } } ]
        boundingObject USE S } ] }"""
    )
    assert extent_mm(world.solids[0]) == [-80, -40, -30, 30, -70, -50]
