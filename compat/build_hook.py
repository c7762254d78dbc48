"""Generates the ROS messages while pip builds the project, as colcon would."""

import os
import platform
import runpy
import shutil
import subprocess
import sys
import tempfile
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

HAS_ROS_WHEELS = (sys.platform, platform.machine()) == ("linux", "x86_64")  # as in pyproject.toml
MESSAGE_PACKAGES = ("src/rescue_interfaces", "compat/tf2_msgs")
EXECUTABLES_FILE = "src/rescue_bringup/rescue_bringup/executables.py"


class MessageBuildHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if not HAS_ROS_WHEELS:  # rescue_bringup/plain_messages.py reads the definitions instead
            build_data["shared_data"]["src/rescue_interfaces/msg"] = "share/rescue_interfaces/msg"
            return
        if not shutil.which((os.environ.get("CXX") or "c++").split()[0]):
            sys.exit("No C++ compiler found. ROS messages need one: install g++.")
        self._scratch = Path(tempfile.mkdtemp(prefix="rescue-messages-"))
        # pip's build environment is not sys.prefix, so ask a wheel where it was put.
        site_packages = Path(str(distribution("ros-rosidl-cmake").locate_file(""))).resolve()
        prefix = self._scratch / "install"
        modules = self._guard_wheels_from_uv(site_packages)
        for folder in MESSAGE_PACKAGES:
            source = Path(self.root, folder)
            self._compile(source, prefix, ros_prefix=site_packages.parents[2])
            modules[str(next(prefix.glob(f"lib/python*/*-packages/{source.name}")))] = source.name

        build_data["force_include"].update(modules)
        build_data["force_include_editable"].update(modules)
        for path in (*prefix.glob("lib/*.so"), prefix / "share"):
            build_data["shared_data"][str(path)] = str(path.relative_to(prefix))
        build_data["shared_data"][str(self._write_executables())] = "lib/rescue_bringup"
        build_data.update(pure_python=False, infer_tag=True)
        # An editable wheel would be tagged as pure, and uv would reuse it for another Python.
        builder: Any = self.build_config.builder
        builder.get_default_tag = builder.get_best_matching_tag

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        if HAS_ROS_WHEELS:
            shutil.rmtree(self._scratch)

    def _write_executables(self) -> Path:
        """`ros2 launch` looks for a package's executables in lib/PACKAGE, not in bin."""
        names = runpy.run_path(str(Path(self.root, EXECUTABLES_FILE)))["EXECUTABLES"]
        modules = {name: f"rescue_bringup.processes {name}" for name in names}
        folder = self._scratch / "executables"
        folder.mkdir()
        for name, module in (modules | {"rescue": "rescue_bringup"}).items():
            script = folder / name
            script.write_text(f'#!/bin/sh\nexec "${{0%/*}}/../../bin/python" -m {module} "$@"\n')
            script.chmod(0o755)
        return folder

    def _compile(self, source: Path, prefix: Path, ros_prefix: Path) -> None:
        build = str(self._scratch / source.name)
        search_paths = dict.fromkeys(("AMENT_PREFIX_PATH", "CMAKE_PREFIX_PATH"), str(ros_prefix))
        options = {
            "BUILD_TESTING": "OFF",
            "CMAKE_INSTALL_PREFIX": prefix,
            "CMAKE_PROJECT_INCLUDE": Path(self.root, "compat/wheel_paths.cmake"),
            "Python3_EXECUTABLE": sys.executable,
        }
        configure = ["cmake", "-GNinja", "-S", str(source), "-B", build]
        configure += [f"-D{name}={value}" for name, value in options.items()]
        for command in (configure, ["cmake", "--build", build, "--target", "install"]):
            subprocess.run(command, env=os.environ | search_paths, check=True)

    def _guard_wheels_from_uv(self, site_packages: Path) -> dict[str, str]:
        """Return files that keep `uv sync` from deleting rclpy.

        The ROS wheels carry stray egg-info folders. uv removes them along with the modules
        they name, unless those are also listed as namespace packages.
        """
        copies = {
            "PKG-INFO": "PKG-INFO",
            "top_level.txt": "top_level.txt",
            "namespace_packages.txt": "top_level.txt",
        }
        files = {}
        for egg in site_packages.glob("*.egg-info"):
            for name, original in copies.items():
                copy = shutil.copy(egg / original, self._scratch / f"{egg.name}-{name}")
                files[str(copy)] = f"{egg.name}/{name}"
        return files
