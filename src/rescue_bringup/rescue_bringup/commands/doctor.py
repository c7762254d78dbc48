"""`rescue doctor`: checks the installation and, on the robot, each device alone."""

import argparse
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

from rescue_bringup.workshop import installation
from rescue_bringup.workshop.findings import Finding

from . import options, pi_options

_TRIALS = {
    "wiring": "walk through the switch, the indicator, each sensor and each motor",
    "tile": "drive one tile forward",
    "turn": "turn 90 degrees to the left",
    "kit": "drop one kit",
}


def add_parser(subparsers: options.Subparsers) -> None:
    about = "check the installation and each of the Maze robot's devices"
    parser = options.add_command(subparsers, "doctor", about, run)
    pi_options.add_files(parser)
    for name, does in _TRIALS.items():
        parser.add_argument(f"--{name}", action="store_true", help=does)
    parser.add_argument("--photos", type=Path, metavar="DIR", help="save photos for training")
    pi_options.add_simulate(parser, "check a simulated robot, built as its file says")


def run(arguments: argparse.Namespace) -> int:
    """Print a line for each thing. Any fault makes the exit status 1."""
    trials = [name for name in (*_TRIALS, "photos") if vars(arguments)[name]]
    pi_options.check_simulate(arguments)
    on_a_pi = installation.is_raspberry_pi() and not arguments.simulate
    faults = _show(installation.check_installation(on_a_pi))
    wants_robot = trials or arguments.robot or arguments.params or arguments.simulate
    if not (on_a_pi or wants_robot):
        _show([Finding("devices", None, "not checked, as this is not a Raspberry Pi")])
    elif not faults:
        faults = _show(_examine(arguments))
    print(f"\nTo fix: {', '.join(faults)}." if faults else "\nNo fault found.")
    return 1 if faults else 0


def _examine(arguments: argparse.Namespace) -> Iterator[Finding]:
    from rescue_bringup.evaluation.maze.fitness import flaws_of
    from rescue_bringup.workshop import trials
    from rescue_bringup.workshop.probes import check, probe_devices

    with pi_options.open_rig(arguments, arguments.simulate) as rig:
        for flaw in flaws_of(rig.robot, pi_options.season(arguments)):
            yield Finding(flaw.part, False if flaw.is_fatal else None, flaw.message)
        is_safe = True
        for finding in probe_devices(rig):
            yield finding
            is_safe &= bool(finding.is_well) or finding.name not in ("link", "pins", "switch")
        if not is_safe:
            return  # no switch could stop the motors
        if arguments.wiring:
            yield from trials.wiring(rig)
        for trial in (trials.tile, trials.turn, trials.kit):
            if vars(arguments)[trial.__name__]:
                yield check(trial.__name__, partial(trial, rig))
        if arguments.photos:
            yield check("photos", partial(trials.photos, rig, arguments.photos))


def _show(findings: Iterable[Finding]) -> list[str]:
    faults = []
    for finding in findings:
        print(finding, flush=True)
        if finding.is_well is False and finding.name not in faults:
            faults.append(finding.name)
    return faults
