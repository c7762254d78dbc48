"""Shows the special floor tiles in RViz."""

from collections.abc import Mapping

from builtin_interfaces.msg import Time
from geometry_msgs.msg import Point
from std_msgs.msg import ColorRGBA
from visualization_msgs.msg import Marker, MarkerArray

from rescue_core.ros.messages import map_header
from rescue_core.ros.node import RescueNode
from rescue_core.ros.topics import FLOOR_MARKERS

Rgb = tuple[float, float, float]

_SHARE_OF_A_TILE = 0.85  # so that the walls round it stay in sight
_THICKNESS_M = 0.001


class FloorDisplay:
    def __init__(self, node: RescueNode) -> None:
        self._publisher = node.advertise(FLOOR_MARKERS)
        self._shown: object = None

    def show(self, tiles: Mapping[tuple[float, float], Rgb], tile_m: float, stamp: Time) -> None:
        """`tiles` has a colour for each centre. Nothing is sent unless something has changed."""
        if tiles == self._shown:
            return
        self._shown = tiles
        marker = Marker(header=map_header(stamp), ns="floor", type=Marker.CUBE_LIST)
        marker.action = Marker.ADD if tiles else Marker.DELETE
        marker.frame_locked = True  # so RViz draws it, however old its stamp is
        marker.scale.x = marker.scale.y = _SHARE_OF_A_TILE * tile_m
        marker.scale.z, marker.color.a = _THICKNESS_M, 1.0
        marker.points = [Point(x=float(x_m), y=float(y_m)) for x_m, y_m in tiles]
        marker.colors = [ColorRGBA(r=r, g=g, b=b, a=1.0) for r, g, b in tiles.values()]
        self._publisher.publish(MarkerArray(markers=[marker]))
