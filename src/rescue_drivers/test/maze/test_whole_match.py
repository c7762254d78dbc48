"""A whole match with nothing skipped: the robot's nodes, the libraries, register-level chips."""

from rescue_bringup.evaluation.maze.compose import drive_maze
from rescue_bringup.node_lists.parameters import load_maze_parameters
from rescue_sim.maze.generator import generate
from rescue_sim.maze.match import MazeMatch


class MatchWithALongTof(MazeMatch):
    def range_m(self, tof):
        return super().range_m(tof) + (0.04 if self.robot.tofs[tof].name == "left_front" else 0)


def test_the_robot_scores_and_comes_home_though_a_tof_reads_long(robot_file, robot):
    match = MatchWithALongTof(generate(1, (4, 4)), robot, seed=0)
    parameters = load_maze_parameters()
    parameters["maze_victims"]["letter_reader"] = "zones"  # so that no retraining can upset this
    log = drive_maze(match, robot_file, parameters, lambda: None, registers=True)
    result = match.result()
    assert result["exit_bonus"]
    assert result["score"] >= 0.5 * result["max_score"]
    assert list(log.complaints) == ["left_front"]
    assert "long" in log.complaints["left_front"]
