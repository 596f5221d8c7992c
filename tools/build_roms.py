"""Rebuild every ROM in roms/ from its source."""

import sys
from pathlib import Path

from retrovm.cli.main import retrovm_asm

if __name__ == "__main__":
    sources = sorted((Path(__file__).parent.parent / "roms").glob("*.asm"))
    sys.exit(max(retrovm_asm([str(source)]) for source in sources))
