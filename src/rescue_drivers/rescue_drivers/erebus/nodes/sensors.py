"""Publishes the Erebus robot's sensors as standard messages."""

import array
from typing import Any

import numpy as np
from builtin_interfaces.msg import Time
from geometry_msgs.msg import PointStamped
from sensor_msgs.msg import Imu, JointState, LaserScan, Range
from std_msgs.msg import Header, String
from tf2_msgs.msg import TFMessage

from rescue_core.camera import Camera
from rescue_core.erebus import topics
from rescue_core.erebus.camera import cameras_of
from rescue_core.erebus.robot import PartKind, RobotDesign
from rescue_core.erebus.rules import snap_to_tile_centre
from rescue_core.geometry import Pose
from rescue_core.ros.images import camera_info_message, image_message
from rescue_core.ros.lockstep import stamp_in_ms
from rescue_core.ros.messages import BASE_FRAME, MAP_FRAME, yaw_of
from rescue_core.ros.node import RescueNode
from rescue_core.ros.topics import ROBOT_DESCRIPTION, TF_STATIC, camera_info
from rescue_core.ros.transforms import mount_transform
from rescue_drivers.erebus import sensors
from rescue_drivers.erebus.attitude import GyroAttitude
from rescue_drivers.erebus.urdf import erebus_urdf
from rescue_drivers.erebus.wheels import Wheels

_NOT_REPORTED = -1.0  # as a covariance's first element


class SensorPublisher:
    """Messages are made once and refilled each tick: making one costs more than sending it."""

    def __init__(
        self, node: RescueNode, robot: Any, design: RobotDesign, wheels: Wheels, tick_ms: int
    ) -> None:
        self._node = node
        self._wheels = wheels
        self._mounts = TFMessage()
        self._upright: dict[topics.Topic, tuple[topics.Topic, Any, int]] = {}  # by the raw topic
        self._outputs: list[tuple[topics.Topic, Any, Any]] = []

        def open_all(sensor_type: Any, kind: PartKind, period_ms: int = tick_ms) -> list[Any]:
            return [sensor_type(robot, part, period_ms) for part in design.of_kind(kind)]

        units = open_all(sensors.InertialUnit, PartKind.INERTIAL_UNIT)
        self.step_ms = tick_ms if units else round(robot.getBasicTimeStep())  # see `GyroAttitude`
        (self._gps,) = open_all(sensors.Gps, PartKind.GPS, self.step_ms)
        self.attitude: GyroAttitude | None = None
        if not units:
            (gyro,) = open_all(sensors.Gyro, PartKind.GYRO, self.step_ms)
            self.attitude = GyroAttitude(robot, gyro, self._gps)
        self._inertial_unit = self.attitude or units[0]
        (self._lidar,) = open_all(sensors.Lidar, PartKind.LIDAR)
        joints = JointState(name=["left_wheel", "right_wheel"])
        self._joints = self._output(topics.JOINT_STATES, joints, BASE_FRAME)
        self._fix = self._output(topics.GPS, PointStamped(), MAP_FRAME)
        self._imu = self._output(topics.IMU, Imu(), BASE_FRAME)
        self._imu.angular_velocity_covariance[0] = _NOT_REPORTED
        self._imu.linear_acceleration_covariance[0] = _NOT_REPORTED
        self._scan, self._low_scan = map(self._add_scan, (topics.SCAN, topics.SCAN_LOW))
        self._mount("lidar", self._lidar.part.position_m, np.eye(3))

        look_ms = topics.LOOK_PERIOD_MS  # Webots draws every sample, whether it is read or not
        devices = open_all(sensors.DistanceSensor, PartKind.DISTANCE_SENSOR, look_ms)
        self._ranges = [(device, self._add_range(i, device)) for i, device in enumerate(devices)]
        devices = open_all(sensors.Camera, PartKind.CAMERA, look_ms)
        self._cameras = [
            (device, *self._add_camera(camera))
            for device, camera in zip(devices, cameras_of(design), strict=True)
        ]
        for device in open_all(sensors.Camera, PartKind.COLOUR_SENSOR, look_ms):
            header = Header(frame_id="colour_sensor")
            topic = topics.FLOOR_COLOUR
            self._cameras.append((device, topic, node.advertise(topic), header))
            self._mount(header.frame_id, device.part.position_m, device.part.rotation)
        node.advertise(TF_STATIC).publish(self._mounts)
        node.advertise(ROBOT_DESCRIPTION).publish(String(data=erebus_urdf(design)))

    def publish(self, stamp: Time) -> None:
        stamp_ms = stamp_in_ms(stamp)
        self._joints.position = array.array("d", self._wheels.angles_rad())
        self._fix.point.x, self._fix.point.y = self._gps.position_m()
        q = self._imu.orientation
        q.x, q.y, q.z, q.w = self._inertial_unit.quaternion().tolist()
        layers_m = self._lidar.level_ranges_m()
        self._scan.ranges = next(layers_m)
        if topics.SCAN_LOW.is_due(stamp_ms):
            self._low_scan.ranges = next(layers_m)
            for device, reading in self._ranges:
                reading.range = device.most_range_m()
        for topic, publisher, message in self._outputs:
            if topic.is_due(stamp_ms):
                message.header.stamp = stamp
                publisher.publish(message)
        for device, topic, publisher, header in self._cameras:
            if topic.is_due(stamp_ms):
                header.stamp = stamp
                picture = device.bgr()
                publisher.publish(image_message(picture, header))
                if topic in self._upright:
                    self._show_upright(picture, header, *self._upright[topic])

    def tile_centre(self) -> PointStamped:
        """Return the centre of the tile that the robot stood on in the last tick."""
        antenna = Pose(self._fix.point.x, self._fix.point.y, yaw_of(self._imu.orientation))
        centre_m = snap_to_tile_centre(antenna.to_map(-self._gps.part.position_m[:2]))
        centre = PointStamped(header=self._fix.header)
        centre.point.x, centre.point.y = centre_m.tolist()
        return centre

    def _show_upright(
        self, picture: Any, header: Header, topic: topics.Topic, publisher: Any, quarter_turns: int
    ) -> None:
        if topic.is_due(stamp_in_ms(header.stamp)) and publisher.get_subscription_count():
            publisher.publish(image_message(np.rot90(picture, quarter_turns), header))

    def _output(self, topic: topics.Topic, message: Any, frame: str) -> Any:
        message.header.frame_id = frame
        self._outputs.append((topic, self._node.advertise(topic), message))
        return message

    def _mount(self, frame: str, position_m: np.ndarray, rotation: np.ndarray) -> None:
        self._mounts.transforms.append(mount_transform(frame, position_m, rotation))

    def _add_scan(self, topic: topics.Topic) -> LaserScan:
        lidar = self._lidar
        scan = LaserScan(
            angle_min=lidar.first_bearing_rad,
            angle_max=lidar.first_bearing_rad + lidar.step_rad * (lidar.rays - 1),
            angle_increment=lidar.step_rad,
            range_min=lidar.min_range_m,
            range_max=lidar.max_range_m,
        )
        return self._output(topic, scan, "lidar")

    def _add_range(self, index: int, device: sensors.DistanceSensor) -> Range:
        frame = f"distance_{index}"
        self._mount(frame, device.part.position_m, device.part.rotation)
        reading = Range(radiation_type=Range.INFRARED, max_range=device.max_range_m)
        return self._output(topics.distance(index), reading, frame)

    def _add_camera(self, camera: Camera) -> tuple[topics.Topic, Any, Header]:
        frame = f"{camera.name}_optical"
        self._mount(frame, camera.position_m, camera.rotation)
        info = camera_info_message(camera, frame)
        self._node.advertise(camera_info(camera.name)).publish(info)
        topic, upright = topics.image(camera.name), topics.upright_image(camera.name)
        self._upright[topic] = upright, self._node.advertise(upright), camera.quarter_turns
        return topic, self._node.advertise(topic), Header(frame_id=frame)
