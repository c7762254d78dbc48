"""A camera on the Pi's ribbon cable, through picamera2."""

from typing import Any

from rescue_core.maze.robot import CameraMount

_TIMEOUT_S = 2.0


class RibbonCapture:
    """It has the two methods of `cv2.VideoCapture` that `NewestFrame` needs."""

    def __init__(self, mount: CameraMount) -> None:
        try:
            from picamera2 import Picamera2
        except ImportError as error:
            advice = "install python3-picamera2, or run camera_ros and use `kind: topic`"
            raise OSError(f"picamera2 does not load ({error}): {advice}") from None
        if int(mount.device) >= len(Picamera2.global_camera_info()):
            raise OSError(f"there is no ribbon camera {mount.device}")
        self._camera = camera = Picamera2(int(mount.device))
        controls: dict[str, Any] = {"ExposureTime": round(mount.exposure_ms * 1000)}
        if "ColourTemperature" in camera.camera_controls:  # older libcamera cannot set it
            controls |= {"AwbEnable": False, "ColourTemperature": mount.white_balance_k}
        try:
            configuration = camera.create_video_configuration(
                # Despite its name, this format gives blue, green, red: just what OpenCV wants.
                main={"format": "RGB888", "size": (mount.width_px, mount.height_px)},
                # For a small picture it would choose a mode that uses only the sensor's middle.
                sensor={"output_size": tuple(side // 2 for side in camera.sensor_resolution)},
                controls=controls,
            )
            camera.configure(configuration)
            camera.start()
        except RuntimeError:
            camera.close()
            raise

    def read(self) -> tuple[bool, Any]:
        try:
            return True, self._camera.capture_array(wait=_TIMEOUT_S)
        except TimeoutError:
            return False, None

    def release(self) -> None:
        self._camera.cancel_all_and_flush()
        self._camera.close()
