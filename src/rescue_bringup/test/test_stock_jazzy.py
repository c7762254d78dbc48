"""The manual's steps for a stock ROS 2 Jazzy, and the GitHub job that follows them."""

import re
import tomllib
from pathlib import Path

import yaml
from packaging.requirements import Requirement

ROOT = Path(__file__).parents[3]


def test_the_job_runs_each_command_of_the_manual_in_its_order():
    page = (ROOT / "docs/launch.md").read_text("utf-8").partition("## The launch files")[0]
    manual = "".join(re.findall(r"```sh\n(.*?)```", page, re.DOTALL)).splitlines()
    job = yaml.safe_load((ROOT / ".github/workflows/jazzy.yml").read_text())["jobs"]["manual"]
    to_run = iter("".join(step.get("run", "") for step in job["steps"]).splitlines())
    assert len(manual) > 10
    assert [line for line in manual if line not in to_run] == []


def test_pip_adds_the_versions_that_the_tests_run_on():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    tested = {need.name: need.specifier for need in map(Requirement, project["dependencies"])}
    lines = (ROOT / "docker/constraints.txt").read_text().splitlines()
    pins = [Requirement(line) for line in lines if not line.startswith(("#", "numpy"))]
    assert pins and all(pin.specifier == tested[pin.name] for pin in pins)


def test_rosdep_needs_no_pip():
    """On Ubuntu 24.04 rosdep refuses a pip key, and it could not pin the version."""
    manifests = list(ROOT.glob("src/*/package.xml"))
    assert manifests and not [path for path in manifests if "-pip<" in path.read_text("utf-8")]
