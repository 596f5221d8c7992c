"""Measure retrovm beside its rivals, and print the figures for docs/speed.md."""

import argparse
import sys
from collections.abc import Sequence
from fnmatch import fnmatch
from pathlib import Path
from tempfile import TemporaryDirectory

import checkouts
from benchmarks import conditions, in_window, interpreted, picture, races, waits
from benchmarks.jobs import Job, build, build_flat
from scripted_input import Game, read_games

from retrovm import RetroError

OWN_PROGRAMS = checkouts.TOOLS / "benchmarks" / "programs"
OWN_GAMES = checkouts.TOOLS / "benchmarks" / "games"
RACED = (
    "Milliseconds of processor time, each in a new process, with start-up left out for all.\n"
    "The first run has empty caches. The column `retrovm` has what earlier runs left on disk."
)
SECTIONS = {
    "waits": "Seconds of processor time, for a whole process but in the last row.",
    "programs": RACED,
    "games": RACED,
    "python": "Milliseconds with and without wasmtime, and the interpreter beside py65.",
    "picture": "Composing both screens, in WebAssembly and in plain Python.",
    "window": "The window's main thread after the first second. Times are milliseconds a turn.",
    "debugger": "Conditions on hot breakpoints, and ten minutes of a busy ROM under the debugger.",
}
SLOW_SECTIONS = ("window", "debugger")  # These take minutes.
USUAL_SECTIONS = [name for name in SECTIONS if name not in SLOW_SECTIONS]


def parse(arguments: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("sections", metavar="SECTION", nargs="*", help=f"default: {' '.join(USUAL_SECTIONS)}")
    add("--programs", metavar="DIR", type=Path, action="append", help="time each .bas in it too")
    add("--games", metavar=("JSON", "DIR"), type=Path, nargs=2, help="time these games too")
    add("--edit", metavar="F.bas", type=Path, action="append", help="time a run after an edit")
    add("--sbc", metavar="COMMAND", help="a rival that runs a .PTC; see docs/reference/formats.md")
    add("--release", metavar="DIR|COMMIT", help="an earlier retrovm, as a rival")
    add("--only", metavar="PATTERN", default="*", help="only jobs so named, as in 'life'")
    add("--whole", action="store_true", help="in the window, play each game from power-on")
    options = parser.parse_intermixed_args(arguments)
    if not SECTIONS.keys() >= set(options.sections):
        parser.error(f"the sections are: {', '.join(SECTIONS)}")
    return options


class Bench:
    def __init__(self, options: argparse.Namespace, scratch: Path) -> None:
        self._only, self._scratch = options.only.lower(), scratch
        self._is_whole, self._edited = options.whole, options.edit or []
        release = checkouts.find(options.release, scratch / "release") if options.release else None
        self._rivals = races.Rivals(options.sbc, release)
        self._own_programs = _programs_in(OWN_PROGRAMS)
        self._own_games = read_games(OWN_GAMES / "games.json", OWN_GAMES)
        self._other_programs = [_programs_in(folder) for folder in options.programs or []]
        self._other_games = read_games(*options.games) if options.games else []
        waits.cache_bytecode(scratch, release)

    def print_section(self, name: str) -> None:
        print(f"\n## {name}\n\n{SECTIONS[name]}", flush=True)
        match name:
            case "programs":
                for paths in self._own_programs, *self._other_programs:
                    self._race(self._program_jobs(paths))
            case "games":
                for games in self._own_games, self._other_games:
                    self._race(self._game_jobs(games))
            case "waits":
                print()
                waits.waits(self._edited, self._rivals.release, self._only)
            case "python":
                print()
                own = self._program_jobs(self._own_programs) + self._game_jobs(self._own_games)
                races.without_wasmtime(own)
                print()
                interpreted.interpreter()
            case "picture":
                print()
                picture.picture()
            case "window":
                print()
                games = self._other_games or self._own_games
                in_window.in_window(self._game_jobs(games), self._is_whole)
            case "debugger":
                print()
                conditions.hot_conditions()
                print()
                interpreted.debugger()

    def _race(self, chosen: list[Job]) -> None:
        if chosen:
            print()
            races.beside_rivals(chosen, self._rivals)

    def _program_jobs(self, paths: list[Path]) -> list[Job]:
        return [Job(path, self._rom(path)) for path in paths if self._is_chosen(path)]

    def _game_jobs(self, games: list[Game]) -> list[Job]:
        chosen = [game for game in games if self._is_chosen(game.path)]
        return [Job(game.path, self._rom(game.path), game) for game in chosen]

    def _rom(self, program: Path) -> bytes:
        """A release must build it, since it lacks some services that today's compiler calls."""
        builder = build_flat if self._rivals.sbc else build
        if not self._rivals.release:
            return builder(program)
        return checkouts.call(self._rivals.release, self._scratch, builder, program)

    def _is_chosen(self, path: Path) -> bool:
        return fnmatch(path.stem.lower(), self._only) or fnmatch(path.name.lower(), self._only)


def _programs_in(folder: Path) -> list[Path]:
    if not (paths := sorted(folder.resolve().glob("*.bas"))):
        raise RetroError(f"{folder}: there are no .bas files here")
    return paths


def main(arguments: Sequence[str] | None = None) -> None:
    options = parse(arguments)
    with TemporaryDirectory() as scratch:
        bench = Bench(options, Path(scratch))
        for name in options.sections or USUAL_SECTIONS:
            bench.print_section(name)


if __name__ == "__main__":
    try:
        main()
    except RetroError as error:
        sys.exit(str(error))
