"""Runs the rows of the benchmark and prints their tables. Exit status 1 if a target is missed."""

import argparse
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import cv2

from rescue_bringup.commands.options import add_seed
from rescue_core.errors import InputError

from . import (
    faces,
    fake_cues,
    fakes,
    frames,
    letters,
    photos,
    real_letters,
    smileys,
    speed,
    targets,
    walls,
)
from .results import Options, Verdict

ROWS: dict[str, Callable[[Options], list[Verdict]]] = {
    "letters": letters.run,
    "targets": targets.run,
    "fakes": fakes.run,
    "fake-cues": fake_cues.run,
    "faces": faces.run_frames,
    "raised-faces": faces.run_fakes,
    "frames": frames.run,
    "photos": photos.run,
    "real-letters": real_letters.run,
    "speed": speed.run,
    "smileys": smileys.run,
    "walls": walls.run,
    "walls-tilted": partial(walls.run, tilted=True),
    "walls-decoys": walls.run_decoys,
    "photos-2027": partial(photos.run, season=2027),
    "speed-2027": partial(speed.run, season=2027),
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, metavar="SHARED_DIR", help="the reference data")
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=list(ROWS))
    parser.add_argument("--reader", choices=("fomo", "zones"), default="fomo")
    parser.add_argument(
        "--hsu-model", type=Path, metavar="FILE", help="for real-letters, which else trains one"
    )
    parser.add_argument("--face-model", type=Path, metavar="FILE", help="for the rows with faces")
    add_seed(parser, "chooses the faces, the Maze fields and the views")
    arguments = parser.parse_args()
    if not (arguments.shared / "erebus" / "protos").is_dir():
        parser.error(f"{arguments.shared}: holds no erebus/protos")
    cv2.setNumThreads(1)
    models = arguments.hsu_model, arguments.face_model
    options = Options(arguments.shared, arguments.reader, *models, arguments.seed)
    try:
        verdicts = [verdict for name in arguments.rows for verdict in ROWS[name](options)]
    except InputError as error:
        print(error, file=sys.stderr)
        return 2
    print("\n| Test | Measured | Target | Met |\n| --- | --- | --- | --- |")
    print(*verdicts, sep="\n")
    return int(any(verdict.met is False for verdict in verdicts))


if __name__ == "__main__":
    sys.exit(main())
