"""Turns the pose and the maps into wheel commands and requests to the referee."""

from typing import Any

from geometry_msgs.msg import PoseStamped, TwistStamped
from nav_msgs.msg import Path as PathMessage
from std_msgs.msg import Header

from rescue_core.robot_design import PartKind
from rescue_core.ros import messages, topics
from rescue_core.ros.lockstep import Tick
from rescue_core.ros.node import RescueNode
from rescue_interfaces.msg import RefereeRequest, TokenReport
from rescue_planner.mission.mission import Mission
from rescue_planner.pilot import Pilot
from rescue_planner.search.routes import Path
from rescue_planner.settings import PlannerSettings
from rescue_planner.situation import STOP, Command, Maps, Situation
from rescue_planner.strategies.registry import find_strategy

_MAPS = (topics.MAP, topics.WALLS, topics.FLOOR, topics.TOKENS)


class PlannerNode(RescueNode):
    NAME = "planner"
    SETTINGS = PlannerSettings

    def __init__(self, **node_options: Any) -> None:
        super().__init__(**node_options)
        self._design = self.declare_robot()
        self._settings = self.declare_settings(PlannerSettings)
        self._strategy = find_strategy(self._settings.strategy)()
        self._lidar_m = self._design.of_kind(PartKind.LIDAR)[0].position_m
        self._maps: Maps | None = None
        self._mission: Mission | None = None
        self._shown_path: Path | None = None
        self._velocity = TwistStamped(header=Header(frame_id=messages.BASE_FRAME))
        self._request = RefereeRequest(header=Header(frame_id=messages.MAP_FRAME))
        self._velocity_publisher = self.advertise(topics.CMD_VEL)
        self._request_publisher = self.advertise(topics.REQUEST)
        self._plan_publisher = self.advertise(topics.PLAN)
        self.each_tick([topics.POSE, topics.SCAN, topics.STATUS, *_MAPS], self._on_tick)

    def _on_tick(self, tick: Tick) -> None:
        if topics.MAP in tick:
            self._maps = Maps(
                tick.time_s,
                messages.grid_from(tick[topics.MAP]),
                messages.walls_from(tick[topics.WALLS]),
                messages.floor_from(tick[topics.FLOOR]),
                messages.tokens_from(tick[topics.TOKENS]),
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
        )
        if self._mission is None:
            self._mission = Mission(Pilot(self._design, self._settings, now), self._strategy)
        command = self._mission.step(now)
        self._show(self._mission.pilot.path, tick)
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

    def _show(self, path: Path | None, tick: Tick) -> None:
        if path and path is not self._shown_path and self._plan_publisher.get_subscription_count():
            self._shown_path = path
            message = PathMessage(header=messages.map_header(tick.stamp))
            for x_m, y_m in path.points_m.tolist():
                waypoint = PoseStamped(header=message.header)
                waypoint.pose.position.x, waypoint.pose.position.y = x_m, y_m
                message.poses.append(waypoint)
            self._plan_publisher.publish(message)
