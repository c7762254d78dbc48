"""Reads a target: find a blob, fit the disc, let its pixels vote, and add the rings up."""

import math
from dataclasses import dataclass
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from rescue_perception.detection import NONE, Box, Detection, Image, Mask
from rescue_perception.targets import disc
from rescue_perception.targets.blobs import Blob, Floats, Labels, find_blobs
from rescue_perception.targets.disc import RINGS
from rescue_perception.targets.palette import BLACK, RING_COLOURS, UNSEEN, WALL, Palette
from rescue_perception.targets.votes import Tally, count_votes

_LOWEST_SUM = -10
_LEAST_SEEN, _WHOLE = 0.4, 0.99
_LEAST_PURITY = 0.62
_RIM_SLACK_RADII, _RIM_SLACK_PX = 0.035, 0.65
_ROUND_ENOUGH = 0.85  # the share of a plain disc's rim that must lie on the circle
_CREDIT_PER_BOUNDARY = 0.1  # each boundary between colours excuses this much of the rim
_SURE_ENOUGH = 0.85  # a fit so good that no other need be tried
_RIVALRY = 20  # a fit's weight is its quality to this power


@dataclass(frozen=True)
class _Fit:
    tally: Tally
    quality: float  # how well five plain rings explain the pixels, from 0 to 1


class TargetReader:
    def __init__(self, palette: Palette, types: dict[int, str], smallest_px: float) -> None:
        self._palette, self._types, self._smallest_px = palette, types, smallest_px

    def find(self, bgr: Image, valid: Mask | None = None, blur_px: float = 1.0) -> list[Detection]:
        """Return every target, scoring or not. `blur_px` is the size of a camera pixel in `bgr`."""
        codes, labels = self._classify(bgr, valid)
        fits: list[_Fit] = []
        # Black can merge with something dark behind it, so doubt leads to a second pass without it.
        for black_too, rings_inside in ((True, [RINGS]), (False, [5, 4, 3, 2])):
            wanted = labels < WALL if black_too else (labels < WALL) & (labels != BLACK)
            for fit in fits:
                if fit.quality > _SURE_ENOUGH:
                    wanted[fit.tally.box.pixels] = False
            for blob in find_blobs(labels, wanted, self._smallest_px):
                tried = [self._best_fit(codes, labels, blob, rings) for rings in rings_inside]
                fits += [fit for fit in tried if fit]
        return [self._detection(rivals, blur_px) for rivals in _grouped(fits)]

    def read(self, bgr: Image, at: Box, valid: Mask | None, blur_px: float) -> Detection | None:
        """Read a disc that is known to be flat-on and to fill the box `at`."""
        codes, labels = self._classify(bgr, valid)
        tally = count_votes(codes, labels, self._palette.votes, disc.filling(at), at)
        if tally.purity < _LEAST_PURITY / math.sqrt(max(blur_px, 1)):
            return None
        return self._detection([_Fit(tally, 1.0)], blur_px)

    def _classify(self, bgr: Image, valid: Mask | None) -> tuple[NDArray[np.uint16], Labels]:
        codes = self._palette.codes(bgr)
        labels = self._palette.labels.take(codes)
        if valid is not None:
            labels[~valid] = UNSEEN
        return codes, labels

    def _best_fit(
        self, codes: NDArray[np.uint16], labels: Labels, blob: Blob, rings_inside: int
    ) -> _Fit | None:
        best = None
        for to_circle in disc.first_guesses(blob.rim, blob.cut):
            to_disc = disc.fit(blob, to_circle, rings_inside)
            fit = self._judge(codes, labels, blob, to_disc, rings_inside)
            if fit and (best is None or fit.quality > best.quality):
                best = fit
            if best and best.quality > _SURE_ENOUGH:
                break
        return best

    def _judge(
        self, codes: NDArray[np.uint16], labels: Labels, blob: Blob, to_disc: Floats, rings: int
    ) -> _Fit | None:
        box = disc.bounds(to_disc, most_px=2 * max(labels.shape))
        if box is None:
            return None
        tally = count_votes(codes, labels, self._palette.votes, to_disc, box)
        winners = tally.winners
        if tally.seen < _LEAST_SEEN or tally.purity < _LEAST_PURITY:
            return None
        if (winners[: RINGS - rings] != BLACK).any():
            return None

        radius_px, blob_radius = math.sqrt(box.width_px * box.height_px) / 2, rings / RINGS
        slack = _RIM_SLACK_RADII * blob_radius + _RIM_SLACK_PX * blob.pixel_px / radius_px
        misses = np.abs(disc.radii(to_disc, blob.rim) - blob_radius)
        roundness = float(np.mean(misses < slack))
        boundaries = np.count_nonzero(np.diff(winners[tally.quorum > 0.3]))
        if roundness < _ROUND_ENOUGH - _CREDIT_PER_BOUNDARY * boundaries:
            return None
        ends_here = 1 - 0.2 * tally.surround[BLACK] - tally.surround[BLACK + 1 :].sum() / 2
        return _Fit(tally, tally.purity * roundness * ends_here)

    def _detection(self, rivals: list[_Fit], blur_px: float) -> Detection:
        """Mix the rival fits of one blob, each as far as it explains the pixels."""
        weights = np.array([fit.quality for fit in rivals]) ** _RIVALRY
        weights /= weights.sum()
        chances = [fit.tally.chances(blur_px) for fit in rivals]
        sums = weights @ np.array([reduce(np.convolve, rings) for rings in chances])
        probabilities = {name: float(sums[n - _LOWEST_SUM]) for n, name in self._types.items()}
        probabilities[NONE] = max(1 - sum(probabilities.values()), 0.0)
        best = int(weights.argmax())
        tally = rivals[best].tally
        label = "".join(RING_COLOURS[colour] for colour in tally.winners)
        confidence = float(weights[best] * chances[best].max(axis=1).prod())
        box, cut = tally.box, tally.seen < _WHOLE
        centre_px, size_px = (box.x_px, box.y_px), (box.width_px, box.height_px)
        return Detection("target", label, confidence, probabilities, centre_px, size_px, cut)


def _grouped(fits: list[_Fit]) -> list[list[_Fit]]:
    """Gather the fits that claim the same pixels."""
    groups: list[list[_Fit]] = []
    for fit in sorted(fits, key=lambda fit: -fit.tally.box.height_px):
        group = next((g for g in groups if fit.tally.box.overlap(g[0].tally.box) > 0.5), None)
        if group is None:
            groups.append([fit])
        else:
            group.append(fit)
    return groups
