"""Publishes the Maze robot's pose and tile map, and names a range sensor that reads wrong."""

import math
from dataclasses import dataclass
from typing import Any

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from sensor_msgs.msg import Imu
from std_msgs.msg import Header

from rescue_core.errors import InputError
from rescue_core.maze import topics
from rescue_core.maze.ages import ages_from
from rescue_core.maze.messages import lattice_message, state_message
from rescue_core.maze.node import MazeNode
from rescue_core.maze.run_file import FOLDER_HELP
from rescue_core.maze.state import State
from rescue_core.maze.sweep import sweep_from
from rescue_core.maze.tiles import Floor
from rescue_core.ros.decisions import decisions_message
from rescue_core.ros.floor_display import FloorDisplay
from rescue_core.ros.lockstep import Tick
from rescue_core.ros.messages import grid_message, up_of, yaw_of
from rescue_core.ros.odometry import OdometryPublisher, map_to_odom_setting
from rescue_core.settings import setting
from rescue_interfaces.msg import MazeFloor, MissionState
from rescue_mapping.maze.ekf import UNMEASURED
from rescue_mapping.maze.mapper import Mapper, Senses
from rescue_mapping.maze.occupancy_grid import occupancy_grid
from rescue_mapping.maze.odometry import Attitude

_MM_PER_M = 1000
_LEAST_TILE_M = 0.2
_COLOURS = {
    Floor.BLACK: (0.0, 0.0, 0.0),
    Floor.BLUE: (0.1, 0.2, 1.0),
    Floor.SILVER: (0.45, 0.5, 0.65),
    Floor.RED: (0.9, 0.1, 0.1),
}


@dataclass(frozen=True)
class MazeMapSettings:
    run_folder: str = setting("", FOLDER_HELP)
    tile_m: float = setting(0.0, "From tile centre to tile centre, in m; 0 measures it.", (0, 0.4))
    wall_m: float = setting(0.0, "The walls' thickness, in m; 0 measures it.", (0, 0.05))
    publish_map_to_odom: bool = map_to_odom_setting()


class MazeMapNode(MazeNode):
    NAME = "maze_map"
    SETTINGS = MazeMapSettings

    def __init__(self, **node_options: Any) -> None:
        super().__init__(**node_options)
        self._robot = robot = self.declare_maze_robot()
        settings = self.declare_settings(MazeMapSettings)
        if 0 < settings.tile_m < _LEAST_TILE_M:
            raise InputError(f"{self.NAME}: tile_m must be 0, or at least {_LEAST_TILE_M}")
        prior = UNMEASURED.fixed(settings.tile_m, settings.wall_m)
        self._mapper = Mapper(robot, settings.run_folder, prior)
        self._sent: object = None
        self._drawn: object = None
        self._state_publisher = self.advertise(topics.STATE)
        self._lattice_publisher = self.advertise(topics.LATTICE)
        self._map_publisher = self.advertise(topics.MAP)
        self._odometry = OdometryPublisher(self, settings.publish_map_to_odom)
        self._floor_display = FloorDisplay(self)
        self._diagnostics_publisher = self.advertise(topics.DIAGNOSTICS)
        self._decisions_publisher = self.advertise(topics.MAP_DECISIONS)
        self.listen(topics.MISSION, self._on_mission)
        inputs = [topics.SWITCH, topics.JOINT_STATES, topics.IMU, topics.RANGES, topics.FLOOR]
        inputs += [topics.SCAN] * bool(robot.lidar) + [topics.AGES] * bool(robot.link)
        self.each_tick(inputs, self._on_tick)

    def _on_mission(self, message: MissionState) -> None:
        if message.state == MissionState.DONE:
            self._mapper.end_run()

    def _on_tick(self, tick: Tick) -> None:
        floor, lidar = tick[topics.FLOOR].floor, self._robot.lidar
        has_ages = topics.AGES in tick
        senses = Senses(
            tick.time_s,
            bool(tick[topics.SWITCH].buttons[0]),
            tick[topics.JOINT_STATES].position,
            _attitude(tick[topics.IMU]),
            tick[topics.RANGES].ranges_m,
            None if floor == MazeFloor.UNSURE else Floor(floor),
            ages_from(self._robot, tick[topics.AGES] if has_ages else None),
            sweep_from(tick[topics.SCAN], lidar) if lidar and topics.SCAN in tick else None,
        )
        state = self._mapper.update(senses)
        version = state.run, state.relocations, state.tiles.revision
        is_due = topics.MAP.is_due(tick.stamp_ms)
        message = state_message(state, tick.stamp, with_tiles=is_due or version != self._sent)
        self._sent = version
        self._lattice_publisher.publish(lattice_message(state.lattice, tick.stamp))
        self._state_publisher.publish(message)
        if decisions := self._mapper.take_decisions():
            self._decisions_publisher.publish(decisions_message(decisions, tick.stamp))
        self._odometry.publish(tick, state.pose, self._mapper.odometry)
        if is_due:
            self._publish_suspects(tick)
        if is_due and version != self._drawn:
            self._drawn = version
            grid = occupancy_grid(state.tiles, state.tile.level, state.lattice)
            self._map_publisher.publish(grid_message(grid, tick.stamp))
            self._show_floor(state, tick)

    def _show_floor(self, state: State, tick: Tick) -> None:
        colours = {
            state.lattice.centre_m(tile): _COLOURS[record.floor]
            for tile, record in state.tiles.records.items()
            if tile.level == state.tile.level and record.floor in _COLOURS
        }
        self._floor_display.show(colours, state.lattice.tile_m, tick.stamp)

    def _publish_suspects(self, tick: Tick) -> None:
        statuses = [
            DiagnosticStatus(
                level=DiagnosticStatus.WARN,
                name=name,
                hardware_id=name,
                message=f"reads {abs(offset_m) * _MM_PER_M:.0f} mm "
                f"{'long' if offset_m > 0 else 'short'}: clean it, or set its offset_m",
            )
            for name, offset_m in self._mapper.suspect_sensors().items()
        ]
        if statuses:
            message = DiagnosticArray(header=Header(stamp=tick.stamp), status=statuses)
            self._diagnostics_publisher.publish(message)


def _attitude(imu: Imu) -> Attitude | None:
    if imu.orientation_covariance[0] < 0:
        return None
    forward, left, up = up_of(imu.orientation).tolist()
    pitch_rad = math.atan2(-forward, math.hypot(left, up))
    return Attitude(math.atan2(left, up), pitch_rad, yaw_of(imu.orientation))
