"""Joins the files in page/ and a game's JSON into one HTML document."""

import json
import re
from collections.abc import Mapping
from graphlib import TopologicalSorter
from html import escape
from pathlib import Path

from retrovm import charset, stock
from retrovm.devices.screens import TILE_BYTES
from retrovm.host.typed_text import typed_codes

PAGE = Path(__file__).parent / "page"

_SLOT = re.compile(r"\{\{(\w+)\}\}")
_IMPORT = re.compile(r'^import (\{[\w\s,]*\}) from "\./([\w-]+\.js)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:async function|function|class|const) (\w+))", re.MULTILINE)
# Only comments that have their lines to themselves are left out, which takes no parser.
_COMMENT = re.compile(r"^ *(?://[^\n]*|/\*\*(?:(?!\*/).)*\*/)\n", re.MULTILINE | re.DOTALL)
_UNJOINABLE = re.compile(r"^(?:import|export)\b.*|</script|<!--", re.MULTILINE | re.IGNORECASE)


def html(game: Mapping[str, object]) -> str:
    """The page that plays a game. `Game` in page/main.js describes the argument."""
    # A title that came from a file's name may hold bytes that are not Unicode.
    title = str(game["title"]).encode(errors="replace").decode()
    slots = {
        "title": escape(title),
        "style": _read("style.css"),
        "font": _json(font_data()),
        "game": _json(game),
        "script": join_modules("main.js"),
    }
    return _SLOT.sub(lambda slot: slots[slot[1]], _read("index.html"))


def font_data() -> dict[str, object]:
    """How the page draws the keys of its keyboard, and what each character types."""
    return {"glyphs": _font(), "typed": typed_codes()}


def _read(name: str) -> str:
    return (PAGE / name).read_text(encoding="utf-8")


def _json(value: object) -> str:
    """JSON without a `<`, so that no text in it can end its script element."""
    return json.dumps(value, separators=(",", ":")).replace("<", "\\u003c")


def _font() -> dict[str, str]:
    """The console's ASCII glyphs in hexadecimal: a byte for each row, with bit 0 on the left."""
    font = stock.font()
    glyphs = {}
    for character, code in charset.CODES.items():
        if character.isascii() and character.isprintable():
            tile = font[code * TILE_BYTES : (code + 1) * TILE_BYTES]
            pixels = [pixel for byte in tile for pixel in (byte & 15, byte >> 4)]
            bits = sum(1 << place for place, pixel in enumerate(pixels) if pixel)
            glyphs[character] = bits.to_bytes(8, "little").hex()
    return glyphs


def join_modules(*entries: str) -> str:
    """One script of those modules and all that they import, each in a scope of its own."""
    imports: dict[str, list[str]] = {}
    waiting = list(entries)
    while waiting:
        name = waiting.pop()
        if name not in imports:
            imports[name] = [imported for _, imported in _IMPORT.findall(_read(name))]
            waiting += imports[name]
    in_order = TopologicalSorter(imports).static_order()
    return "const modules = {};\n" + "".join(_scoped(name) for name in in_order)


def _scoped(name: str) -> str:
    """A module as a statement that puts its exports into `modules`."""
    source = _COMMENT.sub("", _read(name))
    exports = ", ".join(exported for _, exported in _EXPORT.findall(source))
    source = _IMPORT.sub(r'const \1 = modules["\2"];', source)
    source = _EXPORT.sub(r"\1", source)
    if found := _UNJOINABLE.search(source):
        raise ValueError(f"{name} cannot be joined into the page, because of: {found[0]}")
    return f'modules["{name}"] = (() => {{\n{source}return {{ {exports} }};\n}})();\n'
