"""`retrovm-asm`: make a ROM file from a source."""

from pathlib import Path

from retrovm import files
from retrovm.asm import assemble
from retrovm.cli.options import Parser
from retrovm.disasm import Disassembler


def assemble_file(arguments: list[str]) -> int:
    parser = Parser("retrovm-asm", "Assemble a source into a ROM.")
    parser.add_argument("source", metavar="SOURCE", type=Path)
    parser.add_argument(
        "-o", "--output", metavar="ROM", type=Path, help="default: SOURCE with .rom"
    )
    parser.add_argument(
        "-l", "--listing", metavar="FILE", type=Path, help="also list addresses, bytes and cycles"
    )
    options = parser.parse_args(arguments)
    inputs: list[Path] = []
    rom = assemble(options.source, inputs=inputs)
    outputs = [(options.output or options.source.with_suffix(".rom"), rom.to_bytes())]
    if options.listing:
        listing = "".join(line + "\n" for line in Disassembler(rom).listing())
        outputs.append((options.listing, listing.encode()))
    files.check_outputs([path for path, _ in outputs], inputs)
    for path, content in outputs:
        files.write_whole(path, content)
    return 0
