"""The measurements made at home. Each returns the changes for the robot file."""

import math
import statistics
from contextlib import suppress
from operator import methodcaller

import numpy as np

from rescue_bringup.workshop import motion
from rescue_bringup.workshop.floors import FloorCalibration
from rescue_bringup.workshop.rig import Rig, Trouble
from rescue_bringup.workshop.robot_file import Changes, Key, RobotFile
from rescue_core.maze.ages import TICK_S
from rescue_core.maze.robot import LINK
from rescue_core.maze.rules import TILE_M
from rescue_drivers.maze import parts

WHEEL_RUN_M = 2 * TILE_M

_OPPOSITE_SIDES = {0: "back", 90: "right side", 180: "front", 270: "left side"}  # by yaw
_MOST_SLANT_DEG = 10
_TOF_LISTEN_S = 3.0
_MOST_TOF_OFFSET_M = 0.06
_MOST_RADIUS_CHANGE = 0.2
_MOST_MOTOR_SPREAD = 0.3
_PICTURES = 10
_USABLE_LEVELS = (60, 245)
_S_PER_MINUTE, _MM_PER_M = 60, 1000


def floors(rig: Rig, file: RobotFile) -> Changes:
    """The routine of the field, with its prompts on the screen. It saves as it goes."""
    board, sensor = rig.hardware.board, parts.floor_sensor(rig.hardware)
    routine = FloorCalibration(file, board.now_s(), rig.say)
    served = 0
    try:
        while not routine.is_over:
            if rig.bench and served < routine.asked:
                served = routine.asked
                rig.bench.stand_on(routine.left[0])
                rig.bench.flick_switch()
            rig.sleep(TICK_S)
            routine.update(board.now_s(), rig.hardware.switch.says_run, sensor.light())
            rig.led.value = routine.led
    finally:
        rig.led.off()
    if not any(vars(routine.floors).values()):
        raise Trouble("no floor was measured against white")
    return {
        ("floors", name): list(shares) for name, shares in vars(routine.floors).items() if shares
    }


def tofs(rig: Rig, passage_m: float) -> Changes:
    """With the robot pushed against one wall of a passage, the way to the other is known."""
    robot, changes = rig.robot, dict[Key, float]()
    for yaw_deg, side in _OPPOSITE_SIDES.items():
        facing = {
            index: tof
            for index, tof in enumerate(robot.tofs)
            if abs(math.remainder(tof.yaw_deg - yaw_deg, 360)) <= _MOST_SLANT_DEG
        }
        if not facing:
            continue
        words = f"Push the robot's {side} flat against one wall of the passage."
        rig.request(words, methodcaller("push_in_passage", yaw_deg))
        ranges_m = rig.ranges_m(_TOF_LISTEN_S)
        cos, sin = math.cos(math.radians(yaw_deg)), math.sin(math.radians(yaw_deg))
        half_m = (abs(cos) * robot.body.length_m + abs(sin) * robot.body.width_m) / 2
        for index, tof in facing.items():
            gap_m = passage_m - half_m - (tof.x_m * cos + tof.y_m * sin)
            true_m = gap_m / math.cos(math.radians(tof.yaw_deg - yaw_deg))
            offset_m = tof.offset_m + ranges_m[tof.name] - true_m  # the driver took off the old one
            if not abs(offset_m) <= _MOST_TOF_OFFSET_M:
                read_m = ranges_m[tof.name]
                reads = f"{read_m * _MM_PER_M:.0f} mm" if math.isfinite(read_m) else "nothing"
                raise Trouble(
                    f"{tof.name} reads {reads} where the wall is {true_m * _MM_PER_M:.0f} mm away: "
                    "check its position in the file, and run `rescue doctor --wiring`"
                )
            changes["tofs", index, "offset_m"] = round(offset_m, 3)
    return changes


def motors(rig: Rig) -> Changes:
    """Run each motor flat out, for the top speed and for the trims that make them alike."""
    words = "Put the robot on a box, with its wheels in the air and its battery full."
    rig.request(words, lambda bench: bench.put_on_box())
    rig.wait_for_switch()
    drive = rig.robot.drive
    with_encoders = {i: m for i, m in enumerate(drive.motors) if m in drive.measured}
    rpms = {i: rig.spin(m, 1.0)[m] * _S_PER_MINUTE for i, m in with_encoders.items()}
    for index, rpm in rpms.items():
        if rpm <= max(0, (1 - _MOST_MOTOR_SPREAD) * max(rpms.values())):
            name = with_encoders[index].name
            raise Trouble(f"{name} makes only {rpm:.0f} rpm: run `rescue doctor --wiring`")
    if drive.kind == LINK:  # the sketch holds each wheel at its speed, and knows of no trims
        return {("drive", "top_rpm"): round(min(rpms.values()), 1)}
    top_rpm = statistics.mean(rpms.values())
    changes: dict[Key, float] = {("drive", "top_rpm"): round(top_rpm, 1)}
    return changes | {("drive", "motors", i, "trim"): round(top_rpm / rpms[i], 3) for i in rpms}


def wheels(rig: Rig) -> Changes:
    """Set what the encoders counted against a tape measure."""
    words = f"Mark where the robot stands, with {WHEEL_RUN_M + TILE_M:.1f} m free ahead of it."
    rig.request(words, lambda bench: bench.stand_on("white"))
    counted_m = motion.drive(rig, WHEEL_RUN_M).distance_m
    drive = rig.robot.drive
    ratio = _ask_length_m(rig, "How far did it go, in mm?") / counted_m
    if abs(ratio - 1) > _MOST_RADIUS_CHANGE:
        raise Trouble(
            f"the encoders counted {counted_m * _MM_PER_M:.0f} mm, which no tyre explains; if your "
            f"figure is right, pulses_per_turn is about {drive.pulses_per_turn / ratio:.0f}"
        )
    return {("drive", "wheel_radius_m"): round(drive.wheel_radius_m * ratio, 5)}


def cameras(rig: Rig) -> Changes:
    """Find the gains that make a white wall white."""
    changes: dict[Key, float] = {}
    for index, mount in rig.cameras.items():
        words = f"Stand the robot with a bare white wall before {mount.name}."
        rig.request(words, methodcaller("face_bare_wall", mount.yaw_deg))
        pictures = np.array(list(rig.pictures(mount, _PICTURES)))
        rows, columns = (slice(size // 4, size * 3 // 4) for size in pictures.shape[1:3])
        levels = np.median(pictures[:, rows, columns].reshape(-1, 3), axis=0)
        if levels.min() < _USABLE_LEVELS[0] or levels.max() > _USABLE_LEVELS[1]:
            advice = "face a white wall, or change exposure_ms"
            raise Trouble(f"{mount.name} sees blue, green and red at {levels.tolist()}: {advice}")
        blue, green, red = levels.tolist()
        changes["cameras", index, "red_gain"] = round(mount.red_gain * green / red, 3)
        changes["cameras", index, "blue_gain"] = round(mount.blue_gain * green / blue, 3)
    return changes


def _ask_length_m(rig: Rig, question: str) -> float:
    while True:
        answer = rig.request(question, lambda bench: f"{bench.metres_from_mark() * _MM_PER_M:.0f}")
        answer = answer.lower().replace(",", ".").strip().removesuffix("mm")
        with suppress(ValueError):
            if 0 < float(answer) < math.inf:
                return float(answer) / _MM_PER_M
        rig.say("Type a number, such as 594.")
