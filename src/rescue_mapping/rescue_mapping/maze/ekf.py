"""An extended Kalman filter (EKF) finds the robot's pose, the tiles' size and the robot's faults.

The state holds the pose, the tiles' pitch, the walls' thickness, the wheels' scale and slip on
slopes and steps, the ranges' age and offsets, and the point about which the robot really turns. It
counts the position in tiles, so that a better pitch never moves the robot onto another tile. The
covariance says how unsure the state is. A Jacobian says how much a result changes when each number
in the state changes a little.
1. Predict (`move`): encoders and gyro move the state, and the covariance grows.
2. Update (`see_walls`, `see_wall_end`): walls fix the pose across a passage, and their ends fix it
   along one. The innovation is a reading less its expected value. The Kalman gain says how far the
   innovation moves the state. The covariance shrinks. Facing walls give a passage's width, and
   the drive from one wall or wall's end to the next gives the pitch. The rest is wall.
Unlike the textbook's filter, ours refuses a reading that is far off, grows less sure when that
keeps happening, and is moved directly when the robot hits a wall's end (`feel_wall_end`).
Read more in Thrun, Burgard and Fox, "Probabilistic Robotics", chapters 3 and 7.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rescue_core.geometry import Floats, Pose, unit_vector, wrap_angle
from rescue_core.maze.state import LEVEL_TILT_RAD
from rescue_core.maze.tiles import USUAL_LATTICE, Lattice, Side
from rescue_mapping.maze.beams import Beam
from rescue_mapping.maze.odometry import Motion

X, Y, YAW, SCALE, SLOPE_SLIP, STEP_SLIP, PIVOT_AHEAD, PIVOT_LEFT, TILE, WALL, _LAG = range(11)
OFFSETS = _LAG + 1
_SIZES = slice(TILE, _LAG)

# Standard deviations at the start.
PLACED_M, PLACED_RAD = 0.012, 0.06
SCALE_SPREAD = 0.02
USUAL_SLOPE_SLIP, SLOPE_SLIP_SPREAD = 0.1, 0.20  # a share of the distance, for each radian of pitch
_USUAL_STEP_SLIP, _STEP_SLIP_SPREAD = 0.22, 0.12  # a share of the distance, while climbing steps
PIVOT_SPREAD_M = 0.02  # on skidding wheels, the robot can turn about a point 3 cm from its centre
OFFSET_SPREAD_M, _SHARED_OFFSET_SPREAD_M = 0.006, 0.01  # sensors of one make err alike
_LAG_SPREAD_S = 0.025

# Standard deviations gained over one metre, or over one radian of turning.
SLIP_M, TILTED_SLIP_M = 0.015, 0.04
STEP_SLIP_M = 0.03  # by change of pitch: wheels spin while they climb a step
SIDE_SLIP_M = 0.008
TURN_SLIP_M, SKID_SLIP_M = 0.008, 0.035
GYRO_DRIFT_RAD, GYRO_TURN_RAD, WHEEL_TURN_RAD = 0.006, 0.008, 0.15
OFFSET_DRIFT_M = 0.0002

RANGE_NOISE_M, RANGE_NOISE_SHARE = 0.004, 0.04  # with the error of the wall's own position
SLANT_NOISE_SHARE = 0.2  # for each radian
RANGE_AGE_S = 0.03
WALL_END_NOISE_M = 0.012
_RAMP_END_NOISE_M, _RAMP_SLIDE_M = 0.015, 0.05
NEAR_M, FAR_M = 0.025, 0.09  # excess range: within one is wall, over the other is none
SHARP_END_M = 0.055  # the change from one to the other takes no more travel than this
STEADY_RAD_S = 0.8
SNAG_DEPTH_M = 0.012  # how far the body usually overlaps a wall's end that it meets

GATE = 3.0  # in standard deviations
REFUSALS_TO_BELIEVE = 6
BIAS_READINGS, MOST_BIAS = 20, 1.2
SURPRISE_M = 0.03


class LatticeBelief(NamedTuple):
    """The tiles' size, and the standard deviation of each of its numbers."""

    mean: Lattice
    spread: Lattice

    def fixed(self, tile_m: float, wall_m: float) -> "LatticeBelief":
        """Take each size that is not 0 as exact."""
        mean = Lattice(tile_m or self.mean.tile_m, wall_m or self.mean.wall_m)
        spread = Lattice(self.spread.tile_m * (not tile_m), self.spread.wall_m * (not wall_m))
        return LatticeBelief(mean, spread)


UNMEASURED = LatticeBelief(USUAL_LATTICE, Lattice(0.025, 0.006))


class ExtendedKalmanFilter:
    def __init__(self, sensors: int, belief: LatticeBelief = UNMEASURED) -> None:
        self._mean = np.zeros(OFFSETS + sensors)
        self._mean[SCALE:PIVOT_AHEAD] = 1.0, USUAL_SLOPE_SLIP, _USUAL_STEP_SLIP
        self._mean[_SIZES] = belief.mean
        spreads = [*self._placed_spreads(), SCALE_SPREAD, SLOPE_SLIP_SPREAD, _STEP_SLIP_SPREAD]
        spreads += [PIVOT_SPREAD_M] * 2 + [*belief.spread, _LAG_SPREAD_S]
        spreads += [OFFSET_SPREAD_M] * sensors
        self._covariance = np.diag(np.square(spreads))
        self._covariance[OFFSETS:, OFFSETS:] += _SHARED_OFFSET_SPREAD_M**2
        self._refusals = [0] * sensors
        self._biases = [0.0] * sensors  # each one's recent mean error, in standard deviations
        self._last_sure: dict[int, tuple[bool, Side, float]] = {}

    @property
    def pose(self) -> Pose:
        (x, y, yaw_rad), tile_m = self._mean[:SCALE].tolist(), self.lattice.tile_m
        return Pose(x * tile_m, y * tile_m, wrap_angle(yaw_rad))

    @property
    def lattice(self) -> Lattice:
        return Lattice(*self._mean[_SIZES].tolist())

    @property
    def belief(self) -> LatticeBelief:
        spreads_m = np.sqrt(self._covariance.diagonal()[_SIZES])
        return LatticeBelief(self.lattice, Lattice(*spreads_m.tolist()))

    @property
    def offsets_m(self) -> list[float]:
        """How much too long each sensor reads."""
        return self._mean[OFFSETS:].tolist()

    @property
    def lag_s(self) -> float:
        """How much older the ranges are than their drivers and the robot's file say."""
        return float(self._mean[_LAG])

    def spread_m(self, side: Side) -> float:
        axis = _axis(side)
        return math.sqrt(self._covariance[axis, axis]) * float(self._mean[TILE])

    def place(self, pose: Pose) -> None:
        """Start again from a pose, keeping what has been learnt of the robot."""
        self._mean[:SCALE] = *(pose.position_m / self._mean[TILE]), pose.yaw_rad
        self._covariance[:SCALE] = self._covariance[:, :SCALE] = 0.0
        self._covariance[:SCALE, :SCALE] = np.diag(np.square(self._placed_spreads()))
        self._last_sure.clear()

    def move(self, motion: Motion) -> float:
        """Predict the state, and return the distance driven, without the wheels' slip."""
        mean, tile_m = self._mean, self.lattice.tile_m
        yaw_rad = mean[YAW] + motion.turn_rad / 2
        cos, sin = math.cos(yaw_rad), math.sin(yaw_rad)
        shares = np.array([1.0, motion.pitch_rad, -float(motion.is_climbing_steps)])
        step_m = motion.forward_m * float(shares @ mean[SCALE:PIVOT_AHEAD])
        jacobian = np.eye(len(mean))  # of the motion: the textbook's G
        jacobian[:YAW, PIVOT_AHEAD] = motion.turn_rad * sin, -motion.turn_rad * cos
        jacobian[:YAW, PIVOT_LEFT] = motion.turn_rad * cos, motion.turn_rad * sin
        jacobian[:YAW, YAW] = -step_m * sin, step_m * cos
        jacobian[:YAW, SCALE:PIVOT_AHEAD] = np.outer((cos, sin), motion.forward_m * shares)
        jacobian[:YAW, YAW:TILE] /= tile_m
        step = jacobian[:YAW, SCALE:TILE] @ mean[SCALE:TILE]  # in tiles
        jacobian[:YAW, TILE] = -step / tile_m
        mean[:YAW] += step
        mean[YAW] += motion.turn_rad

        moved_m, turned_rad = abs(step_m), abs(motion.turn_rad)
        slip_m = TILTED_SLIP_M if motion.tilt_rad > LEVEL_TILT_RAD else SLIP_M
        along = slip_m**2 * moved_m + STEP_SLIP_M**2 * motion.jolt_rad * (moved_m > 0)
        anywhere = SIDE_SLIP_M**2 * moved_m + TURN_SLIP_M**2 * turned_rad
        anywhere += SKID_SLIP_M**2 * motion.skid_rad
        if motion.has_gyro:
            yaw = GYRO_DRIFT_RAD**2 * moved_m + GYRO_TURN_RAD**2 * turned_rad
        else:
            yaw = WHEEL_TURN_RAD**2 * (moved_m + turned_rad)
        noise = np.full(len(mean), OFFSET_DRIFT_M**2 * moved_m)
        noise[:YAW] = [(anywhere + along * part**2) / tile_m**2 for part in (cos, sin)]
        noise[YAW], noise[TILE:OFFSETS] = yaw, 0.0
        self._covariance = jacobian @ self._covariance @ jacobian.T + np.diag(noise)
        return step_m

    def see_walls(self, beams: Sequence[Beam], motion: Motion) -> None:
        """Correct the pose by beams that fall wholly on walls."""
        before = self._mean.copy()
        agreed_axes, refused = set(), []
        for beam in beams:
            jacobian = np.zeros(len(before))  # of the reading: the textbook's H
            jacobian[:YAW] = [-step * before[TILE] for step in beam.side.step]
            jacobian[TILE] = 0.5 + beam.side.along(*beam.cell) - beam.side.along(*before[:YAW])
            jacobian[WALL] = -0.5
            jacobian[YAW], jacobian[OFFSETS + beam.sensor] = -beam.lever_m, 1.0
            jacobian[_LAG] = motion.speed_m_s * beam.side.along(*unit_vector(before[YAW]))
            closing_m_s = abs(motion.turn_rad_s * beam.lever_m)
            closing_m_s += 0.0 if beam.is_sideways else abs(motion.speed_m_s)
            share = RANGE_NOISE_SHARE + SLANT_NOISE_SHARE * abs(beam.slant_rad)
            noise_m = RANGE_NOISE_M + share * beam.wall_m + RANGE_AGE_S * closing_m_s
            innovation_m = beam.excess_m - float(jacobian @ (self._mean - before))
            is_steady = beam.is_square and abs(motion.turn_rad_s) < STEADY_RAD_S
            if self._update(jacobian, innovation_m, noise_m, is_steady):
                agreed_axes.add(_axis(beam.side))
                self._refusals[beam.sensor] = 0
                if is_steady:
                    self._watch_bias(beam.sensor, innovation_m / noise_m)
            else:
                refused.append(beam)
        for beam in refused:
            if beam.is_square:
                self._doubt(beam, is_alone=_axis(beam.side) in agreed_axes)

    def see_wall_end(self, beam: Beam) -> None:
        """When a sideways beam slips off a wall, or onto one, it is passing a tile's corner."""
        is_wall, way = abs(beam.excess_m) < NEAR_M, beam.side.left
        if not is_wall and beam.excess_m < FAR_M:
            return
        tile_m, wall_m = self.lattice
        spot = way.along(*beam.cell) + beam.across_m / tile_m  # in tiles
        last = self._last_sure.get(beam.sensor)
        self._last_sure[beam.sensor] = is_wall, way, spot
        if last is None or last[:2] != (not is_wall, way):
            return
        on_wall, off_wall = (spot, last[2]) if is_wall else (last[2], spot)
        if abs(off_wall - on_wall) * tile_m > SHARP_END_M:
            return
        overhang_m = math.copysign(wall_m / 2, off_wall - on_wall)
        innovation_m = math.remainder((0.5 - on_wall) * tile_m + overhang_m, tile_m)
        jacobian = np.zeros(len(self._mean))
        jacobian[:YAW] = np.multiply(way.step, tile_m)
        if abs(innovation_m) < tile_m / 3:
            self._update(jacobian, innovation_m, WALL_END_NOISE_M, steady=True)

    def feel_wall_end(self, side: Side, width_m: float) -> None:
        """A corner has met the end of a wall, so the robot is off its line towards that side."""
        lattice = self.lattice
        aside_m = math.remainder(side.along(*self._mean[:YAW]), 1.0) * lattice.tile_m
        error_m = lattice.face_m - width_m / 2 + SNAG_DEPTH_M - aside_m
        spread_m = self.spread_m(side)  # if it cannot be so far off, a bump has caught it
        if spread_m > SNAG_DEPTH_M and 0 < error_m < GATE * spread_m + SNAG_DEPTH_M:
            self._mean[:YAW] += np.multiply(side.step, error_m / lattice.tile_m)

    def feel_ramp_end(self, ramp_rad: float, step_m: float) -> None:
        """The robot's centre crossed a tile's edge during its latest step."""
        tile_m, facing = self.lattice.tile_m, Side.nearest(self.pose.yaw_rad)
        to_edge_m = (0.5 - facing.along(*self._mean[:YAW])) * tile_m + step_m / 2
        slid_m = math.copysign(_RAMP_SLIDE_M, ramp_rad)  # wheels only slip downhill
        innovation_m = math.remainder(to_edge_m - slid_m, tile_m) + slid_m
        jacobian = np.zeros(len(self._mean))
        jacobian[:YAW] = np.multiply(facing.step, tile_m)
        if not self._update(jacobian, innovation_m, _RAMP_END_NOISE_M, steady=True):
            self.shift(facing, innovation_m)

    def shift(self, side: Side, distance_m: float) -> None:
        """The wheels have slipped further than the filter can explain."""
        axis, tile_m = _axis(side), self.lattice.tile_m
        self._mean[:YAW] += np.multiply(side.step, distance_m / tile_m)
        self._covariance[axis] = self._covariance[:, axis] = 0.0
        self._covariance[axis, axis] = (PLACED_M / tile_m) ** 2
        self._last_sure.clear()

    def _placed_spreads(self) -> list[float]:
        return [PLACED_M / self.lattice.tile_m] * 2 + [PLACED_RAD]

    def _update(self, jacobian: Floats, innovation_m: float, noise_m: float, steady: bool) -> bool:
        """In a turn a beam may be on a wall's end, so it may correct only position and pivot."""
        shared = self._covariance @ jacobian
        variance = jacobian @ shared + noise_m**2
        if innovation_m**2 > GATE**2 * variance:
            return False
        gain = shared / variance
        if not steady:
            gain[YAW:PIVOT_AHEAD] = gain[TILE:] = 0.0
        self._mean += gain * innovation_m
        cross = gain[:, None] * (shared - variance * gain / 2)  # right for any gain
        self._covariance -= cross + cross.T
        return True

    def _watch_bias(self, sensor: int, error: float) -> None:
        """The sensor that errs most, and always the same way, must learn its offset afresh."""
        biases = self._biases
        biases[sensor] += (error - biases[sensor]) / BIAS_READINGS
        if abs(biases[sensor]) >= max(MOST_BIAS, *map(abs, biases)):
            biases[:] = [0.0] * len(biases)
            self._covariance[OFFSETS + sensor, OFFSETS + sensor] += (SURPRISE_M / 2) ** 2

    def _doubt(self, beam: Beam, is_alone: bool) -> None:
        """A sensor that keeps disagreeing is wrong if the others agree. Otherwise the pose is."""
        self._refusals[beam.sensor] += 1
        if self._refusals[beam.sensor] >= REFUSALS_TO_BELIEVE:
            self._refusals[beam.sensor] = 0
            suspect = OFFSETS + beam.sensor if is_alone else _axis(beam.side)
            surprise = SURPRISE_M if is_alone else SURPRISE_M / self.lattice.tile_m
            self._covariance[suspect, suspect] += surprise**2


def _axis(side: Side) -> int:
    return X if side in (Side.EAST, Side.WEST) else Y
