"""Which walls and tiles the robot finds worth a trip."""

from dataclasses import replace

import numpy as np
import pytest
from drawn_room import TILES, line, pilot_in, situation

from rescue_core.erebus.floor import Floor
from rescue_planner.erebus.goals.floor import find_probe_goals
from rescue_planner.erebus.goals.walls import find_wall_goals


def wall_goals(now, is_unsearched):
    """The chosen wall points face west."""
    walls = now.maps.walls
    unsearched = is_unsearched(*walls.points_m.T)
    walls = replace(walls, searched=~unsearched, normals=np.outer(unsearched, (-1.0, 0.0)))
    pilot = pilot_in(replace(now, maps=replace(now.maps, walls=walls)))
    return list(find_wall_goals(pilot, pilot.routes()))


@pytest.mark.parametrize(("hole_columns", "goals"), [((), 1), ((4,), 0)])
def test_a_wall_beyond_holes_is_not_searched_since_no_report_reaches_it(hole_columns, goals):
    holes = {(column, row): Floor.HOLE for column in hole_columns for row in (-1, 0, 1)}
    now = situation(line((0.492, -0.03), (0.492, 0.03)), floors=holes)
    assert len(wall_goals(now, lambda x_m, y_m: x_m == 0.492)) == goals


@pytest.mark.parametrize(("spacing", "goals"), [(4, 1), (1, 0)], ids=["grazed", "seen round them"])
def test_a_few_unsearched_points_count_only_with_no_searched_wall_beside_them(spacing, goals):
    face = line((0.3, -0.02), (0.3, 0.02))
    now = situation(face[::spacing])
    found = wall_goals(now, lambda x_m, y_m: (x_m == 0.3) & np.isin(y_m, face[::4, 1]))
    assert len(found) == goals


@pytest.mark.parametrize(("has_fallen", "probed"), [(False, {(3, 1)}), (True, set())])
def test_one_fall_off_the_field_spares_the_probes_along_that_edge(has_fallen, probed):
    floors = {tile: None for tile in TILES if tile[1] == 1}
    pilot = pilot_in(situation(floors=floors))
    pilot.memory.probes.update({(column, 1): 2 for column in (0, 1, 2, 4)})
    pilot.memory.fallen_into.add((0, 1) if has_fallen else (9, 9))
    pilot.observe(pilot.now)
    assert {goal.tile for goal in find_probe_goals(pilot, pilot.routes())} == probed
