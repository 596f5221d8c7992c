"""The commands that show and change values and memory."""

import re

from retrovm.debugger.commands.context import PRINTED_CHARACTERS, AutoDisplay, Context, Lines
from retrovm.debugger.commands.table import command, required, usage
from retrovm.errors import RetroError, check_range

MAX_DUMP = 65536
DUMPED_BYTES = 64
UNIT_BYTES = {"b": 1, "h": 2, "w": 4}
DUMP_STYLES = "xdu"

# The = of an assignment is no part of ==, !=, <= or >=. As in gdb, `var` may come first.
_ASSIGNMENT = re.compile(r"(?:var\s+(?![\s=]))?(?P<target>.+?)(?<![=!<>])=(?!=)(?P<value>.+)")
_ASSIGNMENT_WITHOUT_SIGN = re.compile(r"(?P<target>\S+)\s+(?P<value>[^=]+)")
# The length of a dump comes first, as in `x/16 trail`, or last, as in `x trail 16`.
_LENGTH_FIRST = re.compile(r"/(?P<length>[0-9]*)(?P<letters>[a-z]*)\s*(?P<address>.*)")
_LENGTH_LAST = re.compile(r"(?P<address>.*[\w\])])[\s,]+(?P<length>[0-9]\w*)")


@command("print [/x] EXPRESSION", "p")
def print_value(context: Context, text: str) -> Lines:
    """Show a value, or what data holds; /x in hexadecimal, /c as a character"""
    return [context.printed(_with_style(text, "print"))]


@command("display [/x] [EXPRESSION]", low_priority=True)
def display(context: Context, text: str) -> Lines:
    """Print it at every stop"""
    if not text:
        return list(context.show_displays()) or ["There are none"]
    added = _with_style(text, "display")
    shown = context.printed(added)
    number = next(context.display_numbers)
    context.displays[number] = added
    return [f"{number}: {shown}"]


@command("undisplay [N...]", low_priority=True)
def undisplay(context: Context, text: str) -> Lines:
    """Stop printing those, or all of them"""
    numbers = context.numbers(text) or list(context.displays)
    for number in numbers:
        if number not in context.displays:
            raise RetroError(f"there is no display {number}")
    for number in set(numbers):
        del context.displays[number]
    return []


def _with_style(text: str, name: str) -> AutoDisplay:
    style = ""
    if text.startswith("/"):
        style, text = text[1:2], text[2:].strip()
    if style not in ("", "d", "x", "c"):
        raise RetroError(f"the forms are {name}, {name}/x and {name}/c")
    return AutoDisplay(required(text, name), style)


@command("set NAME = EXPRESSION")
def assign(context: Context, text: str) -> Lines:
    """Change a variable, memory or a cell of the stack"""
    match = _ASSIGNMENT.fullmatch(text) or _ASSIGNMENT_WITHOUT_SIGN.fullmatch(text)
    if not match:
        raise usage("set")
    call = context.selected_call
    context.debugger.assign(match["target"], match["value"], call.scope, call.depth)
    return []


@command("x [/NFU] ADDRESS", "dump", "memory", repeats=True)
def dump(context: Context, text: str) -> Lines:
    """Show N units of memory; F is x, d, u, s or i, and U is b, h or w"""
    if match := _LENGTH_FIRST.fullmatch(text):
        address, count, letters = match["address"], match["length"], match["letters"]
    elif match := _LENGTH_LAST.fullmatch(text):
        address, count, letters = match["address"], match["length"], ""
    else:
        address, count, letters = text, "", ""
    dump_from = {"i": _instructions, "s": _text}.get(letters, _memory)
    lines = dump_from(context, address, count, letters)
    # Without an address, it goes on from where it left off.
    context.repeated = f"x/{count}{letters}" if letters.strip("xb") else "x"
    return lines


def _memory(context: Context, address: str, count: str, letters: str) -> Lines:
    style, width = "x", 1
    for letter in letters:
        if letter in UNIT_BYTES:
            width = UNIT_BYTES[letter]
        elif letter in DUMP_STYLES:
            style = letter
        else:
            raise RetroError(
                f"x has no '{letter}' here; its formats are x, d and u, with a unit of "
                "b, h or w as in x/4xw, and s or i by itself"
            )
    memory = context.machine.memory
    units = context.count(count, DUMPED_BYTES // width, MAX_DUMP)
    start = _start(context, address, width)
    length = width * min(units, (memory.size - start) // width)
    context.dumped = start + length
    data = memory.read(start, length)
    if style == "x" and width == 1:
        return context.views.memory(start, data)
    return context.views.units(start, data, width, style)


def _text(context: Context, address: str, count: str, letters: str) -> Lines:
    start = _start(context, address, 1)
    length = context.count(count, PRINTED_CHARACTERS, MAX_DUMP)
    data = context.machine.memory.read(start, min(length, context.machine.memory.size - start))
    zero = b""
    if not count:
        data, zero, _ = data.partition(b"\0")
    context.dumped = start + len(data + zero)
    return [context.views.text(start, data)]


def _start(context: Context, address: str, width: int) -> int:
    """A variable stands for its address. A cell of the stack has none, so its value is taken."""
    if not address:
        start = context.dumped
    else:
        start = context.number(address if address.startswith("$") else f"&({address})")
    return check_range("the address", start, 0, context.machine.memory.size - width)


def _instructions(context: Context, address: str, count: str, letters: str) -> Lines:
    length = context.machine.rom.length
    start = context.number(address) if address else context.dumped
    check_range("a code address", start, 0, length - 1)
    context.dumped = min(start + context.count(count, 1, MAX_DUMP), length)
    return context.views.code(range(start, context.dumped))


@command("cycles")
def cycles(context: Context, text: str) -> Lines:
    """Show the cycle count"""
    return [f"cycles: {context.machine.cycles}"]
