"""Errors in pyglet's gamepad and sound code, which a run can do without."""

import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager

GAMEPAD_CODE, SOUND_CODE = "pyglet.input", "pyglet.media"


def passed_through(error: BaseException | None, *packages: str) -> bool:
    frames = traceback.walk_tb(error.__traceback__ if error else None)
    return any(frame.f_globals.get("__name__", "").startswith(packages) for frame, _ in frames)


@contextmanager
def quiet_device_threads() -> Iterator[None]:
    """A thread that polls a gamepad or feeds a sound server may die when its device goes away."""
    previous = threading.excepthook

    def report(failure: threading.ExceptHookArgs) -> None:
        if not passed_through(failure.exc_value, GAMEPAD_CODE, SOUND_CODE):
            previous(failure)

    threading.excepthook = report
    try:
        yield
    finally:
        threading.excepthook = previous
