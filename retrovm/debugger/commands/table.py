"""The table of commands, and how a word finds its row."""

from collections.abc import Callable
from typing import NamedTuple

from retrovm.debugger.commands.context import Context, Lines
from retrovm.errors import RetroError, suggestion

Action = Callable[[Context, str], Lines]


class Command(NamedTuple):
    name: str
    usage: str
    aliases: tuple[str, ...]
    help: str
    action: Action
    repeats: bool = False  # whether an empty line does it again
    gives_way: bool = False  # First letters that it shares with another command mean the other.

    @property
    def family(self) -> str:
        return self.action.__module__.rpartition(".")[2]


COMMANDS: dict[str, Command] = {}


def command(
    signature: str, *aliases: str, repeats: bool = False, gives_way: bool = False
) -> Callable[[Action], Action]:
    """A new command should give way, so that the short forms which people use keep working."""

    def register(action: Action) -> Action:
        name, _, usage = signature.partition(" ")
        help = action.__doc__ or ""
        COMMANDS[name] = Command(name, usage, aliases, help, action, repeats, gives_way)
        return action

    return register


def find(word: str) -> Command:
    """The command with that name or alias, or else the only one that begins so."""
    word = word.lower()
    for row in COMMANDS.values():
        if word in (row.name, *row.aliases):
            return row
    found = [row for row in COMMANDS.values() if word and row.name.startswith(word)]
    if not found:
        hint = suggestion(word, COMMANDS) or "; try 'help'"
        raise RetroError(f"there is no command '{word[:40]}'{hint}")
    preferred = [row for row in found if not row.gives_way] or found
    if len(preferred) > 1:
        raise RetroError(f"'{word}' could be {', '.join(row.name for row in found)}")
    return preferred[0]


def usage(name: str) -> RetroError:
    return RetroError(f"usage: {name} {COMMANDS[name].usage}")


def required(text: str, name: str) -> str:
    if not text:
        raise usage(name)
    return text
