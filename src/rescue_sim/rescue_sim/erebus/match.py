"""One Simulation-league match: the robot, its sensors and the referee, in step."""

from collections.abc import Callable, Mapping
from contextlib import nullcontext
from dataclasses import replace
from typing import Any

from rescue_core.erebus.robot import Part, PartKind, RobotDesign
from rescue_core.errors import InputError

from ..engine.pose import Pose
from ..engine.scene import Patch
from ..engine.stopwatch import Stopwatch
from .conditions import Conditions
from .devices import Facts, Readings, describe_devices
from .drive import TICK_S, Command, Drive
from .frames import direction_to_webots, to_webots, webots_yaw
from .referee.referee import Referee
from .referee.verdicts import Verdict
from .seasons import SEASONS
from .sensors import SensorRig, lens_of
from .webots.controller import Robot
from .worlds.loader import in_season
from .worlds.model import Sign, World

_COSTLY = ("Camera", "Lidar")  # timing a cheap sensor would cost more than reading it
_NOISY = ("GPS", "Accelerometer", "Lidar")
_DICE_STRIDE = 10_007  # more random numbers than any one sample takes


class Match:
    """Play it by stepping `robot`, as in Webots. The same seed and commands give the same match.

    It is the `Link` behind that robot, or behind one in another process. `season` is a year,
    by default the world's own. `conditions` fixes fields of `Conditions` by name.
    """

    def __init__(
        self,
        world: World,
        design: RobotDesign,
        seed: int,
        rough: bool = False,
        season: int | None = None,
        conditions: Mapping[str, Any] | None = None,
    ) -> None:
        if world.missing_presets:
            missing = ", ".join(world.missing_presets)
            raise InputError(f"{world.path}: cannot be played without {missing} in ../protos/")
        self._stopwatch = Stopwatch()
        with self._stopwatch:
            rules = SEASONS[season] if season else world.season
            world = in_season(world, rules)
            drawn = Conditions.rough(seed, rules) if rough else Conditions.usual(rules)
            self.conditions = replace(drawn, **(conditions or {}))
            sensor_count = sum(part.kind is not PartKind.WHEEL for part in design.parts)
            self.referee = Referee(world, conditions=self.conditions, sensor_count=sensor_count)
            self._drive = Drive(world, design, self.conditions)
            self._rig = SensorRig(world, design, self.conditions, seed)
        self.design = design
        self.on_verdict: Callable[[Verdict], None] = lambda verdict: None
        self.on_sample: Callable[[str, int, Any], None] = lambda name, tick, reading: None
        self._zooms_rad: dict[str, float | None] = {}
        self._shown_found: set[Sign] = set()
        self._devices = describe_devices(design)
        self._noisy = [name for name, facts in self._devices.items() if facts["kind"] in _NOISY]
        self._first_dice = self._rig.random.bit_generator.state
        self._readings = Readings(design, self._drive, self._rig)
        self._motors = [wheel.device_names[0] for wheel in design.of_kind(PartKind.WHEEL)]
        self._in_flight: list[bytes] = []
        self.robot = Robot(self)

    @property
    def time_s(self) -> float:
        """Simulated time, which swamps do not speed up."""
        return self._drive.tick * TICK_S

    @property
    def cpu_time_s(self) -> float:
        """CPU time spent inside the simulator: set-up, physics, referee and sensors."""
        return self._stopwatch.total_s

    @property
    def path(self) -> list[tuple[float, float, float, float]]:
        """The true time, x, z and yaw at every tick, in Webots' frame."""
        return self.referee.path

    @property
    def pose(self) -> Pose:
        """The true pose of `base_link` in `map`."""
        return self._drive.history[-1].motion.pose

    @property
    def wheel_angles_rad(self) -> tuple[float, ...]:
        return self._drive.history[-1].wheel_angles_rad

    @property
    def patches(self) -> list[Patch]:
        """All that can be seen of the world."""
        return self._rig.patches

    def describe(self) -> dict[str, Facts]:
        return self._devices

    def advance(
        self, ticks: int, orders: dict[str, tuple[float, float]], packets: list[bytes]
    ) -> tuple[int, bool, list[bytes]]:
        replies: list[bytes] = []
        with self._stopwatch:
            self._drive.accept([Command(*orders.get(motor, ())) for motor in self._motors])
            self._in_flight += packets
            last_tick = self._drive.tick + ticks
            while self._drive.tick < last_tick and not self.referee.ended:
                replies += self._tick()
            for token in self.referee.found - self._shown_found:
                self._rig.show_found(token)
                self._shown_found.add(token)
        return self._drive.tick, not self.referee.ended, replies

    def measure(self, name: str, tick: int, fov_rad: float | None = None) -> Any:
        with self._stopwatch if self._devices[name]["kind"] in _COSTLY else nullcontext():
            return self._readings.measure(name, tick, fov_rad)

    def sample(self, name: str, tick: int, fov_rad: float | None = None) -> Any:
        """Like `measure`, but the noise does not depend on what else was measured before.

        So a controller reads the same whether it gets every sample or only those that it asks for.
        """
        self._roll_dice(name, tick)
        self._zooms_rad[name], reading = fov_rad, self.measure(name, tick, fov_rad)
        self.on_sample(name, tick, reading)
        return reading

    def peek(self, part: Part) -> bytes:
        """Return what a camera or the lidar would sample now. It changes no later sample."""
        if part.kind is PartKind.LIDAR:
            self._roll_dice(part.name, self._drive.tick)
            return bytes(self.measure(part.name, self._drive.tick))
        lens = lens_of(part)
        lens = lens._replace(fov_rad=self._zooms_rad.get(part.name) or lens.fov_rad)
        return self._rig.photograph(part, self.pose, lens).tobytes()

    def encode(self, name: str, image: bytes, suffix: str, quality: int) -> bytes:
        return self._readings.encode(name, image, suffix, quality)

    def hear_out(self, packets: list[bytes]) -> None:
        """Run on until the referee has read the last packets of a controller that has gone."""
        self._in_flight += packets
        while (self._in_flight or self.referee.has_unread_packets) and not self.referee.ended:
            self._tick()

    def _roll_dice(self, name: str, tick: int) -> None:
        if name in self._noisy:
            dice = self._rig.random.bit_generator
            dice.state = self._first_dice
            draws = (tick * len(self._noisy) + self._noisy.index(name)) * _DICE_STRIDE
            dice.advance(draws)  # type: ignore[attr-defined]

    def _wheel_speeds_rad_s(self) -> list[float]:
        """Return how fast each wheel turned in the last tick."""
        history = self._drive.history
        before, now = history[max(len(history) - 2, 0)], history[-1]
        angles_rad = zip(before.wheel_angles_rad, now.wheel_angles_rad, strict=True)
        return [(end - start) / TICK_S for start, end in angles_rad]

    def _tick(self) -> tuple[bytes, ...]:
        motion = self._drive.history[-1].motion
        velocity = direction_to_webots(motion.velocity_m_s) + direction_to_webots(motion.spin_rad_s)
        yaw_rad = webots_yaw(motion.quaternion_wxyz)
        position = to_webots(motion.position_m)
        judged = len(self.referee.verdicts)
        ruling = self.referee.step(position, velocity, yaw_rad, self._wheel_speeds_rad_s())
        if len(self.referee.verdicts) > judged:
            self.on_verdict(self.referee.verdicts[-1])
        if ruling.relocation is not None:
            self._drive.relocate(ruling.relocation)
        self._drive.advance()
        # Packets travel during the physics step, so each way takes a tick.
        for packet in self._in_flight:
            self.referee.send(packet)
        self._in_flight.clear()
        return ruling.packets
