"""Which robots this stack can drive."""

from pathlib import Path

from rescue_core.errors import InputError
from rescue_core.robot_design import BODY_TOP_M, PartKind, RobotDesign

_NEEDED = {
    PartKind.LIDAR: "a lidar, to map the walls",
    PartKind.GPS: "a GPS, as reports are in world coordinates",
    PartKind.INERTIAL_UNIT: "an inertial unit, for its heading",
    PartKind.CAMERA: "a camera, to read tokens",
}
_ALIGNED = 0.99  # cosine: within about 8 degrees
_LOWEST_LIDAR_M = BODY_TOP_M + 0.004  # its lowest layer must clear the body's rim
_OFF_AXLE_M = 0.002


def check_drivable(design: RobotDesign, path: Path | str) -> None:
    """Raise `InputError`, naming all that the robot lacks."""
    lacks = [need for kind, need in _NEEDED.items() if not design.of_kind(kind)]
    if not _has_two_wheel_drive(design):
        lacks.append("exactly two wheels, left and right of its centre")
    for lidar in design.of_kind(PartKind.LIDAR):
        if abs(lidar.rotation[2, 2]) < _ALIGNED or lidar.position_m[2] < _LOWEST_LIDAR_M:
            lacks.append("its lidar level and above the body (y = 370)")
    if lacks:
        raise InputError(f"{path}: this robot cannot be driven. It needs {'; '.join(lacks)}")


def _has_two_wheel_drive(design: RobotDesign) -> bool:
    wheels = design.of_kind(PartKind.WHEEL)
    return (
        len(wheels) == 2
        and wheels[0].position_m[1] * wheels[1].position_m[1] < 0
        and all(abs(w.axle[1]) > _ALIGNED and abs(w.position_m[0]) < _OFF_AXLE_M for w in wheels)
    )
