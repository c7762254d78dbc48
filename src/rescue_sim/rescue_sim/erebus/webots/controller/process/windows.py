"""OpenCV's windows. Unless the user asks for them, nobody is there to look or to press a key."""

from __future__ import annotations

import re
from types import ModuleType

from ..session import warn

WINDOWS_VARIABLE = "RESCUE_WINDOWS"
_IGNORED = """imshow namedWindow destroyWindow destroyAllWindows moveWindow resizeWindow
    setWindowTitle setWindowProperty setMouseCallback startWindowThread setTrackbarMin
    setTrackbarMax"""
_NO_KEY = -1


def show_windows(cv2: ModuleType) -> None:
    """Leave them as they are, if this build of OpenCV has any."""
    if re.search(r"GUI: +NONE", cv2.getBuildInformation()):
        warn("this OpenCV has no windows; give --python an environment with opencv-python")
        hide_windows(cv2)


def hide_windows(cv2: ModuleType) -> None:
    """Nothing is shown or waited for, and a trackbar stays where it is put."""
    sliders: dict[tuple[str, str], int] = {}

    def set_slider(name: str, window: str, value: int, *range_and_callback: object) -> None:
        sliders[name, window] = value

    vars(cv2).update(
        dict.fromkeys(_IGNORED.split(), lambda *arguments, **options: None),
        **dict.fromkeys(("waitKey", "waitKeyEx", "pollKey"), lambda delay=0: _NO_KEY),
        getWindowProperty=lambda *arguments: 1.0,  # it is open
        createTrackbar=set_slider,
        setTrackbarPos=set_slider,
        getTrackbarPos=lambda name, window: sliders.get((name, window), -1),
    )
