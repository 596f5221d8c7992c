"""The console on the desktop. Importing pyglet needs a display, so it waits until `play`.

Read console.py first. Each of its turns takes input, runs the frames that are due, and draws.

Parts   playback.py holds what the console's parts share. hotkey_actions.py does what hotkeys ask.
        switcher.py changes the program: a dropped file, a menu, a new build or the prompt.
Time    loop.py takes turns inside pyglet's event loop, and runner.py says which frames are due.
Input   events.py takes the mouse, and gamepads.py the gamepads. keys_x11.py, keys_windows.py and
        keys_macos.py each read one system's keyboard, as a key_source.py. They report a key by its
        name and its place (places.py). keyboard.py looks it up in keymap.py, and finds a button,
        typed text, or one of hotkeys.py. All input waits in latch.py until a frame takes it.
        select_button.py tells a press of Select from a hold.
Picture painter.py draws what has changed. overlay.py says what goes with the screens, such as
        the notices of messages.py, and layout.py says where. scene.py puts the screens, the body
        (body.py, buttons.py, theme.py, meter.py) and any text (help.py, lettering.py) into one
        image. surface.py shows it, and docking.py shares the window between it and the viewers.
Viewers viewers/ draws the sprites, tiles, maps, palettes and pages beside the screens.
        code/ is their first tab, which shows the source and the stack, and steps the machine.
Sound   audio.py opens and mixes it, and speaker.py streams it to the sound card.
Files   hotkey_files.py writes the states, screenshots and GIFs that hotkeys ask for.
Hosts   cocoa.py keeps macOS from ending the process. device_errors.py lets a run outlive a
        gamepad or a sound server.

No module here imports a name from this file, and none imports console.py.
"""

import os
import sys
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING

from retrovm.errors import RetroError
from retrovm.system import collector

if TYPE_CHECKING:
    from retrovm.replay.state import Status
    from retrovm.session.direct.session import DirectSession
    from retrovm.session.session import BaseSession
    from retrovm.window.console import Console
    from retrovm.window.switcher import Launcher


def has_display() -> bool:
    if os.environ.get("RETROVM_HEADLESS"):
        return False
    # pyglet reaches a Wayland desktop through XWayland, which sets DISPLAY too.
    return sys.platform in ("win32", "darwin") or bool(os.environ.get("DISPLAY"))


def play(
    launcher: "Launcher",
    interrupted: Event,
    *,
    scale: int | None = None,
    keys: Path | None = None,
    layout: str | None = None,
    debug: "Callable[[Console], None] | None" = None,
) -> "Status":
    """Show the launcher's session until it is over, or the user closes or interrupts it.

    `debug` takes the window over if the user asks for the debugger after a fault.
    """
    session = launcher.session
    session.keep_history()
    with closing(open_console(session, scale, keys, layout)) as console:
        console.switcher.launcher, console.on_fault = launcher, launcher.report_error
        console.playback.can_debug = debug is not None

        def goes_on() -> bool:
            console.switcher.poll()
            return not interrupted.is_set()

        status = console.run(goes_on)
        if debug and console.playback.wants_debugger:
            debug(console)
            return session.machine.ending or "frames"
        return status


def play_direct(
    direct: "DirectSession",
    interrupted: Event,
    *,
    scale: int | None = None,
    keys: Path | None = None,
    layout: str | None = None,
) -> "Status":
    """Show the BASIC prompt until the last frame, or until the user closes or interrupts it."""
    direct.keep_history()
    with closing(open_console(direct, scale, keys, layout)) as console:
        console.switcher.enter_direct_mode(direct)
        return console.run(lambda: not interrupted.is_set())


# A garbage collection that went through all the loaded modules would make a frame late.
@collector.loading()
def open_console(
    session: "BaseSession", scale: int | None, keys: Path | None, layout: str | None = None
) -> "Console":
    """An open window that does nothing until it is run."""
    # numpy would start a thread for each core, for linear algebra that is never done here.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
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
    if sys.platform == "darwin":
        cocoa.redirect_quit(surface.ask_to_close)
    return console
