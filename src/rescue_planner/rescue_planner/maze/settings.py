"""The Maze planner's parameters."""

from dataclasses import dataclass

from rescue_core.maze.rules import GAME_S, season_setting
from rescue_core.maze.run_file import FOLDER_HELP
from rescue_core.settings import setting


@dataclass(frozen=True)
class MazePlannerSettings:
    strategy: str = setting("points", "points, theseus, theseus-25, or your own module:Class.")
    run_folder: str = setting("", FOLDER_HELP)
    game_s: float = setting(GAME_S - 5, "The game less your calibration, in s.", (30.0, GAME_S))
    time_reserve_s: float = setting(10.0, "Time to spare on coming home, in s.", (0.0, 120.0))
    cruise_share: float = setting(0.85, "Of the motors' top speed; the rest steers.", (0.1, 1.0))
    turn_rad_s: float = setting(4.0, "The fastest turn asked of the wheels, in rad/s.", (0.5, 6.0))
    looks: int = setting(3, "Pictures to take of each 5 cm of wall.", (1, 1000))
    season: int = season_setting()
    careful_m_s: float = setting(0.3, "The speed onto new and uneven tiles, in m/s.", (0.05, 2.0))
