"""Input for the tools to play: one script that suits most programs, and a list of games."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from retrovm import Machine, RetroError

GENERAL_FRAMES = 600


class Event(NamedTuple):
    """A button or a touch that is held for some frames, or text that is typed."""

    frame: int
    frames: int = 1
    button: str = ""
    touch: tuple[int, int] | None = None
    text: str = ""


class Game(NamedTuple):
    path: Path
    play_from: int  # the first frame in which the game is in play
    frames: int  # how long it then stays in play
    events: tuple[Event, ...]


def schedule(machine: Machine, events: Iterable[Event]) -> None:
    """Frames count from the next one to begin."""
    for event in events:
        if event.button:
            machine.press(event.button, event.frames, after=event.frame)
        if event.touch:
            machine.touch(*event.touch, event.frames, after=event.frame)
        if event.text:
            machine.type(event.text, after=event.frame)


def general_script() -> tuple[Event, ...]:
    """The usual ways past a title, an answer to a question, and some steering."""
    events = []
    for turn, frame in enumerate(range(60, GENERAL_FRAMES, 60)):
        events += [
            Event(frame, 4, button="start" if turn % 3 == 1 else "a"),
            Event(frame + 15, 12, button=("right", "down", "left", "up")[turn % 4]),
            Event(frame + 35, 4, touch=(128, 100)),
            Event(frame - 10, text="1\n"),
        ]
    return tuple(events)


def read_games(listing: Path, folder: Path) -> list[Game]:
    """The games under `folder` that a JSON file lists, as docs/reference/formats.md describes."""
    try:
        return [
            Game(
                find_program(entry["program"], folder),
                int(entry["play_from"]),
                int(entry["frames"]),
                tuple(read_event(*row) for row in entry["input"]),
            )
            for entry in json.loads(listing.read_bytes())
        ]
    except OSError as error:
        raise RetroError(f"{listing}: {error.strerror}") from None
    except (KeyError, TypeError, ValueError) as error:
        raise RetroError(f"{listing}: this is not a list of games: {error!r}") from None


def read_event(frame: int, control: str | list[int] | dict[str, str], frames: int) -> Event:
    if isinstance(control, dict):
        return Event(frame, text=control["type"])
    if isinstance(control, str):
        return Event(frame, frames, button=control)
    x, y = control
    return Event(frame, frames, touch=(x, y))


def find_program(name: str, folder: Path) -> Path:
    for path in sorted(folder.rglob(f"{name}.*")):
        if path.suffix.lower() in (".ptc", ".bas"):
            return path.resolve()
    raise RetroError(f"there is no program called {name} under {folder}")
