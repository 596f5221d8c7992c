"""Reading and writing data memory, for the editor's hexadecimal view."""

import base64
import re

from retrovm.dap.fields import Fields
from retrovm.dap.wire import Json
from retrovm.debugger.debugger import Debugger
from retrovm.errors import RetroError, check_range


def parse_address(reference: str) -> int:
    if not re.fullmatch(r"0[xX][0-9a-fA-F]{1,16}|0|[1-9][0-9]{0,18}", reference):
        raise RetroError(f"'{reference[:40]}' is not an address such as 0x100000")
    return int(reference, 0)


def read_memory(debugger: Debugger, arguments: Fields) -> Json:
    memory, start = debugger.machine.memory, _start(arguments)
    count = check_range("the count", arguments.number("count"), 0, 2**32)
    data = b""
    if 0 <= start < memory.size:
        data = memory.read(start, min(count, memory.size - start))
    return {
        "address": f"{start:#x}",
        "data": base64.b64encode(data).decode(),
        "unreadableBytes": min(count, -start) if start < 0 else count - len(data),
    }


def write_memory(debugger: Debugger, arguments: Fields) -> Json:
    memory, start = debugger.machine.memory, _start(arguments)
    try:
        data = base64.b64decode(arguments.text("data"), validate=True)
    except ValueError:
        raise RetroError("'data' must be in base 64") from None
    if not 0 <= start <= memory.size - len(data):
        raise RetroError(f"those bytes must lie within memory, which is 0 to {memory.size - 1:#x}")
    if data:
        memory.write(start, data)
        # An assignment makes the whole change a part of history, and lets a fault be tried again.
        debugger.assign(f"byte[{start}]", str(data[0]))
    return {"bytesWritten": len(data)}


def _start(arguments: Fields) -> int:
    return parse_address(arguments.text("memoryReference")) + arguments.number("offset", 0)
