"""Notices that the robot is not where it thinks, and keeps the good map safe until it knows.

A doubt begins with a restart, a slip, or a wall that contradicts the map. The map is then put
aside, and `markov.py` weighs every tile and heading against it. Meanwhile the robot drives on a
copy, as the best hypothesis would have it. When another takes the lead, that copy is thrown away.
"""

import math
from collections.abc import Mapping

from rescue_core.maze.tiles import SIDES, START, Side, Tile
from rescue_mapping.maze.markov import Hypothesis, MarkovLocaliser, Visit
from rescue_mapping.maze.tile_map import Survey

# Costs and leads, in the units of `markov.py`, where one wrong wall costs 3.5.
_NEXT_TILE_COST, _ANY_TILE_COST, _ANY_HEADING_COST = 8.0, 10.0, 1.0
_SLIPPED_COST, _MISPLACED_COST, _AGAINST_THE_GYRO_COST = 4.5, 3.0, 4.5
_LEAD_TO_JUMP, _LEAD_TO_GO_ON, _LEAD_TO_EXIT, _LEAD_TO_FORGET = 1.0, 4.0, 7.0, 14.0
_VISITS_TO_FORGET, _VISITS_TO_GIVE_UP = 6, 14


class Relocaliser:
    def __init__(self, survey: Survey) -> None:
        self.visit = Visit()
        self.is_lost = False
        self._before_visit = survey.snapshot()
        self._height_m = survey.height_m
        self._localiser: MarkovLocaliser | None = None
        self._origin = survey.tile  # of the hypothesis that the robot drives by
        self._weighed: object = None

    def good_map(self, survey: Survey) -> Survey:
        """Return the map without what was drawn while the robot was lost."""
        return self._localiser.good_map if self._localiser and self.is_lost else survey

    def before_visit(self, survey: Survey) -> Survey:
        """Return the good map, if possible as it was when the robot entered this tile."""
        return self.good_map(survey) if self._localiser else self._before_visit

    def cross(self, survey: Survey, side: Side) -> None:
        """Call just before the robot leaves its tile."""
        self.visit = Visit(side, survey.height_m - self._height_m)
        self._height_m = survey.height_m
        if not (localiser := self._localiser):
            self._before_visit = survey.snapshot()
        elif len(localiser.visits) >= (_VISITS_TO_GIVE_UP if self.is_lost else _VISITS_TO_FORGET):
            self._localiser, self.is_lost, self._before_visit = None, False, survey.snapshot()
        else:
            localiser.move(self.visit, side)

    def put_down(self, survey: Survey, costs: Mapping[Tile, float], has_gyro: bool) -> None:
        """The robot is likeliest on these tiles. It sets out as if on the survey's own."""
        turn_cost = _AGAINST_THE_GYRO_COST * has_gyro
        belief = {
            (tile, turns): min(costs.get(tile, math.inf), _MISPLACED_COST) + turn_cost * bool(turns)
            for tile in survey.tiles.visited()
            for turns in range(len(SIDES))
        }
        self.visit, self.is_lost = Visit(), True
        self._begin(survey.snapshot(), survey.tile, belief)

    def slipped(self, survey: Survey) -> None:
        """The pose was far out, so the robot may be on the next tile."""
        self.visit.evidence.clear()
        if not self._localiser:
            self._doubt(survey, _SLIPPED_COST)

    def check(self, survey: Survey) -> str | None:
        """Begin a doubt if this visit contradicts the map, and return why."""
        why = None if self._localiser else self.visit.contradiction(self._before_visit, survey.tile)
        if why:
            self._doubt(survey, _NEXT_TILE_COST)
        return why

    def better_place(self, survey: Survey) -> tuple[Survey, int] | None:
        """Weigh what is new. If the robot is elsewhere, return that map and the heading's error."""
        visit, localiser = self.visit, self._localiser
        news = id(visit), visit.walls, visit.floor, visit.slope, visit.black_sides
        if localiser is None or news == self._weighed:
            return None
        self._weighed = news
        best, *_ = ranked = localiser.ranked()
        mine = next((h for h in ranked if (h.origin, h.turns) == (self._origin, 0)), None)
        if mine and mine.cost < best.cost + _LEAD_TO_JUMP:
            best = mine
        lead = _lead(best, ranked)
        self.is_lost = lead < (_LEAD_TO_EXIT if best.tile == START else _LEAD_TO_GO_ON)
        if best is mine:
            if lead > _LEAD_TO_FORGET and not visit.contradiction(localiser.good_map, best.tile):
                self._localiser, self._before_visit = None, survey.snapshot()
            return None
        localiser.turn(best.turns)
        self._origin = best.origin
        survey = localiser.retraced(best.origin)
        self._height_m = survey.height_m
        return survey, best.turns

    def _doubt(self, survey: Survey, next_tile_cost: float) -> None:
        good_map, here = self._before_visit, survey.tile
        belief = {
            (tile, turns): _ANY_TILE_COST + _ANY_HEADING_COST * bool(turns)
            for tile in good_map.tiles.visited()
            for turns in range(len(SIDES))
        }
        belief |= {(survey.tiles.neighbour(here, side), 0): next_tile_cost for side in SIDES}
        self._begin(good_map, here, belief | {(here, 0): 0.0})

    def _begin(self, good_map: Survey, tile: Tile, belief: dict[tuple[Tile, int], float]) -> None:
        self._origin, self._weighed, self._height_m = tile, None, good_map.height_m
        self._localiser = MarkovLocaliser(good_map, belief, self.visit)


def _lead(best: Hypothesis, ranked: list[Hypothesis]) -> float:
    rivals = (h.cost for h in ranked if (h.tile, h.turns) != (best.tile, best.turns))
    return next(rivals, math.inf) - best.cost
