"""The bridge between ROS and Erebus."""
