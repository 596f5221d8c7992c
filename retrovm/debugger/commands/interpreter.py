"""Obeys a line, and then the lines that it has put in the queue."""

import re
from collections import deque
from collections.abc import Callable
from pathlib import Path

from retrovm.debugger import screen_targets, views
from retrovm.debugger.commands.context import Context, Lines
from retrovm.debugger.commands.info import TOPICS
from retrovm.debugger.commands.scripts import SILENT, CommandBlock, ScriptLine
from retrovm.debugger.commands.table import COMMANDS, command, find, required
from retrovm.debugger.debugger import Debugger
from retrovm.debugger.points import Stop
from retrovm.errors import RetroError, printable
from retrovm.input import BUTTON_NAMES
from retrovm.session.resumable import Interrupted, Resumable, Slices, resumable

FAMILIES = ("moving", "points", "browsing", "data", "info", "playing", "interpreter")  # for `help`
EXPRESSION_HELP = """\
An EXPRESSION has numbers, names, brackets and the operators of C.
  link  &link            a variable's value, and its address
  trail  trail[3]        the address of data, and a byte of it
  *A  byte[A]  half[A]   the memory at an address
  top[X,Y]  bottom[X,Y]  the code in a cell of a screen
  $0  $1  $depth         the stack from its top, and its size
  $pc  $cycles  $frame   where the machine is
A LOCATION is a label, FILE:LINE, LINE or *ADDRESS.
Enter repeats a move. Ctrl-C stops a running ROM. A command's first letters will do."""

Write = Callable[[Lines], None]  # It takes what one command shows.


class Commands:
    def __init__(self, debugger: Debugger, colour: bool = False) -> None:
        self.context = Context(debugger, colour)
        self._scripts = self.context.scripts

    @property
    def debugger(self) -> Debugger:
        return self.context.debugger

    @property
    def has_quit(self) -> bool:
        return self.context.has_quit

    @property
    def is_in_block(self) -> bool:
        """Whether the next line is kept for a point, and not obeyed."""
        return self._scripts.block is not None

    def show(self, stop: Stop, exact: bool = False) -> Lines:
        return self.context.show(stop, exact)

    def obey(self, line: str) -> Lines:
        """Run a line to its end, and give all that it shows."""
        lines: list[str] = []
        self.begin(line, lines.extend).run_to_end()
        return lines

    @resumable
    def begin(self, line: str, write: Write) -> Slices[None]:
        """Raises RetroError at a wrong command, which changes nothing."""
        line = line.strip() or self.context.repeated
        self._scripts.waiting.clear()
        write((yield from self._run(ScriptLine(line))))
        repeated = self.context.repeated
        yield from self._run_waiting(write)
        self.context.repeated = repeated

    @resumable
    def begin_script(self, lines: list[ScriptLine], write: Write) -> Slices[None]:
        self._scripts.waiting = deque(lines)
        yield from self._run_waiting(write)
        self.context.repeated = ""

    def _run_waiting(self, write: Write) -> Slices[None]:
        scripts = self._scripts
        last_frame = None  # Points that continue each other give up where one move would.
        while scripts.waiting and not self.has_quit:
            if not scripts.waiting[0].is_of_point:
                last_frame = None
            elif last_frame is None:
                last_frame = self.debugger.moves.last_frame()
            elif self.context.machine.frames >= last_frame:
                scripts.drop_commands_of_points()
                write(self.show(Stop("frame")))
                continue
            line = scripts.waiting.popleft()
            try:
                yield False  # A long script can be interrupted even if it never moves.
                write((yield from self._run(line)))
            except Interrupted:
                scripts.block = None
                write(self.show(Stop("interrupted")))
            except RetroError as error:
                scripts.block, self.context.repeated = None, ""
                raise RetroError(f"{line.origin}: {error}") from None
        if (block := scripts.block) and block.origin:
            scripts.block = None
            raise RetroError(f"{block.origin}: these commands have no 'end'")

    def _run(self, line: ScriptLine) -> Slices[Lines]:
        context, text = self.context, line.text.strip()
        self._scripts.running = line
        context.repeated = ""
        if not text or text.startswith("#"):
            return []
        if block := self._scripts.block:
            self._add_to(block, text)
            return []
        name, rest = _split(text)
        found = find(name)
        shown = found.action(context, rest)
        lines = (yield from shown) if isinstance(shown, Resumable) else list(shown)
        if found.repeats and not context.repeated:
            context.repeated = text
        return lines

    def _add_to(self, block: CommandBlock, text: str) -> None:
        if text.lower() == "end":
            self._scripts.of_points |= dict.fromkeys(block.points, block.lines)
            self._scripts.block = None
        elif text.lower() == SILENT:
            block.lines.insert(0, SILENT)
        elif find(_split(text)[0]).name == "commands":
            raise RetroError("finish these commands with 'end' first")
        else:
            block.lines.append(text)

    def completions(self, before: str, word: str) -> list[str]:
        """For a word that is being typed, after the text `before`."""
        words = before.split()
        if not words or words[0] in ("help", "h"):
            names = list(COMMANDS)
        elif words[0] == "press":
            names = list(BUTTON_NAMES)
        elif words[0] in ("info", "i"):
            names = list(TOPICS)
        else:
            names = [symbol.name for symbol in self.context.machine.rom.map.names.values()]
        return sorted(name for name in names if name.lower().startswith(word.lower()))


def last_word(typed: str) -> str:
    """The part that a completion replaces."""
    return re.split(r"[\s()\[\],*&+=<>!|]", typed)[-1]


def _split(line: str) -> tuple[str, str]:
    """The name ends at a space, or at a slash as in `print/x`."""
    name, rest = re.split(r"\s+|(?=/)|$", line, maxsplit=1)
    return name, rest.strip()


@command("source FILE", low_priority=True)
def source(context: Context, text: str) -> Lines:
    """Obey the commands in a file, up to the first wrong one"""
    try:
        context.scripts.source(Path(required(text, "source")))
    except RetroError as error:
        raise RetroError(printable(str(error))) from None
    return []


@command("help [COMMAND]", "h", "?")
def help(context: Context, text: str) -> Lines:
    """List the commands"""
    rows = [find(text)] if text else list(COMMANDS.values())
    for row in sorted(rows, key=lambda row: FAMILIES.index(row.family)):
        names = ", ".join([row.name, *row.aliases[:1]])
        heading = f"{names} {row.usage}".ljust(36)
        yield f"{context.views.paint(heading, views.BOLD)} {row.help}"
    if not text or rows[0].name == "info":
        yield f"\nA TOPIC is one of: {', '.join(TOPICS)}."
    if not text or rows[0].name == "who":
        yield f"\nA THING is one of: {screen_targets.FORMS}."
    if not text or rows[0].name == "x":
        yield "\nx/8s shows 8 bytes as text. Strings have no end mark, so x/s goes up to a 0 byte."
    if not text or re.search("EXPRESSION|LOCATION|ADDRESS", rows[0].usage):
        yield f"\n{EXPRESSION_HELP}"


@command("quit", "q", "exit")
def quit(context: Context, text: str) -> Lines:
    """Leave the debugger"""
    context.has_quit = True
    return []
