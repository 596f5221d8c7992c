"""What an editor has said of itself: how it counts, how it names files, and what it takes."""

from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlparse
from urllib.request import url2pathname

from retrovm.dap.fields import Fields
from retrovm.dap.wire import Json

# The events and fields that an editor gets only if it has claimed a capability.
_OPTIONAL = {
    "invalidated": "supportsInvalidatedEvent",
    "memoryReference": "supportsMemoryReferences",
    "instructionPointerReference": "supportsMemoryReferences",
    "indexedVariables": "supportsVariablePaging",
}


class Dialect(NamedTuple):
    first_line: int = 1
    first_column: int = 1
    has_uris: bool = False
    unwanted: frozenset[str] = frozenset(_OPTIONAL)

    @classmethod
    def of(cls, initialize: Fields) -> "Dialect":
        return cls(
            1 if initialize.flag("linesStartAt1", True) else 0,
            1 if initialize.flag("columnsStartAt1", True) else 0,
            initialize.text("pathFormat", "path") == "uri",
            frozenset(name for name, claim in _OPTIONAL.items() if not initialize.flag(claim)),
        )

    def wanted(self, fields: Json) -> Json:
        return {name: value for name, value in fields.items() if name not in self.unwanted}

    def line(self, line: int) -> int:
        return line - 1 + self.first_line

    def column(self, text: str, index: int) -> int:
        """The column of a line's character. The protocol counts in UTF-16."""
        return self.first_column + index + sum(ord(each) > 0xFFFF for each in text[:index])

    def before(self, text: str, column: int) -> str:
        """The part of a line that lies before one of the editor's columns."""
        units = max(0, column - self.first_column)
        return text.encode("utf-16-le", "replace")[: 2 * units].decode("utf-16-le", "replace")

    def file(self, path: Path) -> Json:
        return {"name": path.name, "path": path.as_uri() if self.has_uris else str(path)}

    def path(self, text: str) -> str:
        return url2pathname(urlparse(text).path) if self.has_uris else text
