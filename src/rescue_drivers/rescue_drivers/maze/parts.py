"""Opens each part of the robot with the driver that its `kind` in the robot file names."""

from gpiozero import OutputDevice

from rescue_core.maze.robot import LINK, Battery, CameraMount, Tof
from rescue_drivers.maze.attitude import AttitudeSensor
from rescue_drivers.maze.cameras.openmv import OpenMv
from rescue_drivers.maze.cameras.topic import TopicCamera
from rescue_drivers.maze.cameras.usb import UsbCamera
from rescue_drivers.maze.hardware import Hardware
from rescue_drivers.maze.lidar.serial_lidar import SerialLidar
from rescue_drivers.maze.lidar.topic_lidar import TopicLidar
from rescue_drivers.maze.link.sensors import (
    LinkAttitude,
    LinkBattery,
    LinkCamera,
    LinkFloor,
    LinkRange,
)
from rescue_drivers.maze.link.signals import LinkDispenser, LinkLight
from rescue_drivers.maze.link.wheels import LinkWheels
from rescue_drivers.maze.pi_chips.bno055 import InertialSensor
from rescue_drivers.maze.pi_chips.bno08x import Bno08x
from rescue_drivers.maze.pi_chips.dispenser import KitDispenser
from rescue_drivers.maze.pi_chips.ina219 import BatteryMonitor
from rescue_drivers.maze.pi_chips.mpu6050 import Mpu6050
from rescue_drivers.maze.pi_chips.servo_dispenser import ServoDispenser
from rescue_drivers.maze.pi_chips.tcs34725 import FloorSensor
from rescue_drivers.maze.pi_chips.vl53l0x import RangeSensor
from rescue_drivers.maze.pi_chips.vl53l1x import Vl53l1x
from rescue_drivers.maze.speed_control import WheelSettings
from rescue_drivers.maze.wheels import Wheels


def wheels(hardware: Hardware, settings: WheelSettings) -> Wheels | LinkWheels:
    return (LinkWheels if hardware.robot.drive.kind == LINK else Wheels)(hardware, settings)


def range_sensor(hardware: Hardware, tof: Tof) -> RangeSensor | LinkRange:
    if tof.kind == LINK:
        return LinkRange(hardware, tof)
    return {"vl53l0x": RangeSensor, "vl53l1x": Vl53l1x}[tof.kind](hardware, tof)


def lidar(hardware: Hardware) -> SerialLidar | TopicLidar:
    mount = hardware.robot.lidar
    assert mount
    return (TopicLidar if mount.kind == "topic" else SerialLidar)(hardware, mount)


def inertial_sensor(hardware: Hardware) -> AttitudeSensor:
    drivers = {"bno055": InertialSensor, "bno08x": Bno08x, "mpu6050": Mpu6050, LINK: LinkAttitude}
    return drivers[hardware.robot.imu.kind](hardware)


def floor_sensor(hardware: Hardware) -> FloorSensor | LinkFloor:
    return (LinkFloor if hardware.robot.colour.kind == LINK else FloorSensor)(hardware)


def battery_monitor(hardware: Hardware, battery: Battery) -> BatteryMonitor | LinkBattery:
    return (LinkBattery if battery.kind == LINK else BatteryMonitor)(hardware, battery)


def camera(hardware: Hardware, mount: CameraMount) -> UsbCamera:
    """For a camera that sends pictures."""
    return (TopicCamera if mount.kind == "topic" else UsbCamera)(hardware, mount)


def camera_module(hardware: Hardware, mount: CameraMount) -> OpenMv | LinkCamera:
    """For one that sends only what it has found."""
    return (LinkCamera if mount.kind == LINK else OpenMv)(hardware, mount)


def dispenser(hardware: Hardware) -> KitDispenser | ServoDispenser | LinkDispenser:
    kind = hardware.robot.dispenser.kind
    if kind == LINK:
        return LinkDispenser(hardware)
    return (ServoDispenser if kind == "servo" else KitDispenser)(hardware)


def indicator(hardware: Hardware) -> OutputDevice | LinkLight:
    if hardware.robot.led_pin is None:
        return LinkLight(hardware)
    return OutputDevice(hardware.robot.led_pin, pin_factory=hardware.board.pins)
