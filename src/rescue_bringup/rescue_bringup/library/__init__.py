"""Our algorithms, for a team's own program. They need no ROS. See docs/library.md.

Each call takes what Webots gives, converts it, and calls the code that our own robot runs.
"""

from .grid import OccupancyGrid, plan_path
from .matrix import matrix_of_grid, matrix_of_tiles, score_matrix
from .tiles import Tile, plan_tile_path
from .tokens import TokenFinder, WallToken, read_tokens

__all__ = [
    "OccupancyGrid",
    "Tile",
    "TokenFinder",
    "WallToken",
    "matrix_of_grid",
    "matrix_of_tiles",
    "plan_path",
    "plan_tile_path",
    "read_tokens",
    "score_matrix",
]
