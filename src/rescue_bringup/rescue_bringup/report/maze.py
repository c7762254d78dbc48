"""A Maze report's own parts: each floor from above, as SVG in millimetres, and the victims."""

import math
from typing import Any

import numpy as np

from rescue_sim.maze.field import TILE_M, Field, Side, Sign, Tile

from .markup import MM_PER_M, badge, driven_path, key, table

FATES = ("found", "missed", "unvisited")
FILLS = {
    "white": "#f1efe9",
    "black": "#1c1c1c",
    "silver": "#b4bcc4",
    "blue": "#7fb0f0",
    "red": "#ee8a84",
}
ZONE_FILL, FLOATING_FILL, SLOPE_FILL = "#fbe3e0", "#fdf3c4", "#ddd2bb"
ARROWS = {Side.TOP: "↑", Side.RIGHT: "→", Side.BOTTOM: "↓", Side.LEFT: "←"}
SCALE = 0.4  # draws a tile as large as a Simulation one, so that both can share one style
SIGN_OFFSET_M = 0.105
MARGIN_M = 0.03
LEGEND = (
    "Arrows point uphill; ≡ is stairs and ~ a bump. Yellow tiles are floating, pink ones are the "
    "dangerous zone, and orange dots are kits."
)


def maze_sections(field: Field, result: dict[str, Any]) -> dict[str, str]:
    floors = sorted({floor for tile in field.tiles.values() for floor in tile.floors})
    keys = " ".join(key(name) for name in (*FATES, "decoy", "penalty"))
    sections = {f"Floor {floor}": floor_svg(field, result, floor) for floor in floors}
    sections[f"Floor {floors[0]}"] += f"<p>{keys}</p><p>{LEGEND}</p>"
    return sections | {"Victims": _victims(result)}


def floor_svg(field: Field, result: dict[str, Any], floor: int) -> str:
    """Draw one floor's tiles, walls and signs, and whatever happened on it."""

    def is_here(position_m: list[float]) -> bool:
        tile = field.tile_at(*position_m)
        return tile is not None and floor in tile.floors

    tiles = [tile for tile in field.tiles.values() if floor in tile.floors]
    parts = [_tile(field, tile) for tile in tiles] + [_walls(tile) for tile in tiles]
    if field.start in tiles:
        parts.append(badge(*_on_page(*field.start.cell.centre_m), "start", "start", "Start"))
    points = [_on_page(x, y) for _, x, y, z, _ in result["path"] if is_here([x, y, z])]
    parts.append(driven_path(np.reshape(points, (-1, 2))))
    fates = dict(zip(field.victims, (token["fate"] for token in result["tokens"]), strict=True))
    parts += [_sign(sign, fates.get(sign, "decoy")) for sign in field.signs if sign.tile in tiles]
    parts += [_disc(x, y, 0.01, "kit") for x, y, z in result["kits"] if is_here([x, y, z])]
    parts += [
        badge(*_on_page(*e["position_m"][:2]), "penalty", "!", f"{e['kind']}: {e['detail']}")
        for e in result["events"]
        if e["kind"] in ("misidentification", "lack_of_progress") and is_here(e["position_m"])
    ]
    edge = _length(-TILE_M / 2 - MARGIN_M)
    width, height = (_length(n * TILE_M + 2 * MARGIN_M) for n in (field.columns, field.rows))
    view = f"{edge} {edge} {width} {height}"
    return f'<svg viewBox="{view}" role="img" aria-label="Floor {floor}">{"".join(parts)}</svg>'


def _on_page(x_m: float, y_m: float) -> tuple[float, float]:
    return x_m * SCALE, -y_m * SCALE


def _length(length_m: float) -> str:
    return f"{length_m * SCALE * MM_PER_M:.0f}"


def _tile(field: Field, tile: Tile) -> str:
    x_m, y_m = tile.cell.centre_m
    corner = f'x="{_length(x_m - TILE_M / 2)}" y="{_length(-y_m - TILE_M / 2)}"'
    size = f'width="{_length(TILE_M)}" height="{_length(TILE_M)}"'
    svg = f'<rect class="tile" {corner} {size} fill="{_fill(field, tile)}"/>'
    marks = "≡" * (tile.slope_kind == "stairs") + "~" * tile.bump
    if marks := marks + ARROWS[tile.uphill] * (tile.rise_m > 0):
        svg += f'<text class="terrain" x="{_length(x_m)}" y="{_length(-y_m)}">{marks}</text>'
    return svg


def _fill(field: Field, tile: Tile) -> str:
    if tile.colour != "white":
        return FILLS[tile.colour]
    if tile.slope_kind:
        return SLOPE_FILL
    if tile in field.dangerous_zone:
        return ZONE_FILL
    return FILLS["white"] if tile.linear else FLOATING_FILL


def _walls(tile: Tile) -> str:
    x_m, y_m = tile.cell.centre_m
    lines = ""
    for side in tile.walls:
        ends_rad = (side.yaw_rad + turn for turn in (-math.pi / 4, math.pi / 4))
        reach_m = TILE_M / math.sqrt(2)
        ends = ((x_m + reach_m * math.cos(a), y_m + reach_m * math.sin(a)) for a in ends_rad)
        lines += "M" + " ".join(f"{_length(x)},{_length(-y)}" for x, y in ends)
    svg = f'<path class="walls" d="{lines}"/>'
    if obstacle := tile.obstacle:
        svg += _disc(x_m + obstacle.x_m, y_m + obstacle.y_m, obstacle.radius_m, "obstacle")
    return svg


def _disc(x_m: float, y_m: float, radius_m: float, style: str) -> str:
    place = f'cx="{_length(x_m)}" cy="{_length(-y_m)}"'
    return f'<circle class="{style}" {place} r="{_length(radius_m)}"/>'


def _sign(sign: Sign, fate: str) -> str:
    x_m, y_m = np.add(sign.tile.cell.centre_m, np.multiply(sign.side.outward, SIGN_OFFSET_M))
    label = sign.symbol if sign.kind == "letter" else "◎"
    return badge(*_on_page(x_m, y_m), fate, label, f"{sign.symbol}: {fate}")


def _victims(result: dict[str, Any]) -> str:
    rows = [
        (
            victim["symbol"],
            "{}, {}, {}".format(*victim["tile"]),
            victim["side"],
            victim["points"],
            f"{victim['kits']} of {victim['kits_needed']}",
            key(victim["fate"]),
        )
        for victim in result["tokens"]
    ]
    return table(("Victim", "Column, row, floor", "Wall", "Points", "Kits", "Fate"), rows)
