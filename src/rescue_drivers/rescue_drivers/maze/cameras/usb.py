"""A camera that sends pictures: on USB, or on the ribbon cable."""

import threading
from collections import deque
from collections.abc import Callable
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from rescue_core.maze.robot import CameraMount
from rescue_drivers.maze.device import BadReading, Device
from rescue_drivers.maze.hardware import Hardware

Picture = NDArray[np.uint8]


class UsbCamera(Device):
    PATIENCE = 20  # a camera takes a second or so to start

    def __init__(self, hardware: Hardware, mount: CameraMount) -> None:
        self._mount = mount
        self._last = b""
        kind = "USB" if mount.kind == "usb" else mount.kind
        super().__init__(hardware, mount.name, f"{kind} camera at {mount.device}")

    def picture(self) -> Picture | None:
        """Return a new BGR picture if there is one. Never waits."""
        return self.attempt(self._read)

    def _open(self) -> Any:
        return self._hardware.board.open_camera(self._mount)

    def _take(self, camera: Any) -> Picture | None:
        return camera.take()

    def _read(self, camera: Any) -> Picture:
        picture = self._take(camera)
        if picture is None:
            raise BadReading("no new picture")
        pixels = picture.tobytes()
        if pixels == self._last:  # a live camera's noise never repeats
            raise BadReading("the picture is frozen")
        self._last = pixels
        size_px = (self._mount.width_px, self._mount.height_px)
        if picture.shape[1::-1] != size_px:  # a camera picks the nearest size that it has
            picture = np.asarray(cv2.resize(picture, size_px, interpolation=cv2.INTER_AREA))
        if self._mount.flip:
            picture = np.asarray(cv2.rotate(picture, cv2.ROTATE_180))
        gains = (self._mount.blue_gain, 1.0, self._mount.red_gain)
        if gains != (1, 1, 1):
            picture = np.asarray(cv2.transform(picture, np.diag(gains)))
        return np.asarray(picture, np.uint8)


class NewestFrame:
    """Drains a `cv2.VideoCapture` in a thread. Read on demand, it gives old frames, and blocks."""

    def __init__(self, open_capture: Callable[[], Any]) -> None:
        self._newest: deque[Picture] = deque(maxlen=1)
        self._is_closed = False
        threading.Thread(target=self._drain, args=[open_capture], daemon=True).start()

    def take(self) -> Picture | None:
        return self._newest.pop() if self._newest else None

    def close(self) -> None:
        self._is_closed = True

    def _drain(self, open_capture: Callable[[], Any]) -> None:
        capture = open_capture()
        try:
            while not self._is_closed:
                has_frame, frame = capture.read()
                if not has_frame:
                    return
                self._newest.append(frame)
        finally:
            capture.release()
