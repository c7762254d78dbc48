"""Moves from tile to tile, and obeys the floor on the way. Strategies are built on this."""

from rescue_core.decisions import Decision
from rescue_core.geometry import wrap_angle
from rescue_core.maze.robot import MazeRobot
from rescue_core.maze.rules import BLUE_STOP_S, SEASONS
from rescue_core.maze.state import LEVEL_TILT_RAD, Phase, State
from rescue_core.maze.tiles import Bit, Floor, Side, Tile
from rescue_planner.journal import Journal
from rescue_planner.maze.command import STOP, Command, Script
from rescue_planner.maze.memory import Memory
from rescue_planner.maze.motion import PROGRESS_M, TOUCHING_M, Motion, Progress
from rescue_planner.maze.settings import MazePlannerSettings

HANDOVER_M = 0.06  # before a tile's centre, the next move is chosen, so as not to brake for it
ASKEW_RAD = 0.35
BLUE_MARGIN_S = 0.3
NOTICE_M = 0.07  # something nearer than this, where the tile should be free, is an obstacle
LEAST_ROOM_M = 0.012
NUDGE_M_S, NUDGE_TICKS = 0.08, 5
HELP_S = 25.0  # standing still so long tells the captain to call a lack of progress
SHUFFLE_M = 0.035
_EDGE_GAP_M, _STOPPING_S = 0.015, 0.1  # any nearer to blue, it might touch it without a stop
_WALL_END_M = 0.04  # so near to an edge, what stops the robot is rather the end of a wall
_RUN_UP_M = 0.11
_ASTRAY_M = 0.05  # too far off its line to steer back within a tile
ON_LINE_M = 0.015  # further aside, what stops the robot may be the end of a wall
MOST_FAILURES = 4  # on one tile, before it counts as impassable
MOST_RESTARTS = 2  # the same, for lacks of progress on the way onto it
LOST_FAILURES = 6  # only the way home is tried so often, so the robot is not where it thinks
LONG_WAY_FAILURES = (2, 4)
BUMP_TILT_RAD, BUMP_M = 0.04, 0.07  # this near to a tile's centre, no wheel is on the next one


class Pilot(Motion):
    """Holds the latest state and the memory. A strategy drives the robot through it."""

    def __init__(
        self, robot: MazeRobot, settings: MazePlannerSettings, now: State, ledger: Memory
    ) -> None:
        super().__init__(robot, settings, now)
        self.rules = SEASONS[settings.season]
        self.memory = ledger
        self.journal = Journal()
        self.course = now.facing  # of the latest move; a victim may have turned the robot since
        self.kits_dropped = 0  # as the dispenser has counted them
        self.is_cruising = False  # in this tick it drives straight, and may be interrupted
        self._has_waited = self._may_have_left = self._is_paused = False
        self._way_in = now.facing  # the heading before the turn under way
        self._turned_on: set[Tile] = set()
        self._to_charge: dict[Tile, Side] = {}  # stairs that only full speed gets it up

    @property
    def kits_left(self) -> int:
        return int(min(self.robot.dispenser.kits, self.rules.most_kits)) - self.memory.kits_out

    @property
    def owes_stop(self) -> bool:
        return self.now.tiles.floor(self.now.tile) is Floor.BLUE and not self._has_waited

    def is_given_up(self, tile: Tile) -> bool:
        """Say whether so many tries at a tile have failed that it is not worth another."""
        return self.is_impassable(tile) or self.memory.failures[tile] == MOST_FAILURES - 1

    def is_impassable(self, tile: Tile) -> bool:
        """Say whether a tile is not even worth a try on the way to another."""
        memory = self.memory
        return memory.failures[tile] >= MOST_FAILURES or memory.restarts[tile] >= MOST_RESTARTS

    def is_tight(self, tile: Tile) -> bool:
        """Say whether a turn on a tile is unsafe."""
        tiles, side = self.now.tiles, self.obstacle_side(tile)
        return tiles.is_slope(tile) or (side is not None and tiles.has_wall(tile, side.opposite))

    def forgive(self) -> bool:
        """Give the tiles that were given up another chance. Return whether there were any."""
        memory = self.memory
        barred = list(filter(self.is_given_up, memory.failures | memory.restarts))
        for tile in barred:
            memory.failures[tile] = memory.restarts[tile] = 0
            self._note(tile, "tried again", "nothing else is left to explore, and there is time")
        return bool(barred)

    def would_reverse(self, tile: Tile, facing: Side, side: Side) -> bool:
        """Where turning round is unsafe, the robot leaves backward, by the way that it came."""
        is_way_back = side is facing.opposite and self.now.tiles.has(tile, Bit.DRIVEN + side)
        return is_way_back and self.is_tight(tile)

    def observe(self, now: State, kits_dropped: int) -> None:
        self._count_restart(now)
        from_centre_m = now.lattice.farthest_offset_m(now.tile, *now.pose[:2])
        if now.tilt_rad > BUMP_TILT_RAD and from_centre_m < BUMP_M:
            self.bumpy.add(now.tile)
        # To the referee, a robot that turns back at a blue tile's edge may be entering it anew.
        if from_centre_m > now.lattice.tile_m / 2 - _EDGE_GAP_M:
            self._may_have_left = self._has_waited
        elif self._may_have_left and from_centre_m < BUMP_M:
            self._has_waited = self._may_have_left = False
        if now.tile != self.now.tile:
            self._has_waited = self._may_have_left = False
            self._alongside = None if self.has_obstacle(now.tile) else now.tile
            self.memory.moves += now.relocations == self.now.relocations
        if now.relocations != self.now.relocations:
            self.course = self._way_in = now.facing
            self.felt.pop(self.target, None)
            for tile in list(self.memory.failures):  # the robot may only have been lost there
                self.memory.failures[tile] = min(self.memory.failures[tile], 1)
        self.now, self.kits_dropped = now, kits_dropped
        for track in self.memory.cases:
            if track.is_signalled:
                now.tiles.mark(track.spot.tile, Bit.VICTIM)

    def step(self, side: Side, shun_blue: bool = False) -> Script[bool]:
        """Move to the next tile, or come back and return False if something bars the way."""
        origin, self.course = self.now.tile, side
        self.target = self.now.tiles.neighbour(origin, side)
        if self.would_reverse(origin, self.now.facing, side):
            return (yield from self._reverse(origin))
        if not (yield from self.face(side)):
            yield STOP  # every try takes a tick, or a strategy could repeat it for ever within one
            return False
        if (yield from self._advance(origin, side, shun_blue)):
            yield from self.arrive()
            return True
        yield STOP
        yield from self._wait_on_blue()
        is_on_obstacle = self.now.offset_m(origin, side) < -SHUFFLE_M and self.lane_m(side)
        is_on_step = self.now.tilt_rad > LEVEL_TILT_RAD and self.memory.failures[self.target]
        if is_on_step:
            self._to_charge[origin] = self._to_charge[self.target] = side
        if is_on_obstacle or (is_on_step and self.now.tiles.is_slope(origin)):
            # It is caught on this very tile, and needs a run-up.
            yield from self.slide(origin, -self.now.lattice.tile_m)
        else:
            yield from self.slide(origin)
        yield from self._wait_on_blue()
        if self.memory.failures[self.target] >= LOST_FAILURES:
            yield from self.stand(HELP_S)
        elif self.now.tile == origin:
            yield from self._regain_line(side)
        return False

    def _count_restart(self, now: State) -> None:
        """Count at the pause, so that it is saved even if the power is then cut."""
        restarts = self.memory.restarts
        if now.phase is Phase.PAUSED and self.now.is_under_way:
            restarts[self.target] += 1
            self._is_paused = True
        elif self._is_paused and now.is_under_way:
            self._is_paused = False
            if now.relocations == self.now.relocations:  # nobody moved it: only its link was down
                restarts[self.target] -= 1
            elif restarts[self.target] == MOST_RESTARTS:
                self._note(self.target, "barred", "two tries have ended in a lack of progress")

    def _regain_line(self, side: Side) -> Script[None]:
        tile = self.now.tile
        aside_m = self.off_line_m(tile, side)
        if abs(aside_m) > _ASTRAY_M and not (self.has_obstacle(tile) or self.is_tight(tile)):
            if (yield from self.spin(side.right if aside_m > 0 else side.left)):
                yield from self.slide(tile)
        elif abs(aside_m) > 2 * ON_LINE_M:
            yield from self.slide(tile, -SHUFFLE_M)  # steers back onto the line

    def _advance(self, origin: Tile, side: Side, shun_blue: bool) -> Script[bool]:
        """Drive on until the next move is due, or until the way is found closed."""
        progress, cramped_ticks, lane_m = Progress(PROGRESS_M), 0, 0.0
        while not self._is_barred(origin, side, shun_blue):
            now = self.now
            self.target = target = now.tiles.neighbour(origin, side)
            if now.tile == origin and not lane_m and (lane_m := self.lane_m(side)):
                is_off_line = abs(self.off_line_m(origin, side)) > ON_LINE_M
                if is_off_line and now.offset_m(origin, side) > -SHUFFLE_M:
                    yield from self.slide(origin, -SHUFFLE_M)  # a change of lane needs a run-up
                    yield from self._wait_on_blue()
                    progress = Progress(PROGRESS_M)
                continue
            remaining_m = -self.past_m(target, side)
            notice_m = TOUCHING_M if self.lane_m(side) else NOTICE_M
            is_cramped = now.ahead_m < min(notice_m, remaining_m + LEAST_ROOM_M)
            cramped_ticks = (cramped_ticks + 1) * is_cramped
            if cramped_ticks > 1 or progress.has_stalled(remaining_m, now.time_s):
                self._bar(side, is_cramped)
                return False
            handover_m = HANDOVER_M if self._knows_tile() else HANDOVER_M / 2
            if remaining_m < handover_m and now.tile != origin:
                return True
            self.is_cruising = True
            command = self.steer(target, side, remaining_m)
            is_charging = side in (self._to_charge.get(now.tile), self._to_charge.get(target))
            yield command._replace(speed_m_s=self.cruise_m_s) if is_charging else command
        if self.now.tiles.has(origin, Bit.DRIVEN + side):
            self.memory.failures[self.target] += 1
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
        tile = self.now.tile
        if self._is_along(side):
            return True
        has_room = True
        if self._is_along(self.now.facing):
            self._way_in = self.now.facing
            yield from self._change_lane(tile)
            has_room = yield from self.slide(tile, -self.pivot_ahead_m)
        has_room = has_room and not (self.has_obstacle(tile) and self.is_tight(tile))
        # Such signs can be false, so the second time it tries the turn all the same.
        is_trusted = self.memory.failures[tile] or tile in self._turned_on
        can_back_out = self.now.tiles.has(tile, Bit.DRIVEN + self._way_in.opposite)
        if (has_room or is_trusted or not can_back_out) and (yield from self._turn(side)):
            self._turned_on.add(tile)
            del self.memory.failures[tile]
            return True
        self.memory.failures[tile] += 1
        self._note(tile, "barred", "the gyro shows that a turn jams" if has_room else "no room")
        if tile not in self.bumpy:
            self._feel_obstacle(tile)
        yield from self._get_clear(tile, can_back_out)
        return False

    def _bar(self, side: Side, is_cramped: bool) -> None:
        """Something is in the way. The first time it may be chance, but then it is an obstacle."""
        now, target = self.now, self.target
        self.memory.failures[target] += 1
        self._alongside = None
        why = "the front range sensors see something" if is_cramped else "the wheels make no way"
        self._note(target, "barred", why)
        front_m = self.robot.body.length_m / 2 + (now.ahead_m if is_cramped else 0.0)
        inside_m = now.offset_m(target, side) + front_m + now.lattice.tile_m / 2
        is_first = self.memory.failures[target] == 1
        if (is_first and abs(inside_m) < _WALL_END_M) or now.tilt_rad > LEVEL_TILT_RAD:
            return
        tile = target if inside_m > 0 or not self.has_obstacle(now.tile) else now.tile
        if tile not in self.bumpy:
            lane_m = self.shift_m(tile, side.left)
            self._feel_obstacle(tile)
            if self.scrapes[tile] > 1 or not (lane_m or is_first):
                self.felt[tile] = side.left if lane_m > 0 else side.right  # try the other lane

    def _feel_obstacle(self, tile: Tile) -> None:
        self.scrapes[tile] += self.has_obstacle(tile)
        self.felt.setdefault(tile, None)

    def _note(self, tile: Tile, verdict: str, why: str) -> None:
        name, centre_m = f"tile {tuple(tile)}", self.now.lattice.centre_m(tile)
        self.journal.note(Decision("barrier", name, verdict, why, *centre_m))

    def _change_lane(self, tile: Tile) -> Script[None]:
        """An obstacle may show only from close by. Backing and coming again steers round it."""
        side = self.now.facing
        if self.has_obstacle(tile) and self.now.tiles.has(tile, Bit.DRIVEN + side.opposite):
            self.target, self._alongside = tile, None
            if abs(self.off_line_m(tile, side)) > ON_LINE_M and not self.is_tight(tile):
                yield from self.slide(tile, -_RUN_UP_M - self.shift_m(tile, side))

    def _turn(self, side: Side) -> Script[bool]:
        """A turn that has jammed twice may go through the other way round."""
        if self.memory.failures[self.now.tile] in LONG_WAY_FAILURES:
            is_left = wrap_angle(side.yaw_rad - self.now.pose.yaw_rad) > 0
            while (facing := self.now.facing) is not side:
                if not (yield from self.spin(facing.right if is_left else facing.left)):
                    return False
        return (yield from self.spin(side))

    def _reverse(self, origin: Tile) -> Script[bool]:
        yield STOP
        has_arrived = yield from self.slide(self.target)
        yield from self._wait_on_blue()
        if not has_arrived:
            self.memory.failures[self.target] += 1
            yield from self.slide(origin)
        return has_arrived

    def _get_clear(self, tile: Tile, can_back_out: bool) -> Script[None]:
        is_straight = yield from self.spin(self._way_in)
        if self.memory.failures[tile] > MOST_FAILURES:
            yield from self.stand(HELP_S)
        elif is_straight and can_back_out:
            yield from self._wait_on_blue()
            yield from self.slide(self.now.tiles.neighbour(tile, self._way_in.opposite))
            yield from self._wait_on_blue()
        else:
            for _ in range(NUDGE_TICKS):
                yield Command(NUDGE_M_S * (-1) ** self.memory.failures[tile])

    def _is_along(self, side: Side) -> bool:
        return abs(wrap_angle(side.yaw_rad - self.now.pose.yaw_rad)) < ASKEW_RAD

    def _is_barred(self, origin: Tile, side: Side, shun_blue: bool) -> bool:
        tiles = self.now.tiles
        floor = tiles.floor(tiles.neighbour(origin, side))
        to_edge_m = self.now.lattice.tile_m / 2 - self.now.offset_m(origin, side)
        can_stop = to_edge_m > _EDGE_GAP_M + _STOPPING_S * self.now.speed_m_s
        is_shunned = shun_blue and floor is Floor.BLUE and can_stop and self._is_level_on(origin)
        is_closed = self.now.tile == origin and (tiles.has_wall(origin, side) or is_shunned)
        return is_closed or floor is Floor.BLACK

    def _is_level_on(self, tile: Tile) -> bool:
        return not self.now.tiles.is_slope(tile) and self.now.tilt_rad < LEVEL_TILT_RAD

    def _knows_tile(self) -> bool:
        """Ramps and stairs lead straight on, and must be taken without a stop."""
        tile = self.now.tile
        return not self._is_level_on(tile) or self.now.tiles.has(tile, Bit.EXPLORED)

    def _wait_on_blue(self) -> Script[None]:
        if self.owes_stop:
            yield from self.stand(BLUE_STOP_S + BLUE_MARGIN_S)
            self.memory.blue_visits[self.now.tile] += 1  # not before: a pause starts the wait again
            self._has_waited = True
