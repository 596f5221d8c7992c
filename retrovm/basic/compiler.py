"""BASIC in, assembly out, and from that a ROM."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path

from retrovm.assembler.item_linker import ItemLinker, TooLarge
from retrovm.assembler.items import Assembly, DataBytes, DataWords, FromFile, FromLine, Item
from retrovm.assembler.lexer import MAX_WORDS, quoted
from retrovm.basic import pace
from retrovm.basic.forms import fault_note
from retrovm.basic.lexer import BadStatement, BasicToken, Reader, is_blank, label_of, label_token
from retrovm.basic.sources import Listing
from retrovm.basic.statements import FILE_COMMANDS, LineCompiler
from retrovm.basic.storage import ProgramStorage
from retrovm.basic.unit import CompilationUnit, Typed
from retrovm.devices.resources import RESOURCES
from retrovm.errors import Diagnostic, RetroError, SourceError, printable
from retrovm.rom import Rom
from retrovm.system import collector, progress

RUNTIME = ("basic/runtime.asm",)
TYPED_RUNTIME = (*RUNTIME, "basic/commands.asm")
WORDS_A_LINE = 4  # of its `.line` directive


@collector.paused()
@progress.task()
def link(assembly: Assembly, file: str) -> Rom:
    try:
        return ItemLinker(assembly).link()
    except TooLarge as error:
        raise RetroError(f"{file}: too large for one ROM: {error}") from error


@collector.paused()
@progress.task()
def translate(
    listings: Sequence[Listing], typed: Typed | None = None, costs: pace.Costs = pace.HANDHELD
) -> tuple[Assembly, list[Diagnostic]]:
    """The assembly, and the warnings. The first listing is the one that runs.

    With `typed`, it is a line from the prompt, which may also give the commands of direct mode.
    """
    storage = ProgramStorage()
    units = [
        CompilationUnit(listing, f"P{i}" if i else "", typed, costs)
        for i, listing in enumerate(listings)
    ]
    items: list[Item] = []
    words = 0
    for unit in units:
        for item in _code(unit, storage):
            items.append(item)
            # Counting here spares a huge program the rest of the work. Spaces are near enough.
            words += item.lstrip().count(" ") if isinstance(item, str) else WORDS_A_LINE
            if words > MAX_WORDS:
                limit = f"{MAX_WORDS:,} words of assembly"
                raise RetroError(f"{listings[0].file}: too large; it makes over {limit}")
    if not units[0].has_good_statement and not typed:
        raise SourceError([no_statement(listings[0]), *units[0].warnings[:5]])
    for unit in units:
        items += unit.tables()
        for name, content in unit.listing.package.items():
            items.append(DataBytes(f"_package.{unit.prefix}{name}", content))
    programs = [
        [f"_start.{unit.prefix}", quoted(name)]
        for unit in units
        for name in unit.listing.exec_names
    ]
    items += [DataWords("_programs.table", [*programs, ["0"]]), *storage.declarations()]
    items += pace.library_constants(costs)
    comment = (
        f"Compiled from {printable(Path(listings[0].file).name)}. "
        "Numbers in hexadecimal are 20.12 fixed point."
    )
    assembly = Assembly(
        comment, listings[0].name, pace.CLOCK, TYPED_RUNTIME if typed else RUNTIME, items
    )
    return assembly, [warning for unit in units for warning in unit.warnings]


def check(listing: Listing) -> CompilationUnit:
    """Compiles every line and drops the code, for an editor that wants only what was learned."""
    unit = CompilationUnit(listing, "")
    for _ in _code(unit, ProgramStorage()):
        pass
    return unit


def survey_files(listing: Listing) -> CompilationUnit:
    """Like `check`, for just the lines that can add to `file_uses` and `strings`."""
    return _survey(tuple(listing.lines))


@lru_cache(maxsize=32)  # A chain of programs is asked again each time that it grows.
def _survey(lines: tuple[str, ...]) -> CompilationUnit:
    unit, storage = CompilationUnit(Listing("", "", list(lines), {}), ""), ProgramStorage()
    for number, line in enumerate(lines, 1):
        capitals = line.upper()
        if any(sign in capitals for sign in ('"', "DATA", *FILE_COMMANDS)) and not label_of(line):
            LineCompiler(unit, storage, number).compile()
    return unit


def no_statement(listing: Listing) -> Diagnostic:
    message = "there is no valid BASIC statement in this file"
    return Diagnostic(listing.file, 1, 1, "".join(listing.lines[:1]), message)


def _code(unit: CompilationUnit, storage: ProgramStorage) -> Iterator[Item]:
    listing = unit.listing
    yield FromFile(printable(Path(listing.file).name))
    for number, text in enumerate(
        progress.counted(f"compiling {listing.name}", listing.lines or [""]), 1
    ):
        yield FromLine(number, printable(text))
        if number == 1:
            yield from _entry(unit)
        if is_blank(text, 0):
            continue
        if label := label_token(text):
            yield _label(unit, number, label)
        else:
            yield from LineCompiler(unit, storage, number).compile()
    yield "    halt"
    for loop in unit.loops.without_end():
        yield FromLine(loop.line)
        yield f'{loop.label}.skip: "FOR without NEXT" fail'


def _label(unit: CompilationUnit, number: int, token: BasicToken) -> str:
    text, label = unit.listing.lines[number - 1], token.text
    _advise_on_dropped_statement(unit, number, token)
    if unit.label_lines[label] == number:
        unit.pass_label(label)
        return f"{unit.prefix}{label}:"
    detail = f"{label} is on line {unit.label_lines[label]} too"
    whole_line = BasicToken("label", label, len(text) - len(text.lstrip()) + 1, len(text))
    unit.warn(number, BadStatement(whole_line, "Duplicate label", detail))
    return f'    "Duplicate label" {fault_note(detail)} fail'


def _advise_on_dropped_statement(unit: CompilationUnit, number: int, label: BasicToken) -> None:
    """Plain words after a label are the handheld's way to comment on it, so they pass."""
    rest = Reader(unit.listing.lines[number - 1])
    rest.go_to(label.end)
    if rest.accept(":") and rest.next.kind != "end":
        message = f"all that follows {label.text} is ignored; put it on a line of its own"
        unit.advise(number, rest.next.column, message)


def _entry(unit: CompilationUnit) -> Iterator[str]:
    listing, prefix = unit.listing, unit.prefix
    if prefix:
        yield f"{prefix}_main:"
    else:
        yield "main:\n    power_on"
    yield f"_start.{prefix}:"
    data = f"{unit.data_place('start')} {unit.data_place('end')}"
    yield f'    {quoted(listing.name)} "{listing.mask:X}" {data} _labels.{prefix} begin_program'
    for name, content in listing.package.items():
        source = f"_package.{prefix}{name} {len(content)}"
        if name == "MEM":
            yield f"    {source} dup set mem_length mem_text copy"
        else:
            yield f"    {source} {RESOURCES[name].address:#x} copy"
