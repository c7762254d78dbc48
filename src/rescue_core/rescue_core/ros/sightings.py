"""Sightings between their ROS message and the plain type."""

from dataclasses import fields

from builtin_interfaces.msg import Time

from rescue_core.ros.messages import map_header
from rescue_core.sightings import Sighting
from rescue_interfaces import msg

_SCALAR_FIELDS = [field.name for field in fields(Sighting) if field.name != "probabilities"]


def sightings_message(sightings: list[Sighting], stamp: Time) -> msg.SightingArray:
    messages = [msg.Sighting(**vars(sighting)) for sighting in sightings]
    return msg.SightingArray(header=map_header(stamp), sightings=messages)


def sightings_from(message: msg.SightingArray) -> list[Sighting]:
    return [
        Sighting(
            probabilities=tuple(one.probabilities),
            **{name: getattr(one, name) for name in _SCALAR_FIELDS},
        )
        for one in message.sightings
    ]
