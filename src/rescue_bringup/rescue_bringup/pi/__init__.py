"""The real Maze robot: its processes, and the tools that check, calibrate and steer it."""
