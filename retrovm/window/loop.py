"""Takes turns inside pyglet's own event loop, the only one that works on every platform."""

import sys
from collections.abc import Callable

import pyglet

# Between two turns there is always this long for the desktop's events.
SHORTEST_REST_SECONDS = 0.0005
# On Apple silicon pyglet looks at its clock on a timer, which spins unless it is given a period.
TIMER_SECONDS = 1 / 250 if sys.platform == "darwin" else None


def run(turn: Callable[[], float | None], recover: Callable[[Exception], bool]) -> None:
    """Call `turn` until it returns None; otherwise it says how many seconds to rest.

    An error from pyglet's own handling of events ends the loop, unless `recover` deals with it.
    """
    clock = pyglet.clock.get_default()
    failure: BaseException | None = None

    def tick(_: float) -> None:
        nonlocal failure
        try:
            rest = turn()
        except BaseException as error:
            # On Windows and macOS native code may be the caller, which would swallow it.
            failure, rest = error, None
        if rest is None:
            pyglet.app.exit()
        else:
            clock.update_time()  # Otherwise the rest would count from the start of this turn.
            clock.schedule_once(tick, max(rest, SHORTEST_REST_SECONDS))

    clock.schedule_once(tick, 0)
    try:
        while not _ran_to_the_end(recover):
            pass
    finally:
        clock.unschedule(tick)
    if failure:
        raise failure


def _ran_to_the_end(recover: Callable[[Exception], bool]) -> bool:
    try:
        pyglet.app.run(TIMER_SECONDS)
    except Exception as error:
        if not recover(error):
            raise
        return pyglet.app.event_loop.has_exit
    return True
