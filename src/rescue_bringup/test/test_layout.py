"""The architecture's rules, checked on the source."""

import ast
from functools import cache
from importlib.util import resolve_name
from pathlib import Path
from xml.etree import ElementTree

import pytest

from rescue_core.old_names import MODULES, NAMES

SRC = Path(__file__).parents[2]
PACKAGES = sorted(path.parent.name for path in SRC.glob("*/setup.py"))
ROS = {"rclpy", "rescue_interfaces", "builtin_interfaces", "rcl_interfaces"}
ROS_ADAPTERS = {"nodes", "ros", "node", "topics", "messages"}  # folders and files
LEAGUES = {"erebus", "maze"}
# A part may import only those before it.
ORDERS = {
    "rescue_bringup": "seasons paths plain_messages __init__ executables outputs node_lists "
    "processes bags evaluation datasets library workshop commands cli benchmarks __main__",
    "rescue_bringup.evaluation": "run_log reports camera_views controller viewer league erebus "
    "maze leagues bag_account matches statistics",
}


def imports_of(path):
    """Yield the dotted name of each thing that a file imports, inside functions too."""
    folder = ".".join(path.relative_to(SRC).parts[1:-1])
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), folder)
            yield from (f"{module}.{alias.name}" for alias in node.names)


@cache
def modules_of(package):
    return {
        ".".join(path.relative_to(SRC).with_suffix("").parts[1:]): set(imports_of(path))
        for path in (SRC / package / package).rglob("*.py")
    }


def roots(names):
    return {name.partition(".")[0] for name in names}


def is_ros(name):
    return name in ROS or name.endswith("_msgs")


def leagues_in(name):
    return LEAGUES & set(name.split(".")) if name.startswith("rescue_") else set()


@pytest.mark.parametrize("package", [name for name in PACKAGES if name != "rescue_bringup"])
def test_packages_meet_only_through_core_and_topics(package):
    for module, names in modules_of(package).items():
        ours = {name for name in roots(names) if name.startswith("rescue_")}
        assert ours <= {package, "rescue_core", "rescue_interfaces"}, module
        assert package == "rescue_sim" or not roots(names) & {"mujoco", "numba"}, module
        if not ROS_ADAPTERS & set(module.split(".")):
            assert not any(map(is_ros, roots(names))), f"{module} is an algorithm, yet imports ROS"


@pytest.mark.parametrize("package", PACKAGES)
def test_a_league_imports_only_its_own_and_the_top_imports_neither(package):
    """Bringup joins the leagues to the commands, and so does a package's table of leagues."""
    for module, names in modules_of(package).items():
        own = leagues_in(module)
        if own or not (package == "rescue_bringup" or module == f"{package}.leagues"):
            foreign = [name for name in names if leagues_in(name) - own]
            assert not foreign, module


@pytest.mark.parametrize("folder", ORDERS)
def test_imports_run_one_way(folder):
    def rank(name):
        part = name.removeprefix(f"{folder}.").partition(".")[0]
        order = ORDERS[folder].split()
        return -1 if part == "__init__" and part not in order else order.index(part)

    for module, names in modules_of("rescue_bringup").items():
        if module.startswith(f"{folder}."):
            inside = [name for name in names if name.startswith(f"{folder}.")]
            assert not [name for name in inside if rank(name) > rank(module)], module


@pytest.mark.parametrize("package", PACKAGES)
def test_our_own_code_imports_no_old_name(package):
    old = {f"{p}.{module}" for p, moves in MODULES.items() for module in moves}
    old |= {f"{module}.{name}" for module, names in NAMES.items() for name in names}
    for module, names in modules_of(package).items():
        assert not old & {*names, *(name.rpartition(".")[0] for name in names)}, module
        assert module not in old, "an old path may not be used for something new"


@pytest.mark.parametrize("package", PACKAGES)
def test_package_xml_names_the_ros_packages_that_are_imported(package):
    manifest = ElementTree.parse(SRC / package / "package.xml")
    declared = {element.text for element in manifest.iter("exec_depend")} | {package}
    used = roots(set().union(*modules_of(package).values()))
    assert {name for name in used if is_ros(name) or name.startswith("rescue_")} <= declared
