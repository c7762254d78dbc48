"""`rescue train`: train a model of letters or faces."""

import argparse
import sys
import time
import unicodedata
from importlib.util import find_spec
from pathlib import Path

from rescue_bringup import outputs
from rescue_bringup.seasons import FIRST_SEASON, season_text
from rescue_core.errors import InputError

from . import options

MOST_LETTERS = 36
LEAST_STEPS, MOST_STEPS = 20, 200_000

_LETTERS = "ΦΨΩ"
_FONT_MODULES = ("fontpkg_arimo", "fontpkg_noto_serif", "fontpkg_roboto", "matplotlib")
_TRAINING_MODULES = ("torch", "onnx", "fontTools", *_FONT_MODULES)


def add_parser(subparsers: options.Subparsers) -> None:
    about = "train a model of letters or faces on synthetic images, and on your own photos"
    parser = options.add_command(subparsers, "train", about, run)
    add = parser.add_argument
    add("--league", required=True, choices=("simulation", "maze"))
    add("--out", required=True, type=Path, metavar="FILE", help="the ONNX file")
    options.add_season(parser)
    add("--letters", help="any characters; by default 2026's three")
    about = "Erebus 27's game/protos folder, or its three pictures of faces"
    add("--textures", type=Path, nargs="+", metavar="PATH", help=about)
    add(
        "--images",
        type=Path,
        metavar="DIR",
        help="your photos, in one folder for each sign and one named none",
    )
    options.add_seed(parser, "fixes the images and the training")
    steps = options.whole_number(LEAST_STEPS, MOST_STEPS)
    add("--steps", type=steps, metavar="N", help="to train for longer or shorter")


def run(arguments: argparse.Namespace) -> int:
    """Check everything that can be checked, then train."""
    from rescue_perception.leagues import SEASONS

    season = arguments.season or FIRST_SEASON
    has_faces = SEASONS[season][arguments.league].has_faces
    if has_faces and arguments.letters is not None:
        raise InputError(f"--letters: the {season} season has faces, and no letters")
    if arguments.textures and not (has_faces and arguments.league == "simulation"):
        raise InputError("--textures: only for --league simulation --season 2027")
    letters = _checked_letters(_LETTERS if arguments.letters is None else arguments.letters)
    outputs.check_output(arguments.out, outputs.MODEL, options.inputs_of(arguments))
    if missing := [name for name in _TRAINING_MODULES if find_spec(name) is None]:
        advice = 'install the extra, as in `pip install -e ".[train]"`'
        print(f"rescue: training needs {', '.join(missing)}; {advice}", file=sys.stderr)
        return 1

    import cv2

    from rescue_core.files import write_bytes
    from rescue_perception.detection import MOODS
    from rescue_perception.training.photos import PhotoSamples
    from rescue_perception.training.textures import read_textures
    from rescue_perception.training.train import train, train_faces

    cv2.setNumThreads(1)  # threads only slow down images this small
    started_s, photos = time.monotonic(), None
    textures = read_textures(arguments.textures) if arguments.textures else []
    if arguments.images:
        photos = PhotoSamples(arguments.images, MOODS if has_faces else letters, arguments.seed)
        for notice in [*photos.notices, f"using {len(photos)} photos"]:
            print(f"rescue: {notice}", file=sys.stderr)
    print(f"season {season_text(season)}")
    if has_faces:
        model = train_faces(arguments.league, arguments.seed, arguments.steps, photos, textures)
    else:
        model = train(arguments.league, letters, arguments.seed, arguments.steps, photos)
    write_bytes(arguments.out, model)
    minutes, cpu_minutes = (time.monotonic() - started_s) / 60, time.process_time() / 60
    print(f"{arguments.out}: {len(model) // 1000} kB in {minutes:.1f} min ({cpu_minutes:.1f} CPU)")
    return 0


def _checked_letters(text: str) -> str:
    """Accept `H, S, U` too, and the ohm sign that some keyboards give for omega."""
    typed = unicodedata.normalize("NFC", text)
    letters = "".join(dict.fromkeys(c for c in typed if c != "," and not c.isspace()))
    if not 1 <= len(letters) <= MOST_LETTERS:
        raise InputError(f"--letters: give from 1 to {MOST_LETTERS} characters, such as HSU")
    return letters
