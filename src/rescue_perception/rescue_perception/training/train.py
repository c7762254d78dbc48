"""Draws the samples, trains the networks, and returns the ONNX file's content."""

import base64

from tqdm import trange

from rescue_perception.letters.window import MODEL_FORMAT, SCOUT_ENTRY
from rescue_perception.training import network
from rescue_perception.training.dataset import Dataset
from rescue_perception.training.photos import PhotoSamples
from rescue_perception.training.samples import SyntheticSamples
from rescue_perception.training.styles import STYLES

_SAMPLES_PER_STEP = 20  # so each is seen about six times, in four turns
_MOST_PHOTO_SHARE = 0.25
_MOST_SAMPLES_PER_PHOTO = 400


def train(
    league: str, letters: str, seed: int, steps: int | None, photos: PhotoSamples | None
) -> bytes:
    synthetic = SyntheticSamples(letters, STYLES[league], seed)
    steps = steps or STYLES[league].steps
    count = steps * _SAMPLES_PER_STEP
    from_photos = min(_MOST_PHOTO_SHARE * count, _MOST_SAMPLES_PER_PHOTO * len(photos or ()))
    drawing = trange(count, desc="Drawing", unit="image", disable=None)
    samples = (photos.draw() if photos and n < from_photos else synthetic.draw() for n in drawing)
    designs = [network.READER, network.SCOUT] if STYLES[league].has_scout else [network.READER]
    reader, *scouts = network.fit(designs, Dataset(samples, count), len(letters) + 1, steps, seed)
    about = {"format": MODEL_FORMAT, "letters": letters, "league": league}
    about |= {"seed": str(seed), "steps": str(steps)}
    for scout in scouts:
        about[SCOUT_ENTRY] = base64.b64encode(network.export(scout, {})).decode()
    return network.export(reader, about)
