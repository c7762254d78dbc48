"""`rescue replay`, as a launch file runs it: Ctrl-C is then a normal end."""

import argparse

from rescue_bringup.commands import replay
from rescue_bringup.processes import arguments


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser()
    replay.add_parser(parser.add_subparsers())
    options, _ = arguments.parse(parser, ["replay", *argv])
    return replay.run(options)
