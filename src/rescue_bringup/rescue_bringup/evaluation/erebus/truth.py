"""The truth of a Simulation match. Webots' z runs down the map, so y is -z."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from rescue_bringup.evaluation.reports.drawing import Plan
from rescue_bringup.evaluation.reports.markup import Html, join, tag
from rescue_bringup.evaluation.reports.svg import ORIGIN, SvgCanvas
from rescue_bringup.evaluation.reports.truth import DECOY, FACE_LABELS, Clock, Layer, Sign, Truth
from rescue_core.erebus.rules import TILE_M
from rescue_core.geometry import Floats
from rescue_sim.erebus.referee.answer import answer_matrix
from rescue_sim.erebus.worlds import model
from rescue_sim.erebus.worlds.solids import FLOOR_Y_M, Mesh, Solid, outline
from rescue_sim.erebus.worlds.tiles import CONTACT_COLOUR

from .description import describe_sign
from .matrix import matrix_section

CANVAS = SvgCanvas(TILE_M)
FLOOR_FILLS = {"checkpoint": "#aebfd6", "hole": "#1c1c1c"}
PLAIN_FLOOR_FILL = "#f1efe9"
SOLID_FILLS = {"wall": "#2f6570", "obstacle": "#777777"}
SYMBOLS = {"phi": "Φ", "psi": "Ψ", "omega": "Ω"}
LEGEND = "Grey-blue tiles are checkpoints, brown ones swamps and black ones holes."
_CONTACT_LEGEND = " Cyan ones are contact tiles."
_CONTACT_FILL = "#7fe3e3"


def simulation_plan(world: model.World) -> Plan:
    lowest_first = sorted(world.solids, key=lambda solid: solid.surface in SOLID_FILLS)
    scenery = join([*map(_solid, lowest_first), CANVAS.start((world.start.x, -world.start.z))])
    points = (describe_sign(world, token)["max_points"] for token in world.tokens)
    signs = [
        _sign(world, token, "", f"type {token.code}, {worth:g} points")
        for token, worth in zip(world.tokens, points, strict=True)
    ]
    signs += [_sign(world, fake, DECOY, "no points") for fake in world.fakes]
    corners_m = _plan_m([world.bounds.min_xz, world.bounds.max_xz])
    legend = LEGEND + _CONTACT_LEGEND * bool(world.contacts)
    return Plan(CANVAS, corners_m, [Layer("The field", scenery)], signs, legend)


def simulation_truth(world: model.World, result: dict[str, Any], clock: Clock) -> Truth:
    plan, start = simulation_plan(world), world.start
    signs = plan.signs
    for number, told in enumerate(result["tokens"]):
        signs[number] = signs[number]._replace(fate=told["fate"])
    time_s, x, z, yaw_rad = np.array(result["path"] or [(0, start.x, start.z, start.yaw_rad)]).T
    return Truth(
        result,
        CANVAS,
        corners_m=plan.corners_m,
        layers=plan.layers,
        legend=plan.legend,
        signs=signs,
        track=np.column_stack((time_s, x, -z, yaw_rad + math.pi / 2, np.zeros_like(x))),
        robot_frame=ORIGIN,
        clock=clock,
        sections=[matrix_section(answer_matrix(world), result)],
        battery=result.get("battery", ()),
    )


def _plan_m(points_xz: ArrayLike) -> Floats:
    return np.multiply(points_xz, (1.0, -1.0))


def _sign(world: model.World, sign: model.Sign, fate: str, worth: str) -> Sign:
    symbol = SYMBOLS.get(sign.symbol, sign.symbol)
    label = FACE_LABELS.get(symbol, symbol) if sign.kind == "letter" else sign.code or "◎"
    about = f"{sign.name}: {world.noun_for(sign)} {symbol}, {worth}"
    return Sign(
        sign.name, label, about, fate, 0, _plan_m(sign.position[::2]), _plan_m(sign.normal_xz)
    )


def _solid(solid: Solid) -> Html:
    if solid.surface not in SOLID_FILLS:
        corners = CANVAS.points(_plan_m(solid.triangles().reshape(-1, 3)[:, ::2]))
        (x, y), (width, height) = corners.min(axis=0), np.ptp(corners, axis=0).round(1)
        return tag("rect.tile", x=x, y=y, width=width, height=height, fill=_floor_fill(solid))
    fill = SOLID_FILLS[solid.surface]
    if isinstance(solid, Mesh):  # it need not be closed, so draw only its sides
        sides = CANVAS.lines(map(_plan_m, outline(solid, FLOOR_Y_M + 0.01)))
        return tag("path", d=sides, stroke=fill, stroke_width=4, stroke_linecap="round")
    corners = solid.triangles()
    upward = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])[:, 1] > 1e-9
    return tag("path", d=CANVAS.lines(_plan_m(corners[upward][..., ::2])), fill=fill)


def _floor_fill(solid: Solid) -> str:
    if solid.surface in FLOOR_FILLS:
        return FLOOR_FILLS[solid.surface]
    if solid.colour == CONTACT_COLOUR:
        return _CONTACT_FILL
    if np.ptp(solid.colour) == 0:
        return PLAIN_FLOOR_FILL
    paler = np.clip(solid.colour, 0, 1) * 0.6 + 0.4
    return "#" + "".join(f"{round(255 * channel):02x}" for channel in paler)
