"""Hang victims, targets and decoys where a robot can stand in front of them."""

import math
from collections.abc import Iterator
from itertools import product
from random import Random

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from ..seasons import SEASON_2026, Season
from ..worlds.model import LETTER_CODES, RING_VALUES, TILE_M, VICTIM_SYMBOLS
from ..worlds.signs import RING_COUNT, target_code
from ..worlds.solids import ARC_RADIUS_M, WALL_THICKNESS_M, Array
from .awkward import askew, can_be_reported
from .plan import HALF_TILE_M, Cell, Plan, PlannedSign, edge_between, tile_edges, tile_of
from .space import Space
from .walls import curve_frame

TOKENS_PER_TILE = 0.3
MAX_TOKENS = 40
DECOYS_PER_TOKEN = 0.5
FAKE_SHARE = DECOYS_PER_TOKEN / (1 + DECOYS_PER_TOKEN)  # of all signs
WORTH = {"Victim": (5, 15), "Fake": (0, 0), "CognitiveTarget": (10, 30)}  # linear, floating
WALL_GAP_M = 0.0006
STAND_M = 0.048
SIGN_SPACING_M = 0.07
_AWKWARD_SPACING_M = 0.026  # from one sign's edge to the middle of the next
MAX_HOLLOW_M = 0.003
_AWKWARD_HOLLOW_M = 0.007
SHAPE_POINT_STRIDE = 4

_Face = tuple[Array, Array]  # a sign's centre and its normal
_OFF_MIDDLE_M = WALL_THICKNESS_M / 2 + WALL_GAP_M


def _half_widths_m(season: Season) -> dict[str, float]:
    card_m = 0.75 * season.victim_size_m  # a little over half its diagonal, for any roll
    return {"Victim": card_m, "Fake": card_m, "CognitiveTarget": season.target_size_m / 2}


HALF_WIDTH_M = _half_widths_m(SEASON_2026)


def add_signs(
    plan: Plan,
    space: Space,
    random: Random,
    season: Season = SEASON_2026,
    fake_share: float = FAKE_SHARE,
) -> bool:
    """Add the tokens and the decoys, area by area in turn; say whether all fitted."""
    usual_tokens = min(round(TOKENS_PER_TILE * len(plan.areas)), MAX_TOKENS)
    signs = usual_tokens + round(DECOYS_PER_TOKEN * usual_tokens)
    decoys = round(fake_share * signs)
    wanted = [(("Victim", "CognitiveTarget")[n % 2], True) for n in range(signs - decoys)]
    wanted += [(("Fake", "CognitiveTarget")[n % 2], False) for n in range(decoys)]
    random.shuffle(wanted)
    wanted.sort(key=lambda sign: not sign[1])
    faces = {node: _faces(plan, half_m, random) for node, half_m in _half_widths_m(season).items()}
    linear, areas = _linear_tiles(plan), sorted(set(plan.areas.values()))
    for number, (node, scores) in enumerate(wanted):
        area, half_m = areas[number % len(areas)], _half_widths_m(season)[node]
        if plan.is_awkward:
            face = _awkward_face(plan, space, faces[node], area, half_m, random)
        else:
            face = next((face for face in faces[node] if _fits(plan, space, face, area)), None)
        if face is None:
            return False
        centre, normal = face
        floating = tile_of(centre + normal * WALL_THICKNESS_M) not in linear
        roll_rad = 0.0 if node == "CognitiveTarget" else random.uniform(-math.pi, math.pi)
        kind = _draw_type(node, scores, random)
        plan.signs.append(PlannedSign(node, kind, WORTH[node][floating], centre, normal, roll_rad))
    return True


def _draw_type(node: str, scores: bool, random: Random) -> str:
    if node != "CognitiveTarget":
        return random.choice(list(VICTIM_SYMBOLS if scores else LETTER_CODES))
    while True:
        rings = "".join(random.choices(list(RING_VALUES), k=RING_COUNT))
        if bool(target_code(rings)) == scores:
            return rings


def _fits(plan: Plan, space: Space, face: _Face, area: int) -> bool:
    centre, normal = face
    by_obstacle = any(math.dist(centre, o.centre) < SIGN_SPACING_M for o in plan.obstacles)
    is_vacant = not by_obstacle and _is_vacant(plan, face, area, SIGN_SPACING_M)
    return is_vacant and space.is_free(centre + normal * STAND_M)


def _is_vacant(plan: Plan, face: _Face, area: int, spacing_m: float) -> bool:
    centre, normal = face
    tile = tile_of(centre + normal * WALL_THICKNESS_M)
    if plan.areas.get(tile) != area or tile in plan.passages:
        return False
    others = (sign.centre for sign in plan.signs if sign.normal @ normal > -0.5)
    return all(math.dist(centre, other) >= spacing_m for other in others)


def _awkward_face(
    plan: Plan, space: Space, faces: list[_Face], area: int, half_width_m: float, random: Random
) -> _Face | None:
    """Every other sign goes into a nook, if one is left: the robot cannot stand before it."""
    wants_a_nook, in_the_open = random.random() < 0.5, None
    for face in faces:
        if _is_vacant(plan, face, area, half_width_m + _AWKWARD_SPACING_M):
            centre, normal = askew(*face, half_width_m, random) if area == 4 else face
            if can_be_reported(space, centre, normal, half_width_m):
                if not (wants_a_nook and space.is_free(centre + normal * STAND_M)):
                    return centre, normal
                in_the_open = in_the_open or (centre, normal)
    return in_the_open


def _faces(plan: Plan, half_width_m: float, random: Random) -> list[_Face]:
    faces = [*_straight_faces(plan, half_width_m, random), *_shape_faces(plan, half_width_m)]
    for quarter, corner in plan.curves.items():  # flat plates, which sink into the hollow side
        centre, outward = curve_frame(quarter, corner)
        for side in (1, -1):
            faces.append((centre + outward * (ARC_RADIUS_M + side * _OFF_MIDDLE_M), side * outward))
    random.shuffle(faces)
    return faces


def _straight_faces(plan: Plan, half_width_m: float, random: Random) -> Iterator[_Face]:
    for start, end in sorted(plan.walls):
        along = np.subtract(end, start)
        goes_on = (end, (2 * end[0] - start[0], 2 * end[1] - start[1])) in plan.walls
        margin_m = half_width_m + WALL_THICKNESS_M / 2
        for normal in (along[::-1], -along[::-1]):
            branch = (end[0] + int(normal[0]), end[1] + int(normal[1]))
            spans_two = goes_on and edge_between(end, branch) not in plan.walls
            offset_m = random.uniform(margin_m, (TILE_M if spans_two else HALF_TILE_M) - margin_m)
            centre = np.multiply(start, HALF_TILE_M) + along * offset_m + normal * _OFF_MIDDLE_M
            ends = (centre + way * along * half_width_m for way in (-1, 1))
            quarters = ((int(x // HALF_TILE_M), int(z // HALF_TILE_M)) for x, z in ends)
            if plan.curves.keys().isdisjoint(quarters):
                yield centre, normal.astype(float)


def _shape_faces(plan: Plan, half_width_m: float) -> Iterator[_Face]:
    """Lay a plate against each stretch of an outline that is nearly flat."""
    for outline in plan.shapes:
        for index in range(0, len(outline), SHAPE_POINT_STRIDE):
            around = np.roll(outline, -index, axis=0) - outline[index]
            beyond = np.flatnonzero(np.hypot(*around.T) > half_width_m)
            under = np.concatenate([around[beyond[-1] :], around[: beyond[0] + 1]])
            x, z = under[-1] - under[0]
            normal = np.array([-z, x]) / math.hypot(x, z)
            heights_m = under @ normal
            if np.ptp(heights_m) <= (_AWKWARD_HOLLOW_M if plan.is_awkward else MAX_HOLLOW_M):
                yield outline[index] + normal * (heights_m.max() + WALL_GAP_M), normal


def _linear_tiles(plan: Plan) -> set[Cell]:
    """Return the tiles that touch a wall joined to the outer one. Area 4 has none."""
    joined = DisjointSet(product(range(2 * plan.columns + 1), range(2 * plan.rows + 1)))
    for start, end in plan.walls:
        joined.merge(start, end)
    for (i, j), corner in plan.curves.items():
        joined.merge(*(((i, j), (i + 1, j + 1)) if corner % 2 else ((i + 1, j), (i, j + 1))))
    outer = joined.subset(min(plan.walls)[0])
    return {
        tile
        for tile, area in plan.areas.items()
        if area != 4
        and any(outer.intersection(edge) for side in range(4) for edge in tile_edges(tile, side))
    }
