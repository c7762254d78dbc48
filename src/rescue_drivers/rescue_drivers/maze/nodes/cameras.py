"""Publishes each camera's pictures, and each camera module's findings."""

from builtin_interfaces.msg import Time
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import CompressedImage, Image
from std_msgs.msg import Header

from rescue_core.maze import topics
from rescue_core.maze.messages import view_message
from rescue_core.maze.robot import LINK
from rescue_core.ros.images import camera_info_message, image_message
from rescue_core.ros.topics import camera_info
from rescue_drivers.maze import parts
from rescue_drivers.maze.cameras.topic import TopicCamera
from rescue_drivers.maze.hardware import Hardware
from rescue_drivers.maze.nodes.driver import DriverNode
from rescue_interfaces.msg import Signals, VictimViews


def optical_frame(camera: str) -> str:
    return f"{camera}_optical"


class UsbCamerasNode(DriverNode):
    NAME = "usb_cameras"

    def _set_up(self, hardware: Hardware) -> None:
        self._cameras = []
        for mount in (mount for mount in hardware.robot.cameras if mount.sends_pictures):
            camera = parts.camera(hardware, mount)
            if isinstance(camera, TopicCamera):
                kind = CompressedImage if camera.is_compressed else Image
                self.create_subscription(kind, mount.device, camera.hear, qos_profile_sensor_data)
            self._devices.append(camera)
            self._cameras.append((mount, camera, self.advertise(topics.image(mount.name))))
            info = camera_info_message(mount.pinhole, optical_frame(mount.name))
            self.advertise(camera_info(mount.name)).publish(info)
        self._signals = Signals(look_left=True, look_right=True)
        self._blank = Image(encoding="bgr8")
        self._obey(topics.SIGNALS, self._on_signals)

    def _on_signals(self, signals: Signals) -> None:
        self._signals = signals

    def _publish(self, stamp_ms: int, stamp: Time) -> None:
        if stamp_ms % topics.CAMERA_PERIOD_MS:
            return
        self._blank.header.stamp = stamp
        for mount, camera, publisher in self._cameras:
            is_wanted = getattr(self._signals, f"look_{mount.side}")
            picture = camera.picture() if is_wanted else None
            if picture is None:
                publisher.publish(self._blank)
            else:
                header = Header(stamp=stamp, frame_id=optical_frame(mount.name))
                publisher.publish(image_message(picture, header))


class OpenMvNode(DriverNode):
    NAME = "openmv"
    _KINDS: tuple[str, ...] = ("openmv_bytes", "openmv_frames")

    def _set_up(self, hardware: Hardware) -> None:
        mounts = [mount for mount in hardware.robot.cameras if mount.kind in self._KINDS]
        self._modules = [parts.camera_module(hardware, mount) for mount in mounts]
        self._devices += self._modules
        self._outputs = [self.advertise(topics.victim_views(m.name)) for m in self._modules]

    def _publish(self, stamp_ms: int, stamp: Time) -> None:
        if stamp_ms % topics.CAMERA_PERIOD_MS:
            return
        for module, publisher in zip(self._modules, self._outputs, strict=True):
            header = Header(stamp=stamp, frame_id=optical_frame(module.name))
            views = [view_message(view) for view in module.views()]
            publisher.publish(VictimViews(header=header, views=views))


class LinkCamerasNode(OpenMvNode):
    """For modules behind the link. It runs in the process that has the link's port."""

    NAME = "link_cameras"
    _KINDS = (LINK,)
