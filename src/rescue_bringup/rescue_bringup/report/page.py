"""Put a match's pictures and tables together into one page."""

from collections.abc import Iterable, Sequence
from html import escape
from importlib.resources import files
from typing import Any

from rescue_bringup.matches.summary import match_rows
from rescue_sim.erebus.referee.answer import answer_matrix
from rescue_sim.erebus.worlds.model import World

from .field import field_svg
from .matrix import matrix_svg

FATES = ("found", "wrong_type", "rejected", "unreported", "unseen", "out_of_time")


class _Html(str):
    """Markup of our own. Any other string in a table is escaped."""


def report_html(world: World, result: dict[str, Any]) -> str:
    """Return the whole report."""
    keys = " ".join(_key(name) for name in (*FATES, "decoy", "penalty"))
    sections = {
        "Result": _table((), match_rows(result)),
        "Points lost": _losses(result),
        "Field and path": f"{field_svg(world, result)}<p>{keys}</p>",
        "Map matrix": _matrix(world, result),
        "Tokens": _tokens(result),
        "Events": _events(result),
    }
    body = "\n".join(f"<section><h2>{name}</h2>{html}</section>" for name, html in sections.items())
    setup = f"Seed {result['seed']}, strategy {result['strategy']}, robot {result['robot']}"
    setup += ", rough" * result["rough"]
    style = files("rescue_bringup.report").joinpath("style.css").read_text(encoding="utf-8")
    return f"""<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(result["world"])}: {result["score"]:.2f}</title>
<style>{style}</style>
<h1>{escape(result["world"])}</h1>
<p>{escape(setup)}. Played in the built-in simulator.</p>
<main>{body}</main>
</html>
"""


def _losses(result: dict[str, Any]) -> str:
    losses = sorted(result["losses"].items(), key=lambda loss: -loss[1])
    largest = losses[0][1] or 1
    rows = [
        (_words(cause), f"{points:.2f}", _Html(f'<meter max="{largest}" value="{points}"></meter>'))
        for cause, points in losses
    ]
    note = "<p>A missed point counts with the bonuses that it would have earned.</p>"
    return _table(("Cause", "Points", ""), rows) + note


def _matrix(world: World, result: dict[str, Any]) -> str:
    note = "No map was scored. This is the answer."
    if any(event["kind"] == "map" for event in result["events"]):
        wrong = len(result["wrong_cells"])
        note = f"The answer, with {wrong} wrong cells in red. Point at one to see what was sent."
    return f"{matrix_svg(answer_matrix(world), result['wrong_cells'])}<p>{note}</p>"


def _tokens(result: dict[str, Any]) -> str:
    rows = [
        (
            token["name"],
            f"{token['type']} ({token['symbol']})",
            token["area"],
            f"{token['max_points']:g}",
            "{type}, {p_real:.0%} real".format(**token["believed"]) if token["believed"] else "",
            _key(token["fate"]),
        )
        for token in result["tokens"]
    ]
    return _table(("Name", "Type", "Area", "Points", "Robot's belief", "Fate"), rows)


def _events(result: dict[str, Any]) -> str:
    rows = [
        (
            f"{event['time_s']:.1f}",
            _words(event["kind"]),
            f"{event['points']:+.2f}" if event["points"] else "",
            event["detail"],
        )
        for event in result["events"]
    ]
    return _table(("Time s", "Event", "Points", "Detail"), rows)


def _key(name: str) -> _Html:
    return _Html(f'<span class="key {name}">{_words(name)}</span>')


def _words(name: str) -> str:
    return name.replace("_", " ")


def _table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    def line(tag: str, cells: Sequence[object]) -> str:
        texts = (cell if isinstance(cell, _Html) else escape(str(cell)) for cell in cells)
        return "<tr>" + "".join(f"<{tag}>{text}</{tag}>" for text in texts) + "</tr>"

    head = line("th", header) if header else ""
    return f"<table>{head}{''.join(line('td', row) for row in rows)}</table>"
