"""Everything that decides a match besides its seed, read and checked before play begins."""

import hashlib
import json
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from rescue_bringup.parameters import load_parameters
from rescue_bringup.paths import config_dir
from rescue_core.errors import InputError
from rescue_core.robot_design import RobotDesign, load_design
from rescue_drivers.erebus.requirements import check_drivable
from rescue_sim.erebus.worlds.model import World

from .description import read_world

PACKAGES = ("bringup", "core", "drivers", "mapping", "perception", "planner", "sim")


@dataclass(frozen=True)
class Setup:
    """A world, a robot and its parameters. Equal fingerprints and seeds give equal matches."""

    world: World
    robot_path: Path
    design: RobotDesign
    parameters: dict[str, Any]
    rough: bool
    fingerprint: str


def load_setup(
    world_path: Path | None,
    robot_path: Path | None,
    params_path: Path | None,
    strategy: str | None,
    rough: bool,
) -> Setup:
    """Read the user's files; None stands for the built-in one."""
    world = read_world(world_path or config_dir() / "worlds" / "builtin.wbt")
    if world.missing_presets:
        raise InputError(
            f"{world.path}: cannot be played without the Area 4 preset "
            f"../protos/{world.missing_presets[0]}.proto; put it in Erebus's game/worlds/ folder"
        )
    robot_path = robot_path or config_dir() / "robots" / "erebus.json"
    design = load_design(robot_path)
    check_drivable(design, robot_path)
    parameters = load_parameters(params_path, strategy)
    inputs = [
        [_digest(world.path), _digest(robot_path), _code_digest()],
        [world.path.name, robot_path.name, world.protos, parameters, rough],
    ]
    text = json.dumps(inputs, sort_keys=True, default=str)
    fingerprint = hashlib.sha256(text.encode()).hexdigest()
    return Setup(world, robot_path, design, parameters, rough, fingerprint)


def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


@cache
def _code_digest() -> list[str]:
    """Hash the code and the models, so that an edit to either makes old results stale."""
    specs = (find_spec(f"rescue_{name}") for name in PACKAGES)
    folders = [Path(spec.origin).parent for spec in specs if spec and spec.origin]
    files = (path for folder in folders for path in sorted(folder.rglob("*")))
    return [_digest(path) for path in files if path.suffix in (".py", ".onnx")]
