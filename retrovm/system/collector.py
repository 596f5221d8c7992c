"""Keeps Python's garbage collector out of work that makes many objects and frees few."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

# A command lets this many new objects gather between collections. At Python's own 700, loading
# wasmtime alone takes dozens of them.
THRESHOLD = 20_000


@contextmanager
def paused() -> Iterator[None]:
    """Otherwise the collector searches the growing heap again and again, and finds nothing."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@contextmanager
def loading() -> Iterator[None]:
    """For imports and the like. No later collection searches what exists at the end."""
    with paused():
        yield
        gc.freeze()
