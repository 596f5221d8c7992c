"""The call stack and the disassembly.

Code has addresses of its own, which count instructions. The editor knows only one kind of address,
so it gets them with CODE_BASE added.
"""

from retrovm.assembler.listing import Disassembler
from retrovm.dap.fields import Fields
from retrovm.dap.frames import StackFrame, stack_frames
from retrovm.dap.memory import parse_address
from retrovm.dap.sources import Sources
from retrovm.dap.wire import Json
from retrovm.debugger.debugger import Debugger
from retrovm.errors import RetroError, check_range

CODE_BASE = 0x1000_0000  # This is past the end of the largest memory.
MAX_INSTRUCTIONS = 10_000


def code_reference(address: int) -> str:
    return f"{CODE_BASE + address:#x}"


def code_address(reference: str, offset: int) -> int:
    return parse_address(reference) + offset - CODE_BASE


class CodeRequests:
    def __init__(self, debugger: Debugger, sources: Sources) -> None:
        self._debugger, self._sources = debugger, sources
        self._rom = debugger.machine.rom
        self._disassembler = Disassembler(self._rom)

    def stack_trace(self, arguments: Fields) -> Json:
        frames = stack_frames(self._debugger)
        first = max(0, arguments.number("startFrame", 0))
        count = max(0, arguments.number("levels", 0)) or len(frames)
        numbered = enumerate(frames[first : first + count], first + 1)
        described = [{"id": number} | self._frame(frame) for number, frame in numbered]
        return {"stackFrames": described, "totalFrames": len(frames)}

    def _frame(self, frame: StackFrame) -> Json:
        dialect = self._sources.dialect
        described: Json = {"name": frame.name, "line": 0, "column": 0}
        described["instructionPointerReference"] = code_reference(frame.call.address)
        if located := self._sources.locate(frame.place):
            described |= located | {"column": dialect.first_column}
        if text := self._rom.map.text(frame.place):
            # A line without words is one word.
            start, end = len(text) - len(text.lstrip()), len(text.rstrip())
            if word := frame.word:
                start, end = word.column - 1, word.column - 1 + word.length
            described["column"] = dialect.column(text, start)
            described |= {"endLine": described["line"], "endColumn": dialect.column(text, end)}
        if frame.place.library:
            described["presentationHint"] = "subtle"
        return dialect.wanted(described)

    def disassemble(self, arguments: Fields) -> Json:
        start = code_address(arguments.text("memoryReference"), arguments.number("offset", 0))
        if start < 0:
            raise RetroError("that is an address of data, and code lies apart from data")
        start += arguments.number("instructionOffset", 0)
        count = check_range("the count", arguments.number("instructionCount"), 0, MAX_INSTRUCTIONS)
        labels = {label.value: label.name for label in reversed(self._rom.map.labels)}
        addresses = range(start, start + count)
        return {"instructions": [self._instruction(at, labels.get(at)) for at in addresses]}

    def _instruction(self, address: int, label: str | None) -> Json:
        described: Json = {"address": code_reference(address)}
        if not 0 <= address < self._rom.length:
            # The protocol wants as many as were asked for.
            return described | {"instruction": "", "presentationHint": "invalid"}
        described["instruction"] = self._disassembler.instruction(address)
        described["instructionBytes"] = self._disassembler.encoded(address).hex(" ")
        if label:
            described["symbol"] = label
        if located := self._sources.locate(self._rom.map.place(address)):
            described |= {"location": located["source"], "line": located["line"]}
        return described
