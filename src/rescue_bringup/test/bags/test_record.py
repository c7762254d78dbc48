"""What a bag holds, and what is left of it when the run ends badly."""

import array
import errno
import json
import os
import time
from dataclasses import replace
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest
from mcap.reader import make_reader
from rclpy.serialization import serialize_message
from std_msgs.msg import Header

from rescue_bringup import plain_messages
from rescue_bringup.bags import cdr
from rescue_bringup.bags.reader import Bag
from rescue_bringup.bags.recorder import FrameSieve
from rescue_bringup.bags.recording import Recording
from rescue_bringup.bags.writer import SAVE_PERIOD_MS, BagWriter
from rescue_bringup.evaluation.matches.batch import Job
from rescue_bringup.evaluation.matches.runner import play_match
from rescue_bringup.evaluation.matches.setup import load_setup
from rescue_bringup.paths import config_dir
from rescue_core.errors import InputError
from rescue_core.maze import topics
from rescue_core.ros.lockstep import stamp_from_ms, stamp_in_ms
from rescue_interfaces.msg import Ranges, VictimView, VictimViews


def stamps_ms(messages):
    return [stamp_in_ms(message.header.stamp) for message in messages]


def at(message_type, stamp_ms, **fields):
    return serialize_message(message_type(header=Header(stamp=stamp_from_ms(stamp_ms)), **fields))


def test_no_tick_is_lost_and_the_bag_keeps_the_robots_time(run):
    tick_ms = 50 if run.league == "maze" else 64
    ticks = stamps_ms(run.messages["/joint_states"])
    assert len(ticks) > 100
    assert ticks == list(range(tick_ms, ticks[-1] + 1, tick_ms))
    assert stamps_ms(run.messages["/cmd_vel"]) == ticks
    assert (run.rows[0][1], run.rows[-1][1]) == (ticks[0] * 10**6, ticks[-1] * 10**6)


def test_a_bag_says_how_its_robot_was_set_up(run):
    (message,) = run.messages["/run_setup"]
    setup, result = json.loads(message.data), json.loads((run.folder / "result.json").read_text())
    assert (setup["format"], setup["league"]) == (1, run.league)
    assert setup["parameters"] == result["parameters"]
    assert setup["robot_text"] == (config_dir() / "robots" / result["robot"]).read_text()


def test_a_bag_is_compressed(simulation):
    stored = sum(path.stat().st_size for path in simulation.bag.iterdir())
    assert stored < sum(len(data) for *_, data in simulation.rows) / 4


def test_the_maze_keeps_just_the_frames_that_showed_something(maze):
    kept = 0
    for camera in ("camera_left", "camera_right"):
        seen = [views for views in maze.messages[f"/{camera}/victims"] if views.views]
        assert stamps_ms(maze.messages.get(f"/{camera}/image_raw", [])) == stamps_ms(seen)
        kept += len(seen)
    assert kept


def test_a_frame_is_kept_even_if_its_views_come_first():
    frames = []
    sieve = FrameSieve(frames.append, lambda views: None)
    sieve.add_views(at(VictimViews, 100, views=[VictimView()]))
    sieve.add_views(at(VictimViews, 200))
    for frame in (wanted := at(Ranges, 100), at(Ranges, 200)):
        sieve.add_frame(frame)
    assert frames == [wanted]


def test_ctrl_c_leaves_a_whole_bag_and_an_old_one_is_kept(tmp_path, maze, read_bag):
    def interrupt(time_s, score):
        if time_s > 0.99:
            raise KeyboardInterrupt

    (tmp_path / "bag").mkdir()
    (tmp_path / "bag/notes.txt").write_text("mine")
    setup = load_setup(maze.world, None, None, None, False)
    with pytest.raises(KeyboardInterrupt):
        play_match(replace(setup, recording=Recording(Path("bag"), True)), 0, tmp_path, interrupt)
    messages = read_bag(tmp_path / "bag").messages
    assert stamps_ms(messages["/cmd_vel"])[-1] == 1000
    assert stamps_ms(messages["/camera_left/image_raw"]) == list(range(100, 1001, 100))
    assert (tmp_path / "bag-1/notes.txt").read_text() == "mine"


def test_the_makers_own_reader_finds_every_message_by_the_index(run):
    """Like `ros2 bag play`, it seeks. rosbags, which gave `rows`, has read the same file."""
    with (run.bag / "bag.mcap").open("rb") as file:
        reader = make_reader(file)
        summary = reader.get_summary()
        found = [(c.topic, m.log_time, m.data) for _, c, m in reader.iter_messages()]
        (note,) = reader.iter_metadata()
        for index in summary.chunk_indexes:
            file.seek(index.chunk_start_offset + index.chunk_length)
            assert file.tell() == min(index.message_index_offsets.values())
    assert sorted(found) == sorted((c.topic, time_ns, data) for c, time_ns, data in run.rows)
    assert summary.statistics.message_count == len(found) and len(summary.chunk_indexes) > 1
    assert f"message_count: {len(found)}" in note.metadata["serialized_metadata"]


def test_without_ros_each_message_reads_and_writes_as_it_does_with_it(run):
    for connection, data in {c.topic: (c, data) for c, _, data in run.rows}.values():
        package, _, name = connection.msgtype.split("/")
        kind = getattr(import_module(f"{package}.msg"), name)
        plain = plain_messages.deserialize_message(data, kind)
        again = plain_messages.serialize_message(plain)
        assert str(cdr.deserialize_message(again, kind)) == str(cdr.deserialize_message(data, kind))
        for field in kind.get_fields_and_field_types():
            if isinstance(real := getattr(kind(), field), array.array | list | np.ndarray):
                assert (
                    type(getattr(plain, field)) is type(getattr(type(plain)(), field)) is type(real)
                )


def write_ranges(writer, until_ms):
    for stamp_ms in range(0, until_ms + 1, 100):
        writer.write(topics.RANGES, stamp_ms, at(Ranges, stamp_ms))


def test_messages_reach_the_disk_before_the_bag_is_closed(tmp_path):
    def saved():
        try:
            with Bag(tmp_path / "bag") as bag:
                return len(list(bag.raw([topics.RANGES])))
        except InputError:
            return 0

    writer = BagWriter(tmp_path / "bag", [topics.RANGES])
    write_ranges(writer, SAVE_PERIOD_MS)
    deadline_s = time.monotonic() + 120
    while not saved() and time.monotonic() < deadline_s:
        time.sleep(0.1)
    assert saved() == SAVE_PERIOD_MS // 100
    writer.close()


def test_a_full_disk_ends_the_recording_and_not_the_run(tmp_path, monkeypatch, caplog):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    writer = BagWriter(tmp_path / "bag", [topics.RANGES])
    write_ranges(writer, 3 * SAVE_PERIOD_MS)
    writer.close()
    assert caplog.text.count("No space left") == 1


def test_a_bench_plays_again_for_a_bag_that_it_lacks(maze):
    setup = load_setup(maze.world, None, maze.folder / "params.yaml", None, False)
    saved = json.loads((maze.folder / "result.json").read_text())
    for folder, is_done in (("bag", True), ("elsewhere", False)):
        wanted = replace(setup, fingerprint=saved["fingerprint"], recording=Recording(Path(folder)))
        assert bool(Job(wanted, 0, maze.folder).saved_result()) is is_done
