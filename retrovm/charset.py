"""The console's 256 characters, and the Unicode character that stands for each."""

from collections.abc import Iterable

CHARACTERS = (
    "␀ⒶⒷ▤♟♝Ж☺☻⇥★☞Ⓛ↵⏏Ѫ♪♫Ⓡ✜◷⌜┄┆ⓍⓎ◎∿→←↑↓"
    + "".join(map(chr, range(32, 127))).replace("\\", "¥")
    + "\\◇▘▝▀▖▌▞▛▗▚▐▜▄▙▟⊞┴┬├┼┤─│█┌┐└┘◢◣◥◤〜"
    + "".join(map(chr, range(0xFF61, 0xFFA0)))  # half-width katakana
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
        raise ValueError(f"the console has no {character!r} (U+{ord(character):04X})") from None


def decode(codes: Iterable[int]) -> str:
    return "".join(map(CHARACTERS.__getitem__, codes))
