"""Put a match's pictures and tables together into one page."""

from typing import Any

from rescue_bringup.matches.summary import match_rows

from .markup import Html, page, table, words


def report_html(result: dict[str, Any], league_sections: dict[str, str]) -> str:
    """Return the whole report."""
    sections = {
        "Result": table((), match_rows(result)),
        "Points lost": _losses(result),
        **league_sections,
        "Events": _events(result),
    }
    setup = f"Seed {result['seed']}, strategy {result['strategy']}, robot {result['robot']}"
    setup += ", rough" * result["rough"]
    title = f"{result['world']}: {result['score']:.2f}"
    return page(title, result["world"], f"{setup}. Played in the built-in simulator.", sections)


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
