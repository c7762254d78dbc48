"""What a bag tells of a run when there is no ground truth."""

import math
from typing import Any

from rescue_bringup.bags.cdr import stamp_ms_of
from rescue_bringup.bags.reader import Bag, recorded_robot
from rescue_bringup.bags.wiring import MAZE, SIMULATION, public_name
from rescue_bringup.evaluation.erebus.run_log import ErebusRunLogger
from rescue_bringup.evaluation.maze.run_events import run_events, timing_facts
from rescue_bringup.evaluation.maze.run_log import MazeRunLogger
from rescue_bringup.evaluation.maze.run_plots import run_plots
from rescue_bringup.evaluation.maze.sensor_log import RunSpan, SensorLog
from rescue_bringup.evaluation.reports.account import Account
from rescue_bringup.evaluation.reports.truth import Clock
from rescue_bringup.evaluation.run_log.logger import RunLogger
from rescue_bringup.outputs import scratch_folder
from rescue_bringup.processes.opening import PLANNERS
from rescue_core.erebus import topics
from rescue_core.errors import InputError
from rescue_core.maze.robot_file import load_maze_robot
from rescue_core.ros.lockstep import Tick

_LOGGERS: dict[str, Any] = {SIMULATION: ErebusRunLogger, MAZE: MazeRunLogger}


def account_of(bag: Bag) -> Account:
    """Take the whole bag for one run."""
    return accounts_of(bag, apart=False)[0]


def accounts_of(bag: Bag, apart: bool = True) -> list[Account]:
    """A Maze robot records for as long as it has power, so its bag may hold several runs."""
    logger_type = _LOGGERS[bag.league]
    if not bag.has(logger_type.POSES):
        hint = "`rescue replay BAG --record DIR` makes a bag that has it"
        raise InputError(f"{bag.path}: the report needs {public_name(logger_type.POSES)}; {hint}")
    with scratch_folder() as scratch:
        robot_file = recorded_robot(bag, scratch)
        robot = load_maze_robot(robot_file) if bag.league == MAZE else None
        with bag.faults_explained():
            sensors = SensorLog(bag, robot) if robot else None
            first_s = stamp_ms_of(next(bag.raw([logger_type.POSES]))[1]) // 1000
        whole = RunSpan(first_s, math.inf, -math.inf)
        spans = (sensors.runs() if sensors and apart else []) or [whole]
        listeners = [_Listener(logger_type(robot_file), span) for span in spans]
    wanted = [*listeners[0].logger.topics, topics.STATUS]
    wanted += [topics.BATTERY] * (bag.league == SIMULATION)
    with bag.faults_explained():
        for stamp_ms, raw in bag.ticks([logger_type.POSES], wanted):
            messages = {topic.name: bag.read(topic, data) for topic, data in raw.items()}
            for listener in listeners:
                listener.hear(stamp_ms, messages)
        return [listener.account(bag, sensors, first_s) for listener in listeners]


class _Listener:
    """Follows the ticks of one run."""

    def __init__(self, logger: RunLogger, span: RunSpan) -> None:
        self.logger, self._span = logger, span
        self._scores: list[tuple[float, float]] = []
        self._battery: list[tuple[float, float]] = []
        self._status: Any = None

    def hear(self, stamp_ms: int, messages: dict[str, Any]) -> None:
        if not self._span.own_from_s <= stamp_ms / 1000 <= self._span.until_s:
            return
        tick = Tick(max(stamp_ms - round(self._span.from_s * 1000), 0), messages)
        self.logger.see(tick)
        self._status = status = messages.get(topics.STATUS.name, self._status)
        if status and (not self._scores or self._scores[-1][1] != status.score):
            self._scores.append((tick.time_s, status.score))
        if topics.BATTERY in tick and tick[topics.BATTERY].present:
            self._battery.append((tick.time_s, 100 * tick[topics.BATTERY].percentage))

    def account(self, bag: Bag, sensors: SensorLog | None, first_s: float) -> Account:
        run_log, span = self.logger.run_log(), self._span
        title, facts = (
            "/".join(bag.path.resolve().parts[-2:]),
            self._facts(bag, run_log.poses[-1, 0]),
        )
        account = Account(title, facts, self._scores, run_log, self._battery)
        if not sensors:
            return account
        facts |= {"Begins": f"{Clock().text(span.from_s - first_s)} into the bag"}
        facts |= timing_facts(sensors, span)
        return account._replace(plots=run_plots(sensors, span), events=run_events(sensors, span))

    def _facts(self, bag: Bag, end_s: float) -> dict[str, str]:
        facts = {"Recorded": f"{end_s:.1f} s" + ", cut short" * bag.is_cut_short}
        if bag.setup and bag.setup.controller:
            facts |= {"Robot": bag.setup.robot_name, "Controller": bag.setup.controller}
        elif bag.setup:
            strategy = bag.setup.parameters.get(PLANNERS[bag.league], {}).get("strategy")
            facts |= {"Robot": bag.setup.robot_name, "Strategy": str(strategy)}
        if self._status:
            facts["Last score heard, before the bonuses"] = f"{self._status.score:.2f}"
            facts["Lacks of progress"] = str(self._status.lacks_of_progress)
        if self._battery:
            facts["Last battery level heard"] = f"{self._battery[-1][1]:.1f} %"
        return facts
