"""What the map tells the mission in each tick."""

from dataclasses import dataclass
from enum import IntEnum

from rescue_core.geometry import Pose
from rescue_core.maze.tiles import USUAL_LATTICE, Lattice, Side, Tile, TileMap

LEVEL_TILT_RAD = 0.07  # up to this, the robot stands on a flat floor


class Phase(IntEnum):
    PAUSED = 0
    STARTING = 1  # a new run, at rest on the start tile
    RUNNING = 2
    LOST = 3  # the run goes on, but the pose is only the best of several guesses


@dataclass(frozen=True)
class State:
    time_s: float
    phase: Phase
    run: int  # names the run; 0 before the first
    run_time_s: float
    relocations: int  # rises whenever the pose jumps
    pose: Pose
    tilt_rad: float
    speed_m_s: float
    ahead_m: float  # free floor before the front range sensors
    tile: Tile
    tiles: TileMap
    lattice: Lattice = USUAL_LATTICE  # as measured so far

    @property
    def is_under_way(self) -> bool:
        return self.phase in (Phase.RUNNING, Phase.LOST)

    @property
    def facing(self) -> Side:
        return Side.nearest(self.pose.yaw_rad)

    def offset_m(self, tile: Tile, side: Side) -> float:
        """Return how far the robot is from a tile's centre, towards one side."""
        return self.lattice.offset_m(tile, self.pose.x_m, self.pose.y_m, side)
