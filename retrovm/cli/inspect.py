"""`retrovm info` and `retrovm disasm`: look at a ROM without running it."""

import textwrap

from retrovm.assembler.decompile import decompile
from retrovm.cli.options import OptionParser
from retrovm.cli.terminal import print_source, say_each
from retrovm.host.program import open_program
from retrovm.memory import RAM_START
from retrovm.rom import Rom


def _load(command: str, description: str, arguments: list[str]) -> Rom:
    parser = OptionParser(f"retrovm {command}", description)
    parser.add_argument("file", metavar="FILE", help="anything that retrovm can run")
    program = open_program(parser.parse_args(arguments).file)
    say_each([] if program.start else program.warnings)  # Those of a state are about running it.
    return program.rom


def info(arguments: list[str]) -> int:
    rom = _load("info", "Show a ROM's title, size, clock and parameters.", arguments)
    print(f"title:  {rom.title or '(none)'}")
    print(f"code:   {rom.length} instructions, {len(rom.code)} bytes")
    print(f"data:   {len(rom.data)} bytes, in {rom.memory_size - RAM_START} of RAM")
    print(f"clock:  {rom.clock} cycles per frame")
    if rom.parameters:
        print("parameters, for --set NAME=VALUE:")
    for parameter in rom.parameters:
        print(f"  {parameter.name} = {parameter.default} ({parameter.low} to {parameter.high})")
        print(textwrap.indent(textwrap.fill(parameter.help, 72), " " * 6))
    return 0


def disasm(arguments: list[str]) -> int:
    rom = _load(
        "disasm", "Print assembly that assembles back to the same code and data.", arguments
    )
    print_source("".join(line + "\n" for line in decompile(rom)))
    return 0
