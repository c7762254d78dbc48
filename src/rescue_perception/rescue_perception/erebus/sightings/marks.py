"""Finds the stretches of wall that may bear a token, and the plane that each lies in."""

import cmath
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from rescue_core.erebus.rules import RULES_2026, Rules
from rescue_core.erebus.sightings import Sighting
from rescue_core.erebus.tokens import Token
from rescue_core.geometry import Ints, Mask, Pose
from rescue_perception.erebus.sightings.colours import COLOURED, LEAST_STEP, UNSEEN, WALL
from rescue_perception.erebus.sightings.frame import Frame
from rescue_perception.erebus.sightings.wall_projection import Points, sample

_LARGEST_CARD_M = 0.033  # the rule book's card on its corner, and a fake's letter jutting past it
_LARGEST_GAP_M = 0.003  # where two rings blur into the wall's colour
_JUMP_M = 0.015  # between the ends of neighbouring lines that are not on one wall
_EDGE_DOUBT_M = 0.002
_LEAST_FIT_RADIUS_M = 0.012  # of the wall that gives a small mark its direction
_LEAST_FIT_HITS = 3
_OWN_REACH = 0.65  # in token sizes from its middle: no other token can be this near

# Heights, from token height, at which a mark's columns are tested.
_PROBES_M = np.array([-0.027, -0.02, -0.01, -0.007, -0.004, 0, 0.004, 0.007, 0.01, 0.02, 0.027])
_ON_ANY_CARD, _ON_ANY_DISC = abs(_PROBES_M) <= 0.004, abs(_PROBES_M) == 0.01
_PAST_ANY_CARD = abs(_PROBES_M) == 0.02
_LEVEL_PROBE = len(_PROBES_M) // 2
_LEAST_TOKEN_COLUMNS = 0.25
_DIMMEST_PAPER = 115  # Webots draws paper at 207, but a far card may blur with its ink
_DIMMEST_RING = 155


@dataclass(frozen=True)
class Mark:
    """A run of sight lines that end on something other than bare wall, in `base_link`."""

    lines: Ints
    middle: complex
    width_m: float
    is_coloured: bool

    def lies_on(self, token: Sighting | Token, pose: Pose, rules: Rules = RULES_2026) -> bool:
        """Say whether this is all or part of a token that has been placed in the map."""
        to_token = complex(token.x_m - pose.x_m, token.y_m - pose.y_m)
        return (
            abs(to_token - self.middle * cmath.rect(1.0, pose.yaw_rad)) < own_reach_m(token, rules)
            and (to_token / cmath.rect(1.0, token.facing_rad)).real < 0  # not its wall's back
            and (token.is_target or not self.is_coloured)
        )


def own_reach_m(token: Sighting | Token, rules: Rules = RULES_2026) -> float:
    return _OWN_REACH * rules.token_size_m(token.is_target)


def find_marks(frame: Frame, reach_m: float) -> Iterator[Mark]:
    projection, ranges_m = frame.projection, frame.ranges_m
    lines = np.flatnonzero((frame.line_kinds > WALL) & (ranges_m < reach_m))
    if not len(lines):
        return
    ends = frame.ends[lines]
    skipped_m = (lines[1:] - lines[:-1] - 1) * projection.step_rad * ranges_m[lines[1:]]
    jumps = abs(ends[1:] - ends[:-1]) > _JUMP_M
    for run in _split(0, len(lines), skipped_m > _LARGEST_GAP_M):
        # A plate that overhangs its wall's end also covers a little of the wall behind.
        start, stop = max(_split(*run, jumps), key=lambda part: part[1] - part[0])
        first, last = complex(ends[start]), complex(ends[stop - 1])
        is_coloured = _is_coloured(frame, lines[start:stop])
        yield Mark(lines[start:stop], (first + last) / 2, abs(last - first), is_coloured)


def _is_coloured(frame: Frame, lines: Ints) -> bool:
    """A card may have the sky or a coloured thing beside it, but no target has white in it."""
    is_coloured = frame.line_kinds[lines] == COLOURED
    if is_coloured.all() or not is_coloured.any():
        return bool(is_coloured[0])
    bgr = sample(frame.bgr, frame.projection.pixels_at(frame.ends[lines]))[0]
    is_paper = bgr.min(axis=1) > _DIMMEST_RING
    return bool(np.count_nonzero(is_coloured) > np.count_nonzero(is_paper))


def could_be_token(frame: Frame, mark: Mark) -> bool:
    """Look up and down from a mark, to rule out obstacles and far things that peep past a corner.

    A wide mark with no colour is at best an all-black target, which is worthless.
    """
    if not mark.is_coloured and mark.width_m > _LARGEST_CARD_M:
        return False
    if _is_at_an_edge(frame, mark):
        return False
    pixels = frame.projection.pixels_at(frame.ends[mark.lines], _PROBES_M)
    kinds, bgr = sample(frame.kinds, pixels), sample(frame.bgr, pixels)
    bgr = np.where(kinds[..., None], bgr, bgr[_LEVEL_PROBE])  # what is unseen shows no change
    # An obstacle is one colour from top to bottom.
    fitting = (kinds == WALL).any(axis=0) | (np.ptp(bgr, axis=0).max(axis=1) > LEAST_STEP)
    if mark.is_coloured:
        # From very near, so is a wide ring; but a ring is never in shade.
        very_near = (kinds[_PAST_ANY_CARD] == UNSEEN).all(axis=0)
        bright = bgr[_LEVEL_PROBE].max(axis=1) > _DIMMEST_RING
        fitting |= very_near & bright & (kinds[_LEVEL_PROBE] == COLOURED)
        fitting &= (kinds[_ON_ANY_DISC] != WALL).all(axis=0)
    elif bgr[kinds > WALL, 1].max(initial=0) < _DIMMEST_PAPER:
        return False
    else:
        fitting &= (kinds[_ON_ANY_CARD] != WALL).all(axis=0)
        fitting &= (kinds[_PAST_ANY_CARD] <= WALL).all(axis=0)
    return bool(np.count_nonzero(fitting) >= _LEAST_TOKEN_COLUMNS * len(fitting))


def fit_plane(walls: Points, mark: Mark, camera: complex) -> tuple[complex, complex] | None:
    """Fit a line to nearby hits (total least squares). Return the mark's foot, and the normal."""
    hits = walls[abs(walls - mark.middle) < max(mark.width_m / 2, _LEAST_FIT_RADIUS_M)]
    if len(hits) < _LEAST_FIT_HITS:
        return None
    centroid = complex(hits.sum()) / len(hits)
    offsets = hits - centroid
    # Squaring doubles each offset's angle, so those to either side agree on the line's direction.
    along = cmath.rect(1.0, cmath.phase(offsets @ offsets) / 2)
    normal = along * 1j if ((camera - centroid) / along).imag > 0 else along * -1j
    return centroid + along * ((mark.middle - centroid) / along).real, normal


def _is_at_an_edge(frame: Frame, mark: Mark) -> bool:
    """Where one wall ends before another, the lidar may give a pixel to the wrong one."""
    line = int(mark.lines[len(mark.lines) // 2])
    doubt = round(_EDGE_DOUBT_M / frame.ranges_m[line] / frame.projection.step_rad) + 1
    around_m = frame.ranges_m[max(line - doubt, 0) : line + doubt + 1]
    return not (abs(around_m[1:] - around_m[:-1]) < _JUMP_M).all()


def _split(start: int, stop: int, breaks_after: Mask) -> Iterator[tuple[int, int]]:
    inner = np.flatnonzero(breaks_after[start : stop - 1]) + start + 1
    return pairwise([start, *inner.tolist(), stop])
