"""Two scrolling layers of tiles for each screen.

Where it differs from the handheld:
- `copy_map` keeps its source inside the map. BASIC uses `copy_cells`, which reads zeros outside it
  as the handheld does.
- What the handheld does with a negative destination is known only for a source at 0,0. `copy_cells`
  does the same for every source.
- A clip rectangle wraps round the screen's edges only while `petit_rules` is set.
"""

from retrovm.devices.base import Device, Layout, Record, approach, clamp, service, within
from retrovm.devices.screens import COLUMNS, ROWS
from retrovm.devices.spans import Span, clipped

SIDE = 64
FLIP_ACROSS, FLIP_DOWN = 1 << 10, 1 << 11  # in a map's cell


class Layer(Record):
    x: int
    y: int
    to_x: int
    to_y: int
    frames: int


LAYOUT = Layout(0x1040)
MAP_BYTES = LAYOUT.constant("MAP_BYTES", 2 * SIDE * SIDE)
SCREEN = LAYOUT.register("map_screen", "The screen that the services work on")
SCROLLING = LAYOUT.register("maps_scrolling", "Whether any layer is on its way somewhere")
CLIPS = LAYOUT.area("map_clips", 32, "For each screen, the cells that show its layers: x1 y1 x2 y2")
LAYERS = LAYOUT.records(
    "layers", Layer, 4, "For each map: its offset in 20.12 pixels, and where it goes in how long"
)
MAPS = LAYOUT.area(
    "maps",
    4 * MAP_BYTES,
    "For each screen, layer 0 (in front) and layer 1: 64 rows of 64 cells. A cell is two bytes: "
    "tile + 1024 × flipped across + 2048 × flipped down + 4096 × sub-palette",
    at=0x1_0000,
)

LAYER = {"layer": "0 (in front) or 1"}
CORNERS = {"x1 y1 x2 y2": "two opposite corners, in cells, 0-63"}
TARGET = {"to_x to_y": "the cell for the copy's top left corner"}


def map_address(screen: int, layer: int) -> int:
    return MAPS + (2 * screen + layer) * MAP_BYTES


class Backgrounds(Device):
    """Backgrounds"""

    layout = LAYOUT
    is_translated = True

    def power_on(self) -> None:
        self.memory.set_cells(CLIPS, *(0, 0, COLUMNS - 1, ROWS - 1) * 2)

    def end_frame(self) -> None:
        if not self.memory.get(SCROLLING):
            return
        is_scrolling = False
        for index in range(4):
            layer = Layer.at(self.memory, LAYERS, index)
            if layer.frames > 0:
                layer.x = approach(layer.x, layer.to_x, layer.frames)
                layer.y = approach(layer.y, layer.to_y, layer.frames)
                layer.frames -= 1
            if layer.frames > 0:
                is_scrolling = True
        self.memory.set(SCROLLING, is_scrolling)

    @service(
        "layer x y frames --",
        arguments=LAYER
        | {
            "x y": "pixels of the map, which wraps every 512",
            "frames": "how long it takes, or 0 for at once",
        },
    )
    def scroll_map(self, number: int, x: int, y: int, frames: int) -> None:
        """Bring that pixel of the map to the top left corner, at once or over some frames."""
        layer = Layer.at(self.memory, LAYERS, 2 * self._screen + within(number, 0, 1, name="layer"))
        layer.frames = within(frames, 0, name="frames")
        layer.to_x, layer.to_y = x << 12, y << 12
        if frames:
            self.memory.set(SCROLLING, 1)
        else:
            layer.x, layer.y = layer.to_x, layer.to_y

    @service(
        "layer x1 y1 x2 y2 cell --",
        cycles=100,
        arguments=LAYER | CORNERS | {"cell": "a tile with its flips and sub-palette, as in `maps`"},
    )
    def fill_map(self, layer: int, x1: int, y1: int, x2: int, y2: int, cell: int) -> None:
        """Fill a rectangle of cells. Its corners are included, and are kept inside the map."""
        columns, rows = _clamped(x1, x2), _clamped(y1, y2)
        first_row = self._cell(layer, columns.start, rows.start)
        for column in range(columns.length):
            self.memory.set_half(first_row + 2 * column, cell)
        for row in range(1, rows.length):
            self.memory.copy(first_row, 2 * columns.length, first_row + 2 * SIDE * row)

    @service("layer x1 y1 x2 y2 to_x to_y --", cycles=100, arguments=LAYER | CORNERS | TARGET)
    def copy_map(self, layer: int, x1: int, y1: int, x2: int, y2: int, x: int, y: int) -> None:
        """Copy a rectangle within a map. What would land outside it is lost."""
        within(layer, 0, 1, name="layer")
        columns, rows = _clamped(x1, x2), _clamped(y1, y2)
        self._shift(layer, columns, rows, x - columns.start, y - rows.start)

    @service(
        "layer x1 y1 x2 y2 to_x to_y --",
        cycles=100,
        arguments=LAYER | CORNERS | TARGET,
    )
    def copy_cells(self, layer: int, x1: int, y1: int, x2: int, y2: int, x: int, y: int) -> None:
        """As BASIC copies: cells from outside the map arrive as 0. A negative `to_x` or `to_y`
        counts as positive, and clears the cells between the copy and that edge."""
        within(layer, 0, 1, name="layer")
        columns, rows = clipped(x1, x2, SIDE), clipped(y1, y2, SIDE)
        dx, dy = abs(x) - min(x1, x2), abs(y) - min(y1, y2)
        self._shift(layer, columns, rows, dx, dy)
        across = clipped(x, max(x1, x2) + dx, SIDE)
        down = clipped(y, max(y1, y2) + dy, SIDE)
        copied = across.part(columns.start + dx, columns.stop + dx)
        for row in range(down.start, down.stop):
            if rows.start <= row - dy < rows.stop:
                self._clear(layer, row, Span(across.start, copied.start))
                self._clear(layer, row, Span(copied.stop, across.stop))
            else:
                self._clear(layer, row, across)

    def _clear(self, layer: int, row: int, columns: Span) -> None:
        self.memory.fill(self._cell(layer, columns.start, row), 2 * columns.length, 0)

    def _shift(self, layer: int, columns: Span, rows: Span, dx: int, dy: int) -> None:
        """Copy cells of the map to that far from where they are."""
        columns, rows = columns.part(-dx, SIDE - dx), rows.part(-dy, SIDE - dy)
        if columns.length:
            for n in range(rows.length):
                source = self._cell(layer, columns.start, rows.nth(n, dy > 0))
                self.memory.copy(source, 2 * columns.length, source + 2 * (SIDE * dy + dx))

    @property
    def _screen(self) -> int:
        return self.memory.get(SCREEN) & 1

    def _cell(self, layer: int, x: int, y: int) -> int:
        return map_address(self._screen, within(layer, 0, 1, name="layer")) + 2 * (SIDE * y + x)


def _clamped(a: int, b: int) -> Span:
    """Ends outside the map are moved to its edge, so the span is never empty."""
    return Span(clamp(min(a, b), 0, SIDE - 1), clamp(max(a, b), 0, SIDE - 1) + 1)
