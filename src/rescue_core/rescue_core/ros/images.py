"""Images between OpenCV and ROS: through cv_bridge where ROS provides it, else as a NumPy view."""

import array

import numpy as np
from numpy.typing import NDArray
from sensor_msgs.msg import CameraInfo, Image
from std_msgs.msg import Header

from rescue_core.camera import Camera

try:
    from cv_bridge import CvBridge

    _BRIDGE = CvBridge()
except ImportError:  # the ROS wheels have none
    _BRIDGE = None


def image_message(bgr: NDArray[np.uint8], header: Header) -> Image:
    if _BRIDGE is not None:
        return _BRIDGE.cv2_to_imgmsg(bgr, "bgr8", header)
    height, width, _ = bgr.shape
    data = array.array("B", bgr.tobytes())
    return Image(
        header=header, height=height, width=width, encoding="bgr8", step=3 * width, data=data
    )


def image_from(message: Image) -> NDArray[np.uint8]:
    """Return the picture as height x width x BGR."""
    if _BRIDGE is not None:
        return _BRIDGE.imgmsg_to_cv2(message, "bgr8")
    if message.encoding != "bgr8":
        raise ValueError(f"without cv_bridge, images must be bgr8, not {message.encoding}")
    rows = np.frombuffer(message.data, np.uint8).reshape(message.height, message.step)
    return rows[:, : 3 * message.width].reshape(message.height, message.width, 3)


def camera_info_message(camera: Camera, frame: str) -> CameraInfo:
    focal, (centre_x, centre_y) = camera.focal_px, camera.centre_px
    matrix = np.array([[focal, 0, centre_x], [0, focal, centre_y], [0, 0, 1]])
    return CameraInfo(
        header=Header(frame_id=frame),
        width=camera.width_px,
        height=camera.height_px,
        distortion_model="plumb_bob",
        d=[0.0] * 5,
        k=matrix.ravel(),
        r=np.eye(3).ravel(),
        p=(matrix @ np.eye(3, 4)).ravel(),
    )
