"""The call stack and the disassembly.

Code has addresses of its own, which count instructions. The editor knows only one kind of address,
so it gets them with CODE_BASE added.
"""

from retrovm.assembler.listing import Disassembler
from retrovm.dap.fields import Fields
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
        """A frame's id is its depth plus 1."""
        calls = self._debugger.backtrace()
        first = max(0, arguments.number("startFrame", 0))
        count = max(0, arguments.number("levels", 0)) or len(calls)
        frames = []
        for depth, call in enumerate(calls[first : first + count], first):
            frame: Json = {"id": depth + 1, "name": call.routine, "line": 0, "column": 0}
            frame["instructionPointerReference"] = code_reference(call.address)
            if located := self._sources.locate(call.place):
                frame |= located | {"column": self._sources.dialect.first_column}
            if call.place.library:
                frame["presentationHint"] = "subtle"
            frames.append(self._sources.dialect.wanted(frame))
        return {"stackFrames": frames, "totalFrames": len(calls)}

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
