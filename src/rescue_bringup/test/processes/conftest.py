import json
import os

import pytest

from rescue_sim.erebus.generator.generate import generate_world
from rescue_sim.maze.generator import generate_export


@pytest.fixture(autouse=True)
def own_domain(monkeypatch):
    """These tests use public topics, so each test process keeps to a domain of its own."""
    monkeypatch.setenv("ROS_DOMAIN_ID", str(1 + os.getpid() % 100))
    monkeypatch.setenv("ROS_AUTOMATIC_DISCOVERY_RANGE", "LOCALHOST")
    monkeypatch.delenv("WEBOTS_CONTROLLER_URL", raising=False)


@pytest.fixture
def small_world(tmp_path):
    def write(league, game_time_s):
        if league == "maze":
            path = tmp_path / "a field.json"
            path.write_text(json.dumps(generate_export(1, (4, 4)) | {"duration": game_time_s}))
        else:
            path = tmp_path / "a world.wbt"
            path.write_text(generate_world(4, 4, 5).replace('"480"', f'"{game_time_s}"'))
        return path

    return write
