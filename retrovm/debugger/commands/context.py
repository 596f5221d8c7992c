"""What the commands share: the debugger, and all that the prompt remembers between lines."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from retrovm.basic.values import Value
from retrovm.debugger import views
from retrovm.debugger.commands.scripts import Scripts
from retrovm.debugger.debugger import Call, Debugger
from retrovm.debugger.expressions import Expression
from retrovm.debugger.points import Breakpoint, Stop
from retrovm.debugger.slots import whole
from retrovm.debugger.targets import extent
from retrovm.errors import RetroError, check_range, printable
from retrovm.symbols import SourcePlace

MAX_COUNT = 10**9
LISTED_LINES = 10
PRINTED_CHARACTERS = 256

Lines = Iterable[str]


class AutoDisplay(NamedTuple):
    expression: str
    style: str  # as in `print/x`


class Context:
    def __init__(self, debugger: Debugger, colour: bool) -> None:
        self.has_quit = False
        self.repeated = ""  # what an empty line does
        self.scripts = Scripts()
        self.displays: dict[int, AutoDisplay] = {}
        self.display_numbers = itertools.count(1)
        self.typed: dict[int, str] = {}  # each point's location or expression, as it was given
        # If the source has changed, this builds it and gives a debugger of the new build.
        self.rebuild: Callable[[], Debugger | None] = lambda: None
        # This raises RetroError if a screenshot may not be written there.
        self.check_picture: Callable[[Path], None] = lambda _: None
        self._colour = colour
        self.use(debugger)

    def use(self, debugger: Debugger) -> None:
        self.debugger = debugger
        self.machine = debugger.machine
        self.views = views.Views(debugger, self._colour)
        self.selected = 0  # the call that `up` and `down` have chosen, as `backtrace` numbers them
        self.listed = self.machine.rom.map.blame(self.machine.calls)  # where `list` goes on
        self.dumped = 0  # where `x` goes on

    @property
    def selected_call(self) -> Call:
        calls = self.debugger.backtrace()
        return calls[min(self.selected, len(calls) - 1)]

    def evaluate(self, text: str) -> Value:
        call = self.selected_call
        return self.debugger.evaluate(text, call.scope, call.depth)

    def number(self, text: str) -> int:
        return whole(self.evaluate(text))

    def numbers(self, text: str) -> list[int]:
        return [self.number(word) for word in text.split()]

    def count(self, text: str, default: int = 1, limit: int = MAX_COUNT) -> int:
        return check_range("the count", self.number(text), 1, limit) if text else default

    def centre_listing(self, place: SourcePlace) -> None:
        self.listed = place._replace(line=max(1, place.line - LISTED_LINES // 2))

    def show(self, stop: Stop, exact: bool = False) -> Lines:
        """Unless `exact`, a stop in the library is shown at the line that called it."""
        source_map, calls = self.machine.rom.map, self.machine.calls
        place = source_map.place(calls[0]) if exact else source_map.blame(calls)
        if isinstance(stop.point, Breakpoint) and not stop.point.place.library:
            place = stop.point.place  # It may be in a macro.
        self.selected = 0
        self.centre_listing(place)
        self.scripts.follow(stop)
        if self.scripts.silences(stop):
            return []
        lines = []
        if stop.reason == "frame":
            lines.append(self.views.paint(f"Stopped at frame {self.machine.frames}", views.YELLOW))
        return [*lines, *self.views.stop(stop, place), *self.show_displays()]

    def show_displays(self) -> Iterator[str]:
        """One that has no value here, such as another routine's local, says why."""
        for number, display in self.displays.items():
            try:
                yield f"{number}: {self.printed(display)}"
            except RetroError as error:
                yield printable(f"{number}: {display.expression} has no value: {error}")

    def printed(self, display: AutoDisplay) -> str:
        call = self.selected_call
        expression = Expression(display.expression, self.machine, call.scope, call.depth)
        shown = views.styled(expression.value(), display.style)
        symbol = expression.symbol
        if symbol and symbol.kind == "data" and (addresses := extent(self.machine, symbol)):
            data = self.machine.memory.read(addresses.start, len(addresses))
            shown += f", which holds {views.preview(data, PRINTED_CHARACTERS)}"
        return printable(f"{display.expression} = {shown}")
