"""The robot as its controller sees it: devices by name, and a clock to step."""

from __future__ import annotations

from typing import Any, ClassVar

from .console import Keyboard
from .device import LED, constant
from .lacking import lacks
from .motion import GPS, Accelerometer, Gyro, InertialUnit, Motor, PositionSensor
from .optics import Camera, DistanceSensor, Lidar
from .radio import Emitter, Receiver
from .session import ROBOT_MODEL, ROBOT_NAME, TICK_MS, Link, Session, ticks_in, warn, world_time_s

_SENSORS = (GPS, Accelerometer, Gyro, InertialUnit, PositionSensor, Camera, DistanceSensor, Lidar)
_CLASSES = {kind.__name__: kind for kind in (*_SENSORS, Motor, Emitter, Receiver, LED)}


@lacks(
    """getMouse getJoystick waitForUserInputEvent getUrdf setMode getProjectPath getWorldPath
    batterySensorEnable batterySensorDisable batterySensorGetValue batterySensorGetSamplingPeriod
    project_path world_path battery_sensor_sampling_period"""
)
class Robot:
    """Joins this process's match, or the one behind `link`. Teams subclass it, hence the `__`."""

    MODE_SIMULATION, MODE_CROSS_COMPILATION, MODE_REMOTE_CONTROL = range(3)
    EVENT_QUIT, EVENT_NO_EVENT, EVENT_MOUSE_CLICK, EVENT_MOUSE_MOVE, EVENT_KEYBOARD = -1, 0, 1, 2, 4
    EVENT_JOYSTICK_BUTTON, EVENT_JOYSTICK_AXIS, EVENT_JOYSTICK_POV = 8, 16, 32
    created: ClassVar[Robot | None] = None
    custom_data = ""

    def __init__(self, link: Link | None = None) -> None:
        self.__session = Session.current() if link is None else Session(link)
        if link is None:
            if Robot.created:  # Webots too leaves the second one without devices
                warn("a controller can make only one Robot")
                return
            Robot.created = self
        ports = self.__session.ports.items()
        self.devices = {name: _CLASSES[port.values["kind"]](port) for name, port in ports}
        self.keyboard = Keyboard(0)

    def step(self, time_step: int | None = None) -> int:
        """Let `time_step` milliseconds pass. Return -1 once the match is over, else 0."""
        Robot.stepBegin(self, time_step)
        return Robot.stepEnd(self)

    def stepBegin(self, time_step: int | None = None) -> int:
        ticks = ticks_in(TICK_MS if time_step is None else time_step)
        self.__begun = (ticks, *self.__session.take_unsent())
        return 0

    def stepEnd(self) -> int:
        return 0 if self.__session.step(*self.__begun) else -1

    def getDevice(self, name: str) -> Any:
        """Return the device, or None with a printed warning."""
        if name not in self.devices:
            warn(f"the robot has no device named {name!r}, only {', '.join(self.devices)}")
        return self.devices.get(name)

    def getNumberOfDevices(self) -> int:
        return len(self.devices)

    def getDeviceByIndex(self, index: int) -> Any:
        return list(self.devices.values())[index]

    def getKeyboard(self) -> Keyboard:
        return self.keyboard

    def getTime(self) -> float:
        return world_time_s(self.__session.tick)

    def getCustomData(self) -> str:
        return self.custom_data

    def setCustomData(self, data: str) -> None:
        self.custom_data = data

    def wwiSendText(self, text: str) -> None:
        """No robot window is open."""

    def wwiReceiveText(self) -> None:
        """No robot window is open."""

    time, number_of_devices = property(getTime), property(getNumberOfDevices)
    getBasicTimeStep, basic_time_step = constant(float(TICK_MS))
    getName, name = constant(ROBOT_NAME)
    getModel, model = constant(ROBOT_MODEL)
    getMode, mode = constant(MODE_SIMULATION)
    getSupervisor, supervisor = constant(False)
    getSynchronization, synchronization = constant(True)

    # Webots deprecates these.
    getAccelerometer = getAltimeter = getBrake = getCamera = getCompass = getConnector = getDevice
    getDisplay = getDistanceSensor = getEmitter = getGPS = getGyro = getInertialUnit = getDevice
    getLED = getLidar = getLightSensor = getMotor = getPen = getPositionSensor = getDevice
    getRadar = getRangeFinder = getReceiver = getSkin = getSpeaker = getTouchSensor = getDevice


@lacks(
    """getRoot getSelf getSelected getFromDef getFromId getFromDevice setLabel exportImage worldLoad
    worldReload worldSave simulationGetMode simulationSetMode simulationQuit simulationReset
    simulationResetPhysics simulation_mode animationStartRecording animationStopRecording
    movieFailed movieIsReady movieStartRecording movieStopRecording virtualRealityHeadsetIsUsed
    virtualRealityHeadsetGetOrientation virtualRealityHeadsetGetPosition"""
)
class Supervisor(Robot):
    """Erebus's robot is no supervisor, so only the calls of a `Robot` work."""
