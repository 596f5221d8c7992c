"""The debugger's commands. Each takes the rest of its line, and gives lines to show."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from retrovm.common import charset
from retrovm.common.errors import RetroError, check_range, printable, suggestion
from retrovm.core import script
from retrovm.debugger import views
from retrovm.debugger.core import Debugger
from retrovm.debugger.expressions import whole
from retrovm.debugger.travel import Stop
from retrovm.input import BUTTON_NAMES

MAX_COUNT = 10**9
MAX_DUMP = 65536
LISTED_LINES = 10
DUMPED_BYTES = 64

Lines = Iterable[str]
Action = Callable[["Commands", str], Lines]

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
    short: tuple[str, ...]
    help: str
    action: Action
    repeats: bool


COMMANDS: dict[str, Command] = {}


def command(signature: str, *short: str, repeats: bool = False) -> Callable[[Action], Action]:
    def register(action: Action) -> Action:
        name, _, usage = signature.partition(" ")
        COMMANDS[name] = Command(name, usage, short, action.__doc__ or "", action, repeats)
        return action

    return register


def _move(name: str, method: str, help: str, *short: str) -> None:
    def action(commands: "Commands", text: str) -> Lines:
        count = commands.count(text)
        stop = getattr(commands.debugger, method)(count, reverse=name.startswith("reverse-"))
        return commands.show(stop, exact=method.endswith("i"))

    COMMANDS[name] = Command(name, "[N]", short, help, action, repeats=True)


_move("step", "step", "Run to the next line, into calls but not into the library", "s")
_move("stepi", "stepi", "Run one instruction", "si")
_move("next", "next", "Run to the next line, over calls", "n")
_move("nexti", "nexti", "Run one instruction, over calls", "ni")
_move("finish", "finish", "Run until this routine returns", "fin")
_move("continue", "resume", "Run to a breakpoint or a watchpoint", "c")
_move("reverse-step", "step", "Go back to the line before", "rs")
_move("reverse-stepi", "stepi", "Go back one instruction", "rsi")
_move("reverse-next", "next", "Go back to the line before, over calls", "rn")
_move("reverse-finish", "finish", "Go back to the call of this routine")
_move("reverse-continue", "resume", "Go back to a breakpoint or a watchpoint", "rc")


class Commands:
    def __init__(self, debugger: Debugger, colour: bool = False) -> None:
        self.debugger = debugger
        self.views = views.Views(debugger, colour)
        self.has_quit = False
        self._machine = debugger.machine
        self._repeated = ""
        self._listed = self._machine.rom.map.blame(self._machine.calls)  # where `list` goes on
        self._dumped = 0

    def obey(self, line: str) -> Lines:
        """Raises RetroError at a wrong command, which changes nothing."""
        line, self._repeated = line.strip() or self._repeated, ""
        if not line or line.startswith("#"):
            return []
        name, rest = re.split(r"\s+|(?=/)|$", line, maxsplit=1)
        found = find(name)
        lines = list(found.action(self, rest.strip()))
        if found.repeats:
            self._repeated = found.name if found.name in ("list", "x") else line
        return lines

    def completions(self, before: str, word: str) -> list[str]:
        """For a word that is being typed, after the text `before`."""
        first, *_ = before.split() or ["help"]
        names: Iterable[str] = (symbol.name for symbol in self._machine.rom.map.names.values())
        if first in ("help", "h", "press"):
            names = BUTTON_NAMES if first == "press" else COMMANDS
        return sorted(name for name in names if name.lower().startswith(word.lower()))

    def show(self, stop: Stop, exact: bool = False) -> Lines:
        """Unless `exact`, a stop in the library is shown at the line that called it."""
        source_map, calls = self._machine.rom.map, self._machine.calls
        place = source_map.place(calls[0]) if exact else source_map.blame(calls)
        self._listed = place._replace(line=max(1, place.line - LISTED_LINES // 2))
        if stop.reason == "frame":
            yield self.views.paint(f"Stopped at frame {self._machine.frames}", views.YELLOW)
        yield from self.views.stop(stop, place)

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
        return list(self.views.backtrace())[: self.count(text, MAX_COUNT)]

    @command("list [LOCATION]", "l", repeats=True)
    def list_source(self, text: str) -> Lines:
        """Show source"""
        if text:
            place = self.debugger.place(text)
            place = place or self.debugger.call(min(self.debugger.addresses(text))).place
            self._listed = place._replace(line=max(1, place.line - LISTED_LINES // 2))
        place = self._listed
        self._listed = place._replace(line=place.line + LISTED_LINES)
        return list(self.views.source(place, place.line, LISTED_LINES)) or [
            "There is no more source"
        ]

    @command("disassemble [LOCATION]")
    def disassemble(self, text: str) -> Lines:
        """Show instructions"""
        start = min(self.debugger.addresses(text)) - (0 if text else 4)
        return self.views.code(range(max(0, start), min(start + 16, self._machine.rom.length)))

    @command("print [/x] EXPRESSION", "p")
    def print_value(self, text: str) -> Lines:
        """Show a value; /x in hexadecimal, /c as a character"""
        style, text = (text[1:2], text[2:].strip()) if text.startswith("/") else ("", text)
        value = self.debugger.evaluate(_required(text, "print"))
        if style == "x":
            shown = f"{whole(value) % 2**32:#x}"
        elif style == "c":
            shown = f"'{charset.decode([check_range('a code', whole(value), 0, 255)])}'"
        elif style in ("", "d"):
            shown = views.value(value)
        else:
            raise RetroError("the forms are print, print/x and print/c")
        return [printable(f"{text} = {shown}")]

    @command("set NAME = EXPRESSION")
    def assign(self, text: str) -> Lines:
        """Change a variable, memory or a cell of the stack"""
        match = re.fullmatch(r"(?:var\s+(?![\s=]))?(.+?)(?<![=!<>])=(?!=)(.+)", text)
        match = match or re.fullmatch(r"(\S+)\s+([^=]+)", text)
        if not match:
            raise RetroError("usage: set NAME = EXPRESSION")
        self.debugger.assign(match[1], match[2])
        return []

    @command("x [/N] ADDRESS", "dump", "memory", repeats=True)
    def dump(self, text: str) -> Lines:
        """Show N bytes of memory"""
        memory, length = self._machine.memory, DUMPED_BYTES
        if match := re.fullmatch(r"/([0-9]*)([a-z]*)\s*(.*)", text):
            if match[2].strip("xb"):
                raise RetroError("x shows bytes; for cells try 'print', and for code 'disassemble'")
            length, text = self.count(match[1], DUMPED_BYTES, MAX_DUMP), match[3]
        elif match := re.fullmatch(r"(.*[\w\])])[\s,]+([0-9]\w*)", text):
            length, text = self.count(match[2], DUMPED_BYTES, MAX_DUMP), match[1]
        start = self._number(f"&({text})") if text else self._dumped
        check_range("the address", start, 0, memory.size - 1)
        self._dumped = min(start + length, memory.size)
        return self.views.memory(start, memory.read(start, self._dumped - start))

    @command("screen [top|bottom]")
    def screen(self, text: str) -> Lines:
        """Show the screens' characters"""
        if text not in ("", "top", "bottom"):
            raise RetroError("usage: screen [top|bottom]")
        machine = self._machine
        return [machine.text("top" if text == "top" else "bottom") if text else machine.screens()]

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
        """Hold the stylus on a pixel, likewise"""
        numbers = [self._number(part) for part in text.replace(",", " ").split()]
        if len(numbers) not in (2, 3):
            raise RetroError("usage: touch X Y [FRAMES]")
        self.debugger.touch(*numbers)
        return []

    @command("type TEXT")
    def type_text(self, text: str) -> Lines:
        """Type, likewise; \\n is Enter"""
        self.debugger.type(script.unescape(_required(text, "type")))
        return []

    @command("help [COMMAND]", "h", "?")
    def help(self, text: str) -> Iterator[str]:
        """List the commands"""
        for row in [find(text)] if text else COMMANDS.values():
            names = f"{', '.join([row.name, *row.short[:1]])} {row.usage}"
            yield f"{self.views.paint(f'{names:<36}', views.BOLD)} {row.help}"
        if not text or re.search("EXPRESSION|LOCATION|ADDRESS", find(text).usage):
            yield f"\n{EXPRESSION_HELP}"

    @command("quit", "q", "exit")
    def quit(self, text: str) -> Lines:
        """Leave the debugger"""
        self.has_quit = True
        return []


def find(word: str) -> Command:
    word = word.lower()
    exact = [row for row in COMMANDS.values() if word in (row.name, *row.short)]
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
    subject, *condition = re.split(r"(?i)(?:^|\s)if\b", text, maxsplit=1)
    if condition and not condition[0].strip():
        raise RetroError("expected a condition after 'if'")
    return subject, "".join(condition)
