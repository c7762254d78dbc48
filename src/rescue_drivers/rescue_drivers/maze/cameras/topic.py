"""A camera that another ROS driver reads."""

from collections import deque
from typing import Any

import cv2
import numpy as np

from rescue_core.maze.robot import CameraMount
from rescue_drivers.maze.cameras.usb import Picture, UsbCamera
from rescue_drivers.maze.device import BadReading
from rescue_drivers.maze.hardware import Hardware

# For each encoding: bytes a pixel, rows of data for each row of pixels, and the way to BGR.
_ENCODINGS = {
    "bgr8": (3, 1.0, cv2.COLOR_BGRA2BGR),  # which copies three channels as they are
    "rgb8": (3, 1.0, cv2.COLOR_RGB2BGR),
    "bgra8": (4, 1.0, cv2.COLOR_BGRA2BGR),
    "rgba8": (4, 1.0, cv2.COLOR_RGBA2BGR),
    "mono8": (1, 1.0, cv2.COLOR_GRAY2BGR),
    **dict.fromkeys(("yuv422", "uyvy"), (2, 1.0, cv2.COLOR_YUV2BGR_UYVY)),
    **dict.fromkeys(("yuv422_yuy2", "yuyv"), (2, 1.0, cv2.COLOR_YUV2BGR_YUY2)),
    "nv12": (1, 1.5, cv2.COLOR_YUV2BGR_NV12),
    "nv21": (1, 1.5, cv2.COLOR_YUV2BGR_NV21),
}


class TopicCamera(UsbCamera):
    ADVICE = "check its ROS driver, and the camera's `device` in the robot file"

    def __init__(self, hardware: Hardware, mount: CameraMount) -> None:
        self._newest: deque[Any] = deque(maxlen=1)
        self.is_compressed = mount.device.endswith("/compressed")
        super().__init__(hardware, mount)

    def hear(self, message: Any) -> None:
        """Take an `Image`, or a `CompressedImage`. It is decoded only if it is wanted."""
        self._newest.append(message)

    def _open(self) -> Any:
        return self._newest

    def _take(self, newest: Any) -> Picture | None:
        if not newest:
            return None
        message = newest.pop()
        data = np.frombuffer(message.data, np.uint8)
        try:
            picture = cv2.imdecode(data, cv2.IMREAD_COLOR) if self.is_compressed else _bgr(message)
        except (cv2.error, ValueError):
            picture = None
        if picture is None:
            raise BadReading("its picture cannot be decoded")
        return np.asarray(picture, np.uint8)


def _bgr(image: Any) -> Any:
    if image.encoding not in _ENCODINGS:
        raise BadReading(f"its encoding is {image.encoding!r}, not one of {', '.join(_ENCODINGS)}")
    depth, tallness, conversion = _ENCODINGS[image.encoding]
    rows = np.frombuffer(image.data, np.uint8).reshape(round(image.height * tallness), -1)
    return cv2.cvtColor(rows[:, : image.width * depth].reshape(len(rows), -1, depth), conversion)
