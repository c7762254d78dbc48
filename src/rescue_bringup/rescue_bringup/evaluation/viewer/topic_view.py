"""Shows a robot's messages. It goes by their types and /tf_static, so any robot will do."""

import math
from collections.abc import Callable
from typing import Any

import cv2
import numpy as np
import rerun as rr
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from geometry_msgs.msg import PoseStamped
from nav_msgs.msg import OccupancyGrid, Path
from rcl_interfaces.msg import Log
from scipy.spatial.transform import Rotation
from sensor_msgs.msg import BatteryState, Image, LaserScan, Range
from visualization_msgs.msg import MarkerArray

from rescue_bringup.evaluation.run_log.photo_log import thumbnail
from rescue_core.camera import Camera
from rescue_core.geometry import Floats
from rescue_core.ros import topics
from rescue_core.ros.decisions import decisions_from
from rescue_core.ros.images import image_from
from rescue_core.ros.messages import pose_from
from rescue_core.ros.topics import Topic
from rescue_interfaces.msg import GameStatus, MazeState

from . import layout
from .viewer import Viewer, clouds, lines, lines_like, pictures, poses, scalars, texts

_BELIEF, _GRID, _PLAN, _TOKENS = (
    f"{layout.OWN_MAP}/{name}" for name in ("pose", "grid", "plan", "tokens")
)
_SCAN_COLOUR, _BELIEF_COLOUR, _PLAN_COLOUR = (255, 40, 70), (90, 160, 255), (40, 200, 90)
_SLOW_PERIODS_MS = {OccupancyGrid: 2000, MarkerArray: 1000, Path: 500}
_ONLY = {OccupancyGrid: "map", MarkerArray: topics.TOKEN_MARKERS.name}  # of those with that type
_LEFT_OUT = ("scan_low", "image_upright")  # one meets the floor, and the other is a copy
_CELL_COLOURS = np.full((256, 4), (*layout.SKY, 255), np.uint8)  # by a cell's value
_CELL_COLOURS[:101] = np.linspace((225, 225, 215, 255), (20, 90, 110, 255), 101)


class TopicView:
    """`zero_s` is the stamp at which the time axis begins; None takes the first one heard."""

    def __init__(self, viewer: Viewer, zero_s: float | None = 0.0) -> None:
        self.viewer, self._zero_s = viewer, zero_s
        self._mounts: dict[str, tuple[Floats, Floats]] = {}  # each frame's place and axes
        self._periods: dict[str, int] = {}  # in which each topic was last shown
        self._passed_over: dict[str, tuple[Topic, float, Any]] = {}  # the newest that came too soon
        self._fixed: dict[str, object] = {}
        self._complaints: dict[str, str] = {}
        self._shows: dict[type, Callable[[str, float, Any], None]] = {
            Image: self._show_picture,
            LaserScan: self._show_scan,
            Range: self._show_range,
            PoseStamped: lambda _, time_s, message: self._show_pose(time_s, *pose_from(message)),
            MazeState: lambda _, time_s, m: self._show_pose(time_s, m.x_m, m.y_m, m.yaw_rad),
            OccupancyGrid: self._show_grid,
            Path: self._show_plan,
            MarkerArray: self._show_tokens,
            DiagnosticArray: self._show_statuses,
            GameStatus: lambda _, time_s, status: self._plot(layout.SCORE, time_s, status.score),
            BatteryState: self._show_battery,
            Log: lambda _, time_s, line: viewer.add(layout.PRINTS, texts, time_s, line.msg),
        }
        self._has_beliefs = True
        viewer.fix(_PLAN, lines_like(_PLAN_COLOUR, 2))

    @property
    def types(self) -> list[type]:
        return [*self._shows]

    def expect_controller(self) -> None:
        """It has prints, and its pose is the true one."""
        self._has_beliefs = False
        self.viewer.note_shown(layout.PRINTS)

    def wants(self, topic: Topic) -> bool:
        kind = topic.message_type
        if topic.name.endswith(_LEFT_OUT) or _ONLY.get(kind, topic.name) != topic.name:
            return False
        return topic is topics.TF_STATIC or kind in self._shows

    def hear(self, topic: Topic, message: Any) -> None:
        if topic is topics.TF_STATIC:
            return self._note_mounts(message.transforms)
        kind = topic.message_type
        if not self.wants(topic) or (kind is MarkerArray and not message.markers):
            return None
        stamped = message.markers[0] if kind is MarkerArray else message
        stamp = message.stamp if kind is Log else stamped.header.stamp
        stamp_s = stamp.sec + stamp.nanosec / 1e9
        if self._zero_s is None:
            self._zero_s = math.floor(stamp_s)
        time_s = stamp_s - self._zero_s
        period = round(1000 * time_s) // _SLOW_PERIODS_MS.get(kind, self.viewer.period_ms)
        if period == self._periods.get(topic.name) and kind not in (DiagnosticArray, Log):
            self._passed_over[topic.name] = topic, time_s, message
            return None
        self._periods[topic.name] = period
        self._passed_over.pop(topic.name, None)
        return self._shows[kind](topic.name, time_s, message)

    def finish(self) -> None:
        """Show how everything ended."""
        for topic, time_s, message in self._passed_over.values():
            self._shows[topic.message_type](topic.name, time_s, message)

    def _note_mounts(self, transforms: list[Any]) -> None:
        for mount in transforms:
            at, q = mount.transform.translation, mount.transform.rotation
            axes = Rotation.from_quat([q.x, q.y, q.z, q.w]).as_matrix()
            self._mounts[mount.child_frame_id] = np.array([at.x, at.y, at.z]), axes

    def _is_new(self, entity: str, looks: object = True) -> bool:
        before, self._fixed[entity] = self._fixed.get(entity), looks
        return before != looks

    def _on_robot(self, message: Any, points_m: Floats) -> Floats:
        place_m, axes = self._mounts.get(message.header.frame_id, (np.zeros(3), np.eye(3)))
        return (points_m @ axes.T + place_m).astype(np.float32)

    def _show_picture(self, name: str, time_s: float, message: Any) -> None:
        if not message.width or message.encoding != "bgr8":
            return
        name, picture = name.removesuffix("/image_raw"), thumbnail(image_from(message))
        entity, title = f"{layout.CAMERAS}/{name}", name
        if picture.size > 3 and (mount := self._mounts.get(message.header.frame_id)):
            camera = Camera(name, message.width, message.height, 1.0, *mount)
            picture = np.rot90(picture, camera.quarter_turns)
            title = f"{name}, at {math.degrees(camera.heading_rad):.0f}°"
        height_px, width_px, _ = picture.shape
        if self._is_new(entity):
            looks = rr.components.ImageFormat(
                width_px, height_px, color_model="BGR", channel_datatype="U8"
            )
            self.viewer.fix(entity, rr.Image.from_fields(format=looks))
            self.viewer.name_camera(entity, title)
        if self._fixed.setdefault(f"{entity} size", picture.shape) == picture.shape:
            self.viewer.add(entity, pictures, time_s, picture.flatten())

    def _show_scan(self, name: str, time_s: float, scan: Any) -> None:
        entity, ranges_m = f"{layout.ROBOT}/{name}", np.asarray(scan.ranges)
        if self._is_new(entity):
            looks = rr.Points3D.from_fields(colors=_SCAN_COLOUR, radii=rr.Radius.ui_points(2.5))
            self.viewer.fix(entity, looks)
        rays = np.flatnonzero(np.isfinite(ranges_m))
        bearings_rad = scan.angle_min + scan.angle_increment * rays
        ways = np.array([np.cos(bearings_rad), np.sin(bearings_rad), np.zeros(len(rays))])
        self.viewer.add(entity, clouds, time_s, self._on_robot(scan, (ways * ranges_m[rays]).T))

    def _show_range(self, name: str, time_s: float, reading: Any) -> None:
        if math.isnan(reading.range):
            return
        if self._is_new(entity := f"{layout.ROBOT}/{name}"):
            self.viewer.fix(entity, lines_like(_SCAN_COLOUR, 1))
        length_m = reading.range if math.isfinite(reading.range) else 0.0
        ray_m = self._on_robot(reading, np.array([(0, 0, 0), (length_m, 0, 0)]))
        self.viewer.add(entity, lines, time_s, ray_m)

    def _show_pose(self, time_s: float, x_m: float, y_m: float, yaw_rad: float) -> None:
        if not self.viewer.has_truth:
            self.viewer.move_robot(time_s, (x_m, y_m, 0.0, yaw_rad))
        elif self._has_beliefs:
            if self._is_new(_BELIEF):
                self.viewer.fix(f"{_BELIEF}/arrow", _belief_arrow(self.viewer.radius_m))
                self.viewer.note_shown(layout.OWN_MAP)
            self.viewer.add(_BELIEF, poses, time_s, (x_m, y_m, 0.0, yaw_rad))

    def _show_grid(self, _: str, time_s: float, grid: Any) -> None:
        info = grid.info
        cells = np.frombuffer(grid.data, np.uint8).reshape(info.height, info.width)
        left, bottom, width, height = cv2.boundingRect((cells <= 100).view(np.uint8))
        if not width:
            return
        rgba = _CELL_COLOURS[cells[bottom : bottom + height, left : left + width][::-1]]
        at, cell_m = info.origin.position, info.resolution
        corner_m = at.x + left * cell_m, at.y + bottom * cell_m, 0.0
        looks = rr.components.ImageFormat(width, height, color_model="RGBA", channel_datatype="U8")
        drawing = rr.GridMap(
            data=rgba.tobytes(), format=looks, cell_size=cell_m, translation=corner_m
        )
        self.viewer.log(_GRID, time_s, drawing)

    def _show_plan(self, _: str, time_s: float, plan: Any) -> None:
        places = (waypoint.pose.position for waypoint in plan.poses)
        height_m = self.viewer.radius_m / 2
        points_m = np.array([(at.x, at.y, height_m) for at in places], np.float32).reshape(-1, 3)
        self.viewer.add(_PLAN, lines, time_s, points_m)

    def _show_tokens(self, _: str, time_s: float, array: Any) -> None:
        labels = [marker for marker in array.markers if marker.text]
        rows = [(m.pose.position, m.text, m.color) for m in labels]
        looks = [(round(at.x, 2), round(at.y, 2), text) for at, text, _ in rows]
        if self._is_new(_TOKENS, looks):
            drawing = rr.Points3D(
                np.reshape([(at.x, at.y, at.z) for at, _, _ in rows], (-1, 3)),
                labels=[text for _, text, _ in rows],
                colors=np.reshape([(c.r, c.g, c.b) for _, _, c in rows], (-1, 3)),
                radii=rr.Radius.ui_points(4),
                show_labels=True,
            )
            self.viewer.log(_TOKENS, time_s, drawing)

    def _show_statuses(self, name: str, time_s: float, report: Any) -> None:
        if name.endswith("decisions"):
            for decision in decisions_from(report):
                text = " ".join(filter(None, decision[:3])) + f": {decision.why}" * bool(
                    decision.why
                )
                self.viewer.add(layout.DECISIONS, texts, time_s, text)
            return
        for status in report.status:
            complaint = "" if status.level == DiagnosticStatus.OK else status.message
            if complaint and complaint != self._complaints.get(status.name):
                self.viewer.show_event(time_s, f"{status.name}: {complaint}")
            self._complaints[status.name] = complaint

    def _show_battery(self, name: str, time_s: float, battery: Any) -> None:
        if battery.present:
            level = 100 * battery.percentage if name.startswith("referee") else battery.voltage
            self._plot(layout.BATTERY, time_s, level)

    def _plot(self, entity: str, time_s: float, value: float) -> None:
        """With no truth at hand, show what the robot heard."""
        if not self.viewer.has_truth:
            self.viewer.add(entity, scalars, time_s, value)


def _belief_arrow(radius_m: float) -> Any:
    """It floats above the true robot, for as long as the robot knows where it is."""
    way, above_m = [(1.4 * radius_m, 0, 0)], [(0, 0, 1.6 * radius_m)]
    return rr.Arrows3D(vectors=way, origins=above_m, colors=_BELIEF_COLOUR, radii=radius_m / 8)
