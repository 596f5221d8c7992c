"""Checks each declared stack effect along every path through its routine."""

from contextlib import suppress
from typing import NamedTuple

from retrovm import isa
from retrovm.assembler.expressions import Definition
from retrovm.assembler.lexer import Line, Mistake, Report, Token
from retrovm.assembler.notes import Depths
from retrovm.assembler.program import Statement
from retrovm.devices.registry import SERVICES

_ARITIES = {name: isa.arity(row.effect) for name, row in isa.BY_MNEMONIC.items()}
MAX_VISITS = 2_000_000


class Effect(NamedTuple):
    takes: int
    gives: int
    returns: bool = True  # ( cause -- never ) does not


def _parse(picture: Token) -> Effect:
    inside = picture.word[1:-1]
    return Effect(*isa.arity(inside), returns=inside.split()[-1] != "never")


def _cells(count: int) -> str:
    return f"{count} cell{'' if count == 1 else 's'}"


def _declared(labels: list[Definition]) -> dict[int, Effect]:
    return {label.value or 0: _parse(label.effect) for label in labels if label.effect}


def check_effects(
    code: list[Statement],
    lines: list[Line],
    labels: list[Definition],
    services: list[str],
    report: Report,
) -> None:
    declared = _declared(labels)
    main = next((label.value for label in labels if label.name.lower() == "main"), None)
    visits = 0
    for label in labels:
        if label.effect and label.token:
            checker = _DepthChecker(code, lines, declared, services, label, _parse(label.effect))
            try:
                checker.check(main)
            except Mistake as mistake:
                report.add(mistake)
            if checker.runs_into - checker.jumps_to:
                message = f"{label.name} runs on into the next routine; add 'ret', or jump there"
                report.warn(label.token, message)
            visits += len(checker.depths)
            if visits > MAX_VISITS:
                report.fatal(Mistake(label.token, "too many routines share too much code to check"))


def measure_depths(
    code: list[Statement],
    lines: list[Line],
    labels: list[Definition],
    services: list[str],
    tests: list[Definition],
) -> Depths:
    """For an editor. A mistake ends only its own path, and the program and tests start empty."""
    declared = _declared(labels)
    routines = [label for label in labels if label.effect]
    entry = next((label.value for label in labels if label.name.lower() == "main"), 0)
    picture = code[0].token._replace(text="( -- never )", word="( -- never )")
    for start in (entry, *(test.value for test in tests)):
        if start not in declared:
            routines.append(Definition("main", "label", None, start, effect=picture))
    depths, visits = Depths({}, {}), 0
    for label in routines:
        assert label.effect
        checker = _DepthChecker(code, lines, declared, services, label, _parse(label.effect))
        checker.explore()
        depths.before.update(checker.depths)
        if label.token:
            del depths.before[label.value or 0]  # The code above it does not leave that depth.
        depths.after.update(checker.depths_after)
        visits += len(checker.depths)
        if visits > MAX_VISITS:
            break
    return depths


class _DepthChecker:
    """Follows every path from one routine's label, noting the stack's depth at each address."""

    def __init__(
        self,
        code: list[Statement],
        lines: list[Line],
        declared: dict[int, Effect],
        services: list[str],
        label: Definition,
        effect: Effect,
    ) -> None:
        assert label.effect and label.value is not None
        self._code = code
        self._lines = lines
        self._declared = declared
        self._services = services
        self._routine = f"{label.name} {label.effect.text}"
        self._start = label.value
        self._effect = effect
        self.depths = {label.value: effect.takes}
        self.depths_after: dict[int, int] = {}
        self.runs_into: set[int] = set()  # other routines, as if a 'ret' had been forgotten
        self.jumps_to: set[int] = set()  # A routine that also jumps to one means to go there.
        self._pending = [label.value]

    def explore(self) -> None:
        while self._pending:
            with suppress(Mistake):
                self.check(main=None)

    def check(self, main: int | None) -> None:
        while self._pending:
            address = self._pending.pop()
            statement = self._code[address]
            if not statement.mnemonic:
                continue  # a mistake that is reported already
            row, token = isa.BY_MNEMONIC[statement.mnemonic], statement.token
            effect = self._effect_of(row, statement)
            depth = self._apply(effect, self.depths[address], token)
            self.depths_after[address] = depth
            if row.flow == "return":
                self._leave(depth, token)
            if row.flow in ("jump", "branch"):
                self.jumps_to.add(statement.value)
                self._reach(statement.value, depth, token)
            if effect.returns and row.falls_through:
                if address + 1 == main and self._effect.returns:
                    raise Mistake(token, f"{self._routine} runs on into main; is a 'ret' missing?")
                self._run_on(address + 1, depth, token)

    def _run_on(self, address: int, depth: int, token: Token) -> None:
        try:
            self._reach(address, depth, token)
        except Mistake:
            if address not in self._declared or address == self._start:
                raise
            ending = "ret" if self._effect.returns else "halt"
            message = f"{self._routine} runs on into the next routine, which does not fit; "
            raise Mistake(token, message + f"is a '{ending}' missing?") from None
        other = self._declared.get(address)
        # Running on is a way to give the next routine a default argument, or to reach a main loop.
        if (
            other
            and other.returns
            and not other.takes
            and not self._lines[address - 1].file.library
        ):
            self.runs_into.add(address)

    def _effect_of(self, row: isa.Instruction, statement: Statement) -> Effect:
        if row.operand == "depth":
            return Effect(statement.value + 1, statement.value + 2)
        if row.operand == "service":
            return Effect(*isa.arity(SERVICES[self._services[statement.value]].effect))
        if row.flow == "call":
            if statement.value not in self._declared:
                message = f"to check {self._routine}, declare the effect of what this calls"
                raise Mistake(statement.token, message)
            return self._declared[statement.value]
        if row.flow == "computed call":
            if not statement.effect:
                message = f"to check {self._routine}, say what this calls: calli ( x -- y )"
                raise Mistake(statement.token, message)
            callee = _parse(statement.effect)
            return callee._replace(takes=callee.takes + 1)
        return Effect(*_ARITIES[row.mnemonic])

    def _apply(self, effect: Effect, depth: int, token: Token) -> int:
        if depth < effect.takes:
            message = f"this takes {_cells(effect.takes)}, but {self._routine} has {depth} here"
            raise Mistake(token, message)
        return depth - effect.takes + effect.gives

    def _leave(self, depth: int, token: Token) -> None:
        if not self._effect.returns:
            raise Mistake(token, f"{self._routine} returns here")
        if depth != self._effect.gives:
            message = f"{self._routine} leaves {_cells(depth)} here, not {self._effect.gives}"
            raise Mistake(token, message)

    def _reach(self, address: int, depth: int, token: Token) -> None:
        if address in self._declared and address != self._start:
            # Jumping or running on into another routine is a call that returns for both.
            other = self._declared[address]
            depth = self._apply(other, depth, token)
            if other.returns:
                self._leave(depth, token)
        elif address not in self.depths:
            self.depths[address] = depth
            self._pending.append(address)
        elif self.depths[address] != depth:
            message = (
                f"in {self._routine}, this path brings {_cells(depth)} to line "
                f"{self._lines[address].number}, but another brings {self.depths[address]}"
            )
            raise Mistake(token, message)
