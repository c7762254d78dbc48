"""Builds HTML and SVG. Whatever is not marked as `Html` is escaped, so text stays text."""

import base64
import hashlib
from collections.abc import Iterable, Sequence
from html import escape
from importlib.resources import files

_VOID = ("img", "input", "meta")


class Html(str):
    """Markup of our own."""


def join(parts: Iterable[object]) -> Html:
    """Escape and join; None stands for nothing."""
    kept = (part for part in parts if part is not None)
    return Html("".join(part if isinstance(part, Html) else escape(str(part)) for part in kept))


def tag(name: str, /, *children: object, **attributes: object) -> Html:
    """`tag("p.note.wide", "hi", data_from=2)` has two classes and `data-from`. None is left out."""
    name, *classes = name.split(".")
    attributes = {"class": " ".join(filter(None, classes)) or None, **attributes}
    pairs = "".join(
        f' {key.replace("_", "-")}="{escape(str(value))}"'
        for key, value in attributes.items()
        if value is not None
    )
    return Html(f"<{name}{pairs}>" + ("" if name in _VOID else f"{join(children)}</{name}>"))


def page(
    title: str, about: str, body: Iterable[object], script: str | None = None, *more: str
) -> str:
    """The page's policy lets it load nothing, and run only these scripts, files of this package."""
    policy = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
    code = join(map(_own_file, (script, *more))) if script else None
    if code:
        digest = base64.b64encode(hashlib.sha256(code.encode()).digest()).decode()
        policy += f"; script-src 'sha256-{digest}'"
    head = (
        tag("meta", charset="utf-8"),
        tag("meta", http_equiv="Content-Security-Policy", content=policy),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", title),
        tag("style", _own_file("style.css")),
    )
    parts = tag("h1", title), tag("p.note", about), *body, code and tag("script", code)
    return f"<!DOCTYPE html>\n{tag('html', tag('head', *head), tag('body', *parts), lang='en')}\n"


def section(heading: str, *children: object, name: str | None = None) -> Html:
    return tag("section", tag("h2", heading), *children, id=name)


def table(header: Sequence[str], rows: Iterable[Sequence[object] | Html]) -> Html:
    """A row is its cells, or a whole `tr`."""
    head = tag("tr", *(tag("th", cell) for cell in header)) if header else None
    lines = (row if isinstance(row, Html) else tag("tr", *cells(row)) for row in rows)
    return tag("div.scroll", tag("table", head, *lines))


def cells(row: Iterable[object]) -> list[Html]:
    return [tag("td", cell) for cell in row]


def bar(share: float, style: str) -> Html:
    return tag("div.bar", tag(f"div.{style}", style=f"width:{min(max(share, 0), 1):.1%}"))


def printable(text: str) -> str:
    """Leave out the codes that would steer a terminal, or that XML forbids."""
    return "".join(filter(str.isprintable, text))


def words(name: str) -> str:
    return name.replace("_", " ")


def _own_file(name: str) -> Html:
    return Html(files(__package__).joinpath(name).read_text(encoding="utf-8"))
