"""What to tell someone whose source uses a word that means nothing here."""

import re
from functools import cache

from retrovm.assembler.libraries import ASSEMBLY_LIBRARY
from retrovm.devices.registry import SERVICES

ART_DIRECTIVES = (".sprites", ".tiles", ".picture", ".map", ".objects")
# Forth has taught people these.
OUR_WORDS = {"then": "endif", "leave": "break"}
# These are free to be names, so a slip in using one leaves an unknown name.
_MISPLACED = {
    ".test": '; as a directive, it has a line to itself: .test "name", cycles',
    ".endtest": "; as a directive, it has a line to itself, and needs a .test before it",
    ".local": "; as a directive, it has a line to itself, and names with dots: .local .a, .b",
    "expect": "; it works only between .test and .endtest",
}


def for_unknown_word(word: str) -> str:
    """The end of a message, or nothing if the word is not one of the usual slips."""
    if word in SERVICES:
        return f"; it is a service, so write 'sys {word}'"
    if word in ART_DIRECTIVES:
        return f'; as a directive, it needs a comma: {word} name, "file"'
    if word in _MISPLACED:
        return _MISPLACED[word]
    if file := _library_routines().get(word):
        return f'; it is in the library, so add .include "{file}"'
    if word in OUR_WORDS:
        return f"; did you mean '{OUR_WORDS[word]}'?"
    return ""


@cache
def _library_routines() -> dict[str, str]:
    """The file of each routine that a program can include."""
    return {
        name: path.name
        for path in sorted(ASSEMBLY_LIBRARY.glob("*.asm"))
        for name in re.findall(r"^([a-z]\w*):", path.read_text(encoding="utf-8"), re.MULTILINE)
    }
