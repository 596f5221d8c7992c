"""Time stretches of programs that were filmed on a handheld, and print ours beside the film's.

DIR holds the programs, which are Pochette's in PetitRepo. The handheld ran the first edition, so
its times are divided by mkII's greater speed.
"""

import argparse
import json
import statistics
import sys
from collections.abc import Iterator
from fnmatch import fnmatch
from pathlib import Path
from typing import Any, NamedTuple

from scripted_input import find_program, read_event, schedule

from retrovm import Machine, RetroError, load
from retrovm.basic import compiler
from retrovm.basic.pace import MKII_SPEED
from retrovm.basic.sources import from_text

CASES = Path(__file__).resolve().parents[1] / "tests" / "stored" / "cases"
MAX_FRAMES = 60_000
WAITING_KINDS = ("control", "vsync")  # Their time is in whole frames, in either edition.
TURNS = 100_000
EMPTY_LOOP = f"FOR I=1 TO {TURNS}:NEXT"
# An owner's timings of the first edition, in frames: eidaht.hatenablog.com, 12 May 2011.
PUBLISHED = {
    EMPTY_LOOP: 120,
    f"FOR I=1 TO {TURNS}:T=1:NEXT": 200,
    f"FOR I=1 TO {TURNS}:T=I:NEXT": 220,
    f"@L\nI=I+1:IF I<{TURNS} GOTO @L": 300,
}

Stretch = dict[str, Any]


class Comparison(NamedTuple):
    name: str
    kind: str
    handheld: float  # seconds, as mkII would take
    ours: float

    @property
    def error(self) -> float:
        return self.ours / self.handheld - 1


def seconds(machine: Machine) -> float:
    """The time since power-on, with the part of a frame that has been spent."""
    state = machine.snapshot()
    return (machine.frames + 1 - (state.deadline - state.cycles) / state.clock) / 60


def first_statement(machine: Machine, line: int) -> int:
    """The address of the first statement on that line or after it."""
    for address, instruction in enumerate(machine.cpu.program):
        if instruction.mnemonic == "spend" and machine.rom.map.place(address).line >= line:
            return address
    raise RetroError(f"there is no statement on line {line}")


def run_to(machine: Machine, place: dict[str, Any]) -> None:
    """A place is a status, or a line and how many more times it is to be reached."""
    stops = [first_statement(machine, place["line"])] if "line" in place else None
    for _ in range(place.get("hit", 1)):
        if machine.run(MAX_FRAMES, until=stops) != place.get("status", "until"):
            raise RetroError(f"{machine.rom.title} did not reach {place}: {machine.error or ''}")


def time_stretch(machine: Machine, stretch: Stretch) -> float:
    schedule(machine, [read_event(*row) for row in stretch["input"]])
    run_to(machine, stretch["start"])
    began = seconds(machine)
    run_to(machine, stretch["end"])
    return seconds(machine) - began


def filmed(listing: Path, folder: Path, only: str) -> Iterator[Comparison]:
    for stretch in json.loads(listing.read_bytes()):
        name, kind = stretch["program"], stretch["kind"]
        if fnmatch(name, only.upper()):
            machine = load(find_program(name, folder), seed=stretch["seed"])
            handheld = stretch["video_seconds"] / (1 if kind in WAITING_KINDS else MKII_SPEED)
            ours = time_stretch(machine, stretch)
            yield Comparison(f"{name}, {stretch['what']}", kind, handheld, ours)


def published() -> Iterator[Comparison]:
    for text, frames in PUBLISHED.items():
        machine = Machine(compiler.link(compiler.translate([from_text(text)])[0], "timing"))
        machine.run(MAX_FRAMES)
        name = f"`{' '.join(text.split())}`"
        yield Comparison(name, "published", frames / 60 / MKII_SPEED, seconds(machine))


def print_table(title: str, comparisons: Iterator[Comparison]) -> list[Comparison]:
    print(f"\n## {title}\n\n| Stretch | Kind | Handheld, s | Ours, s | Error |")
    print("|---|---|--:|--:|--:|")
    rows = []
    for row in comparisons:
        rows.append(row)
        figures = f"{row.handheld:.3f} | {row.ours:.3f} | {row.error:+.0%}"
        print(f"| {row.name} | {row.kind} | {figures} |", flush=True)
    return rows


def print_errors(groups: dict[str, list[Comparison]]) -> None:
    print("\n## Errors\n\n| Stretches | Count | Median | Worst |\n|---|--:|--:|--:|")
    for name, rows in groups.items():
        if errors := [abs(row.error) for row in rows]:
            print(f"| {name} | {len(rows)} | {statistics.median(errors):.1%} | {max(errors):.0%} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", metavar="DIR", type=Path)
    parser.add_argument("--only", metavar="PATTERN", default="*", help="only programs so named")
    options = parser.parse_args()
    files = {
        path.name: print_table(path.name, filmed(path, options.folder, options.only))
        for path in sorted(CASES.glob("pace*.json"))
    }
    rows = [row for each in files.values() for row in each]
    kinds = sorted({row.kind for row in rows})
    groups = {kind: [row for row in rows if row.kind == kind] for kind in kinds}
    for name, each in (files | {"All": rows}).items():
        groups[f"{name}, without waits"] = [row for row in each if row.kind not in WAITING_KINDS]
    groups["Published"] = print_table("Published timings", published())
    print_errors(groups)


if __name__ == "__main__":
    try:
        main()
    except RetroError as error:
        sys.exit(str(error))
