"""`rescue world`: check a world or a robot file, describe it, and draw it."""

import argparse
import json
from pathlib import Path

from rescue_bringup import outputs
from rescue_bringup.seasons import FIRST_SEASON
from rescue_core.errors import InputError
from rescue_core.files import write_text

from . import options


def add_parser(subparsers: options.Subparsers) -> None:
    about = "check, describe and draw a world or a robot"
    parser = options.add_command(subparsers, "world", about, run)
    add = parser.add_argument
    add("file", type=Path, metavar="FILE", help="a .wbt world, a .json Maze field or a robot file")
    add("--json", action="store_true", help="print it all as JSON")
    add("--draw", type=Path, metavar="FILE.svg", help="draw it from above")
    options.add_season(parser, options.FROM_THE_FILE)


def run(arguments: argparse.Namespace) -> int:
    from rescue_bringup.evaluation.leagues import LEAGUES, league_of
    from rescue_bringup.evaluation.matches.summary import robot_summary, world_summary
    from rescue_bringup.evaluation.reports.drawing import field_drawing, robot_drawing
    from rescue_bringup.node_lists.robots import league_of_robot

    path, picture = arguments.file, arguments.draw
    if picture:
        if picture.suffix.lower() != ".svg":
            raise InputError(f"{picture}: a drawing's name must end in .svg")
        outputs.check_output(picture, outputs.DRAWING, [path], "--draw")
    robots_league = league_of_robot(path)
    league = LEAGUES[robots_league] if robots_league else league_of(path)
    league.check_season(arguments.season)
    if robots_league:
        description = league.describe_robot(path, arguments.season or FIRST_SEASON)
        summary, drawing = robot_summary(description), picture and robot_drawing(description)
    else:
        world = league.read_world(path, arguments.season)
        description = league.describe(world) | {"season": league.season_of(world)}
        summary = world_summary(description)
        drawing = picture and field_drawing(league.plan(world), path.name)
    options.print_notices(path, description["notices"])
    print(json.dumps(description) if arguments.json else summary)
    if picture:
        write_text(picture, drawing)
    return 0
