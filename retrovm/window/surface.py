"""The host's window, which shows one picture at a whole-number scale."""

from collections.abc import Iterable

import numpy as np
import pyglet
from PIL import Image, ImageColor
from pyglet import gl

from retrovm.errors import RetroError, printable
from retrovm.window.body import DESK
from retrovm.window.layout import LARGEST, SMALLEST, VIEWERS, Viewport, opening_size
from retrovm.window.scene import ImagePatch


class _Window(pyglet.window.Window):  # type: ignore[misc]
    """Leaves it to us when to draw and when to close, which pyglet's loop would decide."""

    def draw(self, dt: float) -> None:
        pass

    def on_close(self) -> None:
        self.has_exit = True


class Surface:
    def __init__(self, scale: int | None, arrangement: str | None) -> None:
        self._scale = scale
        self._arrangement = arrangement  # None means whichever fills the window best.
        self._needs_fitting = False
        self.shows_viewers = False
        self._size_without_viewers: tuple[int, int] | None = None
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
        self._texture, self._framebuffer = _make_texture(*LARGEST)

    @property
    def viewport(self) -> Viewport:
        """In real pixels, which is also how pyglet reports the pointer on a HiDPI screen."""
        width, height = self.window.get_framebuffer_size()
        return Viewport.fit(width, height, VIEWERS if self.shows_viewers else self._arrangement)

    @property
    def arrangement(self) -> str:
        return self._arrangement or self.viewport.layout.arrangement

    def arrange(self, arrangement: str) -> None:
        self._arrangement, self._needs_fitting = arrangement, True
        self.shows_viewers, self._size_without_viewers = False, None
        if not self.window.fullscreen:
            self._fit_window()

    def toggle_viewers(self) -> None:
        """The window grows to hold them, and afterwards goes back to the size that it had."""
        self.shows_viewers, self._needs_fitting = not self.shows_viewers, True
        if not self.window.fullscreen:
            if self.shows_viewers:
                self._size_without_viewers = self.window.get_size()
            self._fit_window()

    def ask_to_close(self) -> None:
        """Do as the window's close button does."""
        self.window.has_exit = True

    def toggle_full_screen(self) -> None:
        self.window.set_fullscreen(not self.window.fullscreen)
        if not self.window.fullscreen:
            self.window.set_minimum_size(*SMALLEST)  # On X11 it is a new window.
            if self._needs_fitting:
                self._fit_window()

    def set_title(self, title: str) -> None:
        self.window.set_caption(f"{printable(title)} - retrovm")

    def _fit_window(self) -> None:
        """Size the window for the arrangement, and move it only if it would leave the desktop."""
        self._needs_fitting = False
        desktop = self.window.screen
        if self.shows_viewers:
            width, height = opening_size(desktop.width, desktop.height, None, VIEWERS)
        elif self._size_without_viewers:
            width, height = self._size_without_viewers
        else:
            width, height = opening_size(
                desktop.width, desktop.height, self._scale, self._arrangement
            )
        x, y = self.window.get_location()
        self.window.set_size(width, height)
        spare_x, spare_y = desktop.width - width, desktop.height - height
        left, top = x - desktop.x, y - desktop.y
        is_on_this_monitor = left < desktop.width and top < desktop.height
        if is_on_this_monitor and (left > spare_x or top > spare_y):
            self._centre(width, height)

    def _centre(self, width: int, height: int) -> None:
        desktop = self.window.screen
        left, top = max(0, desktop.width - width) // 2, max(0, desktop.height - height) // 2
        self.window.set_location(desktop.x + left, desktop.y + top)

    def show(self, image: Image.Image, viewport: Viewport) -> None:
        self.update([ImagePatch(0, 0, np.asarray(image.convert("RGBA")))], viewport)

    def update(self, patches: Iterable[ImagePatch], viewport: Viewport) -> None:
        """Paint patches of RGBA over the picture that was last shown, and show the result."""
        self.window.switch_to()
        gl.glBindTexture(gl.GL_TEXTURE_2D, self._texture)
        for patch in patches:
            _upload(patch)
        width, height = viewport.layout.width, viewport.layout.height
        if self.window.get_framebuffer_size() != (width * viewport.scale, height * viewport.scale):
            red, green, blue = (channel / 255 for channel in ImageColor.getrgb(DESK))
            gl.glClearColor(red, green, blue, 1)
            gl.glClear(gl.GL_COLOR_BUFFER_BIT)
        # OpenGL's rows count upward, so the copy turns the picture over as it scales.
        left, top = viewport.left, viewport.window_height - viewport.top
        target = (left, top, left + width * viewport.scale, top - height * viewport.scale)
        gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, self._framebuffer)
        gl.glBlitFramebuffer(0, 0, width, height, *target, gl.GL_COLOR_BUFFER_BIT, gl.GL_NEAREST)
        gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, 0)
        self.window.flip()


def _make_texture(width: int, height: int) -> tuple[int, int]:
    """A texture, and a framebuffer that reads it. `pyglet.image` would load all of its codecs."""
    texture, framebuffer = gl.GLuint(), gl.GLuint()
    gl.glGenTextures(1, texture)
    gl.glBindTexture(gl.GL_TEXTURE_2D, texture)
    gl.glTexImage2D(
        gl.GL_TEXTURE_2D, 0, gl.GL_RGBA8, width, height, 0, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, None
    )
    gl.glGenFramebuffers(1, framebuffer)
    gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, framebuffer)
    gl.glFramebufferTexture2D(
        gl.GL_READ_FRAMEBUFFER, gl.GL_COLOR_ATTACHMENT0, gl.GL_TEXTURE_2D, texture, 0
    )
    gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, 0)
    return texture.value, framebuffer.value


def _upload(patch: ImagePatch) -> None:
    height, width, _ = patch.pixels.shape
    area, data = (patch.x, patch.y, width, height), np.ascontiguousarray(patch.pixels)
    gl.glTexSubImage2D(gl.GL_TEXTURE_2D, 0, *area, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, data.ctypes)
