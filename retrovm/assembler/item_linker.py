"""Makes a ROM from a compiler's items and the parsed library, laid out as linker.py would.

A compiler's words are right by construction, so only the limits of a ROM are checked. It repeats
a few thousand phrases hundreds of thousands of times, and each is encoded only once.
"""

import re
from io import BytesIO

from retrovm import isa
from retrovm.assembler.directives import FAULT_NOTE, MAX_DATA
from retrovm.assembler.grammar import OPERATIONS
from retrovm.assembler.items import (
    Assembly,
    Buffer,
    Constant,
    DataBytes,
    DataWords,
    DebugName,
    FromFile,
    FromLine,
    FromStatement,
    Item,
)
from retrovm.assembler.lexer import unquoted, unquoted_bytes
from retrovm.assembler.parsed_library import Formula, parsed_library
from retrovm.assembler.program import BARE_MNEMONICS, PAIRS
from retrovm.errors import RetroError, printable
from retrovm.formats.rom_file import MAX_INSTRUCTIONS, MAX_SOURCES, MAX_SYMBOLS
from retrovm.memory import CELL, MAX_MEMORY, RAM_START
from retrovm.rom import Rom
from retrovm.symbols import FaultNote, LineSpan, Source, SourceMap, Symbol, WordSpan
from retrovm.system import progress

# A phrase is a word, a string or a sum, with any word before it that takes it as its operand.
_TAKES_OPERAND = [FAULT_NOTE, *(row.mnemonic for row in isa.BY_MNEMONIC.values() if row.operand)]
_PHRASE = re.compile(
    rf"""\s*+ ( (?: (?:{"|".join(map(re.escape, _TAKES_OPERAND))}) [ ]++ )?
                (?: "(?:[^"\\]++|\\.)*+" | \[ [^]]*+ \] | \S++ ) )""",
    re.VERBOSE,
)


class TooLarge(RetroError):
    pass


class ItemLinker:
    def __init__(self, assembly: Assembly) -> None:
        self._assembly = assembly
        self._library = library = parsed_library(assembly.includes)
        self._kinds, self._values = dict(library.kinds), dict(library.values)
        self._constants = dict(library.constants)
        self._data = bytearray.fromhex(library.data)
        self._strings = dict.fromkeys(library.strings)
        self._buffers, self._patches = list(library.buffers), list(library.patches)
        self._public_names = list(library.public_names)
        self._debug_names: list[DebugName] = []
        self._code: list[str] = []  # a phrase for each instruction
        self._phrases: dict[str, list[str]] = {}  # of each different piece of code
        self._instructions: dict[str, tuple[str, Formula]] = {}  # for each different phrase
        self._open_ifs: list[str] = []  # the label that ends each
        self._fault_notes: dict[int, str] = {}
        self._files: dict[str, list[str]] = {}
        self._file, self._source = "", 0  # The code comes from this file, which has this index.
        self._words: list[WordSpan] = []
        self._lines: dict[int, tuple[int, int]] = {}  # the source and line that start at an address
        self._targets: set[int] = set()
        self._services: dict[str, int] = {}

    def link(self) -> Rom:
        for item in progress.counted("linking", self._assembly.items):
            if isinstance(item, str):
                self._add_code(item)
            elif isinstance(item, FromStatement):
                self._words.append(WordSpan(len(self._code), self._source, *item))
            elif isinstance(item, FromLine):
                self._begin_line(item)
            else:
                self._declare(item)
        library, start = self._library, len(self._code)
        _check(start + len(library.code), MAX_INSTRUCTIONS, "instructions")
        _check(len(self._data), MAX_DATA, "bytes of data")
        self._values.update((key, start + index) for key, index in library.labels.items())
        memory_size = self._lay_out_data()
        for offset, width, formula in self._patches:
            number = self._evaluate(formula) % 256**width
            self._data[offset : offset + width] = number.to_bytes(width, "little")
        own = {phrase: self._encode(*each) for phrase, each in self._instructions.items()}
        included = [self._encode(*each) for each in library.instructions]
        code = BytesIO()  # For so many small pieces, this takes less time and memory than `join`.
        code.writelines(map(own.__getitem__, self._code))
        code.writelines(map(included.__getitem__, library.code))
        source_map = self._source_map()
        return Rom(
            code=code.getvalue(),
            data=bytes(self._data),
            title=printable(self._assembly.title),
            clock=self._assembly.clock,
            memory_size=memory_size,
            entry=self._values["main"],
            targets=tuple(sorted(self._targets)),
            services=tuple(self._services),
            map=source_map,
        )

    def _add_code(self, text: str) -> None:
        code, instructions, phrases = self._code, self._instructions, self._phrases.get(text)
        if phrases is None:
            phrases = self._phrases[text] = _PHRASE.findall(text)
        for phrase in phrases:
            if phrase in instructions:
                code.append(phrase)
            else:
                self._add_phrase(phrase)

    def _begin_line(self, line: FromLine) -> None:
        # This replaces any line before it that had no code.
        self._lines[len(self._code)] = self._source, line.number
        if line.text is not None:
            self._files[self._file].append(line.text)

    def _add_phrase(self, phrase: str) -> None:
        if phrase[0] == '"':
            for operand in self._string(phrase):
                self._emit(f"push {operand}")
        elif phrase[-1] == ":":
            self._define(phrase[:-1], "label", len(self._code))
        elif phrase.startswith(FAULT_NOTE):
            self._fault_notes[len(self._code)] = unquoted(phrase[phrase.index('"') :])
        elif phrase in ("if", "else", "endif"):
            self._branch(phrase)
        elif phrase in PAIRS:
            self._emit(PAIRS[phrase])
            self._emit(PAIRS[phrase])
        else:
            self._emit(phrase)

    def _branch(self, word: str) -> None:
        ended = "" if word == "if" else self._open_ifs.pop()
        if word != "endif":
            self._open_ifs.append(f"_if#{len(self._code)}")
            self._emit(f"{'jz' if word == 'if' else 'jump'} {self._open_ifs[-1]}")
        if ended:
            self._define(ended, "label", len(self._code))

    def _emit(self, phrase: str) -> None:
        self._code.append(phrase)
        if phrase in self._instructions:
            return
        first, _, operand = phrase.partition(" ")
        if first in isa.BY_MNEMONIC:
            self._instructions[phrase] = (first, _formula(operand.strip() or "0"))
        else:
            is_bare_name = first[0] not in "-0123456789&["
            self._instructions[phrase] = ("" if is_bare_name else "push", _formula(phrase))

    def _string(self, written: str) -> tuple[str, int]:
        """The name of its address, and its length."""
        text = unquoted_bytes(written)
        self._strings[text.hex()] = None
        return f"#{text.hex()}#", len(text)

    def _define(self, name: str, kind: str, value: int | None = None) -> str:
        key = name.lower()
        assert key not in self._kinds, f"{name} is defined twice"
        self._kinds[key] = kind
        if value is not None:
            self._values[key] = value
        if name[0] != "_":
            self._public_names.append(name)
        return key

    def _declare(self, item: Item) -> None:
        match item:
            case FromFile(name):
                self._file = name
                self._files.setdefault(name, [])
                self._source = list(self._files).index(name)
            case DataBytes(label, content):
                self._define(label, "data", RAM_START + len(self._data))
                self._data += content
            case DataWords(label, rows):
                self._define(label, "data", RAM_START + len(self._data))
                for word in (word for row in rows for word in row):
                    for term in self._string(word) if word[0] == '"' else [_term(word)]:
                        self._patches.append((len(self._data), CELL.size, [term]))
                        self._data += bytes(CELL.size)
            case Buffer(label, size):
                self._buffers.append((self._define(label, "data"), [size]))
            case Constant(name, number, base):
                formula = (base.lower(), number, "+") if base else (number,)
                self._constants[self._define(name, "constant")] = formula
            case DebugName():
                self._debug_names.append(item)

    def _lay_out_data(self) -> int:
        """Strings follow the data, and then the empty buffers. Returns where those end."""
        for text in self._strings:
            self._kinds[f"#{text}#"] = "data"
            self._values[f"#{text}#"] = RAM_START + len(self._data)
            self._data += bytes.fromhex(text)
        end = RAM_START + len(self._data)
        for key, size in self._buffers:
            self._values[key] = end + (-end % CELL.size)
            end = self._values[key] + self._evaluate(size)
        _check(end, MAX_MEMORY, "bytes of memory")
        return end

    def _value(self, key: str) -> int:
        if key not in self._values:
            self._values[key] = self._evaluate(self._constants[key])
        return self._values[key]

    def _evaluate(self, formula: Formula) -> int:
        """Each code address that it takes becomes a target of computed jumps."""
        stack: list[int] = []
        for term in formula:
            if isinstance(term, int):
                stack.append(term)
            elif term in OPERATIONS:
                right = stack.pop()
                stack[-1] = int(OPERATIONS[term](stack[-1], right))
            else:
                stack.append(self._value(term))
                if self._kinds[term] == "label":
                    self._targets.add(stack[-1])
        return stack[0]

    def _encode(self, mnemonic: str, operand: Formula) -> bytes:
        name = str(operand[0])
        row = isa.BY_MNEMONIC[mnemonic or BARE_MNEMONICS[self._kinds[name]]]
        if row.operand == "service":
            value = self._services.setdefault(name, len(self._services))
        elif row.operand == "label":
            value = self._values[name]
        else:
            value = isa.wrap(self._evaluate(operand))
        return isa.ENCODING.pack(row.opcode, value)

    def _source_map(self) -> SourceMap:
        library, start = self._library, len(self._code)
        symbols = [
            Symbol(name, self._kinds[name.lower()], isa.wrap(self._value(name.lower())))
            for name in self._public_names
        ]
        for name, kind, label in self._debug_names:
            symbols.append(Symbol(name, kind, self._value(label.lower())))
        sources = [Source(name, False, "\n".join(lines)) for name, lines in self._files.items()]
        sources += (Source(name, True, text) for name, text in library.sources)
        spans, previous = [], None
        for address, line in self._lines.items():
            if line != previous and address < start:
                spans.append(LineSpan(address, *line))
            previous = line
        spans += (LineSpan(start + at, len(self._files) + file, n) for at, file, n in library.spans)
        notes = [FaultNote(*note) for note in self._fault_notes.items()]
        notes += (FaultNote(start + address, text) for address, text in library.fault_notes)
        _check(len(sources), MAX_SOURCES, "files")
        _check(len(symbols), MAX_SYMBOLS, "names")
        return SourceMap(
            tuple(symbols), tuple(sources), tuple(spans), tuple(notes), tuple(self._words)
        )


def _formula(operand: str) -> Formula:
    if operand[0] != "[":
        return [_term(operand)]
    left, operator, right = operand[1:-1].split()
    return [_term(left), _term(right), operator]


def _term(word: str) -> int | str:
    return int(word, 0) if word[0] in "-0123456789" else word.removeprefix("&").lower()


def _check(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise TooLarge(f"a ROM holds at most {limit:,} {what}")
