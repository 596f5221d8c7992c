"""Keeps macOS from ending the process on the spot, before a run has written its files."""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module

TERMINATE_CANCEL = 0  # Cocoa's NSTerminateCancel


@contextmanager
def keeping_signal_handlers() -> Iterator[None]:
    """Importing pyglet.app on macOS installs handlers that terminate the application."""
    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            if signal.getsignal(number) is not handler:
                signal.signal(number, handler)


def redirect_quit(close_window: Callable[[], None]) -> None:
    """Cmd-Q and the Dock's Quit ask the application's delegate first, which pyglet leaves out."""
    back_end = import_module("pyglet.app.cocoa")
    delegate_class = back_end._AppDelegate_Implementation._AppDelegate

    def applicationShouldTerminate_(delegate: object, sender: object) -> int:
        close_window()
        return TERMINATE_CANCEL

    delegate_class.method(back_end.cocoapy.NSUIntegerEncoding + b"@")(applicationShouldTerminate_)
    # Cocoa notes which methods a delegate has at the moment when it is set.
    application = back_end.NSApplication.sharedApplication()
    delegate = application.delegate()
    application.setDelegate_(None)
    application.setDelegate_(delegate)
