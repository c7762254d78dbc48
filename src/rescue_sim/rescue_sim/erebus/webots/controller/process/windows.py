"""OpenCV's windows, for a match that has no screen and nobody to press a key."""

from __future__ import annotations

from types import ModuleType

_IGNORED = """imshow namedWindow destroyWindow destroyAllWindows moveWindow resizeWindow
    setWindowTitle setWindowProperty setMouseCallback startWindowThread setTrackbarMin
    setTrackbarMax"""
_NO_KEY = -1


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
