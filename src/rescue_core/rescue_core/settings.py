"""Settings are dataclass fields that carry their own description and limits."""

from collections.abc import Sequence
from dataclasses import field
from typing import Any


def setting(
    default: Any,
    description: str,
    bounds: tuple[float, float] | None = None,
    choices: Sequence[Any] | None = None,
) -> Any:
    """Define a field that becomes a ROS parameter of the same name."""
    about = {"description": description, "bounds": bounds, "choices": choices}
    return field(default=default, metadata=about)
