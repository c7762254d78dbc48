"""Simulation letters, drawn by our simulator with Erebus's own textures."""

import numpy as np

from rescue_bringup.evaluation.erebus.truth import SYMBOLS
from rescue_perception.detector import Detector
from rescue_sim.erebus.worlds.model import LETTER_CODES, Sign

from .booth import Framing, photograph
from .results import Confusion, Options, Verdict, labels_of, rate

_VIEWS_EACH = 5


def run(options: Options) -> list[Verdict]:
    main = measure(options, Framing(12, 60), views=3000)
    main.show("Simulation letters, whole card in view at 12 pixels or more")
    small = measure(options, Framing(9, 12), views=600)
    cut = measure(options, Framing(12, 60, cut=True), views=600)
    return [
        rate("Simulation letters, 12 pixels or more", main.right, main.total, least=0.995),
        rate("The same, 9 to 12 pixels", small.right, small.total),
        rate("The same, card cut by the frame", cut.right, cut.total),
    ]


def measure(options: Options, framing: Framing, views: int, seed: int = 0) -> Confusion:
    detector, confusion = Detector("simulation", options.reader), Confusion()
    signs = [
        Sign(symbol, "letter", symbol, LETTER_CODES[symbol], 0, (0, 0, 0), np.eye(3))
        for symbol in SYMBOLS
    ] * (views // _VIEWS_EACH // len(SYMBOLS))
    for sign, image in photograph(options.shared, signs, framing, seed, _VIEWS_EACH):
        confusion.add(SYMBOLS[sign.symbol], labels_of(detector.detect(image)))
    return confusion
