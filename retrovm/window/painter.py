"""Draws the window, and sends the surface only the parts that have changed."""

from collections.abc import Callable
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
    from retrovm.window.code.tab import CodeTab
    from retrovm.window.viewers.dock import Dock
    from retrovm.window.viewers.panel import ViewerPanel


class Painter:
    def __init__(
        self, surface: Surface, events: Events, make_code_tab: "Callable[[], CodeTab]"
    ) -> None:
        self._surface, self._events = surface, events
        self._make_code_tab = make_code_tab
        self._shown: tuple[Scene, Viewport] | None = None
        self._shown_rgba = b""
        self._shown_reading = Reading()
        self._dock: Dock | None = None

    def draw(self, scene: Scene, viewport: Viewport, memory: Memory, reading: Reading) -> None:
        rgba = display.rgba(memory)
        is_same_scene = self._shown == (scene, viewport)
        is_panel_redrawn = self._refresh_panel(viewport, memory)
        is_same_picture = rgba == self._shown_rgba
        meter = [] if reading == self._shown_reading else [scene.meter(reading)]
        self._shown, self._shown_rgba, self._shown_reading = (scene, viewport), rgba, reading
        if is_same_scene and is_same_picture and not is_panel_redrawn:
            if meter:
                self._surface.update(meter, viewport)
            return
        panel = self._events.panel
        pixels = panel.mark(as_array(rgba)) if panel and viewport.panel else as_array(rgba)
        if is_same_scene and not scene.cards:  # A card lets the screen show through.
            self._surface.update(scene.screens(pixels) + meter, viewport)
        else:
            self._surface.show(scene.draw(pixels, reading), viewport)

    def invalidate(self, *_: int) -> None:
        """The next `draw` sends the whole picture."""
        self._shown = None

    def toggle_viewers(self) -> None:
        self._surface.toggle_viewers()
        self._load_panel().set_place(self._surface.viewport.panel)

    def show_code(self) -> None:
        """Open the viewers at the Code tab."""
        self._load_panel().choose_code()
        if not self._surface.shows_viewers:
            self.toggle_viewers()

    def _load_panel(self) -> "ViewerPanel":
        """The viewers are imported only when they first open, so that the window opens sooner."""
        if not self._events.panel:
            from retrovm.window.viewers.dock import Dock
            from retrovm.window.viewers.panel import ViewerPanel

            self._events.panel = ViewerPanel(self._make_code_tab())
            self._dock = Dock(self._events.panel)
        return self._events.panel

    def _refresh_panel(self, viewport: Viewport, memory: Memory) -> bool:
        """Give the surface the panel's new picture, and say whether there was one."""
        if not self._dock:
            return False
        self._load_panel().set_place(viewport.panel)
        picture = self._dock.refresh(memory, self._events.pointer) if viewport.panel else None
        if picture is not None:
            self._surface.set_panel(picture)
        return picture is not None
