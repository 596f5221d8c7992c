"""The host's window, which shows one picture at a whole-number scale."""

import pyglet
from PIL import Image, ImageColor
from pyglet import gl
from pyglet.image import ImageData, Texture
from pyglet.image.buffer import Framebuffer

from retrovm.errors import RetroError, printable
from retrovm.window.body import DESK
from retrovm.window.layout import BARE, BODY, Viewport, opening_size


class _Window(pyglet.window.Window):  # type: ignore[misc]
    """Leaves it to us when to draw and when to close, which pyglet's loop would decide."""

    def draw(self, dt: float) -> None:
        pass

    def on_close(self) -> None:
        self.has_exit = True


class Surface:
    def __init__(self, title: str, scale: int | None) -> None:
        desktop = pyglet.display.get_display().get_default_screen()
        width, height = opening_size(desktop.width, desktop.height, scale)
        # Without vsync, a slow monitor or a hidden window cannot hold the machine back.
        self.window = _Window(
            width, height, f"{printable(title)} - retrovm", resizable=True, vsync=False
        )
        if not gl.gl_info.have_version(3, 3):
            self.window.close()
            raise RetroError("the graphics driver is too old")
        self.window.set_minimum_size(BARE.width, BARE.height)
        self._texture = Texture.create(BODY.width, BODY.height)
        self._framebuffer = Framebuffer()
        self._framebuffer.attach_texture(self._texture)

    @property
    def viewport(self) -> Viewport:
        """In real pixels, which is also how pyglet reports the pointer on a HiDPI screen."""
        return Viewport.fit(*self.window.get_framebuffer_size())

    def show(self, image: Image.Image, viewport: Viewport) -> None:
        self.window.switch_to()
        width, height = image.size
        pixels = ImageData(width, height, "RGBA", image.convert("RGBA").tobytes())
        self._texture.blit_into(pixels, 0, 0, 0)
        if self.window.get_framebuffer_size() != (width * viewport.scale, height * viewport.scale):
            red, green, blue = (channel / 255 for channel in ImageColor.getrgb(DESK))
            gl.glClearColor(red, green, blue, 1)
            gl.glClear(gl.GL_COLOR_BUFFER_BIT)
        # OpenGL's rows count upward, so the copy turns the picture over as it scales.
        left, top = viewport.left, viewport.window_height - viewport.top
        target = (left, top, left + width * viewport.scale, top - height * viewport.scale)
        gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, self._framebuffer.id)
        gl.glBlitFramebuffer(0, 0, width, height, *target, gl.GL_COLOR_BUFFER_BIT, gl.GL_NEAREST)
        gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, 0)
        self.window.flip()
