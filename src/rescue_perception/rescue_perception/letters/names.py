"""The names that people give the letters, in folders and class lists."""

import unicodedata

_BY_STATUS = {"harmed": "Φ", "stable": "Ψ", "unharmed": "Ω"}


def letter_named(name: str) -> str | None:
    """Return the capital that `Φ`, `φ`, `phi` or `harmed` stands for, or None."""
    name = unicodedata.normalize("NFKC", name.strip())  # the ohm sign becomes an omega
    if len(name) == 1:
        return name.upper()[0]
    try:
        return _BY_STATUS.get(name.lower()) or unicodedata.lookup(f"GREEK CAPITAL LETTER {name}")
    except KeyError:
        return None


def ascii_name(label: str) -> str:
    """Spell a label for a font without Greek: `Φ` becomes `Phi`."""
    return "".join(
        character if character.isascii() else unicodedata.name(character, "?").split()[-1].title()
        for character in label
    )
