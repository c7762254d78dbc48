"""Turns the pose and the maps into wheel commands and requests to the referee."""

from typing import Any

import numpy as np
from geometry_msgs.msg import TwistStamped
from std_msgs.msg import Header

from rescue_core.erebus import topics
from rescue_core.erebus.messages import floor_from, grid_and_walls_from, tokens_from
from rescue_core.erebus.node import ErebusNode, StartTile
from rescue_core.erebus.robot import PartKind
from rescue_core.ros import messages
from rescue_core.ros.lockstep import Tick
from rescue_interfaces.msg import RefereeRequest, TokenReport
from rescue_planner.erebus.goals.frontiers import frontier_points_m
from rescue_planner.erebus.mission.mission import Mission
from rescue_planner.erebus.mission.reporting import judge
from rescue_planner.erebus.pilot import Pilot
from rescue_planner.erebus.search.dijkstra import Path
from rescue_planner.erebus.settings import PlannerSettings
from rescue_planner.erebus.situation import STOP, Command, Maps, Situation
from rescue_planner.erebus.strategies.registry import find_strategy
from rescue_planner.ros.display import Display

_MAPS = (topics.MAP, topics.WALLS, topics.FLOOR, topics.TOKENS)
_FRONTIER_PERIOD_MS = 4 * topics.MAP_PERIOD_MS
_FRONTIER_SIZE_M = 0.005


class PlannerNode(ErebusNode):
    NAME = "planner"
    SETTINGS = PlannerSettings

    def __init__(self, **node_options: Any) -> None:
        super().__init__(**node_options)
        self._design = self.declare_robot()
        self._settings = self.declare_settings(PlannerSettings)
        self._strategy = find_strategy(self._settings.strategy)()
        self._lidar_m = self._design.of_kind(PartKind.LIDAR)[0].position_m
        self._maps: Maps | None = None
        self._battery_percent: float | None = None
        self._mission: Mission | None = None
        self._shown_path: Path | None = None
        self._velocity = TwistStamped(header=Header(frame_id=messages.BASE_FRAME))
        self._request = RefereeRequest(header=Header(frame_id=messages.MAP_FRAME))
        self._velocity_publisher = self.advertise(topics.CMD_VEL)
        self._request_publisher = self.advertise(topics.REQUEST)
        self._display = Display(self, _FRONTIER_SIZE_M)
        self._start = StartTile(self)
        self._claims_m = np.empty((0, 2))
        self.listen(topics.CLAIMS, self._on_claims)
        self.each_tick(
            [topics.POSE, topics.SCAN, topics.STATUS, topics.BATTERY, *_MAPS], self._on_tick
        )

    def _on_claims(self, claims: RefereeRequest) -> None:
        self._claims_m = np.array([(report.x_m, report.y_m) for report in claims.reports])

    def _on_tick(self, tick: Tick) -> None:
        if topics.BATTERY in tick and tick[topics.BATTERY].present:
            self._battery_percent = 100 * tick[topics.BATTERY].percentage
        if topics.MAP in tick:
            self._maps = Maps(
                tick.time_s,
                *grid_and_walls_from(tick[topics.MAP], tick[topics.WALLS], not self.lock_step),
                floor_from(tick[topics.FLOOR]),
                tokens_from(tick[topics.TOKENS]),
            )
        self._publish(self._decide(tick, self._maps) if self._maps else STOP, tick)

    def _decide(self, tick: Tick, maps: Maps) -> Command:
        status = tick[topics.STATUS]
        now = Situation(
            tick.time_s,
            messages.pose_from(tick[topics.POSE]),
            messages.scan_from(tick[topics.SCAN], self._lidar_m),
            maps,
            status.score,
            status.game_time_left_s,
            status.real_time_left_s,
            status.lacks_of_progress,
            self._battery_percent,
        )
        if self._mission is None:
            if not (lattice := self._start.lattice(tick)):
                return STOP
            pilot = Pilot(self._design, self._settings, now)
            pilot.memory.resume(lattice, self._claims_m, maps.tokens)
            self._mission = Mission(pilot, self._strategy)
        command = self._mission.step(now)
        self._show(self._mission, tick)
        return command

    def _publish(self, command: Command, tick: Tick) -> None:
        self._velocity.header.stamp = tick.stamp
        self._velocity.twist.linear.x = command.speed_m_s
        self._velocity.twist.angular.z = command.turn_rad_s
        self._velocity_publisher.publish(self._velocity)
        request = self._request
        request.header.stamp, request.reports = tick.stamp, []
        request.lack_of_progress, request.finish = command.lack_of_progress, command.finish
        if token := command.report:
            request.reports.append(TokenReport(x_m=token.x_m, y_m=token.y_m, code=token.code))
        self._request_publisher.publish(request)

    def _show(self, mission: Mission, tick: Tick) -> None:
        pilot, display, maps = mission.pilot, self._display, mission.pilot.now.maps
        if pilot.path and pilot.path is not self._shown_path:
            self._shown_path = pilot.path
            display.show_plan(pilot.path.points_m.tolist, tick.stamp)
        if tick.stamp_ms % _FRONTIER_PERIOD_MS == 0:
            display.show_frontiers(lambda: frontier_points_m(maps.grid).tolist(), tick.stamp)
        if topics.TOKENS in tick and display.is_heard():
            claimed = {token.id for token in pilot.memory.reported}
            for token in (token for token in maps.tokens if token.id not in claimed):
                pilot.journal.note_if_changed(judge(pilot, token))
        display.tell(pilot.journal, mission.state.value, pilot.now.pose, tick.stamp)
