"""Everything that decides a match besides its seed, read and checked before play begins."""

import hashlib
import json
import sys
import uuid
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from rescue_bringup.evaluation.controller.program import REMOTE, Controller
from rescue_bringup.evaluation.controller.sources import digest_of, folder_digest
from rescue_bringup.evaluation.league import Json, League, Setup, Start
from rescue_bringup.evaluation.leagues import league_of
from rescue_bringup.node_lists.robots import check_robot_league
from rescue_bringup.paths import config_dir
from rescue_bringup.processes.stall import StallAlarm
from rescue_bringup.seasons import FIRST_SEASON
from rescue_core.errors import InputError
from rescue_core.settings import TYPO_LIKENESS, checked, suggest

from .dependencies import code_digest, content_digest, libraries_of, named_files

DEFAULT_ROBOT = Path("Erebus's default robot")  # a name, with no file
_BUILT_IN_WORLDS = {2026: "builtin.wbt", 2027: "builtin_2027.wbt"}


def load_setup(
    world_path: Path | None,
    robot_path: Path | None,
    params_path: Path | None,
    strategy: str | None,
    rough: bool,
    controller: Controller | None = None,
    season: int | None = None,
    conditions: Mapping[str, Any] | None = None,
    time_limit_s: int | None = None,
    start: Start | None = None,
) -> Setup[Any]:
    """Read the user's files; None stands for the built-in one."""
    world_path = world_path or config_dir() / "worlds" / _BUILT_IN_WORLDS[season or FIRST_SEASON]
    league = league_of(world_path)
    league.check_season(season)
    world = league.read_world(world_path, season)
    season = league.season_of(world)
    fixed = checked_conditions(league, season, conditions or {})
    if time_limit_s:
        world = league.with_time_limit(world, time_limit_s)
    if start:
        world = league.with_start(world, start)
    if robot_path:
        check_robot_league(robot_path, league.name)
    player: list[object]
    if controller:
        entry = league.enter_controller(world, robot_path, controller.script.name)
        player = [robot_path and content_digest(robot_path), _controller_digest(controller)]
        robot_path = robot_path or DEFAULT_ROBOT
    else:
        robot_path = robot_path or config_dir() / "robots" / league.default_robot_in(season)
        with StallAlarm():  # it imports the team's strategy
            entry = league.enter(world, robot_path, params_path, strategy, time_limit_s)
        player = [content_digest(robot_path), named_files(entry.parameters)]
    inputs = [
        [content_digest(world.path), player, code_digest(), libraries_of(sys.executable)],
        [world.path.name, robot_path.name, league.outside_inputs(world), entry.parameters, rough],
        [season, fixed, time_limit_s, start],
    ]
    text = json.dumps(inputs, sort_keys=True, default=str)
    fingerprint = hashlib.sha256(text.encode()).hexdigest()
    return Setup(
        league,
        world,
        robot_path,
        entry,
        rough,
        fingerprint,
        controller=controller,
        season=season,
        conditions=fixed,
        time_limit_s=time_limit_s,
        start=start,
    )


def _controller_digest(controller: Controller) -> list[object]:
    if controller is REMOTE:
        return [uuid.uuid4().hex]  # nobody knows what will connect
    script, python = controller.script, controller.python
    files = digest_of(script), folder_digest(script.parent)
    return [script, controller.timeout_s, *files, python, python and libraries_of(python)]


def checked_conditions(league: League[Any], season: int, given: Mapping[str, Any]) -> Json:
    known = {about.name: about for about in league.conditions(season)}
    for name in (name for name in given if name not in known):
        other = [s for s in league.seasons if any(f.name == name for f in league.conditions(s))]
        hint = f"; it needs --season {other[-1]}" if other else suggest(name, known, TYPO_LIKENESS)
        raise InputError(
            f"--condition: the {league.name} league of {season} has no {name[:40]!r}"
            + (hint or f"; it has {', '.join(known) or 'none'}")
        )
    try:
        return {n: checked(given[n], known[n], known[n].type, n) for n in sorted(given)}
    except ValueError as error:
        raise InputError(f"--condition: {error}") from None
