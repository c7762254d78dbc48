"""Settings are dataclass fields that carry their own description and bounds."""

from dataclasses import field
from typing import Any


def setting(default: Any, description: str, bounds: tuple[float, float] | None = None) -> Any:
    """Define a field that becomes a ROS parameter of the same name."""
    return field(default=default, metadata={"description": description, "bounds": bounds})
