"""Where every executable begins. It tells which one it is by its own name."""

import atexit
import gc
import os
import signal
import sys
from pathlib import Path

from rescue_bringup import executables
from rescue_bringup.processes.stopping import STOP_SIGNALS, exit_soon
from rescue_bringup.processes.supervisor import BAD_INPUT
from rescue_core.errors import InputError, is_interrupt


def main() -> int:
    name = Path(sys.argv[0]).name if sys.argv else ""
    if name not in executables.EXECUTABLES:
        print(f"name one of {', '.join(executables.EXECUTABLES)}", file=sys.stderr)
        return BAD_INPUT
    os.environ.update(dict.fromkeys(executables.THREAD_LIMITS, "1"))  # other nodes need the cores
    atexit.register(gc.freeze)  # or a last search for garbage would take most of the exit
    for number in STOP_SIGNALS:
        signal.signal(number, _interrupt_once)
    try:
        if name in executables.PROGRAMS:
            return int(executables.load(executables.PROGRAMS[name])(sys.argv[1:]))
        _run_node(name, sys.argv[1:])
    except InputError as error:
        print(f"{name}: {error}", file=sys.stderr)
        return BAD_INPUT
    except BaseException as error:
        if not is_interrupt(error):
            raise
    finally:  # Python drops its handlers as it exits, and a late Ctrl-C would then kill it
        for number in STOP_SIGNALS:
            signal.signal(number, signal.SIG_IGN)
    return 0


def _run_node(name: str, argv: list[str]) -> None:
    from rescue_bringup.processes import arguments  # and NumPy, so only once `main` has prepared

    league = next(league for league, nodes in executables.ROBOT_NODES.items() if name in nodes)
    options, ros_args = arguments.parse(arguments.node_parser(f"Run the {name} node."), argv)

    from rescue_bringup.processes.open_graph import OpenGraph

    node_type = executables.load(executables.ROBOT_NODES[league][name])
    with OpenGraph(*arguments.robot_and_parameters(league, options), ros_args) as graph:
        graph.start(node_type)
        graph.serve()


def _interrupt_once(*_: object) -> None:
    """Ctrl-C comes from both the terminal and the launcher. The second must not cut clean-up."""
    for number in STOP_SIGNALS:
        signal.signal(number, lambda *_: None)  # with SIG_IGN, one that is pending is an error
    exit_soon()  # a library may swallow the exception
    raise KeyboardInterrupt
