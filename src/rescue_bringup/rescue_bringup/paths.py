"""Where the project's own files are, and paths as users give them."""

import os
import sys
from pathlib import Path


def config_dir() -> Path:
    return _own_folder("config", "share/rescue_bringup/config")


def message_dir() -> Path:
    return _own_folder("src/rescue_interfaces/msg", "share/rescue_interfaces/msg")


def _own_folder(in_checkout: str, installed: str) -> Path:
    """Return the checkout's folder if this runs from one, so that edits apply at once."""
    checkout = Path(__file__).resolve().parents[3]
    if (checkout / "src/rescue_bringup/package.xml").is_file():
        return checkout / in_checkout
    ros_prefixes = filter(None, os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep))
    prefixes = [*Path(__file__).parents, *map(Path, (*ros_prefixes, sys.prefix))]
    folders = [prefix / installed for prefix in prefixes]
    return next((folder for folder in folders if folder.is_dir()), folders[-1])


def optional_path(text: str) -> Path | None:
    """A launch file cannot leave an option out, so it passes an empty one."""
    return Path(text).expanduser() if text else None
