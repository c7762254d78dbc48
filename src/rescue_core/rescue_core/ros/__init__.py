"""The ROS helpers that every node needs. Nothing else in this package imports ROS."""
