"""The checks that need a person, or that move the robot."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from operator import methodcaller
from pathlib import Path
from typing import TYPE_CHECKING

import cv2
import numpy as np

from rescue_bringup.evaluation.maze.fitness import MOST_IMU_ERROR_DEG
from rescue_bringup.workshop import motion, mounting
from rescue_bringup.workshop.findings import Finding
from rescue_bringup.workshop.probes import check
from rescue_bringup.workshop.rig import SWITCH_PATIENCE_S, Rig, Trouble
from rescue_core.files import write_bytes
from rescue_core.maze.robot import LINK, CameraMount, Motor, Tof
from rescue_core.maze.rules import TILE_M
from rescue_drivers.maze import parts

if TYPE_CHECKING:
    from rescue_sim.maze.workbench import Workbench

PHOTOS, PHOTO_GAP_S = 20, 0.5

_HAND_M = 0.08
_GLANCE_S = 0.3
_COVERED_SHARE = 0.5
_THROTTLE = 0.5
_TURNING_SHARE = 0.1  # of the top speed
_MOST_ERROR_RAD = math.radians(5)
_KIT_TIMEOUT_S = 60.0
_TURN_CURE = "if it turned the wrong way or not far enough, change the chute's first_deg"
_KIT_CURES = {
    "stepper": f"if it only hummed, check its 5 V and the order of dispenser.pins; {_TURN_CURE}",
    "servo": f"if it stood still, check its 5 V, its ground and dispenser.pins; {_TURN_CURE}",
    LINK: "the sketch must act on takeKitDrop(), and then call kitDropped()",
}
_LIGHT_S = 2.0
_MOST_LIDAR_ERROR_DEG = 8
_SAME_WALL = 1.3  # times the nearest range


def wiring(rig: Rig) -> Iterator[Finding]:
    """Find plugs that are swapped, which no device can know by itself."""
    words = "Put the robot on a box, with its wheels in the air and nothing near its sensors."
    rig.request(words, lambda bench: bench.put_on_box())
    yield check("switch", partial(_switch, rig))
    yield check("indicator", partial(_indicator, rig))
    yield from (check(tof.name, partial(_tof, rig, tof)) for tof in rig.robot.tofs)
    yield from (check(mount.name, partial(_camera, rig, mount)) for mount in rig.cameras.values())
    yield from (check(motor.name, partial(_motor, rig, motor)) for motor in rig.robot.drive.motors)
    yield check("imu", partial(_imu, rig))
    if rig.lidar:
        yield check("lidar", partial(_lidar, rig))


def tile(rig: Rig) -> str:
    words = "Stand the robot on the middle of a tile, with a free tile ahead."
    rig.request(words, lambda bench: bench.stand_on("white"))
    travel = motion.drive(rig, TILE_M)
    if abs(travel.turn_rad) > _MOST_ERROR_RAD:
        veer = f"it veered by {math.degrees(travel.turn_rad):.0f} degrees"
        raise Trouble(f"{veer}: look for a loose wheel, and run `rescue calibrate motors`")
    advice = "if it is not mid-tile now, run `rescue calibrate wheels`"
    return f"the encoders counted {travel.distance_m * 1000:.0f} mm; {advice}"


def turn(rig: Rig) -> str:
    words = "Stand the robot on open floor: a skid turn wanders."
    rig.request(words, lambda bench: bench.stand_on("white"))
    turn_rad = motion.turn_left(rig, math.pi / 2).turn_rad
    felt = f"the gyro felt {math.degrees(turn_rad):.0f} degrees to the left"
    if abs(turn_rad - math.pi / 2) > _MOST_ERROR_RAD:
        raise Trouble(f"{felt}, not 90: lower the wheels' `friction` parameter")
    return felt


def kit(rig: Rig) -> str:
    side = rig.robot.dispenser.chutes[0].side
    rig.request("Turn the dispenser to its home, and load it.", lambda bench: None)
    with closing(parts.dispenser(rig.hardware)) as dispenser:
        dispenser.want(0, side)
        for _ in rig.ticks(_KIT_TIMEOUT_S):
            dispenser.want(1, side)
            if dispenser.kits_out and not dispenser.busy:
                break
    if not _agrees(
        rig, f"Did exactly one kit fall, on the {side}?", lambda b: b.kit_sides() == [side]
    ):
        raise Trouble(_KIT_CURES[rig.robot.dispenser.kind])
    return f"one kit fell on the {side}"


def photos(rig: Rig, folder: Path) -> str:
    mounts = rig.cameras.values()
    if not mounts:
        raise Trouble("the robot has no USB or ribbon camera, so there are no pictures to save")
    for mount in mounts:
        words = f"Show {mount.name} the sign, and move it about for {PHOTOS * PHOTO_GAP_S:.0f} s."
        rig.request(words, methodcaller("face_victim", mount.yaw_deg, mount.x_m))
        batch = time.time_ns()  # so that no earlier photo is replaced
        for index, picture in enumerate(rig.pictures(mount, PHOTOS, PHOTO_GAP_S)):
            png = cv2.imencode(".png", picture)[1].tobytes()
            write_bytes(folder / f"{mount.name}-{batch}-{index:02}.png", png)
    return f"saved {PHOTOS * len(mounts)} in {folder}"


def _agrees(rig: Rig, question: str, is_so: Callable[["Workbench"], bool]) -> bool:
    answer = rig.request(f"{question} [y/n]", lambda bench: "y" if is_so(bench) else "n")
    return answer.strip().lower().startswith("y")


def _switch(rig: Rig) -> str:
    rig.request("Turn the switch off.", lambda bench: bench.turn_switch(False))
    if rig.hardware.switch.is_active:
        raise Trouble("it reads on when off: it must be open for off, and closed for run")
    rig.say(f"Now you have {SWITCH_PATIENCE_S:.0f} s.")
    rig.wait_for_switch()
    return "works"


def _indicator(rig: Rig) -> str:
    rig.request("Look at the indicator.", lambda bench: None)
    rig.led.on()
    try:
        rig.sleep(_LIGHT_S)  # behind the link, it goes out while we wait for the answer
        if not _agrees(rig, "Did it light?", lambda bench: bench.is_lit):
            pin = "the sketch's pin" if rig.robot.led_pin is None else f"pin {rig.robot.led_pin}"
            raise Trouble(f"its long leg goes to {pin}, through a resistor")
    finally:
        rig.led.off()
    return "lights"


def _tof(rig: Rig, tof: Tof) -> str:
    rig.request(f"Hold a card 5 cm before {tof.name} alone.", lambda bench: bench.cover(tof))
    near = [name for name, range_m in rig.ranges_m(_GLANCE_S).items() if range_m < _HAND_M]
    if near == [tof.name]:
        return "is where the file says"
    if len(near) == 1:
        raise Trouble(f"{near[0]} saw the card: swap their plugs, or their `channel`s")
    raise Trouble(f"{' and '.join(near) or 'no sensor'} saw the card: try again")


def _camera(rig: Rig, mount: CameraMount) -> str:
    rig.request("Uncover all the cameras.", lambda bench: bench.cover(None))
    *_, uncovered = rig.pictures(mount, 3)
    rig.request(f"Cover the camera on the {mount.side}, {mount.name}.", lambda b: b.cover(mount))
    *_, covered = rig.pictures(mount, 3)
    if covered.mean() > _COVERED_SHARE * uncovered.mean():
        raise Trouble(f"{mount.device} still sees, so it is another camera: swap their `device`s")
    return "is where the file says"


def _imu(rig: Rig) -> str:
    """At rest, an IMU that is turned about the vertical reads like one that is not."""
    rig.request("Stand the robot on level floor.", lambda bench: bench.stand_on("white"))
    error_deg = mounting.angle_deg(mounting.feel_left(rig, mounting.feel_up(rig)), np.eye(3)[1])
    if error_deg > MOST_IMU_ERROR_DEG:
        turned = f"it is turned {error_deg:.0f} degrees from what the file says"
        raise Trouble(f"{turned}: run `rescue calibrate imu`")
    return "points as the file says"


def _lidar(rig: Rig) -> str:
    assert rig.robot.lidar
    words = "Stand the robot 10 cm before a wall, facing it, with nothing else within 40 cm."
    rig.request(words, lambda bench: bench.face_lone_wall())
    sweeps = rig.sample(rig.sweep, _LIGHT_S)
    bearings_rad, ranges_m, _ = np.concatenate([np.array(sweep) for sweep in sweeps], axis=1)
    is_clear = np.isfinite(ranges_m) & (ranges_m > rig.robot.body.sweep_radius_m)
    if not is_clear.any():
        raise Trouble("it sees no wall: uncover it")
    is_wall = is_clear & (ranges_m < _SAME_WALL * np.percentile(ranges_m[is_clear], 5))
    error_deg = float(np.angle(np.exp(1j * bearings_rad[is_wall]).sum(), deg=True))
    if abs(error_deg) > _MOST_LIDAR_ERROR_DEG:
        true_deg = math.remainder(rig.robot.lidar.yaw_deg - error_deg, 360)
        raise Trouble(f"it is turned from what the file says: set lidar.yaw_deg to {true_deg:.0f}")
    return "points as the file says"


def _motor(rig: Rig, motor: Motor) -> str:
    end = "front " if motor.x_m > 0 else "rear " if motor.x_m < 0 else ""
    wheel = f"the {end}{'left' if motor.y_m > 0 else 'right'} wheel"
    rig.request(f"Watch {wheel}.", lambda bench: bench.mark())
    rig.wait_for_switch()
    least = _TURNING_SHARE * rig.robot.drive.top_wheel_rad_s / math.tau
    counted = {m: rate for m, rate in rig.spin(motor, _THROTTLE).items() if abs(rate) > least}
    question = f"Did {wheel} turn forward, backward or not at all? [f/b/n]"
    answer = rig.request(question, lambda b: "bnf"[b.wheel_direction(motor) + 1]).strip().lower()
    if answer.startswith("b"):
        raise Trouble(f"set `reversed: {str(not motor.reversed).lower()}` for port {motor.port}")
    if not answer.startswith("f"):
        raise Trouble(f"check the motors' battery, and that {wheel} is wired to M{motor.port}")
    if rig.robot.drive.kind == LINK and (counted.keys() != {motor} or counted[motor] < 0):
        cure = f"the sketch's count {motor.port} must rise when its speed {motor.port} is positive"
        raise Trouble(f"its encoder is silent, swapped or counts backward: {cure}")
    for other in counted.keys() - {motor}:
        raise Trouble(f"its encoder is on {other.name}'s pins, {list(other.encoder_pins)}")
    if motor.encoder_pins and motor not in counted:
        raise Trouble(f"its encoder is silent: check 3.3 V and pins {list(motor.encoder_pins)}")
    if counted.get(motor, 0) < 0:
        raise Trouble(f"its encoder counts backward: set {list(motor.encoder_pins[::-1])}")
    return "turns forward" + (", and its encoder agrees" if counted else "")
