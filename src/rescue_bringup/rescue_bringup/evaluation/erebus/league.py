"""The Simulation league, as the commands see it."""

import math
import time
from collections.abc import Sequence
from dataclasses import Field, fields, replace
from pathlib import Path
from typing import Any

import numpy as np

from rescue_bringup.evaluation.controller.sources import folder_digest
from rescue_bringup.evaluation.erebus.truth import simulation_plan, simulation_truth
from rescue_bringup.evaluation.reports.drawing import Plan
from rescue_bringup.evaluation.reports.svg import ORIGIN
from rescue_bringup.evaluation.reports.truth import Clock
from rescue_bringup.seasons import FIRST_SEASON
from rescue_core.erebus.camera import seeing_cameras
from rescue_core.erebus.robot import load_design
from rescue_core.errors import InputError
from rescue_core.files import read_text
from rescue_sim.erebus.conditions import BATTERY_CONDITIONS, Conditions
from rescue_sim.erebus.default_robot import default_robot
from rescue_sim.erebus.generator.contacts import add_contact_tiles
from rescue_sim.erebus.generator.generate import Choices, generate_world
from rescue_sim.erebus.seasons import SEASONS
from rescue_sim.erebus.worlds.loader import MAX_WORLD_BYTES, load_world
from rescue_sim.erebus.worlds.model import Placement, World

from ..league import Entry, Figure, Json, League, Played, Progress, Rows, Setup, Start, counted
from . import analysis, robot_description
from .description import describe_world

STEPS_PER_PATH_POINT = 10
_YAWS_RAD = {"up": 0.0, "left": math.pi / 2, "down": math.pi, "right": -math.pi / 2}


class SimulationLeague(League[World]):
    name = "simulation"
    suffix = ".wbt"
    default_size = (9, 8)
    default_robot = "erebus.json"
    tokens_figure = Figure("tokens_right_type", "Right", "Tokens with the right type")
    map_figure = Figure("map_correctness", "Map", "Map correctness")
    seasons = tuple(SEASONS)

    def generate(self, size: tuple[int, int], seed: int, season: int = FIRST_SEASON) -> str:
        return generate_world(*size, seed, season)

    def generate_with(self, size: tuple[int, int], seed: int, season: int, **choices: Any) -> str:
        return generate_world(*size, seed, season, Choices(**choices))

    def add_contact_tiles(self, path: Path, seed: int) -> str:
        self.check_playable(load_world(path))  # without its walls, nobody knows what can be reached
        return add_contact_tiles(read_text(path, MAX_WORLD_BYTES), path, seed)

    def read_world(self, path: Path, season: int | None = None) -> World:
        return load_world(path, season)

    def season_of(self, world: World) -> int:
        return world.season.year

    def conditions(self, season: int) -> Sequence[Field[Any]]:
        rules = SEASONS[season]
        unused = [*BATTERY_CONDITIONS] * (not rules.has_battery)
        unused += ["repeat_penalty"] * (not rules.judges_nearest_token)
        unused += ["face_style"] * (not rules.victims_are_faces)
        return [f for f in fields(Conditions) if f.metadata and f.name not in unused]

    def with_start(self, world: World, start: Start) -> World:
        where = f"--start {start.column},{start.row}"
        if start.column >= world.columns or start.row >= world.rows:
            last = f"{world.columns - 1},{world.rows - 1}"
            raise InputError(f"{where}: the tiles of {world.path.name} go from 0,0 to {last}")
        tile = world.tiles[start.column * world.rows + start.row]
        if tile.hole or not tile.floor:
            raise InputError(f"{where}: this tile has no floor")
        if any(world.tile_at(*place) is tile for place in world.obstacles_xz):
            raise InputError(f"{where}: an obstacle stands on this tile")
        return replace(world, start=Placement(*tile.centre_xz, _YAWS_RAD[start.heading]))

    def describe(self, world: World) -> Json:
        return describe_world(world)

    def feature_rows(self, description: Json) -> Rows:
        counts = (counted(len(description[key]), key) for key in ("checkpoints", "swamps", "holes"))
        rows: Rows = [
            ("Areas", ", ".join(map(str, description["areas"]))),
            ("Floor", ", ".join((*counts, counted(description["obstacles"], "obstacles")))),
        ]
        if SEASONS[description["season"]].has_battery:
            places = (f"({column}, {row})" for column, row in description["contact_tiles"])
            where = ", at column and row " + ", ".join(places) if description["contacts"] else ""
            rows.append(("Contact tiles", f"{len(description['contacts'])}{where}"))
        return rows

    def plan(self, world: World) -> Plan:
        return simulation_plan(world)

    def describe_robot(self, path: Path, season: int) -> Json:
        return robot_description.describe_robot(path, season)

    def robot_rows(self, description: Json) -> Rows:
        return robot_description.robot_rows(description)

    def check_playable(self, world: World) -> None:
        if world.missing_presets:
            raise InputError(
                f"{world.path}: cannot be played without the Area 4 preset "
                f"../protos/{world.missing_presets[0]}.proto; put it in Erebus's game/worlds/"
            )

    def enter(
        self,
        world: World,
        robot_path: Path,
        params_path: Path | None,
        strategy: str | None,
        time_limit_s: int | None = None,
    ) -> Entry:
        from rescue_bringup.node_lists.models import check_simulation_model
        from rescue_bringup.node_lists.parameters import load_parameters
        from rescue_drivers.erebus.requirements import check_drivable, driving_notices

        self.check_playable(world)
        design = load_design(robot_path)
        check_drivable(design, robot_path)
        parameters = load_parameters(params_path, strategy)
        check_simulation_model(parameters["token_detector"], world.season.year)
        return Entry(design, parameters, parameters["planner"]["strategy"], driving_notices(design))

    def enter_controller(self, world: World, robot_path: Path | None, name: str) -> Entry:
        self.check_playable(world)
        design = load_design(robot_path) if robot_path else default_robot()
        return Entry(design, {}, name, design.notices)

    def match_notices(self, world: World) -> Sequence[str]:
        from rescue_sim.erebus.artwork import artwork_notices

        return [*world.notices, *artwork_notices(world)]

    def outside_inputs(self, world: World) -> object:
        return world.protos and folder_digest(world.protos)

    def play(self, setup: Setup[World], seed: int, show: Progress) -> Played:
        from rescue_bringup.evaluation.controller.play import Outcome
        from rescue_bringup.evaluation.erebus.controller_match import Watched, watch_controller
        from rescue_sim.erebus.match import Match

        started_s = time.process_time()
        match = Match(
            setup.world, setup.entry.design, seed, setup.rough, conditions=setup.conditions
        )
        referee, clocks_s = match.referee, []

        if onlooker := setup.onlooker:
            onlooker.begin(match.patches, ORIGIN)

        def on_tick() -> None:
            if onlooker:
                battery = referee.battery.percent if referee.battery else None
                onlooker.see(match.time_s, match.pose, referee, battery)
            clocks_s.append((referee.clocks.real_s, referee.game_time_s))
            show(referee.game_time_s, referee.score)

        (outcome, reports, prints), logger = Watched(Outcome(), [], []), None
        if setup.controller:
            outcome, reports, prints = watch_controller(match, setup, seed, on_tick)
        else:
            from rescue_bringup.evaluation.erebus.compose import drive

            parameters = setup.entry.parameters
            logger = drive(match.robot, setup.robot_path, parameters, on_tick, setup.new_graph)
        cpu_time_s = time.process_time() - started_s + outcome.cpu_time_s
        referee.give_up()
        on_tick()
        poses = logger.poses if logger else np.empty((0, 4))
        cameras = seeing_cameras(setup.entry.design) if logger else []
        tokens = analysis.token_fates(referee, logger.tokens if logger else None, cameras)
        result = {
            "position_error_p95_m": analysis.position_error_p95_m(referee, poses),
            "losses": analysis.losses(referee, [token["fate"] for token in tokens]),
            **referee.result(),
            **outcome.fields,
            "tokens": tokens,
            "reports": [vars(verdict) for verdict in referee.verdicts],
            "wrong_cells": referee.map_score.wrong_cells if referee.map_score else (),
            "path": np.round(referee.path[::STEPS_PER_PATH_POINT], 4).tolist(),
        }
        if log := referee.battery_log:
            result["battery"] = np.round([*log[:-1:STEPS_PER_PATH_POINT], log[-1]], 3).tolist()
        truth = simulation_truth(setup.world, result, Clock.from_readings(clocks_s))
        truth = replace(truth, reports=reports, prints=prints)
        ticks, run_log = (len(poses), logger.run_log()) if logger else (outcome.steps, None)
        return Played(result, cpu_time_s, match.cpu_time_s, ticks, truth, run_log)
