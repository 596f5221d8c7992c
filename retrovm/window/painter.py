"""Draws the window, and sends the surface only the parts that have changed."""

from typing import TYPE_CHECKING

from retrovm import display
from retrovm.display import as_array
from retrovm.memory import Memory
from retrovm.window.events import Events
from retrovm.window.layout import Viewport
from retrovm.window.meter import Reading
from retrovm.window.scene import Scene
from retrovm.window.surface import Surface

if TYPE_CHECKING:
    from retrovm.window.viewers.dock import Dock


class Painter:
    def __init__(self, surface: Surface, events: Events) -> None:
        self._surface, self._events = surface, events
        self._shown: tuple[Scene, Viewport] | None = None
        self._shown_rgba = b""
        self._shown_reading = Reading()
        self._viewers: Dock | None = None  # They are loaded when they are first opened.

    def draw(self, scene: Scene, viewport: Viewport, memory: Memory, reading: Reading) -> None:
        rgba = display.rgba(memory)
        is_same_scene = self._shown == (scene, viewport)
        viewers = self._viewers if viewport.layout.viewers else None
        redrawn = viewers.refresh(memory, self._events.pointer) if viewers else []
        is_same_picture = rgba == self._shown_rgba
        meter = [] if reading == self._shown_reading else [scene.meter(reading)]
        self._shown, self._shown_rgba, self._shown_reading = (scene, viewport), rgba, reading
        if is_same_scene and is_same_picture and not redrawn:
            if meter:
                self._surface.update(meter, viewport)
            return
        pixels = viewers.mark(as_array(rgba)) if viewers else as_array(rgba)
        if is_same_scene and not scene.cards:  # A card lets the screen show through.
            self._surface.update(scene.screens(pixels) + meter + redrawn, viewport)
        else:
            image = scene.draw(pixels, reading)
            if viewers:
                viewers.paste_on(image)
            self._surface.show(image, viewport)

    def invalidate(self, *_: int) -> None:
        """The next `draw` sends the whole picture."""
        self._shown = None

    def toggle_viewers(self) -> None:
        from retrovm.window.viewers.dock import Dock

        self._viewers = self._viewers or Dock()
        self._events.on_click, self._events.pointer = self._click_viewers, None
        self._surface.toggle_viewers()

    def _click_viewers(self, x: int, y: int) -> None:
        if self._viewers and self._surface.viewport.layout.viewers:
            self._viewers.click(x, y)
