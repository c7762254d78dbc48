"""The planner's parameters."""

from dataclasses import dataclass

from rescue_core.erebus.rules import RULE_BOOK_REPORT_RADIUS_M
from rescue_core.settings import setting


@dataclass(frozen=True)
class PlannerSettings:
    strategy: str = setting("points", "points, wall-follow, minitile, or your own module:Class.")
    report_radius_m: float = setting(
        RULE_BOOK_REPORT_RADIUS_M, "Stop this near to a token where possible, in m.", (0.05, 0.09)
    )
    max_looks: int = setting(3, "Second looks at one token before deciding anyway.", (0, 10))
    time_reserve_s: float = setting(8.0, "Game time to spare on coming home, in s.", (4.0, 120.0))
    contact_chance: float = setting(0.8, "The chance that a field has contact tiles.", (0.0, 1.0))
