"""The names in a result, in words for a student."""

from typing import NamedTuple

from .markup import words


class Wording(NamedTuple):
    title: str
    meaning: str = ""


_CAUSES = {
    "unseen": ("Tokens not noticed", "A camera saw them, but the robot did not detect them."),
    "passed_by": ("Tokens passed by", "The robot came near, but no report counted."),
    "not_reached": (
        "Tokens not reached",
        "The robot never came near, never had them in view, or had too little charge.",
    ),
    "misread": (
        "Tokens seen but mishandled",
        "Given a wrong type, taken for fakes, or not reported.",
    ),
    "out_of_time": ("Out of time", "Tokens that were still left when time ran short."),
    "battery": (
        "Flat battery",
        "It ended the match: the tokens and checkpoints left, the exit, and a map not yet sent.",
    ),
    "checkpoints": ("Checkpoints", "Silver tiles that the robot never entered."),
    "penalty": ("Penalties", "Each wrong report and each lack of progress costs points."),
    "exit": ("No exit bonus", "It takes an exit on the start tile, after at least one find."),
    "map": ("Map", "The matrix had wrong cells, or none was scored."),
    "misidentifications": ("False signals", "The robot signalled with no victim near."),
    "lack_of_progress": ("Restarts", "Each lack of progress cuts the reliability bonus."),
    "victims_missed": ("Victims passed by", "The robot was on their tile, but gave no signal."),
    "victims_unvisited": ("Victims not reached", "The robot never came to their tile."),
    "kits": ("Rescue kits", "Kits that were needed, but did not land by the victim."),
    "blue_repeated": ("Blue tiles crossed again", "Each further visit is worth less."),
    "blue_unvisited": ("Blue tiles left out", "Blue tiles that the robot never entered."),
    "terrain": ("Terrain", "Ramps, stairs and speed bumps that were never crossed."),
}
_FATES = {
    "found": Wording("found"),
    "wrong_type": Wording("wrong type", "Reported, but as another type."),
    "short_of_kits": Wording("short of kits", "Identified, but too few kits counted."),
    "rejected": Wording("taken for a fake", "It is real, but the robot thought not."),
    "unreported": Wording("not reported", "The robot knew of it, but no report counted."),
    "unseen": Wording("not noticed", "A camera saw it, but the robot did not detect it."),
    "hidden": Wording(
        "never in view",
        "A wall hid it, or no camera faced it. That is a fault of exploring, not of detecting.",
    ),
    "passed_by": Wording("passed by", "No report of it counted."),
    "not_reached": Wording("not reached"),
    "out_of_time": Wording("out of time", "Still left when time ran short."),
    "battery": Wording("flat battery", "Still left when the battery ran flat."),
    "low_charge": Wording("low battery", "Still left when the robot stopped with little charge."),
    "missed": Wording("passed by", "The robot was on its tile, but no signal counted."),
    "unvisited": Wording("not reached", "Its tile was never entered."),
    "decoy": Wording("fake", "It is worth nothing."),
    "fooled": Wording("fake, but reported", "The robot took it for real."),
    "phantom": Wording("nothing there", "The field has no sign at this place."),
    "taken": Wording("reported"),
    "open": Wording("undecided"),
}


def cause(name: str) -> Wording:
    return Wording(*_CAUSES.get(name, (words(name).capitalize(), "")))


def fate(name: str) -> Wording:
    return _FATES.get(name, Wording(words(name)))
