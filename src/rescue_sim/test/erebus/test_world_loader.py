"""Reading `.wbt` text: signs, warnings, and files that must be refused."""

import random
import re
from pathlib import Path

import numpy as np
import pytest
from one_tile import load, text_of

from rescue_core.errors import InputError
from rescue_sim.erebus.generator.generate import generate_world
from rescue_sim.erebus.referee.answer import answer_matrix
from rescue_sim.erebus.referee.rules import max_score
from rescue_sim.erebus.worlds.loader import MAX_WORLD_BYTES, load_world, world_from_text


def test_signs_and_decoys():
    world = load(
        extra="""DEF HUMANGROUP Group { children [ Victim { } Victim { type "stable" } ] }
        DEF FAKES Group { children [ Fake { type "psi" } ] }
        DEF TARGETGROUP Group { children [ CognitiveTarget { type "BBRYY" }
            CognitiveTarget { type "KKKKK" } CognitiveTarget { type "nonsense" } ] }"""
    )
    assert [(t.symbol, t.code) for t in world.tokens] == [
        ("phi", "H"),
        ("psi", "S"),
        ("BBRYY", "O"),
    ]
    assert [(f.kind, f.symbol) for f in world.fakes] == [("letter", "psi"), ("target", "KKKKK")]
    assert "hidden" in world.notices[0]


def test_hazard_signs_become_targets_of_their_type():
    signs = " ".join(f'HazardMap {{ type "{code}" }}' for code in "FPCO")
    world = load(extra=f"DEF HAZARDGROUP Group {{ children [ {signs} ] }}")
    assert [(token.kind, token.code) for token in world.tokens] == [("target", c) for c in "FPCO"]
    assert "4 hazard signs" in world.notices[0]


@pytest.mark.parametrize("node", ["Victim", "Fake", "CognitiveTarget", "HazardMap"])
def test_a_sign_of_an_unknown_type_is_hidden_and_named(node):
    world = load(extra=f'{node} {{ type "X" }} Victim {{ }}')
    assert (len(world.tokens), world.fakes) == (1, ())
    (notice,) = world.notices
    assert f"1 {node} node(s) of the unknown type 'X'" in notice


@pytest.mark.parametrize(
    ("group", "node"),
    [("HUMANGROUP", "Victim"), ("TARGETGROUP", "CognitiveTarget"), ("HAZARDGROUP", "HazardMap")],
)
def test_only_the_first_group_of_a_name_scores(group, node):
    first, second = (
        f'DEF {group} Group {{ children [ {node} {{ name "{name}" }} ] }}' for name in "ab"
    )
    world = load(extra=f"{first} {second} {node} {{ }}")
    assert [token.name for token in world.tokens] == ["a"]
    assert f"DEF {group} is there 2 times" in world.notices[-2]
    assert f"2 {node} node(s) outside the first {group}" in world.notices[-1]


@pytest.mark.parametrize("digits", [5, 12, 5000])
def test_a_row_of_nines_is_the_longest_game(digits):
    world = load(data="9" * digits)
    assert world.game_time_s == 86_400 and "cut to the limit" in world.notices[0]


def test_a_moved_start_flag_is_read_as_erebus_reads_it_with_a_warning(generated):
    text = generated.replace("start TRUE", "").replace("DEF TILE", "DEF MOVED", 1)
    text = re.sub(r"(DEF MOVED [^}]*)}", r"\1 start TRUE room 1 }", text)
    moved, clean = (world_from_text(t, Path("one.wbt")) for t in (text, generated))
    assert moved.start == clean.start
    assert np.argwhere(np.array(answer_matrix(moved)) == "5").tolist() == [
        [1, 1],
        [1, 3],
        [3, 1],
        [3, 3],
    ]
    (notice,) = moved.notices
    assert "`start TRUE` and STARTBOUNDS disagree at column 0, row 0 and" in notice


@pytest.mark.parametrize("kind", ["checkpoint", "swamp"])
def test_a_floor_without_its_bounds_is_named(kind):
    assert f"{kind.upper()}BOUNDS disagree at column 0, row 0" in load(f"{kind} TRUE").notices[0]


def test_what_cannot_be_built_is_named():
    assert load(extra="Sofa { }").notices == ("Sofa nodes are not simulated",)


POLYGONS = f"""Shape {{ geometry IndexedFaceSet {{ coord Coordinate {{ point [ {"0 " * 15} ] }}
    coordIndex [ {"0 1 2 3 4 -1 " * 4001} ] }} }}"""
DOUBLING = "DEF G0 Group { } " + " ".join(
    f"DEF G{n + 1} Group {{ children [ USE G{n} USE G{n} ] }}" for n in range(40)
)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not a Webots world"),
        ('{"walls": []}', "not a Webots world"),
        ("#VRML_SIM R2023b utf8\nWorldInfo { }", "no DEF WALLTILES"),
        (text_of()[:120], "cut short"),
        (text_of()[:-3], "cut short"),
        (text_of("width 2"), "needs 2 tiles"),
        (text_of("width 5000"), "from 1 to 50"),
        (text_of("xPos 3"), "column after column"),
        (text_of("xScale 1"), "must be 0.4"),
        (text_of("room 5"), "room must be"),
        (text_of('floor "yes"'), "line 2, worldTile: floor needs"),
        (text_of("tileColor 1 1"), "needs 3 numbers"),
        (text_of("tileColor 1 1 1e999"), "out of range"),
        (text_of(extra="Victim { rotation NaN NaN NaN NaN }"), "rotation is .* not a number"),
        (text_of(extra="obstacle { width 1e6 }"), "over the limit of 100 m"),
        (text_of("topWall TRUE"), "as before 2021"),
        (text_of(extra=POLYGONS), "over 20000 in all"),
        (text_of(extra="#\n" * 10**6), "over 1,000,000 words"),
        (text_of("topWall 1.2.3"), "not a number"),
        (text_of("curve [0 0 0 7]", node="halfTile"), "from 0 to 4"),
        (text_of(data="soon"), "customData"),
        (text_of(data="0"), "customData"),
        (text_of("xScale 0,4"), "decimal comma"),
        (text_of(extra="Group { children USE NOTHING }"), "no DEF before it"),
        (text_of(extra="Group { children " * 5000), "nested more than"),
        (text_of(extra=DOUBLING), "over 5000 nodes"),
    ],
    ids=lambda value: value if len(value) < 35 else "text",
)
def test_bad_files_are_refused_by_name_and_cause(text, cause):
    with pytest.raises(InputError, match=rf"^bad\.wbt: .*{cause}"):
        world_from_text(text, Path("bad.wbt"))


def test_an_oversized_file_is_refused(tmp_path):
    (tmp_path / "big.wbt").write_text(text_of() + " " * MAX_WORLD_BYTES)
    with pytest.raises(InputError, match="larger than"):
        load_world(tmp_path / "big.wbt")


@pytest.fixture(scope="module")
def generated():
    return generate_world(4, 4, seed=0)


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8-sig", "\r\n"), ("utf-16", "\r")])
def test_any_editors_file_reads_the_same(tmp_path, generated, encoding, newline):
    path = tmp_path / "saved.wbt"
    path.write_text(generated, encoding=encoding, newline=newline)
    assert answer_matrix(load_world(path)) == answer_matrix(world_from_text(generated, path))


def test_a_world_saved_during_a_game_is_the_same_world(generated):
    assert "start TRUE" in generated
    robot = """DEF ROBOT0 custom_robot { hidden position_0_0 3.1e-08 hidden linearVelocity_0 nan 0 0
        translation -1.05e-13 -0.03 0 controller "<extern>" }"""
    text = generated.replace("start TRUE", "").replace("Victim {", "Victim { found TRUE") + robot
    saved, clean = (world_from_text(t, Path("one.wbt")) for t in (text, generated))
    assert (answer_matrix(saved), saved.notices) == (answer_matrix(clean), ())
    assert max_score(saved) == max_score(clean)


def test_a_file_cut_anywhere_is_refused(generated):
    boundaries = [i for i in range(len(generated) - 2) if generated[i : i + 2] == "\n}"]
    cuts = random.Random(0).sample(range(len(generated) - 2), 60)
    for cut in [*cuts, *(index + 2 for index in boundaries[:-1])]:
        with pytest.raises(InputError):
            world_from_text(generated[:cut], Path("cut.wbt"))


def test_a_damaged_file_loads_or_is_refused(generated):
    rng, words, refused = random.Random(1), generated.split(" "), 0
    junk = ["", "{", "}", "[", "]", '"', "-1", "0", "1e9", "-1e999", "+nan", "NULL", "TRUE", "USE"]
    places = [index for index, word in enumerate(words) if word]
    for _ in range(300):
        damaged = words.copy()
        damaged[rng.choice(places)] = rng.choice(junk) + "\n"
        try:
            world = world_from_text(" ".join(damaged), Path("damaged.wbt"))
        except InputError:
            refused += 1
            continue
        assert len(answer_matrix(world)) == 17
        assert max_score(world) >= 0
        assert all(np.isfinite(solid.triangles()).all() for solid in world.solids)
    assert 0 < refused < 300
