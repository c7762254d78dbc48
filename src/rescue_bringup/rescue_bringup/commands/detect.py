"""`rescue detect`: find letters, faces and targets in image files."""

import argparse
import json
import sys
from itertools import chain, count
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rescue_bringup.seasons import FIRST_SEASON, season_text
from rescue_core.errors import InputError

from . import options

if TYPE_CHECKING:
    from rescue_perception.detection import Detection


def add_parser(subparsers: options.Subparsers) -> None:
    about = "find letters, faces and targets in images"
    parser = options.add_command(subparsers, "detect", about, run)
    add = parser.add_argument
    add("images", nargs="+", metavar="IMAGE")
    add("--league", required=True, choices=("simulation", "maze"))
    options.add_season(parser)
    add("--model", type=Path, metavar="FILE", help="an ONNX model of letters or faces")
    about = "fomo (the default), zones, yolo, or your own as module:Class"
    add("--reader", default="fomo", metavar="NAME", help=about)
    add("--json", action="store_true", help="print a line of JSON for each image")
    add("--annotate", type=Path, metavar="DIR", help="save annotated copies here")


def run(arguments: argparse.Namespace) -> int:
    """Report on every image that can be read. The status is 2 if any could not."""
    import cv2

    from rescue_core.files import write_bytes
    from rescue_perception.annotate import annotate
    from rescue_perception.detector import Detector
    from rescue_perception.images import read_image

    season = arguments.season or FIRST_SEASON
    detector = Detector(arguments.league, arguments.reader, arguments.model, season)
    status = 0
    for name in arguments.images:
        try:
            bgr = read_image(Path(name))
        except InputError as error:
            print(f"rescue: {error}", file=sys.stderr)
            status = 2
            continue
        found = detector.detect(bgr)
        if arguments.json:
            print(json.dumps({"file": name, "tokens": [_as_json(token) for token in found]}))
        else:
            print(f"{name}: {', '.join(map(_in_words, found)) or 'nothing'}")
        if arguments.annotate:
            _, png = cv2.imencode(".png", annotate(bgr, found))
            write_bytes(_free_name(arguments.annotate, Path(name).stem), png.tobytes())
    if not status and not arguments.json:
        print(f"season {season_text(season)}", file=sys.stderr)  # the report has a line an image
    return status


def _as_json(token: "Detection") -> dict[str, Any]:
    return {
        "kind": token.kind,
        "label": token.label,
        "confidence": round(token.confidence, 4),
        "probabilities": {name: round(p, 4) for name, p in token.probabilities.items()},
        "centre_px": [round(px, 1) for px in token.centre_px],
        "size_px": [round(px, 1) for px in token.size_px],
        "cut": token.cut,
    }


def _in_words(token: "Detection") -> str:
    words = f"{token.kind} {token.label}"
    if token.kind == "target":
        words += f" = {max(token.probabilities, key=token.probabilities.__getitem__)}"
    return f"{words} ({token.confidence:.2f}{', cut' if token.cut else ''})"


def _free_name(folder: Path, stem: str) -> Path:
    """Photos from different folders often share a name, and nothing may be overwritten."""
    numbered = (folder / f"{stem}-{number}.png" for number in count(2))
    return next(path for path in chain([folder / f"{stem}.png"], numbered) if not path.exists())
