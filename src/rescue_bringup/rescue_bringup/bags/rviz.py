"""Fits a league's RViz file to a robot: it gets a display for each of that robot's sensors."""

from itertools import chain
from typing import Any

import yaml

from rescue_bringup.paths import config_dir
from rescue_core.ros.topics import Topic

from .wiring import Wiring, public_name

RVIZ_FILE = "view.rviz"  # in a bag's folder

_PLUGINS = "rviz_default_plugins/"
_LOOKS: dict[str, dict[str, Any]] = {  # by the name of the display, which is that of its message
    "LaserScan": {
        "Color Transformer": "FlatColor",
        "Color": "255; 60; 60",
        "Style": "Points",
        "Size (Pixels)": 3,
    },
    "Range": {"Alpha": 0.3, "Color": "255; 170; 0"},
    "Image": {},
}


def rviz_config(wiring: Wiring) -> str:
    """Return the text of an .rviz file."""
    config = yaml.safe_load((config_dir() / "rviz" / f"{wiring.league}.rviz").read_text("utf-8"))
    displays = config["Visualization Manager"]["Displays"]
    displays[:] = [one for one in displays if one["Class"].removeprefix(_PLUGINS) not in _LOOKS]
    sensors = [*wiring.inputs, *wiring.extras]
    for topic in sensors:
        if topic.name == "scan" or _kind(topic) == "Range":
            displays.append(_display(topic.name.removesuffix("/range"), topic))
    pictures = chain(wiring.extras, (frames for frames, _ in wiring.pictures))
    for number, topic in enumerate((t for t in pictures if _kind(t) == "Image"), start=1):
        displays.append(_display(f"Camera {number}", topic))  # the window's layout has these names
    return yaml.safe_dump(config, sort_keys=False)


def _kind(topic: Topic) -> str:
    return topic.message_type.__name__


def _display(name: str, topic: Topic) -> dict[str, Any]:
    """Sensors are read best-effort, so that a slow viewer never holds the robot up."""
    subscription = {
        "Value": public_name(topic),
        "Depth": 1 if _kind(topic) == "Image" else 5,
        "History Policy": "Keep Last",
        "Reliability Policy": "Best Effort",
        "Durability Policy": "Volatile",
    }
    display = {"Class": _PLUGINS + _kind(topic), "Name": name, "Enabled": True}
    return display | _LOOKS[_kind(topic)] | {"Topic": subscription}
