"""The hovers of all that is built into the assembly language."""

from collections.abc import Iterator

from retrovm import isa
from retrovm.devices.base import Field, Service
from retrovm.devices.registry import FIELDS, SERVICES
from retrovm.lsp.analysis import NameInfo

# The form and the meaning of each word that is not an instruction. A form begins with its word.
_FORMS = {
    "if ( flag -- )": "Runs what follows, up to `else` or `endif`, if the flag is not 0. A `jz`.",
    "else": "Begins the part that runs if the flag of the `if` was 0. A `jump`.",
    "endif": "Ends an `if`. It costs nothing.",
    "begin": "Begins a loop that ends at `repeat` or `until`. It costs nothing.",
    "while ( flag -- )": "Leaves the `begin` loop if the flag is 0. A `jz`.",
    "repeat": "Goes back to `begin`. A `jump`.",
    "until ( flag -- )": "Goes back to `begin` if the flag is 0. A `jz`.",
    "for index ( count -- )": "Goes round that many times, with the index counting up from 0.",
    "endfor": "Ends a `for` loop.",
    "break": "Leaves the innermost `begin` or `for` loop. A `jump`.",
    "2dup ( a b -- a b a b )": "Copies the top two cells: short for `over over`.",
    "2drop ( a b -- )": "Discards the top two cells: short for `drop drop`.",
    "sizeof (name)": "The size in bytes of some data, a buffer, a record or a field.",
    '.title "Name"': "The ROM's title.",
    ".clock cycles": "The cycles that the program may spend in a frame.",
    ".const A = 1, B = A + 1": "Constants, in any order.",
    ".enum A, B, C = 8": "Constants that count up from 0, or from a given value.",
    ".record Ball x, y, name[8]": "Constants for the offsets of fields, such as `Ball.x`.",
    ".var x, y = 5": "Variables of one cell.",
    ".local .a, .b": "Variables of which each call of the routine has its own, starting at 0.",
    ".buffer name, bytes": "That many zero bytes, which take no room in the ROM file.",
    '.param name = default, low, high, "Help"': "A variable that `--set name=7` changes.",
    '.byte 1, "text"': "Data, with one byte for each value or character.",
    ".half 1, 2": "Data, with two bytes for each value.",
    '.word 1, label, "text"': "Data, in cells. A string is its address and its length.",
    '.incbin "file", offset, length': "A file's bytes as data. The offset and length are optional.",
    '.sprites name, "file.png", width, height': "Sprite frames of up to 64x64 from a picture.",
    '.tiles name, "file.png", width, height': "Background tiles from a picture.",
    '.map name, "file.tmx", "Layer"': "A Tiled map: the layers that are named, or all visible.",
    '.objects name, "file.tmx", "Layer"': "The objects of a Tiled map, as a table of records.",
    '.picture name, "file.png"': "A picture for a graphics page.",
    '.include "file"': "A file beside this one, or of the library. A second time does nothing.",
    ".macro name a, b": "A new word, which stands for the lines up to `.endmacro`.",
    ".endmacro": "Ends a `.macro`.",
    ".repeat count, i": "Copies the lines up to `.endrepeat`, with `i` counting up from 0.",
    ".endrepeat": "Ends a `.repeat`.",
    ".if value": "Assembles the lines that follow only if the value is not 0.",
    ".ifdef NAME": "Assembles the lines that follow only if the name is defined above.",
    ".ifndef NAME": "Assembles the lines that follow only if the name is not defined above.",
    ".elif value": "Another test, for when those before it have failed.",
    ".else": "Begins the lines to assemble when every test has failed.",
    ".endif": "Ends an `.if`, `.ifdef` or `.ifndef`.",
    '.test "name", cycles': "A test, which `retrovm test` runs. The most cycles are optional.",
    ".endtest": "Ends a `.test`.",
    "expect ( got wanted -- )": "In a `.test`, fails it unless the two cells are equal.",
    '.assert value, "Why"': "An error if the value is 0.",
    ".memory end": "Where memory ends, if that should be after the last buffer.",
    ".target label": "Lets `jumpi` and `calli` reach a label whose address is not otherwise taken.",
    '.file "a.bas"': "For compilers: the source to show when debugging.",
    '.line number, "text"': "For compilers: the line that the code after it comes from.",
    '.symbol "name", kind, address': "For compilers: a name to show when debugging.",
    '.fault_note "text"': "Text for the message of a fault in the next instruction or its calls.",
}


def hover(heading: str, *paragraphs: str) -> str:
    return "\n\n".join([f"```retrovm-asm\n{heading}\n```", *filter(None, paragraphs)])


def _cycles(count: int) -> str:
    return "1 cycle" if count == 1 else f"{count} cycles"


def _cost(row: isa.Instruction) -> str:
    if row.operand == "cycles":
        return "As many cycles as its operand says"
    if row.operand == "service":
        return f"{_cycles(row.cycles)}, and those of the service"
    if row in isa.GROUPS["Blocks"]:
        return f"{_cycles(row.cycles)}, and 1 for every {isa.BYTES_PER_CYCLE} bytes"
    return _cycles(row.cycles)


def _words() -> Iterator[NameInfo]:
    for row in isa.BY_MNEMONIC.values():
        effect = f"( {row.effect} )"
        heading = " ".join(filter(None, (row.mnemonic, row.operand, effect)))
        text = hover(heading, row.meaning, _cost(row))
        yield NameInfo(row.mnemonic, "keyword", None, text, effect)
    for form, meaning in _FORMS.items():
        word, _, rest = form.partition(" ")
        yield NameInfo(word, "keyword", None, hover(form, meaning), rest)


def _service(service: Service) -> NameInfo:
    effect = f"( {service.effect} )"
    arguments = "\n".join(f"- {line}" for line in service.describe_arguments())
    cost = f"{_cycles(service.cycles)}, and {isa.BY_MNEMONIC['sys'].cycles} for `sys`"
    text = hover(f"sys {service.name} {effect}", service.meaning, arguments, cost)
    return NameInfo(service.name, "service", None, text, effect)


def _field(field: Field) -> NameInfo:
    if field.kind == "constant":
        text = hover(f"{field.name} = {field.value}", field.meaning, "A built-in constant")
        return NameInfo(field.name, "constant", None, text, f"= {field.value}")
    if field.kind == "variable":
        where = f"register at {field.value:#x}"
        return NameInfo(
            field.name, "variable", None, hover(field.name, field.meaning, f"A {where}"), where
        )
    where = f"{field.size} bytes at {field.value:#x}"
    return NameInfo(field.name, "array", None, hover(field.name, field.meaning, where), where)


# Each of these is by its name in lower case.
WORDS = {definition.name: definition for definition in _words()}
SERVICE_NAMES = {name: _service(service) for name, service in SERVICES.items()}
HARDWARE = {field.name.lower(): _field(field) for field in FIELDS}
