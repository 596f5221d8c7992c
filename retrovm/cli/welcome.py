"""`retrovm` alone, and `retrovm new`: the first steps."""

import os
from pathlib import Path

from retrovm.cli.options import OptionParser
from retrovm.cli.wording import counted, file_argument
from retrovm.errors import RetroError, printable
from retrovm.host.location import bundled_roms
from retrovm.host.program import open_program
from retrovm.host.rom_copy import copy_bundled
from retrovm.system import files

STARTERS = Path(__file__).with_name("starters")
TO_TRY = """
Or try:
  retrovm new hello       write a small program of your own; hello.bas for BASIC
  retrovm new mine --from maze
                          copy one of those ROMs, to change it
  retrovm GAME.PTC        run a Petit Computer program, also from text or QR codes
  retrovm basic           type BASIC at the handheld's own prompt
  retrovm debug maze      step through the maze, forward and backward
  retrovm export firefly  write one web page that plays it, to give to anyone
  retrovm --help          all the commands and options"""


def welcome(arguments: list[str]) -> int:
    print("retrovm is a dual-screen retro handheld. It comes with these ROMs:")
    for name, path in bundled_roms().items():
        print(f"  retrovm {name:<15} {open_program(path).rom.title}")
    print(TO_TRY)
    return 0


def new(arguments: list[str]) -> int:
    parser = OptionParser("retrovm new", "Write a program to start from.")
    parser.add_argument("name", metavar="NAME", help="makes NAME.asm, unless it ends in .bas")
    parser.add_argument(
        "--from",
        dest="rom",
        metavar="ROM",
        help=f"copy a bundled ROM into the new folder NAME: {', '.join(bundled_roms())}",
    )
    options = parser.parse_args(arguments)
    name = options.name
    if not name.lower().removesuffix(".asm").strip(" ./\\") or name.endswith(("/", os.sep)):
        parser.error("give it a name, as in 'retrovm new hello'")
    path = Path(name if name.lower().endswith((".asm", ".bas")) else f"{name}.asm")
    others: list[Path] = []
    if options.rom is None:
        _write_starter(path)
    elif path.suffix.lower() == ".asm":
        path, *others = copy_bundled(options.rom, path.with_suffix(""))
    else:
        parser.error("the bundled ROMs are in assembly, so give a plain name with --from")
    more = f" and {counted(len(others), 'more file')}" if others else ""
    print(printable(f"Wrote {path}{more}. Run it, and edit it while it runs:"))
    print(printable(f"  retrovm {file_argument(str(path))} --watch"))
    return 0


def _write_starter(path: Path) -> None:
    files.check_name(path)
    if os.path.lexists(path):
        raise RetroError(f"{path}: this exists already; choose another name")
    files.write_whole(path, (STARTERS / f"starter{path.name[-4:].lower()}").read_bytes())
