"""ROS's message classes for a computer that has no ROS, so that it can read and write bags.

There `Finder` answers for packages such as `sensor_msgs`, and refuses `rclpy`.
The classes are made from rosbags' copy of Jazzy's definitions, and hold what rclpy's would.
"""

import array
from collections.abc import Callable
from functools import cache, partial
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from types import ModuleType
from typing import TYPE_CHECKING, Any, cast

from rescue_bringup.paths import message_dir

if TYPE_CHECKING:
    from rosbags.typesys.store import Typestore

HAS_ROS = all(map(find_spec, ("rclpy", "rescue_interfaces")))
NEEDS_ROS = (
    "this project's own robot needs ROS 2, which is not installed here. Play your own with "
    "--controller FILE, or get ROS: on Windows in WSL2, on macOS in Docker (docs/docker.md), "
    "and on ARM Linux with colcon (docs/launch.md)"
)
_PACKAGES = (
    *("builtin_interfaces", "diagnostic_msgs", "geometry_msgs", "nav_msgs", "rcl_interfaces"),
    *("rescue_interfaces", "rosgraph_msgs", "sensor_msgs", "std_msgs", "tf2_msgs"),
    "visualization_msgs",
)
_CODES = {  # of `array` and NumPy
    **{"int8": "b", "int16": "h", "int32": "i", "int64": "q", "float32": "f", "float64": "d"},
    **{"uint8": "B", "uint16": "H", "uint32": "I", "uint64": "Q", "byte": "B", "char": "B"},
}


class Finder:
    def find_spec(self, name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        package, _, rest = name.partition(".")
        if package == "rclpy":  # it could not send these classes
            raise ModuleNotFoundError(NEEDS_ROS, name="rclpy")
        if package in _PACKAGES and rest in ("", "msg"):
            return ModuleSpec(name, self, is_package=not rest)  # type: ignore[arg-type]
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        def find(name: str) -> type:
            if (type_name := f"{module.__name__}.{name}".replace(".", "/")) in typestore().types:
                return _class_of(type_name)
            raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}")

        vars(module)["__getattr__"] = find


@cache
def typestore() -> "Typestore":
    """Return Jazzy's message definitions and ours. A bag carries those that it uses."""
    from rosbags.typesys import Stores, get_types_from_msg, get_typestore

    store = get_typestore(Stores.ROS2_JAZZY)
    ours: dict[str, Any] = {}
    for path in message_dir().glob("*.msg"):
        ours |= get_types_from_msg(path.read_text("utf-8"), f"rescue_interfaces/msg/{path.stem}")
    store.register(ours)
    return store


def name_of(message_type: type) -> str:
    return f"{message_type.__module__.partition('.')[0]}/msg/{message_type.__name__}"


def serialize_message(message: Any) -> bytes:
    type_name = name_of(type(message))
    return bytes(typestore().serialize_cdr(_converted(message, type_name, False), type_name))


def deserialize_message(serialized_message: bytes, message_type: Any) -> Any:
    type_name = name_of(message_type)
    message = typestore().deserialize_cdr(serialized_message, type_name)
    return _converted(message, type_name, True)


@cache
def _class_of(type_name: str) -> Any:
    from dataclasses import field, make_dataclass  # late, since every command loads this file first

    constants, fields = typestore().fielddefs[type_name]
    makers = {name: _maker(kind.name, about) for name, (kind, about) in fields}
    if type_name == "geometry_msgs/msg/Quaternion":  # rosbags keeps no defaults
        makers["w"] = lambda: 1.0
    module, _, name = type_name.replace("/", ".").rpartition(".")
    members = [(key, Any, field(default_factory=maker)) for key, maker in makers.items()]
    made = make_dataclass(name, members, namespace={key: value for key, _, value in constants})
    made.__module__ = module
    return made


def _maker(kind: str, about: Any) -> Callable[[], Any]:
    """Return what makes a field's empty value."""
    import numpy as np

    if kind == "NAME":
        return _class_of(about)
    if kind == "BASE":
        return {"string": str, "bool": bool, "float32": float, "float64": float}.get(about[0], int)
    (item_kind, item), length = about
    if item_kind.name == "BASE" and (code := _CODES.get(item[0])):
        return partial(np.zeros, length, code) if kind == "ARRAY" else partial(array.array, code)
    return lambda: [_maker(item_kind.name, item)() for _ in range(length * (kind == "ARRAY"))]


def _converted(message: Any, type_name: str, to_ours: bool) -> Any:
    """Convert between our classes and rosbags', which keep every list of numbers in NumPy."""
    import numpy as np

    values = []
    for name, (kind, about) in typestore().fielddefs[type_name][1]:
        value = getattr(message, name)
        if kind.name == "NAME":
            value = _converted(value, str(about), to_ours)
        elif kind.name != "BASE":
            item_kind, item = cast(Any, about)[0]
            if item_kind.name == "NAME":
                value = [_converted(each, item, to_ours) for each in value]
            elif item[0] == "bool":
                value = value.tolist() if to_ours else np.array(value, bool)
            elif code := _CODES.get(item[0]):
                value = np.asarray(value, code)
                if to_ours and kind.name == "SEQUENCE":
                    value = array.array(code, value.tobytes())
        values.append(value)
    return (_class_of(type_name) if to_ours else typestore().types[type_name])(*values)
