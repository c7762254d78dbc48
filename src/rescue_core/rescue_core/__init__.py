"""Geometry, rule tables, the robot's description, and the ROS helpers that every node needs."""
