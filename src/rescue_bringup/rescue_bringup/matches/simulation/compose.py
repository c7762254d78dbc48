"""Runs the Simulation league's nodes in one process until the match ends."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from rescue_bringup.graph import Graph
from rescue_bringup.parameters import Parameters
from rescue_bringup.simulation_nodes import ROBOT_NODES
from rescue_bringup.story.node import WitnessNode
from rescue_bringup.story.simulation import SimulationWitness
from rescue_drivers.nodes.erebus_bridge import ErebusBridgeNode


def drive(
    robot: Any,
    robot_file: Path,
    parameters: Parameters,
    on_tick: Callable[[], None],
    new_graph: Callable[[Path, Parameters], Graph] | None = None,
) -> SimulationWitness:
    """Play a match with `robot`, a `controller.Robot`."""
    witness = SimulationWitness(robot_file)
    with (new_graph or Graph)(robot_file, parameters) as graph:
        bridge = graph.start(ErebusBridgeNode, robot)
        graph.start(WitnessNode, witness)
        for node_type in ROBOT_NODES:
            graph.start(node_type)
        graph.connect()
        while bridge.step():
            graph.spin_until_answered(bridge.stamp_ms, bridge.is_answered)
            on_tick()
    return witness
