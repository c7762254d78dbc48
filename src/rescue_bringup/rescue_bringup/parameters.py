"""Reads ROS parameter files, and checks them against what the nodes declare."""

import dataclasses
import difflib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import yaml

from rescue_bringup.nodes import ALL_NODES
from rescue_bringup.paths import config_dir
from rescue_core.errors import InputError
from rescue_core.files import read_text
from rescue_planner.strategies.registry import find_strategy

Parameters = dict[str, dict[str, Any]]  # by node, then by name

FILE_LIMIT_BYTES = 100_000
_SECTION = "ros__parameters"
_EVERY_NODE = "**"
_FIELDS = {
    node.NAME: {f.name: f for f in dataclasses.fields(node.SETTINGS)} if node.SETTINGS else {}
    for node in ALL_NODES
}


def load_parameters(params_file: Path | None = None, strategy: str | None = None) -> Parameters:
    """Return every parameter: the project's file, then the user's over it, then `strategy`."""
    parameters = {
        node: {name: field.default for name, field in fields.items()}
        for node, fields in _FIELDS.items()
    }
    for path in filter(None, (config_dir() / "erebus.yaml", params_file)):
        try:
            _apply(_parse(read_text(path, FILE_LIMIT_BYTES)), parameters)
        except ValueError as error:
            raise InputError(f"{path}: {error}") from None
    if strategy is not None:
        parameters["planner"]["strategy"] = strategy
    find_strategy(parameters["planner"]["strategy"])  # refuse a wrong name before the match
    return parameters


def _parse(text: str) -> dict[Any, Any]:
    try:
        document = yaml.safe_load(text.expandtabs(2))
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        place = f" at line {mark.line + 1}" if mark else ""
        raise ValueError(f"not valid YAML{place}: {getattr(error, 'problem', error)}") from None
    except RecursionError:
        raise ValueError("nested too deeply") from None
    if not isinstance(document, dict | None):
        raise ValueError(f"not a parameter file: expected node names, each with '{_SECTION}'")
    return document or {}


def _apply(document: dict[Any, Any], parameters: Parameters) -> None:
    for key, body in document.items():
        node = str(key).lstrip("/")
        if node not in (*_FIELDS, _EVERY_NODE):
            raise ValueError(f"there is no node {node!r}{_suggest(node, _FIELDS)}")
        if not isinstance(body, dict) or not isinstance(body.get(_SECTION, 0), dict | None):
            raise ValueError(f"{key} needs its parameters under '{_SECTION}:'")
        nodes = list(_FIELDS) if node == _EVERY_NODE else [node]
        for name, value in (body[_SECTION] or {}).items():
            owners = [owner for owner in nodes if name in _FIELDS[owner]]
            if not owners and name != "use_sim_time":  # lock-step nodes go by stamps alone
                known = [known for owner in nodes for known in _FIELDS[owner]]
                raise ValueError(f"{node} has no parameter {name!r}{_suggest(str(name), known)}")
            for owner in owners:
                parameters[owner][name] = _checked(value, _FIELDS[owner][name])


def _checked(value: Any, field: dataclasses.Field[Any]) -> Any:
    kind = type(field.default)
    converted = _converted(value, kind)
    if converted is None:
        wanted = {float: "a number", int: "a whole number", bool: "true or false", str: "text"}
        raise ValueError(f"{field.name} must be {wanted[kind]}")
    bounds, choices = field.metadata["bounds"], field.metadata["choices"]
    if bounds and not bounds[0] <= converted <= bounds[1]:
        raise ValueError(f"{field.name} must be from {bounds[0]} to {bounds[1]}, not {value}")
    if choices and converted not in choices:
        raise ValueError(f"{field.name} must be one of {', '.join(map(str, choices))}")
    return converted


def _converted(value: Any, kind: type) -> Any:
    """Take 1 for 1.0 and 1.0 for 1, and 1e-3, which YAML reads as text. None if it does not fit."""
    if type(value) is kind:
        return value
    if kind not in (int, float) or type(value) not in (int, float, str):
        return None
    try:
        number = float(value)
    except (ValueError, OverflowError):
        return None
    return kind(number) if kind is float or number.is_integer() else None


def _suggest(name: str, known: Iterable[str]) -> str:
    nearest = difflib.get_close_matches(name, list(known), n=1, cutoff=0.0)
    return f"; did you mean {nearest[0]!r}?" if nearest else ""
