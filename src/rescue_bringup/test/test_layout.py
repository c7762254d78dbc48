"""The architecture's rules, checked on the source."""

import ast
from pathlib import Path
from xml.etree import ElementTree

import pytest

SRC = Path(__file__).parents[2]
PACKAGES = sorted(path.parent.name for path in SRC.glob("*/setup.py"))
ROS = {"rclpy", "rescue_interfaces", "builtin_interfaces", "rcl_interfaces"}


def imports_of(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.split(".")[0]


def modules_of(package):
    return {path: set(imports_of(path)) for path in (SRC / package / package).rglob("*.py")}


def is_ros(name):
    return name in ROS or name.endswith("_msgs")


@pytest.mark.parametrize("package", [name for name in PACKAGES if name != "rescue_bringup"])
def test_packages_meet_only_through_core_and_topics(package):
    for path, names in modules_of(package).items():
        ours = {name for name in names if name.startswith("rescue_")}
        assert ours <= {package, "rescue_core", "rescue_interfaces"}, path
        assert package == "rescue_sim" or not names & {"mujoco", "numba"}, path
        if not {"nodes", "ros"} & set(path.relative_to(SRC).parts):
            assert not any(map(is_ros, names)), f"{path} is an algorithm, yet imports ROS"


@pytest.mark.parametrize("package", PACKAGES)
def test_package_xml_names_the_ros_packages_that_are_imported(package):
    manifest = ElementTree.parse(SRC / package / "package.xml")
    declared = {element.text for element in manifest.iter("exec_depend")} | {package}
    used = set().union(*modules_of(package).values())
    assert {name for name in used if is_ros(name) or name.startswith("rescue_")} <= declared
