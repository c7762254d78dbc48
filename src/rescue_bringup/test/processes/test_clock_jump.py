"""A Pi first meets a network in the middle of a run, and its date changes."""

import math

import pytest

from rescue_bringup.bags.reader import Bag
from rescue_bringup.bags.recorder import RecorderNode
from rescue_bringup.bags.recording import Recording
from rescue_bringup.evaluation.maze.compose import simulated_hardware
from rescue_bringup.node_lists.maze import ALL_NODES, DRIVERS, ROBOT_NODES
from rescue_bringup.paths import config_dir
from rescue_bringup.processes.graph import Graph
from rescue_core.maze import topics
from rescue_core.maze.robot_file import load_maze_robot
from rescue_core.ros.topics import TF_STATIC
from rescue_drivers.maze.nodes.driver import run_free
from rescue_sim.maze.generator import generate
from rescue_sim.maze.match import MazeMatch

ROBOT = config_dir() / "robots/theseus.yaml"
DATE_S, DAY_S, JUMP_AT_S, END_S = 1_500_000_000, 86_400, 5, 8


def drive(jump_s, folder):
    robot, states = load_maze_robot(ROBOT), []
    match = MazeMatch(generate(1, (4, 4)), robot)
    free = {node.NAME: {"lock_step": False} for node in (*ALL_NODES, RecorderNode)}
    with simulated_hardware(robot, match, False) as (hardware, board), Graph(ROBOT, free) as graph:
        drivers = [graph.start(driver, hardware) for driver in DRIVERS]
        [graph.start(node) for node in ROBOT_NODES][-1].listen(topics.STATE, states.append)
        graph.start(RecorderNode, Recording(folder / "bag", False), "maze", {})

        def spin_once(timeout_s):
            for _ in range(40):
                graph.executor.spin_once(timeout_sec=0.0)
            board.advance_to(round(board.now_s() + timeout_s, 3) + 1e-6)

        def date_s():
            return DATE_S + board.now_s() + jump_s * (board.now_s() > JUMP_AT_S)

        run_free(drivers, board, spin_once, lambda: board.now_s() < END_S, date_s)
    return states


@pytest.fixture(scope="module")
def steady(tmp_path_factory):
    return drive(0, tmp_path_factory.mktemp("steady"))


@pytest.mark.parametrize("jump_s", [DAY_S, -DAY_S])
def test_the_run_goes_on_with_stamps_of_the_new_date(steady, jump_s, tmp_path):
    last, expected = drive(jump_s, tmp_path)[-1], steady[-1]
    assert last.header.stamp.sec == expected.header.stamp.sec + jump_s
    assert last.run_time_s == pytest.approx(expected.run_time_s)
    assert math.hypot(last.x_m, last.y_m) > 0.1
    assert (last.x_m, last.y_m) == pytest.approx((expected.x_m, expected.y_m), abs=0.02)
    for name, span_s in (("bag-1", JUMP_AT_S), ("bag", END_S - JUMP_AT_S)):
        with Bag(tmp_path / name) as bag:
            stamps_ms = [ms for ms, _ in bag.ticks([topics.SWITCH], [topics.RANGES, topics.MAP])]
            assert bag.setup and bag.has(TF_STATIC)
        assert (stamps_ms[-1] - stamps_ms[0]) / 1000 == pytest.approx(span_s, abs=1)
