"""The prompt's ROM, and what the host says on the console's screen."""

import textwrap
from collections.abc import Sequence
from contextlib import suppress
from functools import cache

from retrovm import charset
from retrovm.assembler.items import Assembly, DataWords, FromFile, FromLine, Item
from retrovm.basic import compiler, pace
from retrovm.basic.storage import ProgramStorage
from retrovm.devices.screens import COLUMNS, ROWS
from retrovm.memory import Memory
from retrovm.rom import Rom
from retrovm.session.direct.transfer import BasicLayout

# basic/library/prompt.asm has room for these.
EARLIER_BYTES, MAX_EARLIER = 256, 32


@cache
def rom() -> Rom:
    items: list[Item] = [
        FromFile("prompt"),
        FromLine(1, ""),
        "main: power_on  read_command  halt",
        DataWords("_programs.table", [["0"]]),
        *ProgramStorage().declarations(),
        *pace.library_constants(pace.HANDHELD),
    ]
    return compiler.link(
        Assembly("", "", pace.CLOCK, ("basic/prompt.asm",), items),
        "the prompt",
    )


def offer_earlier_lines(memory: Memory, layout: BasicLayout, lines: Sequence[bytes]) -> None:
    newest_first = lines[-MAX_EARLIER:][::-1]
    for index, line in enumerate(newest_first):
        address = layout.runtime["earlier_lines"] + index * EARLIER_BYTES
        memory.write(address, bytes([len(line)]) + line)
    memory.set(layout.runtime["earlier_count"], len(newest_first))


def typed_line(memory: Memory, layout: BasicLayout) -> bytes:
    return memory.read(layout.runtime["typed_text"], memory.get(layout.runtime["typed_length"]))


def wrapped(message: str) -> list[str]:
    return [row for line in message.splitlines() for row in textwrap.wrap(line, COLUMNS)]


def reply(memory: Memory, layout: BasicLayout, lines: Sequence[str]) -> None:
    """Leave lines for the ROM to print. Those that would scroll away at once are left out."""
    rows = []
    for line in lines[-ROWS:]:
        codes = bytes(map(_code, charset.narrow(line)))
        rows += [codes[start : start + COLUMNS] for start in range(0, len(codes) or 1, COLUMNS)]
    rows = rows[-ROWS:]
    memory.write(layout.runtime["reply"], b"".join(row.ljust(COLUMNS, b"\0") for row in rows))
    memory.set(layout.runtime["reply_rows"], len(rows))


def _code(character: str) -> int:
    with suppress(ValueError):
        return charset.encode(character)[0]
    return ord("?")
