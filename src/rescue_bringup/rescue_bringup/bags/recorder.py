"""The node that records a run, in the robot's process or in one of its own."""

from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from nav_msgs.msg import OccupancyGrid
from rclpy.serialization import deserialize_message, serialize_message
from std_msgs.msg import String

from rescue_bringup.node_lists.parameters import Parameters
from rescue_bringup.processes.graph import Graph
from rescue_core.erebus import topics as erebus_topics
from rescue_core.erebus.robot import FILE_LIMIT_BYTES
from rescue_core.errors import InputError
from rescue_core.files import read_text, write_text
from rescue_core.grid import Grid
from rescue_core.maze import topics as maze_topics
from rescue_core.maze.robot_file import load_maze_robot
from rescue_core.ros.free_running import FRESH_MS
from rescue_core.ros.messages import grid_from
from rescue_core.ros.node import RescueNode
from rescue_core.ros.steady_time import SteadyTime
from rescue_core.ros.topics import Topic
from rescue_drivers.maze.nodes.extra_sensors import extra_topic
from rescue_interfaces.msg import VictimViews

from .cdr import stamp_ms_of
from .recording import Recording, RunSetup
from .rviz import RVIZ_FILE, rviz_config
from .wiring import MAZE, wiring_of
from .writer import SETUP, BagWriter

_QUEUE_DEPTH = 1000  # nothing waits for the recorder, so it must be able to fall behind

Keep = Callable[[bytes], None]
_NewGraph = Callable[[Path, Parameters], Graph]


class RecorderNode(RescueNode):
    """The bag's clock is the drivers' latest stamp, so it plays back at the robot's own pace."""

    NAME = "recorder"

    def __init__(
        self, recording: Recording, league: str, parameters: Parameters, **node_options: Any
    ) -> None:
        super().__init__(**node_options)
        robot_file = Path(self._declare("robot", "", "The robot's file, to keep in the bag."))
        wiring = wiring_of(league, robot_file)
        keeps: dict[Topic, Keep] = {t: partial(self._keep_input, t) for t in wiring.inputs}
        others = wiring.answers, wiring.reports, wiring.beliefs, wiring.fixtures, wiring.extras
        keeps |= {t: partial(self._keep, t) for t in chain(*others, *wiring.pictures)}
        if league == MAZE:  # not in the wiring, since reading a bag must not need their drivers
            own = map(extra_topic, load_maze_robot(robot_file).extra_sensors)
            keeps |= {t: partial(self._keep, t) for t in own}
        if not recording.all_frames:
            for frames, views in wiring.pictures:
                sieve = FrameSieve(keeps[frames], keeps[views])
                keeps[frames], keeps[views] = sieve.add_frame, sieve.add_views

        robot_text = read_text(robot_file, FILE_LIMIT_BYTES)
        setup = RunSetup(league, robot_file.name, robot_text, parameters)
        self._latched = {SETUP: serialize_message(String(data=setup.to_json()))}
        self._before_the_clock: deque[tuple[Topic, bytes]] = deque(maxlen=_QUEUE_DEPTH)
        self._clock_ms: int | None = None
        self._pacer = (maze_topics if league == MAZE else erebus_topics).TICKS.name
        self._time = SteadyTime(0)
        self._folder, self._topics = recording.folder, [SETUP, *keeps]
        self._rviz = rviz_config(wiring)
        self._bag = self._open_bag()
        for topic, keep in keeps.items():
            self._subscribe(topic, keep, _QUEUE_DEPTH, is_raw=True)

    def last_grid(self) -> Grid | None:
        maps = (data for topic, data in self._latched.items() if topic.name == maze_topics.MAP.name)
        return next((grid_from(deserialize_message(data, OccupancyGrid)) for data in maps), None)

    def destroy_node(self) -> None:
        try:
            if self._inputs:
                self._inputs.take_unread()  # the last tick may not have been called back
            self._set_clock(0)
        finally:
            self._bag.close()
            super().destroy_node()

    def _open_bag(self) -> BagWriter:
        bag = BagWriter(self._folder, self._topics)
        with suppress(InputError):  # a full disk is the writer's to report
            write_text(self._folder / RVIZ_FILE, self._rviz)
        return bag

    def _keep_input(self, topic: Topic, data: bytes) -> None:
        stamp_ms = stamp_ms_of(data)
        if topic.name == self._pacer and not self.lock_step and self._time.follow(stamp_ms):
            self._begin_again()
        is_near = self._clock_ms is not None and abs(stamp_ms - self._clock_ms) < FRESH_MS
        if self.lock_step or is_near or topic.name == self._pacer:  # else it is another clock's
            self._set_clock(stamp_ms)
        self._keep(topic, data)

    def _begin_again(self) -> None:
        """A bag has one line of time, so a jump of the clock begins a new bag."""
        self.get_logger().warning("the clock has jumped; the bag so far is renamed")
        self._bag.close()
        self._bag, self._clock_ms = self._open_bag(), None

    def _keep(self, topic: Topic, data: bytes) -> None:
        if topic.latched:
            self._latched[topic] = data
        if self._clock_ms is not None:
            self._bag.write(topic, self._clock_ms, data)
        elif not topic.latched:
            self._before_the_clock.append((topic, data))

    def _set_clock(self, stamp_ms: int) -> None:
        is_first = self._clock_ms is None
        self._clock_ms = max(stamp_ms, self._clock_ms or 0)
        if is_first:
            for topic, data in [*self._latched.items(), *self._before_the_clock]:
                self._keep(topic, data)
            self._before_the_clock.clear()


class RecordedGraph(Graph):
    """A match's private graph, with a recorder that joins last."""

    def __init__(
        self, recording: Recording, league: str, robot_file: Path, parameters: Parameters
    ) -> None:
        super().__init__(robot_file, parameters)
        self.start_last(RecorderNode, recording, league, parameters)


def recorded(new_graph: _NewGraph | None, recording: Recording, league: str) -> _NewGraph:
    """Add a recorder to the graph that `new_graph` makes, or else to a private one."""
    if new_graph is None:
        return partial(RecordedGraph, recording, league)

    def with_recorder(robot_file: Path, parameters: Parameters) -> Graph:
        graph = new_graph(robot_file, parameters)
        graph.start_last(RecorderNode, recording, league, parameters)
        return graph

    return with_recorder


class FrameSieve:
    """Keeps only the frames in which something was seen. Either of the two may come first."""

    _MOST_HELD = 50

    def __init__(self, keep_frame: Keep, keep_views: Keep) -> None:
        self._keep_frame, self._keep_views = keep_frame, keep_views
        self._held: dict[int, bytes] = {}
        self._awaited_ms: deque[int] = deque(maxlen=self._MOST_HELD)

    def add_frame(self, frame: bytes) -> None:
        stamp_ms = stamp_ms_of(frame)
        if stamp_ms in self._awaited_ms:
            self._awaited_ms.remove(stamp_ms)
            self._keep_frame(frame)
            return
        self._held[stamp_ms] = frame
        if len(self._held) > self._MOST_HELD:
            del self._held[next(iter(self._held))]

    def add_views(self, views: bytes) -> None:
        stamp_ms = stamp_ms_of(views)
        frame = self._held.pop(stamp_ms, None)
        if deserialize_message(views, VictimViews).views:
            if frame:
                self._keep_frame(frame)
            else:
                self._awaited_ms.append(stamp_ms)
        self._keep_views(views)
