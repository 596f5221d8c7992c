"""The options of a run."""

import argparse
import re
from collections.abc import Callable, Container, Mapping, Sequence
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from retrovm.errors import RetroError
from retrovm.formats.rom_file import MAX_CLOCK
from retrovm.host.location import OpenOptions
from retrovm.input import Controls
from retrovm.machine import ENGINES, MAX_SEED
from retrovm.replay import script
from retrovm.replay.script import MAX_FRAME, Hold

MAX_SCALE = 16
LAYOUTS = ("stacked", "beside", "top", "bottom")


# The prompt runs one ROM after another, and each of these options is about a single ROM.
NOT_AT_THE_PROMPT = {
    "record": "--record",
    "replay": "--replay",
    "replay_input": "--replay-input",
    "save_state": "--save-state",
    "load_state": "--load-state",
    "until": "--until",
    "keep_place": "--keep-place",
    "watch": "--watch",
    "trace": "--trace",
    "profile": "--profile",
    "set": "--set",
    "defines": "-D",
    "test": "--test",
}


class RunOptions(NamedTuple):
    """The options of a run, as the command line gave them."""

    file: str
    opening: OpenOptions
    parameters: Mapping[str, int]
    holds: Sequence[Hold] = ()
    headless: bool = False
    json: bool = False
    frames: int | None = None
    until: str | None = None
    seed: int | None = None
    clock: int | None = None
    engine: str = "auto"
    screenshot: Path | None = None
    gif: Path | None = None
    wav: Path | None = None
    scale: int | None = None
    layout: str | None = None
    save_state: Path | None = None
    load_state: Path | None = None
    record: Path | None = None
    replay: Path | None = None
    replay_input: Path | None = None
    overwrite: bool = False
    trace: bool = False
    profile: bool = False
    keys: Path | None = None
    watch: bool = False
    keep_place: bool = False

    @classmethod
    def of(cls, parsed: argparse.Namespace) -> "RunOptions":
        given = {name: getattr(parsed, name, None) for name in cls._fields}
        given["opening"] = open_options(parsed)._replace(
            saves=parsed.saves, date=parsed.date, test=parsed.test
        )
        given["parameters"] = dict(parsed.set or [])
        given["watch"] = given["watch"] or given["keep_place"]
        values: dict[str, Any] = {name: each for name, each in given.items() if each is not None}
        return cls(**values)

    def for_another_program(self) -> "RunOptions":
        """Without the options that are about the program on the command line."""
        opening = self.opening._replace(saves=None, defines={}, test=None, extra_files=())
        options = self._replace(opening=opening, parameters={}, holds=(), seed=None, clock=None)
        return options._replace(until=None, load_state=None, replay=None, replay_input=None)

    @property
    def inputs(self) -> list[Path]:
        named = (self.keys, self.load_state, self.replay, self.replay_input)
        return [path for path in named if path]

    def refuse_at_the_prompt(self) -> None:
        values = self._asdict() | self.opening._asdict() | {"set": self.parameters}
        for name, flag in NOT_AT_THE_PROMPT.items():
            if values[name]:
                raise RetroError(
                    f"{flag} is for a run of one program, so it cannot go with the BASIC prompt"
                )


class OptionParser(argparse.ArgumentParser):
    def __init__(self, prog: str, description: str, epilog: str | None = None) -> None:
        super().__init__(
            prog,
            description=description,
            epilog=epilog,
            allow_abbrev=False,
            # argparse makes a formatter for each option, and finding the terminal's width is slow.
            formatter_class=partial(argparse.HelpFormatter, width=80),
        )

    def format_help(self) -> str:
        self.formatter_class = argparse.RawDescriptionHelpFormatter  # This one fits the terminal.
        return super().format_help()

    def hide(self, names: Container[str]) -> None:
        """Leave these options out of the help."""
        for action in self._actions:
            if action.dest in names:
                action.help = argparse.SUPPRESS

    def error(self, message: str) -> NoReturn:
        raise RetroError(f"{message}\nTry '{self.prog} --help'.")


def _integer(low: int, high: int) -> Callable[[str], int]:
    def convert(text: str) -> int:
        if not re.fullmatch(r"-?[0-9]{1,20}", text.strip()) or not low <= int(text) <= high:
            raise argparse.ArgumentTypeError(f"'{text}' is not a whole number from {low} to {high}")
        return int(text)

    return convert


def _assignment(text: str) -> tuple[str, int]:
    match = re.fullmatch(r"\s*([^=\s]+)\s*=\s*([-+]?[0-9]{1,20})\s*", text)
    if not match:
        raise argparse.ArgumentTypeError(f"'{text}' is not NAME=VALUE with a whole number")
    return match[1], int(match[2])


def _define(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    return name.strip(), value if equals else "1"


def add_defines(parser: OptionParser) -> None:
    parser.add_argument(
        "-D",
        dest="defines",
        metavar="NAME[=VALUE]",
        type=_define,
        action="append",
        help="a constant for an assembly source; the default value is 1",
    )


def add_with(parser: OptionParser) -> None:
    parser.add_argument(
        "--with",
        dest="extra_files",
        metavar="FILE",
        type=Path,
        action="append",
        default=[],
        help="a file to LOAD or EXEC that the program does not name",
    )


def add_overwrite(parser: OptionParser) -> None:
    meaning = "let an output replace any file but an input"
    parser.add_argument("--overwrite", action="store_true", help=meaning)


def _date(text: str) -> datetime:
    try:
        return datetime.fromisoformat(text).replace(tzinfo=None)
    except ValueError:
        raise argparse.ArgumentTypeError(
            f"'{text}' is not a date such as 2013-04-01T12:00"
        ) from None


def _hold(shape: str, pattern: str, make: Callable[[str], Controls]) -> Callable[[str], Hold]:
    def convert(text: str) -> Hold:
        match = re.fullmatch(rf"([0-9]{{1,12}}):({pattern})(?::([0-9]{{1,12}}))?", text, re.DOTALL)
        try:
            if not match or int(match[3] or 1) < 1:
                raise RetroError(f"'{text}' is not {shape}")
            return Hold(int(match[1]), int(match[1]) + int(match[3] or 1), make(match[2]))
        except RetroError as error:
            raise argparse.ArgumentTypeError(str(error)) from None

    return convert


def _touching(point: str) -> Controls:
    return script.touching(*map(int, point.split(",")))


def _typing(text: str) -> Controls:
    return script.typing(script.unescape(text))


def add_program_options(parser: OptionParser) -> None:
    """The options that a run and an exported page have in common."""
    add = parser.add_argument
    add("--seed", metavar="N", type=_integer(0, MAX_SEED), help="default: a fresh one")
    add("--clock", metavar="N", type=_integer(1, MAX_CLOCK), help="cycles per frame")
    add("--set", metavar="NAME=VALUE", type=_assignment, action="append", help="a ROM parameter")
    add("--assets", metavar="DIR", type=Path, help="your own tiles, palettes and other resources")
    add("--strict", action="store_true", help="refuse a BASIC program that has a bad statement")
    add_defines(parser)
    add_with(parser)
    add_overwrite(parser)


def open_options(parsed: argparse.Namespace) -> OpenOptions:
    return OpenOptions(
        assets=parsed.assets,
        extra_files=tuple(parsed.extra_files),
        defines=dict(parsed.defines or []),
        strict=parsed.strict,
    )


def add_run_options(parser: OptionParser) -> None:
    kinds = "a .rom, .asm, BASIC program, state, recording or bundled ROM"
    parser.add_argument("file", metavar="FILE", help=kinds)
    add_run_flags(parser)


def add_run_flags(parser: OptionParser) -> None:
    add = parser.add_argument
    add("--headless", action="store_true", help="no window, full speed; print the screens")
    add("--json", action="store_true", help="headless, and print the result as one JSON object")
    add("--frames", metavar="N", type=_integer(0, MAX_FRAME), help="stop after N; 0 is no limit")
    add("--until", metavar="LABEL", help="stop before that label's instruction")
    add("--test", metavar="NAME", help="start at that .test of an assembly source")
    add_program_options(parser)
    add("--engine", choices=ENGINES, default="auto", help="auto translates what is hot")
    for flag, shape, pattern, make, help in [
        ("--press", "FRAME:BUTTON[:FRAMES]", r"\w+", script.pressing, "hold a button"),
        ("--touch", "FRAME:X,Y[:FRAMES]", r"-?[0-9]{1,9},-?[0-9]{1,9}", _touching, "touch a point"),
        ("--type", "FRAME:TEXT", ".+", _typing, "type; \\n is Enter and \\b is Backspace"),
    ]:
        convert = _hold(shape, pattern, make)
        add(flag, metavar=shape, type=convert, action="append", dest="holds", help=help)
    add("--screenshot", metavar="F.png", type=Path, help="save the screens at the end")
    add("--gif", metavar="F.gif", type=Path, help="save a film of the run")
    add("--wav", metavar="F.wav", type=Path, help="save the sound of the run")
    add("--scale", metavar="N", type=_integer(1, MAX_SCALE), help="of the window and pictures")
    add("--layout", choices=LAYOUTS, help="of the screens in the window; default: what fits best")
    add("--save-state", metavar="F", type=Path, help="save the machine at the end")
    add("--load-state", metavar="F", type=Path, help="start from a saved machine")
    add("--record", metavar="F", type=Path, help="save the run's settings and input")
    add("--replay", metavar="F", type=Path, help="repeat a recorded run")
    add("--replay-input", metavar="F", type=Path, help="play a recording's input to this program")
    add("--trace", action="store_true", help="print each instruction as it runs")
    add("--profile", action="store_true", help="print the cycles by routine and by line")
    add("--saves", metavar="DIR", type=Path, help="the folder for this program's saved files")
    add("--date", metavar="2013-04-01T12:00", type=_date, help="instead of the host's clock")
    add("--keys", metavar="F.toml", type=Path, help="a key map for the window")
