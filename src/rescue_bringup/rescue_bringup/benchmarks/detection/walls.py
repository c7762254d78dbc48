"""Signs on the walls of generated Maze fields, through the simulated robot's own camera."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from random import Random

from rescue_bringup.paths import config_dir
from rescue_bringup.seasons import MAZE_ROBOTS
from rescue_core.maze.robot import MazeRobot
from rescue_core.maze.robot_file import load_maze_robot
from rescue_core.maze.views import FAKE, UNREAD
from rescue_perception.detection import Image
from rescue_perception.detector import Detector
from rescue_perception.maze.victims import read_victims
from rescue_planner.maze.victim_tracks import WORTH_A_SIGNAL
from rescue_sim.engine.pose import Pose
from rescue_sim.maze.conditions import Conditions
from rescue_sim.maze.field import Sign
from rescue_sim.maze.generator import generate
from rescue_sim.maze.glyphs import FAKE_FACES, FAKE_LETTERS
from rescue_sim.maze.match import MazeMatch
from rescue_sim.maze.prints import RING_COLOURS
from rescue_sim.maze.seasons import SEASONS, Season

from .results import Options, Verdict, rate

_FIELDS, _SIZE_TILES = 25, (5, 5)
_PASSING_M = (-0.02, 0.0, 0.02)  # where the frames are taken, along the wall from the sign
_OFF_CENTRE_M, _ASKEW_RAD = 0.012, 0.08
_MOST_PITCH_DEG, _MOST_ROLL_DEG = 10.0, 90.0
_PLAIN_TARGET_SHARE = 0.1
_GLANCES_A_TILE, _ASTRAY_M = 4, 0.04


def run(options: Options, tilted: bool = False) -> list[Verdict]:
    verdicts: list[Verdict] = []
    for year in SEASONS:
        detector = Detector("maze", season=year)
        for rough in (False, True):
            answers: Counter[tuple[str, str]] = Counter()
            for sign, frames in passes(year, rough, tilted, options.seed):
                kits = verdict_on(frames, detector)
                answer = "none" if kits is None else "right" if kits == sign.kits else "wrong"
                answers["decoy" if sign.kits is None else sign.kind, answer] += 1
            title = f"{year}{', rough' * rough}{', tilted camera' * tilted}"
            verdicts += _verdicts(title, answers)
    return verdicts


def _verdicts(title: str, answers: Counter[tuple[str, str]]) -> Iterator[Verdict]:
    for kind in sorted({kind for kind, _ in answers}):
        right, wrong, none = (answers[kind, answer] for answer in ("right", "wrong", "none"))
        if kind == "decoy":
            yield rate(f"{title}: a decoy taken for a victim", wrong, wrong + none)
        else:
            yield rate(f"{title}: {kind}s right", right, right + wrong + none)
            yield rate("The same: a wrong status", wrong, right + wrong + none)


def verdict_on(frames: list[Image], detector: Detector) -> int | None:
    """Return the kits that the frames vote for, as the mission counts votes; None for no victim."""
    votes = dict.fromkeys((0, 1, 2, FAKE, UNREAD), 0.0)
    for frame in frames:
        for view in read_victims(detector, frame):
            votes[view.kits] += view.confidence
    is_victim = sum(votes[kits] for kits in range(3)) > max(votes[FAKE], WORTH_A_SIGNAL)
    return max(range(3), key=votes.__getitem__) if is_victim else None


def run_decoys(options: Options) -> list[Verdict]:
    """Look every way in fields that hold only decoys, so that each victim read is false."""
    verdicts = []
    for year, rough in product(SEASONS, (False, True)):
        detector, false, frames = Detector("maze", season=year), 0, 0
        for frame in _glances(year, rough, options.seed):
            false += any(view.kits >= 0 for view in read_victims(detector, frame))
            frames += 1
        title = f"{year}{', rough' * rough}: a false victim in a frame taken any way"
        verdicts.append(rate(title, false, frames))
    return verdicts


def passes(year: int, rough: bool, tilted: bool, seed: int) -> Iterator[tuple[Sign, list[Image]]]:
    """Photograph each sign from near the middle of the passage."""
    random = Random(f"walls {year} {rough} {seed}")
    for _ in range(_FIELDS):
        match = _gallery(SEASONS[year], rough, tilted, random)
        for sign in match.field.signs:
            yield sign, list(_passing(match, sign, random))


def _glances(year: int, rough: bool, seed: int) -> Iterator[Image]:
    random = Random(f"decoys {year} {rough} {seed}")
    for _ in range(_FIELDS):
        match = _gallery(SEASONS[year], rough, False, random, with_victims=False)
        for sign in match.field.signs * _GLANCES_A_TILE:
            x_m, y_m = (at + random.uniform(-_ASTRAY_M, _ASTRAY_M) for at in sign.tile.centre_m)
            match.pose = Pose.on_floor(x_m, y_m, random.uniform(0, math.tau), sign.tile.height_m)
            yield match.image(0)


def _gallery(
    season: Season, rough: bool, tilted: bool, random: Random, with_victims: bool = True
) -> MazeMatch:
    """Generate a field, and hang a sign in each level tile that has a wall and no obstacle."""
    robot = load_maze_robot(config_dir() / "robots" / MAZE_ROBOTS[season.year])
    seed = random.getrandbits(30)
    field = Conditions(seed, rough).build(generate(seed, _SIZE_TILES, season))
    signs = [
        Sign(tile, random.choice(tile.walls), _symbol(season, random), season)
        for tile in field.tiles.values()
        if tile.walls and not (tile.slope_kind or tile.obstacle)
    ]
    field = replace(field, signs=tuple(sign for sign in signs if with_victims or sign.kits is None))
    return MazeMatch(field, _tilted(robot, random) if tilted else robot, seed, rough)


def _symbol(season: Season, random: Random) -> str:
    if random.random() < 0.5:
        if random.random() < _PLAIN_TARGET_SHARE:
            return "YYYYY"
        return "".join(random.choices(list(RING_COLOURS), k=5))
    decoys = random.choice([FAKE_LETTERS, FAKE_FACES]) if season.victims_are_faces else FAKE_LETTERS
    return random.choice(list(season.victim_kits) if random.random() < 0.5 else decoys)


def _tilted(robot: MazeRobot, random: Random) -> MazeRobot:
    """Pitch and roll the camera, and move it up or down so that it aims at the same height."""
    camera = robot.cameras[0]
    pitch_deg, roll_deg = (
        random.uniform(-most, most) for most in (_MOST_PITCH_DEG, _MOST_ROLL_DEG)
    )
    z_m = camera.z_m + 0.1 * math.tan(math.radians(pitch_deg))
    return replace(
        robot, cameras=(replace(camera, pitch_deg=pitch_deg, roll_deg=roll_deg, z_m=z_m),)
    )


def _passing(match: MazeMatch, sign: Sign, random: Random) -> Iterator[Image]:
    outward = complex(*sign.side.outward)
    centre_m = complex(*sign.tile.centre_m)
    along_m = ((complex(*match.scenery.sign_positions_m[sign][:2]) - centre_m) / outward).imag
    aside_m = random.uniform(-_OFF_CENTRE_M, _OFF_CENTRE_M)
    yaw_rad = sign.side.yaw_rad - math.radians(match.robot.cameras[0].yaw_deg)
    yaw_rad += random.uniform(-_ASKEW_RAD, _ASKEW_RAD)
    for passed_m in _PASSING_M:
        at_m = centre_m + outward * complex(aside_m, along_m + passed_m)
        match.pose = Pose.on_floor(at_m.real, at_m.imag, yaw_rad, sign.tile.height_m)
        yield match.image(0)
