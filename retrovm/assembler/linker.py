"""Gives every name its address and every operand its value, and makes the ROM."""

from retrovm import isa
from retrovm.assembler import expander, fixed
from retrovm.assembler.directives import DIRECTIVES
from retrovm.assembler.effects import check_effects, measure_depths
from retrovm.assembler.expressions import Broken, Reference
from retrovm.assembler.lexer import Line, Mistake, Report
from retrovm.assembler.local_cells import LocalCells
from retrovm.assembler.naming import RESERVED
from retrovm.assembler.notes import Notes
from retrovm.assembler.program import BARE_MNEMONICS, ParsedProgram, Statement, Value
from retrovm.assembler.source_map import build_source_map
from retrovm.formats.rom_file import MAX_CLOCK
from retrovm.input import FRAME
from retrovm.memory import MAX_MEMORY, RAM_START
from retrovm.rom import DEFAULT_CLOCK, Parameter, Rom
from retrovm.symbols import Symbol
from retrovm.system import progress

_WORDS = (*RESERVED, *DIRECTIVES, *expander.DIRECTIVES)
_UNSIGNED_MAX = 2**32 - 1


class Linker:
    def __init__(self, program: ParsedProgram, report: Report, notes: Notes | None = None) -> None:
        self._notes = notes
        self._program = program
        self._names = program.names
        self._report = report
        self._statements: list[Statement] = []
        self._lines: list[Line] = []
        self._data = bytearray()
        self._targets: set[int] = set()
        self._services: dict[str, int] = {}
        self._memory_size = RAM_START

    def link(self) -> Rom:
        program = self._program
        symbols = self._fill_in_values()
        # Only the values tell where each call leads. The code that is then added moves them.
        if (
            not self._report.has_errors
            and LocalCells(program, self._targets, self._report).add_code()
        ):
            self._targets.clear()
            self._names.forget_constants()
            symbols = self._fill_in_values()
        for condition, message in program.assertions:
            if not self._number(condition, isa.CELL_MIN, _UNSIGNED_MAX, otherwise=1):
                self._report.add(Mistake(condition.token, f"assertion failed: {message}"))
        clock = self._number(program.clock, 1, MAX_CLOCK) if program.clock else DEFAULT_CLOCK
        parameters = self._parameters()
        source_map = build_source_map(program, symbols, self._targets, self._report)
        labels = [label for label, _ in program.user.labels + program.library.labels]
        if not program.has_unclosed_blocks:  # Their paths are a guess, which would mislead.
            services = list(self._services)
            if self._notes:
                tests = [test.start for test in program.tests]
                self._notes.depths = measure_depths(
                    self._statements, self._lines, labels, services, tests
                )
            check_effects(self._statements, self._lines, labels, services, self._report)
        self._report.finish()

        return Rom(
            code=isa.encode((each.mnemonic, each.value) for each in self._statements),
            data=bytes(self._data),
            title=program.title,
            clock=clock,
            memory_size=self._memory_size,
            entry=self._entry(),
            targets=tuple(sorted(self._targets)),
            services=tuple(self._services),
            parameters=parameters,
            map=source_map,
        )

    def _fill_in_values(self) -> list[Symbol]:
        program = self._program
        self._lay_out_code()
        self._lay_out_data()
        symbols = self._symbols()
        for statement in progress.counted("linking", self._statements):
            try:
                self._resolve(statement)
            except Mistake as mistake:
                statement.mnemonic = ""
                self._report.add(mistake)
            except Broken:
                statement.mnemonic = ""
        for offset, width, value in program.patches:
            limit = 256**width  # a number may be written signed or unsigned
            number = self._number(value, -limit // 2, limit - 1, may_be_fixed=width > 1)
            self._data[offset : offset + width] = (number % limit).to_bytes(width, "little")
        self._targets |= {self._number(v, 0, len(self._statements) - 1) for v in program.targets}
        return symbols

    def _entry(self) -> int:
        main = self._names.user.get("main")
        if main is None or main.kind != "label":
            return 0
        assert main.value is not None
        return main.value

    def _number(
        self,
        value: Value,
        low: int,
        high: int,
        otherwise: int | None = None,
        may_be_fixed: bool = False,
    ) -> int:
        """A value in its range. After a mistake, a stand-in that lets the checking go on."""
        try:
            return self._checked(value, low, high, self._targets, may_be_fixed)
        except Mistake as mistake:
            self._report.add(mistake)
        except Broken:
            pass
        return low if otherwise is None else otherwise

    def _checked(
        self, value: Value, low: int, high: int, targets: set[int] | None, may_be_fixed: bool
    ) -> int:
        number = self._names.evaluate(value.expression, targets)
        if not may_be_fixed:
            fixed.whole(number, value.token)
        fixed.check_fits(number, value.token)
        if not low <= number <= high:
            raise Mistake(value.token, f"this must be from {low} to {high}, not {number}")
        return int(number)

    def _lay_out_code(self) -> None:
        user, library = self._program.user, self._program.library
        self._statements = user.statements + library.statements
        self._lines = user.lines + library.lines
        for base, segment in ((0, user), (len(user.statements), library)):
            for label, index in segment.labels:
                label.value = base + index

    def _lay_out_data(self) -> None:
        """Variables and data as they were written, then strings, then the empty buffers."""
        program = self._program
        self._data = bytearray(program.data)
        for text, definition in program.strings.items():
            definition.value = RAM_START + len(self._data)
            self._data += text
        end = RAM_START + len(self._data)
        for definition, size in program.buffers:
            definition.value = end + (-end % 4)  # at the next whole cell
            room = max(0, MAX_MEMORY - definition.value)
            definition.size = self._number(size, 0, room)
            end = definition.value + definition.size
        self._memory_size = self._number(program.memory, end, MAX_MEMORY) if program.memory else end

    def _resolve(self, statement: Statement) -> None:
        first = statement.operand[0]
        if statement.mnemonic == "sys":
            assert isinstance(first, Reference)
            statement.value = self._services.setdefault(first.key, len(self._services))
            return
        named = None
        if len(statement.operand) == 1 and isinstance(first, Reference) and not first.size:
            named = self._names.find(first, () if statement.mnemonic else _WORDS)
            statement.mnemonic = statement.mnemonic or BARE_MNEMONICS[named.kind]
        kind = isa.BY_MNEMONIC[statement.mnemonic].operand
        if not kind:
            return
        if named and kind == "label" and named.kind != "label":
            raise Mistake(statement.token, f"'{named.name}' is not a label in the code")
        if named and kind == "address" and named.kind == "label":
            raise Mistake(statement.token, f"'{named.name}' is code, not a variable")

        if named and kind == "address" and named.is_local:
            statement.value = self._names.value(named, statement.token)
            return

        if kind == "label":
            low, high = 0, len(self._statements) - 1
        elif kind == "address":
            low, high = 0, self._memory_size - 4
        elif kind == "value":
            low, high = isa.CELL_MIN, _UNSIGNED_MAX
        else:
            low, high = isa.OPERAND_RANGES[kind]
        targets = None if kind == "label" else self._targets
        value = Value(statement.operand, statement.token)
        statement.value = isa.wrap(self._checked(value, low, high, targets, kind == "value"))
        # A constant may well be an address, but not one below all hardware.
        if named and (kind, named.kind) == ("address", "constant") and statement.value < FRAME:
            raise Mistake(statement.token, f"'{named.name}' is a constant, not a variable")

    def _parameters(self) -> tuple[Parameter, ...]:
        parameters = []
        for definition, default, low, high, help in self._program.parameters:
            least = self._number(low, isa.CELL_MIN, isa.CELL_MAX)
            most = self._number(high, least, isa.CELL_MAX, otherwise=isa.CELL_MAX)
            usual = self._number(default, least, most)
            assert definition.value
            parameters.append(
                Parameter(definition.name, definition.value, usual, least, most, help)
            )
        return tuple(parameters)

    def _symbols(self) -> list[Symbol]:
        """Every name but the private ones. On the way, this works out all constants in order."""
        symbols = []
        for definition in (*self._names.library.values(), *self._names.user.values()):
            token, name = definition.token, definition.name
            if token is None or definition.broken:
                continue
            value = definition.value or 0
            if definition.expression:
                try:
                    value = self._names.value(definition, token)
                    self._names.evaluate(definition.expression, self._targets)
                except Mistake as mistake:
                    self._report.add(mistake)
                except Broken:
                    pass
            if definition.is_public:
                symbols.append(Symbol(name, definition.kind, isa.wrap(value)))
        for name, kind, address in self._program.symbols:
            last = len(self._statements) - 1 if kind == "label" else isa.CELL_MAX
            symbols.append(Symbol(name, kind, self._number(address, 0, last)))
        return symbols
