"""Tiled's maps, tilesets and templates as its JSON has them, even if they were saved as XML."""

import base64
import json
import struct
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from retrovm.errors import RetroError
from retrovm.formats.text import decode_unchecked

Node = dict[str, Any]  # A number in it may still be text.
ReadBytes = Callable[[Path], bytes]  # It raises RetroError for a file that cannot be read.

EMBEDDED = "data:"  # The name of an image that is stored inside a file begins so.
_ZLIB_OR_GZIP = 32 + zlib.MAX_WBITS
_LAYER_TYPES = {"layer": "tilelayer"} | {tag: tag for tag in ("objectgroup", "imagelayer", "group")}
# What the parsers raise for a file that is not as Tiled writes it.
_MALFORMED = (
    *(ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError),
    *(ElementTree.ParseError, zlib.error, struct.error),
)


@contextmanager
def errors_in(place: object) -> Iterator[None]:
    """Whatever goes wrong inside becomes a RetroError that begins with the place."""
    try:
        yield
    except RetroError as error:
        raise RetroError(f"{place}: {error}") from None
    except _MALFORMED as error:
        cause = f"it has no {error}" if isinstance(error, KeyError) else str(error)[:100]
        raise RetroError(
            f"{place}: this is not as Tiled writes it ({cause}); save it from Tiled again"
        ) from None


def is_tiled_file(data: bytes) -> bool:
    return decode_unchecked(data).text.lstrip().startswith(("<", "{"))


def parse(data: bytes, kind: str) -> Node:
    """`kind` is "map", "tileset" or "template"."""
    text = decode_unchecked(data).text.lstrip()
    if text.startswith("{"):
        node = dict(json.loads(text))
        found = node.get("type", kind)
    elif "<!ENTITY" in text:  # Tiled writes none, and they can expand without limit.
        raise ValueError("it declares XML entities")
    else:
        root = ElementTree.fromstring(text)
        node, found = _from_xml(root), root.tag
    if found != kind:
        raise RetroError(f"this is a '{str(found)[:20]}' file; name a {kind} that Tiled saved")
    return node


def beside(file: Path, written: str) -> Path:
    """The file that another names. On Windows, backslashes may divide the name."""
    return file.parent / written.replace("\\", "/")


def tile_values(layer: Node, data: Any, count: int) -> list[int]:
    """The global IDs, with their flips, in the data of a layer or of one of its chunks."""
    if layer.get("encoding") == "base64":
        packed = base64.b64decode(data)
        if layer.get("compression") in ("zlib", "gzip"):
            packed = zlib.decompressobj(_ZLIB_OR_GZIP).decompress(packed, 4 * count + 4)
        elif layer.get("compression"):
            raise RetroError(
                f"it is compressed with {layer['compression'][:20]}; "
                "set the map's Tile Layer Format to CSV, or to Base64 with zlib"
            )
        values = [value for (value,) in struct.iter_unpack("<I", packed)]
    else:
        values = [int(value) for value in (data.split(",") if isinstance(data, str) else data)]
    if len(values) != count:
        raise ValueError(f"it does not have the {count} tiles that its size asks for")
    return values


def _from_xml(element: ElementTree.Element) -> Node:
    node: Node = dict(element.attrib)
    for child in element:
        if child.tag in _LAYER_TYPES:
            layer = _from_xml(child) | {"type": _LAYER_TYPES[child.tag]}
            node.setdefault("layers", []).append(layer)
        elif child.tag in ("tileset", "tile", "object") and element.tag != "template":
            node.setdefault(f"{child.tag}s", []).append(_from_xml(child))
        elif child.tag in ("tileset", "object", "tileoffset"):
            node[child.tag] = _from_xml(child)
        elif child.tag == "image":
            source = child.get("source") if child.find("data") is None else EMBEDDED
            node |= {"image": source, "transparentcolor": child.get("trans")}
        elif child.tag == "animation":
            node["animation"] = [frame.attrib for frame in child]
        elif child.tag in ("polygon", "polyline"):
            points = (point.split(",") for point in child.attrib["points"].split())
            node[child.tag] = [{"x": x, "y": y} for x, y in points]
        elif child.tag == "properties":
            node["properties"] = [each.attrib | {"value": _value(each)} for each in child]
        elif child.tag == "data":
            node |= child.attrib
            node["data"] = _data(child, child)
            chunks = child.findall("chunk")
            node["chunks"] = [chunk.attrib | {"data": _data(chunk, child)} for chunk in chunks]
    return node


def _data(element: ElementTree.Element, data: ElementTree.Element) -> str | list[str]:
    if data.get("encoding"):
        return element.text or ""
    return [tile.get("gid", "0") for tile in element.findall("tile")]


def _value(element: ElementTree.Element) -> Any:
    """A property's value. Text of several lines is the element's content."""
    text, kind = element.get("value", element.text or ""), element.get("type")
    if kind == "class":
        return {each.attrib["name"]: _value(each) for each in element.findall("properties/*")}
    if kind == "bool":
        return text in ("true", "1")
    if kind in ("int", "object"):
        return int(text or 0)
    return float(text or 0) if kind == "float" else text
