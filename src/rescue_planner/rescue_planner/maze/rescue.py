"""Serves a victim: stop beside it, look again, blink, and only then drop its kits."""

import math
from collections.abc import Callable

from rescue_core.geometry import wrap_angle
from rescue_core.maze.rules import VICTIM_BLINK_S, VICTIM_SIGNAL_S
from rescue_core.maze.tiles import Bit, Floor, Side
from rescue_planner.maze.command import STOP, Script
from rescue_planner.maze.pilot import Pilot
from rescue_planner.maze.victim_tracks import VictimTrack

BESIDE_M = 0.03
WALL_GAP_M = 0.012
FARTHEST_M = 0.11  # from the tile's centre, so that the robot stays on the tile
BEFORE_THE_UNKNOWN_M = 0.05  # the next tile may be black
LOOK_S = 0.4
DROP_DEADLINE_S = 20.0
_SLID_RAD = 0.005

KitPolicy = Callable[[Pilot, VictimTrack], int]


def has_work(pilot: Pilot, case: VictimTrack, kits_for: KitPolicy) -> bool:
    if case.is_signalled:
        return _kits_due(pilot, case, kits_for) > 0
    return case.needs_a_look or case.is_victim


def is_at_hand(pilot: Pilot, case: VictimTrack) -> bool:
    """On the robot's tile, or on the one just behind it that it can back onto."""
    now, (tile, side, _) = pilot.now, case.spot
    if tile == now.tile:
        return True
    behind = now.facing.opposite
    is_beside = side in (now.facing.left, now.facing.right)
    is_behind = tile == now.tiles.neighbour(now.tile, behind)
    is_near = now.offset_m(now.tile, behind) > now.lattice.tile_m / 4
    return is_beside and is_behind and is_near and now.tiles.floor(now.tile) is not Floor.BLUE


def serve(pilot: Pilot, case: VictimTrack, kits_for: KitPolicy) -> Script[None]:
    cameras = {camera.side for camera in pilot.robot.cameras}
    chutes = {chute.side for chute in pilot.robot.dispenser.chutes}
    if not case.is_signalled:
        will_drop = case.is_victim and _kits_due(pilot, case, kits_for) > 0
        yield from _draw_up(pilot, case, (cameras & chutes if will_drop else None) or cameras)
        frames = case.frames
        yield from pilot.stand(LOOK_S)
        case.is_examined = True
        if case.frames == frames:  # nothing is there, so the frames were filed on a wrong wall
            case.votes = [0.0] * len(case.votes)
        if not case.is_victim:
            return
        yield from _signal(pilot)
        case.is_signalled = True
    if kits := _kits_due(pilot, case, kits_for):
        hand = yield from _draw_up(pilot, case, chutes)
        case.kits += kits  # also if the robot could not get there: it must not try for ever
        if hand:
            yield from pilot.stand(0.0)
            yield from _drop(pilot, kits, hand)


def _signal(pilot: Pilot) -> Script[None]:
    """Only a robot at rest can signal. One that has been sliding off debris blinks on."""
    before = pilot.now
    yield from pilot.blink(VICTIM_BLINK_S, VICTIM_SIGNAL_S)
    turn_rad = wrap_angle(pilot.now.pose.yaw_rad - before.pose.yaw_rad)
    has_slid = math.hypot(turn_rad, pilot.now.tilt_rad - before.tilt_rad) > _SLID_RAD
    yield from pilot.blink(VICTIM_BLINK_S, VICTIM_BLINK_S + has_slid * VICTIM_SIGNAL_S)


def _kits_due(pilot: Pilot, track: VictimTrack, kits_for: KitPolicy) -> int:
    return max(min(kits_for(pilot, track) - track.kits, pilot.kits_left), 0)


def _draw_up(pilot: Pilot, track: VictimTrack, hands: set[str]) -> Script[str | None]:
    """Stand beside the mark, with its wall on one of these hands. Return on which."""
    tile, wall, across_m = track.spot
    headings = {"left": wall.right, "right": wall.left}
    hand = min(sorted(hands), key=lambda hand: _turn_cost(pilot, headings[hand]))
    heading = headings[hand]
    if pilot.now.facing is not heading and pilot.now.tile != tile:
        yield from pilot.slide(tile)
    if not (yield from pilot.face(heading)):
        return None
    ahead_m = across_m if heading is wall.left else -across_m
    back_m, forward_m = _room_m(pilot, track, heading.opposite), _room_m(pilot, track, heading)
    ahead_m = min(max(ahead_m, -back_m), forward_m)
    if abs(ahead_m - pilot.now.offset_m(tile, heading)) > BESIDE_M:
        yield from pilot.slide(tile, ahead_m)
    return hand


def _turn_cost(pilot: Pilot, heading: Side) -> int:
    """Of two quarter turns, prefer the one that faces an opening."""
    now = pilot.now
    if heading is now.facing:
        return 0
    return 3 if heading is now.facing.opposite else 1 + now.tiles.has_wall(now.tile, heading)


def _room_m(pilot: Pilot, track: VictimTrack, side: Side) -> float:
    tiles, tile = pilot.now.tiles, track.spot.tile
    if tiles.has(tile, Bit.DRIVEN + side):
        return FARTHEST_M
    if tiles.has_wall(tile, side) or not tiles.has(tile, Bit.EXPLORED):
        return pilot.now.lattice.face_m - pilot.robot.body.length_m / 2 - WALL_GAP_M
    return BEFORE_THE_UNKNOWN_M


def _drop(pilot: Pilot, kits: int, hand: str) -> Script[None]:
    pilot.memory.kits_out += kits
    pilot.memory.chute = hand
    deadline_s = pilot.now.time_s + DROP_DEADLINE_S
    while pilot.kits_dropped < pilot.memory.kits_out and pilot.now.time_s < deadline_s:
        yield STOP
