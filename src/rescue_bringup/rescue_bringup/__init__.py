"""Puts the other packages together: the `rescue` command, processes, bags and matches."""

import sys

import rescue_core  # noqa: F401 (it keeps the old import paths working)
from rescue_bringup.plain_messages import HAS_ROS, Finder

if not HAS_ROS:
    sys.meta_path.insert(0, Finder())
