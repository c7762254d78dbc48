"""Runs the nodes as separate processes, for `ros2 launch` or for our own supervisor."""
