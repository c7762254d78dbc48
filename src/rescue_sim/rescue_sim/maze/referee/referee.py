"""Scores a run from what can be seen: where the robot is, its light, and where its kits lie."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from rescue_core.maze.robot import Body

from ...engine.pose import Array
from ..field import Field, Side, Sign, Slope, Tile
from . import rules
from .area import Area
from .watching import STOPWATCH_S, Place, Signal, SteadySignal, Stillness, StrayLight

_STILL_M, _STILL_RAD = 0.008, math.radians(3)
_SETTLING_S = 0.2  # the first flash may begin while the robot is still braking
_LINE_M = 0.003  # how far past a tile's edge the robot's centre must be for anyone to tell


class Event(NamedTuple):
    """A line of the match's log. `points` is what it changed the score by."""

    time_s: float
    kind: str
    points: int
    detail: str
    position_m: tuple[float, float, float]


class Referee:
    """`fault` names a lack of progress that has to be dealt with, by `restart`."""

    def __init__(self, field: Field, victims_m: Mapping[Sign, Array], body: Body) -> None:
        self.field, self._body = field, body
        self.positions_m = {victim: victims_m[victim] for victim in field.victims}
        self._season = season = field.season
        self._areas = {
            victim: Area(
                at_m[:2], -np.array(victim.side.outward) if season.area_is_half_circle else None
            )
            for victim, at_m in self.positions_m.items()
        }
        self.sheet = rules.ScoreSheet(season=season)
        self.score = 0
        self.events: list[Event] = []
        self.time_s = self._entered_s = 0.0
        self.tile = self.checkpoint = field.start
        self.visited = {field.start}
        self.fault: str | None = None
        self.ended_by: str | None = None
        self._stillness = Stillness(_STILL_M, _STILL_RAD)
        self._victim_signal = Signal(rules.VICTIM_BLINK_S, rules.VICTIM_SIGNAL_S)
        self._exit_signal = (
            Signal(season.exit_blink_s, season.exit_signal_s)
            if season.exit_blink_s
            else SteadySignal(season.exit_signal_s)
        )
        self._stray_light = StrayLight(rules.VICTIM_BLINK_S, 2 * rules.VICTIM_SIGNAL_S)
        self._slope_of = {tile: slope for slope in field.slopes for tile in slope.tiles}
        self._position_m = (*field.start.centre_m, field.start.height_m)
        self._maybe_meant: list[Sign] = []  # by the last signal; the first has the credit
        self._lying_kits: list[list[Sign]] = []  # not counted yet; whose areas each lies in
        self._owes_stop = False
        self._came_from = field.start  # the last flat tile
        self._crossed: set[Slope] = set()

    def watch(
        self, time_s: float, place: Place, height_m: float, lit: bool, running: bool = True
    ) -> None:
        """Look at the robot, many times a second and whenever its light changes."""
        self.time_s, self._position_m = time_s, (place.x_m, place.y_m, height_m)
        self._stillness.see(time_s, place)
        if min(_inside_m(place, self.tile, side) for side in Side) < -_LINE_M:
            tile = self.field.tile_at(place.x_m, place.y_m, height_m)
            if tile is None:
                self.fault = "left the field"
            elif not self.fault:
                self._enter(tile)
        still_since_s = max(self._stillness.since_s, self._entered_s)
        if time_s - still_since_s >= rules.BLUE_STOP_S - STOPWATCH_S:
            self._owes_stop = False
        self._score_passage(place)
        self._count_kits_left_behind(place)
        self._read_light(place, lit, running, still_since_s - _SETTLING_S)

    def kit_lands(self, place_m: Array) -> None:
        """A kit counts for a victim that has been identified, if all of it lies in range."""
        size_m, kits = self._season.kit_size_m, self.sheet.victims
        near = [v for v, a in self._areas.items() if a.holds(place_m, size_m) and self._in_view(v)]
        near.sort(key=lambda victim: math.dist(place_m[:2], self.positions_m[victim][:2]))
        for victim in near:
            if victim in self._maybe_meant[1:] and victim.kits:
                del kits[self._maybe_meant[0]]  # the kit shows which victim the signal was for
                kits[victim] = 0
                self._book("victim_corrected", victim.symbol)
            if self._needs_a_kit(victim):
                self._maybe_meant = []
                break
        if near and self._season.kits_count_on_leaving:
            self._lying_kits.append(near)
        else:
            self._count_kit(near)

    def restart(self, cause: str) -> Tile:
        """Book a lack of progress, and return the tile on which the robot goes on."""
        self.sheet.lack_of_progress += 1
        self._book("lack_of_progress", cause)
        self._resume_on(self.checkpoint)
        return self.checkpoint

    def move(self, tile: Tile) -> None:
        """Note that somebody carries the robot to a tile where the rules would not put it."""
        self._book("moved", f"to column {tile.cell.column}, row {tile.cell.row}")
        self._resume_on(tile)

    def result(self) -> dict[str, Any]:
        sheet = self.sheet
        return {
            "score": self.score,
            "max_score": rules.max_score(self.field),
            "game_time_s": round(self.time_s, 3),
            "ended_by": self.ended_by,
            "exit_bonus": sheet.exited,
            "tokens_total": len(self.field.victims),
            "tokens_found": len(sheet.victims),
            # The signal does not state a victim's status; only the number of kits shows it.
            "tokens_right_type": sum(kits == v.kits for v, kits in sheet.victims.items()),
            "kits_counted": sum(sheet.counted_kits),
            "misidentifications": sheet.misidentifications,
            "lack_of_progress": sheet.lack_of_progress,
            "tiles_total": len(self.field.reachable),
            "tiles_visited": len(self.visited),
            "events": [event._asdict() for event in self.events],
        }

    def _book(self, kind: str, detail: str = "") -> None:
        """An event is worth what it changes the total by, bonuses included."""
        before, self.score = self.score, self.sheet.score
        points = self.score - before
        self.events.append(Event(round(self.time_s, 3), kind, points, detail, self._position_m))

    def _resume_on(self, tile: Tile) -> None:
        self.tile = self._came_from = tile
        self.fault, self._owes_stop, self._entered_s = None, False, self.time_s
        self._crossed.clear()

    def _enter(self, tile: Tile) -> None:
        if self._owes_stop or tile.colour == "black":
            self.fault = "left blue without the stop" if self._owes_stop else "entered black"
            return
        left, self.tile, self._entered_s = self.tile, tile, self.time_s
        self.visited.add(tile)
        self._maybe_meant = []
        if slope := self._slope_of.get(left):
            if tile not in slope.tiles and tile is not self._came_from:
                self._crossed.add(slope)
        else:
            self._came_from = left
        if left.bump and left not in self.sheet.bumps:
            self.sheet.bumps.add(left)
            self._book("speed_bump")
        if tile.colour == "blue":
            self._owes_stop = True
        if (scored := left if self._season.scores_on_next_tile else tile).colour == "blue":
            self.sheet.blue_visits[scored] += 1
            self._book("blue", f"visit {self.sheet.blue_visits[scored]}")
        if tile.colour == "silver":
            self.checkpoint = tile
            if tile not in self.sheet.checkpoints:
                self.sheet.checkpoints.add(tile)
                self._book("checkpoint")

    def _score_passage(self, place: Place) -> None:
        """Ramps and stairs score on the flat tile beyond. A season may want all the robot there."""
        if not self._crossed or self.tile.slope_kind:
            return
        for side, tile in self.tile.exits.items():
            overhangs = _inside_m(place, self.tile, side) < self._body.length_m / 2
            if tile.slope_kind and overhangs and not self._season.scores_on_next_tile:
                return
        for slope in self.field.slopes:
            if slope in self._crossed - self.sheet.slopes:
                self.sheet.slopes.add(slope)
                self._book(slope.kind)
        self._crossed.clear()

    def _read_light(self, place: Place, lit: bool, running: bool, still_since_s: float) -> None:
        if signalled := self._victim_signal.see(self.time_s, lit, still_since_s):
            self._identify(place)
        home_since_s = self._entered_s if self._season.exit_blink_s else still_since_s
        if self.tile is not self.field.start:
            home_since_s = math.inf
        if self._exit_signal.see(self.time_s, lit, home_since_s):
            self.sheet.exited, self.ended_by = True, "exit"
            self._book("exit_bonus")
        elif self._season.stray_light_is_penalised and self._stray_light.see(
            self.time_s, lit and running, signalled, still_since_s
        ):
            self.sheet.misidentifications += 1
            self._book("misidentification", "the light gave no signal")

    def _identify(self, place: Place) -> None:
        gaps_m = {victim: self._gap_m(place, victim) for victim in self.field.victims}
        near = [victim for victim, gap_m in gaps_m.items() if gap_m <= rules.VICTIM_RANGE_M]
        if fresh := [victim for victim in near if victim not in self.sheet.victims]:
            self._maybe_meant = sorted(fresh, key=lambda victim: gaps_m[victim])
            victim = self._maybe_meant[0]
            self.sheet.victims[victim] = 0
            self._book("victim", victim.symbol)
        elif near:
            self._book("repeated_signal")
        else:
            self.sheet.misidentifications += 1
            self._book("misidentification")

    def _needs_a_kit(self, victim: Sign) -> bool:
        return victim in self.sheet.victims and self.sheet.victims[victim] < (victim.kits or 0)

    def _count_kit(self, near: list[Sign]) -> None:
        if victim := next(filter(self._needs_a_kit, near), None):
            self.sheet.victims[victim] += 1
            self._book("kit", victim.symbol)
        else:
            self._book("wasted_kit")

    def _count_kits_left_behind(self, place: Place) -> None:
        """A kit waits until its victim is identified, and the robot has wholly left the area."""
        for near in list(self._lying_kits):
            is_claimed = any(map(self._needs_a_kit, near)) or set(near) <= self.sheet.victims.keys()
            if is_claimed and all(self._gap_m(place, v) > rules.VICTIM_RANGE_M for v in near):
                self._lying_kits.remove(near)
                self._count_kit(near)

    def _in_view(self, victim: Sign) -> bool:
        """A victim behind a wall, or on another level, is not the one that the robot means."""
        return victim.tile is self.tile or victim.tile in self.tile.exits.values()

    def _gap_m(self, place: Place, victim: Sign) -> float:
        return self._areas[victim].gap_m(place, self._body) if self._in_view(victim) else math.inf


def _inside_m(place: Place, tile: Tile, side: Side) -> float:
    """Return how far inside one edge of a tile the robot's centre is."""
    (x_m, y_m), outward = tile.centre_m, side.outward
    return tile.sizes.tile_m / 2 - (place.x_m - x_m) * outward[0] - (place.y_m - y_m) * outward[1]
