"""Publishes the victims that each of the Maze robot's cameras sees."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from rclpy.publisher import Publisher
from sensor_msgs.msg import Image

from rescue_core.maze import topics
from rescue_core.maze.messages import view_message
from rescue_core.maze.node import MazeNode
from rescue_core.maze.rules import season_setting
from rescue_core.ros.images import image_from
from rescue_core.settings import setting
from rescue_interfaces.msg import VictimViews
from rescue_perception.detector import READER_HELP, Detector
from rescue_perception.maze.victims import read_victims


@dataclass(frozen=True)
class MazeVictimsSettings:
    letter_reader: str = setting("fomo", READER_HELP)
    letter_model: str = setting("", "The reader's ONNX file; empty for the shipped model.")
    season: int = season_setting()


class MazeVictimsNode(MazeNode):
    NAME = "maze_victims"
    SETTINGS = MazeVictimsSettings

    def __init__(self, **node_options: Any) -> None:
        super().__init__(**node_options)
        robot = self.declare_maze_robot()
        settings = self.declare_settings(MazeVictimsSettings)
        model = Path(settings.letter_model) if settings.letter_model else None
        self._detector = Detector("maze", settings.letter_reader, model, settings.season)
        for camera in robot.cameras:
            if camera.sends_pictures:  # an OpenMV module reads its own pictures
                publisher = self.advertise(topics.victim_views(camera.name))
                on_image = partial(self._on_image, publisher)
                self.listen(topics.image(camera.name), on_image, is_needed=True)

    def _on_image(self, publisher: Publisher, image: Image) -> None:
        views = read_victims(self._detector, image_from(image)) if image.width else []
        publisher.publish(VictimViews(header=image.header, views=[*map(view_message, views)]))
