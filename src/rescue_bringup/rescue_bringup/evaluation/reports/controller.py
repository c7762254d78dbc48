"""What the page shows of a team's own controller: each report that it sent, and its prints."""

from collections import Counter
from collections.abc import Sequence

from .markup import Html, section, tag
from .svg import during, seconds
from .tokens import photo_figure
from .truth import Clock, SentReport

_REASONS = {  # each with the colour of a token's fate
    "scored": ("Scored", "found"),
    "wrong_type": ("Wrong type", "wrong_type"),
    "already_scored": ("Already scored", "fooled"),
    "fake": ("A fake", "fooled"),
    "wrong_side": ("Wrong side", "fooled"),
    "too_far": ("Too far", "fooled"),
    "not_still": ("Not still", "dropped"),
}


def reports_section(reports: Sequence[SentReport], reasons: Sequence[str], clock: Clock) -> Html:
    """`reasons` has that of every report, of which `reports` may hold only some."""
    counts = (f"{_REASONS[r][0].lower()} {n}" for r, n in Counter(reasons).most_common())
    summary = f"{len(reasons)} sent: {', '.join(counts)}." if reasons else "It sent none."
    rest = len(reasons) - len(reports)
    more = f" {rest} of them are only in result.json." * bool(rest)
    cards = tag("div.cards", *(_card(report, clock) for report in reports))
    return section("Reports to the referee", tag("p.note", summary + more), cards, name="reports")


def prints_part(prints: Sequence[tuple[float, str]], clock: Clock) -> Html | None:
    """The slider hides the later lines, and player.js scrolls to the newest."""
    lines = (tag("div", f"{clock.text(t)}  {text}", **during(t)) for t, text in prints)
    return tag("pre.log", *lines, id="prints", tabindex=0) if prints else None


def _card(report: SentReport, clock: Clock) -> Html:
    verdict = report.verdict
    title, style = _REASONS[verdict.reason]
    claim = f"{verdict.type!r} at x {100 * verdict.x:.0f}, z {100 * verdict.z:.0f} cm"
    when = f" {clock.text(verdict.sim_time_s)}: {claim}"
    head = tag(
        "button.head", tag(f"span.key.{style}", title), when, data_jump=seconds(verdict.sim_time_s)
    )
    figures = tag("div.view.frames", *(photo_figure(photo, clock) for photo in report.photos))
    why = tag("p.note", f"{verdict.detail} {verdict.points:+g} points.")
    return tag("article.card", head, why, figures)
