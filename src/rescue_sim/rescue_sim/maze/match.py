"""One Maze match: the robot's physical parts, the field and the referee, in step."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from rescue_core.maze.robot import Chute, MazeRobot

from ..engine.pose import Array, Pose
from ..engine.scene import Scene
from ..engine.shading import Bytes
from ..engine.stopwatch import Stopwatch
from .camera import Camera
from .conditions import Conditions
from .drive import Drive
from .field import Field
from .history import History, Moment
from .kits import Kits
from .lidar import SpinningLidar
from .lighting import Lighting
from .referee import captain
from .referee.referee import Referee
from .referee.watching import Place
from .scenery import Scenery
from .sensors import FloorSensor, InertialSensor, RangeSensor, yaw_of
from .switch import Switch

_LONGEST_GLANCE_S = 0.05  # the referee looks at least this often
_PATH_EVERY_S = 0.1


class _Restart(NamedTuple):
    began_s: float
    from_yaw_rad: float
    to: Pose
    uses_switch: bool


class MazeMatch:
    """Motors, ToFs and cameras are numbered in the robot file's order; angles have ROS's signs.

    The same seed and the same calls give the same match. `pose`, `path` and `referee` are the
    truth, for judging and plotting: no robot may read them. So is `field`, which has the sizes that
    this match drew. `fixed` gives values to the settings of `Conditions`.
    """

    def __init__(
        self,
        field: Field,
        robot: MazeRobot,
        seed: int = 0,
        rough: bool = False,
        fixed: Mapping[str, Any] | None = None,
    ) -> None:
        field.check_buildable()
        self.conditions = conditions = Conditions(seed, rough, **(fixed or {})).on(field)
        self.field = field = conditions.build(field)
        self.robot = robot
        self.time_s = 0.0
        self._restart: _Restart | None = None
        self._carried = False
        self._stopwatch = Stopwatch()
        with self._stopwatch:
            self.scenery = scenery = Scenery(field, conditions)
            self.referee = Referee(field, scenery.sign_positions_m, robot.body)
            self._captain = captain.Captain(self.referee, conditions)
            self._drive = Drive(robot, scenery.colliders, conditions)
            self._drive.place(self._captain.placement(field.start))
            self.pose = self.start_pose = self._drive.pose
            self._lighting = lighting = Lighting(conditions)
            scene = Scene(scenery.patches, lighting.light)
            odd = int(conditions.random_for("odd range").random() * len(robot.tofs))
            self._tofs = [
                RangeSensor(tof, scene, conditions, index, index == odd)
                for index, tof in enumerate(robot.tofs)
            ]
            self._cameras = [
                Camera(mount, scene, lighting, conditions, index)
                for index, mount in enumerate(robot.cameras)
            ]
            if robot.lidar:
                self._lidar = SpinningLidar(robot.lidar, scene, self.pose, conditions)
            self._floor = FloorSensor(robot.colour, scene, conditions)
            imu = robot.imu  # a fixed tilt is the whole truth, whatever the file has measured
            imu = imu if conditions.imu_tilt_deg is None else replace(imu, pitch_deg=0.0)
            imu = imu if conditions.imu_roll_deg is None else replace(imu, roll_deg=0.0)
            self._imu = InertialSensor(self.pose, conditions, imu.rotation)
            self._kits = Kits(robot.dispenser, conditions, field.season.kit_size_m)
        self._switch = Switch(conditions)
        delay_s = conditions.sensor_delay_s
        self._range_delays_s = [delay_s("range_delay_s", tof.delay_s) for tof in robot.tofs]
        self._floor_delay_s = delay_s("floor_delay_s", robot.colour.delay_s)
        self._imu_delay_s = delay_s("imu_delay_s", robot.imu.delay_s)
        self._camera_delays_s = [delay_s("camera_delay_s", c.delay_s) for c in robot.cameras]
        self.path: list[tuple[float, float, float, float, float]] = []  # time, x, y, z and yaw
        self.kits_m: list[Array] = []
        self._lit = False

    @property
    def pose(self) -> Pose:
        """If you set it, the sensors read as though the robot had always been held there."""
        return self._pose

    @pose.setter
    def pose(self, pose: Pose) -> None:
        self._pose = pose
        self._history = History(self._moment())

    @property
    def ended(self) -> bool:
        return self.referee.ended_by is not None

    @property
    def cpu_time_s(self) -> float:
        """CPU time spent inside the simulator."""
        return self._stopwatch.total_s

    @property
    def running(self) -> bool:
        """Whether the captain means the robot to run: not in calibration, a restart, or after."""
        is_paused = self._restart and self._restart.uses_switch
        return self.time_s >= captain.CALIBRATION_S and not (is_paused or self.ended)

    @property
    def switch_on(self) -> bool:
        """The switch's contact. It follows `running`, but it bounces."""
        return self._switch.is_closed and not self.ended

    @property
    def battery_v(self) -> float:
        return self._drive.battery_v

    def result(self) -> dict[str, Any]:
        return {**self.referee.result(), "sim_time_s": round(self.time_s, 3)}

    def step(self, duration_s: float) -> None:
        """Let time pass, unless the match has ended."""
        with self._stopwatch:
            glances = max(math.ceil(duration_s / _LONGEST_GLANCE_S - 1e-6), 1)
            for _ in range(glances):
                if not self.ended:
                    self._advance(duration_s / glances)

    def set_duty(self, motor: int, duty: float | None) -> None:
        """From -1 to 1, forward. None coasts, which through such a gearbox is the same as 0."""
        self._drive.duties[motor] = min(max(duty or 0.0, -1.0), 1.0)

    def set_led(self, on: bool) -> None:
        if on != self._lit:
            self._lit = on
            if not self.ended:
                self._judge()

    def set_dispenser(self, angle_rad: float) -> None:
        """Turn the wheel of pockets to an angle from its home."""
        for chute in self._kits.turn_to(angle_rad):
            self._land_kit(chute)

    def drop_kit(self, side: str) -> None:
        """Push one kit out, as a dispenser without a wheel does."""
        if chute := self._kits.take(side):
            self._land_kit(chute)

    def wheel_angle_rad(self, motor: int) -> float:
        return float(self._drive.wheel_angles_rad[motor])

    def range_m(self, tof: int) -> float:
        """Take one measurement. Infinity means that nothing is in range."""
        with self._stopwatch:
            return self._tofs[tof].read_m(self.pose_ago(self._range_delays_s[tof]))

    def lidar_ranges_m(self, bearings_rad: Array) -> Array:
        """Measure rays at even times since the last call. A ray without an echo gives 0."""
        with self._stopwatch:
            return self._lidar.read_m(self.pose, bearings_rad)

    def floor_light(self) -> tuple[float, float, float, float]:
        """Return red, green, blue and clear, as shares of full scale at gain 1."""
        with self._stopwatch:
            then = self._history.ago(self._floor_delay_s)
            return self._floor.read(then.pose, self._lighting.gain(then.time_s), self.time_s)

    def orientation(self) -> tuple[float, float, float]:
        """Return roll, pitch and yaw in radians. The yaw is 0 at power-on."""
        return self._imu.orientation_rad(self.pose_ago(self._imu_delay_s))

    def angular_velocity(self) -> Array:
        then = self._history.ago(self._imu_delay_s)
        return self._imu.angular_velocity_rad_s(then.pose, then.spin_rad_s)

    def acceleration(self) -> Array:
        then = self._history.ago(self._imu_delay_s)
        return self._imu.acceleration_m_s2(then.pose, then.acceleration_m_s2)

    def image(self, camera: int) -> Bytes:
        """Render a BGR picture."""
        with self._stopwatch:
            then = self._history.ago(self._camera_delays_s[camera])
            time_s, pose, velocity_m_s, spin_rad_s, _ = then
            return self._cameras[camera].photograph(pose, velocity_m_s, spin_rad_s, time_s)

    def pose_ago(self, delay_s: float) -> Pose:
        """Return where the robot was, up to half a second ago."""
        return self._history.ago(delay_s).pose

    def _land_kit(self, chute: Chute) -> None:
        self.kits_m.append(self._kits.landing_m(chute, self.pose, self.referee.tile))
        if not self.ended:
            self.referee.kit_lands(self.kits_m[-1])

    def _moment(self) -> Moment:
        velocity_m_s, acceleration_m_s2 = self._drive.velocity_m_s, self._drive.acceleration_m_s2
        return Moment(self.time_s, self._pose, velocity_m_s, self._spin_rad_s(), acceleration_m_s2)

    def _spin_rad_s(self) -> Array:
        if self._restart and self._carried:
            _, from_yaw_rad, to, _ = self._restart
            turn_rad = math.remainder(yaw_of(to) - from_yaw_rad, math.tau)
            return np.array([0.0, 0.0, turn_rad / (captain.PUT_DOWN_S - captain.LIFT_S)])
        return self._drive.spin_rad_s

    def _advance(self, duration_s: float) -> None:
        self.time_s = round(self.time_s + duration_s, 9)
        self._drive.advance(duration_s)
        self._pose = self._drive.pose
        if self._restart:
            self._handle(self._restart)
        self._history.add(self._moment())
        self._imu.follow(self.pose_ago(self._imu_delay_s), duration_s)
        self._judge()
        self._switch.follow(self.time_s, self.running)
        is_due = not self.path or self.time_s - self.path[-1][0] > _PATH_EVERY_S - 1e-6
        if is_due and not self._carried:
            x_m, y_m, z_m = self.pose.position_m.tolist()
            self.path.append((self.time_s, x_m, y_m, z_m, yaw_of(self.pose)))
        if self.time_s >= self.field.game_time_s and not self.ended:
            self.referee.ended_by = "time"

    def _judge(self) -> None:
        referee = self.referee
        if self._restart:
            referee.time_s = self.time_s
            return
        x_m, y_m, z_m = self.pose.position_m.tolist()
        place = Place(x_m, y_m, yaw_of(self.pose))
        referee.watch(self.time_s, place, z_m, self._lit, self.running)
        complaint = self._captain.complaint(self.time_s, place, self.pose.rotation[2, 2], self._lit)
        if (cause := referee.fault or complaint) and not self.ended:
            self._intervene(cause)

    def _intervene(self, cause: str) -> None:
        referee, uses_switch = self.referee, cause != captain.KIDNAPPED
        if cause in (captain.MISPLACED, captain.KIDNAPPED):
            tile = self._captain.wrong_tile()
            if uses_switch:
                referee.restart(cause)
            referee.move(tile)
        elif self._captain.gives_up(self.time_s) and not referee.fault:
            referee.ended_by = "captain"
            return
        else:
            tile = referee.restart(cause)
        began_s = self.time_s if uses_switch else self.time_s - captain.LIFT_S
        to = self._captain.placement(tile)
        self._restart = _Restart(began_s, yaw_of(self.pose), to, uses_switch)

    def _handle(self, restart: _Restart) -> None:
        """The captain lifts the robot, turns it and sets it down."""
        elapsed_s = self.time_s - restart.began_s
        share = (elapsed_s - captain.LIFT_S) / (captain.PUT_DOWN_S - captain.LIFT_S)
        if 0 <= share < 1:
            if not self._carried:
                self._restart = restart = restart._replace(from_yaw_rad=yaw_of(self.pose))
            self._carried = True
            to = restart.to
            self._pose = captain.carried(restart.from_yaw_rad, to, yaw_of(to), share)
        elif self._carried:
            self._carried = False
            self._drive.place(restart.to)
            self._imu.jolt()
            self._pose = self._drive.pose
            if not restart.uses_switch:
                self._restart = None
        elif elapsed_s >= captain.SWITCH_ON_S:
            self._restart = None
