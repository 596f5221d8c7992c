"""The menu of a collection: menu.asm, assembled with a table of the collection's programs."""

import textwrap
import unicodedata
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from retrovm import charset
from retrovm.errors import RetroError, printable
from retrovm.host import input_files, unpacked
from retrovm.host.catalogue import Catalogue, Entry, Skipped
from retrovm.machine import Machine
from retrovm.rom import Rom

SOURCE = Path(__file__).with_name("menu.asm")
TEXT_COLUMNS = 28
NAME_COLUMNS = 14  # The name is drawn at twice the size.
SEARCHED_CHARACTERS = 250


class Menu:
    def __init__(self, catalogue: Catalogue) -> None:
        self.catalogue, self.path = catalogue, unpacked.outer_path(catalogue.path)
        self.cursor = 0  # The menu opens again where it was left.
        self.rom = self._build()

    def take_choice(self, machine: Machine) -> Entry | None:
        """The program that the player has just chosen, if the machine is running this menu.

        The choice of a file that was skipped raises RetroError, with the cause.
        """
        if machine.rom.identity != self.rom.identity or not machine["chosen"]:
            return None
        self.cursor = machine["chosen"] - 1
        machine["chosen"] = 0
        rows: list[Entry | Skipped] = [*self.catalogue.entries, *self.catalogue.skipped]
        choice = rows[self.cursor]
        if isinstance(choice, Skipped):
            raise RetroError(printable(f"{choice.address}: {choice.cause}"))
        return choice

    def _build(self) -> Rom:
        from retrovm.asm import assemble

        _, entries, skipped = self.catalogue
        lines = [
            input_files.read_text(SOURCE),
            f".const PLAYABLE = {len(entries)}, COUNT = {len(entries) + len(skipped)}",
            f"heading: .word {_string(self.path.resolve().name)}",
            "programs:",
        ]
        neighbours = Counter(tuple(entry.folders) for entry in entries)
        lines += (_row(entry, neighbours[tuple(entry.folders)] == 1) for entry in entries)
        lines += map(_skipped_row, skipped)
        return assemble("\n".join(lines))


def is_searching(machine: Machine) -> bool:
    """The machine must be running a menu."""
    return bool(machine["query_length"] or machine["shows_keys"])


def _row(entry: Entry, is_alone: bool) -> str:
    """A program that has a folder to itself goes by the folder's name, which is seldom as short."""
    folders = [folder.replace("_", " ") for folder in entry.folders] or [""]
    name = entry.listed_name
    title, note = name, folders[-1]
    if is_alone and entry.folders:
        title, note = note, title
    texts = [_string(title), _string(note), _string(name, NAME_COLUMNS)]
    texts += [_string(folders[-1]), _string("/".join(folders[:-1])), _string(entry.form)]
    return ".word " + ", ".join([*texts, _searched(name, title, folders)])


def _skipped_row(skipped: Skipped) -> str:
    name, cause = skipped.address.name, skipped.cause.partition(";")[0]
    first, second, *_ = [*textwrap.wrap(cause, TEXT_COLUMNS), "", ""]
    texts = [_string(name), _string("Cannot be read"), _string(name, NAME_COLUMNS)]
    texts += [_string(first), _string(second), _string("Skipped")]
    return ".word " + ", ".join([*texts, _searched(name, name, skipped.address.parent.parts)])


def _searched(name: str, title: str, folders: Sequence[str]) -> str:
    """The text that a search looks in. A slash marks the starts that put a match first."""
    text = f"/{name}/{title} {' '.join(folders)}"
    letters = (unicodedata.normalize("NFD", c)[0] if c < "\u0250" else c for c in text)
    return _string("".join(letters).upper().replace("_", " "), SEARCHED_CHARACTERS)


def _string(text: str, columns: int = TEXT_COLUMNS) -> str:
    """A string for the assembler, as near to the text as the console's characters come."""
    codes = []
    for character in charset.narrow(unicodedata.normalize("NFC", text)):
        if "ぁ" <= character <= "ゖ":  # The console has katakana, and no hiragana.
            codes += [*charset.narrow(chr(ord(character) + ord("ァ") - ord("ぁ")))]
        elif character in charset.CODES:
            codes.append(character)
        else:
            codes.append(unicodedata.normalize("NFD", character)[0])
    if len(codes) > columns:
        codes[columns - 2 :] = ".."
    escapes = (f"\\x{charset.CODES.get(code, ord('?')):02X}" for code in codes)
    return '"' + "".join(escapes) + '"'
