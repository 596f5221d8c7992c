"""How the debugger's data looks at the prompt."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from retrovm import charset
from retrovm.assembler.listing import Disassembler
from retrovm.basic.values import Value
from retrovm.debugger.debugger import Debugger
from retrovm.debugger.points import Breakpoint, Stop, Watchpoint
from retrovm.debugger.slots import whole
from retrovm.debugger.targets import Single
from retrovm.errors import check_range, printable
from retrovm.symbols import SourcePlace

CONTEXT_LINES = 2
STACK_CELLS_SHOWN = 12
CALLS_SHOWN = 4
ROW_BYTES = 16
SOURCE_WIDTH = 200
BACKTRACE_WIDTH = 80
PREVIEW_BYTES = 8
_TEXT_CODES = range(ord(" "), ord("~") + 1)
BOLD, DIM, RED, YELLOW, CYAN = 1, 2, 31, 33, 36


class Views:
    def __init__(self, debugger: Debugger, colour: bool) -> None:
        self._debugger = debugger
        self._machine = debugger.machine
        self._map = debugger.machine.rom.map
        self._disassembler = Disassembler(debugger.machine.rom)
        self._colour = colour

    def paint(self, text: str, style: int) -> str:
        return f"\x1b[{style}m{text}\x1b[0m" if self._colour else text

    def stop(self, stop: Stop, place: SourcePlace) -> Iterator[str]:
        """Why the machine stopped, the source around `place`, and the machine's state."""
        for hit in (stop, *stop.also):
            for line in self._why(hit):
                yield self.paint(line, YELLOW)
        if stop.reason == "fault":
            yield self.paint(str(self._machine.error).split("\n")[0], RED)
        yield self.paint(self._heading(place), BOLD)
        yield from self._lines(place, place.line - CONTEXT_LINES, 2 * CONTEXT_LINES + 1, place.line)
        for name, text in self._state(place).items():
            yield self.paint(f"{name:<8}", CYAN) + text

    def _heading(self, place: SourcePlace) -> str:
        calls = self._machine.calls
        for address in calls:
            if self._map.place(address) == place:
                return self._call(address)
        return f"A macro ({place}), used in {self._call(calls[0])}"

    def _state(self, shown: SourcePlace) -> dict[str, str]:
        machine = self._machine
        address = machine.cpu.pc
        instruction = self._disassembler.instruction(address)
        if self._map.place(address) != shown:
            instruction += f", in {self._call(address)}"
        _, *callers = self._debugger.backtrace()
        returns = [self._call(call.address) for call in reversed(callers)]
        return {
            "next": instruction,
            "stack": _last([str(cell) for cell in machine.stack], STACK_CELLS_SHOWN, " "),
            "returns": _last(returns, CALLS_SHOWN, " > "),
            "time": f"cycle {machine.cycles}, frame {machine.frames}",
        }

    def _why(self, stop: Stop) -> Iterator[str]:
        if stop.change:
            old, new = map(value, stop.change)
            is_read = isinstance(stop.point, Watchpoint) and stop.point.access == "read"
            event = f"is read as {new}" if is_read else f"goes from {old} to {new}"
            heading = f"Watchpoint {stop.point.number}: " if stop.point else ""
            yield f"{heading}{stop.element} {event}"
            if stop.writer:
                place = self._map.blame(stop.writer)
                yield f"at {place}: {printable(self._map.text(place).strip())}"
            else:
                yield "by a device between two frames, or by an earlier 'set'"
        elif stop.point:
            yield f"Breakpoint {stop.point.number}"
        elif stop.reason in _REASONS:
            yield _REASONS[stop.reason]
        if stop.trouble:
            yield printable(f"Its condition cannot be worked out: {stop.trouble}")

    def _call(self, address: int) -> str:
        return f"{self._map.routine(address)} ({self._map.place(address)})"

    def _where(self, point: Breakpoint) -> str:
        address, uses = min(point.addresses), len(point.addresses)
        if point.place == self._map.place(address):
            return self._call(address)
        return f"{point.place}, in a macro with {'one use' if uses == 1 else f'{uses} uses'}"

    def source(
        self, place: SourcePlace, first: int, count: int, selected: int = 0
    ) -> Iterator[str]:
        """Some lines of the file that `place` is in, with a mark on any that is running."""
        return self._lines(place, first, count, self._running_line(place.source, selected))

    def _lines(
        self, place: SourcePlace, first: int, count: int, running: int | None
    ) -> Iterator[str]:
        lines = self._map.lines(place.source)
        for number in range(max(1, first), min(first + count, len(lines) + 1)):
            text = printable(lines[number - 1])[:SOURCE_WIDTH]
            if number == running:
                yield self.paint(f">{number:>5}  {text}".rstrip(), BOLD)
            else:
                yield f" {self.paint(f'{number:>5}', DIM)}  {text}".rstrip()

    def _running_line(self, source: int, selected: int) -> int | None:
        """The line of the first call in that file, from the selected one outward."""
        for call in self._debugger.backtrace()[selected:]:
            if call.place.source == source:
                return call.place.line
        return None

    def backtrace(self) -> Iterator[str]:
        for depth, call in enumerate(self._debugger.backtrace()):
            text = printable(self._map.text(call.place).strip()[:BACKTRACE_WIDTH])
            yield f"#{depth:<2} {self._call(call.address)}  {self.paint(text, DIM)}".rstrip()

    def code(self, addresses: range) -> Iterator[str]:
        labels = {label.value: label.name for label in self._map.labels}
        for address in addresses:
            if address in labels:
                yield f"{labels[address]}:"
            text = f"{address:>6}  {self._disassembler.instruction(address):<28}"
            place = self.paint(str(self._map.place(address)), DIM)
            if address == self._machine.cpu.pc:
                yield self.paint(f">{text}", BOLD) + place
            else:
                yield f" {text}{place}"

    def memory(self, start: int, data: bytes) -> Iterator[str]:
        for offset in range(0, len(data), ROW_BYTES):
            row = data[offset : offset + ROW_BYTES]
            text = charset.decode(code or ord(".") for code in row)
            address = self.paint(f"{start + offset:#09x}", CYAN)
            yield f"{address}  {row.hex(' '):<47}  {text}"

    def text(self, start: int, data: bytes) -> str:
        return f"{self.paint(f'{start:#09x}', CYAN)}  {value(charset.decode(data))}"

    def units(self, start: int, data: bytes, width: int, style: str) -> Iterator[str]:
        """Numbers of `width` bytes: hexadecimal for the style x, signed for d, unsigned for u."""
        for offset in range(0, len(data), ROW_BYTES):
            row, texts = data[offset : offset + ROW_BYTES], []
            for place in range(0, len(row), width):
                number = int.from_bytes(row[place : place + width], "little", signed=style == "d")
                texts.append(f"0x{number:0{2 * width}x}" if style == "x" else str(number))
            address = self.paint(f"{start + offset:#09x}", CYAN)
            yield f"{address}  {' '.join(text.rjust(2 * width + 2) for text in texts)}"

    def table(self, rows: list[list[str]]) -> Iterator[str]:
        """The first row has the headings. A column that is all empty is left out."""
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        for index, row in enumerate(rows):
            cells = [cell.ljust(width) for cell, width in zip(row, widths, strict=True) if width]
            line = "  ".join(cells).rstrip()
            yield line if index else self.paint(line, CYAN)

    def point(self, point: Breakpoint | Watchpoint) -> str:
        condition = f" if {point.condition.text}" if point.condition else ""
        if isinstance(point, Watchpoint):
            kind = "Read watchpoint" if point.access == "read" else "Watchpoint"
            seen = point.slot.read()
            # A whole buffer or array has no one value, and reads as its size.
            state = f"now {value(seen)}" if isinstance(point.target, Single) else seen
            line = f"{kind} {point.number}: {point.text}{condition} ({state})"
        else:
            kind = "Temporary breakpoint" if point.is_temporary else "Breakpoint"
            line = f"{kind} {point.number} at {self._where(point)}{condition}"
        return printable(line if point.is_enabled else f"{line}, disabled")


_REASONS = {
    "start": "This is the start of the run",
    "interrupted": "Interrupted",
    "halted": "The ROM has halted",
}


def value(shown: Value) -> str:
    if isinstance(shown, str):
        return f'"{shown}"'
    if isinstance(shown, Fraction) and shown.denominator > 1:
        return f"{float(shown):.4f}".rstrip("0").rstrip(".")
    return str(shown)


def styled(shown: Value, style: str) -> str:
    """In hexadecimal for the style x, and as a character for c."""
    if style == "x":
        return f"{whole(shown) % 2**32:#x}"
    if style == "c":
        code = check_range("a code", whole(shown), 0, 255)
        return f"'{charset.decode([code])}'"
    return value(shown)


def _last(items: Sequence[str], count: int, separator: str) -> str:
    """The last few items, after a note of how many came before them."""
    more = [f"({len(items) - count} more)"] if len(items) > count else []
    return separator.join([*more, *items[-count:]]) or "(empty)"


def preview(data: bytes, characters: int) -> str:
    """The start of a buffer: as a string if it holds text, or else as a few bytes."""
    text = data[: characters + 1].rstrip(b"\0")
    if text and all(code in _TEXT_CODES for code in text):
        return value(charset.decode(text[:characters])) + ("..." if text[characters:] else "")
    return data[:PREVIEW_BYTES].hex(" ") + (" ..." if data[PREVIEW_BYTES:] else "")
