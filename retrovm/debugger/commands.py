"""The debugger's commands. Each takes the rest of its line, and gives lines to show."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from retrovm.common import charset
from retrovm.common.errors import RetroError, check_range, printable, suggestion
from retrovm.core import script
from retrovm.core.symbols import Place
from retrovm.debugger import views
from retrovm.debugger.core import Debugger
from retrovm.debugger.slots import whole
from retrovm.debugger.travel import Stop
from retrovm.input import BUTTON_NAMES

MAX_COUNT = 10**9
MAX_DUMP = 65536
LISTED_LINES = 10
DUMPED_BYTES = 64
LISTED_INSTRUCTIONS = 16
INSTRUCTIONS_BEFORE = 4  # that `disassemble` shows before the next one

Lines = Iterable[str]
Action = Callable[["Commands", str], Lines]
Move = Callable[[Debugger, int, bool], Stop]  # It takes a count, and whether to go backward.

# The = of an assignment is no part of ==, !=, <= or >=. As in gdb, `var` may come first.
_ASSIGNMENT = re.compile(r"(?:var\s+(?![\s=]))?(?P<target>.+?)(?<![=!<>])=(?!=)(?P<value>.+)")
_ASSIGNMENT_WITHOUT_SIGN = re.compile(r"(?P<target>\S+)\s+(?P<value>[^=]+)")
# The length of a dump comes first, as in `x/16 trail`, or last, as in `x trail 16`.
_LENGTH_FIRST = re.compile(r"/(?P<length>[0-9]*)(?P<format>[a-z]*)\s*(?P<address>.*)")
_LENGTH_LAST = re.compile(r"(?P<address>.*[\w\])])[\s,]+(?P<length>[0-9]\w*)")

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


class Command(NamedTuple):
    name: str
    usage: str
    aliases: tuple[str, ...]
    help: str
    action: Action
    repeats: bool  # whether an empty line does it again


COMMANDS: dict[str, Command] = {}


def command(signature: str, *aliases: str, repeats: bool = False) -> Callable[[Action], Action]:
    def register(action: Action) -> Action:
        name, _, usage = signature.partition(" ")
        COMMANDS[name] = Command(name, usage, aliases, action.__doc__ or "", action, repeats)
        return action

    return register


def _move(name: str, move: Move, help: str, *aliases: str) -> None:
    """Register a command that moves through time, and that takes a count."""
    reverse = name.startswith("reverse-")
    is_by_instruction = move in (Debugger.stepi, Debugger.nexti)

    def action(commands: "Commands", text: str) -> Lines:
        stop = move(commands.debugger, commands.count(text), reverse)
        return commands.show(stop, exact=is_by_instruction)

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


class Commands:
    def __init__(self, debugger: Debugger, colour: bool = False) -> None:
        self.debugger = debugger
        self.views = views.Views(debugger, colour)
        self.has_quit = False
        self._machine = debugger.machine
        self._repeated = ""  # what an empty line does
        self._listed = self._machine.rom.map.blame(self._machine.calls)  # where `list` goes on
        self._dumped = 0  # where `x` goes on

    def obey(self, line: str) -> Lines:
        """Raises RetroError at a wrong command, which changes nothing."""
        line = line.strip() or self._repeated
        self._repeated = ""
        if not line or line.startswith("#"):
            return []
        # The name ends at a space, or at a slash as in `print/x`.
        name, rest = re.split(r"\s+|(?=/)|$", line, maxsplit=1)
        found = find(name)
        lines = list(found.action(self, rest.strip()))
        if found.repeats:
            # Without their argument, these two go on from where they left off.
            self._repeated = found.name if found.name in ("list", "x") else line
        return lines

    def completions(self, before: str, word: str) -> list[str]:
        """For a word that is being typed, after the text `before`."""
        words = before.split()
        names: Iterable[str]
        if not words or words[0] in ("help", "h"):
            names = COMMANDS
        elif words[0] == "press":
            names = BUTTON_NAMES
        else:
            names = [symbol.name for symbol in self._machine.rom.map.names.values()]
        return sorted(name for name in names if name.lower().startswith(word.lower()))

    def show(self, stop: Stop, exact: bool = False) -> Lines:
        """Unless `exact`, a stop in the library is shown at the line that called it."""
        source_map, calls = self._machine.rom.map, self._machine.calls
        place = source_map.place(calls[0]) if exact else source_map.blame(calls)
        self._centre_listing(place)
        if stop.reason == "frame":
            yield self.views.paint(f"Stopped at frame {self._machine.frames}", views.YELLOW)
        yield from self.views.stop(stop, place)

    def _centre_listing(self, place: Place) -> None:
        self._listed = place._replace(line=max(1, place.line - LISTED_LINES // 2))

    def count(self, text: str, default: int = 1, limit: int = MAX_COUNT) -> int:
        return check_range("the count", self._number(text), 1, limit) if text else default

    def _number(self, text: str) -> int:
        return whole(self.debugger.evaluate(text))

    @command("frame [N]", "f", repeats=True)
    def frame(self, text: str) -> Lines:
        """Run to the end of this video frame"""
        return self.show(self.debugger.frame(self.count(text)))

    @command("until LOCATION", "u", "advance")
    def until(self, text: str) -> Lines:
        """Run to there"""
        return self.show(self.debugger.until(_required(text, "until")))

    @command("start")
    def start(self, text: str) -> Lines:
        """Go back to the start of the run"""
        return self.show(self.debugger.restart())

    @command("run", "r")
    def run(self, text: str) -> Lines:
        """Go back to the start, and continue"""
        stop = self.debugger.restart()
        return self.show(stop if stop.point else self.debugger.resume())

    @command("break [LOCATION] [if EXPRESSION]", "b")
    def add_breakpoint(self, text: str) -> Lines:
        """Stop before that instruction"""
        return [self.views.point(self.debugger.add_breakpoint(*_with_condition(text)))]

    @command("watch EXPRESSION [if EXPRESSION]", "w")
    def watch(self, text: str) -> Lines:
        """Stop when a variable, an address or a screen cell changes"""
        target, condition = _with_condition(_required(text, "watch"))
        return [self.views.point(self.debugger.add_watchpoint(target, condition))]

    @command("info [breakpoints]", "i")
    def info(self, text: str) -> Lines:
        """List the breakpoints and watchpoints"""
        if not any(topic.startswith(text.lower()) for topic in ("breakpoints", "watchpoints")):
            raise RetroError("usage: info [breakpoints]")
        return [self.views.point(point) for point in self.debugger.points] or ["There are none"]

    @command("delete [N...]", "d")
    def delete(self, text: str) -> Lines:
        """Delete those, or all of them"""
        self.debugger.delete(*map(self._number, text.split()))
        return []

    @command("backtrace [N]", "bt", "where")
    def backtrace(self, text: str) -> Lines:
        """Show the calls that led here"""
        count = self.count(text, default=MAX_COUNT)
        return list(self.views.backtrace())[:count]

    @command("list [LOCATION]", "l", repeats=True)
    def list_source(self, text: str) -> Lines:
        """Show source"""
        if text:
            place = self.debugger.place(text)
            if not place:
                place = self._machine.rom.map.place(min(self.debugger.addresses(text)))
            self._centre_listing(place)
        place = self._listed
        self._listed = place._replace(line=place.line + LISTED_LINES)
        lines = list(self.views.source(place, place.line, LISTED_LINES))
        return lines or ["There is no more source"]

    @command("disassemble [LOCATION]")
    def disassemble(self, text: str) -> Lines:
        """Show instructions"""
        start = min(self.debugger.addresses(text))
        if not text:
            start -= INSTRUCTIONS_BEFORE
        end = min(start + LISTED_INSTRUCTIONS, self._machine.rom.length)
        return self.views.code(range(max(0, start), end))

    @command("print [/x] EXPRESSION", "p")
    def print_value(self, text: str) -> Lines:
        """Show a value; /x in hexadecimal, /c as a character"""
        style = ""
        if text.startswith("/"):
            style, text = text[1:2], text[2:].strip()
        value = self.debugger.evaluate(_required(text, "print"))
        if style == "x":
            shown = f"{whole(value) % 2**32:#x}"
        elif style == "c":
            code = check_range("a code", whole(value), 0, 255)
            shown = f"'{charset.decode([code])}'"
        elif style in ("", "d"):
            shown = views.value(value)
        else:
            raise RetroError("the forms are print, print/x and print/c")
        return [printable(f"{text} = {shown}")]

    @command("set NAME = EXPRESSION")
    def assign(self, text: str) -> Lines:
        """Change a variable, memory or a cell of the stack"""
        match = _ASSIGNMENT.fullmatch(text) or _ASSIGNMENT_WITHOUT_SIGN.fullmatch(text)
        if not match:
            raise RetroError("usage: set NAME = EXPRESSION")
        self.debugger.assign(match["target"], match["value"])
        return []

    @command("x [/N] ADDRESS", "dump", "memory", repeats=True)
    def dump(self, text: str) -> Lines:
        """Show N bytes of memory"""
        memory = self._machine.memory
        address, count = _address_and_length(text)
        length = self.count(count, DUMPED_BYTES, MAX_DUMP)
        start = self._number(f"&({address})") if address else self._dumped
        check_range("the address", start, 0, memory.size - 1)
        self._dumped = min(start + length, memory.size)
        return self.views.memory(start, memory.read(start, self._dumped - start))

    @command("screen [top|bottom]")
    def screen(self, text: str) -> Lines:
        """Show the screens' characters"""
        if not text:
            return [self._machine.screens()]
        if text == "top":
            return [self._machine.text("top")]
        if text == "bottom":
            return [self._machine.text("bottom")]
        raise RetroError("usage: screen [top|bottom]")

    @command("cycles")
    def cycles(self, text: str) -> Lines:
        """Show the cycle count"""
        return [f"cycles: {self._machine.cycles}"]

    @command("press BUTTON [FRAMES]")
    def press(self, text: str) -> Lines:
        """Hold a button, from the next frame on"""
        button, _, frames = _required(text, "press").partition(" ")
        self.debugger.press(button, self.count(frames))
        return []

    @command("touch X Y [FRAMES]")
    def touch(self, text: str) -> Lines:
        """Hold the stylus on a pixel, from the next frame on"""
        numbers = [self._number(part) for part in text.replace(",", " ").split()]
        if len(numbers) not in (2, 3):
            raise RetroError("usage: touch X Y [FRAMES]")
        self.debugger.touch(*numbers)
        return []

    @command("type TEXT")
    def type_text(self, text: str) -> Lines:
        """Type in the next frame; \\n is Enter"""
        self.debugger.type(script.unescape(_required(text, "type")))
        return []

    @command("help [COMMAND]", "h", "?")
    def help(self, text: str) -> Iterator[str]:
        """List the commands"""
        rows = [find(text)] if text else list(COMMANDS.values())
        for row in rows:
            names = ", ".join([row.name, *row.aliases[:1]])
            heading = f"{names} {row.usage}".ljust(36)
            yield f"{self.views.paint(heading, views.BOLD)} {row.help}"
        if not text or re.search("EXPRESSION|LOCATION|ADDRESS", rows[0].usage):
            yield f"\n{EXPRESSION_HELP}"

    @command("quit", "q", "exit")
    def quit(self, text: str) -> Lines:
        """Leave the debugger"""
        self.has_quit = True
        return []


def find(word: str) -> Command:
    """The command with that name or alias, or else the only one that begins so."""
    word = word.lower()
    exact = [row for row in COMMANDS.values() if word in (row.name, *row.aliases)]
    found = exact or [row for row in COMMANDS.values() if word and row.name.startswith(word)]
    if len(found) > 1:
        raise RetroError(f"'{word}' could be {', '.join(row.name for row in found)}")
    if not found:
        hint = suggestion(word, COMMANDS) or "; try 'help'"
        raise RetroError(f"there is no command '{word[:40]}'{hint}")
    return found[0]


def _required(text: str, name: str) -> str:
    if not text:
        raise RetroError(f"usage: {name} {COMMANDS[name].usage}")
    return text


def _with_condition(text: str) -> tuple[str, str]:
    """What comes before an `if`, and what comes after it."""
    keyword = re.search(r"(?:^|\s)if\b", text, re.IGNORECASE)
    if not keyword:
        return text, ""
    condition = text[keyword.end() :]
    if not condition.strip():
        raise RetroError("expected a condition after 'if'")
    return text[: keyword.start()], condition


def _address_and_length(text: str) -> tuple[str, str]:
    """The two parts of what follows `x`. Either may be empty."""
    if match := _LENGTH_FIRST.fullmatch(text):
        if match["format"].strip("xb"):
            raise RetroError("x shows bytes; for cells try 'print', and for code 'disassemble'")
        return match["address"], match["length"]
    if match := _LENGTH_LAST.fullmatch(text):
        return match["address"], match["length"]
    return text, ""
