"""Lets every pixel of a fitted disc vote on the colour of its ring."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rescue_perception.detection import Box
from rescue_perception.targets.blobs import Floats, sample
from rescue_perception.targets.disc import radii
from rescue_perception.targets.palette import RINGS, UNSEEN, WALL, Colours

_SURROUND = 1.2  # in radii: the wall round the disc votes as a sixth ring
_VOTING_PX = 36  # a larger disc is sampled more thinly
_QUORUM = 3.0  # votes that a ring needs to count in full
_SHARPNESS = 9.0  # the log-odds for a colour that wins all of a wide ring's votes
_WIDE_RING_PX = 1.8


@dataclass(frozen=True, eq=False)
class Tally:
    """The count of the pixels' votes on the colour of each ring."""

    shares: Floats  # a row a ring, outermost first: the share of its votes for each colour
    quorum: Floats  # from 0 for an unseen ring to 1
    surround: Floats  # the same round the disc, with a last entry for the wall
    box: Box
    seen: float  # the share of the disc that is in view

    @property
    def winners(self) -> NDArray[np.intp]:
        return self.shares.argmax(axis=1)

    @property
    def purity(self) -> float:
        """The winners' mean share of the votes."""
        return float(self.shares.max(axis=1) @ self.quorum / (self.quorum.sum() + 1e-9))

    @property
    def boundaries(self) -> int:
        """How often the colour changes from one seen ring to the next."""
        return int(np.count_nonzero(np.diff(self.winners[self.quorum > 0.3])))

    def chances(self, blur_px: float) -> Floats:
        """Each ring's probability of each colour. Narrow rings mix, so they say less."""
        ring_px = min(self.box.width_px, self.box.height_px) / (2 * RINGS * blur_px)
        odds = np.exp(self.shares * _SHARPNESS * min(ring_px / _WIDE_RING_PX, 1.0))
        return odds / odds.sum(axis=1, keepdims=True)


def count_votes(colours: Colours, to_disc: Floats, box: Box) -> Tally:
    step = math.ceil(math.sqrt(box.width_px * box.height_px) / _VOTING_PX)
    width, height = (round(side * _SURROUND) + step for side in (box.width_px, box.height_px))
    left, top = round(box.x_px - width / 2), round(box.y_px - height / 2)
    area = sample(colours.labels, left, top, width, height, step)
    rows, columns = np.indices(area.shape).reshape(2, -1) * step + [[top], [left]]
    centres = np.array([columns + 0.5, rows + 0.5, np.ones(area.size)])
    place = (RINGS * radii(to_disc, centres)).astype(np.float32)  # rounded before any comparison
    in_view, on_disc = area.ravel() != UNSEEN, place < RINGS
    seen = float(np.count_nonzero(in_view & on_disc) / (np.count_nonzero(on_disc) + 1e-9))

    voters = np.flatnonzero(in_view & (place < RINGS + 1))
    place = np.maximum(place[voters], 0.5)
    ballots = np.zeros((RINGS + 1, len(voters)), np.float32)
    # A pixel in the middle of its ring is the least likely to be a mixture of two.
    weights = (np.sin(math.pi * place) ** 2) ** 2
    ballots[place.astype(np.intp), np.arange(len(voters))] = weights
    codes = colours.codes[rows[voters], columns[voters]]
    votes = colours.votes.take(codes, axis=0)
    if colours.disc_votes is not None:
        votes = np.where(place[:, None] < RINGS, colours.disc_votes.take(codes, axis=0), votes)
    counts = (ballots @ votes)[::-1]
    turnout = counts.sum(axis=1).astype(np.float64)
    shares = counts / (turnout[:, None] + 0.1)
    return Tally(shares[1:, :WALL], np.minimum(turnout[1:] / _QUORUM, 1.0), shares[0], box, seen)
