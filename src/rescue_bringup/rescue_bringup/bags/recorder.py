"""The node that records a run, in the robot's process or in one of its own."""

from collections.abc import Callable
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from rclpy.event_handler import SubscriptionEventCallbacks
from rclpy.qos import QoSProfile
from rclpy.serialization import deserialize_message, serialize_message
from std_msgs.msg import String

from rescue_bringup.node_lists.parameters import Parameters
from rescue_bringup.processes.graph import Graph
from rescue_core.erebus.robot import FILE_LIMIT_BYTES
from rescue_core.files import read_text
from rescue_core.maze.robot import load_maze_robot
from rescue_core.ros.node import RescueNode
from rescue_core.ros.topics import Topic
from rescue_drivers.maze.nodes.extra_sensors import extra_topic
from rescue_interfaces.msg import VictimViews

from .cdr import stamp_ms_of
from .recording import SETUP_TOPIC, Recording, RunSetup
from .wiring import MAZE, wiring_of
from .writer import BagWriter

SETUP = Topic(SETUP_TOPIC, String, latched=True)
_QUEUE_DEPTH = 1000  # nothing waits for the recorder, so it must be able to fall behind

Keep = Callable[[bytes], None]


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
        self._before_the_clock = [(SETUP, serialize_message(String(data=setup.to_json())))]
        self._clock_ms: int | None = None
        self._bag = BagWriter(recording.folder, [SETUP, *keeps])
        self._taps = [(self._tap(topic, keep), keep) for topic, keep in keeps.items()]

    def destroy_node(self) -> None:
        try:
            for tap, keep in self._taps:  # over DDS, the last tick may not have been called back
                while tap and (taken := tap.handle.take_message(tap.msg_type, True)):
                    keep(taken[0])
            self._set_clock(0)
        finally:
            self._bag.close()
            super().destroy_node()

    def _tap(self, topic: Topic, keep: Keep) -> Any:
        qos = QoSProfile(depth=_QUEUE_DEPTH, durability=topic.qos.durability)
        quiet = SubscriptionEventCallbacks(use_default_callbacks=False)
        return self.create_subscription(
            topic.message_type, topic.name, keep, qos, event_callbacks=quiet, raw=True
        )

    def _keep_input(self, topic: Topic, data: bytes) -> None:
        self._set_clock(stamp_ms_of(data))
        self._keep(topic, data)

    def _keep(self, topic: Topic, data: bytes) -> None:
        if self._clock_ms is None:
            self._before_the_clock.append((topic, data))
        else:
            self._bag.write(topic, self._clock_ms, data)

    def _set_clock(self, stamp_ms: int) -> None:
        self._clock_ms = max(stamp_ms, self._clock_ms or 0)
        while self._before_the_clock:
            self._keep(*self._before_the_clock.pop(0))


class RecordedGraph(Graph):
    """A match's private graph, with a recorder that joins last."""

    def __init__(
        self, recording: Recording, league: str, robot_file: Path, parameters: Parameters
    ) -> None:
        super().__init__(robot_file, parameters)
        self._recorder_arguments = recording, league, parameters

    def connect(self) -> None:
        self.start(RecorderNode, *self._recorder_arguments)
        super().connect()


class FrameSieve:
    """Keeps only the frames in which something was seen. Either of the two may come first."""

    _MOST_HELD = 50

    def __init__(self, keep_frame: Keep, keep_views: Keep) -> None:
        self._keep_frame, self._keep_views = keep_frame, keep_views
        self._held: dict[int, bytes] = {}
        self._awaited_ms: set[int] = set()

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
                self._awaited_ms.add(stamp_ms)
        self._keep_views(views)
