"""The Maze robot's devices, in plain Python. They meet the world only through a `Board`."""
