"""The match from start to exit. Each state is a script; urgent things interrupt it."""

import math
from collections import Counter
from dataclasses import replace
from enum import Enum

from rescue_planner.erebus.battery import Battery
from rescue_planner.erebus.goals.floor import give_up_probing
from rescue_planner.erebus.goals.tokens import LookAtToken
from rescue_planner.erebus.memory import Tile
from rescue_planner.erebus.mission import reporting
from rescue_planner.erebus.mission.charging import ChargeWatch, recharge
from rescue_planner.erebus.mission.homing import LAST_MOMENT_S, Clock, drive_home
from rescue_planner.erebus.mission.point_of_return import dare_if_it_pays
from rescue_planner.erebus.mission.recovery import Recovery
from rescue_planner.erebus.pilot import Pilot
from rescue_planner.erebus.search.charging_stops import ChargePlan
from rescue_planner.erebus.situation import STOP, Command, Script, Situation
from rescue_planner.erebus.strategies.base import Strategy

SECOND_ROUNDS = 2  # how often places that stopped the robot are given another chance
HELP_TO_GET_HOME = 1  # lacks of progress worth asking for, to earn the exit bonus
_FRUITLESS_RECHARGES = 2


class State(Enum):
    EXPLORE = "explore"
    REPORT = "report"
    RECOVER = "recover"
    RECHARGE = "recharge"
    RETURN = "return"
    FINISH = "finish"


class Mission:
    def __init__(self, pilot: Pilot, strategy: Strategy) -> None:
        self.pilot = pilot
        self._strategy = strategy
        self._clock = Clock(pilot)
        self._charge_watch = ChargeWatch(pilot)
        self._recharges_at: Counter[tuple[float, int]] = Counter()  # by score and known tiles
        self._recovery = Recovery(pilot)
        self._lacks_of_progress = pilot.now.lacks_of_progress
        self._second_rounds = SECOND_ROUNDS
        self._help_to_get_home = HELP_TO_GET_HOME
        self._is_leaving = False
        self._left_with_tokens = math.inf  # how many it knew, if it left with nothing more to do
        self._resume()

    def step(self, now: Situation) -> Command:
        self.pilot.observe(now)
        if self.state is not State.FINISH:
            self._interrupt_if_needed(now)
        while (command := next(self._script, None)) is None:
            self._resume()
        speed_m_s, turn_rad_s = self.pilot.within_limits(command.speed_m_s, command.turn_rad_s)
        self.pilot.last_command = replace(command, speed_m_s=speed_m_s, turn_rad_s=turn_rad_s)
        return self.pilot.last_command

    def _interrupt_if_needed(self, now: Situation) -> None:
        is_stuck = self._recovery.is_stuck()
        battery = self.pilot.memory.battery
        is_flat = battery and battery.percent <= battery.flat_percent and battery.still_s == 0
        if self._clock.time_left_s() <= LAST_MOMENT_S or is_flat:
            self._enter(State.FINISH, self._finish())
        elif now.lacks_of_progress > self._lacks_of_progress:
            self._lacks_of_progress = now.lacks_of_progress
            self._clock.forget_the_way()
            if battery:
                battery.forget_spare()
            self._enter(State.RECOVER, self._recovery.after_relocation())
        elif self.state in (State.REPORT, State.RECOVER):
            return
        elif is_stuck:
            if self.state is State.EXPLORE:
                self._strategy.note_stall(self.pilot)
            self._enter(State.RECOVER, self._recovery.get_free())
        elif not self._is_leaving and self._clock.must_leave():
            self._is_leaving = True
            self._resume()
        elif len(now.maps.tokens) > self._left_with_tokens:  # the way home has shown another
            self._is_leaving, self._left_with_tokens = False, math.inf
            self._resume()
        elif self.state is State.EXPLORE and battery and (plan := self._charge_watch.plan_if_low()):
            self._turn_back(battery, plan)
        elif self._may_stop_here() and (token := reporting.token_to_stop_for(self.pilot)):
            self._enter(State.REPORT, reporting.stop_and_report(self.pilot, token))

    def _turn_back(self, battery: Battery, plan: ChargePlan) -> None:
        """A strategy may set out again and again for a place that is out of range."""
        progress = self.pilot.now.score, len(self.pilot.memory.floors)
        if plan.nearest_stop and self._recharges_at[progress] < _FRUITLESS_RECHARGES:
            self._enter(State.RECHARGE, self._recharge(battery, plan.nearest_stop, progress))
        elif plan.nearest_stop or not dare_if_it_pays(self.pilot, battery, plan):
            self._is_leaving = True
            self._resume()

    def _recharge(self, battery: Battery, tile: Tile, progress: tuple[float, int]) -> Script[None]:
        recharges = battery.recharges
        yield from recharge(self.pilot, tile, "it only just reaches this contact tile")
        self._recharges_at[progress] += battery.recharges - recharges

    def _may_stop_here(self) -> bool:
        """Not on the way home, on a swamp, or if the strategy has already stopped to report."""
        on_swamp = self.pilot.memory.clock_factor(self.pilot.memory.tile) > 1
        return self.state is State.EXPLORE and not on_swamp and not self.pilot.is_reporting

    def _enter(self, state: State, script: Script[None]) -> None:
        self.state, self._script = state, script
        self.pilot.is_reporting = False

    def _resume(self) -> None:
        if self._is_leaving:
            self._enter(State.RETURN, self._return())
        else:
            self._enter(State.EXPLORE, self._explore())

    def _explore(self) -> Script[None]:
        yield from self._strategy.explore(self.pilot)
        memory = self.pilot.memory
        if memory.bumps_m and self._second_rounds:
            self._second_rounds -= 1
            memory.attempts.clear()
            memory.bumps_m.clear()
        elif not memory.is_thorough:
            memory.is_thorough, memory.dares_the_brink = True, not memory.fallen_into
            memory.looks.clear()
            memory.attempts.pop(LookAtToken.__name__, None)
        elif not give_up_probing(self.pilot):
            self._is_leaving, self._left_with_tokens = True, len(self.pilot.now.maps.tokens)

    def _return(self) -> Script[None]:
        if not (yield from drive_home(self.pilot)):
            if self.pilot.memory.bumps_m:
                self.pilot.memory.bumps_m.clear()
                return
            if self._help_to_get_home:
                self._help_to_get_home -= 1
                yield from self._recovery.ask_for_help()
                return
        self.state = State.FINISH
        yield from self._finish()

    def _finish(self) -> Script[None]:
        yield Command(finish=True)
        while True:
            yield STOP
