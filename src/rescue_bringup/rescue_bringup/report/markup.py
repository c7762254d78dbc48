"""The pieces of HTML and SVG that both leagues' reports are made of. SVG's y runs down the page."""

from collections.abc import Iterable, Sequence
from html import escape
from importlib.resources import files

import numpy as np

from rescue_sim.engine.pose import Array

MM_PER_M = 1000
JUMP_M = 0.05  # path points further apart than this are a relocation, not driving


class Html(str):
    """Markup of our own. Any other string in a table is escaped."""


def page(title: str, heading: str, about: str, sections: dict[str, str]) -> str:
    body = "\n".join(f"<section><h2>{name}</h2>{html}</section>" for name, html in sections.items())
    style = files("rescue_bringup.report").joinpath("style.css").read_text(encoding="utf-8")
    return f"""<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(title)}</title>
<style>{style}</style>
<h1>{escape(heading)}</h1>
<p>{escape(about)}</p>
<main>{body}</main>
</html>
"""


def key(name: str) -> Html:
    return Html(f'<span class="key {name}">{words(name)}</span>')


def words(name: str) -> str:
    return name.replace("_", " ")


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    def line(tag: str, cells: Sequence[object]) -> str:
        texts = (cell if isinstance(cell, Html) else escape(str(cell)) for cell in cells)
        return "<tr>" + "".join(f"<{tag}>{text}</{tag}>" for text in texts) + "</tr>"

    head = line("th", header) if header else ""
    return f"<table>{head}{''.join(line('td', row) for row in rows)}</table>"


def driven_path(points_xz: Array) -> str:
    jumps = np.flatnonzero(np.linalg.norm(np.diff(points_xz, axis=0), axis=1) > JUMP_M) + 1
    return f'<path class="driven" d="{subpaths(np.split(points_xz, jumps))}"/>'


def subpaths(lines: Array | list[Array]) -> str:
    texts = (" ".join(f"{x:.1f},{z:.1f}" for x, z in line * MM_PER_M) for line in lines)
    return "".join(f"M{text}" for text in texts if text)


def badge(x: float, z: float, style: str, label: str, tooltip: str) -> str:
    place = f"translate({x * MM_PER_M:.1f} {z * MM_PER_M:.1f})"
    shape = '<circle r="15"/>'
    if style == "start":
        shape = '<rect x="-45" y="-45" width="90" height="90" rx="8"/>'
    return (
        f'<g class="badge {style}" transform="{place}"><title>{escape(tooltip)}</title>'
        f"{shape}<text>{escape(label)}</text></g>"
    )
