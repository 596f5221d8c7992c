"""`retrovm-asm` and `retrovm-basic`: make a ROM file from a source."""

from pathlib import Path

from retrovm.assembler.listing import Disassembler
from retrovm.cli.options import OptionParser, add_defines, add_overwrite, add_with
from retrovm.cli.terminal import print_source, say, say_each
from retrovm.errors import RetroError, some_of
from retrovm.host import basic_builds, outputs, unpacked
from retrovm.host.location import OpenOptions
from retrovm.host.outputs import Output, OutputKind
from retrovm.host.program import Program, open_program
from retrovm.system import files


def assemble_file(arguments: list[str]) -> int:
    parser = OptionParser("retrovm-asm", "Assemble a source into a ROM.")
    add = parser.add_argument
    add("source", metavar="SOURCE", type=Path)
    add("-l", "--listing", metavar="FILE", type=Path, help="also list addresses, bytes and cycles")
    add_defines(parser)
    add("--check", action="store_true", help="report mistakes, and write nothing")
    _add_rom_options(parser)
    options = parser.parse_args(arguments)
    if options.check and (options.output or options.listing):
        parser.error("--check writes nothing, so it cannot go with -o or --listing")
    if options.source.suffix.lower() in (".bas", ".ptc"):
        raise RetroError(f"{options.source}: this is BASIC; use retrovm-basic")
    program = _open(
        options.source, OpenOptions(defines=dict(options.defines or []), is_basic=False)
    )
    made = _rom_file(program, options.output, options.no_source)
    if options.listing:
        listing = "".join(line + "\n" for line in Disassembler(program.rom).listing())
        made[Output(options.listing, OutputKind.CODE_LISTING)] = listing.encode()
    if not options.check:
        _write(made, program, options.overwrite)
    return 0


def compile_file(arguments: list[str]) -> int:
    parser = OptionParser("retrovm-basic", "Compile Petit Computer BASIC into a ROM.")
    add = parser.add_argument
    add("source", metavar="SOURCE", type=Path, nargs="+", help="text, a .PTC file, or QR images")
    add("-S", dest="assembly", action="store_true", help="print the assembly, or write it to -o")
    add("--strict", action="store_true", help="refuse a program that has a bad statement")
    add_with(parser)
    _add_rom_options(parser)
    options = parser.parse_args(arguments)
    source, *more_images = options.source
    if options.assembly and options.no_source:
        parser.error("--no-source is for a ROM, and -S makes none")
    if source.suffix.lower() == ".asm":
        raise RetroError(f"{source}: this is assembly; use retrovm-asm")
    open_options = OpenOptions(
        extra_files=tuple(options.extra_files),
        more_images=tuple(more_images),
        strict=options.strict,
        is_basic=True,
    )
    program = _open(source, open_options)
    for path in program.location.options.extra_files:
        if not any(files.is_same_file(path, other) for other in program.sources):
            raise RetroError(f"{path}: a ROM holds no other file than a program for its EXEC")
    if not options.assembly:
        _write(_rom_file(program, options.output, options.no_source), program, options.overwrite)
    elif options.output:
        text = basic_builds.assembly(program.listings).encode()
        _write({Output(options.output, OutputKind.SOURCE): text}, program, options.overwrite)
    else:
        print_source(basic_builds.assembly(program.listings))
    if carried := program.carried_programs:
        say(f"retrovm: besides the program, it carries {some_of(carried)}")
    return 0


def _add_rom_options(parser: OptionParser) -> None:
    add = parser.add_argument
    add("-o", "--output", metavar="ROM", type=Path, help="default: SOURCE with .rom")
    add("--no-source", action="store_true", help="leave the source out of the ROM")
    add_overwrite(parser)


def _open(source: Path, options: OpenOptions) -> Program:
    program = open_program(source, options)
    say_each(program.warnings)
    return program


def _rom_file(program: Program, path: Path | None, no_source: bool) -> dict[Output, bytes]:
    """By default it lies beside its source, or in the current folder for one in a zip."""
    source = program.path
    if not path:
        is_unpacked = unpacked.outer_path(source) != source
        path = Path(source.name) if is_unpacked else source if source.name else source.resolve()
        path = path.with_suffix(".rom")
    rom = program.rom.without_source() if no_source else program.rom
    return {Output(path, OutputKind.ROM): rom.to_bytes()}


def _write(made: dict[Output, bytes], program: Program, overwrite: bool) -> None:
    outputs.check(list(made), program.inputs, overwrite)
    for output, content in made.items():
        files.write_whole(output.path, content)
