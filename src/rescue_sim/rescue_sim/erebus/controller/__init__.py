"""The part of Webots R2023b's Python `controller` API that an Erebus robot can use.

Names, conventions and known faults are Webots', so code that works here is not surprised there.
"""

from .device import Device
from .motion import GPS, Accelerometer, Gyro, InertialUnit, Motor, PositionSensor
from .optics import Camera, DistanceSensor, Lidar, LidarPoint
from .radio import Emitter, Receiver
from .robot import Robot

__all__ = [
    "GPS",
    "Accelerometer",
    "Camera",
    "Device",
    "DistanceSensor",
    "Emitter",
    "Gyro",
    "InertialUnit",
    "Lidar",
    "LidarPoint",
    "Motor",
    "PositionSensor",
    "Receiver",
    "Robot",
]
