"""The commands that make and manage breakpoints and watchpoints."""

import re

from retrovm.debugger.commands.context import Context, Lines
from retrovm.debugger.commands.scripts import CommandBlock
from retrovm.debugger.commands.table import command, required
from retrovm.debugger.points import Access
from retrovm.errors import RetroError


@command("break [LOCATION] [if EXPRESSION]", "b")
def add_breakpoint(context: Context, text: str) -> Lines:
    """Stop before that instruction"""
    return _break(context, text, temporary=False)


@command("tbreak [LOCATION] [if EXPRESSION]", low_priority=True)
def add_temporary_breakpoint(context: Context, text: str) -> Lines:
    """Stop there once"""
    return _break(context, text, temporary=True)


def _break(context: Context, text: str, temporary: bool) -> Lines:
    location, condition = _with_condition(text)
    point = context.debugger.add_breakpoint(location, condition, temporary=temporary)
    context.typed[point.number] = location.strip()
    return [context.views.point(point)]


@command("watch EXPRESSION [if EXPRESSION]", "w")
def watch(context: Context, text: str) -> Lines:
    """Stop when a variable, a buffer, an address or a screen cell changes"""
    return _watch(context, required(text, "watch"), "write")


@command("rwatch EXPRESSION [if EXPRESSION]", low_priority=True)
def watch_reads(context: Context, text: str) -> Lines:
    """Stop when it is read"""
    return _watch(context, required(text, "rwatch"), "read")


def _watch(context: Context, text: str, access: Access) -> Lines:
    target, condition = _with_condition(text)
    point = context.debugger.add_watchpoint(target, condition, access=access)
    context.typed[point.number] = target.strip()
    return [context.views.point(point)]


@command("delete [N...]", "d")
def delete(context: Context, text: str) -> Lines:
    """Delete those points, or all of them"""
    context.debugger.delete(*context.numbers(text))
    return []


@command("disable [N...]", low_priority=True)
def disable(context: Context, text: str) -> Lines:
    """Switch those points off, or all of them"""
    context.debugger.disable(*context.numbers(text))
    return []


@command("enable [N...]", low_priority=True)
def enable(context: Context, text: str) -> Lines:
    """Switch them on again"""
    context.debugger.enable(*context.numbers(text))
    return []


@command("commands [N...]", low_priority=True)
def begin_block(context: Context, text: str) -> Lines:
    """Obey the lines up to 'end' whenever those points, or the newest, are hit"""
    existing = [point.number for point in context.debugger.points]
    if not existing:
        raise RetroError("there is no breakpoint or watchpoint yet")
    numbers = context.numbers(text) or [max(existing)]
    for number in numbers:
        if number not in existing:
            raise RetroError(f"there is no breakpoint or watchpoint {number}")
    context.scripts.block = CommandBlock(numbers, [], context.scripts.running.origin)
    return []


def _with_condition(text: str) -> tuple[str, str]:
    """What comes before an `if`, and what comes after it."""
    keyword = re.search(r"(?:^|\s)if\b", text, re.IGNORECASE)
    if not keyword:
        return text, ""
    condition = text[keyword.end() :]
    if not condition.strip():
        raise RetroError("expected a condition after 'if'")
    return text[: keyword.start()], condition
