"""Messages as bytes, with ROS or without it."""

import struct

try:
    from rclpy.serialization import deserialize_message

    from rescue_core.ros.serialization import wire_bytes as serialize_message
except ModuleNotFoundError:
    from rescue_bringup.plain_messages import deserialize_message, serialize_message

__all__ = ["deserialize_message", "serialize_message", "stamp_ms_of"]

_ENCAPSULATION_BYTES = 4  # its second byte is 1 for little-endian
_NS_PER_MS = 1_000_000


def stamp_ms_of(data: bytes) -> int:
    """Read a message's first header, without the cost of unpacking the rest."""
    layout = "<iI" if data[1] & 1 else ">iI"
    seconds, nanoseconds = struct.unpack_from(layout, data, _ENCAPSULATION_BYTES)
    return int(seconds * 1000 + nanoseconds // _NS_PER_MS)
