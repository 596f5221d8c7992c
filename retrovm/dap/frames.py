"""The editor's stack frames: one for each call, and one for each macro that a call is inside."""

from collections.abc import Iterator
from typing import NamedTuple

from retrovm.dap.fields import Fields
from retrovm.debugger.debugger import Call, Debugger
from retrovm.errors import check_range
from retrovm.symbols import SourcePlace, WordSpan


class StackFrame(NamedTuple):
    name: str
    call: Call
    place: SourcePlace
    word: WordSpan | None  # A line of the library has no words.


def stack_frames(debugger: Debugger) -> list[StackFrame]:
    """The innermost comes first, and a frame's id is its index plus 1."""
    return [frame for call in debugger.backtrace() for frame in [*_frames_of(call, debugger)][::-1]]


def frame_of(debugger: Debugger, arguments: Fields) -> StackFrame:
    """The one that a request names, or else the innermost."""
    frames = stack_frames(debugger)
    return frames[check_range("the frame's id", arguments.number("frameId", 1), 1, len(frames)) - 1]


def _frames_of(call: Call, debugger: Debugger) -> Iterator[StackFrame]:
    """The call's own frame, and then those of its macros."""
    source_map = debugger.machine.rom.map
    words = source_map.words_at(call.address)
    if not words:
        yield StackFrame(call.routine, call, call.place, None)
    if call.depth == 0:
        words = words[: 1 + _macros_entered(words, call.address, debugger)]
    name = call.routine
    for word in words:
        place = SourcePlace(word.source, source_map.sources[word.source].name, word.line, False)
        yield StackFrame(name, call, place, word)
        name = source_map.text(place)[word.column - 1 :][: word.length]


def _macros_entered(words: tuple[WordSpan, ...], address: int, debugger: Debugger) -> int:
    """A macro begins at the same instruction as its first word.

    So it counts as entered only once a part of it has run, or at a breakpoint inside it.
    """
    earlier = debugger.machine.rom.map.words_at(address - 1)
    points = [point for point in debugger.breakpoints if point.is_enabled]
    lines = {(p.place.source, p.place.line) for p in points if address in p.addresses}
    way, earlier_way = [word[1:] for word in words], [word[1:] for word in earlier]
    for depth in reversed(range(1, len(words))):
        if way[:depth] == earlier_way[:depth] or (words[depth].source, words[depth].line) in lines:
            return depth
    return 0
