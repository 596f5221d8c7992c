"""The one place where bytes become text."""

import codecs
from typing import NamedTuple

from retrovm.errors import RetroError
from retrovm.formats import foreign

SHIFT_JIS = "Shift-JIS"
BINARY_MAGIC = b"RVM\x1a"  # A ROM, a save state and a recording begin with this.
# These are tried in order after UTF-8. The last takes any bytes, so the library never goes on to
# an encoding that the text declares, or to a detector that happens to be installed.
_LEGACY_ENCODINGS = {"cp932": SHIFT_JIS, "windows-1252": "Windows-1252", "iso-8859-1": "Latin-1"}
# The library takes an empty result for a failure.
_EMPTY_FILES = (b"", codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


class DecodedText(NamedTuple):
    text: str
    legacy_encoding: str | None  # It is a guess, so the user is to be told its name.


def decode(data: bytes, name: str) -> DecodedText:
    """A source, however it was saved. Raises RetroError for a file that is something else."""
    foreign.refuse(data, name)
    if data.startswith(BINARY_MAGIC):
        raise RetroError(f"{name}: this is a ROM, a save state or a recording, and not a source")
    decoded = decode_unchecked(data)
    if "\0" in decoded.text:
        raise RetroError(f"{name}: this is not text; if it should be, save it as UTF-8")
    return decoded


def decode_unchecked(data: bytes) -> DecodedText:
    """Any bytes as text, for a caller that has its own way to tell whether they make sense."""
    if data in _EMPTY_FILES:
        return DecodedText("", None)
    from bs4.dammit import UnicodeDammit

    result = UnicodeDammit(data, user_encodings=["utf-8", *_LEGACY_ENCODINGS])
    assert result.unicode_markup is not None and result.original_encoding is not None
    text, encoding = result.unicode_markup, _LEGACY_ENCODINGS.get(result.original_encoding)
    if encoding == SHIFT_JIS:
        # Shift-JIS has no byte A0, and Python makes it U+F8F0. Elsewhere it is a no-break space.
        text = text.replace("\uf8f0", "\N{NO-BREAK SPACE}")
    return DecodedText(_without_end_mark(text), encoding)


def split_lines(text: str) -> list[str]:
    """Only LF, CRLF and CR end a line; `str.splitlines` knows too many others."""
    lines = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n").split("\n")
    return lines[:-1] if lines[-1] == "" else lines


def _without_end_mark(text: str) -> str:
    """DOS editors end a file with Ctrl-Z, and later editors may add a line end after that."""
    trimmed = text.rstrip("\x1a\r\n \t")
    return trimmed + text[len(trimmed) :].partition("\x1a")[0]
