"""Something on a wall, as one camera frame shows it."""

from typing import NamedTuple

UNREAD = -1  # noticed, but cut off or unclear
FAKE = -2


class View(NamedTuple):
    kits: int  # a rules.Status, or one of the above
    is_target: bool
    confidence: float
    x_px: float  # these three are NaN from a camera that does not say
    y_px: float
    size_px: float
