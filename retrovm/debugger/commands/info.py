"""`info` and its topics."""

from collections.abc import Callable, Iterable, Iterator

from retrovm.debugger import inspect, views
from retrovm.debugger.commands.context import Context, Lines
from retrovm.debugger.commands.table import command
from retrovm.debugger.inspect import Item
from retrovm.errors import RetroError, printable, suggestion

SUB_PALETTE_COLOURS = 16
ELEMENTS_SHOWN = 8


@command("info [TOPIC]", "i")
def info(context: Context, text: str) -> Lines:
    """List the points, or show locals, sprites, maps and more"""
    word, *rest = text.lower().split() or [""]
    for name, topic in TOPICS.items():
        if not name.startswith(word):
            continue
        if rest and topic is _palettes:
            return _colours(context, " ".join(rest))
        if rest:
            raise RetroError(f"usage: info {name}")
        return list(topic(context)) or ["There are none"]
    hint = suggestion(word, TOPICS) or f"; the topics are {', '.join(TOPICS)}"
    raise RetroError(f"there is no topic '{word[:40]}'{hint}")


def _points(context: Context) -> Lines:
    for point in context.debugger.points:
        yield context.views.point(point)
        if point.hits:
            yield "    hit once" if point.hits == 1 else f"    hit {point.hits} times"
        for line in context.scripts.of_points.get(point.number, []):
            yield printable(f"    {line}")


def _locals(context: Context) -> Lines:
    call = context.selected_call
    items = inspect.local_variables(context.machine, call.scope, call.depth)
    return _values(context, items) if items else [printable(f"{call.routine} has no locals")]


def _values(context: Context, items: Iterable[Item]) -> Iterator[str]:
    for item in items:
        # Only a value that can be set is the program's own string, and so has quotes.
        shown = views.value(item.value) if item.expression else str(item.value)
        if item.length:
            first = inspect.elements(context.machine, item, count=ELEMENTS_SHOWN)
            more = " ..." if item.length > ELEMENTS_SHOWN else ""
            shown += f": {' '.join(views.value(element.value) for element in first)}{more}"
        yield printable(f"{item.name} = {shown}")


def _table(context: Context, heading: str, items: list[Item], summary: str = "") -> Lines:
    """A row for each item and a column for each part. `summary` heads a column of their values."""
    if not items:
        return []
    rows = [[heading, summary, *(part.name for part in items[0].parts), "address"]]
    for item in items:
        parts = [views.value(part.value) for part in item.parts]
        rows.append([item.name, str(item.value) if summary else "", *parts, f"{item.address:#x}"])
    return context.views.table(rows)


def _sprites(context: Context) -> Lines:
    """A table with all of a sprite's parts would not fit a terminal."""
    rows = [["sprite", "x", "y", "character", "palette", "size", "depth", "angle", "scale", "flip"]]
    for sprite in inspect.sprites(context.machine):
        values = {part.name: views.value(part.value) for part in sprite.parts}
        values["sprite"] = sprite.name
        values["size"] = f"{values['width']}x{values['height']}"
        values["scale"] += "%"
        flips = [way for way in ("across", "down") if sprite.part(f"flip_{way}").value]
        values["flip"] = "+".join(flips) or "no"
        rows.append([values[column] for column in rows[0]])
    return context.views.table(rows) if rows[1:] else []


def _palettes(context: Context) -> Lines:
    for palette in inspect.palettes(context.machine):
        yield f"{palette.name:<16} at {palette.address:#x}"
    yield "For the colours of one, name it, as in 'info palettes top bg'"


def _colours(context: Context, name: str) -> Lines:
    palettes = {palette.name: palette for palette in inspect.palettes(context.machine)}
    if name not in palettes:
        raise RetroError(f"the palettes are {', '.join(palettes)}")
    colours = [str(colour.value).removeprefix("#") for colour in palettes[name].parts]
    for first in range(0, len(colours), SUB_PALETTE_COLOURS):
        yield f"{first:>3}  {' '.join(colours[first : first + SUB_PALETTE_COLOURS])}"


def _sound(context: Context) -> Lines:
    yield from _table(context, "music", inspect.tracks(context.machine), "state")
    yield from _table(context, "sound", inspect.beeps(context.machine))


def _input(context: Context) -> Lines:
    return [f"{item.name:<9} {item.value}" for item in inspect.controls(context.machine)]


# First letters mean the first topic that has them.
TOPICS: dict[str, Callable[[Context], Lines]] = {
    "breakpoints": _points,
    "watchpoints": _points,
    "display": Context.show_displays,
    "locals": _locals,
    "globals": lambda context: _values(context, inspect.global_variables(context.machine)),
    "registers": lambda context: _values(context, inspect.registers(context.machine)),
    "sprites": _sprites,
    "maps": lambda context: _table(context, "map", inspect.maps(context.machine)),
    "palettes": _palettes,
    "pages": lambda context: _table(context, "page", inspect.pages(context.machine), "use"),
    "sound": _sound,
    "input": _input,
}
