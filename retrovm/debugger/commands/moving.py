"""The commands that move through time."""

from collections.abc import Callable

from retrovm.debugger.commands.context import Context, Lines
from retrovm.debugger.commands.table import COMMANDS, PromptCommand, command, required
from retrovm.debugger.moves import Moves
from retrovm.debugger.points import Stop
from retrovm.debugger.remap import remap_points
from retrovm.errors import printable
from retrovm.session.resumable import Resumable, Slices, resumable

# It takes a count, and whether to go backward.
Move = Callable[[Moves, int, bool], Resumable[Stop]]


def _move(name: str, move: Move, help: str, *aliases: str, low_priority: bool = False) -> None:
    """Register a command that moves through time, and that takes a count."""
    reverse = name.startswith("reverse-")
    is_by_instruction = move in (Moves.stepi, Moves.nexti)

    @resumable
    def action(context: Context, text: str) -> Slices[Lines]:
        stop = yield from move(context.debugger.moves, context.count(text), reverse)
        return context.show(stop, exact=is_by_instruction)

    COMMANDS[name] = PromptCommand(
        name, "[N]", aliases, help, action, repeats=True, low_priority=low_priority
    )


_move("step", Moves.step, "Run to the next line, into calls but not into the library", "s")
_move("stepw", Moves.word, "Run one word, or one statement of BASIC", "sw", low_priority=True)
_move("stepi", Moves.stepi, "Run one instruction", "si")
_move("next", Moves.next, "Run to the next line, over calls", "n")
_move("nexti", Moves.nexti, "Run one instruction, over calls", "ni")
_move("finish", Moves.finish, "Run until this routine returns", "fin")
_move("continue", Moves.resume, "Run to a breakpoint or a watchpoint", "c")
_move("reverse-step", Moves.step, "Go back to the line before", "rs")
_move("reverse-stepw", Moves.word, "Go back one word", "rsw", low_priority=True)
_move("reverse-stepi", Moves.stepi, "Go back one instruction", "rsi")
_move("reverse-next", Moves.next, "Go back to the line before, over calls", "rn")
_move("reverse-finish", Moves.finish, "Go back to the call of this routine")
_move("reverse-continue", Moves.resume, "Go back to a breakpoint or a watchpoint", "rc")
_move(
    "reverse-frame", Moves.frame, "Go back to the start of a video frame", "rf", low_priority=True
)


@command("frame [N]", "f", repeats=True)
@resumable
def frame(context: Context, text: str) -> Slices[Lines]:
    """Run to the end of this video frame"""
    stop = yield from context.debugger.moves.frame(context.count(text))
    return context.show(stop)


@command("until LOCATION", "u", "advance")
@resumable
def until(context: Context, text: str) -> Slices[Lines]:
    """Run to there"""
    stop = yield from context.debugger.moves.until(required(text, "until"))
    return context.show(stop)


@command("who THING", "who-drew", repeats=True, low_priority=True)
@resumable
def who(context: Context, text: str) -> Slices[Lines]:
    """Go back to the instruction that last drew it"""
    stop = yield from context.debugger.moves.who_drew(required(text, "who"))
    return context.show(stop)


@command("start")
@resumable
def start(context: Context, text: str) -> Slices[Lines]:
    """Go back to the start of the run"""
    stop = yield from context.debugger.moves.restart()
    return context.show(stop)


@command("run", "r")
@resumable
def run(context: Context, text: str) -> Slices[Lines]:
    """Go back to the start, and continue; a changed source is built first"""
    lines = []
    if rebuilt := context.rebuild():
        lost = remap_points(context.debugger, rebuilt, context.typed)
        context.use(rebuilt)
        for number, reason in lost.items():
            lines.append(printable(f"Deleted {number}, which does not fit the new build: {reason}"))
    stop = yield from context.debugger.moves.restart()
    if not stop.point:
        stop = yield from context.debugger.moves.resume()
    return [*lines, *context.show(stop)]
