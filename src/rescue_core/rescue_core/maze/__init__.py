"""What the Maze league's nodes share: its rules, the robot and the tile map."""
