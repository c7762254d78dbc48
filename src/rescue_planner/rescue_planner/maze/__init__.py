"""The Maze league's mission: motion from tile to tile, victims, strategies and the way home."""
