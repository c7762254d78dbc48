"""Pose, occupancy grid, token map, floor map and the Erebus matrix."""
