"""Pieces of the sentences and the command lines that are shown to the user."""

import re
import shlex

from retrovm.system import files


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def shell_word(text: str) -> str:
    """A text as it must be typed. Double quotes work in every shell, for most texts."""
    if re.fullmatch(r"[\w./:=+-]+", text):
        return text
    if files.ON_WINDOWS:
        return '"' + text.replace('"', '\\"') + '"'
    return shlex.quote(text) if re.search(r'["$`!\\]', text) else f'"{text}"'


def file_argument(name: str) -> str:
    """A file's name as it must be typed, where it could be taken for an option."""
    return shell_word(f"./{name}" if name.startswith("-") else name)
