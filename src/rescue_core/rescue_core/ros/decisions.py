"""Converts decisions to and from a standard type, which any ROS tool can show."""

from collections.abc import Iterable
from typing import Any

from builtin_interfaces.msg import Time
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue

from rescue_core.decisions import Decision
from rescue_core.ros.messages import map_header


def decisions_message(decisions: Iterable[Decision], stamp: Time) -> DiagnosticArray:
    return DiagnosticArray(header=map_header(stamp), status=[*map(_status, decisions)])


def decisions_from(message: DiagnosticArray) -> list[Decision]:
    return [_decision(status) for status in message.status]


def _status(decision: Decision) -> DiagnosticStatus:
    subject, name, verdict, why, x_m, y_m = decision
    values = {"name": name, "why": why, "x_m": f"{x_m:.3f}", "y_m": f"{y_m:.3f}"}
    pairs = [KeyValue(key=key, value=value) for key, value in values.items()]
    return DiagnosticStatus(name=subject, message=verdict, values=pairs)


def _decision(status: Any) -> Decision:
    values = {pair.key: pair.value for pair in status.values}
    x_m, y_m = float(values["x_m"]), float(values["y_m"])
    return Decision(status.name, values["name"], status.message, values["why"], x_m, y_m)
