"""The fields of a ROM file, and their limits. `retrovm.rom` checks what they hold."""

import construct as c

from retrovm import isa
from retrovm.formats.container import Format, blob, cells, rows, several, text
from retrovm.memory import MAX_MEMORY

MAX_CLOCK = 10**9
MAX_INSTRUCTIONS = 1_000_000
MAX_WORD_SPANS = 2_000_000
MAX_SYMBOLS = 200_000
MAX_SOURCES = 1000
MAX_SOURCE_BYTES = 16 << 20
MAX_PARAMETERS = 256
MAX_NAME = 512
MAX_TEXT = 1000

_FIELDS = (
    "title" / text(4 * MAX_TEXT),
    "clock" / c.Int32ul,
    "memory_size" / c.Int32ul,
    "entry" / c.Int32ul,
    "code" / blob(MAX_INSTRUCTIONS * isa.ENCODING.size),
    "data" / blob(MAX_MEMORY),
    "targets" / cells(MAX_INSTRUCTIONS),
    "services" / several(text(MAX_NAME), 1000),
    "parameters"
    / several(c.Sequence(text(MAX_NAME), *[c.Int32sl] * 4, text(4 * MAX_TEXT)), MAX_PARAMETERS),
    "symbol_names" / text(MAX_SOURCE_BYTES),
    "symbol_values" / rows("Bi", MAX_SYMBOLS),
    "sources"
    / several(c.Sequence(text(4 * MAX_TEXT), c.Flag, text(MAX_SOURCE_BYTES)), MAX_SOURCES),
    "spans" / rows("III", MAX_INSTRUCTIONS),
)
_ADDED_IN_VERSION_2 = (
    "note_texts" / text(MAX_SOURCE_BYTES),  # Each ends with a newline.
    "note_addresses" / cells(MAX_INSTRUCTIONS),
    "words" / rows("IIIII", MAX_WORD_SPANS),
    "picture_texts" / text(MAX_SOURCE_BYTES),  # Each ends with a newline.
    "picture_places" / rows("IB", MAX_INSTRUCTIONS),
    "saved_cells" / rows("II", MAX_INSTRUCTIONS),
)

FORMAT = Format(
    "ROM",
    b"RVM\x1aROM\n",
    2,
    c.Struct(*_FIELDS, *_ADDED_IN_VERSION_2, c.Terminated),
    earlier_bodies=(c.Struct(*_FIELDS, c.Terminated),),
)
