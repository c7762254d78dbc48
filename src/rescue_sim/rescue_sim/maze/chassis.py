"""The robot file as a MuJoCo model: a hull, rubber wheels, and geared DC motors."""

from collections.abc import Sequence

from rescue_core.maze.robot import MazeRobot, Motor

TIMESTEP_S = 0.004
FRICTION_SHARE = 0.1  # of the stall torque: a lower duty does not turn the gearbox

_STALL_W = 7.4  # stall torque times free speed: Pololu's 195:1 motor has 0.98 N m and 72 rpm
_SPIN_UP_S = 0.04
_WHEEL_KG = 0.03
_WALL_FRICTION = 0.3
_SKID_RADIUS_M = 0.015
_SKID_PRELOAD = 0.22  # of the weight: enough to keep the robot from tipping on a ramp
_GRAVITY_M_S2 = 9.81


def robot_mjcf(
    robot: MazeRobot,
    grip: float,
    radii_m: Sequence[float],
    off_centre_m: Sequence[float],
    friction_shares: Sequence[float] | None = None,
) -> str:
    """Return the model. Its joints, like its controls, begin with the motors in their order."""
    body, drive = robot.body, robot.drive
    stall_nm = _STALL_W / drive.top_wheel_rad_s
    damping = stall_nm * (1 - FRICTION_SHARE) / drive.top_wheel_rad_s
    wheels, motors, extras, belts = [], [], [], []
    for index, (motor, radius_m) in enumerate(zip(drive.motors, radii_m, strict=True)):
        friction = friction_shares[index] if friction_shares else FRICTION_SHARE
        gearbox = f'damping="{stall_nm * (1 - friction) / drive.top_wheel_rad_s}"'
        gearbox += f' frictionloss="{stall_nm * friction}"'
        wheels.append(_wheel(robot, f"motor{index}", motor.x_m, motor.y_m, radius_m, gearbox))
        motors.append(f'<motor joint="motor{index}" gear="{stall_nm}"/>')
        if motor.x_m and _alone_on_its_side(robot, motor):
            extras.append(_wheel(robot, f"belt{index}", -motor.x_m, motor.y_m, radius_m))
            belts.append(f'<joint joint1="belt{index}" joint2="motor{index}"/>')
    if not any(motor.x_m for motor in drive.motors):
        extras += [_skid(robot, end) for end in (-1, 1)]
    axle_m = drive.wheel_radius_m
    belly_m = max(max(abs(motor.x_m) for motor in drive.motors), axle_m / 2)
    inertia = body.mass_kg * body.length_m**2 / 12
    return f"""
    <mujoco>
      <option timestep="{TIMESTEP_S}" integrator="implicitfast" cone="elliptic"/>
      <size memory="1M"/>
      <default>
        <geom solref="{3 * TIMESTEP_S} 1"/>
        <default class="robot">
          <geom contype="0" priority="1" friction="{_WALL_FRICTION} 0 0" mass="{_WHEEL_KG}"/>
          <default class="idler">
            <joint axis="0 1 0" armature="{damping * _SPIN_UP_S / 10}"/>
            <geom type="ellipsoid" friction="{grip} 0 0"/>
            <default class="driven">
              <joint armature="{damping * _SPIN_UP_S}" solimpfriction="0.99 0.999 0.001"/>
            </default>
          </default>
        </default>
      </default>
      <worldbody>
        <body childclass="robot">
          <freejoint/>
          <inertial mass="{body.mass_kg}" diaginertia="{inertia} {inertia} {1.7 * inertia}"
                    pos="{off_centre_m[0]} {off_centre_m[1]} {_mass_height_m(robot)}"/>
          <!-- Below the axles only the wheels reach the ends, or no step could be climbed. -->
          {_slab(body.length_m / 2, body.width_m / 2, axle_m, body.height_m)}
          {_slab(belly_m, drive.track_m / 2 - drive.wheel_width_m, body.clearance_m, body.height_m)}
          {"".join(wheels + extras)}
        </body>
      </worldbody>
      <equality>{"".join(belts)}</equality>
      <actuator>{"".join(motors)}</actuator>
    </mujoco>"""


def _alone_on_its_side(robot: MazeRobot, motor: Motor) -> bool:
    return sum(other.y_m * motor.y_m > 0 for other in robot.drive.motors) == 1


def _mass_height_m(robot: MazeRobot) -> float:
    """Motors and battery lie low. A robot on one axle has to carry them lower still."""
    one_axle = not any(motor.x_m for motor in robot.drive.motors)
    return robot.body.height_m * (0.2 if one_axle else 0.33)


def _slab(half_length_m: float, half_width_m: float, bottom_m: float, top_m: float) -> str:
    halves_m = (max(half, 1e-3) for half in (half_length_m, half_width_m, (top_m - bottom_m) / 2))
    size = " ".join(map(str, halves_m))
    return f'<geom type="box" size="{size}" pos="0 0 {(top_m + bottom_m) / 2}"/>'


def _wheel(
    robot: MazeRobot, name: str, x_m: float, y_m: float, radius_m: float, gearbox: str = ""
) -> str:
    kind = "driven" if gearbox else "idler"
    return f"""
    <body pos="{x_m} {y_m} {robot.drive.wheel_radius_m}" childclass="{kind}">
      <joint name="{name}" {gearbox}/>
      <geom size="{radius_m} {robot.drive.wheel_width_m / 2} {radius_m}"/>
    </body>"""


def _skid(robot: MazeRobot, end: int) -> str:
    """A ball on a soft spring, pressed against its stop at floor level."""
    preload_n = _SKID_PRELOAD * robot.body.mass_kg * _GRAVITY_M_S2
    return f"""
    <body pos="{end * (robot.body.length_m / 2 - _SKID_RADIUS_M)} 0 {_SKID_RADIUS_M}">
      <joint type="slide" axis="0 0 1" range="0 0.05" damping="5" armature="0.1"
             stiffness="{preload_n}" springref="-1"/>
      <geom type="sphere" size="{_SKID_RADIUS_M}" condim="1"/>
    </body>"""
