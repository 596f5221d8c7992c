"""The directives that declare things: the header, names, data, and notes for the debugger."""

from collections.abc import Callable, Iterator
from pathlib import Path

from retrovm.assembler import fixed
from retrovm.assembler.expressions import Definition, Expression, ExpressionParser, Reference
from retrovm.assembler.lexer import (
    Cursor,
    Line,
    Mistake,
    SourceFile,
    Token,
    console_text,
    host_text,
)
from retrovm.assembler.program import (
    Local,
    ParameterStatement,
    ParsedProgram,
    Patch,
    Segment,
    Value,
    Word,
)
from retrovm.assembler.source_files import SourceFiles
from retrovm.errors import RetroError, printable
from retrovm.formats.rom_file import MAX_PARAMETERS, MAX_SOURCE_BYTES, MAX_TEXT
from retrovm.memory import CELL, RAM_START
from retrovm.symbols import KINDS

FAULT_NOTE = ".fault_note"  # Unlike the other directives, it may stand among instructions.
LOCAL = ".local"
OUTSIDE_ROUTINE = ".local must be inside a routine, below its label"
MAX_DATA = 8 << 20
MAX_FILE = 64 << 20  # of which `.incbin` takes a part
MAX_LINE_DIGITS = 9
_WIDTHS = {".byte": 1, ".half": 2, ".word": 4}


def is_local_directive(tokens: list[Token]) -> bool:
    """A program may use `.local` as a local name, so only the directive's whole form counts."""
    if len(tokens) < 2 or (tokens[0].word, tokens[1].kind) != (LOCAL, "name"):
        return False
    if len(tokens) == 2:
        return tokens[1].word[0] == "."
    return tokens[2].word in (",", "=")


class Directives:
    def __init__(
        self,
        program: ParsedProgram,
        refer: Callable[[Token], Reference],
        define: Callable[[Token, str], Definition],
        files: SourceFiles,
    ) -> None:
        self.origin: Line | None = None  # where `.file` and `.line` say that code comes from
        self.origin_word: Word | None = None  # from `.line`, until an instruction takes it
        self._program = program
        self._refer = refer
        self._define = define
        self._files = files
        self._cursor = Cursor([])
        self._origins: dict[str, SourceFile] = {}
        self._growing_label: Definition | None = None  # More data adds to its size.

    def parse(self, cursor: Cursor, labels: list[Definition]) -> None:
        """A directive that lays down data takes the waiting `labels` for it."""
        self._cursor = cursor
        token = cursor.take("a directive")
        is_data = token.word in _WIDTHS or token.word == ".incbin"
        data = self._program.data
        if is_data:
            self._label_data(labels)
        before = len(data)
        DIRECTIVES[token.word](self, token)
        if is_data and (label := self._growing_label):
            label.size = (label.size or 0) + len(data) - before
        if len(data) > MAX_DATA:
            del data[before:]
            raise Mistake(token, f"a ROM holds at most {MAX_DATA >> 20} MiB of data")
        if token.word != FAULT_NOTE:
            cursor.finish()

    def _label_data(self, labels: list[Definition]) -> None:
        """A routine may begin with its own table, so `main` and declared routines stay code."""
        nearest: Definition | None = None  # It keeps the size for all labels of this data.
        while labels and not labels[-1].effect and labels[-1].name.lower() != "main":
            label = labels.pop()
            label.kind, label.value = "data", RAM_START + len(self._program.data)
            label.size, label.same_size_as = 0, nearest
            if nearest is None:
                nearest = label
                self._growing_label = label

    def string(self, text: bytes, token: Token) -> list[Expression]:
        """The address and the length of a string, which the linker stores after the data."""
        reference = Reference(f"#{text.hex()}#", token)
        if text not in self._program.strings:
            definition = Definition(reference.key, "data", token)
            self._program.strings[text] = definition
            self._program.names.library[reference.key] = definition
        return [[reference], [len(text)]]

    def _value(self) -> Value:
        token = self._cursor.peek() or self._cursor.tokens[-1]
        return Value(ExpressionParser(self._cursor, self._refer).expression(), token)

    def _then_value(self) -> Value:
        self._cursor.expect(",")
        return self._value()

    def _count_now(self) -> int:
        """A number of bytes that must be known at this line."""
        expression, token = self._value()
        number = fixed.whole(self._program.names.evaluate(expression), token)
        if number < 0:
            raise Mistake(token, f"this must be 0 or more, not {number}")
        return number

    def _text(self, wanted: str) -> str:
        token = self._cursor.take(f"{wanted} in quotes", "string")
        if len(token.text) > MAX_TEXT:
            raise Mistake(token, f"this may be at most {MAX_TEXT} characters long")
        return host_text(token)

    def _name(self, kind: str) -> Definition:
        token = self._cursor.take("a name", "name")
        if token.word in DIRECTIVES:
            raise Mistake(token, f"'{token.text}' is a directive; rename it")
        return self._define(token, kind)

    def _items(self) -> Iterator[None]:
        """Goes round once for each item of a list with commas."""
        yield
        while self._cursor.accept(","):
            yield

    def _store(self, width: int, value: Value) -> None:
        data = self._program.data
        self._program.patches.append(Patch(len(data), width, value))
        data += bytes(width)

    def _cell(self, definition: Definition) -> None:
        data = self._program.data
        data += bytes(-len(data) % CELL.size)
        definition.value, definition.size = RAM_START + len(data), CELL.size
        self._growing_label = None

    def title(self, token: Token) -> None:
        self._program.title = printable(self._text("a title"))

    def clock(self, token: Token) -> None:
        self._program.clock = self._value()

    def memory(self, token: Token) -> None:
        self._program.memory = self._value()

    def const(self, token: Token) -> None:
        for _ in self._items():
            definition = self._name("constant")
            definition.broken = True  # It stays so if the rest has a mistake.
            self._cursor.expect("=")
            definition.expression = self._value().expression
            definition.broken = False

    def enum(self, token: Token) -> None:
        plus = token._replace(word="+")
        base: Expression = [0]
        steps = 0
        for _ in self._items():
            definition = self._name("constant")
            definition.expression = [*base, steps, plus]
            if self._cursor.accept("="):
                assert definition.token
                definition.expression = self._value().expression
                base, steps = [self._refer(definition.token)], 0
            steps += 1

    def record(self, token: Token) -> None:
        """Each field's name is its offset, and the record's own is its size."""
        record = self._name("constant")
        assert record.token
        record.value = record.size = 0
        self._cursor.accept(",")
        for _ in self._items():
            name = self._cursor.take("a field's name", "name")
            text, word = f"{record.token.text}.{name.text}", f"{record.token.word}.{name.word}"
            field = self._define(name._replace(text=text, word=word), "constant")
            field.value, field.size = record.size, CELL.size
            if self._cursor.accept("["):
                field.size = self._count_now()
                self._cursor.expect("]")
            record.value = record.size = record.size + field.size

    def var(self, token: Token) -> None:
        for _ in self._items():
            self._cell(self._name("variable"))
            if self._cursor.accept("="):
                self._store(CELL.size, self._value())
            else:
                self._program.data += bytes(CELL.size)

    def local(self, cursor: Cursor, segment: Segment) -> None:
        self._cursor = cursor
        cursor.take("a directive")
        for _ in self._items():
            definition = self._name("variable")
            name = definition.token
            assert name
            self._program.buffers.append((definition, Value([CELL.size], name)))
            if name.word[0] != ".":
                raise Mistake(name, f"a local's name starts with a dot: .{name.text}")
            definition.is_local = True
            segment.locals.append(Local(definition, len(segment.labels), len(segment.statements)))
            if cursor.accept("="):
                raise Mistake(
                    name, f"a local starts at 0; for another value, use 'set {name.text}'"
                )
        cursor.finish()

    def buffer(self, token: Token) -> None:
        definition = self._name("data")
        definition.broken = True  # It stays so if the rest has a mistake.
        self._program.buffers.append((definition, self._then_value()))
        definition.broken = False

    def param(self, token: Token) -> None:
        if len(self._program.parameters) == MAX_PARAMETERS:
            raise Mistake(token, f"a ROM has at most {MAX_PARAMETERS} parameters")
        definition = self._name("variable")
        self._cell(definition)
        self._cursor.expect("=")
        default, low, high = self._value(), self._then_value(), self._then_value()
        self._cursor.expect(",")
        help = printable(self._text("a line of help"))
        self._store(CELL.size, default)
        self._program.parameters.append(ParameterStatement(definition, default, low, high, help))

    def data(self, token: Token) -> None:
        width = _WIDTHS[token.word]
        for _ in self._items():
            item = self._cursor.peek()
            if item and item.kind == "string" and token.word == ".byte":
                self._program.data += console_text(self._cursor.take("a string"))
            elif item and item.kind == "string" and token.word == ".word":
                text = console_text(self._cursor.take("a string"))
                for address_or_length in self.string(text, item):
                    self._store(width, Value(address_or_length, item))
            else:
                self._store(width, self._value())

    def incbin(self, token: Token) -> None:
        path = token.line.file.folder / self._text("a file name")
        start = self._count_now() if self._cursor.accept(",") else 0
        length = self._count_now() if self._cursor.accept(",") else None
        limit = MAX_DATA if length is None and not start else MAX_FILE
        try:
            content = self._files.read_bytes(path, limit)
        except RetroError as error:
            raise Mistake(token, str(error)) from None
        end = max(start, len(content)) if length is None else start + length
        if end > len(content):
            message = f"this needs {end} bytes of {path.name}, which has {len(content)}"
            raise Mistake(token, message)
        self._program.data += content[start:end]

    def assertion(self, token: Token) -> None:
        condition = self._value()
        message = self._text("a message") if self._cursor.accept(",") else "this is false"
        self._program.assertions.append((condition, message))

    def target(self, token: Token) -> None:
        self._program.targets += [self._value() for _ in self._items()]

    def symbol(self, token: Token) -> None:
        name = printable(self._text("a name"))
        self._cursor.expect(",")
        kind = self._cursor.take("a kind", "name")
        if kind.word not in KINDS:
            raise Mistake(kind, f"the kinds are {', '.join(KINDS)}")
        self._program.symbols.append((name, kind.word, self._then_value()))

    def fault_note(self, token: Token) -> None:
        program = self._program
        segment = program.library if token.line.site.file.library else program.user
        segment.fault_notes[len(segment.statements)] = printable(self._text("a note"))

    def file(self, token: Token) -> None:
        name = printable(self._text("a file name"))
        self._program.is_compiled = True
        self.origin = Line(self._origins.setdefault(name, SourceFile(name, name, Path(), [])), 1)

    def line(self, token: Token) -> None:
        if not self.origin:
            raise Mistake(token, ".line needs a .file before it")
        file, written = self.origin.file, self._cursor.take("a line number", "number")
        has_more, following = self._cursor.accept(","), self._cursor.peek()
        is_text = not following or following.kind != "number"
        if has_more and is_text:
            text = host_text(self._cursor.take("the line in quotes", "string"))
            file.lines.append(text.replace("\n", " "))
        is_decimal = written.text.isdecimal() and len(written.text) <= MAX_LINE_DIGITS
        if not is_decimal or not 1 <= int(written.text) <= len(file.lines):
            raise Mistake(written, "give each line's text once, in order from line 1")
        self.origin = Line(file, int(written.text))
        if has_more and not is_text:
            self.origin_word = self._word(self.origin, token)

    def _word(self, line: Line, token: Token) -> Word:
        column = self._count_now()
        self._cursor.expect(",")
        length = self._count_now()
        if not 1 <= column <= MAX_SOURCE_BYTES - length:
            raise Mistake(token, "give a column from 1, and a length, that lie within a line")
        return Word(line, column, length)


DIRECTIVES: dict[str, Callable[[Directives, Token], None]] = {
    ".title": Directives.title,
    ".clock": Directives.clock,
    ".memory": Directives.memory,
    ".const": Directives.const,
    ".enum": Directives.enum,
    ".record": Directives.record,
    ".var": Directives.var,
    ".buffer": Directives.buffer,
    ".param": Directives.param,
    ".incbin": Directives.incbin,
    ".assert": Directives.assertion,
    ".target": Directives.target,
    ".symbol": Directives.symbol,
    ".file": Directives.file,
    ".line": Directives.line,
    FAULT_NOTE: Directives.fault_note,
    **dict.fromkeys(_WIDTHS, Directives.data),
}
