"""The built-in simulator and its bridge or drivers, playing with nodes in other processes."""

import logging
import sys
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from rescue_bringup import executables
from rescue_bringup.commands import options as command_options
from rescue_bringup.commands.play import viewing
from rescue_bringup.evaluation.league import Progress
from rescue_bringup.evaluation.matches import run_folders, runner
from rescue_bringup.node_lists.parameters import Parameters
from rescue_bringup.processes import arguments
from rescue_bringup.processes.open_graph import OpenGraph
from rescue_bringup.processes.opening import CLOSED, Opening, add_speed, add_without, opening_from
from rescue_core.errors import InputError

_PROGRESS_S = 10
_log = logging.getLogger(__name__)


class SimulatorGraph(OpenGraph):
    """Plays a league's usual match, but waits for the nodes in `elsewhere`, not starting them."""

    def __init__(
        self,
        robot_file: Path,
        parameters: Parameters,
        ros_args: Sequence[str],
        elsewhere: Sequence[str],
        opening: Opening = CLOSED,
    ) -> None:
        super().__init__(robot_file, parameters, ros_args, opening)
        self._elsewhere = elsewhere

    def start(self, node_type: Any, *arguments: Any) -> Any:
        return None if node_type.NAME in self._elsewhere else super().start(node_type, *arguments)

    def connect(self) -> None:
        if absent := self.shake_hands(self._elsewhere).absent():
            raise TimeoutError(f"these nodes never joined: {', '.join(sorted(absent))}")


def main(argv: list[str]) -> int:
    parser = arguments.parser("Play one match, and write result.json and report.html.")
    add = parser.add_argument
    add("--league", required=True, choices=executables.ROBOT_NODES, help="of the running nodes")
    add("--world", type=arguments.optional_path, metavar="FILE", help="default: built in")
    add("--out", type=arguments.optional_path, metavar="DIR", help="default: runs/WORLD-seedN")
    add("--rough", choices=("true", "false"), type=str.lower, help="harsher conditions")
    add("--view", choices=("true", "false"), type=str.lower, help="watch it in the Rerun viewer")
    add("--record", type=arguments.optional_path, metavar="DIR", help="wait for the recorder")
    command_options.add_seed(parser, "fixes the noise, and so the whole match")
    command_options.add_terms(parser)
    add_without(parser)
    add_speed(parser)
    options, ros_args = arguments.parse(parser, argv)
    options.rough = options.rough == "true"

    setup = command_options.read_setup(options.world, options)
    if setup.league.name != options.league:
        raise InputError(f"{setup.world.path}: this is for {setup.league.name}.launch.xml")
    command_options.print_notices(setup.world.path, setup.league.match_notices(setup.world))
    command_options.print_notices(setup.robot_path, setup.entry.notices)
    elsewhere = [*executables.ROBOT_NODES[options.league], *["recorder"] * bool(options.record)]
    opening = opening_from(options, options.league)
    new_graph = partial(SimulatorGraph, ros_args=ros_args, elsewhere=elsewhere, opening=opening)
    folder = options.out or Path("runs", f"{setup.world.path.stem}-seed{options.seed}")
    runner.check_outputs(setup, folder, command_options.inputs_of(options))
    for run_folder in run_folders.holding_a_run(setup.entry.parameters):
        command_options.print_notices(run_folder, ["the nodes may resume the run saved here"])
    setup = replace(setup, new_graph=new_graph, without=opening.without)
    show = _progress(setup.world.game_time_s)
    try:
        with viewing(setup, folder) if options.view == "true" else nullcontext() as onlooker:
            setup = replace(setup, onlooker=onlooker)
            runner.play_match(setup, options.seed, folder, show, command_options.print_score)
    except TimeoutError as error:
        print(f"simulator: {error}", file=sys.stderr)
        return 1
    print(f"\nWrote {folder / runner.RESULT_FILE} and {folder / runner.REPORT_FILE}")
    return 0


def _progress(game_s: float) -> Progress:
    """A launch has no terminal to draw a bar on, so it gets a line in the log now and then."""
    _log.setLevel(logging.INFO)
    next_s = 0.0

    def show(game_time_s: float, score: float) -> None:
        nonlocal next_s
        if game_time_s >= next_s:
            next_s += _PROGRESS_S
            _log.info("%d of %d s of game time, score %.2f", game_time_s, game_s, score)

    return show
