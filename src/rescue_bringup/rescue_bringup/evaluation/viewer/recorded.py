"""Shows a recorded run: its bag, and whatever a simulated match left beside that."""

import logging
from pathlib import Path

from rescue_bringup.bags.reader import Bag
from rescue_core.errors import InputError
from rescue_core.ros import topics
from rescue_sim.erebus.webots.controller.process.drawing import DRAWINGS_FILE

from .onlooker import TRUTH_FILE, show_saved
from .topic_view import TopicView
from .viewer import Viewer

_log = logging.getLogger(__name__)


def show_run(bag: Bag, file: Path | None) -> None:
    """Write `file`, or else open a window."""
    folder = bag.path.resolve()
    folder = folder.parent if folder.is_file() else folder
    with Viewer("/".join(folder.parts[-2:]), bag.league, file) as viewer:
        if (folder / TRUTH_FILE).exists():
            try:
                show_saved(folder / TRUTH_FILE, viewer)
            except InputError as error:
                _log.warning("%s; the run is shown without its field", error)
        view = TopicView(viewer, 0.0 if viewer.has_truth else None)
        if bag.setup and bag.setup.controller:
            view.expect_controller()
        wanted = [
            topic for kind in view.types for topic in bag.topics_of(kind) if view.wants(topic)
        ]
        with bag.faults_explained():
            for group in ([topics.TF_STATIC], wanted):
                for topic, data in bag.raw(group):
                    view.hear(topic, bag.read(topic, data))
            view.finish()
        viewer.include(folder / DRAWINGS_FILE)
