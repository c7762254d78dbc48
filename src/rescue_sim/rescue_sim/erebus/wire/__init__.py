"""Webots' side of its controller protocol, as R2023b and R2025a speak it by TCP.

The two sides take turns. A request holds a step's length and the commands for each device, and
its answer holds a record for each new sample. Numbers are little-endian, with no padding.
A tag names a device: 0 is the robot, and then they count up in the order of the first answer.
"""
