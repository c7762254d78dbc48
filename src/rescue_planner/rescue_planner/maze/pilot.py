"""Moves from tile to tile, and obeys the floor on the way. Strategies are built on this."""

from rescue_core.geometry import wrap_angle
from rescue_core.maze.rules import BLUE_STOP_S
from rescue_core.maze.state import LEVEL_TILT_RAD, State
from rescue_core.maze.tiles import Bit, Floor, Side, Tile
from rescue_core.maze_robot import MazeRobot
from rescue_planner.maze.command import STOP, Script
from rescue_planner.maze.ledger import Ledger
from rescue_planner.maze.motion import PROGRESS_M, Motion, Progress
from rescue_planner.maze.settings import MazePlannerSettings

HANDOVER_M = 0.06  # before a tile's centre, the next move is chosen, so as not to brake for it
ASKEW_RAD = 0.35
BLUE_MARGIN_S = 0.3
NOTICE_M = 0.07  # something nearer than this, where the tile should be free, is an obstacle
LEAST_ROOM_M = 0.012
NUDGE_M = 0.015


class Pilot(Motion):
    def __init__(
        self, robot: MazeRobot, settings: MazePlannerSettings, now: State, ledger: Ledger
    ) -> None:
        super().__init__(robot, settings, now)
        self.ledger = ledger
        self.course = now.facing  # of the latest move; a victim may have turned the robot since
        self.kits_dropped = 0  # as the dispenser has counted them
        self.is_cruising = False  # in this tick it drives straight, and may be interrupted
        self._has_waited = False

    @property
    def kits_left(self) -> int:
        return self.robot.dispenser.kits - self.ledger.kits_out

    @property
    def owes_stop(self) -> bool:
        return self.now.tiles.floor(self.now.tile) is Floor.BLUE and not self._has_waited

    def observe(self, now: State, kits_dropped: int) -> None:
        if now.tile != self.now.tile:
            self._has_waited = False
            self.ledger.moves += now.relocations == self.now.relocations
        if now.relocations != self.now.relocations:
            self.course = now.facing
        self.now, self.kits_dropped = now, kits_dropped
        for case in self.ledger.cases:
            if case.is_signalled:
                now.tiles.mark(case.spot.tile, Bit.VICTIM)

    def step(self, side: Side, shun_blue: bool = False) -> Script[bool]:
        """Move to the next tile, or come back and return False if something bars the way."""
        origin, self.course = self.now.tile, side
        if not (yield from self.face(side)):
            return False
        progress, cramped_ticks = Progress(PROGRESS_M), 0
        while True:
            now = self.now
            target = now.tiles.neighbour(origin, side)
            remaining_m = -now.offset_m(target, side)
            if self._is_barred(origin, side, shun_blue):
                break
            is_cramped = now.ahead_m < min(NOTICE_M, remaining_m + LEAST_ROOM_M)
            cramped_ticks = (cramped_ticks + 1) * is_cramped
            if cramped_ticks > 1 or progress.has_stalled(remaining_m, now.time_s):
                self.ledger.failures[target] += 1
                break
            if remaining_m < (HANDOVER_M if self._knows_tile() else HANDOVER_M / 2):
                yield from self.arrive()
                return True
            self.is_cruising = True
            yield self.steer(target, side, remaining_m)
        yield STOP
        yield from self._wait_on_blue()
        yield from self.slide(origin)
        return False

    def arrive(self) -> Script[None]:
        """Do what a tile asks before the next move: wait on blue, and measure all its walls."""
        if self.owes_stop or not self._knows_tile():
            yield from self.slide(self.now.tile)
            yield from self._wait_on_blue()
        if not self._knows_tile():
            yield from self.stand(0.2)
        if not self._knows_tile():  # no working sensor looks that way
            yield from self.face(self.now.facing.left)
            yield from self.stand(0.2)

    def face(self, side: Side) -> Script[bool]:
        """Turn on the tile's centre. Where there is no room for that, back out of the tile."""
        tile, before = self.now.tile, self.now.facing
        if abs(wrap_angle(side.yaw_rad - self.now.pose.yaw_rad)) < ASKEW_RAD:
            return True
        if abs(wrap_angle(before.yaw_rad - self.now.pose.yaw_rad)) < ASKEW_RAD:
            yield from self.slide(tile)
        has_way_back = self.now.tiles.has(tile, Bit.DRIVEN + before.opposite)
        is_cramped = self.now.tiles.has(tile, Bit.OBSTACLE) and self.ledger.failures[tile] < 2
        if not (is_cramped and has_way_back) and (yield from self.spin(side)):
            return True
        self.ledger.failures[tile] += 1
        yield from self.spin(before)
        if has_way_back:
            yield from self._wait_on_blue()
            yield from self.slide(self.now.tiles.neighbour(tile, before.opposite))
            yield from self._wait_on_blue()
        else:
            yield from self.slide(tile, NUDGE_M * (-1) ** self.ledger.failures[tile])
            yield from self.spin(side)
        return False

    def _is_barred(self, origin: Tile, side: Side, shun_blue: bool) -> bool:
        tiles = self.now.tiles
        floor = tiles.floor(tiles.neighbour(origin, side))
        is_shunned = shun_blue and floor is Floor.BLUE
        is_closed = self.now.tile == origin and (tiles.has_wall(origin, side) or is_shunned)
        return is_closed or floor is Floor.BLACK

    def _knows_tile(self) -> bool:
        """Ramps and stairs lead straight on, and must be taken without a stop."""
        now = self.now
        is_uneven = now.tiles.is_slope(now.tile) or now.tilt_rad > LEVEL_TILT_RAD
        return is_uneven or now.tiles.has(now.tile, Bit.EXPLORED)

    def _wait_on_blue(self) -> Script[None]:
        if self.owes_stop:
            self.ledger.blue_visits[self.now.tile] += 1
            yield from self.stand(BLUE_STOP_S + BLUE_MARGIN_S)
            self._has_waited = True
