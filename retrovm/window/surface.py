"""The host's window, which shows the console and the viewers, each at a whole-number scale."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pyglet
from PIL import Image, ImageColor
from pyglet import gl

from retrovm.display import Bytes
from retrovm.errors import RetroError, printable
from retrovm.window.body import DESK
from retrovm.window.docking import Size, fit_with_panel, size_with_panel
from retrovm.window.layout import LARGEST, SMALLEST, Viewport, opening_size
from retrovm.window.scene import ImagePatch


class _Window(pyglet.window.Window):  # type: ignore[misc]
    """Leaves it to us when to draw and when to close, which pyglet's loop would decide."""

    def draw(self, dt: float) -> None:
        pass

    def on_close(self) -> None:
        self.has_exit = True


class _Before(NamedTuple):
    """The window as it was before it grew for the viewers."""

    size: Size
    scale: int
    location: tuple[int, int] | None  # This is None if it did not have to move.


class Surface:
    def __init__(self, scale: int | None, arrangement: str | None) -> None:
        self._scale = scale
        self._arrangement = arrangement  # None means whichever fills the window best.
        self._is_rearranged = False
        self.shows_viewers = False
        self._before: _Before | None = None
        desktop = pyglet.display.get_display().get_default_screen()
        width, height = opening_size(desktop.width, desktop.height, scale, arrangement)
        # Without vsync, a slow monitor or a hidden window cannot hold the machine back.
        self.window = _Window(
            width, height, "retrovm", resizable=True, vsync=False, file_drops=True
        )
        if not gl.gl_info.have_version(3, 3):
            self.window.close()
            raise RetroError("the graphics driver is too old")
        self.window.set_minimum_size(*SMALLEST)
        self._centre(width, height)
        self._console, self._panel = _Texture(), _Texture()
        self._console.resize(*LARGEST)

    @property
    def viewport(self) -> Viewport:
        """In real pixels, which is also how pyglet reports the pointer on a HiDPI screen."""
        width, height = self.window.get_framebuffer_size()
        alone = Viewport.fit(width, height, self._arrangement)
        if not self.shows_viewers:
            return alone
        scale = self._before.scale if self._before and not self.window.fullscreen else alone.scale
        return fit_with_panel(width, height, scale, self._arrangement)

    @property
    def arrangement(self) -> str:
        return self._arrangement or self.viewport.layout.arrangement

    def arrange(self, arrangement: str) -> None:
        self._arrangement, self._is_rearranged = arrangement, True
        self.shows_viewers, self._before = False, None
        self._fit_window()

    def toggle_viewers(self) -> None:
        """The window grows to hold them, and afterwards goes back to what it was."""
        self.shows_viewers = not self.shows_viewers
        self._fit_window()

    def ask_to_close(self) -> None:
        """Do as the window's close button does."""
        self.window.has_exit = True

    def toggle_full_screen(self) -> None:
        self.window.set_fullscreen(not self.window.fullscreen)
        if not self.window.fullscreen:
            self.window.set_minimum_size(*SMALLEST)  # On X11 it is a new window.
            self._fit_window()

    def set_title(self, title: str) -> None:
        self.window.set_caption(f"{printable(title)} - retrovm")

    def _fit_window(self) -> None:
        """What is asked for in full screen takes effect when that ends."""
        if self.window.fullscreen:
            return
        desktop, before = self.window.screen, self._before
        if self._is_rearranged:
            self._is_rearranged = False
            self._resize(
                *opening_size(desktop.width, desktop.height, self._scale, self._arrangement)
            )
        if self.shows_viewers:
            self._before = before or self._grow_for_viewers()
        elif before:
            self._before = None
            self._resize(*before.size)
            if before.location:
                self.window.set_location(*before.location)

    def _grow_for_viewers(self) -> _Before:
        size = self.window.get_size()
        pixels: Size = self.window.get_framebuffer_size()
        scale = Viewport.fit(*pixels, self._arrangement).scale
        # On a HiDPI screen, the desktop's unit is more than one pixel.
        unit, screen = pixels[0] / size[0], self.window.screen
        desktop = int(screen.width * unit), int(screen.height * unit)
        width, height = size_with_panel(desktop, pixels, scale, self._arrangement)
        location = self.window.get_location()
        has_moved = self._resize(math.ceil(width / unit), math.ceil(height / unit))
        return _Before(size, scale, location if has_moved else None)

    def _resize(self, width: int, height: int) -> bool:
        """The window moves only if it would leave the desktop. This says whether it did."""
        if (width, height) == self.window.get_size():
            return False
        desktop = self.window.screen
        x, y = self.window.get_location()
        self.window.set_size(width, height)
        spare_x, spare_y = desktop.width - width, desktop.height - height
        left, top = x - desktop.x, y - desktop.y
        is_on_this_monitor = left < desktop.width and top < desktop.height
        must_move: bool = is_on_this_monitor and (left > spare_x or top > spare_y)
        if must_move:
            self._centre(width, height)
        return must_move

    def _centre(self, width: int, height: int) -> None:
        desktop = self.window.screen
        left, top = max(0, desktop.width - width) // 2, max(0, desktop.height - height) // 2
        self.window.set_location(desktop.x + left, desktop.y + top)

    def show(self, image: Image.Image, viewport: Viewport) -> None:
        self.update([ImagePatch(0, 0, np.asarray(image.convert("RGBA")))], viewport)

    def set_panel(self, pixels: Bytes) -> None:
        """Take the viewers' picture as RGBA. The next `update` shows it."""
        self.window.switch_to()
        height, width, _ = pixels.shape
        self._panel.resize(width, height)
        self._panel.paint(ImagePatch(0, 0, pixels))

    def update(self, patches: Iterable[ImagePatch], viewport: Viewport) -> None:
        """Paint patches of RGBA over the picture that was last shown, and show the result."""
        self.window.switch_to()
        for patch in patches:
            self._console.paint(patch)
        layout, scale, left, top, window_height, panel = viewport
        if self.window.get_framebuffer_size() != (layout.width * scale, layout.height * scale):
            red, green, blue = (channel / 255 for channel in ImageColor.getrgb(DESK))
            gl.glClearColor(red, green, blue, 1)
            gl.glClear(gl.GL_COLOR_BUFFER_BIT)
        self._console.copy_to_window(layout.width, layout.height, scale, left, window_height - top)
        if panel:
            self._panel.copy_to_window(
                *panel.size, panel.scale, panel.left, window_height - panel.top
            )
        self.window.flip()


class _Texture:
    """A texture, and a framebuffer that reads it. `pyglet.image` would load all of its codecs."""

    def __init__(self) -> None:
        self._texture, self._framebuffer = gl.GLuint(), gl.GLuint()
        self._size = 0, 0
        gl.glGenTextures(1, self._texture)
        gl.glGenFramebuffers(1, self._framebuffer)

    def resize(self, width: int, height: int) -> None:
        if (width, height) == self._size:
            return
        self._size = width, height
        gl.glBindTexture(gl.GL_TEXTURE_2D, self._texture)
        gl.glTexImage2D(
            gl.GL_TEXTURE_2D, 0, gl.GL_RGBA8, *self._size, 0, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, None
        )
        gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, self._framebuffer)
        gl.glFramebufferTexture2D(
            gl.GL_READ_FRAMEBUFFER, gl.GL_COLOR_ATTACHMENT0, gl.GL_TEXTURE_2D, self._texture, 0
        )
        gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, 0)

    def paint(self, patch: ImagePatch) -> None:
        height, width, _ = patch.pixels.shape
        area, data = (patch.x, patch.y, width, height), np.ascontiguousarray(patch.pixels)
        gl.glBindTexture(gl.GL_TEXTURE_2D, self._texture)
        gl.glTexSubImage2D(gl.GL_TEXTURE_2D, 0, *area, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, data.ctypes)

    def copy_to_window(self, width: int, height: int, scale: int, left: int, top: int) -> None:
        """OpenGL's rows count upward, as `top` does, so this turns the picture over."""
        target = (left, top, left + width * scale, top - height * scale)
        gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, self._framebuffer)
        gl.glBlitFramebuffer(0, 0, width, height, *target, gl.GL_COLOR_BUFFER_BIT, gl.GL_NEAREST)
        gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, 0)
