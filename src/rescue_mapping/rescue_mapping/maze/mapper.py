"""Keeps the run: starts it empty, pauses it, saves it every second and resumes it."""

import math
import statistics
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from rescue_core.decisions import Decision
from rescue_core.geometry import Pose
from rescue_core.maze.ages import FRESH, Ages
from rescue_core.maze.robot import MazeRobot
from rescue_core.maze.rules import GAME_S
from rescue_core.maze.run_file import RunFile
from rescue_core.maze.state import Phase, State
from rescue_core.maze.sweep import Sweep
from rescue_core.maze.tiles import USUAL_LATTICE, Floor, Lattice
from rescue_mapping.maze.ekf import UNMEASURED, LatticeBelief
from rescue_mapping.maze.lidar import LidarRanges
from rescue_mapping.maze.lifting import LiftDetector
from rescue_mapping.maze.odometry import Attitude, Odometry
from rescue_mapping.maze.slam import Slam
from rescue_mapping.maze.switch import Event, Switch
from rescue_mapping.maze.tile_map import Survey

NO_RUN = 0
REBOOT_S = 45.0  # taken off the game when the clock has not kept time, as a Pi's does not
SUSPECT_OFFSET_M = 0.02
_SAVE_EVERY_S = 1.0


class Senses(NamedTuple):
    time_s: float
    switch_on: bool
    wheels_rad: Sequence[float]
    attitude: Attitude | None
    ranges_m: Sequence[float]
    floor: Floor | None
    ages: Ages = FRESH
    sweep: Sweep | None = None


class _Saved(NamedTuple):
    run: int
    time_s: float
    run_time_s: float
    survey: Survey
    belief: LatticeBelief


class Mapper:
    """Runs SLAM while the switch is on, and saves the map for a restart."""

    def __init__(
        self, robot: MazeRobot, run_folder: str = "", prior: LatticeBelief = UNMEASURED
    ) -> None:
        """Each new run starts from the `prior`, and measures the tiles afresh."""
        self._real_tofs = robot.tofs
        self._lidar = LidarRanges(robot.lidar, robot.body) if robot.lidar else None
        if self._lidar:
            robot = replace(robot, tofs=robot.tofs + self._lidar.tofs)
        self._robot, self._prior = robot, prior
        self._file = RunFile(run_folder, "map", [_add_lattice])
        self._saved = saved = self._file.load(_parse)
        self._run = self._saved.run if self._saved else NO_RUN
        self._slam = (
            Slam(robot, saved.survey, saved.belief) if saved else Slam(robot, Survey(), prior)
        )
        # After a crash the robot is anywhere: it must wait to be carried to the checkpoint.
        self._switch = Switch(must_be_off_first=self._run != NO_RUN)
        self._odometry = Odometry(robot.drive, robot.imu.delay_s)
        self._lift = LiftDetector()
        self._phase = Phase.PAUSED
        self._started_s = self._saved_s = 0.0
        self._checkpoint = self._slam.survey.checkpoint
        self._gyro_rad: float | None = None  # the heading, followed while the robot is carried
        self._ranges_at_rest_m: list[Sequence[float]] = []

    def update(self, senses: Senses) -> State:
        if self._saved:
            self._set_clock(self._saved, senses.time_s)
        motion = self._odometry.update(senses.time_s, senses.wheels_rad, senses.attitude)
        if self._lidar:
            ranges_m = self._lidar.update(senses.time_s, self._odometry, senses.sweep)
            senses = senses._replace(ranges_m=[*senses.ranges_m, *ranges_m])
        self._on_switch(self._switch.update(senses.time_s, senses.switch_on), senses)
        slam, phase = self._slam, self._phase
        if phase is Phase.PAUSED or (phase is Phase.RUNNING and self._is_lifted(senses)):
            phase = Phase.PAUSED
            if self._gyro_rad is not None:
                self._gyro_rad += motion.turn_rad
            if senses.switch_on:
                self._ranges_at_rest_m = [*self._ranges_at_rest_m[-9:], senses.ranges_m]
        else:
            slam.update(motion, senses.ranges_m, senses.floor, senses.ages)
            self._gyro_rad = slam.filter.pose.yaw_rad
            if phase is Phase.RUNNING and _is_blind(senses):
                phase = Phase.PAUSED  # a link that is down also cuts a signal, which must be redone
            elif slam.relocaliser.is_lost:
                phase = Phase.LOST
            elif slam.survey.checkpoint != self._checkpoint:
                self._checkpoint = slam.survey.checkpoint
                slam.keep_map()
        if abs(senses.time_s - self._saved_s) >= _SAVE_EVERY_S and not self._is_over(senses.time_s):
            self._save(senses.time_s, self._file.save_soon)
        pose = self._odometry.ahead(slam.filter.pose)
        return State(
            senses.time_s,
            phase,
            self._run,
            senses.time_s - self._started_s,
            slam.relocations,
            pose,
            motion.tilt_rad,
            self._odometry.speed_m_s,
            slam.ahead_m - float(slam.filter.pose.to_robot(pose.position_m)[0]),
            slam.survey.tile,
            slam.survey.tiles,
            slam.filter.lattice,
        )

    @property
    def odometry(self) -> Pose:
        """The pose by dead reckoning. It drifts, but no restart or correction makes it jump."""
        return self._odometry.ahead(self._odometry.pose)

    def take_decisions(self) -> list[Decision]:
        """Return what was decided since the last call, for people to read."""
        return [self._slam.decisions.popleft() for _ in range(len(self._slam.decisions))]

    def end_run(self) -> None:
        """The next start begins with an empty map, as the rules ban mapping beforehand."""
        self._started_s = -math.inf
        self._file.save(NO_RUN, None)

    def suspect_sensors(self) -> dict[str, float]:
        """Return the range sensors that read far longer or shorter than the others, and how much.

        An offset that all sensors share cannot be told from a passage of another width.
        """
        offsets_m = np.array(self._slam.filter.offsets_m)
        pairs = zip(self._real_tofs, (offsets_m - np.median(offsets_m)).tolist(), strict=False)
        return {tof.name: offset_m for tof, offset_m in pairs if abs(offset_m) > SUSPECT_OFFSET_M}

    def _is_over(self, time_s: float) -> bool:
        return self._run == NO_RUN or time_s - self._started_s > GAME_S

    def _is_lifted(self, senses: Senses) -> bool:
        was_lifted = self._lift.is_lifted
        self._lift.update(senses.ranges_m, senses.floor)
        if was_lifted and not self._lift.is_lifted:
            self._slam.carried(self._resting_ranges_m(), self._gyro_rad)
        return self._lift.is_lifted

    def _resting_ranges_m(self) -> list[float]:
        return [_median(column) for column in zip(*self._ranges_at_rest_m, strict=True)]

    def _on_switch(self, event: Event | None, senses: Senses) -> None:
        time_s = senses.time_s
        if event is Event.TURNED_ON and self._is_over(time_s):
            self._run, self._started_s, self._phase = time.time_ns(), time_s, Phase.STARTING
            self._slam = Slam(self._robot, Survey(), self._prior)
            self._save(time_s, self._file.save)
        elif event is Event.SETTLED:
            if self._phase is Phase.PAUSED:
                self._slam.restart(self._resting_ranges_m(), self._gyro_rad, senses.floor)
            self._odometry.take_as_level()
            self._phase, self._lift = Phase.RUNNING, LiftDetector()
        elif event is Event.FLICKED:
            self._phase = Phase.PAUSED
            self.end_run()
        elif event is Event.TURNED_OFF and self._phase is Phase.RUNNING:
            self._phase = Phase.PAUSED
            if not self._is_over(time_s):
                self._save(time_s, self._file.save)

    def _save(self, time_s: float, save: Callable[[int, Any], None]) -> None:
        self._saved_s, slam = time_s, self._slam
        if self._file.is_kept:
            survey = slam.relocaliser.good_map(slam.survey)
            clock = {"run": self._run, "time_s": time_s, "run_time_s": time_s - self._started_s}
            save(self._run, clock | {"lattice": slam.filter.belief} | survey.to_saved())

    def _set_clock(self, saved: _Saved, time_s: float) -> None:
        away_s = time_s - saved.time_s if time_s >= saved.time_s else REBOOT_S
        self._started_s, self._saved = time_s - saved.run_time_s - away_s, None


def _is_blind(senses: Senses) -> bool:
    return senses.attitude is None and all(map(math.isnan, senses.ranges_m))


def _parse(saved: dict[str, Any] | None) -> _Saved | None:
    if saved is None:
        return None
    times_s = float(saved["time_s"]), float(saved["run_time_s"])
    belief = LatticeBelief(*(Lattice(*map(float, sizes_m)) for sizes_m in saved["lattice"]))
    if not (0 <= belief.mean.wall_m < belief.mean.tile_m and math.isfinite(np.sum(belief))):
        raise ValueError("no field has such tiles")
    return _Saved(int(saved["run"]), *times_s, Survey.from_saved(saved), belief)


def _add_lattice(saved: dict[str, Any] | None) -> dict[str, Any] | None:
    """Format 1 has no sizes, as its maps were all drawn on the usual tiles."""
    return saved and saved | {"lattice": UNMEASURED.fixed(*USUAL_LATTICE)}


def _median(ranges_m: Sequence[float]) -> float:
    read_m = [range_m for range_m in ranges_m if not math.isnan(range_m)]
    return statistics.median_low(read_m) if read_m else math.nan
