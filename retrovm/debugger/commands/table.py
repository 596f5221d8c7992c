"""The table of commands, and how a word finds its row."""

from collections.abc import Callable
from typing import NamedTuple

from retrovm.debugger.commands.context import Context, Lines
from retrovm.errors import RetroError, suggestion
from retrovm.session.resumable import Resumable

Action = Callable[[Context, str], Lines | Resumable[Lines]]


class PromptCommand(NamedTuple):
    name: str
    usage: str
    aliases: tuple[str, ...]
    help: str
    action: Action
    repeats: bool = False  # whether an empty line does it again
    low_priority: bool = False  # First letters that it shares with another command mean the other.

    @property
    def family(self) -> str:
        return self.action.__module__.rpartition(".")[2]


COMMANDS: dict[str, PromptCommand] = {}


def command(
    signature: str, *aliases: str, repeats: bool = False, low_priority: bool = False
) -> Callable[[Action], Action]:
    """Give a new command low priority, so that the short forms which people use keep working."""

    def register(action: Action) -> Action:
        name, _, usage = signature.partition(" ")
        help = action.__doc__ or ""
        COMMANDS[name] = PromptCommand(name, usage, aliases, help, action, repeats, low_priority)
        return action

    return register


def find(word: str) -> PromptCommand:
    """The command with that name or alias, or else the only one that begins so."""
    word = word.lower()
    for row in COMMANDS.values():
        if word in (row.name, *row.aliases):
            return row
    found = [row for row in COMMANDS.values() if word and row.name.startswith(word)]
    if not found:
        hint = suggestion(word, COMMANDS) or "; try 'help'"
        raise RetroError(f"there is no command '{word[:40]}'{hint}")
    preferred = [row for row in found if not row.low_priority] or found
    if len(preferred) > 1:
        raise RetroError(f"'{word}' could be {', '.join(row.name for row in found)}")
    return preferred[0]


def usage(name: str) -> RetroError:
    return RetroError(f"usage: {name} {COMMANDS[name].usage}")


def required(text: str, name: str) -> str:
    if not text:
        raise usage(name)
    return text
