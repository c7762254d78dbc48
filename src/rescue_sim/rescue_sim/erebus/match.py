"""One Simulation-league match: the robot, its sensors and the referee, in step."""

from types import ModuleType

from rescue_core.errors import InputError
from rescue_core.robot_design import RobotDesign

from ..engine.stopwatch import Stopwatch
from . import controller
from .conditions import EREBUS, Conditions
from .controller.device import Hardware
from .controller.robot import build_devices
from .drive import TICK_S, Drive
from .frames import direction_to_webots, to_webots, webots_yaw
from .referee.referee import Referee
from .sensors import SensorRig
from .worlds.model import Sign, World


class Match:
    """Play it by stepping `robot`, as in Webots. The same seed and commands give the same match."""

    def __init__(self, world: World, design: RobotDesign, seed: int, rough: bool = False) -> None:
        if world.missing_presets:
            missing = ", ".join(world.missing_presets)
            raise InputError(f"{world.path}: cannot be played without {missing} in ../protos/")
        self._stopwatch = Stopwatch()
        with self._stopwatch:
            self.conditions = Conditions.rough(seed) if rough else EREBUS
            self.referee = Referee(world, self.conditions.identification_radius_m)
            self._drive = Drive(world, design, self.conditions)
            self._rig = SensorRig(world, design, self.conditions, seed)
        self._shown_found: set[Sign] = set()
        self._emitter, self._receiver = controller.Emitter(), controller.Receiver()
        hardware = Hardware(self._drive, self._rig, self._stopwatch)
        self._devices = [self._receiver, self._emitter, *build_devices(design, hardware)]
        self.robot = controller.Robot(self._devices, self._drive, self._play)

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

    def controller_module(self) -> ModuleType:
        """Return a stand-in for Webots' `controller` module, whose `Robot()` joins this match."""
        wiring = (self._devices, self._drive, self._play)

        class Robot(controller.Robot):
            def __init__(self) -> None:
                super().__init__(*wiring)

        module = ModuleType("controller")
        vars(module).update({name: getattr(controller, name) for name in controller.__all__})
        vars(module).update(Robot=Robot)
        return module

    def _play(self, ticks: int) -> bool:
        """Run some ticks, and say whether the match goes on."""
        with self._stopwatch:
            self._drive.accept_commands()
            for _ in range(ticks):
                if not self.referee.ended:
                    self._tick()
            for token in self.referee.found - self._shown_found:
                self._rig.show_found(token)
                self._shown_found.add(token)
        return not self.referee.ended

    def _tick(self) -> None:
        motion = self._drive.history[-1].motion
        velocity = direction_to_webots(motion.velocity_m_s) + direction_to_webots(motion.spin_rad_s)
        yaw_rad = webots_yaw(motion.quaternion_wxyz)
        ruling = self.referee.step(to_webots(motion.position_m), velocity, yaw_rad)
        if ruling.relocation is not None:
            self._drive.relocate(ruling.relocation)
        self._drive.advance()
        # Packets travel during the physics step, so each way takes a tick.
        for packet in self._emitter.transmit():
            self.referee.send(packet)
        self._receiver.receive(ruling.packets)
