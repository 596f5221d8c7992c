"""How long work says where it has got to, without knowing whether anyone is watching."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Protocol, TypeVar

ITEMS_A_REPORT = 200

Item = TypeVar("Item")


class ProgressDisplay(Protocol):
    def show_step(self, step: str, done: int, total: int) -> None: ...

    def clear(self) -> None: ...


_new_display: Callable[[], ProgressDisplay] | None = None
_display: ContextVar[ProgressDisplay | None] = ContextVar("display", default=None)


def show_with(new_display: Callable[[], ProgressDisplay] | None) -> None:
    """From now on, each task gets a display from this function."""
    global _new_display
    _new_display = new_display


@contextmanager
def task() -> Iterator[None]:
    """One piece of work, which may have many steps. A task inside another is a part of it."""
    if _new_display is None or _display.get():
        yield
        return
    display = _new_display()
    before = _display.set(display)
    try:
        yield
    finally:
        _display.reset(before)
        display.clear()


def counted(step: str, items: Sequence[Item]) -> Iterator[Item]:
    """The items. Inside a task, its display hears how many of them are done."""
    display = _display.get()
    for done in range(0, len(items), ITEMS_A_REPORT):
        if display:
            display.show_step(step, done, len(items))
        yield from items[done : done + ITEMS_A_REPORT]
