"""`retrovm-asm` and `retrovm-basic`: make a ROM file from a source."""

from pathlib import Path

from retrovm.asm import assemble
from retrovm.assembler.listing import Disassembler
from retrovm.assembler.source_files import SourceFiles
from retrovm.basic import build, sources
from retrovm.cli.options import Parser, add_defines
from retrovm.cli.terminal import print_source, say
from retrovm.common import files
from retrovm.common.errors import RetroError


def assemble_file(arguments: list[str]) -> int:
    parser = Parser("retrovm-asm", "Assemble a source into a ROM.")
    parser.add_argument("source", metavar="SOURCE", type=Path)
    parser.add_argument(
        "-o", "--output", metavar="ROM", type=Path, help="default: SOURCE with .rom"
    )
    parser.add_argument(
        "-l", "--listing", metavar="FILE", type=Path, help="also list addresses, bytes and cycles"
    )
    add_defines(parser)
    parser.add_argument("--check", action="store_true", help="report mistakes, and write nothing")
    _add_no_source(parser)
    options = parser.parse_args(arguments)
    if options.check and (options.output or options.listing):
        parser.error("--check writes nothing, so it cannot go with -o or --listing")
    if options.source.suffix.lower() in (".bas", ".ptc"):
        raise RetroError(f"{options.source}: this is BASIC; use retrovm-basic")
    read = SourceFiles()
    rom = assemble(options.source, files=read, defines=dict(options.defines or []), warn=say)
    written = rom.without_source() if options.no_source else rom
    outputs = [(options.output or options.source.with_suffix(".rom"), written.to_bytes())]
    if options.check:
        return 0
    if options.listing:
        listing = "".join(line + "\n" for line in Disassembler(rom).listing())
        outputs.append((options.listing, listing.encode()))
    files.check_outputs([path for path, _ in outputs], read.paths)
    for path, content in outputs:
        files.write_whole(path, content)
    return 0


def compile_file(arguments: list[str]) -> int:
    parser = Parser("retrovm-basic", "Compile Petit Computer BASIC into a ROM.")
    add = parser.add_argument
    add("source", metavar="SOURCE", type=Path, nargs="+", help="text, a .PTC file, or QR images")
    add("-o", "--output", metavar="ROM", type=Path, help="default: SOURCE with .rom")
    add("-S", dest="assembly", action="store_true", help="print the assembly, or write it to -o")
    add("--strict", action="store_true", help="refuse a program that has a bad statement")
    _add_no_source(parser)
    options = parser.parse_args(arguments)
    if options.assembly and options.no_source:
        parser.error("--no-source is for a ROM, and -S makes none")
    if options.source[0].suffix.lower() == ".asm":
        raise RetroError(f"{options.source[0]}: this is assembly; use retrovm-asm")
    inputs: list[Path] = []
    listings = sources.read(options.source, inputs)
    if options.assembly and not options.output:
        print_source(build.assembly(listings, say, options.strict))
        return 0
    output = options.output or options.source[0].absolute().with_suffix(".rom")
    files.check_outputs([output], inputs, are_text=options.assembly)
    if options.assembly:
        files.write_whole(output, build.assembly(listings, say, options.strict).encode())
    else:
        rom = build.rom(listings, say, options.strict)
        written = rom.without_source() if options.no_source else rom
        files.write_whole(output, written.to_bytes())
    return 0


def _add_no_source(parser: Parser) -> None:
    parser.add_argument("--no-source", action="store_true", help="leave the source out of the ROM")
