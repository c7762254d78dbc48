"""Turns the Maze robot's state and its cameras' views into wheel commands and signals."""

from dataclasses import replace
from typing import Any

from geometry_msgs.msg import TwistStamped
from std_msgs.msg import Header

from rescue_core.maze import topics
from rescue_core.maze.messages import lattice_from, state_from, views_from
from rescue_core.maze.node import MazeNode
from rescue_core.maze.state import Phase
from rescue_core.maze.tiles import USUAL_LATTICE, TileMap
from rescue_core.ros.lockstep import Tick
from rescue_core.ros.messages import BASE_FRAME
from rescue_interfaces.msg import MissionState, Signals
from rescue_planner.maze.command import Command
from rescue_planner.maze.mission import Activity, Mission
from rescue_planner.maze.nodes.display import MazeDisplay
from rescue_planner.maze.settings import MazePlannerSettings
from rescue_planner.maze.strategies.registry import find_maze_strategy


class MazePlannerNode(MazeNode):
    NAME = "maze_planner"
    SETTINGS = MazePlannerSettings

    def __init__(self, **node_options: Any) -> None:
        super().__init__(**node_options)
        self._robot = self.declare_maze_robot()
        self._settings = self.declare_settings(MazePlannerSettings)
        self._strategy_type = find_maze_strategy(self._settings.strategy)
        self._tiles = TileMap()
        self._mission: Mission | None = None
        self._activity: Activity | None = None
        self._velocity = TwistStamped(header=Header(frame_id=BASE_FRAME))
        self._signals = Signals()
        self._velocity_publisher = self.advertise(topics.CMD_VEL)
        self._signals_publisher = self.advertise(topics.SIGNALS)
        self._activity_publisher = self.advertise(topics.MISSION)
        self._display = MazeDisplay(self)
        self._views = {camera: topics.victim_views(camera.name) for camera in self._robot.cameras}
        inputs = [topics.STATE, topics.LATTICE, topics.DISPENSER, *self._views.values()]
        self.each_tick(inputs, self._on_tick)

    def _on_tick(self, tick: Tick) -> None:
        lattice = lattice_from(tick[topics.LATTICE]) if topics.LATTICE in tick else USUAL_LATTICE
        now = state_from(tick[topics.STATE], self._tiles, lattice)
        now = replace(now, time_s=tick.time_s)  # which, unlike a stamp, never jumps
        self._tiles = now.tiles
        if not now.tiles.records:  # just restarted: the whole map comes within a second
            now = replace(now, phase=Phase.PAUSED)
        if self._mission is None or self._mission.run != now.run:
            self._mission = Mission(self._robot, self._settings, self._strategy_type(), now)
        mission = self._mission
        mission.observe(now, tick[topics.DISPENSER].kits_out)
        for camera, topic in self._views.items():
            if topic in tick:
                mission.see(camera, tick.time_of(topic), views_from(tick[topic]))
        command = mission.decide()
        self._signal(mission, command, tick)
        self._display.show(mission, tick)
        self._drive(command, tick)
        if mission.activity is not self._activity:
            self._activity = mission.activity
            message = MissionState(header=Header(stamp=tick.stamp), state=mission.activity.value)
            self._activity_publisher.publish(message)

    def _signal(self, mission: Mission, command: Command, tick: Tick) -> None:
        signals, memory = self._signals, mission.pilot.memory
        looks = {camera.side for camera in self._robot.cameras if mission.wants_picture(camera)}
        signals.header.stamp = tick.stamp
        signals.led, signals.kits_out, signals.side = command.led, memory.kits_out, memory.chute
        signals.look_left, signals.look_right = "left" in looks, "right" in looks
        self._signals_publisher.publish(signals)

    def _drive(self, command: Command, tick: Tick) -> None:
        self._velocity.header.stamp = tick.stamp
        self._velocity.twist.linear.x = command.speed_m_s
        self._velocity.twist.angular.z = command.turn_rad_s
        self._velocity_publisher.publish(self._velocity)
