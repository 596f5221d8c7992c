"""The prompt's commands. Each takes a context and the rest of its line, and gives lines to show.

A command that moves the machine is resumable, and gives its lines at its end.

interpreter.py obeys lines, by the table in table.py. context.py has what the commands share.
The other files each add one family of commands to the table.
"""

from retrovm.debugger.commands import browsing, data, info, moving, playing, points  # noqa: F401
from retrovm.debugger.commands.interpreter import Commands
from retrovm.debugger.commands.table import COMMANDS, find

__all__ = ["COMMANDS", "Commands", "find"]
