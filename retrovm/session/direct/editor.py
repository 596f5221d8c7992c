"""The user's own text editor, which runs beside the console."""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from retrovm.errors import RetroError
from retrovm.system import files

# The arguments that open a file at a line, and the editors that take them.
_EDITORS = {
    "+{line} {file}": "vi vim nvim gvim mvim nano pico emacs emacsclient micro joe kak mcedit "
    "gedit pluma xed bbedit",
    "--goto {file}:{line}": "code code-insiders codium cursor",
    "{file}:{line}": "subl sublime_text zed hx helix",
    "--line {line} {file}": "kate kwrite geany mousepad mate idea pycharm",
    "-n{line} {file}": "notepad++",
}
LINE_ARGUMENTS = {name: form for form, names in _EDITORS.items() for name in names.split()}


def open_in_editor(path: Path, line: int = 0) -> subprocess.Popen[bytes]:
    """Start the editor, and do not wait for it. One that is not in the table gets no line."""
    try:
        command = _chosen_editor() or _system_opener()
    except ValueError as error:
        raise RetroError(f"VISUAL or EDITOR is no command: {files.reason(error)}") from None
    if not command:
        raise RetroError(f"there is no editor; set EDITOR, or open {path} yourself and then RUN")
    form = LINE_ARGUMENTS.get(Path(command[0]).stem.lower(), "{file}") if line else "{file}"
    # A whole path cannot be mistaken for an option.
    arguments = [word.format(file=path.absolute(), line=line) for word in form.split()]
    try:
        return subprocess.Popen([*command, *arguments])
    except (OSError, ValueError) as error:
        raise RetroError(
            f"cannot start the editor {command[0]}: {files.reason(error)}; "
            f"set EDITOR, or open {path} yourself and then RUN"
        ) from None


def _chosen_editor() -> list[str]:
    setting = os.environ.get("VISUAL", "").strip() or os.environ.get("EDITOR", "").strip()
    if program := shutil.which(setting):  # A path with spaces then needs no quotes.
        return [program]
    if not files.ON_WINDOWS:
        return shlex.split(setting)
    words = [word.strip('"') for word in shlex.split(setting, posix=False)]
    # Windows finds a command such as code.cmd only by its full name.
    return [shutil.which(words[0]) or words[0], *words[1:]] if words else []


def _system_opener() -> list[str]:
    """Windows and macOS are asked for a text editor, since a .bas may belong to another BASIC."""
    openers = {"win32": ["notepad"], "darwin": ["open", "-t"]}
    command = openers.get(sys.platform, ["xdg-open"])
    return command if shutil.which(command[0]) else []
