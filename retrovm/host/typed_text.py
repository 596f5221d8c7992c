"""What the characters that a player types or pastes become, in the window and on a page."""

from functools import cache

from retrovm import charset
from retrovm.input import BACKSPACE, ENTER

_HIRAGANA = range(ord("ぁ"), ord("ゖ") + 1)
_TO_KATAKANA = ord("ァ") - ord("ぁ")
# Every character that `charset.narrow` changes is a tab or lies in these blocks.
_WIDE = [*range(0x3000, 0x3100), *range(0xFF00, 0xFFF0)]
_LOOKALIKES = dict(zip("\t‘’“”‐–—−\u3099\u309a", " ''\"\"----ﾞﾟ", strict=True))


@cache
def typed_codes() -> dict[str, tuple[int, ...]]:
    """The console's key codes for each character. Those that are not here type nothing."""
    spellings = {character: character for character in charset.CODES} | _LOOKALIKES
    for point in _WIDE:
        katakana = point + _TO_KATAKANA if point in _HIRAGANA else point
        spellings[chr(point)] = charset.narrow(chr(katakana))
    codes = {
        character: tuple(charset.encode(spelling))
        for character, spelling in spellings.items()
        if all(part in charset.CODES for part in spelling)
    }
    del codes[charset.CHARACTERS[0]]  # On the screen, code 0 is an empty cell.
    return codes | {"\r": (ENTER,), "\n": (ENTER,), "\b": (BACKSPACE,)}
