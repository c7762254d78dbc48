"""The people at a Maze table: the referee who scores, and the captain who handles the robot."""
