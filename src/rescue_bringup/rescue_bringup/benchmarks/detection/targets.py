"""Every combination of five rings, drawn by our simulator, and the targets of real worlds."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path

import numpy as np

from rescue_perception.detection import NONE, Image
from rescue_perception.detector import Detector
from rescue_sim.erebus.sensors import SensorRig
from rescue_sim.erebus.worlds.loader import load_world
from rescue_sim.erebus.worlds.model import RING_VALUES, TARGET_CODES, Sign

from .booth import CAMERAS, DESIGN, Framing, facing, photograph
from .results import NOTHING, Confusion, Options, Verdict, rate

_FAKE = "fake"
_CAMERA = CAMERAS[2]
_RANGE_M = 0.05  # from the middle of a tile
_SLANTS_RAD = (-0.4, 0.0, 0.4)


@dataclass
class Readings:
    types: Confusion = field(default_factory=Confusion)
    right_rings: int = 0
    wrong_valid_type: int = 0


def run(options: Options) -> list[Verdict]:
    signs = all_targets()
    main = measure(photograph(options.shared, signs, Framing(20, 60), seed=0))
    main.types.show("Targets, all ring combinations, 20 pixels or more")
    total = main.types.total
    verdicts = [
        rate("Targets, 20 pixels or more: all rings right", main.right_rings, total, least=0.995),
        rate("The same: a wrong valid type", main.wrong_valid_type, total, most=0.001),
    ]
    others = [
        ("10 to 20 pixels", photograph(options.shared, signs[::7], Framing(10, 20), 1), 0),
        ("cut by the frame", photograph(options.shared, signs[::7], Framing(20, 60, True), 2), 0),
        ("on the match worlds' curved walls", on_curved_walls(options.shared), 20),
    ]
    for name, views, least_px in others:
        readings = measure(views, least_px)
        total = readings.types.total
        verdicts.append(rate(f"Targets {name}: all rings right", readings.right_rings, total))
        verdicts.append(rate("The same: a wrong valid type", readings.wrong_valid_type, total))
    return verdicts


def all_targets() -> list[Sign]:
    names = map("".join, product(RING_VALUES, repeat=5))
    return [Sign(rings, "target", rings, "", 0, (0, 0, 0), np.eye(3)) for rings in names]


def on_curved_walls(shared: Path) -> Iterator[tuple[Sign, Image]]:
    """Look at each target that faces neither along the rows nor along the columns."""
    for path in sorted((shared / "erebus" / "worlds").glob("match_*.wbt")):
        world = load_world(path)
        rig = SensorRig(world, DESIGN)
        for sign in (*world.tokens, *world.fakes):
            if sign.kind == "target" and abs(math.prod(sign.normal_xz)) > 0.1:
                for slant_rad in _SLANTS_RAD:
                    yield sign, rig.image(_CAMERA, facing(sign, _RANGE_M, slant_rad, 0.0))[..., :3]


def measure(views: Iterable[tuple[Sign, Image]], least_px: float = 0.0) -> Readings:
    """Detections under `least_px` high are ignored, as a world holds other signs further off."""
    detector, readings = Detector("simulation"), Readings()
    for sign, image in views:
        truth = TARGET_CODES.get(sum(RING_VALUES[ring] for ring in sign.symbol), _FAKE)
        found = [token for token in detector.detect(image) if token.size_px[1] >= least_px]
        types = [
            max(t.probabilities, key=t.probabilities.__getitem__).replace(NONE, _FAKE)
            for t in found
        ]
        readings.types.add(truth, "+".join(types) or NOTHING)
        readings.right_rings += [token.label for token in found] == [sign.symbol]
        readings.wrong_valid_type += any(name not in (truth, _FAKE) for name in types)
    return readings
