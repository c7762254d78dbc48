"""The Maze league, as the commands see it."""

import dataclasses
import json
import logging
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from rescue_bringup.evaluation.maze.truth import maze_plan, maze_truth
from rescue_bringup.evaluation.reports.drawing import Plan
from rescue_bringup.seasons import FIRST_SEASON, MAZE_ROBOTS
from rescue_core.geometry import Pose
from rescue_core.maze.robot_file import load_maze_robot
from rescue_core.maze.tiles import SIDES, Side
from rescue_sim.maze.conditions import Conditions
from rescue_sim.maze.export import load_field
from rescue_sim.maze.field import Field
from rescue_sim.maze.generator import DEFAULT_SIZE, generate_export
from rescue_sim.maze.levels import least_tile_m
from rescue_sim.maze.seasons import SEASONS

from .. import league
from ..league import Entry, Figure, Json, League, Played, Progress, Rows, Setup, counted
from . import analysis, robot_description
from .description import describe_field
from .fitness import flaws_of
from .walls import walls_right

_log = logging.getLogger(__name__)


class MazeLeague(League[Field]):
    name = "maze"
    suffix = ".json"
    default_size = DEFAULT_SIZE
    default_robot = MAZE_ROBOTS[FIRST_SEASON]
    tokens_figure = Figure("tokens_found", "Victims", "Victims identified")
    map_figure = Figure("walls_right_share", "Walls", "Walls right on visited tiles")
    seasons = tuple(SEASONS)

    def generate(self, size: tuple[int, int], seed: int, season: int = FIRST_SEASON) -> str:
        return json.dumps(generate_export(seed, size, SEASONS[season]), indent=1) + "\n"

    def read_world(self, path: Path, season: int | None = None) -> Field:
        return load_field(path, SEASONS[season] if season else None)

    def season_of(self, world: Field) -> int:
        return world.season.year

    def conditions(self, season: int) -> Sequence[dataclasses.Field[Any]]:
        return [about for about in dataclasses.fields(Conditions) if about.metadata]

    def default_robot_in(self, season: int) -> str:
        return MAZE_ROBOTS[season]

    def describe(self, world: Field) -> Json:
        return describe_field(world)

    def feature_rows(self, description: Json) -> Rows:
        def counts(*keys: str) -> str:
            return ", ".join(counted(len(description[key]), key.replace("_", " ")) for key in keys)

        least_m, most_m = description["tile_span_m"]
        size = f"{least_m:g} m"
        levels = ", ".join(f"{height_m:.2f} m" for height_m in description["levels_m"])
        if least_m < most_m:
            size = f"{least_m:g} to {most_m:g} m, drawn by each match's seed"
            levels += f", with tiles of {description['tile_m']:g} m"
        return [
            ("Tiles", f"{description['tiles']}: {counts('floating', 'dangerous_zone')}"),
            ("Tile size", size),
            ("Levels", levels),
            ("Floor", counts("checkpoints", "black", "blue")),
            ("Terrain", counts("ramps", "stairs", "bumps", "obstacles")),
        ]

    def plan(self, world: Field) -> Plan:
        return maze_plan(world)

    def describe_robot(self, path: Path, season: int) -> Json:
        return robot_description.describe_robot(path, season)

    def robot_rows(self, description: Json) -> Rows:
        return robot_description.robot_rows(description)

    def check_playable(self, world: Field) -> None:
        world.check_buildable()

    def enter(
        self,
        world: Field,
        robot_path: Path,
        params_path: Path | None,
        strategy: str | None,
        time_limit_s: int | None = None,
    ) -> Entry:
        self.check_playable(world)
        robot = load_maze_robot(robot_path)

        from rescue_bringup.node_lists.maze import match_parameters
        from rescue_bringup.node_lists.models import check_maze_model
        from rescue_bringup.node_lists.parameters import load_maze_parameters

        # A team knows the season and the time, so the nodes are told. The user's file may differ.
        year = world.season.year
        told = match_parameters(year, time_limit_s)
        parameters = load_maze_parameters(params_path, strategy, told)
        check_maze_model(parameters["maze_victims"])
        notices = [
            f"{params_path} gives {node} the season {values['season']}, but the match has {year}"
            for node, values in parameters.items()
            if values.get("season", year) != year
        ]
        notices += map(str, flaws_of(robot, year))
        return Entry(robot, parameters, parameters["maze_planner"]["strategy"], notices)

    def play(self, setup: Setup[Field], seed: int, show: Progress) -> Played:
        from rescue_bringup.evaluation.maze.compose import drive_maze
        from rescue_sim.maze.match import MazeMatch
        from rescue_sim.maze.sensors import yaw_of

        started_s = time.process_time()
        match = MazeMatch(setup.world, setup.entry.design, seed, setup.rough, setup.conditions)
        field, referee = match.field, match.referee
        if field.sizes.tile_m < least_tile_m(field.tiles.values()):
            _log.warning("%s: with tiles so small, a bridge is lower than is legal", field.path)
        start_yaw_rad = Side.nearest(yaw_of(match.start_pose)).yaw_rad
        # The robot's map has its origin on the start tile, and x the way that it first faced.
        robot_frame = Pose(*field.start.centre_m, start_yaw_rad)
        if onlooker := setup.onlooker:
            onlooker.begin(match.scenery.patches, robot_frame)

        def on_tick() -> None:
            if onlooker:
                onlooker.see(match.time_s, match.pose, referee, match.battery_v)
            show(match.time_s, referee.score)

        logger = drive_maze(
            match,
            setup.robot_path,
            setup.entry.parameters,
            on_tick,
            new_graph=setup.new_graph,
        )
        cpu_time_s = time.process_time() - started_s
        right, mapped = walls_right(field, start_yaw_rad, logger.tiles)
        total = max(mapped, len(SIDES) * len(referee.visited))  # a tile left out is all wrong
        path, run_log = np.reshape(match.path, (-1, 5)), logger.run_log()
        in_map = np.column_stack([path[:, 0], robot_frame.to_robot(path[:, 1:3])])
        result = {
            "sizes": field.sizes._asdict(),
            "drawn": match.conditions.values(),
            "position_error_p95_m": league.position_error_p95_m(in_map, run_log.poses),
            "walls_right": right,
            "walls_total": total,
            "walls_right_share": right / total,
            "losses": analysis.losses(referee),
            **match.result(),
            "tokens": analysis.victim_fates(referee),
            "diagnostics": logger.complaints,
            "kits": np.round(match.kits_m, 4).tolist(),
            "path": np.round(match.path, 4).tolist(),
        }
        truth = maze_truth(field, result, robot_frame)
        return Played(result, cpu_time_s, match.cpu_time_s, len(run_log.poses), truth, run_log)
