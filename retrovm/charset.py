"""The console's 256 characters, and the Unicode character that stands for each."""

import unicodedata
from collections.abc import Iterable
from functools import cache

CHARACTERS = (
    "␀ⒶⒷ▤♟♝Ж☺☻⇥★☞Ⓛ↵⏏Ѫ♪♫Ⓡ✜◷⌜┄┆ⓍⓎ◎∿→←↑↓"
    + "".join(map(chr, range(32, 127))).replace("\\", "¥")
    + "\\◇▘▝▀▖▌▞▛▗▚▐▜▄▙▟⊞┴┬├┼┤─│█┌┐└┘◢◣◥◤〜"
    + "".join(map(chr, range(0xFF61, 0xFFA0)))  # These are the half-width katakana.
    + "■●▲▼□○△▽⌂❦◘⚷⇧⇨⇩⇦♠♥♦♣♙⊱⅄⊰▔▏▕▁╱╲╳▒"
)
CODES = {character: code for code, character in enumerate(CHARACTERS)}
CODES["\N{NO-BREAK SPACE}"] = CODES[" "]


def encode(text: str) -> bytes:
    """Raises ValueError at a character that the console lacks."""
    try:
        return bytes(map(CODES.__getitem__, text))
    except KeyError as error:
        character = error.args[0]
        message = f"the console has no {character!r} (U+{ord(character):04X})"
        if unicodedata.name(character, "").startswith("CJK"):
            message += ", nor any other kanji; spell the word in kana"
        raise ValueError(message) from None


def decode(codes: Iterable[int]) -> str:
    return "".join(map(CHARACTERS.__getitem__, codes))


def narrow(text: str) -> str:
    """Tabs, and the full-width letters and katakana that Japanese is typed in, as the console's."""
    return text.translate(_narrow_forms())


@cache
def _narrow_forms() -> dict[int, str]:
    forms = {0xFEE0 + code: CHARACTERS[code] for code in range(33, 127)}
    for kana in CHARACTERS[161:224]:
        for spelling in (kana + "ﾟ", kana + "ﾞ", kana):
            if len(wide := unicodedata.normalize("NFKC", spelling)) == 1:
                forms[ord(wide)] = spelling
    return forms | str.maketrans(dict(zip("\t\u3000゛゜￥", "  ﾞﾟ¥", strict=True)))
