"""The console on the desktop. Importing pyglet needs a display, so it waits until `play`.

Read console.py first. Each of its turns takes input, runs the frames that are due, and draws.

Time    loop.py takes turns inside pyglet's event loop, and runner.py says which frames are due.
Input   events.py takes the mouse, and gamepads.py the gamepads. keys_x11.py, keys_windows.py and
        keys_macos.py each read one system's keyboard, as a key_source.py. They report a key by its
        name and its place (places.py). keyboard.py looks it up in keymap.py, and finds a button,
        typed text, or one of hotkeys.py. All input waits in latch.py until a frame takes it.
Picture layout.py says where things are. scene.py puts the screens, the body (body.py, buttons.py,
        plastic.py, meter.py) and any text (help.py, lettering.py) into one image. surface.py
        shows it.
Viewers viewers/ draws the sprites, tiles, maps, palettes and pages beside the screens.
Sound   speaker.py streams it to the sound card.
Files   hotkey_files.py writes the states, screenshots and GIFs that hotkeys ask for.
Hosts   cocoa.py keeps macOS from ending the process. device_errors.py lets a run outlive a
        gamepad or a sound server.

No module here imports a name from this file, and none imports console.py.
"""

import gc
import os
import sys
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING

from retrovm.errors import RetroError

if TYPE_CHECKING:
    from retrovm.replay.state import Status
    from retrovm.session.direct.sitting import Sitting
    from retrovm.session.session import Session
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
    keeps_place: bool = False,
    layout: str | None = None,
    on_fault: Callable[[str], None] | None = None,
    on_drop: Callable[[Path], None] | None = None,
    start_chosen: Callable[[], bool] | None = None,
    back_to_menu: Callable[[], bool] | None = None,
    debug: "Callable[[Console], None] | None" = None,
    to_prompt: "Callable[[], Sitting] | None" = None,
) -> "Status":
    """Show the session until its run is over, or the user closes the window or interrupts it.

    `reload` is polled. It says whether it has restarted the session, or raises a RetroError.
    With `keeps_place`, each new build is then given the input that the one before it had.
    `on_fault` hears of each fault when it happens. `on_drop` switches the session to a file that
    was dropped on the window, or raises a RetroError. `start_chosen` is polled, and says whether it
    has switched to a program that was chosen from a menu. `back_to_menu` is tried before quitting.
    `debug` takes the window over if the user asks for the debugger after a fault.
    `to_prompt` goes on from a BASIC program that has stopped, or raises a RetroError.
    """
    session.keep_history()
    with closing(open_console(session, scale, keys, layout)) as console:
        console.on_fault, console.on_drop = on_fault, on_drop
        console.back_to_menu, console.to_prompt = back_to_menu, to_prompt
        console.can_debug = debug is not None

        def goes_on() -> bool:
            if start_chosen:
                console.try_choice(start_chosen)
            if reload:
                console.try_reload(reload, keeps_place)
            return not interrupted.is_set()

        status = console.run(goes_on)
        if debug and console.wants_debugger:
            debug(console)
            return session.machine.ending or "frames"
        return status


def sit(
    sitting: "Sitting",
    interrupted: Event,
    *,
    scale: int | None = None,
    keys: Path | None = None,
    layout: str | None = None,
) -> "Status":
    """Show the BASIC prompt until the last frame, or until the user closes or interrupts it."""
    sitting.keep_history()
    with closing(open_console(sitting, scale, keys, layout)) as console:
        console.sit_at(sitting)
        return console.run(lambda: not interrupted.is_set())


def open_console(
    session: "Session", scale: int | None, keys: Path | None, layout: str | None = None
) -> "Console":
    """An open window that does nothing until it is run."""
    import pyglet

    from retrovm.machine import Machine
    from retrovm.window import cocoa, keymap

    bindings = keymap.load(keys)
    # If the engine were loaded during play, Python would run the first frames, too slowly.
    session.attach(Machine.start_engine)
    pyglet.options.shadow_window = False
    pyglet.options.debug_gl = False
    # The window's size is then in the desktop's units, and the pointer's place in real pixels.
    pyglet.options.dpi_scaling = "platform"  # type: ignore[assignment]
    try:
        with cocoa.keeping_signal_handlers():
            import pyglet.app

            from retrovm.window.surface import Surface

            surface = Surface(scale, layout)
    except Exception as error:  # Each platform and driver fails in its own way.
        # pyglet calls the default display "None".
        cause = str(error).replace('"None"', f"DISPLAY={os.environ.get('DISPLAY', '')}")
        raise RetroError(
            f"cannot open a window: {cause.rstrip('.') or type(error).__name__}. "
            "It needs a working display with OpenGL 3.3; --headless runs without one"
        ) from None

    from retrovm.window.console import Console

    # Every call into OpenGL releases the GIL, and a busy thread would then keep it for 5 ms.
    sys.setswitchinterval(0.0002)
    console = Console(session, surface, bindings)
    # A garbage collection that went through all the loaded modules would make a frame late.
    gc.freeze()
    if sys.platform == "darwin":
        cocoa.redirect_quit(console.quit)
    return console
