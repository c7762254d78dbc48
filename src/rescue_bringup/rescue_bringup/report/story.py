"""The report of a recorded run: the robot's own map and path, and the reasons that it gave."""

import base64
from itertools import pairwise

import cv2
import numpy as np

from rescue_bringup.bags.story import Story
from rescue_core.decisions import Decision, Subject
from rescue_core.grid import FREE, OCCUPIED, Grid

from .markup import MM_PER_M, badge, driven_path, key, page, table

SCALES = {"simulation": 1.0, "maze": 0.4}  # draws both leagues' tiles the same size
MARGIN_M = 0.06
_FREE_BGR, _OCCUPIED_BGR, _UNKNOWN_BGR = (233, 239, 241), (112, 101, 47), (255, 255, 255)


def story_html(story: Story) -> str:
    keys = " ".join(key(name) for name in ("taken", "dropped", "open"))
    sections = {
        "Map and path": f"{_map_svg(story)}<p>Tokens: {keys}</p>",
        "Run": table((), story.facts.items()) + "<h2>Mission states</h2>" + _states(story),
        "Tokens": _reasons(story, "token"),
        "Goals": _reasons(story, "goal"),
    }
    about = "All of this is what the robot believed. A bag holds no ground truth."
    return page(story.title, story.title, about, sections)


def _about(story: Story, subject: Subject) -> list[tuple[float, Decision]]:
    return [(time_s, d) for time_s, d in story.decisions if d.subject == subject]


def _states(story: Story) -> str:
    states = [(time_s, decision.verdict) for time_s, decision in _about(story, "mission")]
    spans = pairwise([*states, (story.path[-1][0], "")])
    rows = [(f"{at_s:.1f}", state, f"{end_s - at_s:.1f}") for (at_s, state), (end_s, _) in spans]
    return table(("Time s", "State", "For s"), rows)


def _reasons(story: Story, subject: Subject) -> str:
    rows = [
        (f"{time_s:.1f}", d.name, f"{d.x_m:.2f},\N{NO-BREAK SPACE}{d.y_m:.2f}", d.verdict, d.why)
        for time_s, d in _about(story, subject)
    ]
    header = "Time s", subject.title(), "x, y in m", "Verdict", "Why"
    return table(header, rows) if rows else "<p>The bag tells of none.</p>"


def _map_svg(story: Story) -> str:
    to_page = np.array([1, -1]) * SCALES[story.league]
    path_m = np.array(story.path)[:, 1:]
    shown_m, parts = path_m, []
    if story.grid and story.grid.cells.size:
        walls_m = story.grid.frame.centres_m(*np.nonzero(story.grid.cells == OCCUPIED))
        shown_m = np.vstack([path_m, walls_m])
        parts.append(_grid_image(story.grid, SCALES[story.league]))
    x, y = path_m[0] * to_page
    parts += [badge(x, y, "start", "start", "Start"), driven_path(path_m * to_page)]
    for token in {d.name: d for _, d in _about(story, "token")}.values():
        fate = token.verdict.partition(":")[0]
        style = fate if fate in ("taken", "dropped") else "open"
        x, y = np.array([token.x_m, token.y_m]) * to_page
        parts.append(badge(x, y, style, token.name, f"{token.verdict}; {token.why}"))
    corner = (shown_m * to_page).min(axis=0) - MARGIN_M
    size = np.ptp(shown_m * to_page, axis=0) + 2 * MARGIN_M
    view = " ".join(f"{length_m * MM_PER_M:.0f}" for length_m in (*corner, *size))
    return f'<svg viewBox="{view}" role="img" aria-label="The map">{"".join(parts)}</svg>'


def _grid_image(grid: Grid, scale: float) -> str:
    picture = np.full((*grid.cells.shape, 3), _UNKNOWN_BGR, np.uint8)
    picture[grid.cells == FREE], picture[grid.cells == OCCUPIED] = _FREE_BGR, _OCCUPIED_BGR
    png = base64.b64encode(cv2.imencode(".png", picture[::-1])[1].tobytes()).decode()
    frame, mm_per_m = grid.frame, scale * MM_PER_M
    left, bottom = (frame.first_centre_m - frame.cell_m / 2) * mm_per_m
    height, width = np.array(frame.shape) * frame.cell_m * mm_per_m
    box = f'x="{left:.1f}" y="{-bottom - height:.1f}" width="{width:.1f}" height="{height:.1f}"'
    return f'<image {box} href="data:image/png;base64,{png}"/>'
