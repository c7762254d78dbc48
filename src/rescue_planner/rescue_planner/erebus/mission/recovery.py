"""Noticing that the robot is stuck, and ever stronger ways of getting free."""

import math
from collections import deque

import numpy as np

from rescue_core.geometry import Floats, Pose, lengths, unit_vector, wrap_angle
from rescue_planner.erebus.pilot import Pilot
from rescue_planner.erebus.situation import Command, Script

WINDOW_S = 0.6
LEAST_ASKED_M, LEAST_ASKED_RAD = 0.015, 0.4
STALLED_SHARE = 0.25  # of the motion that was asked for
LINGER_M, LINGER_S = 0.08, 30.0  # this long in one place without scoring is a loop
SAME_PLACE_M = 0.08
BACK_OFF_M = 0.02
TOUCHING_M = 0.004
TRIES_BEFORE_HELP = 5
SETTLE_S = 0.9  # the pose and the maps need a moment after a relocation
HOLE_REACH_M = 0.04
_FALLING_S = 3.0  # a robot that has not driven for so long did not fall
_FIRM_M = 0.02  # from a tile's centre; a robot that falls never gets so far


class Recovery:
    def __init__(self, pilot: Pilot) -> None:
        self._pilot = pilot
        self._recent: deque[tuple[float, Pose, Command]] = deque()
        self._stalls_m: list[Floats] = []
        self._asked_for_help = False
        self._last_pose = pilot.now.pose
        self._driven_at_s = pilot.now.time_s
        self._note_progress()

    def is_stuck(self) -> bool:
        """Call once a tick."""
        now, command = self._pilot.now, self._pilot.last_command
        if command.speed_m_s or command.turn_rad_s:
            self._driven_at_s = now.time_s
        if now.pose.distance_to(self._last_pose.position_m) < HOLE_REACH_M:
            self._last_pose = now.pose  # not a jump, whose notice may come a tick late
        if now.pose.distance_to(self._anchor_m) > LINGER_M or now.score > self._anchor_score:
            self._note_progress()
        self._recent.append((now.time_s, now.pose, command))
        if now.time_s - self._recent[0][0] < WINDOW_S:
            return False
        then_s, then, _ = self._recent.popleft()
        tick_s = (now.time_s - then_s) / len(self._recent)
        asked_m = abs(sum(command.speed_m_s for *_, command in self._recent)) * tick_s
        asked_rad = abs(sum(command.turn_rad_s for *_, command in self._recent)) * tick_s
        moved_m = now.pose.distance_to(then.position_m)
        turned_rad = abs(wrap_angle(now.pose.yaw_rad - then.yaw_rad))
        blocked = asked_m > LEAST_ASKED_M and moved_m < STALLED_SHARE * asked_m
        wedged = asked_rad > LEAST_ASKED_RAD and turned_rad < STALLED_SHARE * asked_rad
        return blocked or (wedged and moved_m < TOUCHING_M) or self._is_lingering()

    def get_free(self) -> Script[None]:
        """Back off and try again; then avoid the place; then wriggle; then ask the referee."""
        pilot, pose = self._pilot, self._pilot.now.pose
        self._recent.clear()
        self._stalls_m.append(pose.position_m)
        tries = int(np.sum(lengths(np.array(self._stalls_m) - pose.position_m) < SAME_PLACE_M))
        if tries >= TRIES_BEFORE_HELP or self._is_lingering():
            self._mark_bump(pose)
            yield from self.ask_for_help()
            return
        wall_gaps_m = lengths(pilot.now.maps.walls.points_m - pose.position_m) - pilot.radius_m
        if tries > 1 or not np.any(wall_gaps_m < TOUCHING_M):
            self._mark_bump(pose)
        yield from pilot.creep(-BACK_OFF_M)
        if tries > 2:
            end_s = pilot.now.time_s + WINDOW_S
            while pilot.now.time_s < end_s:
                yield Command(-BACK_OFF_M / WINDOW_S, (-1) ** tries * math.pi / 2)
        self._recent.clear()

    def ask_for_help(self) -> Script[None]:
        self._asked_for_help = True
        self._note_progress()
        yield Command(lack_of_progress=True)
        yield from self._pilot.wait(SETTLE_S)

    def after_relocation(self) -> Script[None]:
        """The robot may have fallen into a hole that no sensor had named.

        But it is also moved if it asks, if it stands for too long, or if a person decides so.
        """
        pilot, memory = self._pilot, self._pilot.memory
        if not self._asked_for_help and pilot.now.time_s - self._driven_at_s < _FALLING_S:
            tile = memory.tile_at(self._last_pose.to_map(np.array([HOLE_REACH_M / 2, 0.0])))
            has_borne_us = abs(memory.track_m - memory.centre_of(tile)).max(axis=1).min() < _FIRM_M
            if not has_borne_us and tile != (0, 0):
                memory.fallen_into.add(tile)
        self._asked_for_help = False
        self._stalls_m.clear()
        yield from pilot.wait(SETTLE_S)
        self._recent.clear()
        self._last_pose = pilot.now.pose
        self._note_progress()

    def _mark_bump(self, pose: Pose) -> None:
        nose_m = unit_vector(pose.yaw_rad) * (self._pilot.radius_m + TOUCHING_M / 2)
        self._pilot.memory.bumps_m.append(pose.position_m + nose_m)

    def _note_progress(self) -> None:
        now = self._pilot.now
        self._anchor_m = now.pose.position_m
        self._anchor_s, self._anchor_score = now.time_s, now.score

    def _is_lingering(self) -> bool:
        return self._pilot.now.time_s - self._anchor_s > LINGER_S
