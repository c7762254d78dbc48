"""Weighs the search for a contact tile against the exit bonus, by Bayes' rule.

Past the point of return the robot cannot get home unless it finds a contact tile. If it finds
none, it still sends its map, and loses only the exit bonus.
"""

import numpy as np

from rescue_core.decisions import Decision
from rescue_core.erebus.rules import FIELD_CENTRE_M, TILE_M, BatteryRules
from rescue_planner.erebus.battery import FULL_PERCENT, Battery
from rescue_planner.erebus.pilot import Pilot
from rescue_planner.erebus.search.charging_stops import ChargePlan

_CONTACT_SHARE = 1 / 20  # of the tiles, in Erebus 27's example worlds
# Organisers who raise the drain have thought about batteries, and so about contact tiles too.
_RAISED_PERCENT_PER_M, _RAISED_ODDS = 1.25 * BatteryRules().percent_per_m, 20.0
_NEW_FLOOR_SHARE = 0.8  # tiles seen for each tile driven
_LEAST_UNSEEN_TILES = 12  # the field may reach farther than any wall seen so far
_EXIT_SHARE = 0.1  # of the score
_LEAST_CHANCE = 0.2  # a smaller one rests more on our guesses than on what the robot saw
_LEAST_TIME_S = 90.0  # with less, a new region cannot repay the risk
_SEARCH_POINTS = 6000.0  # far above any token, since the rest of the match may depend on it
_WORK_M_PER_TILE = 0.3  # that the robot drives to search a field


def search_points(pilot: Pilot) -> float:
    """Return what seeing a new tile is worth while the robot needs a contact tile."""
    memory = pilot.memory
    if not memory.battery or (memory.battery.has_refuge and memory.dared_with is None):
        return 0.0
    if memory.battery.range_m > _WORK_M_PER_TILE * _field_tiles(pilot):  # this charge will do
        return 0.0
    return _SEARCH_POINTS * _belief_in_contacts(pilot) ** 2


def dare_if_it_pays(pilot: Pilot, battery: Battery, plan: ChargePlan) -> bool:
    """Decide whether to go on without a way back, and remember a yes."""
    memory = pilot.memory
    if plan.dares or pilot.now.game_time_left_s < _LEAST_TIME_S:
        return False
    seen, unseen = len(memory.floors), _field_tiles(pilot) - len(memory.floors)
    # From a contact tile it sets out full, and uses half to get beyond the known range.
    percent = FULL_PERCENT / 2 if plan.nearest_stop else battery.percent
    new_tiles = min(_NEW_FLOOR_SHARE * percent / float(battery.price(TILE_M, 0.0)), unseen)
    chance = _belief_in_contacts(pilot) * (1 - (1 - _CONTACT_SHARE) ** new_tiles)
    if chance < _LEAST_CHANCE or chance * unseen / seen < (1 - chance) * _EXIT_SHARE:
        return False
    memory.dared_with = frozenset(plan.stops)
    battery.forget_spare()
    why = f"the chance of finding a new contact tile in time is {chance:.0%}"
    pilot.journal.note(Decision("goal", "PassPointOfReturn", "taken", why, *pilot.now.pose[:2]))
    return True


def _field_tiles(pilot: Pilot) -> float:
    """Estimate the size of the field: it reaches as far to one side of its centre as the other."""
    reaches_m = abs(pilot.now.maps.walls.points_m - FIELD_CENTRE_M).max(axis=0, initial=0.0)
    return max(np.prod(2 * reaches_m / TILE_M), len(pilot.memory.floors) + _LEAST_UNSEEN_TILES)


def _belief_in_contacts(pilot: Pilot) -> float:
    """If the field has its share of contact tiles, they must all lie in the part not yet seen."""
    if pilot.memory.contact_tiles:
        return 1.0
    tiles, prior = _field_tiles(pilot), pilot.settings.contact_chance
    if pilot.memory.battery and pilot.memory.battery.percent_per_m > _RAISED_PERCENT_PER_M:
        prior = _RAISED_ODDS * prior / (_RAISED_ODDS * prior + 1 - prior)
    overlooked = prior * (1 - len(pilot.memory.floors) / tiles) ** (_CONTACT_SHARE * tiles)
    return float(overlooked / (overlooked + 1 - prior))
