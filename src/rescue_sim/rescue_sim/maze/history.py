"""The robot's recent past, from which sensors take their late readings."""

from collections import deque
from typing import NamedTuple

from ..engine.pose import Array, Pose

LONGEST_DELAY_S = 0.5
_JUMP_M = 0.5  # only the captain moves the robot so far between two moments


class Moment(NamedTuple):
    """All that the sensors need to know about one instant."""

    time_s: float
    pose: Pose
    velocity_m_s: Array
    spin_rad_s: Array
    acceleration_m_s2: Array


class History:
    def __init__(self, first: Moment) -> None:
        self._moments = deque([first])
        self._answers: dict[float, Moment] = {}

    def add(self, moment: Moment) -> None:
        self._moments.append(moment)
        self._answers.clear()
        while self._moments[1].time_s < moment.time_s - LONGEST_DELAY_S:
            self._moments.popleft()

    def ago(self, delay_s: float) -> Moment:
        """Return an earlier moment, by linear interpolation between the two around it."""
        if delay_s not in self._answers:
            self._answers[delay_s] = self._at(self._moments[-1].time_s - delay_s)
        return self._answers[delay_s]

    def _at(self, time_s: float) -> Moment:
        after = self._moments[-1]
        for before in reversed(self._moments):
            if before.time_s <= time_s + 1e-9:
                return before if before is after else _between(before, after, time_s)
            after = before
        return after


def _between(before: Moment, after: Moment, time_s: float) -> Moment:
    step_m = after.pose.position_m - before.pose.position_m
    if before.pose is after.pose or step_m.dot(step_m) > _JUMP_M**2:
        return before._replace(time_s=time_s)  # sensors know a robot at rest by its same pose
    share = (time_s - before.time_s) / (after.time_s - before.time_s)

    def blend(first: Array, second: Array) -> Array:
        return first + share * (second - first)

    rotation = blend(before.pose.rotation, after.pose.rotation)
    rotation = 1.5 * rotation - 0.5 * rotation.dot(rotation.T).dot(rotation)  # orthonormal again
    return Moment(
        time_s,
        Pose(before.pose.position_m + share * step_m, rotation),
        blend(before.velocity_m_s, after.velocity_m_s),
        blend(before.spin_rad_s, after.spin_rad_s),
        after.acceleration_m_s2,  # it is the mean between the two already
    )
