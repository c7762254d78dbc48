"""The page of one run. A match has the truth, a bag the run log, and our own robot both."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise
from typing import Any

from rescue_bringup.evaluation.matches.summary import fixed_text, match_rows, share_of_max
from rescue_bringup.evaluation.reports import maps, player, wording
from rescue_bringup.evaluation.reports.account import Account
from rescue_bringup.evaluation.reports.controller import prints_part, reports_section
from rescue_bringup.evaluation.reports.plots import Plot, plots_part
from rescue_bringup.evaluation.reports.reasons import reasons_section
from rescue_bringup.evaluation.reports.svg import during, seconds
from rescue_bringup.evaluation.reports.tokens import cards_of, tokens_section
from rescue_bringup.evaluation.reports.truth import Clock, Event, Truth
from rescue_bringup.evaluation.run_log.model import Note, RunLog
from rescue_bringup.seasons import FIRST_SEASON

from ..reports.markup import Html, bar, cells, page, section, table, tag, words

HELP = (
    "Space plays and pauses. ← and → move by a second, or ten with Shift. P and N go to the "
    "previous and next event. Click a token or a time to go there."
)
MOST_GOALS = 2000


def match_html(result: dict[str, Any], truth: Truth, story: RunLog | None) -> str:
    driver = f"{'controller' if 'controller' in result else 'strategy'} {result['strategy']}"
    season = f"Season {result.get('season', FIRST_SEASON)}, seed {result['seed']}"
    terms = f"{driver} on {result['robot']}", "rough" * result["rough"], fixed_text(result)
    about = f"{', '.join(filter(None, (season, *terms)))}."
    events = truth.events
    totals = accumulate(event.points for event in events)
    scores = [(0.0, 0.0), *((e.time_s, t) for e, t in zip(events, totals, strict=True) if e.points)]
    replay, tokens = _replay_and_tokens(result["sim_time_s"], scores, truth.battery, truth, story)
    body = (
        *(tag("p.note", f"Note: {notice}.") for notice in result.get("notices", ())),
        _controller_end(result),
        tag("div.columns", _result(result), _losses(result)),
        replay,
        _controller_reports(result, truth),
        tag("div.columns", *truth.sections, _events(truth.clock, events, len(result["events"]))),
        story and reasons_section(story.notes, truth.clock),
        tokens,
        story and _goals(truth.clock, story.notes),
        _controller_output(result),
    )
    return page(result["world"], f"{about} Played in the built-in simulator.", body, "player.js")


def bag_html(title: str, facts: dict[str, str], scores: player.Scores, story: RunLog) -> str:
    return runs_html([Account(title, facts, scores, story)])


def runs_html(accounts: Sequence[Account]) -> str:
    """The page of a bag. Of several runs it shows one at a time, which runs.js picks."""
    body = _run_parts(accounts[0])
    if len(accounts) > 1:
        runs = {f"#run-{number}": account for number, account in enumerate(accounts, 1)}
        rows = (
            (tag("a", f"Run {number}", href=name), run.facts["Begins"], run.facts["Recorded"])
            for number, (name, run) in enumerate(runs.items(), 1)
        )
        choice = section("Runs in this bag", table(("", "Begins", "Recorded"), rows), name="runs")
        body = [choice, *(tag("template", *_run_parts(a), data_run=n) for n, a in runs.items())]
    about = "All of this is what the robot believed. A bag holds no ground truth."
    if "Controller" in accounts[0].facts:
        about = "The path is the true one. The match's own report.html shows more."
    return page(accounts[0].title, about, body, "runs.js", "player.js", "plots.js")


def _run_parts(account: Account) -> list[Html | None]:
    _, facts, scores, story, battery, plots, own_events = account
    states = (note for note in story.notes if note.decision.subject == "mission")
    events = [*own_events, *(Event(note.time_s, note.decision.verdict, 0, "") for note in states)]
    rises = ((now[0], before[1]) for before, now in pairwise(battery) if now[1] > before[1])
    events += [Event(time_s, "recharge", 0, f"from {percent:.1f} %") for time_s, percent in rises]
    events.sort(key=lambda event: event.time_s)
    columns = section("Run", table((), facts.items())), _events(Clock(), events, len(events))
    replay, tokens = _replay_and_tokens(story.poses[-1, 0], scores, battery, None, story, plots)
    reasons = reasons_section(story.notes, Clock())
    return [replay, tag("div.columns", *columns), reasons, tokens, _goals(Clock(), story.notes)]


def _result(result: dict[str, Any]) -> Html:
    """A controller's end has an alert of its own."""
    (_, score), *rows = (row for row in match_rows(result) if row[0] != "Controller")
    headline = tag("p.headline", score), bar(share_of_max(result), "won")
    return section("Score", *headline, table((), rows))


def _losses(result: dict[str, Any]) -> Html:
    losses = sorted(((p, name) for name, p in result["losses"].items() if p), reverse=True)
    if not losses:
        return section("Points lost", tag("p.headline", "None"), tag("p.note", "A perfect match."))
    rows = (
        tag(
            "li",
            tag("b", wording.cause(name).title, tag("span", f"{points:.2f}")),
            bar(points / losses[0][0], "lost"),
            tag("p.note", wording.cause(name).meaning),
        )
        for points, name in losses
    )
    ignored = Counter(e["detail"] for e in result["events"] if e["kind"] == "ignored")
    alerts = (f"Packets that the referee ignored: {n}, {why}." for why, n in ignored.most_common(3))
    return section(
        "Points lost",
        tag("p.headline", f"{result['max_score'] - result['score']:.2f}"),
        tag("ul.losses", *rows),
        *(tag("p.alert", text) for text in alerts),
        tag("p.note", "A missed point or a penalty counts with the bonuses that were earned."),
    )


def _replay_and_tokens(
    end_s: float,
    scores: player.Scores,
    battery: player.Charges,
    truth: Truth | None,
    run_log: RunLog | None,
    plots: Sequence[Plot] = (),
) -> list[Html]:
    run_log = run_log if run_log and len(run_log.poses) else None
    cards, clock = cards_of(run_log, truth), truth.clock if truth else Clock()
    sheets = maps.field_sheets(truth, cards) if truth else []
    if run_log:
        sheets.append(maps.own_map_sheet(run_log, truth, cards))
    beside = truth and prints_part(truth.prints, clock), tag("aside.card", id="latest")
    replay = section(
        "Replay",
        player.controls(end_s, clock, scores, run_log.notes if run_log else (), battery),
        tag("div.stage", tag("div.sheets", *sheets), tag("div", *beside)),
        maps.legend(truth, run_log, cards),
        tag("p.note", HELP),
        plots_part(plots, end_s),
        name="replay",
    )
    return [replay, tokens_section(cards, clock)]


def _events(clock: Clock, events: Sequence[Event], total: int) -> Html:
    def points(event: Event) -> Html | None:
        style = "gain" if event.points > 0 else "loss"
        return tag(f"span.{style}", f"{event.points:+.2f}") if event.points else None

    rows = (_row(clock, e.time_s, (words(e.kind), points(e), e.detail)) for e in events)
    log = tag("div.log", table(("Time", "Event", "Points", ""), rows))
    more = f"{total - len(events)} repeats that changed no points are only in result.json."
    note = tag("p.note", more) if total > len(events) else None
    return section("Events", log, note, name="events")


def _goals(clock: Clock, notes: Iterable[Note]) -> Html | None:
    goals = [(note.time_s, note.decision) for note in notes if note.decision.subject == "goal"]
    rows = [
        _row(clock, time_s, (goal.name, goal.verdict, goal.why))
        for time_s, goal in goals[:MOST_GOALS]
    ]
    count = f"the first {len(rows)} of {len(goals)}" if len(rows) < len(goals) else len(goals)
    log = tag("div.log", table(("Time", "Goal", "Verdict", "Why"), rows))
    summary = tag("summary", f"Why the robot went where it did ({count})")
    return section("Goals", tag("details", summary, log)) if goals else None


def _row(clock: Clock, time_s: float, rest: Sequence[object]) -> Html:
    row = cells((tag("button", clock.text(time_s)), *rest))
    return tag("tr.fades", *row, data_jump=seconds(time_s), **during(time_s))


def _controller_reports(result: dict[str, Any], truth: Truth) -> Html | None:
    reasons = [report["reason"] for report in result.get("reports", ())]
    return reports_section(truth.reports, reasons, truth.clock) if "controller" in result else None


def _controller_end(result: dict[str, Any]) -> Html | None:
    cause = result.get("controller_end")
    return tag("p.alert", tag("b", "The controller ended the match: "), cause) if cause else None


def _controller_output(result: dict[str, Any]) -> Html | None:
    if not result.get("controller"):
        return None
    output = result["controller_output"]
    text = tag("pre.log", output, tabindex=0) if output else tag("p.note", "It printed nothing.")
    return section("The end of the controller's output", text)
