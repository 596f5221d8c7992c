"""The commands that move through time."""

from collections.abc import Callable

from retrovm.debugger.carry import carry_points
from retrovm.debugger.commands.context import Context, Lines
from retrovm.debugger.commands.table import COMMANDS, Command, command, required
from retrovm.debugger.core import Debugger
from retrovm.debugger.points import Stop
from retrovm.errors import printable

Move = Callable[[Debugger, int, bool], Stop]  # It takes a count, and whether to go backward.


def _move(name: str, move: Move, help: str, *aliases: str) -> None:
    """Register a command that moves through time, and that takes a count."""
    reverse = name.startswith("reverse-")
    is_by_instruction = move in (Debugger.stepi, Debugger.nexti)

    def action(context: Context, text: str) -> Lines:
        stop = move(context.debugger, context.count(text), reverse)
        return context.show(stop, exact=is_by_instruction)

    COMMANDS[name] = Command(name, "[N]", aliases, help, action, repeats=True)


_move("step", Debugger.step, "Run to the next line, into calls but not into the library", "s")
_move("stepi", Debugger.stepi, "Run one instruction", "si")
_move("next", Debugger.next, "Run to the next line, over calls", "n")
_move("nexti", Debugger.nexti, "Run one instruction, over calls", "ni")
_move("finish", Debugger.finish, "Run until this routine returns", "fin")
_move("continue", Debugger.resume, "Run to a breakpoint or a watchpoint", "c")
_move("reverse-step", Debugger.step, "Go back to the line before", "rs")
_move("reverse-stepi", Debugger.stepi, "Go back one instruction", "rsi")
_move("reverse-next", Debugger.next, "Go back to the line before, over calls", "rn")
_move("reverse-finish", Debugger.finish, "Go back to the call of this routine")
_move("reverse-continue", Debugger.resume, "Go back to a breakpoint or a watchpoint", "rc")


@command("frame [N]", "f", repeats=True)
def frame(context: Context, text: str) -> Lines:
    """Run to the end of this video frame"""
    return context.show(context.debugger.frame(context.count(text)))


@command("until LOCATION", "u", "advance")
def until(context: Context, text: str) -> Lines:
    """Run to there"""
    return context.show(context.debugger.until(required(text, "until")))


@command("who THING", "who-drew", repeats=True, gives_way=True)
def who(context: Context, text: str) -> Lines:
    """Go back to the instruction that last drew it"""
    return context.show(context.debugger.who_drew(required(text, "who")))


@command("start")
def start(context: Context, text: str) -> Lines:
    """Go back to the start of the run"""
    return context.show(context.debugger.restart())


@command("run", "r")
def run(context: Context, text: str) -> Lines:
    """Go back to the start, and continue; a changed source is built first"""
    if rebuilt := context.rebuild():
        lost = carry_points(context.debugger, rebuilt, context.typed)
        context.use(rebuilt)
        for number, reason in lost.items():
            yield printable(f"Deleted {number}, which does not fit the new build: {reason}")
    stop = context.debugger.restart()
    yield from context.show(stop if stop.point else context.debugger.resume())
