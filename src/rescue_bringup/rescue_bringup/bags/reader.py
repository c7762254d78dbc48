"""Reads rosbag2 bags: ours and those of `ros2 bag record`, whole or cut short."""

import io
import re
import shutil
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from rosbags.rosbag2 import Reader, ReaderError
from std_msgs.msg import String

from rescue_bringup import outputs
from rescue_bringup.plain_messages import name_of
from rescue_bringup.processes.arguments import default_robot
from rescue_core.erebus import topics
from rescue_core.errors import InputError
from rescue_core.files import write_text
from rescue_core.maze import topics as maze_topics
from rescue_core.ros.steady_time import JUMP_MS
from rescue_core.ros.topics import Topic

from .cdr import deserialize_message, stamp_ms_of
from .mcap import MAGIC, RECORD, Op
from .recording import BAG_FOLDER, SETUP_TOPIC, RunSetup
from .wiring import MAZE, SIMULATION, public_name, type_name

MOST_LATE_MS = 10_000  # a message that arrived later than this is left out of its tick
_TELLTALES = {SIMULATION: topics.STATUS, MAZE: maze_topics.RANGES}

_MCAP_ENDING_WITHOUT_INDEX = b"".join(
    RECORD.pack(opcode, length) + bytes(length)
    for opcode, length in ((Op.DATA_END, 4), (Op.FOOTER, 20))
)

Messages = dict[Topic, bytes]


class Bag(AbstractContextManager["Bag"]):
    """Use it in a `with` block. `path` is a bag, one file of it, or a run's folder."""

    def __init__(self, path: Path) -> None:
        self.path = path / BAG_FOLDER if (path / BAG_FOLDER).is_dir() else path
        self.is_cut_short = False
        with ExitStack() as stack, self.faults_explained():
            self._readers = self._open(stack)
            self.setup = self._read_setup()
            self.league = self._find_league()
            self._stack = stack.pop_all()

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    @property
    def notices(self) -> list[str]:
        return ["it is unfinished or damaged, so it is read up to the cut"] * self.is_cut_short

    def has(self, topic: Topic) -> bool:
        return any(c.msgcount for reader in self._readers for c in _connections(reader, [topic]))

    def topics_of(self, message_type: type) -> list[Topic]:
        found = (c for reader in self._readers for c in reader.connections)
        names = (c.topic for c in found if c.msgtype == name_of(message_type))
        return [Topic(name.lstrip("/"), message_type) for name in dict.fromkeys(names)]

    def raw(self, wanted: Sequence[Topic]) -> Iterator[tuple[Topic, bytes]]:
        """Yield serialized messages, in the order in which they were recorded."""
        by_name = {public_name(topic): topic for topic in wanted}
        with self.faults_explained():
            for reader in self._readers:
                if connections := _connections(reader, wanted):
                    for connection, _, data in reader.messages(connections):
                        yield by_name[connection.topic], bytes(data)

    def read(self, topic: Topic, data: bytes) -> Any:
        with self.faults_explained():
            return deserialize_message(data, topic.message_type)

    def ticks(
        self, pacers: Sequence[Topic], others: Sequence[Topic]
    ) -> Iterator[tuple[int, Messages]]:
        """Yield the messages of each stamp, in stamp order. Only `pacers` tell the time."""
        waiting: defaultdict[int, Messages] = defaultdict(dict)
        done_ms, now_ms = -1, None
        with self.faults_explained():
            for topic, data in self.raw([*pacers, *others]):
                stamp_ms = stamp_ms_of(data)
                if topic is pacers[0]:
                    if now_ms is None:  # what lies far from it was stamped by another clock
                        done_ms = stamp_ms - JUMP_MS
                        for other_ms in [ms for ms in waiting if abs(ms - stamp_ms) >= JUMP_MS]:
                            del waiting[other_ms]
                    now_ms = stamp_ms
                elif now_ms is not None and stamp_ms > now_ms + JUMP_MS and topic not in pacers:
                    stamp_ms = now_ms
                if stamp_ms > done_ms:
                    waiting[stamp_ms][topic] = data
                while topic is pacers[0] and waiting and min(waiting) < stamp_ms - MOST_LATE_MS:
                    done_ms = min(waiting)
                    yield done_ms, waiting.pop(done_ms)
        yield from sorted(waiting.items())

    @contextmanager
    def faults_explained(self) -> Iterator[None]:
        """Turn whatever a damaged bag causes into one message."""
        try:
            yield
        except InputError:
            raise
        except Exception as error:  # rosbags, zstd, SQLite and rclpy each have their own
            if isinstance(error, OSError) and error.errno in outputs.NO_ROOM:
                raise outputs.no_scratch_room(error) from None  # a reader writes nowhere else
            cause = str(error).partition("\n")[0]
            raise InputError(f"{self.path}: not a readable bag: {cause}") from None

    def _open(self, stack: ExitStack) -> list[Reader]:
        """Go by the metadata if the bag agrees with it, and otherwise by the files alone."""
        if not self.path.exists():
            raise InputError(f"{self.path}: there is no such bag")
        if self.path.is_file():
            return [stack.enter_context(Reader(self._mended(self.path, stack)))]
        files = [path for path in self.path.iterdir() if path.suffix in (".mcap", ".db3")]
        if (self.path / "metadata.yaml").exists():
            try:
                return [stack.enter_context(Reader(self.path))]
            except (ReaderError, UnicodeError):
                if not files:
                    raise
        if not files:
            raise InputError(f"{self.path}: not a bag: it holds no .mcap or .db3 file")
        self.is_cut_short = True
        files.sort(key=lambda path: [*map(int, re.findall(r"\d+", path.stem))])
        sources = (self._mended(file, stack) for file in files if not _is_blank(file))
        return [stack.enter_context(Reader(source)) for source in sources]

    def _mended(self, source: Path, stack: ExitStack) -> Path:
        """Copy an unfinished MCAP file up to its last whole record, and give it an ending."""
        if source.suffix != ".mcap" or (length := _unfinished_length(source)) is None:
            return source
        self.is_cut_short = True
        copy = stack.enter_context(outputs.scratch_folder()) / source.name
        shutil.copyfile(source, copy)
        with copy.open("ab") as file:
            file.truncate(length)
            file.write(_MCAP_ENDING_WITHOUT_INDEX + MAGIC)
        return copy

    def _read_setup(self) -> RunSetup | None:
        for topic, data in self.raw([Topic(SETUP_TOPIC, String)]):
            return RunSetup.from_json(self.read(topic, data).data)
        return None

    def _find_league(self) -> str:
        for league, topic in _TELLTALES.items():
            if self.has(topic):
                return league
        names = " nor ".join(map(public_name, _TELLTALES.values()))
        raise InputError(f"{self.path}: holds no run: it has messages on neither {names}")


def recorded_robot(bag: Bag, scratch: Path) -> Path:
    """Return the robot's file: the bag's own, written into `scratch`, or else the league's."""
    if not (bag.setup and bag.setup.robot_text):
        return default_robot(bag.league)
    write_text(scratch / "recorded_robot", bag.setup.robot_text)
    return scratch / "recorded_robot"


def _connections(reader: Reader, wanted: Sequence[Topic]) -> list[Any]:
    kinds = {(public_name(topic), type_name(topic)) for topic in wanted}
    return [c for c in reader.connections if (c.topic, c.msgtype) in kinds]


def _is_blank(path: Path) -> bool:
    """The file was made, and the writer stopped before it had saved a whole record."""
    with path.open("rb") as file:
        is_empty = _size_before_zeros(file, path.stat().st_size) <= len(MAGIC)
    return is_empty or _unfinished_length(path) == len(MAGIC)


def _unfinished_length(path: Path) -> int | None:
    """Return how much of an MCAP file is whole records, or None if it needs no mending."""
    size, length = path.stat().st_size, len(MAGIC)
    with path.open("rb") as file:
        if file.read(length) != MAGIC:
            return None
        file.seek(size - length)
        if file.read() == MAGIC:
            return None
        size = _size_before_zeros(file, size)
        while length + RECORD.size <= size:
            file.seek(length)
            opcode, body = RECORD.unpack(file.read(RECORD.size))
            end = length + RECORD.size + body
            if end > size or opcode in (0, Op.DATA_END):
                break
            length = end
    return length


def _size_before_zeros(file: BinaryIO, size: int) -> int:
    """A power cut may leave zeros in place of the last blocks."""
    while size:
        start = file.seek(max(size - io.DEFAULT_BUFFER_SIZE, 0))
        if written := file.read(size - start).rstrip(b"\0"):
            return start + len(written)
        size = start
    return 0
