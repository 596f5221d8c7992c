"""The fields of a request. Each is checked as it is taken, so a wrong one gets a clear error."""

from typing import TypeVar

from retrovm.errors import RetroError

T = TypeVar("T")


class Fields:
    """A field that has no default is required."""

    def __init__(self, values: object, name: str = "arguments") -> None:
        if values is not None and not isinstance(values, dict):
            raise RetroError(f"'{name}' must be an object")
        self._values = values or {}

    def has(self, name: str) -> bool:
        return self._values.get(name) is not None

    def text(self, name: str, default: str | None = None) -> str:
        return self._take(name, str, "a string", default)

    def number(self, name: str, default: int | None = None) -> int:
        return self._take(name, int, "a whole number", default)

    def flag(self, name: str, default: bool = False) -> bool:
        return self._take(name, bool, "true or false", default)

    def part(self, name: str) -> "Fields":
        return Fields(self._values.get(name), name)

    def parts(self, name: str) -> list["Fields"]:
        items: list[object] = self._take(name, list, "a list", [])
        return [Fields(item, f"{name}[{index}]") for index, item in enumerate(items)]

    def texts(self, name: str) -> list[str]:
        items: list[str] = self._take(name, list, "a list of strings", [])
        if not all(isinstance(item, str) for item in items):
            raise RetroError(f"'{name}' must be a list of strings")
        return items

    def _take(self, name: str, kind: type[T], description: str, default: T | None) -> T:
        value = self._values[name] if self.has(name) else default
        if type(value) is not kind:
            raise RetroError(f"'{name}' must be {description}")
        return value
