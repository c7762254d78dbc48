"""The field from above, as SVG in millimetres, with the path driven and each token's fate."""

from typing import Any

import numpy as np

from rescue_sim.erebus.worlds.model import Sign, World
from rescue_sim.erebus.worlds.solids import FLOOR_Y_M, Mesh, Solid, outline

from .markup import MM_PER_M, badge, driven_path, subpaths

MARGIN_MM = 20
BADGE_OFFSET_M = 0.017
FLOOR_FILLS = {"checkpoint": "#aebfd6", "hole": "#1c1c1c"}
PLAIN_FLOOR_FILL = "#f1efe9"
SOLID_FILLS = {"wall": "#2f6570", "obstacle": "#777777"}
SYMBOLS = {"phi": "Φ", "psi": "Ψ", "omega": "Ω"}


def field_svg(world: World, result: dict[str, Any]) -> str:
    """Draw the floor, the walls, the path and then the signs."""
    left, top = np.multiply(world.bounds.min_xz, MM_PER_M) - MARGIN_MM
    right, bottom = np.multiply(world.bounds.max_xz, MM_PER_M) + MARGIN_MM
    lowest_first = sorted(world.solids, key=lambda solid: solid.surface in SOLID_FILLS)
    parts = [_solid(solid) for solid in lowest_first]
    parts.append(badge(world.start.x, world.start.z, "start", "start", "Start"))
    parts.append(driven_path(np.reshape(result["path"], (-1, 4))[:, 1:3]))
    parts += [_sign(fake, "decoy") for fake in world.fakes]
    fates = (token["fate"] for token in result["tokens"])
    parts += [_sign(token, fate) for token, fate in zip(world.tokens, fates, strict=True)]
    parts += [
        badge(event["x"], event["z"], "penalty", "!", f"{event['kind']}: {event['detail']}")
        for event in result["events"]
        if event["kind"] in ("misidentification", "lack_of_progress")
    ]
    view = f"{left:.0f} {top:.0f} {right - left:.0f} {bottom - top:.0f}"
    return f'<svg viewBox="{view}" role="img" aria-label="The field">{"".join(parts)}</svg>'


def _solid(solid: Solid) -> str:
    if solid.surface not in SOLID_FILLS:
        corners = solid.triangles().reshape(-1, 3)[:, ::2] * MM_PER_M
        (x, z), (width, height) = corners.min(axis=0), np.ptp(corners, axis=0)
        box = f'x="{x:.0f}" y="{z:.0f}" width="{width:.0f}" height="{height:.0f}"'
        return f'<rect class="tile" {box} fill="{_floor_fill(solid)}"/>'
    fill = SOLID_FILLS[solid.surface]
    if isinstance(solid, Mesh):  # it need not be closed, so draw only its sides
        sides = subpaths(outline(solid, FLOOR_Y_M + 0.01))
        return f'<path d="{sides}" stroke="{fill}" stroke-width="4" stroke-linecap="round"/>'
    corners = solid.triangles()
    upward = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])[:, 1] > 1e-9
    return f'<path d="{subpaths(corners[upward][..., ::2])}" fill="{fill}"/>'


def _floor_fill(solid: Solid) -> str:
    if solid.surface in FLOOR_FILLS:
        return FLOOR_FILLS[solid.surface]
    if np.ptp(solid.colour) == 0:
        return PLAIN_FLOOR_FILL
    paler = np.clip(solid.colour, 0, 1) * 0.6 + 0.4
    return "#" + "".join(f"{round(255 * channel):02x}" for channel in paler)


def _sign(sign: Sign, fate: str) -> str:
    x, z = np.add(sign.position[::2], np.multiply(sign.normal_xz, BADGE_OFFSET_M))
    label = SYMBOLS.get(sign.symbol, sign.code or "◎")
    return badge(x, z, fate, label, f"{sign.name} ({sign.symbol}): {fate.replace('_', ' ')}")
