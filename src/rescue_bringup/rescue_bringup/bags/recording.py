"""What to record, and the note in a bag that says how its robot was set up."""

import json
from pathlib import Path
from typing import Any, NamedTuple

FORMAT = 1
BAG_FOLDER = "bag"
SETUP_TOPIC = "/run_setup"  # a message, since metadata is only written if the run ends well


class Recording(NamedTuple):
    folder: Path
    all_frames: bool = False  # in the Maze, also the frames that showed nothing


class RunSetup(NamedTuple):
    league: str
    robot_name: str
    robot_text: str
    parameters: dict[str, dict[str, Any]]

    @property
    def controller(self) -> str | None:
        """The name of a team's own controller, if that played in place of our nodes."""
        return self.parameters.get("controller", {}).get("name")

    def to_json(self) -> str:
        return json.dumps({"format": FORMAT, **self._asdict()})

    @staticmethod
    def from_json(text: str) -> "RunSetup":
        fields = json.loads(text)
        if fields["format"] != FORMAT:
            raise ValueError(f"it has format {fields['format']}, and this version reads {FORMAT}")
        parameters = {node: dict(values) for node, values in dict(fields["parameters"]).items()}
        robot = str(fields["robot_name"]), str(fields["robot_text"])
        return RunSetup(str(fields["league"]), *robot, parameters)
