"""A machine's variables and hardware as plain data, for the prompt, editors and viewers alike."""

from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

from retrovm.basic.values import ARRAY_SUFFIX, CELL_BYTES, Inspector, Value
from retrovm.debugger.debugger import Debugger
from retrovm.debugger.own_variables import as_moved, moved_variables
from retrovm.devices import backgrounds, graphics, music, screens, sequencer
from retrovm.devices import sound as effects
from retrovm.devices import sprites as sprite_device
from retrovm.devices.base import Record
from retrovm.devices.maths import ONE
from retrovm.devices.registry import FIELDS
from retrovm.display import SCREENS
from retrovm.errors import RetroError
from retrovm.input import BUTTON_BITS, HELD, PRESSED, RELEASED, TOUCH_TIME, TOUCH_X, TOUCH_Y
from retrovm.machine import Machine
from retrovm.picture.canvas import from_palette_entry
from retrovm.symbols import SourceMap, Symbol

PALETTE_NAMES = ("bg", "sprite", "graphics")
PALETTE_COLOURS = 256
_ARRAY_KINDS = ("numbers", "strings")
_BASIC_KINDS = ("fixed", "string", *_ARRAY_KINDS)
_SPRITE_FIELDS = (
    *("x", "y", "character", "palette", "width", "height", "depth"),
    *("angle", "scale", "flip_across", "flip_down", "home_x", "home_y"),
)
_FIXED_FIELDS = ("x", "y", "angle", "scale")  # Memory holds these in 20.12.
_TRACK_STATES = {sequencer.PLAYING: "playing", sequencer.ENDED: "ended"}


class Item(NamedTuple):
    """One named value, or a group of them. Values are in pixels, degrees, per cent and frames."""

    name: str
    value: Value  # A group or an array has a summary here, and data has its address.
    address: int | None = None
    expression: str = ""  # The debugger's expression for it. It is empty if it cannot be set.
    scale: int = 1  # The expression gives the value times this.
    parts: tuple["Item", ...] = ()
    length: int = 0  # A BASIC array has this many `elements`.

    def part(self, name: str) -> "Item":
        return {part.name: part for part in self.parts}[name]


def assign(debugger: Debugger, item: Item, text: str) -> None:
    """Set an item to an expression that is in the item's own units."""
    if not item.expression:
        raise RetroError(f"'{item.name}' cannot be set")
    if item.scale != 1:
        value = debugger.evaluate(text)
        if isinstance(value, str):
            raise RetroError("a number is needed here")
        text = str(int(value * item.scale))
    debugger.assign(item.expression, text)


# The program's variables


def local_variables(machine: Machine, routine: str, depth: int = 0) -> list[Item]:
    """Given the `scope` and `depth` of a call in the backtrace, they are that call's own."""
    moved, items = moved_variables(machine)[depth], []
    for name, symbol in local_symbols(machine.rom.map, routine).items():
        own = as_moved(symbol, moved)
        item = variable(machine, own) if own == symbol else _cell(machine, name, own.value)
        items.append(item._replace(name=name))
    return items


def local_symbols(source_map: SourceMap, scope: str) -> dict[str, Symbol]:
    """By their names without the scope's."""
    prefix = scope.lower() + "."
    return {
        symbol.name[len(prefix) :]: symbol
        for symbol in source_map.symbols
        if symbol.kind in ("variable", "data") and symbol.name.lower().startswith(prefix)
    }


def global_variables(machine: Machine) -> list[Item]:
    return [variable(machine, symbol) for symbol in global_symbols(machine.rom.map)]


def global_symbols(source_map: SourceMap) -> list[Symbol]:
    """Those of BASIC's runtime are left out."""
    kinds = _BASIC_KINDS if source_map.is_basic else ("variable", "data", *_BASIC_KINDS)
    symbols = [symbol for symbol in source_map.symbols if symbol.kind in kinds]
    return [symbol for symbol in symbols if "." not in symbol.name]


def variable(machine: Machine, symbol: Symbol) -> Item:
    name, kind, address = symbol.name, symbol.kind, symbol.value
    if kind == "data":
        return Item(name, f"data at {address:#x}", address)
    basic = Inspector(machine.memory, machine.rom.map)
    if kind in _ARRAY_KINDS:
        try:
            header = basic.header(symbol)
        except RetroError:
            return Item(name, "not made yet", address)
        shape = " x ".join(map(str, header.sizes))
        length = header.length or header.rows * header.columns
        return Item(name, f"{shape} {kind}", header.elements, length=length)
    if stored := basic.variable(symbol):
        return Item(name, stored.read(), address, name)
    return Item(name, machine.memory.get(address), address, name)


def elements(machine: Machine, array: Item, start: int = 0, count: int | None = None) -> list[Item]:
    """Some of a BASIC array's elements, counted row after row."""
    basic = Inspector(machine.memory, machine.rom.map)
    name = array.name.removesuffix(ARRAY_SUFFIX)
    symbol = basic.find_array(name)
    if not symbol or not array.length:
        return []
    columns = basic.header(symbol).columns
    items = []
    for position in range(array.length)[start:][:count]:
        indices = divmod(position, columns) if columns else (position,)
        element = basic.element(symbol, indices)
        expression = f"{name}({','.join(map(str, indices))})"
        items.append(Item(expression, element.read(), element.address, expression))
    return items


def stack(machine: Machine) -> list[Item]:
    """The data stack, from its top."""
    cells = enumerate(reversed(machine.stack))
    return [Item(f"${depth}", cell, expression=f"${depth}") for depth, cell in cells]


# The hardware


def registers(machine: Machine) -> list[Item]:
    """They go by address, since a program may have taken a register's name for its own use."""
    return [_cell(machine, field.name, field.value) for field in FIELDS if field.kind == "variable"]


def sprites(machine: Machine) -> list[Item]:
    """Those that have been set, with names such as `top 3`."""
    return [
        sprite(machine, screen, number)
        for screen in range(len(SCREENS))
        for number, _ in sprite_device.with_field_set(machine.memory, screen, "active")
    ]


def sprite(machine: Machine, screen: int, number: int) -> Item:
    record = sprite_device.Sprite
    address = sprite_device.TABLE + (screen * sprite_device.COUNT + number) * record.size()
    parts = _fields(machine, record, address, _SPRITE_FIELDS)
    x, y, character = (int(part.value) for part in parts[:3])
    summary = f"character {character} at {x},{y}"
    return Item(f"{SCREENS[screen]} {number}", summary, address, parts=parts)


def maps(machine: Machine) -> list[Item]:
    """Each layer, with its scroll as `x` and `y`. Its address is that of its cells."""
    items = []
    for screen, screen_name in enumerate(SCREENS):
        for layer in (0, 1):
            record = backgrounds.LAYERS + (2 * screen + layer) * backgrounds.Layer.size()
            x, y = _fields(machine, backgrounds.Layer, record, ("x", "y"))
            address = backgrounds.map_address(screen, layer)
            cells = memoryview(machine.memory.read(address, backgrounds.MAP_BYTES)).cast("H")
            used = Item("cells_used", sum(cell != 0 for cell in cells))
            summary = f"scrolled to {int(x.value)},{int(y.value)}"
            items.append(Item(f"{screen_name} {layer}", summary, address, parts=(x, y, used)))
    return items


def palettes(machine: Machine) -> list[Item]:
    """Each has a part for each of its colours, with a value such as `#ff8000`."""
    items = []
    for screen, screen_name in enumerate(SCREENS):
        for palette, name in enumerate(PALETTE_NAMES):
            start = screens.palette_address(screen, palette)
            colours = tuple(_colour(machine, start, index) for index in range(PALETTE_COLOURS))
            items.append(Item(f"{screen_name} {name}", "256 colours", start, parts=colours))
    return items


def _colour(machine: Machine, palette: int, index: int) -> Item:
    """Its expression takes the packed form that memory has."""
    address = palette + 2 * index
    channels = from_palette_entry(machine.memory.get_half(address)).to_bytes(4, "little")[:3]
    return Item(str(index), f"#{channels.hex()}", address, f"half[{address:#x}]")


def pages(machine: Machine) -> list[Item]:
    memory, items = machine.memory, []
    shown = [page % graphics.PAGES for page in memory.get_cells(graphics.SHOWN, len(SCREENS))]
    for page in range(graphics.PAGES):
        address = graphics.page_address(page)
        uses = [f"shown on {name}" for n, name in enumerate(SCREENS) if shown[n] == page]
        if memory.get(graphics.PAGE) % graphics.PAGES == page:
            uses.append("drawn on")
        blank = memory.read(address, graphics.PAGE_BYTES).count(0)
        parts = (Item("pixels_set", graphics.PAGE_BYTES - blank),)
        items.append(Item(str(page), ", ".join(uses) or "hidden", address, parts=parts))
    return items


def tracks(machine: Machine) -> list[Item]:
    """The music's tracks."""
    items = []
    for number in range(sequencer.TRACKS):
        address = music.TRACK_TABLE + number * sequencer.Track.size()
        state = _TRACK_STATES.get(music.track_at(machine.memory, number).state, "stopped")
        parts = _fields(machine, sequencer.Track, address, ("age", "tempo", "volume"))
        items.append(Item(f"track {number}", state, address, parts=parts))
    return items


def beeps(machine: Machine) -> list[Item]:
    """The latest sound effects that were started, oldest first."""
    count, items = machine.memory.get(effects.BEEP_COUNT), []
    names = ("effect", "pitch", "volume", "pan")
    for number in range(max(0, count - effects.VOICES), count):
        address = effects.BEEPS + number % effects.VOICES * len(names) * CELL_BYTES
        parts = tuple(
            _cell(machine, name, address + index * CELL_BYTES) for index, name in enumerate(names)
        )
        items.append(Item(f"beep {number + 1}", f"effect {parts[0].value}", address, parts=parts))
    return items


def controls(machine: Machine) -> list[Item]:
    """This frame's buttons by name, and the stylus."""
    items = []
    for name, address in (("held", HELD), ("pressed", PRESSED), ("released", RELEASED)):
        bits = machine.memory.get(address)
        buttons = [button for button, bit in BUTTON_BITS.items() if bits & bit]
        items.append(Item(name, " ".join(buttons) or "none", address))
    x, y = _cell(machine, "x", TOUCH_X), _cell(machine, "y", TOUCH_Y)
    frames = _cell(machine, "frames", TOUCH_TIME)
    summary = f"down at {x.value},{y.value}" if frames.value else "up"
    return [*items, Item("stylus", summary, TOUCH_TIME, parts=(x, y, frames))]


def _fields(
    machine: Machine, record: type[Record], address: int, names: Iterable[str]
) -> tuple[Item, ...]:
    items = []
    for name in names:
        scale = ONE if name in _FIXED_FIELDS else 1
        items.append(_cell(machine, name, address + getattr(record, name).offset, scale))
    return tuple(items)


def _cell(machine: Machine, name: str, address: int, scale: int = 1) -> Item:
    cell = machine.memory.get(address)
    value = cell if scale == 1 else Fraction(cell, scale)
    return Item(name, value, address, f"*{address:#x}", scale)
