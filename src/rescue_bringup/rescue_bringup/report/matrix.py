"""The answer matrix as SVG, with the cells that the robot got wrong marked."""

from collections.abc import Iterable
from html import escape

from rescue_sim.erebus.referee.packets import Matrix

CELL_STYLES = {"1": "wall", "*": "area4"}


def matrix_svg(answer: Matrix, wrong_cells: Iterable[tuple[int, int, str]]) -> str:
    """Draw one square a cell. A wrong one shows the answer, and what was sent as its tooltip."""
    sent = {(row, column): value for row, column, value in wrong_cells}
    parts = []
    for row, cells in enumerate(answer):
        for column, cell in enumerate(cells):
            if (row, column) in sent:
                tooltip = f"row {row}, column {column}: sent {sent[row, column]!r}, not {cell!r}"
                parts.append(_cell(row, column, "wrong", cell, tooltip))
            elif cell in CELL_STYLES:
                parts.append(_cell(row, column, CELL_STYLES[cell]))
            elif cell != "0":
                parts.append(_cell(row, column, "mark", cell))
    view = f"0 0 {10 * len(answer[0])} {10 * len(answer)}"
    about = 'class="matrix" role="img" aria-label="The map matrix"'
    return f'<svg viewBox="{view}" {about}>{"".join(parts)}</svg>'


def _cell(row: int, column: int, style: str, label: str = "", tooltip: str = "") -> str:
    x, y = 10 * column, 10 * row
    title = f"<title>{escape(tooltip)}</title>" if tooltip else ""
    text = f'<text x="{x + 5}" y="{y + 5}">{escape(label)}</text>' if label else ""
    return f'<g class="{style}">{title}<rect x="{x}" y="{y}" width="10" height="10"/>{text}</g>'
