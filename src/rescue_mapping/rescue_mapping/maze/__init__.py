"""The Maze league's map: walls, floors and levels, and the robot's place among them."""
