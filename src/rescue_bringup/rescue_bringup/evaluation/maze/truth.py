"""The truth of a Maze match."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from rescue_bringup.evaluation.reports.drawing import Plan
from rescue_bringup.evaluation.reports.markup import Html, join, tag
from rescue_bringup.evaluation.reports.svg import SvgCanvas
from rescue_bringup.evaluation.reports.truth import DECOY, FACE_LABELS, Clock, Layer, Sign, Truth
from rescue_core.geometry import Pose
from rescue_sim.maze import field as model
from rescue_sim.maze.field import TILE_M, Field, Side, Tile

CANVAS = SvgCanvas(TILE_M)  # for tiles of the usual size
FILLS = {
    "white": "#f1efe9",
    "black": "#1c1c1c",
    "silver": "#b4bcc4",
    "blue": "#7fb0f0",
    "red": "#ee8a84",
}
ZONE_FILL, FLOATING_FILL, SLOPE_FILL = "#fbe3e0", "#fdf3c4", "#ddd2bb"
ARROWS = {Side.TOP: "↑", Side.RIGHT: "→", Side.BOTTOM: "↓", Side.LEFT: "←"}
SIGN_OFFSET_M = 0.14  # from the centre of a tile of the usual size
_ODD_FACE_LABEL = ":?"
KIT_RADIUS_M = 0.012
LEGEND = (
    "Arrows point uphill; ≡ is stairs and ~ a bump. Yellow tiles are floating, and pink ones are "
    "the dangerous zone."
)


def maze_plan(field: Field, kits_m: Sequence[list[float]] = ()) -> Plan:
    layers, layer_of = _layers(field), _layer_numbers(field)
    signs = [_sign(s, layer_of[s.tile], "", f"needs {s.kits} kits") for s in field.victims]
    signs += [_sign(fake, layer_of[fake.tile], DECOY, "no points") for fake in field.fakes]
    titles = ["The field", *["The field's upper deck"] * (len(layers) - 1)]
    corners = np.array([(-0.5, 0.5), (field.columns - 0.5, 0.5 - field.rows)])
    drawn = [
        Layer(t, join(_scenery(field, tiles, kits_m)))
        for t, tiles in zip(titles, layers, strict=True)
    ]
    return Plan(SvgCanvas(field.sizes.tile_m), corners * field.sizes.tile_m, drawn, signs, LEGEND)


def maze_truth(field: Field, result: dict[str, Any], robot_frame: Pose) -> Truth:
    plan, layer_of = maze_plan(field, result["kits"]), _layer_numbers(field)
    signs = plan.signs
    for number, (victim, told) in enumerate(zip(field.victims, result["tokens"], strict=True)):
        # A robot has only so many kits, so a victim may go without at no loss.
        is_short = told["kits"] < told["kits_needed"] and result["losses"]["kits"]
        fate = "short_of_kits" if told["fate"] == "found" and is_short else told["fate"]
        worth = f"{told['points']} points, {told['kits']} of {told['kits_needed']} kits"
        signs[number] = _sign(victim, layer_of[victim.tile], fate, worth)
    return Truth(
        result,
        plan.canvas,
        corners_m=plan.corners_m,
        layers=plan.layers,
        legend=f"{plan.legend} Orange dots are kits.",
        signs=signs,
        track=np.array([*_track(field, layer_of, result["path"])]),
        robot_frame=robot_frame,
        clock=Clock(),
    )


def _layers(field: Field) -> list[list[Tile]]:
    """A tile that lies above another goes in the next drawing."""
    layers: defaultdict[int, list[Tile]] = defaultdict(list)
    below: Counter[tuple[float, float]] = Counter()
    for tile in sorted(field.tiles.values(), key=lambda tile: tile.height_m):
        layers[below[tile.centre_m]].append(tile)
        below[tile.centre_m] += 1
    return list(layers.values())


def _layer_numbers(field: Field) -> dict[Tile, int]:
    return {tile: number for number, tiles in enumerate(_layers(field)) for tile in tiles}


def _sign(sign: model.Sign, layer: int, fate: str, worth: str) -> Sign:
    column, row, _ = sign.tile.cell
    about = f"{sign.kind.capitalize()} {sign.symbol} at column {column}, row {row}: {worth}"
    outward = np.array(sign.side.outward, float)
    place_m = sign.tile.centre_m + outward * SIGN_OFFSET_M * (sign.tile.sizes.tile_m / TILE_M)
    face = FACE_LABELS.get(sign.symbol, _ODD_FACE_LABEL)
    label = {"letter": sign.symbol, "face": face, "target": "◎"}[sign.kind]
    return Sign(sign.symbol, label, about, fate, layer, place_m, -outward)


def _track(
    field: Field, layer_of: dict[Tile, int], path: list[list[float]]
) -> Iterator[tuple[float, ...]]:
    tile = field.start
    for time_s, x_m, y_m, z_m, yaw_rad in path:
        tile = field.tile_at(x_m, y_m, z_m) or tile
        yield time_s, x_m, y_m, yaw_rad, layer_of[tile]


def _scenery(field: Field, tiles: list[Tile], kits_m: Sequence[list[float]]) -> Iterator[Html]:
    canvas = SvgCanvas(field.sizes.tile_m)
    for tile in tiles:
        yield canvas.square(tile.centre_m, "tile", fill=_fill(field, tile))
        marks = "≡" * (tile.slope_kind == "stairs") + "~" * tile.bump
        if marks := marks + ARROWS[tile.uphill] * (tile.rise_m > 0):
            yield tag("text.terrain", marks, transform=canvas.at(tile.centre_m))
    yield tag("path.walls", d=canvas.lines(_wall_m(t, side) for t in tiles for side in t.walls))
    for tile in tiles:
        if obstacle := tile.obstacle:
            centre_m = np.add(tile.centre_m, (obstacle.x_m, obstacle.y_m))
            yield canvas.disc(centre_m, obstacle.radius_m, "obstacle")
    if field.start in tiles:
        yield canvas.start(field.start.centre_m)
    yield from (
        canvas.disc(m[:2], KIT_RADIUS_M, "kit") for m in kits_m if field.tile_at(*m) in tiles
    )


def _fill(field: Field, tile: Tile) -> str:
    if tile.colour != "white":
        return FILLS[tile.colour]
    if tile.slope_kind:
        return SLOPE_FILL
    if tile in field.dangerous_zone:
        return ZONE_FILL
    return FILLS["white"] if tile.linear else FLOATING_FILL


def _wall_m(tile: Tile, side: Side) -> list[tuple[float, float]]:
    (x_m, y_m), reach_m = tile.centre_m, tile.sizes.tile_m / math.sqrt(2)
    ends_rad = (side.yaw_rad + turn for turn in (-math.pi / 4, math.pi / 4))
    return [(x_m + reach_m * math.cos(end), y_m + reach_m * math.sin(end)) for end in ends_rad]
