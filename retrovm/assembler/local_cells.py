"""Gives each call its own locals and `for` counts, by adding code to a program that is linked.

A local is one fixed cell, which is set to 0 at its routine's label. A call that can lead back
there keeps the cell on a stack in memory until it returns. The program must be linked again.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from retrovm.assembler.directives import OUTSIDE_ROUTINE
from retrovm.assembler.expressions import Definition, Reference
from retrovm.assembler.flow import Flow
from retrovm.assembler.lexer import Mistake, Report, Token
from retrovm.assembler.program import ParsedProgram, Patch, Segment, Statement, Value, Word
from retrovm.assembler.recursion import CellOwner, cells_to_save, warn_of_shared_variables
from retrovm.formats.rom_file import MAX_INSTRUCTIONS
from retrovm.memory import CELL, RAM_START
from retrovm.rom import saved_bytes
from retrovm.symbols import SAVED_CELLS, SAVED_TOP

MAX_SAVED_CELLS = 256  # by one call
_STACK, _TOP = "#saved cells", "#saved top"

# Instructions, each with its operand. A string there is the key of a name.
_Code = list[tuple[str, int | str]]


class _Routine(NamedTuple):
    label: Definition
    cells: list[Definition]


class LocalCells:
    def __init__(self, program: ParsedProgram, targets: set[int], report: Report) -> None:
        self._program = program
        self._targets = targets
        self._report = report
        self._code = program.user.statements + program.library.statements
        self._labels = [label for label, _ in program.user.labels + program.library.labels]
        names = (*program.names.user.items(), *program.names.library.items())
        self._keys = {id(definition): key for key, definition in names}
        self._dotted = [each for key, each in names if _is_dotted_variable(key, each)]
        self._tests = {id(test.start) for test in program.tests}
        self._routines: dict[int, _Routine] = {}  # by the `id` of the label

    def add_code(self) -> bool:
        """Returns whether any was needed."""
        never_returning = {label.value or 0 for label in self._labels if label.never_returns}
        owners = [*self._owners_of_locals(), *self._loops()]
        saved = {}
        if owners:
            flow = Flow(self._code, self._targets, never_returning)
            saved = cells_to_save(flow, owners, self._report)
        if self._dotted:
            # Where a `calli` leads is only a guess, which is no ground for a warning.
            flow = Flow(self._code, (), never_returning)
            warn_of_shared_variables(self._code, flow, self._dotted, saved, self._report)
        if saved:
            self._make_stack(saved)
        if self._report.has_errors or not (saved or self._routines):
            return False
        user, library = self._program.user, self._program.library
        for base, segment in ((0, user), (len(user.statements), library)):
            self._rewrite(segment, base, saved)
        if len(user.statements) + len(library.statements) > MAX_INSTRUCTIONS:
            message = f"a ROM holds at most {MAX_INSTRUCTIONS:,} instructions"
            self._report.fatal(Mistake(owners[0].token, message))
        return True

    def _loops(self) -> Iterator[CellOwner]:
        for opener, start, end, cells in self._program.counted_loops:
            assert start.value is not None and end.value is not None
            # Only the `for` leads to its last instruction, which comes just before the body.
            yield CellOwner(opener, start.value - 1, range(start.value, end.value), cells)

    def _owners_of_locals(self) -> list[CellOwner]:
        """A routine's text is all that shares its local names, so private routines are in it."""
        self._find_routines()
        scopes = [label.value or 0 for label in self._labels if self._is_scope(label)]
        bounds = sorted({0, *scopes, len(self._program.user.statements), len(self._code)})
        owners = []
        for label, cells in self._routines.values():
            assert label.token and label.value is not None
            index = bisect_right(bounds, label.value, hi=len(bounds) - 1)
            text = range(bounds[index - 1], bounds[index])
            owners.append(CellOwner(label.token, label.value, text, cells))
        self._check_uses(owners)
        return owners

    def _find_routines(self) -> None:
        """A private label starts one if it has a picture or may be called.

        A dotted one often lies within a routine, so it must be called and have a `.local` next.
        """
        called = {
            id(self._program.names.find(item))
            for each in self._code
            if each.mnemonic == "call"
            for item in each.operand
            if isinstance(item, Reference)
        }
        for segment in (self._program.user, self._program.library):
            with_locals = {local.statements_above for local in segment.locals}
            starts = [
                position
                for position, (label, index) in enumerate(segment.labels)
                if self._is_scope(label)
                or (id(label) in called and (_is_private(label) or index in with_locals))
                or (_is_private(label) and (label.effect or label.value in self._targets))
            ]
            for cell, labels_above, _ in segment.locals:
                assert cell.token
                if index := bisect_right(starts, labels_above - 1):
                    label, _ = segment.labels[starts[index - 1]]
                    self._routines.setdefault(id(label), _Routine(label, [])).cells.append(cell)
                else:
                    self._report.add(Mistake(cell.token, OUTSIDE_ROUTINE))

    def _is_scope(self, label: Definition) -> bool:
        assert label.token
        is_public = label.token.kind == "label" and label.token.word[0] not in "._"
        return is_public or id(label) in self._tests

    def _check_uses(self, owners: list[CellOwner]) -> None:
        texts = {cell.value: owner.text for owner in owners for cell in owner.cells}
        for address, statement in enumerate(self._code):
            text = texts.get(statement.value) if statement.mnemonic in ("get", "set") else None
            if text is not None and address not in text:
                message = "each call has its own .local, so only its routine can use it"
                self._report.add(Mistake(statement.token, message))

    def _make_stack(self, saved: dict[int, list[Definition]]) -> None:
        program = self._program
        call = max(saved, key=lambda address: len(saved[address]))
        token, most = self._code[call].token, len(saved[call])
        if most > MAX_SAVED_CELLS:
            message = f"a recursive call keeps at most {MAX_SAVED_CELLS} cells, not {most}"
            self._report.add(Mistake(token, message))
        stack = program.names.user[_STACK] = Definition(SAVED_CELLS, "data", token)
        # It goes first, since a program may use the memory after its own last buffer.
        program.buffers.insert(0, (stack, Value([saved_bytes(most)], token)))
        program.data += bytes(-len(program.data) % CELL.size)
        top = len(program.data)
        program.names.user[_TOP] = Definition(SAVED_TOP, "data", token, RAM_START + top)
        program.data += bytes(CELL.size)
        program.patches.append(Patch(top, CELL.size, Value([Reference(_STACK, token)], token)))

    def _rewrite(self, segment: Segment, base: int, saved: dict[int, list[Definition]]) -> None:
        labels = defaultdict(list)
        for label, index in segment.labels:
            labels[index].append(label)
        statements, lines, notes = segment.statements, segment.lines, segment.fault_notes
        segment.statements, segment.lines, segment.labels, segment.fault_notes = [], [], [], {}
        for index, (statement, line) in enumerate(zip(statements, lines, strict=True)):
            for label in labels[index]:
                segment.labels.append((label, len(segment.statements)))
                if id(label) in self._routines:
                    self._clear(segment, self._routines[id(label)])
            cells = saved.get(base + index, [])
            keys = [self._keys[id(cell)] for cell in cells]
            before = _statements(_saving(keys), statement.token) if cells else []
            after = _statements(_restoring(keys), statement.token) if cells else []
            if before:
                before[0].word, before[0].comment = statement.word, statement.comment
                statement.word = statement.comment = None
            if index in notes:
                segment.fault_notes[len(segment.statements) + len(before)] = notes[index]
            segment.statements += [*before, statement, *after]
            segment.lines += [line] * (len(before) + 1 + len(after))
            self._program.saved_cells += [(statement, cell) for cell in cells]

    def _clear(self, segment: Segment, routine: _Routine) -> None:
        """To a debugger, this code is the routine's label."""
        token = routine.label.token
        assert token
        code: _Code = []
        for cell in routine.cells:
            code += [("push", 0), ("set", self._keys[id(cell)])]
        statements = _statements(code, token)
        statements[0].word = Word(token.line, token.column, len(token.text))
        segment.statements += statements
        segment.lines += [token.line.site] * len(statements)


def _saving(keys: list[str]) -> _Code:
    code: _Code = [("get", _TOP)]
    for key in keys:
        code += [("get", key), ("over", 0), ("store", 0), ("push", CELL.size), ("add", 0)]
    return [*code, ("set", _TOP)]


def _restoring(keys: list[str]) -> _Code:
    code: _Code = [("get", _TOP)]
    for key in reversed(keys):
        code += [("push", CELL.size), ("sub", 0), ("dup", 0), ("load", 0), ("set", key)]
    return [*code, ("set", _TOP)]


def _statements(code: _Code, token: Token) -> list[Statement]:
    return [
        Statement(name, [Reference(operand, token) if isinstance(operand, str) else operand], token)
        for name, operand in code
    ]


def _is_private(label: Definition) -> bool:
    return label.token is not None and label.token.word[0] == "_"


def _is_dotted_variable(key: str, definition: Definition) -> bool:
    is_dotted = definition.token is not None and definition.token.word[0] == "."
    is_loop_cell = key.startswith("#")
    return is_dotted and definition.kind == "variable" and not is_loop_cell
