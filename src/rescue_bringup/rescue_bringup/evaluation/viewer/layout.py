"""The viewer's entities, and where each is shown."""

from collections.abc import Mapping
from typing import Any

import rerun.blueprint as rrb

from rescue_core.geometry import Floats
from rescue_sim.erebus.webots.controller.process.drawing import TIMELINE

FIELD, ROBOT, TRAIL = "world/field", "world/robot", "world/trail"
OWN_MAP = "world/own_map"  # all that the robot believes lies under this frame
CAMERAS, SCORE, BATTERY = "match/cameras", "match/score", "match/battery"
PRINTS, EVENTS, DECISIONS = "match/prints", "match/events", "match/decisions"

OPTIONAL = {OWN_MAP, SCORE, BATTERY, PRINTS, DECISIONS}  # these get a view once they hold anything
_OURS = ("world", "match")
SKY = (32, 36, 44)


def layout(titles: Mapping[str, str], shown: set[str], corners_m: Floats | None) -> rrb.Blueprint:
    """`titles` has each camera's, by its entity. `shown` has the entities that hold anything."""
    so_far = rrb.VisibleTimeRanges(
        timeline=TIMELINE,
        start=rrb.TimeRangeBoundary.infinite(),
        end=rrb.TimeRangeBoundary.cursor_relative(),
    )

    def space(name: str, *left_out: str) -> rrb.Spatial3DView:
        return rrb.Spatial3DView(
            name=name,
            origin="world",
            contents=["world/**", *(f"- {entity}/**" for entity in left_out)],
            overrides={TRAIL: so_far},
            background=SKY,
            line_grid=False,
            eye_controls=_eye(corners_m, OWN_MAP in shown),
        )

    spaces = [space("Field", f"{OWN_MAP}/grid")] * (FIELD in shown)
    if OWN_MAP in shown or not spaces:
        spaces.append(space("The robot's map", FIELD))
    pictures = [rrb.Spatial2DView(name=title, origin=camera) for camera, title in titles.items()]
    plots = {SCORE: "Score", BATTERY: "Battery"}
    texts = {PRINTS: "Prints", EVENTS: "Events", DECISIONS: "Decisions"}
    columns = rrb.TextLogColumns(
        timeline_columns=[rrb.components.TimelineColumn(TIMELINE)], text_log_columns=["body"]
    )
    side: list[Any] = [rrb.Grid(*pictures, grid_columns=1 + (len(pictures) > 3))] * bool(pictures)
    if figures := [_plot(name=name, origin=e) for e, name in plots.items() if e in shown]:
        side.append(rrb.Horizontal(*figures))
    if PRINTS in shown:  # a controller may log anything else by itself
        theirs = ["/**", *(f"- /{entity}/**" for entity in _OURS)]
        kinds = _plot, rrb.Spatial2DView, rrb.TextLogView
        tabs = zip(kinds, ("Your numbers", "Pictures", "Text"), strict=True)
        side.append(rrb.Tabs(*(kind(name=name, contents=theirs) for kind, name in tabs)))
    logs = [
        rrb.TextLogView(name=name, origin=entity, columns=columns)
        for entity, name in texts.items()
        if entity in shown or entity == EVENTS
    ]
    main = rrb.Vertical(rrb.Horizontal(*spaces), rrb.Horizontal(*logs), row_shares=[3, 1])
    match = rrb.Horizontal(main, *[rrb.Vertical(*side)] * bool(side), column_shares=[5, 2])
    return rrb.Blueprint(
        match,
        rrb.BlueprintPanel(state="collapsed"),
        rrb.SelectionPanel(state="collapsed"),
        rrb.TimePanel(state="collapsed", timeline=TIMELINE),
    )


def _plot(**options: Any) -> rrb.TimeSeriesView:
    """Show the whole match, and not only the time around the cursor."""
    whole = rrb.TimeRange(rrb.TimeRangeBoundary.infinite(), rrb.TimeRangeBoundary.infinite())
    return rrb.TimeSeriesView(axis_x=rrb.TimeAxis(view_range=whole), **options)


def _eye(corners_m: Floats | None, is_narrow: bool) -> rrb.EyeControls3D:
    """Look down on the whole field, from the south."""
    if corners_m is None:
        return rrb.EyeControls3D()
    (x_m, y_m), (width_m, depth_m) = corners_m.mean(axis=0), corners_m[1] - corners_m[0]
    far_m = 1.25 * max(depth_m, width_m * (1.1 if is_narrow else 0.7))
    eye_m = x_m, y_m - 0.35 * far_m, far_m
    return rrb.EyeControls3D(position=eye_m, look_target=(x_m, y_m, 0), eye_up=(0, 0, 1))
