"""Put a match's pictures and tables together into one page."""

from html import escape
from importlib.resources import files
from typing import Any

from rescue_bringup.matches.summary import match_rows

from .markup import Html, table, words


def report_html(result: dict[str, Any], league_sections: dict[str, str]) -> str:
    """Return the whole report."""
    sections = {
        "Result": table((), match_rows(result)),
        "Points lost": _losses(result),
        **league_sections,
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
        (words(cause), f"{points:.2f}", Html(f'<meter max="{largest}" value="{points}"></meter>'))
        for cause, points in losses
    ]
    note = "<p>A missed point counts with the bonuses that it would have earned.</p>"
    return table(("Cause", "Points", ""), rows) + note


def _events(result: dict[str, Any]) -> str:
    rows = [
        (
            f"{event['time_s']:.1f}",
            words(event["kind"]),
            f"{event['points']:+.2f}" if event["points"] else "",
            event["detail"],
        )
        for event in result["events"]
    ]
    return table(("Time s", "Event", "Points", "Detail"), rows)
