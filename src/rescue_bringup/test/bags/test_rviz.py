"""Holds each RViz file to what a run publishes.

The recorder subscribes with the QoS that the bag states, so a message in the bag proves it.
"""

from collections import defaultdict
from xml.etree import ElementTree

import numpy as np
import pytest
import yaml
from PIL import Image
from scipy.spatial.transform import Rotation

from rescue_bringup.bags.rviz import rviz_config
from rescue_bringup.bags.wiring import wiring_of
from rescue_bringup.paths import config_dir

TYPES = {
    "Image": "sensor_msgs/msg/Image",
    "LaserScan": "sensor_msgs/msg/LaserScan",
    "Map": "nav_msgs/msg/OccupancyGrid",
    "Marker": "visualization_msgs/msg/Marker",
    "MarkerArray": "visualization_msgs/msg/MarkerArray",
    "Path": "nav_msgs/msg/Path",
    "Range": "sensor_msgs/msg/Range",
    "RobotModel": "std_msgs/msg/String",
}


def manager_of(run):
    return yaml.safe_load((run.bag / "view.rviz").read_text())["Visualization Manager"]


def subscriptions(run):
    for display in manager_of(run)["Displays"]:
        kind = display["Class"].removeprefix("rviz_default_plugins/")
        if kind != "TF":
            yield kind, display["Description Topic" if kind == "RobotModel" else "Topic"]


def frames_in(kind, message):
    if kind == "RobotModel":
        return [link.get("name") for link in ElementTree.fromstring(message.data).iter("link")]
    parts = message.markers if kind == "MarkerArray" else [message]
    return [part.header.frame_id for part in parts]


def parents_of(run):
    parents = defaultdict(set)
    for message in run.messages["/tf"] + run.messages["/tf_static"]:
        for link in message.transforms:
            parents[link.child_frame_id].add(link.header.frame_id)
    return dict(parents)


def test_each_display_has_its_topic_type_and_qos(run):
    for kind, wanted in subscriptions(run):
        connection = run.connections[wanted["Value"]]
        (offered,) = connection.ext.offered_qos_profiles
        assert connection.msgtype == TYPES[kind]
        assert connection.msgcount or (kind, run.league) == ("Image", "maze"), connection.topic
        assert offered.reliability.name == "RELIABLE"  # which suits either kind of reader
        assert offered.durability.name == wanted["Durability Policy"].upper().replace(" ", "_")
    (static,) = run.connections["/tf_static"].ext.offered_qos_profiles
    assert static.durability.name == "TRANSIENT_LOCAL"


def test_every_camera_and_range_sensor_is_shown(run):
    shown = {wanted["Value"] for _, wanted in subscriptions(run)}
    pictures = "/image_raw" if run.league == "maze" else "/image_upright"
    sensors = {name for name in run.connections if name.endswith(("/range", pictures))}
    others = {"/robot_description", "/map", "/frontiers", "/plan", "/token_markers"}
    assert shown >= sensors | others | {"/floor_markers"}


def test_the_files_in_config_are_those_of_the_default_robots(run):
    def by_name(manager):
        return {display["Name"]: display for display in manager["Displays"]}

    shipped = yaml.safe_load((config_dir() / "rviz" / f"{run.league}.rviz").read_text())
    assert by_name(shipped["Visualization Manager"]) == by_name(manager_of(run))


def test_another_robot_gets_its_own_sensors(tmp_path):
    text = (config_dir() / "robots/lidar.yaml").read_text().replace("camera_left", "eye")
    (tmp_path / "robot.yaml").write_text(text)
    config = yaml.safe_load(rviz_config(wiring_of("maze", tmp_path / "robot.yaml")))
    displays = config["Visualization Manager"]["Displays"]
    shown = {display["Topic"]["Value"] for display in displays if "Topic" in display}
    assert shown >= {"/eye/image_raw", "/scan"}
    assert "/camera_left/image_raw" not in shown


def test_the_sky_is_at_the_top_of_an_upright_picture(simulation):
    mounts = {link.child_frame_id: link for link in simulation.messages["/tf_static"][0].transforms}
    for camera in ("camera_0", "camera_1"):
        upright = simulation.messages[f"/{camera}/image_upright"][0]
        frames = simulation.messages[f"/{camera}/image_raw"]
        raw = next(frame for frame in frames if frame.header == upright.header)
        q = mounts[raw.header.frame_id].transform.rotation
        up_is_right = Rotation.from_quat([q.x, q.y, q.z, q.w]).inv().apply([0, 0, 1])[0]
        assert abs(up_is_right) > 0.9  # the default cameras lie on their sides
        raw, upright = (one.data.reshape(one.height, one.width, 3) for one in (raw, upright))
        assert np.array_equal(upright[0], raw[:, -1] if up_is_right > 0 else raw[::-1, 0])


def test_the_saved_map_is_the_last_grid_as_nav2_reads_it(run):
    notes, grid = yaml.safe_load((run.folder / "map.yaml").read_text()), run.messages["/map"][-1]
    darkness = 1 - np.array(Image.open(run.folder / notes["image"]))[::-1] / 255
    is_known = [darkness > notes["occupied_thresh"], darkness < notes["free_thresh"]]
    assert np.select(is_known, [100, 0], -1).ravel().tolist() == grid.data.tolist()
    assert darkness.shape == (grid.info.height, grid.info.width)
    corner = grid.info.origin.position
    expected = [grid.info.resolution, corner.x, corner.y, 0]
    assert [notes["resolution"], *notes["origin"]] == pytest.approx(expected, abs=1e-6)


def test_frontiers_plan_and_tokens_are_not_empty(run):
    assert any(marker.points for marker in run.messages["/frontiers"])
    assert any(len(plan.poses) > 1 for plan in run.messages["/plan"])
    assert any(marker.text for array in run.messages["/token_markers"] for marker in array.markers)


def test_the_tf_tree_is_connected_and_holds_every_frame_shown(run):
    parents, manager = parents_of(run), manager_of(run)
    root = manager["Global Options"]["Fixed Frame"]
    for frame in parents:
        for _ in parents:
            if frame != root:
                (frame,) = parents[frame]
        assert frame == root
    used = {manager["Views"]["Current"]["Target Frame"]}
    for kind, wanted in subscriptions(run):
        for message in run.messages.get(wanted["Value"], []):
            used.update(frames_in(kind, message))
    assert used <= {root, *parents}
