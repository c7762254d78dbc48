"""Writes a rosbag2 bag in MCAP, with zstd, so that a killed writer loses only its last moments."""

import logging
import os
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from itertools import count
from pathlib import Path
from typing import Any

import yaml
from std_msgs.msg import String

from rescue_bringup.outputs import claimed
from rescue_bringup.plain_messages import typestore
from rescue_core.errors import InputError
from rescue_core.files import sync
from rescue_core.ros.topics import Topic

from .mcap import McapWriter
from .recording import SETUP_TOPIC
from .wiring import public_name, type_name

SETUP = Topic(SETUP_TOPIC, String, latched=True)
SAVE_PERIOD_MS = 2000  # shorter would compress less well
_METADATA_VERSION = 8
_NS_PER_MS = 1_000_000

_log = logging.getLogger(__name__)


class BagWriter:
    """A thread does the writing: a slow disk delays no tick, and Ctrl-C cuts no record short."""

    def __init__(self, folder: Path, topics: Iterable[Topic]) -> None:
        self._claim = ExitStack()
        self._path = folder / f"{folder.name}.mcap"
        try:
            _move_aside(folder)
            folder.mkdir(parents=True)
            self._claim.enter_context(claimed(folder))
            self._file = self._path.open("xb")
        except OSError as error:
            raise InputError(f"{folder}: cannot be written: {error.strerror}") from None
        self._topics = {topic.name: _described(topic) for topic in topics}
        self._writer = McapWriter(self._file)
        self._channels = {name: self._add_channel(about) for name, about in self._topics.items()}
        self._thread = ThreadPoolExecutor(max_workers=1)
        self._unsaved: list[tuple[int, int, bytes]] = []
        self._has_failed = False

    def write(self, topic: Topic, time_ms: int, data: bytes) -> None:
        time_ns = time_ms * _NS_PER_MS
        if self._unsaved and time_ns >= self._unsaved[0][1] + SAVE_PERIOD_MS * _NS_PER_MS:
            batch, self._unsaved = self._unsaved, []
            self._thread.submit(self._save, batch)
        self._unsaved.append((self._channels[topic.name], time_ns, data))

    def close(self) -> None:
        last = self._thread.submit(self._save, self._unsaved, is_last=True)
        self._thread.shutdown()
        self._claim.close()
        last.result()

    def _save(self, batch: list[tuple[int, int, bytes]], is_last: bool = False) -> None:
        """A full disk ends the recording, and not the run."""
        if self._has_failed:
            return
        try:
            self._writer.add_chunk(batch)
            self._file.flush()
            if is_last:
                self._finish()
            else:
                os.fsync(self._file.fileno())  # a Pi is often simply switched off
        except OSError as error:
            self._has_failed = True
            _log.error("%s: the recording stops here: %s", self._path.parent, error.strerror)
            with suppress(OSError):
                self._file.close()

    def _add_channel(self, about: dict[str, str]) -> int:
        definition, _ = typestore().generate_msgdef(about["type"], ros_version=2)
        qos = {"offered_qos_profiles": about["offered_qos_profiles"]}
        return self._writer.add_channel(about["name"], about["type"], definition, qos)

    def _finish(self) -> None:
        folder, metadata = self._path.parent, self._metadata()
        self._writer.finish("rosbag2", {"serialized_metadata": yaml.safe_dump(metadata)})
        self._file.close()
        draft = folder / "metadata.yaml.tmp"
        draft.write_text(yaml.safe_dump({"rosbag2_bagfile_information": metadata}), "utf-8")
        for path in (self._path, draft.replace(folder / "metadata.yaml"), folder, folder.parent):
            sync(path)

    def _metadata(self) -> dict[str, Any]:
        def span() -> dict[str, Any]:  # made twice, or YAML would write an alias
            first_ns, last_ns = self._writer.span_ns or (0, 0)
            return {
                "starting_time": {"nanoseconds_since_epoch": first_ns},
                "duration": {"nanoseconds": last_ns - first_ns},
                "message_count": self._writer.counts.total(),
            }

        return {
            "version": _METADATA_VERSION,
            "storage_identifier": "mcap",
            "relative_file_paths": [self._path.name],
            **span(),
            "topics_with_message_count": [
                {
                    "topic_metadata": about,
                    "message_count": self._writer.counts[self._channels[name]],
                }
                for name, about in self._topics.items()
            ],
            "compression_format": "",  # MCAP compresses by itself
            "compression_mode": "",
            "files": [{"path": self._path.name, **span()}],
            "custom_data": None,
            "ros_distro": "jazzy",
        }


def _move_aside(folder: Path) -> None:
    if os.path.lexists(folder):
        if folder.is_dir():
            with claimed(folder):  # which fails if it is still growing
                pass
        names = (folder.with_name(f"{folder.name}-{number}") for number in count(1))
        folder.rename(next(name for name in names if not os.path.lexists(name)))


def _described(topic: Topic) -> dict[str, str]:
    """`ros2 bag play` publishes with this QoS, so a latched topic stays latched."""
    qos = {
        "history": 1,  # keep the last
        "depth": 1 if topic.latched else 10,
        "reliability": 1,  # reliable
        "durability": 1 if topic.latched else 2,  # transient local, or volatile
        **{key: {"sec": 0, "nsec": 0} for key in ("deadline", "lifespan")},
        "liveliness": 1,  # automatic
        "liveliness_lease_duration": {"sec": 0, "nsec": 0},
        "avoid_ros_namespace_conventions": False,
    }
    return {
        "name": public_name(topic),
        "type": type_name(topic),
        "serialization_format": "cdr",
        "offered_qos_profiles": yaml.safe_dump([qos]).strip(),
        "type_description_hash": typestore().hash_rihs01(type_name(topic)),
    }
