"""Draw a world step by step, never letting a step cut one part of the field off from another."""

from dataclasses import dataclass
from pathlib import Path
from random import Random

from rescue_core.errors import InputError

from ..seasons import SEASON_2026, SEASONS, Season
from .areas import draw_areas
from .contacts import add_contact_tiles
from .floors import add_floors, add_obstacles, add_start
from .plan import ALL_AREAS, Plan
from .shapes import add_shapes
from .signs import FAKE_SHARE, add_signs
from .space import Space
from .walls import add_walls
from .writer import world_text

SIDE_TILES = (4, 25)
MAX_DRAWS = 5000


@dataclass(frozen=True)
class Choices:
    """What kind of world is wanted."""

    areas: tuple[int, ...] = ALL_AREAS  # in rising order
    fake_share: float = FAKE_SHARE
    awkward: bool = False

    @property
    def flags(self) -> str:
        """The options of `rescue generate` that ask for these choices."""
        areas = f" --areas {','.join(map(str, self.areas))}" * (self.areas != ALL_AREAS)
        fakes = f" --fakes {self.fake_share}" * (self.fake_share != FAKE_SHARE)
        return areas + fakes + " --awkward" * self.awkward


_USUAL = Choices()


def generate_world(
    columns: int, rows: int, seed: int, season: int | None = None, choices: Choices = _USUAL
) -> str:
    """Return the text of a `.wbt` file. The same arguments give the same world."""
    if not all(SIDE_TILES[0] <= side <= SIDE_TILES[1] for side in (columns, rows)):
        lowest, highest = SIDE_TILES
        raise InputError(f"size {columns}x{rows}: each side must be {lowest} to {highest} tiles")
    if 1 not in choices.areas:
        raise InputError("the areas must include Area 1, which holds the start tile")
    random, rules = Random(seed), SEASONS[season] if season else SEASON_2026
    for _ in range(MAX_DRAWS):
        if plan := _draw(columns, rows, random, rules, choices):
            command = f"rescue generate --league simulation --size {columns}x{rows} --seed {seed}"
            command += "" if rules == SEASON_2026 else f" --season {rules.year}"
            text = world_text(plan, f"Made by: {command}{choices.flags}", rules)
            if rules.has_battery:
                return add_contact_tiles(text, Path("generated.wbt"), random.getrandbits(32))
            return text
    raise InputError(f"size {columns}x{rows}: seed {seed} gave no legal world; try another")


def _draw(columns: int, rows: int, random: Random, season: Season, choices: Choices) -> Plan | None:
    plan = draw_areas(columns, rows, random, choices.awkward, choices.areas)
    if plan is None:
        return None
    space = Space(plan)
    if not add_start(plan, space, random):
        return None
    add_floors(plan, space, random)
    for area in choices.areas:
        if area == 4:
            add_shapes(plan, space, random)
        else:
            add_walls(plan, space, area, random)
    add_obstacles(plan, space, random)
    if (3 in choices.areas and not plan.curves) or (4 in choices.areas and not plan.shapes):
        return None
    return plan if add_signs(plan, space, random, season, choices.fake_share) else None
