"""Search, strategies, path following and the mission."""
