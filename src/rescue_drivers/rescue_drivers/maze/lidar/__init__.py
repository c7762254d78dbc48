"""A spinning 2D lidar, on a serial port or behind another ROS driver."""
