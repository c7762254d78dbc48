"""The Simulation league's nodes. Every way of running the robot starts from this list."""

from rescue_core.ros.node import RescueNode
from rescue_drivers.nodes.erebus_bridge import ErebusBridgeNode
from rescue_mapping.nodes.floor_map import FloorMapNode
from rescue_mapping.nodes.grid import GridNode
from rescue_mapping.nodes.matrix import MatrixNode
from rescue_mapping.nodes.pose import PoseNode
from rescue_mapping.nodes.token_map import TokenMapNode
from rescue_perception.nodes.floor_detector import FloorDetectorNode
from rescue_perception.nodes.token_detector import TokenDetectorNode
from rescue_planner.nodes.planner import PlannerNode

# These meet the world only through the bridge's topics.
ROBOT_NODES: tuple[type[RescueNode], ...] = (
    PoseNode,
    GridNode,
    FloorDetectorNode,
    FloorMapNode,
    TokenDetectorNode,
    TokenMapNode,
    MatrixNode,
    PlannerNode,
)
ALL_NODES = (ErebusBridgeNode, *ROBOT_NODES)
