"""Lets the viewer listen to our robot's nodes in a live match."""

from collections.abc import Callable
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from rescue_bringup.bags.wiring import wiring_of
from rescue_bringup.node_lists.parameters import Parameters
from rescue_bringup.processes.graph import Graph
from rescue_core.ros.node import RescueNode

from .topic_view import TopicView


class _ViewerNode(RescueNode):
    NAME = "viewer"

    def __init__(self, view: TopicView, league: str, robot_file: Path, **node_options: Any) -> None:
        super().__init__(**node_options)
        wiring = wiring_of(league, robot_file)
        every = chain(
            wiring.fixtures, wiring.inputs, wiring.beliefs, wiring.extras, *wiring.pictures
        )
        for topic in filter(view.wants, dict.fromkeys(every)):
            self.listen(topic, partial(view.hear, topic))


def viewed_graph(
    new_graph: Callable[[Path, Parameters], Graph] | None,
    view: TopicView,
    league: str,
    robot_file: Path,
    parameters: Parameters,
) -> Graph:
    graph = (new_graph or Graph)(robot_file, parameters)
    graph.start(_ViewerNode, view, league, robot_file)
    return graph
