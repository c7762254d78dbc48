"""A field or a robot as an SVG file of its own, in plain styles that any program can show."""

import math
import textwrap
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from rescue_core.geometry import Floats, unit_vector

from .maps import BADGE_OFFSET_TILES
from .markup import Html, printable, tag
from .svg import TILE_UNITS, SvgCanvas
from .truth import DECOY, Layer, Sign

_MARGIN, _LINE, _LETTER = 50, 26, 9  # in the canvas's units
_LEAST_WIDTH = 600
_STYLE = """
text { font: 17px sans-serif; text-anchor: middle; dominant-baseline: central; }
.caption { text-anchor: start; fill: #1d2529; } .number { fill: #55636a; }
.tile { stroke: #d8d5cc; } .obstacle { fill: #777; } .terrain { font-size: 70px; fill: #8a7b58; }
.walls { fill: none; stroke: #2f6570; stroke-width: 8; stroke-linecap: square; }
.start { fill: #bfe8c4; } .start text { fill: #17803d; font-weight: 700; }
.badge { fill: #24465c; } .decoy { fill: #9aa2aa; } .badge text { fill: #fff; font-weight: 700; }
.body { fill: #dde3e6; stroke: #55636a; } .view { fill: #1f6feb; fill-opacity: 0.25; }
"""


class Plan(NamedTuple):
    """A field as it is before any match. The y axis points north."""

    canvas: SvgCanvas
    corners_m: Floats  # two opposite ones
    layers: list[Layer]
    signs: list[Sign]
    legend: str


def field_drawing(plan: Plan, title: str) -> str:
    """Draw each layer under the one before, with the numbers of the columns and rows."""
    canvas = plan.canvas
    corner, size = (
        canvas.points(plan.corners_m).min(axis=0),
        np.ptp(canvas.points(plan.corners_m), 0),
    )
    layers = []
    for number, (_, scenery) in enumerate(plan.layers):
        badges = []
        for sign in (sign for sign in plan.signs if sign.layer == number):
            place_m = sign.place_m + sign.normal * BADGE_OFFSET_TILES * canvas.tile_m
            badges.append(
                canvas.badge(place_m, DECOY * (sign.fate == DECOY), sign.label, sign.about)
            )
        field = tag("g", scenery, *badges, transform=_moved(*-corner))
        down = number * (size[1] + _MARGIN)
        layers.append(tag("g", field, *_numbers(size), transform=_moved(0, down)))
    upper = "An upper deck is drawn below the field. " * (len(layers) > 1)
    legend = f"Dark signs score, and grey ones are decoys. {upper}{plan.legend}"
    return _file(size[0], len(layers) * (size[1] + _MARGIN) - _MARGIN, layers, [title, legend])


def robot_drawing(robot: dict[str, Any]) -> str:
    """Draw a robot's description from above, on a tile with four walls, with each camera's view."""
    face_m, half = robot["wall_m"], 2 * TILE_UNITS
    canvas = SvgCanvas(face_m * TILE_UNITS / half)

    def turned(points_m: Any) -> Floats:  # the robot's front is at the top
        return np.asarray(points_m)[..., ::-1] * (-1, 1)

    walls_m = face_m * np.array([(1, 1), (1, -1), (-1, -1), (-1, 1), (1, 1)])
    parts = [tag("path.body", d=canvas.lines([turned(robot["outline_m"])]) + "Z")]
    for number, camera in enumerate(robot["cameras"], 1):
        eye_m = np.array(camera["position_m"][:2])
        angles_deg = camera["heading_deg"] + np.linspace(-0.5, 0.5, 61) * camera["across_deg"]
        rim_m = [on_the_walls(eye_m, math.radians(angle), face_m) for angle in angles_deg]
        parts.append(tag("path.view", d=canvas.lines([turned([eye_m, *rim_m])]) + "Z"))
        parts.append(canvas.badge(turned(eye_m), "", str(number), camera["name"]))
    parts.append(tag("path.walls", d=canvas.lines([walls_m])))
    names = ", ".join(f"{n} is {camera['name']}" for n, camera in enumerate(robot["cameras"], 1))
    captions = [robot["robot"], f"From above, with its front at the top. {names}"]
    return _file(2 * half, 2 * half, [tag("g", *parts, transform=_moved(half, half))], captions)


def on_the_walls(eye_m: Floats, heading_rad: float, face_m: float) -> Floats:
    """Return where a level ray meets the walls of a square that reaches so far round the origin."""
    ray = unit_vector(heading_rad)
    ranges_m = (face_m - eye_m * np.sign(ray)) / abs(ray).clip(min=1e-9)
    return np.asarray(eye_m + ray * max(ranges_m.min(), 0.0))


def _numbers(size: Floats) -> Iterator[Html]:
    for column in range(round(size[0] / TILE_UNITS)):
        yield tag("text.number", column, x=(column + 0.5) * TILE_UNITS, y=-_LINE)
    for row in range(round(size[1] / TILE_UNITS)):
        yield tag("text.number", row, x=-_LINE, y=(row + 0.5) * TILE_UNITS)


def _moved(x: float, y: float) -> str:
    return f"translate({x:g} {y:g})"


def _file(width: float, height: float, parts: Sequence[Html], captions: Sequence[str]) -> str:
    width = max(width, _LEAST_WIDTH)
    lines = [
        line for text in captions for line in textwrap.wrap(printable(text), int(width / _LETTER))
    ]
    texts = (tag("text.caption", t, y=height + _LINE * (n + 1.5)) for n, t in enumerate(lines))
    size = {"width": width + 2 * _MARGIN, "height": height + 2 * _MARGIN + _LINE * len(lines)}
    paper = tag("rect", x=-_MARGIN, y=-_MARGIN, **size, fill="#fff")
    view = f"{-_MARGIN} {-_MARGIN} {size['width']:g} {size['height']:g}"
    children = tag("style", Html(_STYLE)), paper, *parts, *texts
    return f"{tag('svg', *children, xmlns='http://www.w3.org/2000/svg', viewBox=view)}\n"
