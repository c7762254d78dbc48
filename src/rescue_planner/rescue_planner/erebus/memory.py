"""What the planner remembers beyond the maps: where it has been and what it has tried."""

import array
import math
from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np

from rescue_core.erebus import rules
from rescue_core.erebus.floor import Floor, FloorTiles
from rescue_core.erebus.tokens import Token
from rescue_core.geometry import Floats, Pose
from rescue_planner.erebus.battery import Battery

Tile = tuple[int, int]

WELL_INSIDE_M = rules.TILE_M / 2 - 0.004  # from a tile's centre, allowing for the pose's error
TRACK_STEP_M = 0.002
MAX_PROBES = 2
SAME_TOKEN_M = 0.012  # two cards cannot be closer without overlapping


class Attempt(NamedTuple):
    """The robot went to a spot for the sake of a target."""

    target_m: Floats
    spot_m: Floats


class Memory:
    def __init__(self, start: Pose) -> None:
        self.lattice = rules.TileLattice(rules.snap_to_tile_centre(start.position_m))
        self.floors: dict[Tile, Floor] = {}
        self.probes: Counter[Tile] = Counter()  # that left a tile's floor unclear
        self.fallen_into: set[Tile] = set()
        self.dares_the_brink = False  # of holes, once nothing else is left
        self.is_thorough = False  # all else is done, so small chances are worth the time
        self.visited: set[Tile] = set()
        self.entries: Counter[Tile] = Counter()
        self.bumps_m: list[Floats] = []  # where something unseen stopped the robot
        self.attempts: defaultdict[str, list[Attempt]] = defaultdict(list)  # by kind of goal
        self.looks: Counter[int] = Counter()  # by token id
        self.reported: list[Token] = []
        self.rules = rules.RULES_2026
        self.battery: Battery | None = None
        self.dead_contacts: set[Tile] = set()  # they looked cyan, but gave no charge
        # The contact tiles that it knew when it chose to pass the point of return.
        self.dared_with: frozenset[Tile] | None = None
        self.tile = self.tile_at(start.position_m)
        self._track = array.array("d", start[:2])

    @property
    def track_m(self) -> Floats:
        """Every place where the robot has been, as N x 2."""
        return np.array(self._track).reshape(-1, 2)

    @property
    def contact_tiles(self) -> list[Tile]:
        tiles = (tile for tile, floor in self.floors.items() if floor is Floor.CONTACT)
        return [tile for tile in tiles if tile not in self.dead_contacts]

    def tile_at(self, point_m: Floats) -> Tile:
        return self.lattice.tile_at(*point_m.tolist())

    def centre_of(self, tile: Tile) -> Floats:
        return self.lattice.centres_m(np.array(tile))

    def is_well_inside(self, tile: Tile, pose: Pose) -> bool:
        return bool(abs(pose.position_m - self.centre_of(tile)).max() < WELL_INSIDE_M)

    def note_pose(self, pose: Pose) -> None:
        if math.dist(pose[:2], self._track[-2:]) > TRACK_STEP_M:
            self._track.extend(pose[:2])
        tile = self.lattice.tile_at(pose.x_m, pose.y_m)
        if tile != self.tile:
            self.entries[tile] += 1
            self.tile = tile
        if tile not in self.visited and self.is_well_inside(tile, pose):
            self.visited.add(tile)

    def note_floor(self, floor: FloorTiles) -> None:
        tiles = map(tuple, self.lattice.tiles_at(floor.centres_m).tolist())
        kinds = list(Floor)
        mapped = {tile: kinds[kind] for tile, kind in zip(tiles, floor.kinds.tolist(), strict=True)}
        # A hole is easy to recognise, so an unclear tile is trusted, until one fall says otherwise.
        guess = Floor.HOLE if self.fallen_into else Floor.PLAIN
        unclear = {tile: guess for tile, count in self.probes.items() if count >= MAX_PROBES}
        holes = dict.fromkeys(self.fallen_into, Floor.HOLE)
        self.floors = {(0, 0): Floor.PLAIN} | unclear | mapped | holes

    def resume(self, lattice: rules.TileLattice, claims_m: Floats, tokens: list[Token]) -> None:
        """Take over a match from a planner that has died, before anything else is noted."""
        self.lattice = lattice
        self.tile = self.tile_at(self.track_m[0])
        self.reported = [
            token
            for token in tokens
            if any(math.dist(token.position_m, claim_m) < SAME_TOKEN_M for claim_m in claims_m)
        ]

    def clock_factor(self, tile: Tile) -> int:
        """Return how fast the game clock runs on a tile: now if the robot is on it, else next."""
        if self.floors.get(tile) is not Floor.SWAMP or not self.rules.swamps_speed_the_clock:
            return 1
        earlier_entries = self.entries[tile] - (tile == self.tile)
        return min(rules.FIRST_SWAMP_FACTOR + max(earlier_entries, 0), rules.MAX_SWAMP_FACTOR)

    def swamp_factor(self, tile: Tile) -> float:
        """Return how many plain tiles this one costs to cross, in game time or in charge."""
        if self.battery and self.floors.get(tile) is Floor.SWAMP:
            return self.battery.swamp_factor * self.clock_factor(tile)
        return self.clock_factor(tile)

    def was_reported(self, token: Token) -> bool:
        """A second claim costs points, even if the token map has since split the token in two."""
        return any(
            done.id == token.id
            or (
                math.hypot(done.x_m - token.x_m, done.y_m - token.y_m) < SAME_TOKEN_M
                and done.is_target == token.is_target
                and math.cos(done.facing_rad - token.facing_rad) > 0
            )
            for done in self.reported
        )
