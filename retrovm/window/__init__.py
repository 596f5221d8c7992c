"""The console on the desktop. Importing pyglet needs a display, so it waits until `play`."""

import gc
import os
import sys
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING

from retrovm.common.errors import RetroError
from retrovm.window import cocoa

if TYPE_CHECKING:
    from retrovm.machine import Status
    from retrovm.running.session import Session
    from retrovm.window.console import Console


def has_display() -> bool:
    if os.environ.get("RETROVM_HEADLESS"):
        return False
    # pyglet reaches a Wayland desktop through XWayland, which sets DISPLAY too.
    return sys.platform in ("win32", "darwin") or bool(os.environ.get("DISPLAY"))


def play(
    session: "Session",
    interrupted: Event,
    *,
    scale: int | None = None,
    keys: Path | None = None,
    reload: Callable[[], bool] | None = None,
    layout: str | None = None,
    on_fault: Callable[[str], None] | None = None,
    on_drop: Callable[[Path], None] | None = None,
) -> "Status":
    """Show the session until its run is over, or the user closes the window or interrupts it.

    `reload` is polled. It says whether it has restarted the session, or raises a RetroError.
    `on_fault` hears of each fault when it happens. `on_drop` switches the session to a file that
    was dropped on the window, or raises a RetroError.
    """
    session.keep_history()
    with closing(open_console(session, scale, keys, layout)) as console:
        console.on_fault, console.on_drop = on_fault, on_drop

        def goes_on() -> bool:
            if reload:
                console.try_reload(reload)
            return not interrupted.is_set()

        return console.run(goes_on)


def open_console(
    session: "Session", scale: int | None, keys: Path | None, layout: str | None = None
) -> "Console":
    """An open window that does nothing until it is run."""
    import pyglet

    from retrovm.window import keymap

    bindings = keymap.load(keys)
    pyglet.options.shadow_window = False
    pyglet.options.debug_gl = False
    # The window's size is then in the desktop's units, and the pointer's place in real pixels.
    pyglet.options.dpi_scaling = "platform"  # type: ignore[assignment]
    try:
        with cocoa.keeping_signal_handlers():
            import pyglet.app

            from retrovm.window.surface import Surface

            surface = Surface(scale, layout)
    except Exception as error:  # each platform and driver fails in its own way
        # pyglet calls the default display "None".
        cause = str(error).replace('"None"', f"DISPLAY={os.environ.get('DISPLAY', '')}")
        raise RetroError(
            f"cannot open a window: {cause.rstrip('.') or type(error).__name__}. "
            "It needs a working display with OpenGL 3.3; --headless runs without one"
        ) from None

    from retrovm.window.console import Console

    # Every call into OpenGL gives up the interpreter, and a thread that is translating would keep
    # it for 5 ms each time. A full collection of all that is loaded would be a stutter too.
    sys.setswitchinterval(0.0002)
    gc.freeze()
    console = Console(session, surface, bindings)
    if sys.platform == "darwin":
        cocoa.redirect_quit(console.quit)
    return console
