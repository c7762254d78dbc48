"""The base of the Maze nodes that read the robot's file."""

from rescue_core.maze import topics
from rescue_core.maze.robot import MazeRobot
from rescue_core.maze.robot_file import load_maze_robot
from rescue_core.ros.node import RescueNode


class MazeNode(RescueNode):
    TICKS = topics.TICKS

    def declare_maze_robot(self) -> MazeRobot:
        return load_maze_robot(self._declare("robot", "", "The Maze robot's file."))
