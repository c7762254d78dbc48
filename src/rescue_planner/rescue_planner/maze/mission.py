"""The run from start to exit. Each state is a script; victims and the clock interrupt it."""

from collections import deque
from collections.abc import Sequence
from enum import Enum

from rescue_core.maze.robot import CameraMount, MazeRobot
from rescue_core.maze.run_file import RunFile
from rescue_core.maze.state import Phase, State
from rescue_core.maze.tiles import START, Tile
from rescue_core.maze.views import View
from rescue_planner.maze import rescue
from rescue_planner.maze.command import STOP, Command, Script
from rescue_planner.maze.memory import Memory
from rescue_planner.maze.pilot import Pilot
from rescue_planner.maze.settings import MazePlannerSettings
from rescue_planner.maze.sight import Lookout
from rescue_planner.maze.strategies.base import MazeStrategy
from rescue_planner.maze.victim_tracks import GLIMPSES_FOR_A_LOOK, VictimTrack, file_view
from rescue_planner.maze.wandering import wander

HISTORY_TICKS = 20  # a frame may be this old by the time it has been read
HOMING_MARGIN = 1.15
SERVING_S = 10.0
_USUAL_PICTURE_AGE_S = 0.08  # of a camera whose delay has not been measured
_SECOND_CHANCES = 3
_EXIT_MARGIN_S = 2.0  # longer than the rules ask, for a referee who starts the stopwatch late


class Activity(Enum):
    PAUSE = "pause"
    EXPLORE = "explore"
    SERVE = "serve"
    RELOCALISE = "relocalise"
    RETURN = "return"
    EXIT = "exit"
    DONE = "done"


class Mission:
    def __init__(
        self, robot: MazeRobot, settings: MazePlannerSettings, strategy: MazeStrategy, now: State
    ) -> None:
        self.run = now.run
        self._file = RunFile(settings.run_folder, "mission")
        memory = self._file.load(Memory.from_saved, now.run) or Memory()
        self.pilot = Pilot(robot, settings, now, memory)
        self._strategy = strategy
        self._lookout = Lookout(settings.looks)
        if memory.moves:  # before a power cut
            self._lookout.take_as_seen(now.tiles)
        self._history: deque[State] = deque(maxlen=HISTORY_TICKS)
        self._unfiled: list[tuple[State, CameraMount, Sequence[View]]] = []
        self._second_chances = 0
        self._track: VictimTrack | None = None
        self._saved_at: object = None
        self._way_home = (START, 0.0)  # from which tile, and how long it takes
        self._is_leaving = self._has_looked_round = False
        self._enter(Activity.PAUSE, self._idle())

    def observe(self, now: State, kits_dropped: int) -> None:
        before = self.pilot.now
        has_jumped = now.relocations != before.relocations
        is_newly_lost = now.phase is Phase.LOST and before.phase is Phase.RUNNING
        if has_jumped or is_newly_lost or not now.is_under_way:
            self._enter(Activity.PAUSE, self._idle())
        if has_jumped:
            self._history.clear()
            self._unfiled.clear()
        self._history.append(now)
        self.pilot.observe(now, kits_dropped)
        if now.tile != before.tile and now.phase is Phase.RUNNING:
            self._mark_unseen_walls(now.tile, before.tile)

    def decide(self) -> Command:
        if self.activity is not Activity.PAUSE:
            self._interrupt_if_needed()
        elif self.pilot.now.is_under_way:
            self._is_leaving = False
            self._resume()
        self.pilot.is_cruising = False
        while (command := next(self._script, None)) is None:
            self._resume()
        self._save_if_changed()
        return command

    def see(self, camera: CameraMount, time_s: float, views: Sequence[View]) -> None:
        """Take in a frame's views, whatever the robot is doing."""
        time_s -= camera.delay_s or _USUAL_PICTURE_AGE_S
        then = min(self._history, key=lambda state: abs(state.time_s - time_s), default=None)
        if then and then.is_under_way:
            self._unfiled.append((then, camera, views))
        while self._unfiled and self.pilot.now.phase is Phase.RUNNING:  # the pose was right
            then, camera, views = self._unfiled.pop(0)
            self._lookout.count(then, camera)
            for view in views:
                file_view(self.pilot.memory.cases, view, camera, then)

    def wants_picture(self, camera: CameraMount) -> bool:
        now, track = self.pilot.now, self._track
        if self.activity is Activity.SERVE and track and not track.is_examined:
            return True
        return now.is_under_way and self._lookout.wants(now, camera)

    def _interrupt_if_needed(self) -> None:
        pilot = self.pilot
        if not pilot.is_cruising or pilot.owes_stop or pilot.now.phase is Phase.LOST:
            return
        if not self._is_leaving and self._spare_s() < 0:
            self._is_leaving = True
            self._resume()
        elif self._track_at_hand():
            self._resume()

    def _mark_unseen_walls(self, *underway: Tile) -> None:
        """A wall that slipped past the cameras is as much worth a look as a glimpse is."""
        pilot, tracks = self.pilot, self.pilot.memory.cases
        for spot in self._lookout.unseen_walls(pilot.now.tiles):
            has_track = any(track.is_at(spot, pilot.now.lattice) for track in tracks)
            if not (has_track or spot.tile in underway or spot.tile in pilot.bumpy):
                tracks.append(VictimTrack(spot, frames=GLIMPSES_FOR_A_LOOK))

    def _track_at_hand(self) -> VictimTrack | None:
        pilot, kits_for = self.pilot, self._strategy.kits_for
        for track in pilot.memory.cases:
            if rescue.is_at_hand(pilot, track) and rescue.has_work(pilot, track, kits_for):
                # The reserve is there to be spent on a sure gain.
                has_time = self._spare_s() + pilot.settings.time_reserve_s > SERVING_S
                return track if has_time and not pilot.owes_stop else None
        return None

    def _spare_s(self) -> float:
        """Return how much longer the robot can stay, and still give the whole exit signal."""
        pilot, settings = self.pilot, self.pilot.settings
        if self._way_home[0] != pilot.now.tile:
            route = self._strategy.way_home(pilot)
            self._way_home = pilot.now.tile, route.time_s if route else 0.0
        needed_s = HOMING_MARGIN * self._way_home[1] + pilot.rules.exit_signal_s
        return settings.game_s - settings.time_reserve_s - pilot.now.run_time_s - needed_s

    def _enter(self, activity: Activity, script: Script[None]) -> None:
        self.activity, self._script = activity, script

    def _resume(self) -> None:
        self._track = self._track_at_hand()
        if self.pilot.now.phase is Phase.LOST:
            self._enter(Activity.RELOCALISE, wander(self.pilot))
        elif self._track:
            script = rescue.serve(self.pilot, self._track, self._strategy.kits_for)
            self._enter(Activity.SERVE, script)
        elif self._is_leaving:
            self._enter(Activity.RETURN, self._return())
        else:
            self._enter(Activity.EXPLORE, self._explore())

    def _explore(self) -> Script[None]:
        pilot = self.pilot
        yield from pilot.arrive()
        if pilot.now.tile == START and not self._has_looked_round:
            yield from self._look_behind()
            return
        self._mark_unseen_walls(pilot.now.tile)  # a restart may have cut a visit short
        yield from self._strategy.explore(pilot)
        if self._second_chances < _SECOND_CHANCES and pilot.forgive():
            self._second_chances += 1
        else:
            self._is_leaving = True

    def _look_behind(self) -> Script[None]:
        """This cannot wait for the end, as a kit counts only once the robot has left it."""
        pilot, self._has_looked_round = self.pilot, True
        if pilot.now.tiles.has_wall(START, pilot.now.facing.opposite):
            yield from pilot.face(pilot.now.facing.left)
            yield from pilot.stand(rescue.LOOK_S)

    def _return(self) -> Script[None]:
        pilot = self.pilot
        yield from pilot.arrive()
        while pilot.now.tile != START:
            if route := self._strategy.way_home(pilot):
                pilot.plan = pilot.now.tile, route.sides
                yield from pilot.step(route.sides[0])
            else:
                yield STOP  # the captain will call a lack of progress
        if self._track_at_hand():
            return
        self.activity = Activity.EXIT
        yield from pilot.slide(START)
        yield from pilot.stand(0.2)
        yield from pilot.blink(pilot.rules.exit_blink_s, pilot.rules.exit_signal_s + _EXIT_MARGIN_S)
        self.activity = Activity.DONE
        yield from self._idle()

    def _idle(self) -> Script[None]:
        while True:
            yield STOP

    def _save_if_changed(self) -> None:
        memory = self.pilot.memory
        moment = memory.moves, memory.kits_out, self.activity
        if moment != self._saved_at:
            self._saved_at = moment
            # A kit must be on the disk before it falls. The rest need not hold up a tick.
            save = self._file.save if self.activity is Activity.SERVE else self._file.save_soon
            save(self.run, memory.to_saved())
