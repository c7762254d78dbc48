"""Names the floor under the Maze robot, against the white of its start tile."""

import math
from dataclasses import dataclass
from typing import Any

from rescue_core.maze import topics
from rescue_core.maze.robot_file import load_maze_robot
from rescue_core.maze.run_file import FOLDER_HELP, RunFile
from rescue_core.maze.state import LEVEL_TILT_RAD
from rescue_core.maze.tiles import Floor
from rescue_core.ros.node import RescueNode
from rescue_core.settings import setting
from rescue_interfaces.msg import FloorLight, MazeFloor, MazeState
from rescue_perception.maze.floor import Counts, MazeFloorReader, MazeFloorSettings
from rescue_perception.maze.floor_limits import limits_for
from rescue_perception.maze.floor_white import WHITE_READINGS as WHITE_READINGS
from rescue_perception.maze.floor_white import WhiteFinder, WhiteSpread

_MOVING_M_S = 0.05


@dataclass(frozen=True)
class MazeFloorNodeSettings(MazeFloorSettings):
    # Half-way from the blacks to the blues that teams have measured.
    max_black_level: float = setting(0.13, "A darker floor is black.", (0.0, 1.0))
    # Wider than Theseus's 0.7 to 0.8, as silver must also stand out from the field's white tiles.
    min_silver_level: float = setting(0.55, "A grey from here up to white is silver.", (0.0, 1.0))
    min_white_level: float = setting(0.9, "A lighter grey is white.", (0.0, 1.0))
    min_glint_level: float = setting(1.1, "Only silver mirrors the lamp so well.", (1.0, 100.0))
    # Two, as a moving robot must know blue before its centre is on it.
    readings_to_agree: int = setting(2, "In a row, before any floor but black is named.", (1, 100))
    run_folder: str = setting("", FOLDER_HELP)


class MazeFloorNode(RescueNode):
    NAME = "maze_floor"
    SETTINGS = MazeFloorNodeSettings

    def __init__(self, **node_options: Any) -> None:
        super().__init__(**node_options)
        self._settings = self.declare_settings(MazeFloorNodeSettings)
        self._robot_file = self._declare("robot", "", "The Maze robot's file.")
        # A run may resume on silver, so its white is saved with it.
        self._file = RunFile(self._settings.run_folder, "white")
        self._run: int | None = None
        self._reader: MazeFloorReader | None = None
        self._white: list[float] | None = None
        self._finder = WhiteFinder()
        self._is_on = self._is_level = self._is_warm = False
        self._crossing: tuple[int, ...] | None = None
        self._message = MazeFloor()
        self._publisher = self.advertise(topics.FLOOR)
        self.listen(topics.STATE, self._on_state)
        self.listen(topics.FLOOR_LIGHT, self._on_light, is_needed=True)

    def _on_state(self, state: MazeState) -> None:
        self._is_on = state.phase != MazeState.PAUSED
        self._is_level = state.tilt_rad < LEVEL_TILT_RAD or not self._is_on
        is_moving = self._is_on and abs(state.speed_m_s) > _MOVING_M_S
        self._crossing = tuple(state.tile) if is_moving else None
        if state.run != self._run:
            self._run, self._white, self._finder = state.run, None, WhiteFinder()
            self._reader = self._file.load(self._reader_for, state.run)

    def _on_light(self, light: FloorLight) -> None:
        colours = light.red, light.green, light.blue
        has_one_channel = all(map(math.isnan, colours))
        counts = Counts(*((light.clear,) * 3 if has_one_channel else colours), light.clear)
        floor = self._name(counts) if math.isfinite(sum(counts)) else None
        self._message.header = light.header
        self._message.floor = MazeFloor.UNSURE if floor is None else int(floor)
        self._publisher.publish(self._message)

    def _name(self, counts: Counts) -> Floor | None:
        if self._is_on and self._run and (white := self._finder.find(counts, self._white)):
            self._reader = self._reader_for(white)
            self._file.save(self._run, white)
        named = self._reader and self._reader.read(counts, self._is_level, self._crossing)
        floor = Floor[named.name] if named else None
        # No robot is powered on over black: until it has seen light, the chip is still dark.
        self._is_warm |= floor not in (None, Floor.BLACK)
        return floor if self._is_warm else None

    def _reader_for(self, white: list[float]) -> MazeFloorReader:
        floors = load_maze_robot(self._robot_file).floors  # they may have just been calibrated
        spread = WhiteSpread(is_silver_measured=bool(floors.silver))
        reader = MazeFloorReader(Counts(*white), limits_for(floors, self._settings), spread)
        self._white = white
        return reader
