"""The menu of a collection: menu.asm, assembled with a table of the collection's programs."""

import unicodedata
from collections import Counter
from pathlib import Path

from retrovm import charset
from retrovm.host import input_files
from retrovm.host.catalogue import Entry
from retrovm.machine import Machine
from retrovm.rom import Rom

SOURCE = Path(__file__).with_name("menu.asm")
TEXT_COLUMNS = 28
NAME_COLUMNS = 14  # The name is drawn at twice the size.


class Menu:
    def __init__(self, path: Path, entries: list[Entry]) -> None:
        self.path, self.entries = path, entries
        self.cursor = 0  # The menu opens again where it was left.
        self.rom = self._build()

    def take_choice(self, machine: Machine) -> Entry | None:
        """The program that the player has just chosen, if the machine is running this menu."""
        if machine.rom.identity != self.rom.identity or not machine["chosen"]:
            return None
        self.cursor = machine["chosen"] - 1
        machine["chosen"] = 0
        return self.entries[self.cursor]

    def _build(self) -> Rom:
        from retrovm.asm import assemble

        lines = [
            input_files.read_text(SOURCE),
            f".const COUNT = {len(self.entries)}",
            f"heading: .word {_string(self.path.resolve().name)}",
            "programs:",
        ]
        neighbours = Counter(tuple(entry.folders) for entry in self.entries)
        for entry in self.entries:
            lines.append(_row(entry, is_alone=neighbours[tuple(entry.folders)] == 1))
        return assemble("\n".join(lines))


def _row(entry: Entry, is_alone: bool) -> str:
    """A program that has a folder to itself goes by the folder's name, which is seldom as short."""
    folders = [folder.replace("_", " ") for folder in entry.folders] or [""]
    name = entry.name
    if name.lower() == "qr" and entry.folders:
        name = folders[-1]
    title, note = name, folders[-1]
    if is_alone and entry.folders:
        title, note = note, title
    texts = [_string(title), _string(note), _string(name, NAME_COLUMNS)]
    texts += [_string(folders[-1]), _string("/".join(folders[:-1])), _string(entry.form)]
    return ".word " + ", ".join(texts)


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
