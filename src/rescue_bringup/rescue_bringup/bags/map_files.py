"""Saves an occupancy grid as the two files that Nav2's map server reads."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from rescue_bringup.outputs import Kind
from rescue_core.files import write_bytes, write_text
from rescue_core.grid import UNKNOWN, Grid

_MARK = "# The occupancy grid of a rescue run"
_IMAGE, _NOTES = "map.pgm", "map.yaml"
MAP_FILES = {
    _IMAGE: Kind("a run's map", f"P5\\s+{_MARK}"),
    _NOTES: Kind("a run's map", _MARK),
}
_OCCUPIED_FROM, _FREE_BELOW = 0.65, 0.196  # the grey of unknown cells lies just above the second
_BLACK, _GREY, _WHITE = 0, 205, 254


def save_map(grid: Grid | None, folder: Path) -> None:
    """Without a grid, an earlier run's files must not pass for this one's."""
    if grid is None or not grid.cells.size:
        for name in MAP_FILES:
            (folder / name).unlink(missing_ok=True)
        return
    pixels, frame = grey_picture(grid), grid.frame
    height, width = pixels.shape
    write_bytes(
        folder / _IMAGE, f"P5\n{_MARK}\n{width} {height}\n255\n".encode() + pixels.tobytes()
    )
    x_m, y_m = frame.first_centre_m - frame.cell_m / 2
    notes = [
        _MARK,
        f"image: {_IMAGE}",
        "mode: trinary",
        f"resolution: {frame.cell_m:.6f}",
        f"origin: [{x_m:.6f}, {y_m:.6f}, 0.0]",
        "negate: 0",
        f"occupied_thresh: {_OCCUPIED_FROM}",
        f"free_thresh: {_FREE_BELOW}",
    ]
    write_text(folder / _NOTES, "\n".join(notes) + "\n")


def grey_picture(grid: Grid) -> NDArray[np.uint8]:
    """Return a pixel for each cell, with the top row first."""
    cells = grid.cells[::-1]
    pixels = np.full(cells.shape, _GREY, np.uint8)
    pixels[cells >= 100 * _OCCUPIED_FROM] = _BLACK
    pixels[(cells != UNKNOWN) & (cells < 100 * _FREE_BELOW)] = _WHITE
    return pixels
