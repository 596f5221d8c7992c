"""Files that people take for a program and that retrovm cannot run, with what to do about each."""

import re

from retrovm.errors import RetroError

_COPY_THE_TEXT = "copy the listing from it into a plain text file, such as game.bas"
_SAVE_THE_CODES = f"{_COPY_THE_TEXT}, or save its QR codes as PNG or JPEG pictures"
_CONVERT = "save it as JPEG or PNG"
_UNPACK = "unpack it, and name the program inside"
_BRING_IN = "to use it, name the map in a .map line of an assembly source"

_START = rb"(?:\xef\xbb\xbf)?\s*"
_XML_START = _START + rb"(?:<\?xml[^>]*>\s*)?"
# Each signature lies within the head of a file that is read first.
_FORMATS = [
    (rb"%PDF-", "a PDF", _SAVE_THE_CODES),
    (rb"\0.{3}ftypavi[fs]", "an AVIF picture", _CONVERT),
    (rb"\0.{3}ftyp(?:hei[cxms]|hev[cx]|mif1|msf1)", "a HEIC photo", _CONVERT),
    (rb"\0\0\0\x0cJXL ", "a JPEG XL picture", _CONVERT),
    (rb"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "a Word or other office document", _SAVE_THE_CODES),
    (
        rb"PK\x03\x04.{26}(?:\[Content_Types\]|_rels/|docProps/|word/\w+\.xml|mimetypeapp)",
        "a Word or other office document",
        _SAVE_THE_CODES,
    ),
    (rb"\{\\rtf", "rich text (RTF)", _COPY_THE_TEXT),
    (_XML_START + rb"<map\b", "a Tiled map", _BRING_IN),
    (_START + rb'\{\s*"compressionlevel"', "a Tiled map", _BRING_IN),
    (_XML_START + rb"<tileset\b", "a Tiled tileset", _BRING_IN),
    (
        _XML_START + rb"(?i:<(?:!doctype html|html|head|meta))|" + _START + rb"<!--"
        rb"|From: <Saved by|MIME-Version: 1|bplist00",
        "a saved web page",
        _SAVE_THE_CODES,
    ),
    (_START + rb"<\?xml", "an XML file", f"if it holds a program, {_COPY_THE_TEXT}"),
    (rb"7z\xbc\xaf\x27\x1c", "a 7z archive", _UNPACK),
    (rb"Rar!\x1a\x07", "a RAR archive", _UNPACK),
    (rb"\x1f\x8b\x08", "a gzip archive", _UNPACK),
    (rb"\xfd7zXZ\0", "an xz archive", _UNPACK),
]


def refuse(head: bytes, name: str) -> None:
    """Raises RetroError if a file that begins with these bytes is in one of the formats."""
    for signature, description, mend in _FORMATS:
        if re.match(signature, head, re.DOTALL):
            problem = "not a program" if mend == _BRING_IN else "which retrovm cannot read"
            raise RetroError(f"{name}: this is {description}, {problem}; {mend}")
