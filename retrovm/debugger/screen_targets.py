"""The things that "who drew this?" can ask about: cells, pixels, map entries and sprites."""

import re
from collections.abc import Callable
from fractions import Fraction

from retrovm.basic.values import Value
from retrovm.debugger.expressions import Expression
from retrovm.debugger.slots import Slot, refuse_to_set, whole
from retrovm.debugger.targets import Element, Target
from retrovm.devices import backgrounds, graphics, screens, sprites
from retrovm.devices.maths import ONE
from retrovm.devices.screens import COLUMNS, HEIGHT, ROWS, WIDTH
from retrovm.devices.sprites import Sprite
from retrovm.errors import RetroError, check_range
from retrovm.machine import Machine
from retrovm.memory import RAM_START, Memory
from retrovm.native.pictures import compose_rgba
from retrovm.picture import layers
from retrovm.picture.canvas import PIXEL_BYTES
from retrovm.picture.tiles import TILE

FORMS = "top[X,Y], bottom[X,Y], page[N,X,Y], map[N,X,Y], sprite[N] or pixel[X,Y]"
# For each kind of thing, the name of each index and how many values it has.
_INDICES = {
    "top": {"x": COLUMNS, "y": ROWS},
    "bottom": {"x": COLUMNS, "y": ROWS},
    "page": {"the page": graphics.PAGES, "x": WIDTH, "y": HEIGHT},
    "map": {"the map": 4, "x": backgrounds.SIDE, "y": backgrounds.SIDE},
    "sprite": {"the sprite": 2 * sprites.COUNT},
    "pixel": {"x": WIDTH, "y": 2 * HEIGHT},
}
_INDEX = re.compile(r"(?:\([^()]*\)|[^,])+")  # A comma in brackets does not end an index.
_SPRITE_FIELDS = "active character palette flip_across flip_down depth width height home_x home_y"
_SUB_PALETTE_BIT = 0x10  # of the high byte of a map's entry

Look = dict[str, Value]  # the value of each part of a thing, by what follows the thing's name


class ScreenTarget(Target):
    def __init__(
        self, text: str, memory: Memory, addresses: range, look_of: Callable[[bytes], Look]
    ) -> None:
        self.text, self.addresses, self.look_of = text, addresses, look_of
        self._memory = memory
        self.slot = Slot(lambda: next(iter(self.look().values())), refuse_to_set, addresses)
        self._seen = self.look()

    def look(self) -> Look:
        return self.look_of(self._memory.read(self.addresses.start, len(self.addresses)))

    def update(self) -> Element | None:
        old, self._seen = self._seen, self.look()
        for part, value in self._seen.items():
            if value != old[part]:
                return Element(self.text + part, old[part], value)
        return None


def find_screen_target(text: str, machine: Machine) -> ScreenTarget:
    match = re.fullmatch(r"(\w+)\s*\[(.*)\]", text.strip())
    kind = match[1].lower() if match else ""
    parts = _INDEX.findall(match[2]) if match else []
    if kind not in _INDICES or len(parts) != len(_INDICES[kind]):
        raise RetroError(f"name one of {FORMS}")
    indices = [
        check_range(name, whole(Expression(part, machine).value()), 0, count - 1)
        for part, (name, count) in zip(parts, _INDICES[kind].items(), strict=True)
    ]
    if kind == "pixel":
        kind, indices = _shown_at(machine.memory, *indices)
    return _target(machine.memory, kind, indices)


def _target(memory: Memory, kind: str, indices: list[int]) -> ScreenTarget:
    text = f"{kind}[{','.join(map(str, indices))}]"
    start = _address(kind, indices)
    if kind == "sprite":
        return ScreenTarget(text, memory, range(start, start + Sprite.size()), _look_of_sprite)
    if kind in ("page", "map"):
        width = 2 if kind == "map" else 1
        return ScreenTarget(text, memory, range(start, start + width), _look_of_number)
    return ScreenTarget(text, memory, range(start, _colours_of(start) + 1), _look_of_cell)


def _address(kind: str, indices: list[int]) -> int:
    match kind, indices:
        case "top" | "bottom", [x, y]:
            screen = screens.TOP if kind == "top" else screens.BOTTOM
            return screens.TEXT[screen] + y * COLUMNS + x
        case "page", [page, x, y]:
            return graphics.page_address(page) + y * WIDTH + x
        case "map", [number, x, y]:
            return backgrounds.map_address(*divmod(number, 2)) + 2 * (y * backgrounds.SIDE + x)
        case "sprite", [number]:
            return sprites.TABLE + number * Sprite.size()
    raise NotImplementedError(kind)


def _colours_of(cell: int) -> int:
    return cell - screens.TEXT[screens.TOP] + screens.COLOURS[screens.TOP]


def _look_of_number(data: bytes) -> Look:
    return {"": int.from_bytes(data, "little")}


def _look_of_cell(data: bytes) -> Look:
    """The bytes run from the cell's character to its colours."""
    return {"": data[0], ".colours": data[-1]}


def _look_of_sprite(data: bytes) -> Look:
    """Where a sprite changes by itself, its goal counts, since an instruction gave it that."""
    sprite = Sprite.from_buffer_copy(data)
    look: Look = {f".{field}": getattr(sprite, field) for field in _SPRITE_FIELDS.split()}
    motions = {
        "x": sprites.MOVING,
        "y": sprites.MOVING,
        "angle": sprites.TURNING,
        "scale": sprites.SCALING,
    }
    for field, motion in motions.items():
        fixed = getattr(sprite, f"to_{field}" if sprite.running & motion else field)
        if field == "angle":
            fixed %= sprites.FULL_TURN
        look[f".{field}"] = Fraction(fixed, ONE)
    if sprite.pictures:
        look[".character"] = sprite.first_picture
    look[".pictures"] = sprite.pictures
    return look


def _shown_at(memory: Memory, x: int, y: int) -> tuple[str, list[int]]:
    """In a copy of memory, recolour each thing that may show there, until the pixel changes.

    That leaves all the rules of depth, clipping and transparency to the composer. Where nothing
    shows, the question is what emptied the cell of text there.
    """
    copy = Memory(RAM_START)
    memory.copy_to(0, RAM_START, copy, 0)
    for entry in range(6 * screens.PALETTE_BYTES // 2):  # No two entries may look alike.
        copy.set_half(screens.PALETTES + 2 * entry, entry)
    start = (y * WIDTH + x) * PIXEL_BYTES
    pixel = slice(start, start + PIXEL_BYTES)
    shown = compose_rgba(copy)[pixel]
    candidates = _candidates(copy, x, y)
    for kind, indices in candidates:
        _recolour(copy, kind, _address(kind, indices))
        if compose_rgba(copy)[pixel] != shown:
            return kind, indices
    return candidates[0]


def _candidates(memory: Memory, x: int, y: int) -> list[tuple[str, list[int]]]:
    screen, y = divmod(y, HEIGHT)
    page = memory.get(graphics.SHOWN + 4 * screen) % graphics.PAGES
    things = [("top" if screen == screens.TOP else "bottom", [x // TILE, y // TILE])]
    things.append(("page", [page, x, y]))
    for number in (2 * screen, 2 * screen + 1):
        scroll_x, scroll_y = layers.scroll(memory, screen, number % 2)
        column = (x + scroll_x) // TILE % backgrounds.SIDE
        row = (y + scroll_y) // TILE % backgrounds.SIDE
        things.append(("map", [number, column, row]))
    for number, _ in sprites.with_field_set(memory, screen, "active"):
        things.append(("sprite", [screen * sprites.COUNT + number]))
    return things


def _recolour(memory: Memory, kind: str, address: int) -> None:
    """What is transparent stays so."""
    if kind == "sprite":
        Sprite.at(memory, address, 0).palette ^= 1
    elif kind == "map":
        memory.set_byte(address + 1, memory.get_byte(address + 1) ^ _SUB_PALETTE_BIT)
    elif kind == "page":
        memory.set_byte(address, _other_unless_zero(memory.get_byte(address)))
    else:
        background, ink = divmod(memory.get_byte(_colours_of(address)), 16)
        memory.set_byte(_colours_of(address), 16 * _other_unless_zero(background) + (ink ^ 1))


def _other_unless_zero(colour: int) -> int:
    if colour == 0:
        return 0
    return 2 if colour == 1 else 1
