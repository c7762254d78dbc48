"""The Maze robot: its geometry, and which device hangs on which pin, port and channel.

Positions are in base_link, which lies on the floor under the body's centre: x forward, y left.
A part's `kind` names its driver. The kind `link` means that it hangs on a microcontroller.
`robot_file.py` reads these records from a file.
"""

# ruff: noqa: RUF009 (`setting` returns a dataclass field)

import math
from dataclasses import MISSING, dataclass
from typing import Any

import numpy as np
from scipy.spatial.transform import Rotation

from rescue_core.camera import MOUNT_FROM_OPTICAL, Camera
from rescue_core.geometry import Floats
from rescue_core.settings import setting

FORMAT = 1
TOF_CONE_RAD = math.radians(25)
TOF_MIN_RANGE_M, TOF_MAX_RANGE_M = 0.03, 1.2
TOF_BOOT_ADDRESS = 0x29
LINK = "link"

_ADDRESSES = (0x08, 0x77)
_PINS = (0, 27)
_CHANNELS = (0, 7)
_BUSES = (0, 99)
_OFFSETS_M = (-0.2, 0.2)
_SHARES_OF_WHITE = (0.001, 100)
_LIDARS = ("ldrobot", "ydlidar", "ydlidar_x", "rplidar", "topic")
_S_PER_MINUTE = 60
_HALF_TURNS_DEG = (-180, 180)


def _required(description: str, bounds: tuple[float, float] | None = None) -> Any:
    return setting(MISSING, description, bounds)


def _kind(*kinds: str) -> Any:
    return setting(kinds[0], "What it is, or `link` if it is behind the link.", choices=kinds)


def _delay() -> Any:
    return setting(0.0, "How old a reading is when it reaches its driver.", (0, 0.5))


def _turned(yaw_deg: float, pitch_deg: float, roll_deg: float) -> Floats:
    """Return a part's forward, left and up axes in base_link, as columns."""
    angles_deg = yaw_deg, pitch_deg, roll_deg
    return np.asarray(Rotation.from_euler("ZYX", angles_deg, degrees=True).as_matrix())


@dataclass(frozen=True, kw_only=True)
class Body:
    length_m: float = _required("Over everything, wheels included.", (0.05, 0.3))
    width_m: float = _required("Over everything, wheels included.", (0.05, 0.27))
    height_m: float = _required("From the floor.", (0.03, 0.25))
    clearance_m: float = _required("Under the body.", (0.002, 0.1))
    mass_kg: float = _required("Ready to run.", (0.1, 10))

    @property
    def sweep_radius_m(self) -> float:
        return math.hypot(self.length_m, self.width_m) / 2


@dataclass(frozen=True, kw_only=True)
class Motor:
    port: int = _required("M1 to M4 on the shield, or its number on the link.", (1, 4))
    x_m: float = _required("Of the wheel's centre.", _OFFSETS_M)
    y_m: float = _required("Of the wheel's centre.", _OFFSETS_M)
    reversed: bool = setting(False, "Whether a positive throttle drives it backward.")
    trim: float = setting(1.0, "Scales its throttle, for a weak or strong motor.", (0.5, 2))
    encoder_pins: tuple[int, ...] = setting((), "A and B; A leads going forward.", _PINS)

    @property
    def name(self) -> str:
        return f"wheel_m{self.port}"


@dataclass(frozen=True, kw_only=True)
class Drive:
    kind: str = _kind("shield", LINK)
    wheel_radius_m: float = _required("Under load.", (0.01, 0.1))
    wheel_width_m: float = _required("Of the tyre.", (0.002, 0.1))
    top_rpm: float = _required("Of a wheel, unloaded.", (10, 1000))
    pulses_per_turn: float = _required("Rising edges of A in a wheel turn.", (20, 20_000))
    address: int = setting(0x60, "Of the PCA9685 motor shield.", _ADDRESSES)
    motors: tuple[Motor, ...] = _required("One for each driven wheel.")

    @property
    def measured(self) -> tuple[Motor, ...]:
        """The motors whose turning is counted, in the order of `joint_states`."""
        return tuple(motor for motor in self.motors if motor.encoder_pins or self.kind == LINK)

    @property
    def top_wheel_rad_s(self) -> float:
        return self.top_rpm * math.tau / _S_PER_MINUTE

    @property
    def top_speed_m_s(self) -> float:
        return self.top_wheel_rad_s * self.wheel_radius_m

    @property
    def track_m(self) -> float:
        return max(m.y_m for m in self.motors) - min(m.y_m for m in self.motors)


@dataclass(frozen=True, kw_only=True)
class Mount:
    x_m: float = _required("Forward of the centre.", _OFFSETS_M)
    y_m: float = _required("Left of the centre.", _OFFSETS_M)
    z_m: float = _required("Above the floor.", (0, 0.25))


@dataclass(frozen=True, kw_only=True)
class Aimed(Mount):
    """A sensor that looks in one direction."""

    name: str = _required("Names its topics and its frame.")
    yaw_deg: float = _required("The way it looks: 0 ahead, 90 left.", _HALF_TURNS_DEG)
    delay_s: float = _delay()

    @property
    def yaw_rad(self) -> float:
        return math.radians(self.yaw_deg)


@dataclass(frozen=True, kw_only=True)
class Tof(Aimed):
    """A time-of-flight range sensor."""

    kind: str = _kind("vl53l0x", "vl53l1x", LINK)
    channel: int = _required("On the multiplexer, or its number on the link.", _CHANNELS)
    address: int = setting(TOF_BOOT_ADDRESS, "Where it is moved after each reset.", _ADDRESSES)
    offset_m: float = setting(0.0, "How much too long it reads.", (-0.1, 0.1))

    @staticmethod
    def within_limits(range_m: float) -> float:
        """Mark a range as ROS does (REP 117): -inf is too close, and +inf nothing in range."""
        if range_m < TOF_MIN_RANGE_M:
            return -math.inf
        return math.inf if range_m > TOF_MAX_RANGE_M else range_m


@dataclass(frozen=True, kw_only=True)
class Lidar(Mount):
    """A level 2D lidar that spins."""

    kind: str = setting("ldrobot", "Its maker, or `topic`.", choices=_LIDARS)
    device: str = _required("Its path under /dev, or the topic of another ROS driver.")
    baud: int | None = setting(None, "If it is not its maker's usual rate.", (9600, 2_000_000))
    yaw_deg: float = setting(0.0, "Where its zero mark looks: 0 ahead, 90 left.", _HALF_TURNS_DEG)
    min_range_m: float = setting(0.03, "It cannot measure anything nearer.", (0.01, 0.2))
    max_range_m: float = setting(4.0, "Anything farther counts as out of range.", (0.5, 40))
    delay_s: float = _delay()

    @property
    def yaw_rad(self) -> float:
        return math.radians(self.yaw_deg)


@dataclass(frozen=True, kw_only=True)
class ColourSensor(Mount):
    kind: str = _kind("tcs34725", LINK)
    channel: int = setting(0, "On the multiplexer.", _CHANNELS)
    delay_s: float = _delay()
    one_channel: bool = setting(False, "Whether it measures only brightness, and no colour.")
    integration_ms: float = setting(24.0, "Exposure, in steps of 2.4.", (2.4, 48))
    gain: int = setting(1, "Of its amplifier.", choices=(1, 4, 16, 60))


@dataclass(frozen=True, kw_only=True)
class Floors:
    """How each floor reads: red, green, blue and clear, as shares of the white floor's."""

    black: tuple[float, ...] = setting((), "A hole.", _SHARES_OF_WHITE)
    silver: tuple[float, ...] = setting((), "A checkpoint.", _SHARES_OF_WHITE)
    blue: tuple[float, ...] = setting((), "A puddle.", _SHARES_OF_WHITE)
    red: tuple[float, ...] = setting((), "The dangerous zone's entrance.", _SHARES_OF_WHITE)


@dataclass(frozen=True, kw_only=True)
class Imu:
    """The inertial sensor. Its pitch and roll are what it reads while the robot stands level."""

    bus: int = setting(1, "Best a software bus of its own, if it stretches the clock.", _BUSES)
    address: int = setting(0x28, "On that bus.", _ADDRESSES)
    kind: str = _kind("bno055", "bno08x", "mpu6050", LINK)
    yaw_deg: float = setting(0.0, "Where its x axis points: 0 ahead, 90 left.", _HALF_TURNS_DEG)
    pitch_deg: float = setting(0.0, "How far its x axis points down.", (-90, 90))
    roll_deg: float = setting(0.0, "How far its y axis points up.", _HALF_TURNS_DEG)
    delay_s: float = _delay()

    @property
    def rotation(self) -> Floats:
        """Its x, y and z axes in base_link, as columns."""
        return _turned(self.yaw_deg, self.pitch_deg, self.roll_deg)


@dataclass(frozen=True, kw_only=True)
class CameraMount(Aimed):
    kind: str = _kind("usb", "ribbon", "topic", "openmv_bytes", "openmv_frames", LINK)
    device: str = _required("Its path under /dev, its ROS topic, or its number.")
    pitch_deg: float = setting(0.0, "How far it looks down.", (-60, 60))
    roll_deg: float = setting(0.0, "How far its upright picture's left side is raised.", (-90, 90))
    flip: bool = setting(False, "Whether it is upside down. Its driver turns the picture upright.")
    width_px: int = setting(160, "Of its picture.", (32, 1280))
    height_px: int = setting(120, "Of its picture.", (32, 960))
    fov_deg: float = setting(70.0, "Across the picture's width.", (20, 150))
    exposure_ms: float = setting(8.0, "Fixed, and short enough not to blur.", (0.1, 100))
    white_balance_k: int = setting(4600, "Fixed, so that colours hold still.", (2000, 8000))
    red_gain: float = setting(1.0, "Scales red, so that a white wall is white.", (0.5, 2))
    blue_gain: float = setting(1.0, "Scales blue likewise.", (0.5, 2))

    @property
    def side(self) -> str:
        return "left" if self.yaw_deg > 0 else "right"

    @property
    def sends_pictures(self) -> bool:
        """The other kinds are modules, which send only what they have found."""
        return self.kind in ("usb", "ribbon", "topic")

    @property
    def rotation(self) -> Floats:
        """The way it looks, and its upright picture's left and top, in base_link, as columns."""
        return _turned(self.yaw_deg, self.pitch_deg, self.roll_deg)

    @property
    def pinhole(self) -> Camera:
        rotation = self.rotation @ MOUNT_FROM_OPTICAL
        focal_px = self.width_px / 2 / math.tan(math.radians(self.fov_deg) / 2)
        position_m = np.array([self.x_m, self.y_m, self.z_m])
        return Camera(self.name, self.width_px, self.height_px, focal_px, position_m, rotation)


@dataclass(frozen=True, kw_only=True)
class Chute:
    side: str = setting(MISSING, "Where its kits fall.", choices=("left", "right"))
    x_m: float = _required("Where a kit lands.", _OFFSETS_M)
    y_m: float = _required("Where a kit lands.", _OFFSETS_M)
    first_deg: float = setting(0.0, "The turn from home that drops the first kit.", (-360, 360))


@dataclass(frozen=True, kw_only=True)
class Dispenser:
    """A wheel of pockets on a 28BYJ-48 stepper, or a servo that pushes one kit at each swing."""

    kind: str = _kind("stepper", "servo", LINK)
    pins: tuple[int, ...] = setting((), "IN1 to IN4 of a stepper's board, or a servo's one.", _PINS)
    kits: int = setting(8, "How many it holds.", (1, 40))
    pocket_deg: float = setting(20.0, "From one pocket to the next.", (5, 90))
    steps_per_turn: int = setting(2048, "In full steps.", (100, 10_000))
    rpm: float = setting(7.0, "It stalls above about 15.", (1, 15))
    home_deg: float = setting(90.0, "Where a servo rests, of its 180 degrees.", (0, 180))
    swing_s: float = setting(0.4, "The time that a servo is given for each way.", (0.1, 2))
    chutes: tuple[Chute, ...] = _required("One or two.")

    def angle_rad(self, chute: Chute, kit: int) -> float:
        """Return the turn from home that drops a kit, counted from 0."""
        turn_deg = chute.first_deg + math.copysign(self.pocket_deg, chute.first_deg) * kit
        return math.radians(turn_deg)


@dataclass(frozen=True, kw_only=True)
class Battery:
    """A voltage monitor."""

    kind: str = _kind("ina219", LINK)
    address: int = setting(0x40, "On the main bus.", _ADDRESSES)
    low_v: float = _required("Warn below this.", (3, 26))


@dataclass(frozen=True, kw_only=True)
class Link:
    """The serial link to a microcontroller that runs the library in firmware/."""

    device: str = _required("Its path under /dev.")
    baud: int = setting(115_200, "As in the sketch's `Serial.begin`.", (57_600, 2_000_000))


@dataclass(frozen=True, kw_only=True)
class ExtraSensor:
    """An I2C chip on the main bus, with a driver of the team's own."""

    name: str = _required("Names its topic and its frame.")
    driver: str = _required("Its SensorDriver, as module:Class.")
    address: int = _required("On the main bus, or on its channel.", _ADDRESSES)
    channel: int | None = setting(None, "On the multiplexer, if it is behind it.", _CHANNELS)
    period_ms: int = setting(100, "How often it is read.", choices=(50, 100, 200, 500, 1000))
    model: str = setting("", "The chip in the simulator, as module:Class; without, it is absent.")


@dataclass(frozen=True, kw_only=True)
class MazeRobot:
    format: int = setting(MISSING, "The version of this file.", choices=(FORMAT,))
    name: str = _required("What reports call it.")
    bus: int = setting(1, "The main bus, /dev/i2c-N.", _BUSES)
    mux_address: int = setting(0x70, "Of the TCA9548A.", _ADDRESSES)
    link: Link | None = setting(None, "The link to a microcontroller, if there is one.")
    switch_pin: int | None = setting(None, "The switch to ground, if not behind the link.", _PINS)
    switch_kind: str = setting(
        "toggle", "Closed means run, or each press starts or pauses.", choices=("toggle", "button")
    )
    led_pin: int | None = setting(None, "The victim indicator, if not behind the link.", _PINS)
    body: Body = _required("Its size and mass.")
    drive: Drive = _required("Wheels, motors and encoders.")
    tofs: tuple[Tof, ...] = setting((), "The range sensors.")
    lidar: Lidar | None = setting(None, "In place of the range sensors, or beside them.")
    colour: ColourSensor = _required("The sensor that looks at the floor.")
    floors: Floors = setting(Floors(), "Measured by `rescue calibrate floors`.")
    imu: Imu = _required("The inertial sensor.")
    cameras: tuple[CameraMount, ...] = _required("They look at the side walls.")
    dispenser: Dispenser = _required("Drops the rescue kits.")
    battery: Battery | None = setting(None, "A voltage monitor, if there is one.")
    extra_sensors: tuple[ExtraSensor, ...] = setting((), "See docs/add-a-driver.md.")

    @property
    def buses(self) -> set[int]:
        """The Pi's I2C buses that have a chip on them."""
        parts: list[Any] = [self.drive, *self.tofs, self.colour, self.battery]
        uses_main = self.extra_sensors or any(part and part.kind != LINK for part in parts)
        buses = {self.bus} if uses_main else set()
        return buses if self.imu.kind == LINK else buses | {self.imu.bus}
