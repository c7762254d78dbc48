"""Shares the frames out among worlds, and keeps some of the worlds back for validation."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from rescue_bringup.evaluation.leagues import league_of
from rescue_bringup.evaluation.matches.dependencies import content_digest
from rescue_bringup.evaluation.matches.setup import checked_conditions
from rescue_bringup.node_lists.robots import check_robot_league
from rescue_bringup.paths import config_dir
from rescue_core.errors import InputError

from .erebus import SimulationStudio
from .maze import MazeStudio
from .studio import Frame

_STUDIOS: dict[str, Any] = {"simulation": SimulationStudio, "maze": MazeStudio}
_VALIDATION_SHARE = 0.2
_FRAMES_A_SEED = 40  # then the faces are drawn in another style, and the Maze's light changes


@dataclass(frozen=True)
class Request:
    paths: Sequence[Path]
    frames: int
    seed: int
    season: int | None
    robot: Path | None
    rough: bool
    conditions: Mapping[str, Any]


class Dataset:
    """Reads and checks every file at once. Frames are drawn only when they are asked for."""

    def __init__(self, request: Request) -> None:
        self._request, first = request, request.paths[0]
        self.league = league = league_of(first)
        league.check_season(request.season)
        worlds: dict[str, Any] = {}
        for path in request.paths:
            if league_of(path) is not league:
                raise InputError(f"{path}: not of the same league as {first}; make two datasets")
            world = league.read_world(path, request.season)
            league.check_playable(world)
            worlds.setdefault(content_digest(path), world)  # a copy could leak into validation
        self.worlds = list(worlds.values())
        self.season = league.season_of(self.worlds[0])
        for world in self.worlds:
            if (season := league.season_of(world)) != self.season:
                other = f"{first} is for {self.season}; choose one with --season"
                raise InputError(f"{world.path}: is for {season}, but {other}")
        if request.frames < len(self.worlds):
            raise InputError(f"--frames: {len(self.worlds)} worlds need at least a frame each")

        self._studio = _STUDIOS[league.name]
        self.robot_path = request.robot or config_dir() / "robots" / league.default_robot_in(
            self.season
        )
        check_robot_league(self.robot_path, league.name)
        self._robot = self._studio.read_robot(self.robot_path)
        self.conditions = checked_conditions(league, self.season, request.conditions)
        self.classes: list[str] = self._studio.classes(self.worlds[0])
        kept_back = max(round(_VALIDATION_SHARE * len(self.worlds)), int(len(self.worlds) > 1))
        self.splits = ["train"] * (len(self.worlds) - kept_back) + ["val"] * kept_back

    def frames(self) -> Iterator[tuple[str, str, Frame]]:
        """Yield each frame with its split and its name."""
        request = self._request
        for index, (world, split) in enumerate(zip(self.worlds, self.splits, strict=True)):
            random = np.random.default_rng([request.seed, index])
            stem = re.sub(r"[^\w-]", "_", world.path.stem, flags=re.ASCII)[:60]
            for number in range(len(range(index, request.frames, len(self.worlds)))):
                if number % _FRAMES_A_SEED == 0:
                    seed = int(random.integers(2**31))
                    studio = self._studio(world, self._robot, seed, request.rough, self.conditions)
                yield split, f"{index}_{stem}_{number:05}", studio.frame(random)

    def about(self) -> dict[str, object]:
        """Say how it was made."""
        names, trained = [world.path.name for world in self.worlds], self.splits.count("train")
        return {
            "league": self.league.name,
            "season": self.season,
            "seed": self._request.seed,
            "robot": self.robot_path.name,
            "rough": self._request.rough,
            "conditions": self.conditions,
            "train_worlds": names[:trained],
            "val_worlds": names[trained:],
        }
