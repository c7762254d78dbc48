"""Reads the tokens in one picture, and tells real ones from fakes over many pictures."""

import math
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Literal, NamedTuple

from rescue_core.erebus.camera import cameras_of, seeing_cameras
from rescue_core.erebus.robot import PartKind
from rescue_core.erebus.rules import SEASONS
from rescue_core.erebus.tokens import Token
from rescue_core.errors import InputError
from rescue_core.geometry import wrap_angle
from rescue_mapping.erebus.tokens.token_map import TokenMap
from rescue_perception.detection import Detection
from rescue_perception.detector import Detector, as_bgr
from rescue_perception.erebus.sightings.spotter import Spotter

from . import inputs
from .inputs import Picture, Place

_SURE = 0.9


class WallToken(NamedTuple):
    """All that the pictures so far say about one sign."""

    id: int
    x: float
    z: float
    yaw: float  # the way that it faces, counted as a robot's is
    code: str  # what to report it as: one of H, S, U, F, P, C and O
    verdict: Literal["real", "fake", "unsure"]
    p_real: float

    def is_within(self, pose: Place, reach_m: float) -> bool:
        """Say whether a robot is this near, and on the sign's own side of the wall."""
        east_m, south_m = pose[0] - self.x, pose[1] - self.z
        is_in_front = east_m * math.sin(self.yaw) + south_m * math.cos(self.yaw) < 0
        return is_in_front and math.hypot(east_m, south_m) <= reach_m


def read_tokens(
    picture: Picture,
    width: int | None = None,
    height: int | None = None,
    *,
    season: int,
    league: str = "simulation",
    reader: str = "fomo",
    model: Path | str | None = None,
) -> list[Detection]:
    """Return the faces, letters and targets in one picture. A raised fake reads as real."""
    detector = _detector(league, reader, model, season)
    return detector.detect(inputs.image_from(picture, width, height))


class TokenFinder:
    """Places each sign in the world, and decides from several views whether it is real."""

    def __init__(
        self,
        robot_file: Path | str,
        *,
        season: int,
        reader: str = "fomo",
        model: Path | str | None = None,
    ) -> None:
        rules = inputs.chosen(season, SEASONS, "season")
        self._design = inputs.design_from(robot_file, PartKind.LIDAR, PartKind.CAMERA)
        self._cameras = cameras_of(self._design)
        if not (seeing := seeing_cameras(self._design)):
            raise InputError(f"{robot_file}: the robot's own body hides every camera")
        self._spotter = Spotter(
            self._cameras, _detector("simulation", reader, model, season), rules
        )
        self._map = TokenMap(seeing, rules=rules)

    @property
    def tokens(self) -> list[WallToken]:
        return [_wall_token(token) for token in self._map.tokens()]

    def look(
        self, pictures: Sequence[Picture], range_image: Sequence[float], pose: Place
    ) -> list[WallToken]:
        """Add one picture from each camera, in the robot file's order. Return every sign so far."""
        if not isinstance(pictures, list | tuple) or len(pictures) != len(self._cameras):
            names = ", ".join(part.name for part in self._design.of_kind(PartKind.CAMERA))
            raise InputError(f"give a list with one picture from each camera: {names}")
        images = [
            as_bgr(inputs.image_from(picture, camera.width_px, camera.height_px))
            for picture, camera in zip(pictures, self._cameras, strict=True)
        ]
        scan, _ = inputs.scans_from(range_image, self._design)
        known = self._map.tokens()
        for sightings in self._spotter.look(images, scan, inputs.pose_from(pose), known):
            self._map.add(sightings)
        return self.tokens


@lru_cache(maxsize=8)
def _detector(league: str, reader: str, model: Path | str | None, season: int) -> Detector:
    """Loading a model takes far longer than reading a picture."""
    return Detector(league, reader, Path(model) if model else None, season)


def _wall_token(token: Token) -> WallToken:
    verdict: Literal["real", "fake", "unsure"] = "unsure"
    if min(token.p_real, token.p_code) > _SURE:
        verdict = "real"
    elif token.wanted_view is None and token.p_real < 1 - _SURE:
        verdict = "fake"
    place, yaw = inputs.place_of(token.position_m), wrap_angle(token.facing_rad - math.pi / 2)
    return WallToken(token.id, *place, yaw, token.code, verdict, token.p_real)
