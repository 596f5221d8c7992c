"""Where the panel's keys are, and what they type."""

from typing import NamedTuple

from retrovm import charset
from retrovm.input import BACKSPACE, ENTER

ESCAPE, RUB_OUT, TAB, SHIFT, RETURN, CAPS = 1, 15, 32, 47, 60, 61
SELECTORS = range(62, 65)
SPACE, INSERT, DELETE, SEARCH = range(65, 69)
# Numbers from here on are our own, and `panel_key` never holds them.
FUNCTIONS = range(101, 106)
PAGE_BACK, PAGE_ON = 111, 112
SLOTS = range(121, 125)
REPEATING = [n for n in range(ESCAPE, SEARCH + 1) if n not in (SHIFT, CAPS, *SELECTORS)]


class Key(NamedTuple):
    number: int
    x: int
    y: int
    width: int
    height: int

    def covers(self, x: int, y: int) -> bool:
        return 0 <= x - self.x < self.width and 0 <= y - self.y < self.height


def _row(number: int, x: int, y: int, height: int, widths: list[int]) -> list[Key]:
    return [Key(number + n, x + sum(widths[:n]), y, w, height) for n, w in enumerate(widths)]


KEYBOARD = (
    *_row(FUNCTIONS[0], 0, 0, 16, [48] * 5),
    *_row(ESCAPE, 0, 48, 24, [24, *[16] * 13, 24]),
    *_row(RUB_OUT + 1, 0, 72, 24, [16] * 16),
    *_row(TAB, 0, 96, 24, [24, *[16] * 14]),
    *_row(SHIFT, 0, 120, 24, [32, *[16] * 12, 32]),
    Key(CAPS, 0, 144, 16, 16),
    *_row(SELECTORS[0], 24, 144, 16, [16] * 3),
    Key(SPACE, 80, 144, 112, 16),
    *_row(INSERT, 200, 144, 16, [16] * 2),
    Key(SEARCH, 240, 144, 16, 16),
)
ARROWS = (Key(PAGE_BACK, 144, 168, 16, 12), Key(PAGE_ON, 144, 180, 16, 12))
ICONS = tuple(_row(SLOTS[0], 160, 168, 24, [24] * 4))

# For letters, symbols and katakana: what the four rows type, and then the same with Shift.
_ROWS = (
    "1234567890-+= $\"QWERTYUIOP@*() !ASDFGHJKL;:<> 'ZXCVBNM,./%",
    '1234567890_^~ #"qwertyuiop&¥[] ?asdfghjkl|:{} `zxcvbnm,.\\%',
    "■●▲▼□○△▽◇♠♥♦♣ ←↑↓→ⒶⒷⓍⓎⓁⓇ✜★♪♫◎◷ ☺☻♙⊱⅄⊰♟♝ЖѪ⏏∿☞⇥ ⌂❦◘⚷⇧⇨⇩⇦▤▒█〜",
    "┌┬┐├┼┤└┴┘─│⌜┄ ▘▝▀▖▌▞▛▗▚▐▜▄▙▟⊞┆ ◢◣◥◤▔▏▕▁╱╲╳∿☞⇥ ⌂❦◘⚷⇧⇨⇩⇦▤▒█〜",
    "ｱｲｳｴｵｶｷｸｹｺｰﾞﾟ ｻｼｽｾｿﾀﾁﾂﾃﾄﾅﾆﾇﾈﾉｯ ﾊﾋﾌﾍﾎﾏﾐﾑﾒﾓﾔﾕﾖ･ ﾗﾘﾙﾚﾛﾜｦﾝ､｡｢｣",
    "ｧｨｩｪｫｶｷｸｹｺｰﾞﾟ ｻｼｽｾｿﾀﾁｯﾃﾄﾅﾆﾇﾈﾉｯ ﾊﾋﾌﾍﾎﾏﾐﾑﾒﾓｬｭｮ･ ﾗﾘﾙﾚﾛﾜｦﾝ､｡｢｣",
)
CHARACTER_KEYS = [n for n in range(ESCAPE + 1, RETURN) if n not in (RUB_OUT, TAB, SHIFT)]
_CODES_BY_KEY = [
    dict(zip(CHARACTER_KEYS, charset.encode(rows.replace(" ", "")), strict=True))
    | {RUB_OUT: BACKSPACE, RETURN: ENTER, TAB: ord(" "), SPACE: ord(" ")}
    for rows in _ROWS
]
# Of two keys for a code, this has the one on the earlier layout, and Space rather than Tab.
_KEYS_BY_CODE = {code: key for codes in reversed(_CODES_BY_KEY) for key, code in codes.items()}

# What each key adds to the queue, or 0, indexed [2 × layout + shifted][number].
CODES = [[codes.get(number, 0) for number in range(SEARCH + 1)] for codes in _CODES_BY_KEY]
# The number of the key that types each code, or 0.
NUMBERS = [_KEYS_BY_CODE.get(code, 0) for code in range(BACKSPACE + 1)]
