"""`.objects`: the objects of a Tiled map as a table of records, whose layout art.asm gives."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from retrovm import charset
from retrovm.assembler import fixed
from retrovm.assembler.art_cache import remembered
from retrovm.assembler.art_data import ArtData, settle
from retrovm.assembler.expressions import Definition, Expression
from retrovm.assembler.lexer import Token
from retrovm.errors import RetroError
from retrovm.formats import tiled, tiled_objects
from retrovm.formats.tiled_files import ReadBytes, errors_in
from retrovm.formats.tiled_objects import MapObject
from retrovm.isa import CELL_MAX, CELL_MIN

NO_KIND = END_OF_PROPERTIES = 0


class ObjectTables:
    def __init__(self, data: ArtData, read_bytes: ReadBytes) -> None:
        self._data = data
        self._read_bytes = read_bytes
        # The numbers of the classes and of the properties hold for the whole ROM.
        self._kinds: dict[str, int] = {}
        self._keys: dict[str, int] = {}

    def add(
        self, name: Token, definition: Definition, path: Path, layer_names: list[str]
    ) -> tuple[int, ...]:
        """Gives the values of its constants."""
        question = "objects", path, layer_names
        objects, _ = remembered(question, self._read_bytes, partial(_read, path, layer_names))
        records: list[int | Expression] = []
        constants: dict[str, int | str] = {}
        for each in objects:
            kind = _number(self._kinds, each.kind) if each.kind else NO_KIND
            if each.kind:
                constants[f"kind.{each.kind.lower()}"] = kind
            with errors_in(f"{path}: object {each.id}"):
                properties: list[int | Expression] = []
                for key, value in each.properties.items():
                    constants[f"property.{key.lower()}"] = number = _number(self._keys, key)
                    with errors_in(f'property "{key}"'):
                        text = self._text(name, value if isinstance(value, str) else "")
                        properties += [number, _value(value), *text]
                records += [each.x, each.y, each.width, each.height, kind, each.tile, each.id]
                records += self._text(name, each.name)
            records.append(self._data.append(name, [*properties, END_OF_PROPERTIES]).start)
        settle(definition, self._data.append(name, records))
        self._data.offer(definition, name, constants)
        return (len(objects),)

    def _text(self, blame: Token, text: str) -> list[int | Expression]:
        try:
            codes = charset.encode(charset.narrow(text).replace("\n", "↵"))
        except ValueError as error:
            raise RetroError(f"{error}; write it another way") from None
        return [self._data.shared(blame, codes), len(codes)]


def _read(path: Path, layer_names: Sequence[str], read_bytes: ReadBytes) -> list[MapObject]:
    if tiled.is_csv(path, read_bytes):
        raise RetroError(f"{path}: only a map that Tiled saved has objects; name a .tmx or .tmj")
    return tiled_objects.objects(tiled.read(path, read_bytes), layer_names)


def _number(numbers: dict[str, int], name: str) -> int:
    return numbers.setdefault(name.lower(), len(numbers) + 1)


def _value(value: float | str) -> int:
    if isinstance(value, str):
        return 0
    number = value * fixed.ONE if isinstance(value, float) else value
    if not CELL_MIN <= number <= CELL_MAX:
        raise RetroError(f"{value} does not fit in a cell; make it smaller")
    return round(number)
