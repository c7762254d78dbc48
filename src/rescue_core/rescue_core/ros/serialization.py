"""Turns a message into the bytes that DDS would deliver, which are what a bag holds."""

from typing import Any

from rclpy.serialization import serialize_message
from rosidl_parser.definition import AbstractNestedType, AbstractSequence, BasicType, NamespacedType

_HEADER_BYTES = _COUNT_BYTES = 4
_BYTES = {"double": 8, "int64": 8, "uint64": 8, "float": 4, "int32": 4, "uint32": 4}
_BYTES |= {"int16": 2, "uint16": 2}  # the other numbers take one


def wire_bytes(message: Any) -> bytes:
    """rclpy leaves spare room for each empty list of doubles, and strict readers refuse that."""
    return serialize_message(message)[: _HEADER_BYTES + _end_of_message(message, 0)]


def _end_of_message(message: Any, at: int) -> int:
    for name, kind in zip(message.get_fields_and_field_types(), message.SLOT_TYPES, strict=True):
        at = _end_of(getattr(message, name), kind, at)
    return at if message.SLOT_TYPES else at + 1  # an empty message has a dummy field


def _end_of(value: Any, kind: Any, at: int) -> int:
    """Follow CDR, the format of DDS, in which each number begins at a multiple of its size."""
    if isinstance(kind, NamespacedType):
        return _end_of_message(value, at)
    if isinstance(kind, BasicType):
        return _end_of_numbers(_BYTES.get(kind.typename, 1), 1, at)
    if not isinstance(kind, AbstractNestedType):
        return _end_of_numbers(_COUNT_BYTES, 1, at) + len(value.encode()) + 1
    if isinstance(kind, AbstractSequence):
        at = _end_of_numbers(_COUNT_BYTES, 1, at)
    if isinstance(kind.value_type, BasicType):
        return _end_of_numbers(_BYTES.get(kind.value_type.typename, 1), len(value), at)
    for item in value:
        at = _end_of(item, kind.value_type, at)
    return at


def _end_of_numbers(size: int, count: int, at: int) -> int:
    return at + -at % size + size * count if count else at
