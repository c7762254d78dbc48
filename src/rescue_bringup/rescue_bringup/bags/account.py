"""What a bag tells of a run when there is no ground truth."""

import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from rescue_bringup.story.maze import MazeWitness
from rescue_bringup.story.model import Story
from rescue_bringup.story.simulation import SimulationWitness
from rescue_bringup.story.witness import Witness
from rescue_core.errors import InputError
from rescue_core.ros import topics
from rescue_core.ros.lockstep import Tick

from .reader import Bag
from .replay import recorded_robot
from .wiring import MAZE, SIMULATION, public_name

_WITNESSES: dict[str, Callable[[Path], Witness]] = {
    SIMULATION: SimulationWitness,
    MAZE: MazeWitness,
}


class Account(NamedTuple):
    """Times count from the bag's first whole second."""

    title: str
    facts: dict[str, str]
    scores: list[tuple[float, float]]  # each change that the referee told of, with its time
    story: Story


def account_of(bag: Bag) -> Account:
    with tempfile.TemporaryDirectory() as scratch:
        witness = _WITNESSES[bag.league](recorded_robot(bag, Path(scratch)))
    if not bag.has(witness.POSES):
        hint = "`rescue replay BAG --record DIR` makes a bag that has it"
        raise InputError(f"{bag.path}: the report needs {public_name(witness.POSES)}; {hint}")
    scores: list[tuple[float, float]] = []
    status = zero_ms = None
    with bag.faults_explained():
        for stamp_ms, raw in bag.ticks([witness.POSES], [*witness.topics, topics.STATUS]):
            if zero_ms is None and witness.POSES in raw:
                zero_ms = stamp_ms - stamp_ms % 1000
            messages = {topic.name: bag.read(topic, data) for topic, data in raw.items()}
            tick = Tick(0 if zero_ms is None else stamp_ms - zero_ms, messages)
            witness.see(tick)
            status = messages.get(topics.STATUS.name, status)
            if status and (not scores or scores[-1][1] != status.score):
                scores.append((tick.time_s, status.score))
        story = witness.story()

    facts = {"Recorded": f"{story.poses[-1, 0]:.1f} s" + ", cut short" * bag.is_cut_short}
    if bag.setup:
        planner = bag.setup.parameters.get("maze_planner" if bag.league == MAZE else "planner", {})
        facts |= {"Robot": bag.setup.robot_name, "Strategy": str(planner.get("strategy"))}
    if status:
        facts["Last score heard, before the bonuses"] = f"{status.score:.2f}"
        facts["Lacks of progress"] = str(status.lacks_of_progress)
    return Account("/".join(bag.path.resolve().parts[-2:]), facts, scores, story)
