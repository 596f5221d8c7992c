"""Lays the layers over each other. This and all that it calls keep to the hardware subset."""

from retrovm.devices import graphics, screens
from retrovm.devices import panel as panel_device
from retrovm.devices.screens import HEIGHT, ROWS, WIDTH
from retrovm.memory import Memory
from retrovm.picture import layers, panel, plain_text, sprites
from retrovm.picture.canvas import PIXEL_BYTES, ROW_BYTES, SCREEN_COLOURS, Box, Canvas, first_colour
from retrovm.picture.changes import ALL_ROWS, Changes
from retrovm.picture.tiles import TILE


class Composer:
    """Keeps `pixels` as the picture of `memory`: 384 rows of 256 pixels, top screen first."""

    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self.pixels = Memory(2 * HEIGHT * ROW_BYTES)
        # A unit's memories must be its own attributes, for that is where an engine finds them.
        self.colours = Memory(2 * SCREEN_COLOURS * PIXEL_BYTES)
        self.zeros = Memory(WIDTH)
        self.drawn = Memory(screens.VIDEO.stop)
        self._canvas = Canvas(memory, self.pixels, self.colours, self.zeros)
        self._changes = Changes(memory, self.drawn)

    def draw(self) -> int:
        """Bring the pixels up to date. Gives how many rows of cells were drawn, so 0 for none."""
        top, bottom = self._prepare(screens.TOP), self._prepare(screens.BOTTOM)
        # This large copy comes first, so that it does not push the pixels out of the CPU's cache.
        self._changes.forget()
        return self._draw_rows(screens.TOP, top) + self._draw_rows(screens.BOTTOM, bottom)

    def _prepare(self, screen: int) -> int:
        """Bring a screen's colours up to date, and give its rows that need drawing."""
        is_first = self.pixels.get(screen * HEIGHT * ROW_BYTES) == 0  # A drawn pixel is opaque.
        if is_first or self._changes.has_new_palettes(screen):
            self._canvas.load_palettes(screen)
            return ALL_ROWS
        return self._changes.rows(screen)

    def _draw_rows(self, screen: int, rows: int) -> int:
        """Draw each run of neighbouring rows as one band, and count the rows."""
        count = first = 0
        for row in range(ROWS + 1):
            if rows >> row & 1:
                continue
            if first < row:
                self._draw_band(Box(screen, 0, TILE * first, WIDTH, TILE * row))
                count += row - first
            first = row + 1
        return count

    def _draw_band(self, band: Box) -> None:
        if not panel.hides_layers(self.memory, band.screen):
            self._draw_layers(band)
        if layers.has_plain_text(self.memory, band.screen):
            plain_text.draw(self._canvas, band)
        if panel.is_shown(self.memory, band.screen):
            panel.draw(self._canvas, band)
            if self.memory.get(panel_device.KIND) == panel_device.PLAIN:
                layers.draw_text(self._canvas, band)

    def _draw_layers(self, band: Box) -> None:
        """From the back to the front."""
        canvas, visible = self._canvas, self.memory.get(screens.VISIBLE)
        self._draw_depth(band, 3)
        if visible & screens.SHOW_BG1:
            layers.draw_map(canvas, band, 1)
        self._draw_depth(band, 2)
        if visible & screens.SHOW_BG0:
            layers.draw_map(canvas, band, 0)
        self._draw_depth(band, 1)
        if not panel.hides_text(self.memory, band.screen):
            layers.draw_text(canvas, band)
        self._draw_depth(band, 0)

    def _draw_depth(self, band: Box, depth: int) -> None:
        """Depth 3 has the backdrop too, which a page paints in the same pass as itself."""
        canvas, visible = self._canvas, self.memory.get(screens.VISIBLE)
        is_panel_off = band.screen == screens.BOTTOM and not visible & screens.SHOW_PANEL
        if is_panel_off and self.memory.get(screens.PETIT_RULES):
            visible = 0  # The panel's flag also hides the lower screen's graphics and sprites.
        backdrop = canvas.colour(first_colour(band.screen, screens.BG_PALETTE)) if depth == 3 else 0
        page_depth = self.memory.get(graphics.PRIORITY + 4 * band.screen) & 3
        if visible & screens.SHOW_GRAPHICS and depth == page_depth:
            layers.draw_page(canvas, band, backdrop)
        elif backdrop:
            canvas.fill(band, backdrop)
        if visible & screens.SHOW_SPRITES:
            sprites.draw(canvas, band, depth)
