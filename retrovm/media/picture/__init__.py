"""Composes what the screens show from what memory holds."""

from functools import cache

import numpy as np

from retrovm.devices import graphics, screens
from retrovm.devices import panel as panel_device
from retrovm.devices.screens import HEIGHT, WIDTH
from retrovm.media.picture import layers, panel, sprites
from retrovm.media.picture.tiles import Bytes, Canvas, Numbers, read_array
from retrovm.memory import Memory

__all__ = ["Bytes", "compose"]


def compose(memory: Memory) -> Bytes:
    """Both screens, upper above lower: 384 rows of 256 pixels of red, green and blue."""
    pixels = np.empty((2, HEIGHT, WIDTH, 3), np.uint8)
    for screen in (screens.TOP, screens.BOTTOM):
        entries = read_array(memory, screens.palette_address(screen, 0), 3 * screens.PALETTE_BYTES)
        colours = np.concatenate([_rgb()[entries.view("<u2")], panel.COLOURS])
        colours.take(_canvas(memory, screen), axis=0, out=pixels[screen], mode="clip")
    return pixels.reshape(2 * HEIGHT, WIDTH, 3)


def _canvas(memory: Memory, screen: int) -> Canvas:
    """Draws the layers from the back to the front. What is left at 0 shows the backdrop."""
    canvas = np.zeros((HEIGHT, WIDTH), np.uint16)
    visible = memory.get(screens.VISIBLE)
    sprites_at = sprites.by_depth(memory, screen) if visible & screens.SHOW_SPRITES else {}
    page_depth = memory.get(graphics.PRIORITY + 4 * screen) & 3

    def draw_depth(depth: int) -> None:
        if visible & screens.SHOW_GRAPHICS and depth == page_depth:
            layers.draw_page(canvas, memory, screen)
        sprites.draw(canvas, memory, screen, sprites_at.get(depth, []))

    draw_depth(3)
    if visible & screens.SHOW_BG1:
        layers.draw_map(canvas, memory, screen, 1)
    draw_depth(2)
    if visible & screens.SHOW_BG0:
        layers.draw_map(canvas, memory, screen, 0)
    draw_depth(1)
    layers.draw_text(canvas, memory, screen)
    draw_depth(0)
    if screen == screens.BOTTOM and visible & screens.SHOW_PANEL:
        panel.draw(canvas, memory)
        if memory.get(panel_device.KIND) == panel_device.PLAIN:  # text shows on a plain panel
            layers.draw_text(canvas, memory, screen)
    return canvas


@cache
def _rgb() -> Bytes:
    """The colour of each of the 65,536 palette entries."""
    entry = np.arange(1 << 16)
    red, green, blue = entry & 31, entry >> 5 & 31, entry >> 10 & 31
    # Green's sixth bit counts for half a step, so that the default white is pure white.
    half_step = (entry >> 15) * 4
    channels = [_eight_bits(red), _eight_bits(green) + half_step, _eight_bits(blue)]
    return np.stack(channels, axis=-1).clip(0, 255).astype(np.uint8)


def _eight_bits(five_bits: Numbers) -> Numbers:
    """The top bits are repeated below, so that 31 becomes 255."""
    return (five_bits << 3) | (five_bits >> 2)
