"""Importing this does the part of a match's start that is the same in every match.

A bench does it once, in the process from which it forks its matches. Nothing here may start DDS or
OpenCV's threads, because they do not survive a fork.
"""

import gc
from contextlib import suppress
from importlib import import_module

import cv2
import numpy as np

from rescue_perception.targets import palette
from rescue_sim.engine.pose import Pose
from rescue_sim.engine.raster import Lens
from rescue_sim.engine.scene import Material, Patch, Scene
from rescue_sim.erebus.conditions import EREBUS
from rescue_sim.erebus.lighting import erebus_light

_MODULES = ("leagues", "matches.batch", "controller.play", "erebus.compose")


def _preload() -> None:
    cv2.setNumThreads(1)  # each match has one core anyway
    for name in _MODULES:
        with suppress(ImportError):  # a team's own controller needs no ROS
            import_module(f"rescue_bringup.evaluation.{name}")
    for colours in (palette.SIMULATION, palette.MAZE):  # each makes its table at the first call
        colours.classify(np.zeros((8, 8, 3), np.uint8))
    # Numba loads its compiled code at the first call.
    scene = Scene([Patch(np.eye(3)[None], Material())], erebus_light(EREBUS))
    pose = Pose.on_floor(0.0, 0.0, 0.0)
    scene.photograph(pose, Lens(1, 1, 1.0, 0.01))
    scene.ranges(pose, np.eye(3), 0.0, 1.0)
    gc.freeze()  # or each match's collector would walk, and so copy, all of this


_preload()
