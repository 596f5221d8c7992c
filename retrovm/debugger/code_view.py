"""One moment of a run as plain data, which the window's Code view and the Studio both draw."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import repeat
from typing import NamedTuple
from weakref import WeakKeyDictionary

from retrovm import isa
from retrovm.assembler.listing import Disassembler
from retrovm.debugger.debugger import Debugger
from retrovm.debugger.own_variables import moved_variables
from retrovm.debugger.stack_names import StackNames
from retrovm.debugger.variable_texts import NamedValue as NamedValue
from retrovm.debugger.variable_texts import VariableTexts
from retrovm.machine import Machine
from retrovm.replay.state import Ending

BASIC_MAIN = "main"  # what a BASIC program is called outside of any GOSUB


class WordPlace(NamedTuple):
    """`source` is an index into the ROM's sources, or -1 where there is no text to show."""

    source: int
    line: int
    column: int  # from 1
    length: int


class StackCell(NamedTuple):
    name: str  # It is empty where the source gives none.
    value: int
    call: int  # the index of the call that it belongs to


class CallView(NamedTuple):
    routine: str
    picture: str  # such as `( direction -- flag )`, or nothing
    word: WordPlace  # the word that runs next, or for an outer call the one that is running
    macro_words: tuple[WordPlace, ...]  # If that word is a macro: the way into it, outermost first.
    variables: tuple[NamedValue, ...]  # This call's own.


class CodeView(NamedTuple):
    calls: tuple[CallView, ...]  # from the innermost of the user's code outward; never empty
    stack: tuple[StackCell, ...]  # from the bottom up
    cells_taken: int  # The next word pops this many, though it may push the same values again.
    variables: tuple[NamedValue, ...]  # The program's global ones, without the library's.
    instruction: str  # the next one, disassembled
    breakpoints: tuple[tuple[int, int], ...]  # each one's source and line
    cycles: int
    frames: int
    ending: Ending | None
    error: str  # the headline of a fault


def code_view(debugger: Debugger) -> CodeView:
    """This is quick enough to call at every frame of a running game."""
    machine = debugger.machine
    if debugger not in _viewers:
        _viewers[debugger] = _Viewer(machine)
    viewer = _viewers[debugger]
    calls = machine.calls
    shown = viewer.depths_shown(calls)
    return CodeView(
        calls=viewer.calls(calls, shown),
        stack=viewer.stack(calls, shown),
        cells_taken=viewer.cells_taken(calls[0]),
        variables=viewer.variables.globals(),
        instruction=viewer.instruction(calls[0]),
        breakpoints=tuple((p.place.source, p.place.line) for p in debugger.breakpoints),
        cycles=machine.cycles,
        frames=machine.frames,
        ending=machine.ending,
        error=(machine.error or "").split("\n")[0],
    )


class _Viewer:
    """It keeps all that depends only on the ROM."""

    def __init__(self, machine: Machine) -> None:
        self._machine, self._map = machine, machine.rom.map
        self._disassembler = Disassembler(machine.rom)
        # A BASIC program's stack holds only the cells of its runtime.
        self._stack_names = None if self._map.is_basic else StackNames(machine.rom)
        self._labels = {label.value: label.name for label in reversed(self._map.labels)}
        pictures = {p.address: p.text for p in self._map.pictures if p.kind == "routine"}
        self._pictures = {label.name: pictures.get(label.value, "") for label in self._map.labels}
        self._call_at = cache(self._describe_call)
        self._is_users = cache(lambda address: not self._map.place(address).library)
        self.variables = VariableTexts(machine)

    def instruction(self, address: int) -> str:
        return self._disassembler.instruction(address) if address < self._machine.rom.length else ""

    def cells_taken(self, address: int) -> int:
        """A step goes into the user's routine, which finds its cells where they were."""
        if not self._stack_names or address >= self._machine.rom.length:
            return 0
        for row, target in isa.decode(self._disassembler.encoded(address)):
            if row.flow == "computed call" or (row.flow == "call" and self._is_users(target)):
                return 0
        return self._stack_names.cells_taken(address)

    def depths_shown(self, calls: Sequence[int]) -> list[int]:
        """Which of the calls are the user's. If none is, the outermost stands for them."""
        depths = [depth for depth, address in enumerate(calls) if self._is_users(address)]
        if self._map.is_basic:
            # The runtime calls a part of a FOR to step its variable, and that is no GOSUB.
            depths = [d for d in depths if d + 1 == len(calls) or self._is_users(calls[d + 1])]
        return depths or [len(calls) - 1]

    def calls(self, calls: Sequence[int], shown: list[int]) -> tuple[CallView, ...]:
        views = [self._call_at(calls[depth]) for depth in shown]
        if self._map.is_basic:
            return tuple(
                view._replace(routine=self._gosub_label(calls, depth))
                for view, depth in zip(views, shown, strict=True)
            )
        moved = moved_variables(self._machine)
        return tuple(
            view._replace(variables=self.variables.locals(calls[depth], moved[depth]))
            for view, depth in zip(views, shown, strict=True)
        )

    def _describe_call(self, address: int) -> CallView:
        routine = self._map.routine(address)
        word, *macro_words = self._words(address)
        return CallView(routine, self._pictures.get(routine, ""), word, tuple(macro_words), ())

    def _words(self, address: int) -> list[WordPlace]:
        """A line without words is one word."""
        place = self._map.place(address)
        if not self._map.lines(place.source):
            return [WordPlace(-1, place.line, 1, 0)]
        if words := self._map.words_at(address):
            return [WordPlace(*word[1:]) for word in words]
        text = self._map.text(place).rstrip()
        length = len(text.lstrip())
        return [WordPlace(place.source, place.line, len(text) - length + 1, length)]

    def _gosub_label(self, calls: Sequence[int], depth: int) -> str:
        """ON GOSUB leaves no trace of its choice, so that gives the nearest label."""
        if depth + 1 == len(calls):
            return BASIC_MAIN
        for row, target in isa.decode(self._disassembler.encoded(calls[depth + 1])):
            if row.flow == "call" and target in self._labels:
                return self._labels[target]
        return self._map.routine(calls[depth])

    def stack(self, calls: Sequence[int], shown: list[int]) -> tuple[StackCell, ...]:
        if not self._stack_names:
            return ()
        values = reversed(self._machine.stack)
        named = zip(values, _from_top(self._stack_names, calls, shown), strict=False)
        return tuple(StackCell(name, value, call) for value, (name, call) in named)[::-1]


def _from_top(
    stack_names: StackNames, calls: Sequence[int], shown: list[int]
) -> Iterator[tuple[str, int]]:
    """Each cell's name and call, without end. The library's cells go to the call that led there."""
    call = 0
    for depth, names in enumerate(stack_names.of_calls(calls)):
        if depth > shown[call] and call + 1 < len(shown):
            call += 1
        yield from ((name, call) for name in reversed(names))
    yield from repeat(("", call))


_viewers: WeakKeyDictionary[Debugger, _Viewer] = WeakKeyDictionary()
