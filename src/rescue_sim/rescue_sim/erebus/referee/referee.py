"""One match's referee: it watches the robot, answers its packets and keeps the score."""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from ..conditions import Conditions
from ..worlds.model import TARGET_CODES, Placement, Sign, World, Zone
from . import packets, rules
from .answer import answer_matrix
from .battery import Battery
from .clocks import Clocks
from .packets import Matrix, Report
from .scorer import MapScore, score_map
from .verdicts import Verdict, explain, too_early

REPORT_STOP_S = 1.0
STUCK_S = 20.0
FALLEN_Y_M = -0.035


@dataclass(frozen=True)
class Ruling:
    """What the simulator must do after a step: deliver packets, and perhaps move the robot."""

    packets: tuple[bytes, ...] = ()
    relocation: Placement | None = None


@dataclass(frozen=True)
class Event:
    """A line of the match's log. `points` is the true change: the score never goes below 0."""

    time_s: float
    kind: str
    points: float
    x: float
    z: float
    detail: str


class Referee:
    """Call `step` once every 16 ms, before that step's physics, until `ended`."""

    def __init__(
        self,
        world: World,
        identification_radius_m: float | None = None,
        conditions: Conditions | None = None,
        sensor_count: int = 0,
    ) -> None:
        conditions = conditions or Conditions.usual(world.season)
        self.world = world
        self.start_pose = world.start
        self.clocks = Clocks(world.game_time_s, world.season.swamps_speed_the_clock)
        self.battery = Battery(conditions, sensor_count) if world.season.has_battery else None
        self.battery_log: list[tuple[float, float]] = []  # each step's time and per cent
        self.score = 0.0
        self.ended_by = ""
        self.events: list[Event] = []
        self.verdicts: list[Verdict] = []  # one for each report
        self.found: set[Sign] = set()
        self.right_type: set[Sign] = set()
        self.unvisited = rules.scoring_checkpoints(world)
        self.path: list[tuple[float, float, float, float]] = []  # each step's time, x, z, yaw
        self.map_score: MapScore | None = None
        self._radius_m = identification_radius_m or conditions.identification_radius_m
        self._repeat_penalty = conditions.repeat_penalty
        self._queue: deque[bytes] = deque()
        self._stored_map: Matrix | None = None
        self._respawn = world.start_zone
        self._x, self._z = world.start.x, world.start.z
        self._ruling = Ruling()

    @property
    def ended(self) -> bool:
        return bool(self.ended_by)

    @property
    def game_time_s(self) -> float:
        return self.clocks.game_s

    @property
    def has_unread_packets(self) -> bool:
        return bool(self._queue)

    def send(self, packet: bytes) -> None:
        """Queue a packet from the robot. One is taken each step."""
        self._queue.append(packet)

    def step(
        self,
        position: Sequence[float],
        velocity: Sequence[float],
        yaw_rad: float = 0.0,
        wheel_speeds_rad_s: Sequence[float] = (),
    ) -> Ruling:
        """Judge one step, from the robot's true (x, y, z) and its six velocity components."""
        self._ruling = Ruling()
        if self.ended:
            return self._ruling
        self._x, self._z = float(position[0]), float(position[2])
        self.path.append((self.clocks.sim_s, self._x, self._z, float(yaw_rad)))
        self.clocks.watch_motion(velocity)
        self._watch_floor()
        if self.battery:
            self._watch_battery(self.battery, wheel_speeds_rad_s)
        if self._queue and not self.ended:
            self._receive(self._queue.popleft())
        if self.ended:
            return self._ruling
        if self.clocks.still_s >= STUCK_S:
            self._lack_of_progress("still for 20 s")
        if position[1] < FALLEN_Y_M and self._ruling.relocation is None:
            self._lack_of_progress("fell")
        if self.clocks.expired:
            self._finish("timeout")
        else:
            self.clocks.advance()
        return self._ruling

    def give_up(self) -> None:
        """End the match as Erebus's button does: a map that was scored still counts."""
        if not self.ended:
            self._finish("give_up")

    def result(self) -> dict[str, Any]:
        """Return the referee's part of `result.json`."""
        kinds = [event.kind for event in self.events]
        battery = self.battery and {
            "battery_end": round(self.battery.percent, 2),
            "recharges": kinds.count("recharge"),
        }
        return {
            "score": round(self.score, 2),
            "max_score": rules.max_score(self.world),
            "game_time_s": self.clocks.game_s,
            "sim_time_s": self.clocks.sim_s,
            "ended_by": self.ended_by,
            "exit_bonus": "exit_bonus" in kinds,
            "tokens_total": len(self.world.tokens),
            "tokens_found": len(self.found),
            "tokens_right_type": len(self.right_type),
            "misidentifications": kinds.count("misidentification"),
            "lack_of_progress": kinds.count("lack_of_progress"),
            "map_correctness": self.map_score.correctness if self.map_score else 0.0,
            **(battery or {}),
            "map_matrix": self._stored_map or [],
            "events": [asdict(event) for event in self.events],
        }

    def _watch_floor(self) -> None:
        if checkpoint := self._zone_here(self.world.checkpoints):
            self._respawn = checkpoint
            if checkpoint in self.unvisited:
                self.unvisited.remove(checkpoint)
                self._log("checkpoint", rules.checkpoint_points(self.world, checkpoint))
        if self.clocks.watch_swamp(self._zone_here(self.world.swamps)):
            self._log("swamp")

    def _watch_battery(self, battery: Battery, wheel_speeds_rad_s: Sequence[float]) -> None:
        battery.drain(wheel_speeds_rad_s, in_swamp=bool(self._zone_here(self.world.swamps)))
        percent = battery.percent
        stopped_on = self._zone_here(self.world.contacts) if self.clocks.is_still else None
        if percent == 0:
            self._finish("battery")
        elif battery.watch_contact(stopped_on):
            self._log("recharge", detail=f"from {percent:.1f} %")
        self.battery_log.append((self.clocks.sim_s, battery.percent))

    def _zone_here(self, zones: tuple[Zone, ...]) -> Zone | None:
        for zone in zones:
            if zone.contains(self._x, self._z):
                return zone
        return None

    def _receive(self, packet: bytes) -> None:
        message = packets.decode(packet)
        if message is None:
            self._log("ignored", detail=f"a packet of {len(packet)} bytes that is no map")
        elif isinstance(message, list):
            if self.map_score is None:
                self._stored_map = message
        elif message == "G":
            game_left_s = self.clocks.game_limit_s - int(self.clocks.game_s)
            real_left_s = max(self.clocks.real_limit_s - int(self.clocks.real_s), 0)
            percent = self.battery.percent if self.battery else None
            self._ruling = Ruling((packets.status(self.score, game_left_s, real_left_s, percent),))
        elif message == "L":
            self._lack_of_progress("asked for")
        elif message == "M":
            self._score_map()
        elif message == "E":
            if self.found and self.world.start_zone.contains(self._x, self._z):
                self._log("exit_bonus", self.score * rules.EXIT_SHARE)
            self._finish("exit")
        elif self.clocks.still_s < REPORT_STOP_S:
            self._log("ignored", detail="sent before the robot had been still for 1 s")
            if isinstance(message, Report):
                self._note_verdict(message, *too_early(self.clocks.still_s, REPORT_STOP_S), 0.0)
        elif isinstance(message, Report):
            self._judge(message)
        else:
            self._log("referee_crash", detail=f"the unknown command {message!r} crashes Erebus")
            self.ended_by = "referee_crash"

    def _judge(self, report: Report) -> None:
        kind = "target" if report.code in TARGET_CODES.values() else "letter"

        def miss_m(token: Sign) -> float:
            return math.dist(token.position[::2], (report.x, report.z))

        candidates = [
            token
            for token in self.world.tokens
            if miss_m(token) <= self._radius_m
            and token.faces(self._x, self._z, within_m=self._radius_m)
        ]
        if not self.world.season.judges_nearest_token:
            candidates = [t for t in candidates if t.kind == kind and t not in self.found]
        token = min(candidates, key=miss_m, default=None)
        detail = f"{report.code} at ({report.x:.2f}, {report.z:.2f})"
        why = explain(self.world, report, (self._x, self._z), self._radius_m, token, self.found)
        before = self.score
        if token in self.found and not self._repeat_penalty:
            self._log("ignored", detail=f"{detail}, where the token is found already")
        elif token in self.found:
            self._log("misidentification", -self._repeat_penalty, detail)
        elif token is None or token.kind != kind:
            self._log("misidentification", rules.PENALTY_POINTS, detail)
        else:
            self._identify(token, report.code)
        self._note_verdict(report, *why, round(self.score - before, 2))

    def _note_verdict(self, report: Report, reason: str, detail: str, points: float) -> None:
        times_s = self.clocks.game_s, self.clocks.sim_s
        self.verdicts.append(
            Verdict(*times_s, report.code, report.x, report.z, reason, points, detail)
        )

    def _identify(self, token: Sign, code: str) -> None:
        self.found.add(token)
        if code == token.code:
            self.right_type.add(token)
            self._log("right_type", rules.type_points(self.world, token), token.code)
        self._log(
            self.world.noun_for(token),
            rules.worth_points(self.world, token),
            f"{token.name} as {code}",
        )

    def _score_map(self) -> None:
        if self._stored_map is None or self.map_score is not None:
            self._log("ignored", detail="M with no map, or a second M")
        elif score := score_map(answer_matrix(self.world), self._stored_map):
            self.map_score = score
            self._log("map", detail=f"{score.correctness:.2%} correct")
        else:
            self._log("ignored", detail="M with a map that has no start tile")

    def _lack_of_progress(self, cause: str) -> None:
        self._log("lack_of_progress", rules.PENALTY_POINTS, cause)
        self.clocks.clear_stop()
        if self.battery:
            self.battery.clear_timer()
        self._ruling = Ruling(
            (*self._ruling.packets, packets.LACK_OF_PROGRESS),
            Placement(*self._respawn.centre_xz, yaw_rad=0.0),
        )

    def _finish(self, ended_by: str) -> None:
        if self.map_score:
            self._log("map_bonus", self.score * self.map_score.correctness * rules.MAP_SHARE)
        self._log(ended_by)
        self.ended_by = ended_by

    def _log(self, kind: str, points: float = 0.0, detail: str = "") -> None:
        before, self.score = self.score, max(self.score + round(points, 2), 0.0)
        place = round(self._x, 4), round(self._z, 4)
        change = round(self.score - before, 2)
        self.events.append(Event(self.clocks.game_s, kind, change, *place, detail))
