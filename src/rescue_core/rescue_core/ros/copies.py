"""Copies a message, with the values that it would have after a trip through DDS."""

import copy
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np
from rosidl_parser.definition import AbstractNestedType, BasicType, NamespacedType

_Copier = Callable[[Any], Any]

_NUMBERS: dict[str, _Copier] = {
    "float": lambda value: float(np.float32(value)),
    "double": float,
    "boolean": bool,
    "octet": bytes,
}


def copy_message(message: Any) -> Any:
    """The sender may then fill its own message again, while a reader still holds the copy."""
    message_type: Any = type(message)
    return _message_copier(message_type)(message)


@cache
def _message_copier(message_type: Any) -> _Copier:
    """Write a function with a line for each field, as `dataclasses` does. A loop is far slower."""
    fields = zip(message_type.get_fields_and_field_types(), message_type.SLOT_TYPES, strict=True)
    copiers = {f"_{name}": _copier(kind) for name, kind in fields}
    scope: dict[str, Any] = {slot: copiers.get(slot, bool) for slot in message_type.__slots__}
    lines = [f"twin.{slot} = {slot}(message.{slot})" for slot in scope]  # one slot is a flag
    scope["blank"] = partial(object.__new__, message_type)  # the constructor builds every default
    exec("\n ".join(["def copier(message):", "twin = blank()", *lines, "return twin"]), scope)
    return scope["copier"]


def _copier(kind: Any) -> _Copier:
    if isinstance(kind, NamespacedType):
        return copy_message
    if isinstance(kind, BasicType):
        return _NUMBERS.get(kind.typename, int)
    if not isinstance(kind, AbstractNestedType):
        return str
    if isinstance(kind.value_type, NamespacedType):
        return lambda messages: [*map(copy_message, messages)]
    return copy.copy  # an array has rounded its numbers already
