"""Reads labels and instructions. Directives and control words have modules of their own."""

from pathlib import Path

from retrovm import isa
from retrovm.assembler import art, fixed
from retrovm.assembler.control import CONTROL_WORDS, Control
from retrovm.assembler.defines import Defines
from retrovm.assembler.directives import DIRECTIVES, FAULT_NOTE, OUTSIDE_ROUTINE, Directives
from retrovm.assembler.expander import Lines, Macros, SourceExpander
from retrovm.assembler.expressions import (
    Broken,
    Definition,
    Expression,
    ExpressionParser,
    Reference,
)
from retrovm.assembler.lexer import (
    Cursor,
    Line,
    Mistake,
    Report,
    SourceFile,
    Token,
    console_text,
)
from retrovm.assembler.naming import KEYWORDS, Naming
from retrovm.assembler.notes import Notes
from retrovm.assembler.program import PAIRS, ParsedProgram, ParsedTest, Segment, Statement, Word
from retrovm.assembler.source_files import SourceFiles
from retrovm.assembler.testing import TestBlock
from retrovm.devices.registry import SERVICES
from retrovm.errors import printable, suggestion
from retrovm.formats.rom_file import MAX_INSTRUCTIONS

# The instruction to suggest to someone who writes a sign.
_SIGNS = {
    "+": "add", "-": "sub", "*": "mul", "/": "div", "%": "mod",
    "==": "eq", "=": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge",
    "&": "and", "|": "or", "^": "xor", "<<": "shl", ">>": "shr",
}  # fmt: skip
# All tests share one ROM, and so one header.
_HEADER_DIRECTIVES = (".title", ".clock", ".memory", ".param")


class SourceParser:
    def __init__(self, report: Report, files: SourceFiles, notes: Notes | None = None) -> None:
        self.program = ParsedProgram()
        self._report = report
        self._macros = Macros()
        self._control = Control(self.program, report, self._emit, self._place)
        naming = Naming(self.program.names, self._macros, self._control, report, notes)
        self._naming = naming
        self._expander = SourceExpander(
            report,
            self._macros,
            self._evaluate_now,
            naming.check_macro_name,
            naming.is_defined,
            files,
            notes,
        )
        self._directives = Directives(self.program, naming.refer, naming.define, files)
        self._art = art.ArtDirectives(
            self.program, naming.refer, naming.define, self._directives.string, files
        )
        self._unplaced: list[Definition] = []  # labels: of code or of data, as what follows shows
        self._comment: Token | None = None  # a stack picture that waits for the next instruction

    def parse(
        self, source: str, path: Path | None, defines: Defines, with_tests: bool = False
    ) -> ParsedProgram:
        """`path` is None for a text that is in no file."""
        self._naming.predefine(defines)
        if path:
            self._expander.begin(path)
        path = path or Path("source.asm")
        lines = self._expander.split(source, str(path))
        file = SourceFile(str(path), printable(path.name), path.parent, lines)
        self._read(self._expander.file(file, path))
        self._halt_at_end(file)
        if with_tests and self._expander.tests.by_name:
            for number, block in enumerate(self._expander.tests.by_name.values(), 1):
                self._test(block, f"test {number}")
            self._read(self._expander.expect())
        self._art.finish(self._report)
        self._naming.finish(file)
        # These refer back to the parser. Without that circle, the program is freed as soon as
        # it is linked, and the garbage collector never has to search it.
        del self._expander, self._directives, self._art, self._control, self._naming
        return self.program

    def _read(self, lines: Lines) -> None:
        for line in lines:
            try:
                self._line(Cursor(line))
            except Mistake as mistake:
                self._report.add(mistake)
            except Broken:
                pass
        self._control.close_all()
        self._place_labels()

    def _test(self, block: TestBlock, scope: str) -> None:
        """Its code comes after a `halt` or the like, so nothing runs into it."""
        opener = block.heading[0]
        self._naming.begin_test(opener, scope)
        self._directives.origin = self._comment = None
        budget = None
        try:
            budget = self._budget(Cursor(block.heading, 2))
        except Mistake as mistake:
            self._report.add(mistake)
        except Broken:
            pass
        start = self._place(Reference(f"#{scope}", opener))
        self._read(self._expander.test(block))
        end = self._place(Reference(f"#{scope} end", block.closer))
        self._emit("halt", [0], block.closer)
        self.program.tests.append(ParsedTest(block.name, scope, budget, opener, start, end))

    def _budget(self, cursor: Cursor) -> int | None:
        if not cursor.accept(","):
            return None
        token = cursor.peek() or cursor.tokens[-1]
        cycles = fixed.whole(self._evaluate_now(cursor), token)
        cursor.finish()
        if cycles < 0:
            raise Mistake(token, f"a test's cycles must be 0 or more, not {cycles}")
        return cycles

    def _halt_at_end(self, file: SourceFile) -> None:
        """Running off the end halts. The instruction belongs to the last line with code."""
        user = self.program.user
        if user.statements:
            last, line = user.statements[-1], user.lines[-1]
            row = isa.BY_MNEMONIC.get(last.mnemonic)  # a bare name has none yet
            is_end_labelled = any(index == len(user.statements) for _, index in user.labels)
            if row and not row.falls_through and not is_end_labelled:
                return
            token = last.token
        else:
            line = Line(file, max(1, len(file.lines)))
            token = Token("name", "halt", "halt", line, 1)
        user.statements.append(Statement("halt", [0], token))
        user.lines.append(line)

    def _evaluate_now(self, cursor: Cursor) -> int:
        return self.program.names.evaluate(
            ExpressionParser(cursor, self._naming.refer).expression()
        )

    def _line(self, cursor: Cursor) -> None:
        while (token := cursor.peek()) and token.kind == "label":
            self._label(cursor)
        if token and token.word in _HEADER_DIRECTIVES and self._expander.tests.current:
            raise Mistake(token, f"{token.text} is for the whole program; put it outside the test")
        if token and token.word == FAULT_NOTE:
            self._words(cursor)
        elif token and token.word in DIRECTIVES:
            self._directives.parse(cursor, self._unplaced)
        elif token and token.kind == "directive":
            self._local(token, cursor)
        elif art.is_directive(cursor):
            self._art.parse(cursor)
        elif token:
            self._words(cursor)

    def _local(self, token: Token, cursor: Cursor) -> None:
        self._place_labels()
        self._directives.local(cursor, self._segment(token.line.site))
        if not self._naming.is_in_routine(token):
            raise Mistake(token, OUTSIDE_ROUTINE)

    def _words(self, cursor: Cursor) -> None:
        operands = ExpressionParser(cursor, self._naming.refer)
        lost = False  # after a mistake, only labels and control words can be trusted
        while token := cursor.peek():
            position = cursor.position
            try:
                if not lost or token.kind == "label" or token.word in CONTROL_WORDS:
                    self._word_and_place(token, cursor, operands)
            except Mistake as mistake:
                self._report.add(mistake)
                self._emit("halt", [0], token)  # ends the checking of this path's stack
                lost = lost or token.word not in _SIGNS
            cursor.position = max(cursor.position, position + 1)

    def _word_and_place(self, token: Token, cursor: Cursor, operands: ExpressionParser) -> None:
        statements = self.program.user.statements
        first = len(statements)
        self._word(token, cursor, operands)
        if len(statements) == first:
            return
        if self._directives.origin:
            statements[first].word = self._directives.origin_word
            self._directives.origin_word = None
            return
        # An argument is written elsewhere, so its place in a macro is that of its parameter.
        last = cursor.tokens[cursor.position - 1]
        token, last = token.parameter or token, last.parameter or last
        length = last.column + len(last.text) - token.column
        statements[first].word = Word(token.line, token.column, length)

    def _word(self, token: Token, cursor: Cursor, operands: ExpressionParser) -> None:
        if token.kind == "label":
            self._label(cursor)
        elif token.kind == "effect":
            self._picture(cursor.take("a stack picture"))
        elif token.kind == "string":
            cursor.position += 1
            for value in self._directives.string(console_text(token), token):
                self._emit("push", value, token)
        elif token.word in isa.BY_MNEMONIC:
            cursor.position += 1
            self._instruction(token, cursor, operands)
        elif token.word in CONTROL_WORDS:
            cursor.position += 1
            if token.word == "for":
                self._for(token, cursor)
            else:
                self._control.word(token)
        elif token.word == FAULT_NOTE:
            self._directives.parse(cursor, self._unplaced)
        elif token.word in PAIRS:
            cursor.position += 1
            self._emit(PAIRS[token.word], [0], token)
            self._emit(PAIRS[token.word], [0], token)
        elif token.word in _SIGNS and not _is_prefix(token, cursor):
            raise Mistake(token, f"write '{_SIGNS[token.word]}', or put a constant sum in [ ]")
        else:
            bare_name = token.kind == "name" and token.word != "sizeof"
            self._emit("" if bare_name else "push", operands.operand(), token)

    def _picture(self, effect: Token) -> None:
        """Straight after a routine's label it is a promise, and elsewhere a comment."""
        label = self._unplaced[-1] if self._unplaced else None
        if label and label.token and label.token.word[0] != "." and not label.effect:
            label.effect = effect
            if label.token.word[0] != "_":
                self._control.close_all()
        else:
            self._comment = effect

    def _label(self, cursor: Cursor) -> None:
        self._unplaced.append(self._naming.label(cursor.take("a label")))
        self._comment = None

    def _instruction(self, token: Token, cursor: Cursor, operands: ExpressionParser) -> None:
        row = isa.BY_MNEMONIC[token.word]
        following = cursor.peek()
        operand: Expression = [0]
        if row.operand == "service":
            name = cursor.take("a service's name", "name")
            if name.word not in SERVICES:
                hint = suggestion(name.word, SERVICES)
                raise Mistake(name, f"unknown service '{name.text}'{hint}")
            operand = [Reference(name.word, name)]
        elif row.operand:
            if not following or (following.word in KEYWORDS and following.word != "sizeof"):
                raise Mistake(token, f"'{token.text}' needs its {row.operand} after it")
            operand = operands.operand()
        statement = self._emit(token.word, operand, token)
        if row.flow == "computed call" and following and following.kind == "effect":
            statement.effect = cursor.take("a stack picture")

    def _for(self, token: Token, cursor: Cursor) -> None:
        """After a mistake in its name the loop still opens, so that its `endfor` is no other."""
        name = token
        try:
            following = cursor.peek()
            if not following or following.kind != "name" or following.word in CONTROL_WORDS:
                raise Mistake(token, f"'{token.text}' needs a name for its index: 10 for i")
            self._naming.check_name(following)
            name = cursor.take("a name")
            if self._control.index_called(name):
                raise Mistake(name, f"'{name.text}' is the index of an outer loop")
        finally:
            self._control.begin_for(token, name, self._naming.routine(token))

    def _place(self, reference: Reference) -> Definition:
        definition = Definition(reference.key, "label", reference.token)
        self.program.names.define(reference, definition)
        self._unplaced.append(definition)
        self._place_labels()
        return definition

    def _segment(self, site: Line) -> Segment:
        return self.program.library if site.file.library else self.program.user

    def _place_labels(self) -> None:
        for definition in self._unplaced:
            assert definition.token
            segment = self._segment(definition.token.line.site)
            segment.labels.append((definition, len(segment.statements)))
        self._unplaced.clear()

    def _emit(self, mnemonic: str, operand: Expression, token: Token) -> Statement:
        if self._unplaced:
            self._place_labels()
        site = (token.parameter or token).line.site
        segment = self._segment(site)
        if len(segment.statements) >= MAX_INSTRUCTIONS:
            message = f"a ROM holds at most {MAX_INSTRUCTIONS:,} instructions"
            self._report.fatal(Mistake(token, message))
        origin = None if site.file.library else self._directives.origin
        statement = Statement(mnemonic, operand, token, comment=self._comment)
        self._comment = None
        segment.statements.append(statement)
        segment.lines.append(origin or site)
        return statement


def _is_prefix(sign: Token, cursor: Cursor) -> bool:
    """As in -1 and &name, with no space between."""
    after = sign.line.text[sign.column : sign.column + 1]
    return sign.word in "-&" and bool(after.strip()) and cursor.position + 1 < len(cursor.tokens)
