"""The commands that show the calls, the source and the instructions."""

from retrovm.debugger.commands.context import LISTED_LINES, MAX_COUNT, Context, Lines
from retrovm.debugger.commands.table import command
from retrovm.errors import RetroError

LISTED_INSTRUCTIONS = 16
INSTRUCTIONS_BEFORE = 4  # that `disassemble` shows before the next one


@command("backtrace [N]", "bt", "where")
def backtrace(context: Context, text: str) -> Lines:
    """Show the calls that led here"""
    count = context.count(text, default=MAX_COUNT)
    return list(context.views.backtrace())[:count]


@command("up [N]", repeats=True, low_priority=True)
def up(context: Context, text: str) -> Lines:
    """Select the caller, for list, print and info locals"""
    outermost = len(context.debugger.backtrace()) - 1
    if context.selected >= outermost:
        raise RetroError("this is the outermost call")
    return _select(context, min(context.selected + context.count(text), outermost))


@command("down [N]", repeats=True, low_priority=True)
def down(context: Context, text: str) -> Lines:
    """Select the routine that it called"""
    if context.selected == 0:
        raise RetroError("this is the innermost call")
    return _select(context, max(context.selected - context.count(text), 0))


def _select(context: Context, depth: int) -> Lines:
    context.selected = depth
    context.centre_listing(context.selected_call.place)
    return [list(context.views.backtrace())[depth]]


@command("list [LOCATION]", "l", repeats=True)
def list_source(context: Context, text: str) -> Lines:
    """Show source"""
    if text:
        place = context.debugger.place(text)
        if not place:
            place = context.machine.rom.map.place(min(context.debugger.addresses(text)))
        context.centre_listing(place)
    place = context.listed
    context.listed = place._replace(line=place.line + LISTED_LINES)
    context.repeated = "list"  # Without its argument, it goes on from where it left off.
    lines = list(context.views.source(place, place.line, LISTED_LINES, context.selected))
    return lines or ["There is no more source"]


@command("disassemble [LOCATION]")
def disassemble(context: Context, text: str) -> Lines:
    """Show instructions"""
    if text:
        start = min(context.debugger.addresses(text))
    elif context.selected:
        start = context.selected_call.address - INSTRUCTIONS_BEFORE
    else:
        start = context.machine.cpu.pc - INSTRUCTIONS_BEFORE
    end = min(start + LISTED_INSTRUCTIONS, context.machine.rom.length)
    return context.views.code(range(max(0, start), end))
