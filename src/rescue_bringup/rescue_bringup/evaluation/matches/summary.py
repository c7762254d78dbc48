"""Worlds and results as text for a terminal."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean
from typing import Any

from rescue_bringup.evaluation.camera_views import camera_rows
from rescue_bringup.evaluation.league import Figure, Rows, counted
from rescue_bringup.evaluation.leagues import LEAGUES
from rescue_bringup.evaluation.reports.markup import printable
from rescue_bringup.seasons import FIRST_SEASON, season_text

Result = dict[str, Any]


def share_of_max(result: Result) -> float:
    """Return score / max_score; a world with nothing to earn counts as fully solved."""
    return float(result["score"] / result["max_score"]) if result["max_score"] else 1.0


def world_summary(world: dict[str, Any]) -> str:
    victims = world.get("victims", "letters")

    def noun(sign: dict[str, Any]) -> str:
        """Erebus calls a face a letter. A true letter, as a Maze's decoy, is one character."""
        kind = sign["kind"].removeprefix("fake_")
        return victims if kind == "letter" and len(sign["symbol"]) > 1 else f"{kind}s"

    def count(key: str) -> str:
        counts = Counter({victims: 0, "targets": 0})
        counts.update(map(noun, world[key]))
        return ", ".join(counted(number, name) for name, number in counts.items())

    rows: Rows = [
        ("World", world["world"]),
        ("Season", _season(world)),
        ("Field", f"{world['columns']} x {world['rows']} tiles"),
        *LEAGUES[world["league"]].feature_rows(world),
        ("Tokens", count("tokens")),
        ("Decoys", count("fakes")),
        ("Game time", f"{world['game_time_s']} s"),
        ("Max score", f"{world['max_score']:.2f}"),
    ]
    return text_table(rows)


def robot_summary(robot: dict[str, Any]) -> str:
    rows: Rows = [("Robot", robot["robot"]), ("Season", _season(robot))]
    rows += LEAGUES[robot["league"]].robot_rows(robot)
    rows += [row for camera in robot["cameras"] for row in camera_rows(camera)]
    return text_table([tuple(map(printable, row)) for row in rows])


def fixed_text(result: Result) -> str:
    """Return the conditions and the time limit that the user fixed; empty if there are none."""
    parts = [f"{name}={value}" for name, value in result.get("conditions", {}).items()]
    if time_limit_s := result.get("time_limit_s"):
        parts.append(f"a limit of {time_limit_s} s")
    return ", ".join(parts)


def _season(result: Result) -> str:
    return season_text(result.get("season", FIRST_SEASON), LEAGUES[result["league"]].seasons)


def _setup_rows(result: Result) -> Rows:
    fixed = fixed_text(result)
    return [("Season", _season(result)), *[("Conditions", fixed)] * bool(fixed)]


def _battery_rows(result: Result) -> Rows:
    if "battery_end" not in result:
        return []
    recharges = counted(result["recharges"], "recharges")
    return [("Battery", f"{result['battery_end']:.1f} % at the end, after {recharges}")]


def match_rows(result: Result) -> Rows:
    """Return a match's headline figures, as label and value."""
    league = LEAGUES[result["league"]]
    tokens, mapped = league.tokens_figure, league.map_figure
    if "controller" in result:
        robot_row = ("Controller", _cause(result) or "played to the end")
    else:
        robot_row = ("Position error", f"{_error_mm(result)} mm while driving (95th percentile)")
    score = f"{result['score']:.2f} of {result['max_score']:.2f} ({share_of_max(result):.1%})"
    return [
        ("Score", score),
        (tokens.label, f"{result[tokens.key]} of {result['tokens_total']}"),
        (mapped.label, f"{result[mapped.key]:.1%}"),
        ("Exit bonus", "yes" if result["exit_bonus"] else "no"),
        ("Misidentifications", str(result["misidentifications"])),
        ("Lacks of progress", str(result["lack_of_progress"])),
        *_battery_rows(result),
        ("Ended by", f"{result['ended_by']}, after {result['game_time_s']:.0f} s of game time"),
        robot_row,
        ("Speed", f"{_speed([result]):.1f} simulated seconds a CPU second"),
    ]


def match_summary(result: Result) -> str:
    player = f"{'controller' if 'controller' in result else 'strategy'} {result['strategy']}"
    title = ("Match", f"{result['world']}, seed {result['seed']}, {player}")
    lost = _largest_first(result["losses"], "{:.2f}")
    return text_table([title, *_setup_rows(result), *match_rows(result), ("Points lost", lost)])


def bench_summary(results: Sequence[Result]) -> str:
    """Return, for each league and season, a row for each match and the figures over them."""
    keys = [(result["league"], result.get("season", FIRST_SEASON)) for result in results]
    return "\n\n".join(
        _league_summary(group, league.tokens_figure, league.map_figure)
        for name, league in LEAGUES.items()
        for season in league.seasons
        if (group := [r for r, key in zip(results, keys, strict=True) if key == (name, season)])
    )


def _league_summary(results: Sequence[Result], tokens: Figure, mapped: Figure) -> str:
    header = ("World", "Seed", "Score", "Max", "Share", tokens.column, mapped.column, "Exit")
    rows: Rows = [(*header, "Misid", "LoP", "Time s", "Error mm", "ms/tick")]
    rows += [
        (
            result["world"],
            str(result["seed"]),
            f"{result['score']:.2f}",
            f"{result['max_score']:.2f}",
            f"{share_of_max(result):.1%}",
            f"{result[tokens.key]}/{result['tokens_total']}",
            f"{result[mapped.key]:.1%}",
            "yes" if result["exit_bonus"] else "no",
            str(result["misidentifications"]),
            str(result["lack_of_progress"]),
            f"{result['game_time_s']:.0f}",
            _error_mm(result),
            f"{result['robot_cpu_ms_per_tick']:.2f}",
        )
        for result in results
    ]
    causes: Rows = [
        (f"{result['world']}, seed {result['seed']}:", f"the controller {_cause(result)}")
        for result in results
        if _cause(result)
    ]
    totals = _totals(results, tokens, mapped)
    tables = text_table(rows, numbers=True), text_table(causes), text_table(totals)
    return "\n\n".join(filter(None, tables))


def _totals(results: Sequence[Result], tokens: Figure, mapped: Figure) -> Rows:
    def total(key: str) -> float:
        return sum(result[key] for result in results)

    count, scored = len(results), [result for result in results if result["max_score"]] or results
    shares = [share_of_max(result) for result in scored]
    right, possible = total(tokens.key), total("tokens_total")
    errors_mm = [1000 * e for r in results if (e := r["position_error_p95_m"]) is not None]
    error = f"{fmean(errors_mm):.1f} mm mean, {max(errors_mm):.1f} mm worst" if errors_mm else "-"
    lost = {
        cause: fmean(result["losses"][cause] / (result["max_score"] or 1) for result in scored)
        for cause in results[0]["losses"]
    }
    battery: Rows = []
    if "battery_end" in results[0]:
        flat = sum(result["ended_by"] == "battery" for result in results)
        battery = [("Battery", f"{total('recharges') / count:.2f} recharges a match, {flat} flat")]
    return [
        *_setup_rows(results[0]),
        ("Score / max_score", f"{fmean(shares):.1%} mean, {min(shares):.1%} lowest"),
        (tokens.label, f"{right} of {possible} ({right / (possible or 1):.1%})"),
        (mapped.label, f"{total(mapped.key) / count:.1%} mean"),
        ("Exit bonus", f"{total('exit_bonus')} of {count} matches"),
        ("Misidentifications", f"{total('misidentifications') / count:.2f} a match"),
        ("Lacks of progress", f"{total('lack_of_progress') / count:.2f} a match"),
        *battery,
        ("Position error, 95th percentile", error),
        ("Speed", f"{_speed(results):.1f} simulated seconds a CPU second"),
        ("Robot CPU time", f"{total('robot_cpu_ms_per_tick') / count:.2f} ms a tick"),
        ("Peak memory", f"{max(result['peak_memory_mb'] for result in results)} MB"),
        ("Share of max_score lost", _largest_first(lost, "{:.1%}")),
    ]


def _cause(result: Result) -> str:
    """Say why a controller ended its match."""
    return printable(result.get("controller_end") or "")


def _speed(results: Sequence[Result]) -> float:
    simulated_s, cpu_s = (sum(r[key] for r in results) for key in ("sim_time_s", "cpu_time_s"))
    return float(simulated_s / cpu_s) if cpu_s else 0.0


def _error_mm(result: Result) -> str:
    error_m = result["position_error_p95_m"]
    return "-" if error_m is None else f"{1000 * error_m:.1f}"


def _largest_first(losses: dict[str, float], layout: str) -> str:
    causes = sorted((cause for cause in losses if losses[cause]), key=lambda cause: -losses[cause])
    parts = (f"{cause.replace('_', ' ')} {layout.format(losses[cause])}" for cause in causes)
    return ", ".join(parts) or "none"


def text_table(rows: Rows, numbers: bool = False) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    align = str.rjust if numbers else str.ljust
    lines = ([row[0].ljust(widths[0]), *map(align, row[1:], widths[1:])] for row in rows)
    return "\n".join("  ".join(cells).rstrip() for cells in lines)
