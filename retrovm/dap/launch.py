"""The fields of `launch`, which a `restart` may bring anew. The extension's schema has them too."""

import os
from pathlib import Path
from typing import NamedTuple

from retrovm.dap.fields import Fields


class LaunchFields(NamedTuple):
    program: str
    args: list[str]
    cwd: str
    test: str
    no_debug: bool
    stop_on_entry: bool

    @classmethod
    def of(cls, arguments: Fields) -> "LaunchFields":
        return cls(
            arguments.text("program"),
            arguments.texts("args"),
            arguments.text("cwd", ""),
            arguments.text("test", ""),
            arguments.flag("noDebug"),
            arguments.flag("stopOnEntry"),
        )

    def is_same_run(self, other: "LaunchFields") -> bool:
        """If so, a restart need only build the program again."""
        return self._replace(stop_on_entry=other.stop_on_entry) == other


def current_folder() -> Path:
    """The system gives the folder's real path. A shell notes the way that the user came."""
    noted = Path(os.environ.get("PWD", ""))
    is_right = noted.is_absolute() and os.path.realpath(noted) == os.path.realpath(Path.cwd())
    return noted if is_right else Path.cwd()
