"""`retrovm export`: write one web page that plays a program."""

import argparse
import math
import textwrap
from pathlib import Path

from retrovm.cli.options import LAYOUTS, OptionParser, add_program_options, open_options
from retrovm.cli.terminal import say_each
from retrovm.devices.host import FileName
from retrovm.errors import printable, some_of
from retrovm.host import outputs, page_id
from retrovm.host.outputs import Output, OutputKind
from retrovm.host.program import Program, open_program
from retrovm.system import files
from retrovm.web.exporter import prepare
from retrovm.web.packing import Packed

REPORT_WIDTH = 80


def export(arguments: list[str]) -> int:
    parser = OptionParser("retrovm export", "Write one web page that plays a program.")
    add = parser.add_argument
    add("file", metavar="FILE", help="a .rom, .asm, BASIC program or bundled ROM")
    add(
        "-o",
        "--output",
        metavar="F",
        type=Path,
        help="F.html, or F.zip for itch.io; default: FILE with .html",
    )
    add_program_options(parser)
    add("--id", type=_id, help="pages with one id share saved games; default: a random one")
    add("--layout", choices=LAYOUTS, help="of the screens on the page; default: what fits best")
    options = parser.parse_args(arguments)

    program = open_program(options.file, open_options(options))
    say_each(program.warnings)
    output = options.output or _default_output(options.file, program.path)
    is_zip = output.suffix.lower() == ".zip"
    kind = OutputKind.ZIPPED_PAGE if is_zip else OutputKind.PAGE
    outputs.check([Output(output, kind)], program.inputs, options.overwrite)
    parameters = dict(options.set or [])
    game = prepare(
        program,
        seed=options.seed,
        parameters=parameters,
        clock=options.clock,
        id=options.id,
        layout=options.layout,
    )
    say_each(f"retrovm: {printable(warning)}" for warning in game.packed.warnings)
    page = game.zip() if is_zip else game.html().encode()
    game.page_id.keep()
    files.write_whole(output, page)

    print(printable(f"Wrote {output}, {math.ceil(len(page) / 1000)} KB."))
    lines = _report(program, game.packed)
    if game.can_save:
        lines.append(f"Its saved games go by --id {game.page_id.id}.")
    if kept := game.page_id.file:
        lines.append(f"Keep {kept.name} with this game. For another game of that name, delete it.")
    for line in lines:
        print(
            textwrap.fill(
                printable(line),
                REPORT_WIDTH,
                subsequent_indent="  ",
                break_long_words=False,
                break_on_hyphens=False,
            )
        )
    return 0


def _id(text: str) -> str:
    if not page_id.VALID.fullmatch(text):
        raise argparse.ArgumentTypeError(f"'{text}' is not made of letters, digits, _ and -")
    return text


def _default_output(name: str, path: Path) -> Path:
    """Beside the program that was named, or else in the current folder."""
    if path != Path(name):
        return Path(f"{path.stem}.html")
    if files.is_folder(path):
        return path / f"{path.resolve().name}.html"
    return path.with_suffix(".html")


def _report(program: Program, packed: Packed) -> list[str]:
    """All that the page tells of the author's other files, and then what it lacks."""
    groups = {
        "programs that it can EXEC": program.carried_programs,
        "art from --assets": list(packed.art),
        "files that it can load": _names(list(packed.contents)),
        "only the names, which it can list": _names(
            [f for f in packed.names if f not in packed.contents]
        ),
    }
    lines = [f"Packed {what}: {', '.join(names)}" for what, names in groups.items() if names]
    lines = lines or ["Packed no other files."]
    if packed.left_out:
        lines.append(f"Left out, since it does not name them: {some_of(_names(packed.left_out))}")
        lines.append("If it needs one of those, add --with FILE.")
    if packed.missing:
        lines.append(f"Could not find: {some_of(_names(packed.missing))}")
    return lines


def _names(found: list[FileName]) -> list[str]:
    return [":".join(file) for file in found]
