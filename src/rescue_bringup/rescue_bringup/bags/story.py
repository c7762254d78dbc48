"""What a bag tells of a run when there is no ground truth."""

from dataclasses import dataclass, field

from rescue_core.decisions import Decision
from rescue_core.errors import InputError
from rescue_core.grid import Grid
from rescue_core.ros import maze_topics, topics
from rescue_core.ros.decisions import decisions_from
from rescue_core.ros.messages import grid_from, pose_from

from .cdr import stamp_ms_of
from .reader import Bag
from .wiring import MAZE, public_name


@dataclass
class Story:
    """Times count from the bag's first pose."""

    title: str
    league: str
    facts: dict[str, str] = field(default_factory=dict)
    path: list[tuple[float, float, float]] = field(default_factory=list)  # time, x and y
    grid: Grid | None = None  # the last
    decisions: list[tuple[float, Decision]] = field(default_factory=list)


def story_of(bag: Bag) -> Story:
    story = Story("/".join(bag.path.resolve().parts[-2:]), bag.league)
    poses = maze_topics.STATE if bag.league == MAZE else topics.POSE
    last: dict[topics.Topic, bytes] = {}
    with bag.faults_explained():
        for topic, data in bag.raw([poses, topics.DECISIONS, topics.MAP, topics.STATUS]):
            last[topic] = data
            time_s = stamp_ms_of(data) / 1000
            if topic is poses:
                pose = bag.read(topic, data)
                pose = pose if bag.league == MAZE else pose_from(pose)
                story.path.append((time_s, pose.x_m, pose.y_m))
            elif topic is topics.DECISIONS:
                story.decisions += [(time_s, d) for d in decisions_from(bag.read(topic, data))]
        if topics.MAP in last:
            story.grid = grid_from(bag.read(topics.MAP, last[topics.MAP]))
    if not story.path:
        hint = "`rescue replay BAG --record DIR` makes a bag that has it"
        raise InputError(f"{bag.path}: the report needs {public_name(poses)}; {hint}")

    first_s = min(story.path)[0]
    story.path = [(time_s - first_s, x_m, y_m) for time_s, x_m, y_m in sorted(story.path)]
    story.decisions = [(time_s - first_s, decision) for time_s, decision in story.decisions]
    story.facts["Recorded"] = f"{story.path[-1][0]:.1f} s" + ", cut short" * bag.is_cut_short
    if bag.setup:
        planner = bag.setup.parameters.get("maze_planner" if bag.league == MAZE else "planner", {})
        story.facts |= {"Robot": bag.setup.robot_name, "Strategy": str(planner.get("strategy"))}
    if topics.STATUS in last:
        status = bag.read(topics.STATUS, last[topics.STATUS])
        story.facts["Last score heard, before the bonuses"] = f"{status.score:.2f}"
        story.facts["Lacks of progress"] = str(status.lacks_of_progress)
    return story
