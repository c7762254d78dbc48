"""Markov localisation finds the robot's tile and heading on a map that it already has.

Each hypothesis is a tile, with its level, and one of four headings. Its cost is minus the logarithm
of its probability, so the costs of several observations add up.
1. Predict (`move`): when the robot crosses an edge, every hypothesis crosses its own edge.
2. Update (`ranked`): a hypothesis pays for each wall and floor that differs from the map.
The robot is sure again when the best hypothesis leads all the others by enough.
Read more in Thrun, Burgard and Fox, "Probabilistic Robotics", chapters 7 and 8.
"""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from rescue_core.maze.tiles import SIDES, Bit, Floor, Side, Tile
from rescue_mapping.maze.tile_map import GREYS, MOST_EVIDENCE, Survey

_WRONG_WALL, _UNKNOWN_WALL, _THROUGH_A_WALL = 3.5, 0.7, 5.0
_WRONG_COLOUR, _WRONG_GREY, _NEW_COLOUR, _WRONG_SLOPE = 3.5, 2.0, 2.0, 2.0
_HOPELESS = 25.0  # behind the best
_SURE_EVIDENCE = 2.9
_SURE_VOTES, _SURE_BLACK_VOTES = 5, 2


@dataclass
class Visit:
    """What the sensors said during one stay on one tile, whichever tile that was."""

    way_in: Side | None = None  # the way that the robot drove to get there
    height_m: float = 0.0  # gained since the visit before
    evidence: dict[Side, float] = field(default_factory=dict)  # positive for a wall
    floor_votes: Counter[Floor] = field(default_factory=Counter)
    slope: Bit | None = None
    black_votes: Counter[Side] = field(default_factory=Counter)  # for the tile beyond each side

    @property
    def walls(self) -> dict[Side, bool]:
        return {side: e > 0 for side, e in self.evidence.items() if abs(e) > _SURE_EVIDENCE}

    @property
    def floor(self) -> Floor | None:
        return next((f for f, n in self.floor_votes.most_common(1) if n >= _SURE_VOTES), None)

    @property
    def black_sides(self) -> list[Side]:
        return [side for side, votes in self.black_votes.items() if votes >= _SURE_BLACK_VOTES]

    def weigh_wall(self, side: Side, evidence: float) -> None:
        total = self.evidence.get(side, 0.0) + evidence
        self.evidence[side] = min(max(total, -MOST_EVIDENCE), MOST_EVIDENCE)

    def turn(self, turns: int) -> None:
        self.way_in = None if self.way_in is None else self.way_in.turned(turns)
        self.evidence = {side.turned(turns): total for side, total in self.evidence.items()}
        self.black_votes = Counter({s.turned(turns): n for s, n in self.black_votes.items()})

    def contradiction(self, survey: Survey, tile: Tile) -> str | None:
        """Say what does not fit, if this was a visit to that tile."""
        for side, is_wall in self.walls.items():
            if survey.wall_at(tile, side) is (not is_wall):
                seen, mapped = ("a wall", "none") if is_wall else ("no wall", "one")
                return f"it sees {seen} to the {side.name.lower()}, where the map has {mapped}"
        if self.floor is not None and _floor_cost(self.floor, survey, tile) >= _WRONG_COLOUR:
            return f"the floor is {self.floor.name.lower()}, and not as on the map"
        return None


class Hypothesis(NamedTuple):
    cost: float
    origin: Tile  # of the first visit
    turns: int  # quarter turns to the left, which the robot's heading is out by
    tile: Tile


class MarkovLocaliser:
    def __init__(
        self, good_map: Survey, costs: Mapping[tuple[Tile, int], float], visit: Visit
    ) -> None:
        """`costs` is the belief before this visit, by tile and turns. The map is never changed."""
        self.good_map = good_map
        self.visits = [visit]
        self._belief = [Hypothesis(c, tile, turns, tile) for (tile, turns), c in costs.items()]

    def ranked(self) -> list[Hypothesis]:
        """Return the hypotheses with the best first, counting the visit that is under way."""
        visit, survey = self.visits[-1], self.good_map
        walls, floor, black_sides, ranked = visit.walls.items(), visit.floor, visit.black_sides, []
        for cost, origin, turns, tile in self._belief:
            for side, is_wall in walls:
                mapped = survey.wall_at(tile, side.turned(turns))
                cost += _UNKNOWN_WALL if mapped is None else _WRONG_WALL * (mapped != is_wall)
            for side in black_sides:
                beyond = survey.tiles.neighbour(tile, side.turned(turns))
                cost += _floor_cost(Floor.BLACK, survey, beyond)
            if floor is not None:
                cost += _floor_cost(floor, survey, tile)
                if survey.tiles.has(tile, Bit.VISITED):
                    cost += _WRONG_SLOPE * (survey.tiles.is_slope(tile) != bool(visit.slope))
            ranked.append(Hypothesis(cost, origin, turns, tile))
        return sorted(ranked)

    def move(self, visit: Visit, side: Side) -> None:
        ranked, survey = self.ranked(), self.good_map
        was_seen = side in self.visits[-1].walls
        self.visits.append(visit)
        self._belief = []
        for cost, origin, turns, tile in ranked:
            way = side.turned(turns)
            if survey.wall_at(tile, way):
                cost += _THROUGH_A_WALL - _WRONG_WALL * was_seen
            if cost < ranked[0].cost + _HOPELESS or len(self._belief) < len(SIDES):
                beyond = survey.tiles.neighbour(tile, way)
                self._belief.append(Hypothesis(cost, origin, turns, beyond))

    def turn(self, turns: int) -> None:
        """The robot has corrected its heading by so much, so every hypothesis counts from there."""
        for visit in self.visits:
            visit.turn(turns)
        self._belief = [h._replace(turns=(h.turns - turns) % len(SIDES)) for h in self._belief]

    def retraced(self, origin: Tile) -> Survey:
        """Return the good map with these visits drawn onto it, had they begun on that tile."""
        survey = self.good_map.snapshot()
        survey.stand_on(origin)
        for visit in self.visits:
            if visit is not self.visits[0] and visit.way_in is not None:
                survey.height_m += visit.height_m
                survey.cross(visit.way_in)
            for side, is_wall in visit.walls.items():
                survey.weigh_wall(survey.tile, side, MOST_EVIDENCE * (1.5 if is_wall else -1.5))
            if visit.floor is not None:
                survey.admit_floor(survey.tile, visit.floor)
            for side in visit.black_sides:
                survey.admit_floor(survey.tiles.neighbour(survey.tile, side), Floor.BLACK)
            if visit.slope:
                survey.tiles.mark(survey.tile, visit.slope)
        return survey


def _floor_cost(floor: Floor, survey: Survey, tile: Tile) -> float:
    mapped = survey.tiles.floor(tile)
    if mapped is floor:
        return 0.0
    if mapped is Floor.WHITE and not survey.tiles.has(tile, Bit.VISITED):
        return _NEW_COLOUR
    return _WRONG_GREY if floor in GREYS and mapped in GREYS else _WRONG_COLOUR
