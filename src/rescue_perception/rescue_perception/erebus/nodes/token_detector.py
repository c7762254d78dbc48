"""Publishes the wall tokens that the cameras see in each of their frames."""

import math
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

from rescue_core.erebus import topics
from rescue_core.erebus.camera import cameras_of
from rescue_core.erebus.messages import sightings_message, tokens_from
from rescue_core.erebus.node import ErebusNode
from rescue_core.erebus.robot import PartKind
from rescue_core.erebus.rules import SEASONS, Rules, rules_for
from rescue_core.erebus.sightings import Sighting
from rescue_core.erebus.tokens import Token
from rescue_core.errors import InputError
from rescue_core.geometry import Pose, wrap_angle
from rescue_core.ros.images import image_from, image_message
from rescue_core.ros.lockstep import Feedback, Tick
from rescue_core.ros.messages import pose_from, scan_from, up_of
from rescue_core.settings import setting
from rescue_interfaces.msg import TokenArray
from rescue_perception.detector import READER_HELP, Detector
from rescue_perception.erebus.sightings.annotate import annotated
from rescue_perception.erebus.sightings.spotter import Spotter

_IN_SIGHT_M = 0.25
_SEASON_KNOWN_S = 2.0  # the referee has answered by then


@dataclass(frozen=True)
class TokenDetectorSettings:
    letter_reader: str = setting("fomo", READER_HELP)
    letter_model: str = setting("", "The reader's ONNX file; empty for the shipped model.")
    max_tilt_rad: float = setting(0.1, "Frames are skipped while the body tilts more.", (0, 1))
    min_move_m: float = setting(0.002, "A new look needs this much travel...", (0, 0.1))
    min_turn_rad: float = setting(0.03, "...or this much turning.", (0, 1))
    recheck_period: int = setting(8, "Settled tokens are read in one look of so many.", (1, 1000))


class TokenDetectorNode(ErebusNode):
    NAME = "token_detector"
    SETTINGS = TokenDetectorSettings

    def __init__(self, **node_options: Any) -> None:
        super().__init__(**node_options)
        design = self.declare_robot()
        self._settings = settings = self.declare_settings(TokenDetectorSettings)
        self._cameras = cameras_of(design)
        self._spotters: dict[int, Spotter] = {}
        self._misfits: dict[int, InputError] = {}  # why the team's reader does not suit a season
        for rules in SEASONS.values():
            self._prepare(rules, settings)
        if len(self._misfits) == len(SEASONS):
            raise next(iter(self._misfits.values()))
        self._rules = rules_for(has_battery=False)
        self._lidar_m = design.of_kind(PartKind.LIDAR)[0].position_m
        self._last_look: Pose | None = None
        self._looks = 0

        self._images = [topics.image(camera.name) for camera in self._cameras]
        self._sightings = self.advertise(topics.SIGHTINGS)
        self._annotated = [
            self.advertise(topics.Topic(f"{camera.name}/image_annotated", image.message_type))
            for camera, image in zip(self._cameras, self._images, strict=True)
        ]
        feedback = Feedback(topics.TOKENS, self._on_tick)
        self.listen(topics.TOKENS, feedback.add_message)
        self.each_tick([topics.POSE, topics.SCAN, topics.BATTERY, *self._images], feedback.add_tick)

    def _prepare(self, rules: Rules, settings: TokenDetectorSettings) -> None:
        """The season is not known before the match, so every season's reader is made ready."""
        model = Path(settings.letter_model) if settings.letter_model else None
        try:
            detector = Detector("simulation", settings.letter_reader, model, rules.season)
            self._spotters[rules.season] = Spotter(self._cameras, detector, rules)
        except InputError as error:
            self._misfits[rules.season] = error
            detector = Detector("simulation", season=rules.season)
            self._spotters[rules.season] = Spotter(self._cameras, detector, rules)

    def _follow_season(self, tick: Tick) -> None:
        rules = rules_for(tick[topics.BATTERY].present)
        if rules is not self._rules:
            self._rules, self._last_look = rules, None
        if tick.time_s > _SEASON_KNOWN_S and (misfit := self._misfits.pop(rules.season, None)):
            self.get_logger().error(f"{misfit}. This match is read with the shipped model.")

    def _on_tick(self, tick: Tick, known: TokenArray) -> None:
        if not topics.SIGHTINGS.is_due(tick.stamp_ms):
            return
        self._follow_season(tick)
        level = up_of(tick[topics.POSE].pose.orientation)[2] > math.cos(self._settings.max_tilt_rad)
        pose = pose_from(tick[topics.POSE])
        sightings: list[Sighting] = []
        if level and self._has_moved(pose):
            self._last_look = pose
            self._looks += 1
            # Now and then nothing counts as known, so that a mistake can be undone.
            near = _near(known, pose) if self._looks % self._settings.recheck_period else []
            sightings = list(chain.from_iterable(self._look(tick, pose, near)))
        self._sightings.publish(sightings_message(sightings, tick.stamp))
        if any(publisher.get_subscription_count() for publisher in self._annotated):
            self._annotate(tick, pose)

    def _has_moved(self, pose: Pose) -> bool:
        last = self._last_look
        return (
            last is None
            or math.dist(pose[:2], last[:2]) >= self._settings.min_move_m
            or abs(wrap_angle(pose.yaw_rad - last.yaw_rad)) >= self._settings.min_turn_rad
        )

    def _look(self, tick: Tick, pose: Pose, known: list[Token]) -> list[list[Sighting]]:
        frames = [image_from(tick[topic]) for topic in self._images]
        scan = scan_from(tick[topics.SCAN], self._lidar_m)
        up = up_of(tick[topics.POSE].pose.orientation)
        return self._spotters[self._rules.season].look(frames, scan, pose, known, up)

    def _annotate(self, tick: Tick, pose: Pose) -> None:
        """Take a look of its own: it shows known tokens too, and watching changes no result."""
        for index, sightings in enumerate(self._look(tick, pose, [])):
            image = tick[self._images[index]]
            camera = self._cameras[index]
            picture = annotated(image_from(image), camera, pose, sightings, self._rules)
            self._annotated[index].publish(image_message(picture, image.header))


def _near(known: TokenArray, pose: Pose) -> list[Token]:
    near = [m for m in known.tokens if math.dist((m.x_m, m.y_m), pose[:2]) < _IN_SIGHT_M]
    return tokens_from(TokenArray(tokens=near)) if near else []
