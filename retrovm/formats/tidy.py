"""Turns a listing as a PC or a web page left it into the characters that the console has."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from retrovm import charset
from retrovm.formats.text import SHIFT_JIS, decode, split_lines

_INVISIBLE = re.compile("[\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f]")
_ODD_SPACE = re.compile("[\u2000-\u200a\u202f\u205f]")
# A string that opens with a straight quote may hold a pair of curly ones, and a full-width one.
_PART = re.compile(
    r"""(?P<comment> ['‘’＇].* | (?<![\w@＠])[RＲ][EＥ][MＭ](?![A-Z0-9_$Ａ-Ｚ０-９＿＄]).* )
      | (?P<data>    (?<![\w@＠])DATA(?![A-Z0-9_$]) )
      | (?P<opening> " ) (?P<string> (?:[^"“”]|“[^"“”]*”)* ) (?P<closing> ["“”]? )
      | (?P<curly>   [“”„] [^"“”]* ["“”]? )
      | (?P<wide>    ＂ [^"＂]* ["＂]? )
      | .""",
    re.VERBOSE | re.IGNORECASE,
)
_STRAIGHT_QUOTES = str.maketrans("“”„‘’", '"""\'\'')
_INNER_QUOTES = str.maketrans("“”„", "'''")
_PLAIN_PUNCTUATION = str.maketrans(dict.fromkeys("‐‑–—−", "-") | {"…": "..."})
_KATAKANA = {code: code + 0x60 for code in range(ord("ぁ"), ord("ゖ") + 1)}
_COMMON_KANA = str.maketrans("ヮヰヱヵヶ", "ワイエカケ")
# Japanese PC tools write the console's symbols as spare Shift-JIS characters. Each run starts at
# the code beside it. Their code 8 is left out, since that letter is our code 6.
_SUBSTITUTE_RUNS = {
    1: "АБВГДЕЁ",
    9: "ЗИЙК",
    14: "МН",
    17: "ОнПРСТУФХ",
    27: "Ц",
    127: "\x7f",
    129: "━┃┏┓┛┗┣┳┫┻╋┠┯┨┷",
    151: "┿",
    156: "┝┰┥┸",
    232: "ЧШЩЪЫЬЭЮЯабвгдеёжзийклм╂",
}
_SUBSTITUTES = {
    ord(substitute): charset.CHARACTERS[code]
    for first, run in _SUBSTITUTE_RUNS.items()
    for code, substitute in enumerate(run, first)
}


class Tidied(NamedTuple):
    text: str
    notes: tuple[str, ...]  # These tell the user what was guessed or lost.


def read(data: bytes, name: str, for_handheld: bool = False) -> Tidied:
    """A handheld's file holds only console codes, so there even comments must give way."""
    text, encoding = decode(data, name)
    guesses = [f"the text as {encoding}"] if encoding else []
    if encoding == SHIFT_JIS and "\\" in text:
        # Japanese computers show byte 92 as a yen sign, as the console does.
        text = text.replace("\\", "¥")
        guesses.append("\\ as ¥")
    tidier = _Tidier(for_handheld)
    lines = [tidier.line(number, line) for number, line in enumerate(split_lines(text), 1)]
    guesses += (f"{guess} (first in line {number})" for guess, number in tidier.guesses.items())
    notes = (f"{name}: reading {', '.join(guesses)}",) if guesses else ()
    return Tidied("".join(line + "\n" for line in lines), notes)


def one_line(text: str) -> str:
    """One line, as `read` would give it."""
    return _Tidier(for_handheld=False).line(1, text)


def origins(text: str) -> list[int]:
    """For each character of `one_line(text)`, the offset in `text` of the one that it came from."""
    tidier = _Tidier(for_handheld=False)
    visible = [offset for offset, each in enumerate(text) if not _INVISIBLE.match(each)]
    found = []
    for part, tidied in tidier.parts(text):
        offsets = visible[part.start() : part.end()]
        if len(tidied) == len(offsets):
            found += offsets
        else:
            for offset, character in zip(offsets, part[0], strict=True):
                found += [offset] * len(tidier.plain(character))
    return found


_CONSOLE_CHARACTERS = frozenset(charset.CODES)


class _Tidier:
    def __init__(self, for_handheld: bool) -> None:
        self.guesses: dict[str, int] = {}  # Each has the number of the first line that needed it.
        self._for_handheld = for_handheld
        self._number = 0

    def line(self, number: int, line: str) -> str:
        if _CONSOLE_CHARACTERS.issuperset(line):
            return line
        self._number = number
        return "".join(tidied for _, tidied in self.parts(line))

    def parts(self, line: str) -> Iterator[tuple[re.Match[str], str]]:
        """Each part of the line's visible text, and what it becomes."""
        line = _ODD_SPACE.sub(" ", _INVISIBLE.sub("", line))
        is_in_data = False
        for part in _PART.finditer(line):
            if part["data"]:
                is_in_data = True
            yield part, self._data(part) if is_in_data else self._statement(part)

    def _statement(self, part: re.Match[str]) -> str:
        if part["comment"]:
            return self._comment(part[0])
        if part["opening"]:
            inside = self._guess(part["string"], _INNER_QUOTES, "quotes in a string as '")
            # A full-width quote is a character of the string, and must not come to end it.
            inside = "＂".join(map(self.plain, inside.split("＂")))
            return f'"{inside}{self.plain(part["closing"])}'
        if part[0] == "\ufeff":
            return " "
        return self.plain(part[0])

    def _data(self, part: re.Match[str]) -> str:
        """In an item of DATA, full-width punctuation is text and separates nothing."""
        if part[0] == "，":
            self.guesses.setdefault("， in DATA as text and not as a comma", self._number)
            return part[0]
        if part["wide"]:
            return part[0]
        if part["comment"] and part[0][0] in "‘’" and not part.string[part.start() - 1].isspace():
            return self.plain(part[0])  # This is an apostrophe in a word.
        return self._statement(part)

    def _comment(self, comment: str) -> str:
        mark_length = 3 if comment[0].isalpha() else 1
        mark, remark = self.plain(comment[:mark_length]), comment[mark_length:]
        if not self._for_handheld:
            return mark + remark
        remark = self.plain(remark)
        kept = "".join(each if each in charset.CODES else "?" for each in remark)
        if kept != remark:
            guess = "what the console lacks in comments as ?"
            self.guesses.setdefault(guess, self._number)
        return mark + kept

    def plain(self, text: str) -> str:
        text = self._guess(text, _SUBSTITUTES, "a PC tool's substitutes as the console's symbols")
        if text.isascii() and not self._for_handheld:
            return text
        text = self._guess(text, _STRAIGHT_QUOTES, "curly quotes as straight ones")
        text = self._guess(text, _PLAIN_PUNCTUATION, "dashes and … as - and ...")
        text = self._guess(text, _KATAKANA, "hiragana as katakana")
        text = self._guess(text, _COMMON_KANA, "rare kana as common ones")
        # macOS may keep a kana's voicing mark as a character of its own.
        text = text.replace("\u3099", "ﾞ").replace("\u309a", "ﾟ")
        return charset.narrow(text.replace("\ufeff", ""))

    def _guess(self, text: str, table: Mapping[int, int | str], guess: str) -> str:
        changed = text.translate(table)
        if changed != text:
            self.guesses.setdefault(guess, self._number)
        return changed
