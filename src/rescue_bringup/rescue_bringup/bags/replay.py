"""Replay: feeds a bag's sensor messages to today's robot code, and compares what it answers.

The player node stands in for the drivers, and the other nodes are those of a match. For each tick:
1. Skip the tick if the bag lacks a sensor's message, since the nodes would wait for it for ever.
2. Publish the recorded sensor messages.
3. Wait for the robot's answers, as lock-step does in a match.
4. Compare the answers with the recorded ones, and note the first that differs.
"""

import hashlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from rescue_bringup import executables
from rescue_bringup.node_lists.parameters import Parameters, load_maze_parameters, load_parameters
from rescue_bringup.processes.graph import Graph
from rescue_core.erebus import topics
from rescue_core.errors import InputError

from .player import PlayerNode
from .reader import Bag
from .wiring import MAZE, NEWER_INPUTS, Wiring, public_name

_DIGEST_LENGTH = 16


@dataclass
class Outcome:
    """What a replay counted, and where the robot first answered differently."""

    ticks: int = 0
    incomplete_ticks: int = 0  # left out, since a sensor's message is missing
    compared: int = 0  # messages
    differing_ticks: int = 0
    first_difference: str = ""
    digest: str = ""  # of all the answers: two replays that agree have the same


def parameters_for(bag: Bag, params_file: Path | None, strategy: str | None) -> Parameters:
    load = load_maze_parameters if bag.league == MAZE else load_parameters
    parameters = load(params_file, strategy, bag.setup.parameters if bag.setup else None)
    for values in parameters.values():
        if "run_folder" in values:  # or a replay would resume, and overwrite, a real saved run
            values["run_folder"] = ""
    return parameters


def check_inputs(bag: Bag, wiring: Wiring) -> None:
    needed = [topic for topic in wiring.inputs if topic not in NEWER_INPUTS]
    if bag.league != MAZE and next(bag.ticks(needed[:1], []))[0] > topics.MAP_PERIOD_MS:
        needed.append(topics.START)  # the robot had left it before the recording began
    if missing := [public_name(topic) for topic in needed if not bag.has(topic)]:
        raise InputError(f"{bag.path}: lacks {', '.join(missing)}, which this robot needs")


def replay(
    bag: Bag, wiring: Wiring, graph: Graph, wait_for: Callable[[int], None] | None = None
) -> Outcome:
    """`wait_for` gets each stamp, in ms, before its tick is played."""
    player = graph.start(PlayerNode, bag, wiring)
    for reference in executables.ROBOT_NODES[wiring.league].values():
        graph.start(executables.load(reference))
    graph.connect()
    outcome, digest = Outcome(), hashlib.sha256()
    others = [*chain(*wiring.pictures), *wiring.answers, *wiring.reports, *wiring.extras]
    needed = [topic for topic in wiring.inputs if topic not in player.unrecorded]
    for stamp_ms, messages in bag.ticks(wiring.inputs, others):
        if any(topic.is_due(stamp_ms) and topic not in messages for topic in needed):
            outcome.incomplete_ticks += any(topic in messages for topic in wiring.inputs)
            continue
        if wait_for:
            wait_for(stamp_ms)
        player.play(stamp_ms, messages)
        outcome.ticks += 1
        for topic in wiring.answers:
            graph.spin_until_answered(stamp_ms, partial(player.has_heard, topic))
            digest.update(repr(player.heard.get(topic)).encode())
        for topic in (topic for topic in (*wiring.answers, *wiring.reports) if topic in messages):
            # A report comes only in answer to the same request, so stop at the first difference.
            graph.spin_until_answered(stamp_ms, partial(player.has_heard, topic))
            if not player.lock_step:  # a node is left out, so no answer belongs to one tick
                break
            outcome.compared += 1
            recorded = bag.read(topic, messages[topic])
            if recorded != player.heard[topic]:
                change = "; ".join(_changes(recorded, player.heard[topic]))
                place = f"tick {outcome.ticks}, at {stamp_ms / 1000:.3f} s, on {public_name(topic)}"
                outcome.first_difference = outcome.first_difference or f"{place}: {change}"
                outcome.differing_ticks += 1
                break
    outcome.digest = digest.hexdigest()[:_DIGEST_LENGTH]
    return outcome


def _changes(was: Any, now: Any, name: str = "") -> Iterator[str]:
    if was == now:
        return
    if hasattr(was, "get_fields_and_field_types"):
        for field in was.get_fields_and_field_types():
            path = f"{name}.{field}".lstrip(".")
            yield from _changes(getattr(was, field), getattr(now, field), path)
    elif isinstance(was, list) and len(was) == len(now):
        index = next(i for i, pair in enumerate(zip(was, now, strict=True)) if pair[0] != pair[1])
        yield from _changes(was[index], now[index], f"{name}[{index}]")
    elif isinstance(was, list):
        yield f"{name} had {len(was)} entries, now {len(now)}"
    else:
        yield f"{name} was {was!r}, now {now!r}"
