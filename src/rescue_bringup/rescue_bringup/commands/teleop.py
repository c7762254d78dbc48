"""`rescue teleop`: steers a robot that was started with `rescue robot --teleop`."""

import argparse
import math
import sys

from rescue_core.errors import InputError

from . import options, pi_options


def add_parser(subparsers: options.Subparsers) -> None:
    about = "steer the Maze robot from the keyboard, beside `rescue robot --teleop`"
    parser = options.add_command(subparsers, "teleop", about, run)
    pi_options.add_simulate(parser, "steer a simulated robot, with no `rescue robot` beside it")
    pi_options.add_files(parser)


def run(arguments: argparse.Namespace) -> int:
    pi_options.check_simulate(arguments, "robot", "params")
    if not sys.stdin.isatty():
        raise InputError("teleop needs a terminal; over ssh, use `ssh -t`")
    if arguments.simulate:
        return _rehearse(arguments)
    import rclpy
    from rclpy.signals import SignalHandlerOptions

    from rescue_bringup.workshop import teleop

    rclpy.init(args=[], signal_handler_options=SignalHandlerOptions.NO)
    node = teleop.TeleopNode()
    print(teleop.HELP, flush=True)
    try:
        teleop.steer(node, sys.stdin.fileno())
    finally:
        node.destroy_node()
        rclpy.try_shutdown()
    return 0


def _rehearse(arguments: argparse.Namespace) -> int:
    """Its topics are private, so no real robot can hear the keys."""
    from rescue_bringup.node_lists.maze import DRIVERS
    from rescue_bringup.node_lists.parameters import load_maze_parameters
    from rescue_bringup.processes.graph import Graph
    from rescue_bringup.workshop import teleop
    from rescue_bringup.workshop.rehearsal import rehearse
    from rescue_core.maze.robot_file import load_maze_robot
    from rescue_sim.maze.sensors import yaw_of

    robot_file = pi_options.robot_file(arguments)
    parameters = load_maze_parameters(pi_options.params_file(arguments))
    bench = pi_options.workbench(arguments, load_maze_robot(robot_file))
    bench.turn_switch(True)
    start_m = bench.pose.position_m
    with Graph(robot_file, parameters) as graph, rehearse(graph, bench, DRIVERS) as rehearsal:
        node = graph.start(teleop.TeleopNode)
        graph.connect()

        def pass_tick() -> None:
            rehearsal.tick()
            x_m, y_m, _ = bench.pose.position_m - start_m
            heading = f"heading {math.degrees(yaw_of(bench.pose)):4.0f} degrees"
            print(f"\rx {x_m:5.2f} m, y {y_m:5.2f} m, {heading}", end="", flush=True)

        print(teleop.HELP, flush=True)
        teleop.steer(node, sys.stdin.fileno(), pass_tick)
    print()
    return 0
