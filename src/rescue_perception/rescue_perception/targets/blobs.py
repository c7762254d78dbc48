"""Samples the rim, the inner edges and the pixels of an outline that may be a target."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from rescue_perception.detection import Mask
from rescue_perception.targets.outlines import Outline, may_be_a_disc
from rescue_perception.targets.palette import BLACK, UNSEEN, WALL, Colours

Floats = NDArray[np.float64]
Labels = NDArray[np.uint8]

_WORKING_PX = 48  # a larger blob is sampled at every second pixel, or third, and so on
_MOST_PIXELS = 300
_LEAST_FILL = 0.7  # of a blob's hull, in ring colours
_LEAST_GLARED_FILL = 0.5  # glare turns a black ring grey, and so it passes for wall
_LEAST_RIM_POINTS = 12
_LEAST_ARCS = 0.15  # of the rim, once its straight sides are gone
_STRAIGHT_SIDE = 0.5  # a side longer than this share of the blob's height is no part of a circle


@dataclass(frozen=True, eq=False)
class Blob:
    """Points are columns of x, y and 1."""

    rim: Floats  # between the blob and the wall, where the frame does not cut it
    inner_edges: Floats  # between differing pixels
    pixels: Floats  # an even sample of the blob's pixels
    colours: Labels  # and their labels
    hull: NDArray[Any]  # as OpenCV gives a contour
    pixel_px: int  # the spacing of the pixels that were sampled
    cut: bool


def find_blobs(colours: Colours, outlines: list[Outline]) -> Iterator[Blob]:
    """Yield the outlines that are well filled with ring colours."""
    labels = colours.labels
    taken = np.zeros(labels.shape, np.uint8)
    for outline in outlines:
        hull, (left, top, width, height) = outline.hull, outline.rectangle
        if taken[top + height // 2, left + width // 2]:
            continue  # the middle of a target whose outer ring is broken
        if not may_be_a_disc(outline, colours):
            continue
        step = math.ceil(math.sqrt(width * height) / _WORKING_PX)
        origin = np.array([left - step, top - step])
        area = sample(labels, left - step, top - step, width + 3 * step, height + 3 * step, step)
        inside = np.zeros(area.shape, np.uint8)
        cv2.fillConvexPoly(inside, np.rint((hull - origin) / step).astype(np.int32), 1)
        region = inside.view(np.bool_) & (area != UNSEEN)
        coloured = region & (area < WALL)
        may_glare = colours.disc_votes is not None and _is_mostly_bright(area[coloured])
        least_fill = _LEAST_GLARED_FILL if may_glare else _LEAST_FILL
        if np.count_nonzero(coloured) <= least_fill * np.count_nonzero(region):
            continue
        to_image = np.array([[step, 0, origin[0] + 0.5], [0, step, origin[1] + 0.5], [0, 0, 1]])
        rim, inner, cut = _edges(area, region)
        if rim.shape[1] >= _LEAST_RIM_POINTS:
            cv2.fillConvexPoly(taken, hull, 1)
            gap = math.ceil(math.sqrt(np.count_nonzero(coloured) / _MOST_PIXELS))
            rows, columns = (gap * at for at in np.nonzero(coloured[::gap, ::gap]))
            pixels = to_image @ [columns, rows, np.ones(len(rows))]
            yield Blob(
                to_image @ rim, to_image @ inner, pixels, area[rows, columns], hull, step, cut
            )


def without_straight_sides(blob: Blob) -> Blob | None:
    """Return the blob with only the curved parts of its rim, if it has both kinds."""
    corners = cv2.approxPolyDP(blob.hull, 0.8 * blob.pixel_px, closed=True)[:, 0] + 0.5
    height_px = np.ptp(corners[:, 1])
    curved = np.ones(blob.rim.shape[1], np.bool_)
    for start, end in zip(corners, np.roll(corners, 1, axis=0), strict=True):
        across, down = (end - start).tolist()
        if abs(down) > _STRAIGHT_SIDE * height_px:
            offsets_px = np.array([down, -across]) @ (blob.rim[:2] - start[:, None])
            curved &= np.abs(offsets_px) > 1.5 * blob.pixel_px * math.hypot(across, down)
    if not max(_LEAST_RIM_POINTS, _LEAST_ARCS * len(curved)) <= curved.sum() < len(curved):
        return None
    return replace(blob, rim=blob.rim[:, curved], cut=True)


def sample(labels: Labels, left: int, top: int, width: int, height: int, step: int) -> Labels:
    """Return every `step`-th label of a rectangle, and UNSEEN where it leaves the image."""
    to_image = np.array([[step, 0, left], [0, step, top]], np.float64)
    size = max(width // step, 1), max(height // step, 1)
    flags = cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP
    area = cv2.warpAffine(labels, to_image, size, flags=flags, borderValue=[UNSEEN])
    return np.asarray(area, np.uint8)


def _is_mostly_bright(labels: Labels) -> bool:
    return bool(2 * np.count_nonzero(labels == BLACK) < labels.size)


def _edges(area: Labels, region: Mask) -> tuple[Floats, Floats, bool]:
    """Return the rim's points, the inner edges' points, and whether the frame cuts the region."""
    outside = UNSEEN + 1
    marked = np.where(region | (area == UNSEEN), area, outside).ravel()
    columns = area.shape[1]
    points, lows, highs = [], [], []
    for gap, half_x, half_y in ((1, 0.5, 0.0), (columns, 0.0, 0.5)):
        at = np.flatnonzero(marked[gap:] != marked[:-gap])
        points.append([at % columns + half_x, at // columns + half_y, np.ones(len(at))])
        lows.append(np.minimum(marked[at], marked[at + gap]))
        highs.append(np.maximum(marked[at], marked[at + gap]))
    found, low, high = np.hstack(points), np.concatenate(lows), np.concatenate(highs)
    rim = (high == outside) & (low != UNSEEN)
    return found[:, rim], found[:, high < UNSEEN], bool((high == UNSEEN).any())
