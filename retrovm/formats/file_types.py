"""What a file is, by its first bytes."""

import re
from enum import Enum, auto

HEAD_BYTES = 48  # This much holds the name and the kind of a Petit Computer file.
MAP_SUFFIXES = (".tmx", ".tmj")
MAX_IMAGE_BYTES = 64 << 20
MAX_SAVED_RUN_BYTES = 320 << 20  # The largest ROM, the largest memory and a full tape fit in this.


class FileType(Enum):
    ROM = auto()
    STATE = auto()
    RECORDING = auto()
    PTC = auto()  # A Petit Computer file, bare or with the header of an SD card.
    IMAGE = auto()
    FOLDER = auto()
    OTHER = auto()  # Text has no signature, so this is BASIC, assembly or something of no use.


_SIGNATURES = {
    FileType.ROM: rb"RVM\x1aROM\n",
    FileType.STATE: rb"RVM\x1aSTA\n",
    FileType.RECORDING: rb"RVM\x1aREC\n",
    # A listing may begin with PX01 too, but it has no zero byte.
    FileType.PTC: rb"PETC[0-9]{4}R[A-Z]{3}|PX01.{0,7}\0",
    FileType.IMAGE: rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|BM.{4}\0{4}|RIFF.{4}WEBP|II\*\0|MM\0\*",
}


def type_of(data: bytes) -> FileType:
    for file_type, signature in _SIGNATURES.items():
        if re.match(signature, data, re.DOTALL):
            return file_type
    return FileType.OTHER
