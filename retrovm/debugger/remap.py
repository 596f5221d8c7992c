"""Finds the places of breakpoints and watchpoints in a new build of the program."""

from collections.abc import Mapping
from difflib import SequenceMatcher

from retrovm.debugger.debugger import Debugger
from retrovm.debugger.points import Breakpoint, Watchpoint
from retrovm.errors import RetroError
from retrovm.symbols import SourcePlace


def remap_points(old: Debugger, new: Debugger, typed: Mapping[int, str]) -> dict[int, str]:
    """Points keep their numbers. Gives the reason for each one that could not be kept.

    `typed` has the location or the expression that each point was made with.
    """
    lost = {}
    for point in old.points:
        new.numbers = iter([point.number])
        try:
            _copy(point, typed.get(point.number, ""), old, new).is_enabled = point.is_enabled
        except RetroError as error:
            lost[point.number] = str(error)
    new.numbers = old.numbers
    return lost


def _copy(
    point: Breakpoint | Watchpoint, typed: str, old: Debugger, new: Debugger
) -> Breakpoint | Watchpoint:
    condition = point.condition.text if point.condition else ""
    if isinstance(point, Watchpoint):
        return new.add_watchpoint(typed or point.text, condition, access=point.access)
    if typed.startswith("."):
        location = old.machine.rom.map.scope(min(point.addresses)) + typed
    elif _is_label(typed, old):
        location = typed
    else:
        location = f"{point.place.file}:{moved_line(point.place, old, new)}"
    return new.add_breakpoint(location, condition, temporary=point.is_temporary)


def _is_label(location: str, debugger: Debugger) -> bool:
    try:
        debugger.machine.rom.map.label(location)
    except RetroError:
        return False
    return True


def moved_line(place: SourcePlace, old: Debugger, new: Debugger) -> int:
    """Where a line is now that others have been added or taken away. It may have been edited."""
    same_file = new.place(str(place))
    assert same_file
    before = old.machine.rom.map.lines(place.source)
    after = new.machine.rom.map.lines(same_file.source)
    index = place.line - 1
    for change, start, end, new_start, new_end in SequenceMatcher(
        None, before, after
    ).get_opcodes():
        if start <= index < end:
            if change == "delete":
                raise RetroError(f"the line at {place} is gone")
            return min(new_start + index - start + 1, new_end)
    return place.line  # The ROM has no text to compare.
