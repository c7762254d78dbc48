"""Changes values in a robot file, and keeps its comments."""

import io
import re
from collections.abc import Mapping
from functools import reduce
from operator import getitem
from pathlib import Path
from typing import Any

import yaml
from ruamel.yaml import YAML, YAMLError

from rescue_core.errors import InputError
from rescue_core.files import read_bytes, read_yaml_text, write_bytes
from rescue_core.maze.robot_file import FILE_LIMIT_BYTES, load_maze_robot, parse_maze_robot
from rescue_core.strict_yaml import parse_yaml

Key = tuple[str | int, ...]  # such as ("tofs", 2, "offset_m")
Changes = Mapping[Key, Any]
_DOCUMENT = re.compile(r"(?ms)\A(.*^--- *(?:#[^\n]*)?\n)?(.*)")


class RobotFile:
    """The backup holds the file as it was before this object's first change."""

    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        self.backup = self.path.with_name(f"{self.path.name}.bak")
        self._has_backup = False

    def update(self, changes: Changes) -> None:
        """Make all the changes, or none. A comment inside [ ] or { } may be what forbids them."""
        load_maze_robot(self.path)
        text = read_yaml_text(self.path, FILE_LIMIT_BYTES).rstrip("\n") + "\n"
        wanted = _changed(parse_yaml(text), changes)
        try:
            edited = _edited(text, changes)
            is_right = parse_yaml(edited) == wanted and edited.count("#") == text.count("#")
        except (YAMLError, ValueError):
            is_right = False
        if not is_right:
            listed = "; ".join(f"{describe(key)}: {value}" for key, value in changes.items())
            raise InputError(f"{self.path}: its layout cannot be edited safely; type in {listed}")
        try:
            parse_maze_robot(wanted)
        except ValueError as error:
            raise InputError(f"{self.path}: left as it was, since {error}") from None
        if not self._has_backup:
            write_bytes(self.backup, read_bytes(self.path, FILE_LIMIT_BYTES))
            self._has_backup = True
        write_bytes(self.path, edited.encode())


def describe(key: Key) -> str:
    return "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in key)[1:]


def _changed(document: Any, changes: Changes) -> Any:
    for (section, *parents, name), value in changes.items():
        reduce(getitem, parents, document.setdefault(section, {}))[name] = value
    return document


def _edited(text: str, changes: Changes) -> str:
    editor, edited = YAML(), io.StringIO()
    editor.preserve_quotes, editor.width = True, FILE_LIMIT_BYTES  # so it wraps no line
    editor.indent(mapping=2, sequence=4, offset=2)
    # Spelled by PyYAML, which reads them back: it would take the editor's 1e-05 for text.
    values = editor.load(yaml.safe_dump([*changes.values()], default_flow_style=True))
    head, body = _DOCUMENT.findall(text)[0]  # the editor would drop the comments above a ---
    editor.dump(_changed(editor.load(body), dict(zip(changes, values, strict=True))), edited)
    return head + edited.getvalue()
