"""The Maze league: its fields, the physical robot on them, and the referee."""
