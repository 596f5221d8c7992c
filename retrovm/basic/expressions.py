"""Compiles expressions to assembly that leaves their value on the stack."""

import re
from collections.abc import Sequence
from functools import lru_cache

from retrovm import isa
from retrovm.basic import builtins, pace
from retrovm.basic.builtins import INT, LABEL, NUM, STR, STRINGS
from retrovm.basic.forms import Form, FormArgument, ValueKind
from retrovm.basic.lexer import BadStatement, BasicToken, Reader, encode
from retrovm.basic.storage import ProgramStorage
from retrovm.basic.unit import CompilationUnit
from retrovm.basic.value_code import ValueCode, Variable, check_type, constant, string
from retrovm.basic.values import MAX_STRING, from_decimal
from retrovm.devices.maths import ONE

MAX_NESTING = 50

_BITWISE = {"AND": "and", "OR": "or", "XOR": "xor"}
_COMPARISONS = {"==": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"}
_SUMS = {"+": "addv", "-": "subv"}
_PRODUCTS = {"*": "mulv 12", "/": "divv 12", "%": "mod"}
_ARITHMETIC = _SUMS | _PRODUCTS
# How tightly each operator binds.
_LEVELS = {
    word: level
    for level, operators in enumerate([_BITWISE, _COMPARISONS, _SUMS, _PRODUCTS])
    for word in operators
}
_OPENERS, _CLOSERS = ("(", "["), (")", "]")
# After a variable's name, this matches subscripts without strings or nesting, or their absence.
_SIMPLE_SUBSCRIPTS = re.compile(r"\([\w+,]+\)|(?![\s\ufeff]*[(\[])")


class ExpressionCompiler:
    def __init__(self, reader: Reader, storage: ProgramStorage, unit: CompilationUnit) -> None:
        self._reader = reader
        self._storage = storage
        self._unit = unit
        self._depth = 0
        self.cost = 0  # of the statement so far, in cycles
        # Each string of the statement, and whether a + follows it.
        self.strings: list[tuple[str, bool]] = []

    def charge(self, name: str) -> None:
        """Add a row of the table in pace.py to the statement's cost."""
        self.cost += self._unit.costs.get(name, 0)

    @property
    def is_next(self) -> bool:
        """Does an expression begin here?"""
        kind, text = self._reader.next.kind, self._reader.next.text
        if kind == "word" and text in builtins.RESERVED:
            return text in builtins.FUNCTIONS or text in builtins.VARIABLES or text == "NOT"
        return kind in ("word", "number", "string") or text in ("(", "[", "-", "!")

    def of_kind(self, kind: ValueKind) -> ValueCode:
        token, value = self._reader.next, self.any()
        check_type(token, value, kind)
        return value

    def any(self, loosest: int = 0, left: ValueCode | None = None) -> ValueCode:
        """An expression of any kind, up to the first operator below the level `loosest`."""
        reader = self._reader
        left = left or self._operand()
        while (level := _LEVELS.get(reader.next.text, -1)) >= loosest:
            operator = reader.take()
            self.charge("operator")
            left = self._apply(operator, left, self.any(level + 1))
        return left

    def _apply(self, operator: BasicToken, left: ValueCode, right: ValueCode) -> ValueCode:
        word = operator.text
        if left.is_string:
            return self._apply_to_string(operator, left, right)
        check_type(operator, right, NUM)
        if word in _BITWISE:
            return ValueCode(f"{left.to(INT)} {right.to(INT)} {_BITWISE[word]}", INT)
        if word in _COMPARISONS:
            kind = INT if left.kind == right.kind == INT else NUM
            return ValueCode(f"{left.to(kind)} {right.to(kind)} {_COMPARISONS[word]}", INT)
        # With an integer as a factor or the divisor, the result needs no shift.
        if word == "*" and right.kind == INT:
            return ValueCode(f"{left.to(NUM)} {right.text} mulv 0", NUM)
        if word == "*" and left.kind == INT:
            return ValueCode(f"{left.text} {right.text} mulv 0", NUM)
        if word == "/" and right.kind == INT:
            return ValueCode(f"{left.to(NUM)} {right.text} divv 0", NUM)
        return ValueCode(f"{left.to(NUM)} {right.to(NUM)} {_ARITHMETIC[word]}", NUM)

    def _apply_to_string(
        self, operator: BasicToken, left: ValueCode, right: ValueCode
    ) -> ValueCode:
        word = operator.text
        if word not in _COMPARISONS and word not in ("+", "*"):
            raise BadStatement(operator, "Type mismatch", f"'{word}' does not work on a string")
        check_type(operator, right, NUM if word == "*" else STR)
        if word in _COMPARISONS:
            # Equality does not depend on the order of characters, so one instruction decides it.
            compare = "compare" if word in ("==", "!=") else "order_text"
            return ValueCode(f"{left.text} {right.text} {compare} 0 {_COMPARISONS[word]}", INT)
        if word == "*":
            text = f"{left.text} {right.to(INT)} {self._storage.scratch()} repeat_text"
            return ValueCode(text, STR, can_grow=True)
        if left.can_grow:
            text = f"{left.text} {right.text} append"
        else:
            text = f"{self._storage.scratch()} 0 {left.text} append {right.text} append"
        known_text = left.known_text + right.known_text if left.is_all_known else left.known_text
        is_all_known = left.is_all_known and right.is_all_known
        return ValueCode(text, STR, can_grow=True, known_text=known_text, is_all_known=is_all_known)

    def _operand(self) -> ValueCode:
        if self._depth == MAX_NESTING:
            raise BadStatement(self._reader.next, "Formula too complex", "it nests too deeply")
        self._depth += 1
        try:
            return self._bare_operand()
        finally:
            self._depth -= 1

    def _bare_operand(self) -> ValueCode:
        reader = self._reader
        token = reader.next
        kind, text = token.kind, token.text
        if kind == "word" and text not in builtins.RESERVED:
            return self.variable().value
        if kind == "number":
            self.charge("term")
            return _literal(reader.take())
        if not self.is_next:
            is_missing = kind == "end" or text in (":", ",", ")", "]")
            raise reader.unexpected("a value", "Missing operand" if is_missing else "Syntax error")
        reader.take()
        if kind == "string":
            self.charge("term")
            codes = encode(token, text[1:].removesuffix('"'))
            if len(codes) > MAX_STRING:
                raise BadStatement(token, "String too long", f"the limit is {MAX_STRING}")
            literal = string(codes)
            self.strings.append((literal.known_text, reader.next.text == "+"))
            return literal
        if text in _OPENERS:
            inner = self.any()
            reader.expect(*_CLOSERS)
            return inner
        if (typed := self._unit.typed) and text in ("ERR", "ERL"):
            return constant(ONE * (typed.error_number if text == "ERR" else typed.error_line))
        if system := builtins.VARIABLES.get(text):
            self.charge("term")
            if system.getter.removeprefix("-").isdecimal():
                return constant(int(system.getter) * ONE)
            return ValueCode(self._with_scratch(system.getter), system.kind)
        if text in builtins.FUNCTIONS:
            self.charge("term")
            self.charge(text)
            form, code = self.call(token, builtins.FUNCTIONS[text], self.bracketed_arguments())
            if form.results[0] == STR:
                self.charge("new_string")
            return ValueCode(code, form.results[0])
        self.charge("operator")
        return _unary(token, self._operand())

    def _with_scratch(self, code: str) -> str:
        return code.replace("SCRATCH", self._storage.scratch()) if "SCRATCH" in code else code

    def name(self) -> str:
        token = self._reader.next
        if token.kind != "word" or token.text in builtins.RESERVED:
            raise self._reader.unexpected("a variable")
        return self._reader.take().text

    def variable(self) -> Variable:
        """A plain variable, an element of an array, or a system variable that may be set.

        A program names the same ones again and again, so each text is compiled only once.
        """
        reader, token = self._reader, self._reader.next
        simple = _SIMPLE_SUBSCRIPTS.match(reader.line, token.end)
        is_name = token.kind == "word" and token.text not in builtins.RESERVED
        if not (is_name and simple) or self._depth == MAX_NESTING:
            return self._compile_variable()
        text = token.text + simple[0]
        if known := self._unit.known_variables.get(text):
            variable, cost = known
            self.cost += cost
            reader.go_to(simple.end())
        else:
            before = self.cost
            variable = self._compile_variable()
            self._unit.known_variables[text] = variable, self.cost - before
        return variable

    def _compile_variable(self) -> Variable:
        reader, token = self._reader, self._reader.next
        self.charge("term")
        if system := builtins.VARIABLES.get(token.text):
            if not system.setter:
                raise BadStatement(token, "Syntax error", f"{token.text} cannot be set")
            reader.take()
            return Variable(system.kind, "", system.getter, system.setter)
        name = self.name()
        kind = STR if name.endswith("$") else NUM
        if reader.next.text in _OPENERS:
            sizes = self.subscripts()
            array = self._storage.variable(name, is_array=True)
            address = f"{' '.join(sizes)} {array} element{len(sizes)}"
            if kind == STR:
                return Variable(kind, address, "element_text", "set_element")
            return Variable(kind, address, "load", "swap store")
        label = self._storage.variable(name)
        if kind == STR:
            store = f"dup set {label} {label}.text copy"
            return Variable(kind, "", f"{label}.text get {label}", store, label)
        return Variable(kind, "", f"get {label}", f"set {label}", label)

    def subscripts(self) -> list[str]:
        self._reader.expect(*_OPENERS)
        subscripts = [self.of_kind(INT).to(INT)]
        if self._reader.accept(","):
            subscripts.append(self.of_kind(INT).to(INT))
        if self._reader.next.text == ",":
            raise self._reader.unexpected("two subscripts at most", "Subscript out of range")
        self._reader.expect(*_CLOSERS)
        return subscripts

    def arguments(self) -> list[ValueCode | None]:
        """None stands for an empty one."""
        found: list[ValueCode | None] = []
        while not found or self._reader.accept(","):
            if self._reader.next.kind == "label":
                found.append(ValueCode(self._reader.take().text, LABEL))
            else:
                found.append(self.any() if self.is_next else None)
        return [] if len(found) == 1 and found[0] is None else found

    def bracketed_arguments(self) -> list[ValueCode | None]:
        self._reader.expect(*_OPENERS)
        arguments = self.arguments()
        self._reader.expect(*_CLOSERS)
        return arguments

    def call(
        self, name: BasicToken, forms: Sequence[Form], given: Sequence[ValueCode | None]
    ) -> tuple[Form, str]:
        """The first form that suits the arguments, and the code of the whole call."""
        mismatch = None
        for form in forms:
            if form.fewest_arguments <= len(given) <= form.most_arguments:
                try:
                    arguments = " ".join(self._fit(name, form, given))
                except BadStatement as bad:
                    mismatch = bad
                else:
                    arguments += pace.size_code(name.text, len(form.arguments), self._unit.costs)
                    return form, f"{arguments} {self._with_scratch(form.code)}".strip()
        if mismatch:
            raise mismatch
        if all(len(given) > form.most_arguments for form in forms):
            raise BadStatement(name, "Syntax error", f"too many arguments for {name.text}")
        raise BadStatement(name, "Missing operand", f"too few arguments for {name.text}")

    def _fit(self, name: BasicToken, form: Form, given: Sequence[ValueCode | None]) -> list[str]:
        """The code for each of the form's arguments."""
        texts, values = [], iter(given)
        if "joined" in form.code:
            self._storage.joins = True
        for argument in form.arguments:
            if argument.kind == ValueKind.IMPLIED:
                texts.append(argument.default)
            elif argument.kind == STRINGS and (pieces := list(values)):
                self._storage.joins = True
                for piece in pieces:
                    texts.append(f"{self._argument(name, FormArgument(STR), piece)} join")
                texts.append("joined")
            else:
                texts.append(self._argument(name, argument, next(values, None)))
        return texts

    def _argument(self, name: BasicToken, argument: FormArgument, value: ValueCode | None) -> str:
        kind, default, _ = argument
        if value is None:
            if not default:
                raise BadStatement(name, "Missing operand", f"an argument of {name.text} is empty")
            return default
        if value.kind == LABEL:
            if kind != LABEL:
                raise BadStatement(name, "Syntax error", f"{name.text} takes no label there")
            self._unit.check_label(name, value.text)
            return self._unit.data_place(value.text)
        wants_string = kind in (STR, LABEL)
        if value.is_string != wants_string:
            wanted = "a string" if wants_string else "a number"
            raise BadStatement(
                name, "Type mismatch", f"an argument of {name.text} must be {wanted}"
            )
        if kind == LABEL:
            return self._unit.computed_label(value.text, "LABEL_DATA")
        return value.to(kind)


def _unary(operator: BasicToken, value: ValueCode) -> ValueCode:
    check_type(operator, value, NUM)
    if operator.text == "!":
        return ValueCode(f"{value.text} not", INT)
    if operator.text == "NOT":
        return ValueCode(f"{value.to(INT)} -1 xor", INT)
    if value.constant is not None and value.constant != isa.CELL_MIN:
        return constant(-value.constant)
    return ValueCode(f"0 {value.to(NUM)} subv", NUM)


def _literal(token: BasicToken) -> ValueCode:
    if code := _number(token.text):
        return code
    raise BadStatement(token, "Overflow", "numbers end at 524287.999, and &H at &HFFFFF")


@lru_cache(maxsize=4096)
def _number(text: str) -> ValueCode | None:
    """None if it is too large. Only &H and &B can spell a negative number's bits."""
    if text.startswith("&"):
        raw, limit = int(text[2:], 16 if text[1] == "H" else 2) * ONE, 2**32
    elif text.isdecimal():
        raw, limit = int(text) * ONE, 2**31
    else:
        raw, limit = from_decimal(text), 2**31
    return constant(isa.wrap(raw)) if raw < limit else None
