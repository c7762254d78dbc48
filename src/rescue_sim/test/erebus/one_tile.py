"""Writes and loads a world of one tile."""

from pathlib import Path

from rescue_sim.erebus.worlds.loader import world_from_text


def text_of(tile="", extra="", node="worldTile", beside_tiles="", data="", version="R2023b"):
    """One tile, which spans -120 to 0 mm in x and in z."""
    return f"""#VRML_SIM {version} utf8
    DEF WALLTILES Group {{ children [ DEF START_TILE {node} {{
        width 1 height 1 xScale 0.4 yScale 0.4 zScale 0.4 room 1 {tile} }} {beside_tiles} ] }}
    DEF STARTBOUNDS Group {{ children [ DEF boundary Group {{ children [
        DEF start0min Pose {{ translation -0.12 -0.03 -0.12 }}
        DEF start0max Pose {{ translation 0 -0.03 0 }} ] }} ] }}
    {extra}
    DEF MAINSUPERVISOR Robot {{ customData "{data}" }}"""


def load(*arguments, **options):
    return world_from_text(text_of(*arguments, **options), Path("/nowhere/worlds/one.wbt"))
