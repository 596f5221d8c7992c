"""Write the pages of docs/reference/ that are made from the project's own tables."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from basic_reference import basic_commands

from retrovm import isa
from retrovm.assembler.libraries import ASSEMBLY_LIBRARY
from retrovm.devices.registry import DEVICES

DOCS = Path(__file__).parent.parent / "docs" / "reference"
MARK = "<!-- tools/reference.py writes everything below this line. -->\n"


def table(heads: list[str], rows: Iterable[Iterable[object]]) -> Iterator[str]:
    yield ""
    for row in (heads, ["---"] * len(heads), *rows):
        yield "| " + " | ".join(map(str, row)) + " |"


def instructions() -> Iterator[str]:
    for group, rows in isa.GROUPS.items():
        yield f"\n## {group}"
        extra = f" + bytes / {isa.BYTES_PER_CYCLE}" if group == "Blocks" else ""
        cost = {"spend": "*cycles*", "sys": f"{isa.BY_MNEMONIC['sys'].cycles} + the service's"}
        yield from table(
            ["Opcode", "Instruction", "Stack", "Cycles", "Meaning"],
            (
                [
                    f"{row.opcode:02X}",
                    f"`{row.mnemonic}`" + (f" *{row.operand}*" if row.operand else ""),
                    f"`{row.effect}`",
                    cost.get(row.mnemonic, f"{row.cycles}{extra}"),
                    row.meaning,
                ]
                for row in rows
            ),
        )


def memory_map() -> Iterator[str]:
    for device in DEVICES:
        yield f"\n## {device.__doc__}"
        fields = device.layout.fields
        if places := [f for f in fields if f.kind != "constant"]:
            yield from table(
                ["Address", "Name", "Bytes", "Meaning"],
                ([f"{f.value:05X}", f"`{f.name}`", f.size, f.meaning] for f in places),
            )
        if services := device.services():
            yield from table(
                ["Service", "Stack", "Cycles", "Meaning", "Arguments"],
                (
                    [
                        f"`{s.name}`",
                        f"`{s.effect}`",
                        s.cycles,
                        s.meaning,
                        "<br>".join(s.describe_arguments()),
                    ]
                    for s in services
                ),
            )
        if constants := [f for f in fields if f.kind == "constant"]:
            shown = (f"`{f.name}`" + (f" {f.value}" if f.value < 4096 else "") for f in constants)
            yield f"\nConstants: {', '.join(shown)}."


def library() -> Iterator[str]:
    for path in sorted(ASSEMBLY_LIBRARY.glob("*.asm")):
        source = path.read_text(encoding="utf-8")
        opening_comment = source.partition("\n\n")[0]
        yield f"\n## {path.name}\n\n{_prose(opening_comment)}"
        routines = re.findall(r"^((?:;.*\n)+)(\w+): \( (.*?) \)", source, re.MULTILINE)
        yield from table(
            ["Routine", "Stack", "Meaning"],
            ([f"`{name}`", f"`{effect}`", _prose(comment)] for comment, name, effect in routines),
        )


def _prose(comment: str) -> str:
    return " ".join(line.removeprefix("; ") for line in comment.strip().split("\n"))


PAGES = {
    "instructions.md": instructions,
    "memory-map.md": memory_map,
    "library.md": library,
    "basic-commands.md": basic_commands,
}


def page(name: str) -> str:
    introduction = (DOCS / name).read_text(encoding="utf-8").partition(MARK)[0]
    return introduction + MARK + "".join(line + "\n" for line in PAGES[name]())


if __name__ == "__main__":
    for name in PAGES:
        (DOCS / name).write_text(page(name), encoding="utf-8", newline="\n")
