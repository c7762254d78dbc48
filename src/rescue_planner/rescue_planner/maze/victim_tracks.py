"""Victim tracking joins the frames that show one mark on a wall into one victim track.

1. Follow the view's ray to a known wall. Drop the view if the mark's size does not fit that range.
2. Data association: the view joins the first track at that place, or starts a new track.
3. The view votes for a status or for a fake. We add up votes, where the textbook uses Bayes' rule.
Read more in Bar-Shalom and Fortmann, "Tracking and Data Association".
"""

import math
from dataclasses import dataclass, field

import numpy as np

from rescue_core.maze.robot import CameraMount
from rescue_core.maze.rules import VICTIM_SIZE_M, Status
from rescue_core.maze.state import State
from rescue_core.maze.tiles import USUAL_LATTICE, Lattice
from rescue_core.maze.views import FAKE, UNREAD, View
from rescue_planner.maze.sight import Spot, wall_in_view

SIZES_M = (0.5 * VICTIM_SIZE_M, 1.5 * VICTIM_SIZE_M)  # anything else is not on that wall
SAME_MARK_M = 0.06
# Votes are confidences, summed over frames.
WORTH_A_LOOK = 0.5
WORTH_A_SIGNAL = 1.2
GLIMPSES_FOR_A_LOOK = 2


@dataclass
class VictimTrack:
    spot: Spot
    votes: list[float] = field(default_factory=lambda: [0.0] * len(Status))
    fake_votes: float = 0.0
    frames: int = 0
    is_examined: bool = False
    is_signalled: bool = False
    kits: int = 0  # dropped here

    @property
    def status(self) -> Status:
        return Status(self.votes.index(max(self.votes)))

    @property
    def is_victim(self) -> bool:
        return sum(self.votes) > max(self.fake_votes, WORTH_A_SIGNAL)

    @property
    def needs_a_look(self) -> bool:
        if self.is_examined:
            return False
        if sum(self.votes) + self.fake_votes < WORTH_A_LOOK:
            return self.frames >= GLIMPSES_FOR_A_LOOK
        return sum(self.votes) > self.fake_votes / 2

    def is_at(self, spot: Spot, lattice: Lattice = USUAL_LATTICE) -> bool:
        """A wall bears one mark, but one at its end may seem to be on the next wall."""
        (tile, side, across_m), other = self.spot, spot.tile
        if side is not spot.side or tile.level != other.level:
            return False
        steps = other.column - tile.column, other.row - tile.row
        apart_m = side.left.along(*steps) * lattice.tile_m + spot.across_m - across_m
        return tile == other or (side.along(*steps) == 0 and abs(apart_m) < SAME_MARK_M)


def file_view(cases: list[VictimTrack], view: View, camera: CameraMount, then: State) -> None:
    """Add one view to its victim track. `then` is the state in which the frame was taken."""
    pinhole = camera.pinhole
    pixel = pinhole.centre_px if math.isnan(view.x_px) else np.array([view.x_px, view.y_px])
    ahead, left, _ = pinhole.rays(pixel).tolist()  # for each metre of depth
    seen = wall_in_view(then, camera, math.atan2(left, ahead) - camera.yaw_rad)
    if seen is None:
        return
    spot, range_m = seen
    size_m = view.size_px * range_m / math.hypot(ahead, left) / pinhole.focal_px
    if size_m < SIZES_M[0] or size_m > SIZES_M[1]:
        return
    track = next((track for track in cases if track.is_at(spot, then.lattice)), None)
    if track is None:
        cases.append(track := VictimTrack(spot))
    track.frames += 1
    if track.spot.tile == spot.tile:
        across_m = track.spot.across_m + (spot.across_m - track.spot.across_m) / track.frames
        track.spot = spot._replace(across_m=across_m)
    if view.kits == FAKE:
        track.fake_votes += view.confidence
    elif view.kits != UNREAD:
        track.votes[view.kits] += view.confidence
