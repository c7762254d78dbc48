"""One short recorded match of each league, read here by rosbags alone and not by our reader."""

import json
from collections import defaultdict
from types import SimpleNamespace

import pytest
from rosbags.highlevel import AnyReader

from rescue_bringup.cli import main
from rescue_sim.erebus.generator.generate import generate_world
from rescue_sim.maze.generator import generate_export

LEAGUES = ("simulation", "maze")


def record(folder, league):
    folder.mkdir()
    if league == "maze":
        world = folder / "field.json"
        world.write_text(json.dumps(generate_export(1, (4, 4)) | {"duration": 15}))
        changed = "maze_planner: {ros__parameters: {cruise_share: 0.8}}"
    else:
        world = folder / "world.wbt"
        world.write_text(generate_world(4, 4, 3).replace('"480"', '"16"'))
        changed = "planner: {ros__parameters: {report_radius_m: 0.055}}"
    (folder / "params.yaml").write_text(changed)
    options = [f"--params={folder / 'params.yaml'}", f"--out={folder}", "--record"]
    assert main(["play", str(world), *options]) == 0
    return SimpleNamespace(league=league, folder=folder, world=world, **vars(read(folder / "bag")))


def read(bag):
    """The definitions come out of the bag, as they must for any other tool."""
    with AnyReader([bag]) as reader:
        rows = [(c, time_ns, bytes(data)) for c, time_ns, data in reader.messages()]
        messages = defaultdict(list)
        for connection, _, data in rows:
            messages[connection.topic].append(reader.deserialize(data, connection.msgtype))
        connections = {c.topic: c for c in reader.connections}
    return SimpleNamespace(bag=bag, rows=rows, messages=dict(messages), connections=connections)


@pytest.fixture(scope="session")
def read_bag():
    return read


@pytest.fixture(scope="session")
def simulation(tmp_path_factory):
    return record(tmp_path_factory.mktemp("bags") / "a run", "simulation")


@pytest.fixture(scope="session")
def maze(tmp_path_factory):
    return record(tmp_path_factory.mktemp("bags") / "a run", "maze")


@pytest.fixture(params=LEAGUES)
def run(request):
    return request.getfixturevalue(request.param)
