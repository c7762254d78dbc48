"""The team's captain, who starts the robot, calls a lack of progress and carries it back."""

import math
from collections import deque

from ...engine.pose import Pose
from ..conditions import Conditions
from ..field import Side, Tile
from .referee import Referee
from .watching import Place, Stillness

CALIBRATION_S = 2.0
STUCK_S = 20.0
LINGERING_S = 60.0
RESTARTS_IN_VAIN = 3  # with no new tile between them; then the captain stops the run
# The parts of a restart, in seconds after the switch goes off.
LIFT_S, PUT_DOWN_S, SWITCH_ON_S = 1.0, 3.0, 4.0
# Complaints that only `Conditions` brings about. The last is no lack of progress.
_FORCED, MISPLACED, KIDNAPPED = "forced", "misplaced", "kidnapped"

_STUCK_M, _STUCK_RAD = 0.05, math.radians(20)
_TIPPED_RAD = math.radians(55)
_QUIET_S = 2.0  # a forced restart never cuts a signal short
_PLACING_M, _PLACING_RAD = 0.008, math.radians(4)
_CARRY_HEIGHT_M = 2.0  # out of every sensor's reach


class Captain:
    def __init__(self, referee: Referee, conditions: Conditions) -> None:
        self._referee, self._random = referee, conditions.random("captain")
        self._moves, self._again_s = conditions.random_for("moves"), conditions.value("again_s")
        self._due_s = {
            _FORCED: conditions.value("restart_s"),
            MISPLACED: conditions.value("misplace_s"),
            KIDNAPPED: conditions.value("kidnap_s"),
        }
        self._stillness = Stillness(_STUCK_M, _STUCK_RAD)
        self._lit_s = self._progress_s = self._resumed_s = 0.0
        self._haunts = deque([referee.tile], maxlen=2)  # rocking across an edge is no progress
        self._score = 0
        self._restarts_in_vain = self._tiles_seen = 0

    def placement(self, tile: Tile) -> Pose:
        """Set the robot down by eye, facing any of the four ways."""
        x_m, y_m = tile.centre_m + self._random.uniform(-_PLACING_M, _PLACING_M, 2)
        side = list(Side)[self._random.integers(len(Side))]
        yaw_rad = side.yaw_rad + self._random.uniform(-_PLACING_RAD, _PLACING_RAD)
        return Pose.on_floor(x_m, y_m, yaw_rad, tile.height_m)

    def wrong_tile(self) -> Tile:
        """Choose a visited tile on which the robot does not expect to be set down."""
        tiles = self._wrong_tiles()
        return tiles[self._moves.integers(len(tiles))]

    def complaint(self, time_s: float, place: Place, uprightness: float, lit: bool) -> str | None:
        """Return the reason to call a lack of progress now, if there is one."""
        referee = self._referee
        was_still_since_s = self._stillness.since_s
        self._stillness.see(time_s, place)
        if lit:
            self._lit_s = time_s
        if referee.tile not in self._haunts or referee.score != self._score:
            self._score, self._progress_s = referee.score, time_s
        if referee.tile is not self._haunts[-1]:
            self._haunts.append(referee.tile)
        if uprightness < math.cos(_TIPPED_RAD):
            return "tipped over"
        idle_s = time_s - max(self._stillness.since_s, self._lit_s, self._resumed_s)
        if idle_s > STUCK_S or time_s - max(self._progress_s, self._resumed_s) > LINGERING_S:
            return "stuck"
        if self._stillness.since_s > was_still_since_s and time_s - self._lit_s > _QUIET_S:
            for cause, due_s in self._due_s.items():
                if time_s >= due_s and (cause == _FORCED or self._wrong_tiles()):
                    self._due_s[cause], self._resumed_s = (
                        time_s + self._again_s,
                        time_s + SWITCH_ON_S,
                    )
                    return cause
        return None

    def gives_up(self, time_s: float) -> bool:
        """Decide, at a lack of progress, whether to keep the points rather than try again."""
        seen = len(self._referee.visited)
        self._restarts_in_vain = self._restarts_in_vain + 1 if seen == self._tiles_seen else 0
        self._tiles_seen, self._resumed_s = seen, time_s + SWITCH_ON_S
        return self._restarts_in_vain >= RESTARTS_IN_VAIN

    def _wrong_tiles(self) -> list[Tile]:
        referee = self._referee
        tiles = referee.visited - {referee.tile, referee.checkpoint}
        clear = (t for t in tiles if not (t.slope_kind or t.bump or t.obstacle))
        return sorted((t for t in clear if t.colour != "blue"), key=lambda tile: tile.cell)


def carried(from_yaw_rad: float, to: Pose, to_yaw_rad: float, share: float) -> Pose:
    """Return the robot's pose in the captain's hands, a `share` of the way through the move."""
    yaw_rad = from_yaw_rad + share * math.remainder(to_yaw_rad - from_yaw_rad, math.tau)
    x_m, y_m, z_m = to.position_m
    return Pose.on_floor(x_m, y_m, yaw_rad, z_m + _CARRY_HEIGHT_M)
