"""Writes frames in the layout that Ultralytics' YOLO trains on, with a sheet to look at."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

import cv2
import numpy as np
import yaml

from rescue_perception.annotate import draw_boxes
from rescue_perception.detection import Image

from .studio import Frame

_FORMAT = 1
SHEET = "contact_sheet.png"
_SHEET_COLUMNS, _SHEET_FRAMES = 8, 48
_CELL_PX, _GAP_PX = 200, 4  # a cell has the area of a square with this side


class YoloFolder:
    """An empty folder that is being filled. `counts` has the boxes of each split and class."""

    def __init__(self, folder: Path, classes: Sequence[str], frames: int) -> None:
        self._folder, self._classes = folder, list(classes)
        self._shown = set(np.linspace(0, frames - 1, _SHEET_FRAMES).round().tolist())
        self._cells: list[Image] = []
        self.frames: Counter[str] = Counter()
        self.counts: Counter[tuple[str, str]] = Counter()

    def add(self, split: str, name: str, frame: Frame) -> None:
        height_px, width_px = frame.bgr.shape[:2]
        lines = (
            f"{self._classes.index(label)} {box.x_px / width_px:.6f} {box.y_px / height_px:.6f} "
            f"{box.width_px / width_px:.6f} {box.height_px / height_px:.6f}\n"
            for label, box in frame.labels
        )
        self._write(f"images/{split}/{name}.png", _png(frame.bgr))
        self._write(f"labels/{split}/{name}.txt", "".join(lines).encode())
        if self.frames.total() in self._shown:
            self._cells.append(_cell(frame))
        self.frames[split] += 1
        self.counts.update((split, label.name) for label in frame.labels)

    def finish(self, about: Mapping[str, object]) -> None:
        """With no `path` in data.yaml, the folder can be moved."""
        document = {
            "train": "images/train",
            "val": "images/val" if self.frames["val"] else "images/train",
            "nc": len(self._classes),
            "names": dict(enumerate(self._classes)),
            "rescue": {"format": _FORMAT, **about},
        }
        self._write("data.yaml", yaml.safe_dump(document, sort_keys=False).encode())
        columns = min(_SHEET_COLUMNS, len(self._cells))
        height_px, width_px = np.max([cell.shape[:2] for cell in self._cells], axis=0) + _GAP_PX
        rows = math.ceil(len(self._cells) / columns)
        sheet = np.full((rows * height_px, columns * width_px, 3), 255, np.uint8)
        for number, cell in enumerate(self._cells):
            top, left = np.multiply(divmod(number, columns), (height_px, width_px))
            sheet[top : top + cell.shape[0], left : left + cell.shape[1]] = cell
        self._write(SHEET, _png(sheet))

    def _write(self, name: str, content: bytes) -> None:
        path = self._folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)


def _cell(frame: Frame) -> Image:
    zoom = _CELL_PX / math.sqrt(math.prod(frame.bgr.shape[:2]))
    method = cv2.INTER_NEAREST if zoom > 1 else cv2.INTER_AREA
    picture = cv2.resize(frame.bgr, None, fx=zoom, fy=zoom, interpolation=method)
    boxes = ((box.scaled(zoom), name, not name.startswith("fake_")) for name, box in frame.labels)
    return draw_boxes(picture, boxes)


def _png(bgr: Image) -> bytes:
    return cv2.imencode(".png", bgr)[1].tobytes()
