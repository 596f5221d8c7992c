"""The files that come with each language, by the names that `.include` knows them by."""

import posixpath
from functools import cache
from pathlib import Path

from retrovm.assembler.lexer import SourceFile

ASSEMBLY_LIBRARY = Path(__file__).parent / "library"
BASIC_LIBRARY = Path(__file__).parent.parent / "basic" / "library"
# A ROM calls a file "library/basic/text.asm" wherever it lies. Stored ROMs are recognised by that.
ROM_PREFIX = "library/"


@cache
def library_files() -> dict[str, Path]:
    files = {path.name: path for path in ASSEMBLY_LIBRARY.glob("*.asm")}
    return files | {f"basic/{path.name}": path for path in BASIC_LIBRARY.glob("*.asm")}


def library_name(written: str, includer: SourceFile) -> str:
    """The key in `library_files` that an `.include` means. In the library, names are relative."""
    if includer.library:
        folder = posixpath.dirname(includer.name.removeprefix(ROM_PREFIX))
        return posixpath.normpath(posixpath.join(folder, written))
    return written.lower()
