"""Ways to explore a Maze field. `base.py` says what a strategy must do."""
