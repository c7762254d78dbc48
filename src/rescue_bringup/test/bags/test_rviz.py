"""Holds each RViz file to what a run publishes.

The recorder subscribes with the QoS that the bag states, so a message in the bag proves it.
"""

from collections import defaultdict
from xml.etree import ElementTree

import yaml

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
    text = (config_dir() / "rviz" / f"{run.league}.rviz").read_text()
    return yaml.safe_load(text)["Visualization Manager"]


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
    sensors = {name for name in run.connections if name.endswith(("/range", "/image_raw"))}
    others = {"/robot_description", "/map", "/frontiers", "/plan", "/token_markers"}
    assert shown >= sensors - {"/colour_sensor/image_raw"} | others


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
