"""A Simulation report's own parts: the field, the map matrix and the tokens."""

from typing import Any

from rescue_sim.erebus.referee.answer import answer_matrix
from rescue_sim.erebus.worlds.model import World

from .field import field_svg
from .markup import key, table
from .matrix import matrix_svg

FATES = ("found", "wrong_type", "rejected", "unreported", "unseen", "out_of_time")


def simulation_sections(world: World, result: dict[str, Any]) -> dict[str, str]:
    keys = " ".join(key(name) for name in (*FATES, "decoy", "penalty"))
    return {
        "Field and path": f"{field_svg(world, result)}<p>{keys}</p>",
        "Map matrix": _matrix(world, result),
        "Tokens": _tokens(result),
    }


def _matrix(world: World, result: dict[str, Any]) -> str:
    note = "No map was scored. This is the answer."
    if any(event["kind"] == "map" for event in result["events"]):
        wrong = len(result["wrong_cells"])
        note = f"The answer, with {wrong} wrong cells in red. Point at one to see what was sent."
    return f"{matrix_svg(answer_matrix(world), result['wrong_cells'])}<p>{note}</p>"


def _tokens(result: dict[str, Any]) -> str:
    rows = [
        (
            token["name"],
            f"{token['type']} ({token['symbol']})",
            token["area"],
            f"{token['max_points']:g}",
            "{type}, {p_real:.0%} real".format(**token["believed"]) if token["believed"] else "",
            key(token["fate"]),
        )
        for token in result["tokens"]
    ]
    return table(("Name", "Type", "Area", "Points", "Robot's belief", "Fate"), rows)
