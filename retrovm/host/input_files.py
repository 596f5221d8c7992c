"""Reads a file that the user has, and decides what it is."""

import re
from pathlib import Path
from typing import NamedTuple

from retrovm.errors import RetroError
from retrovm.formats import foreign
from retrovm.formats.file_types import (
    HEAD_BYTES,
    MAX_IMAGE_BYTES,
    MAX_SAVED_RUN_BYTES,
    FileType,
    type_of,
)
from retrovm.formats.text import decode, split_lines
from retrovm.system import files

BASIC_SUFFIXES = (".bas", ".txt", ".ptc")
_SIZE_LIMITS = {
    FileType.STATE: MAX_SAVED_RUN_BYTES,
    FileType.RECORDING: MAX_SAVED_RUN_BYTES,
    FileType.IMAGE: MAX_IMAGE_BYTES,
}
# Most runs look at no text, so these patterns are left for `re` to compile when they are used.
_ASSEMBLY_SIGN = r"(?im)^[ \t]*+(?:\.[a-z]|main:)"
_NON_ASCII_LINE = r"(?m)^[^\S\n]*+(?:[0-9]++[ \t:.|]*+)?[^\0-\x7f]"
# This finds a line that starts as BASIC's do, perhaps after a pasted number.
BASIC_LINE = r"""(?imx)
        ^[^\S\n]*+(?:[0-9]++[ \t:.|]*+)?
        (?: ['?@] | \w++\$?(?:[(\[][^=\n]*+)?[ ]*+=
          | (?:A?CLS|CLEAR|PRINT|L?INPUT|LOCATE|COLOR|DIM|FOR|NEXT|IF|GOTO|GOSUB|RETURN|END|REM
              |DATA|READ|VSYNC|WAIT|BEEP|LOAD|SAVE|EXEC
              |PNL\w+|BG\w+|SP(?:SET|PAGE)|G(?:CLS|PAGE|PSET|LINE|BOX|FILL|CIRCLE))\b )"""


class InputFile(NamedTuple):
    """The content gives the type. The name matters only for `is_rom` and `is_basic`."""

    path: Path
    type: FileType
    data: bytes  # After `peek`, this is only the head.

    @property
    def is_saved_run(self) -> bool:
        return self.type in (FileType.STATE, FileType.RECORDING)

    @property
    def is_rom(self) -> bool:
        """A damaged ROM is still known by its name, so it is never taken for a source."""
        is_named_as_rom = self.path.suffix.lower() == ".rom"
        return self.type is FileType.ROM or (is_named_as_rom and not self.is_saved_run)

    @property
    def is_source(self) -> bool:
        return not (self.is_rom or self.is_saved_run)

    @property
    def may_hold_qr_codes(self) -> bool:
        return self.type in (FileType.IMAGE, FileType.FOLDER)

    @property
    def is_basic(self) -> bool:
        """Text goes by its suffix, or by its look if the suffix says nothing."""
        if self.type is FileType.OTHER and self.is_source:
            suffix = self.path.suffix.lower()
            return suffix in BASIC_SUFFIXES or (suffix != ".asm" and self._looks_like_basic())
        return self.type is FileType.PTC or self.may_hold_qr_codes

    def text(self) -> str:
        return decode(self.data, str(self.path)).text

    def _looks_like_basic(self) -> bool:
        try:
            text = "\n".join(split_lines(self.text()))
        except RetroError:
            return False
        if re.search(_ASSEMBLY_SIGN, text):
            return False
        return bool(re.search(BASIC_LINE, text) or re.search(_NON_ASCII_LINE, text))


def read(path: Path) -> InputFile:
    """The whole file. Raises RetroError if it cannot be read or is too large for its type."""
    if files.is_folder(path):
        return InputFile(path, FileType.FOLDER, b"")
    with files.opened(path) as file:
        head = file.read(HEAD_BYTES)
        file_type = type_of(head)
        if file_type is FileType.OTHER:
            foreign.refuse(head, str(path))
        limit = _SIZE_LIMITS.get(file_type, files.MAX_FILE_BYTES)
        file.seek(0)
        return InputFile(path, file_type, files.read_at_most(file, limit))


def peek(path: Path) -> InputFile:
    """The head of a file that may be of no use. One that cannot be read seems empty."""
    if files.is_folder(path):
        return InputFile(path, FileType.FOLDER, b"")
    head = files.read_head(path, HEAD_BYTES)
    return InputFile(path, type_of(head), head)


def read_text(path: Path) -> str:
    return decode(files.read_bytes(path), str(path)).text
