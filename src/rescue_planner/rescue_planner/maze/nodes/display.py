"""Shows the Maze mission's frontiers, plan and victims, and what it makes of each."""

from collections.abc import Iterator

from builtin_interfaces.msg import Time
from visualization_msgs.msg import Marker, MarkerArray

from rescue_core.decisions import Decision
from rescue_core.maze import topics
from rescue_core.maze.tiles import Lattice, Tile, TileMap
from rescue_core.ros import sign_colours
from rescue_core.ros.lockstep import Tick
from rescue_core.ros.messages import map_header
from rescue_core.ros.node import RescueNode
from rescue_core.ros.topics import TOKEN_MARKERS
from rescue_planner.maze.mission import Mission
from rescue_planner.maze.pilot import Pilot
from rescue_planner.maze.victim_tracks import VictimTrack
from rescue_planner.ros.display import Display

_PERIOD_MS = 10 * topics.TICK_MS
_FRONTIER_SIZE_M = 0.06
_LABEL_SIZE_M = 0.06
_LABEL_HEIGHT_M = 0.2


class MazeDisplay(Display):
    def __init__(self, node: RescueNode) -> None:
        super().__init__(node, _FRONTIER_SIZE_M)
        self._markers = node.advertise(TOKEN_MARKERS)

    def show(self, mission: Mission, tick: Tick) -> None:
        pilot = mission.pilot
        centre_m = pilot.now.lattice.centre_m
        if tick.stamp_ms % _PERIOD_MS == 0:
            self.show_frontiers(lambda: map(centre_m, _frontiers(pilot.now.tiles)), tick.stamp)
            self.show_plan(lambda: map(centre_m, _route(pilot)), tick.stamp)
            self._show_tracks(pilot, tick.stamp)
        self.tell(pilot.journal, mission.activity.value, pilot.now.pose, tick.stamp)

    def _show_tracks(self, pilot: Pilot, stamp: Time) -> None:
        tracks, lattice = list(enumerate(pilot.memory.cases)), pilot.now.lattice
        if self.is_heard():
            for number, track in tracks:
                pilot.journal.note_if_changed(_judge(number, track, lattice))
        if self._markers.get_subscription_count():
            clear = Marker(header=map_header(stamp), action=Marker.DELETEALL)
            labels = [_label(number, track, lattice, stamp) for number, track in tracks]
            self._markers.publish(MarkerArray(markers=[clear, *labels]))


def _frontiers(tiles: TileMap) -> list[Tile]:
    visited = tiles.visited()
    return sorted({beyond for tile in visited for _, beyond in tiles.exits(tile)} - set(visited))


def _route(pilot: Pilot) -> Iterator[Tile]:
    tile, sides = pilot.plan
    yield tile
    for side in sides:
        yield (tile := pilot.now.tiles.neighbour(tile, side))


def _place_m(track: VictimTrack, lattice: Lattice) -> tuple[float, float]:
    tile, side, across_m = track.spot
    x_m, y_m = (
        (index + outward / 2) * lattice.tile_m + left * across_m
        for index, outward, left in zip(tile[:2], side.step, side.left.step, strict=True)
    )
    return x_m, y_m


def _judge(number: int, track: VictimTrack, lattice: Lattice) -> Decision:
    status = track.status.name.lower()
    if track.is_signalled:
        verdict = f"taken: {status}, {track.kits} of {int(track.status)} kits"
    elif track.is_victim:
        verdict = f"to be served: {status}"
    elif track.needs_a_look:
        verdict = "needs a look"
    else:
        verdict = "dropped" if track.is_examined or track.fake_votes else "only glimpsed"
    why = (
        f"{track.frames} frames gave {sum(track.votes):.1f} votes for a victim "
        f"and {track.fake_votes:.1f} for a fake"
    )
    return Decision("token", str(number), verdict, why, *_place_m(track, lattice))


def _label(number: int, track: VictimTrack, lattice: Lattice, stamp: Time) -> Marker:
    marker = Marker(header=map_header(stamp), ns="tokens", id=number)
    marker.type, marker.scale.z = Marker.TEXT_VIEW_FACING, _LABEL_SIZE_M
    position = marker.pose.position
    position.x, position.y, position.z = *_place_m(track, lattice), _LABEL_HEIGHT_M
    if track.is_victim:
        marker.text, marker.color = track.status.name.lower(), sign_colours.SCORING
    else:
        marker.text, marker.color = (
            ("?", sign_colours.UNSETTLED) if track.needs_a_look else ("x", sign_colours.DECOY)
        )
    return marker
