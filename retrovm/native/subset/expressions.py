"""Works out the value of each kind of expression, in the order in which Python would."""

import ast
import builtins
from collections.abc import Iterator
from types import FunctionType
from typing import Protocol

from retrovm.native.subset import attributes, operators, sequences
from retrovm.native.subset.code import Block, Code
from retrovm.native.subset.memories import Memories
from retrovm.native.subset.source import Refusal, is_local, refusal
from retrovm.native.subset.standalone import Standalone
from retrovm.native.subset.values import (
    FALSE,
    NONE,
    TRUE,
    Method,
    Static,
    Tuple,
    Unsupported,
    Value,
)


class Module(Protocol):
    """What the body of a function needs from the module around it."""

    memories: Memories
    standalone: Standalone | None

    def call(
        self, code: Code, callee: Value, arguments: list[Value], keywords: dict[str, Value]
    ) -> Value: ...


class Expressions:
    def __init__(self, module: Module, code: Code, function: FunctionType) -> None:
        self.module = module
        self.code = code
        self.function = function

    def value(self, node: ast.expr) -> Value:
        try:
            return self._value(node)
        except Unsupported as reason:
            raise refusal(self.function, node.lineno, reason) from None

    def _value(self, node: ast.expr) -> Value:
        code = self.code
        match node:
            case ast.Name(name):
                return self._name(name)
            case ast.Constant(constant):
                return Static(constant)
            case ast.Attribute(owner, name):
                return self.attribute(self.value(owner), name, node)
            case ast.Call():
                return self._call(node)
            case ast.BinOp(ast.List([zero]), ast.Mult(), length):
                return sequences.new_array(code, list, self.value(zero), self.value(length))
            case ast.BinOp(left, op, right):
                return operators.binary(code, type(op), self.value(left), self.value(right))
            case ast.UnaryOp(op, operand):
                return operators.unary(code, type(op), self.value(operand))
            case ast.Compare(ops=[_]):
                return next(self._comparisons(node))
            case ast.Compare():
                return self._choice(node, ast.Constant(True), ast.Constant(False))
            case ast.IfExp(test, if_true, if_false):
                return self._choice(test, if_true, if_false)
            case ast.BoolOp():
                return self._first_decisive(node)
            case ast.Tuple(items):
                return self._tuple(items)
            case ast.Subscript(sequence, index):
                return sequences.get_item(code, self.value(sequence), self.value(index))
            case ast.NamedExpr(ast.Name(name), assigned):
                value = code.keep(self.value(assigned))
                code.variables[name] = value
                return value
            case ast.JoinedStr(parts) if standalone := self.module.standalone:
                return code.keep(standalone.join(*(self.value(part) for part in parts)))
            case ast.FormattedValue(shown, -1, None):
                return self.value(shown)
            case ast.FormattedValue(shown, -1, ast.JoinedStr([ast.Constant("#x")])) if (
                standalone := self.module.standalone
            ):
                return code.keep(standalone.hexadecimal(self.value(shown)))
        raise Unsupported(f"{type(node).__name__} expressions are not in the subset")

    def _name(self, name: str) -> Value:
        if name in self.code.variables:
            return self.code.variables[name]
        if is_local(self.function.__code__, name):
            raise Unsupported(f"'{name}' must be set, and to one type, on every path to here")
        for scope in (self.function.__globals__, vars(builtins)):
            if name in scope:
                return attributes.known(scope[name])
        raise Unsupported(f"'{name}' is not defined")

    def attribute(self, owner: Value, name: str, node: ast.expr) -> Value:
        found = attributes.look_up(self.code, self.module.memories, owner, name)
        if isinstance(found, attributes.Property):
            return self._invoke(node, found.getter, [], {})
        return found

    def _tuple(self, nodes: list[ast.expr]) -> Value:
        items = self.spread(nodes)
        constants = [item.value for item in items if isinstance(item, Static)]
        if len(constants) == len(items):
            return Static(tuple(constants))
        return Tuple(tuple, tuple(items))

    def spread(self, nodes: list[ast.expr]) -> list[Value]:
        """The values of a list of expressions, some of which may be starred."""
        values = []
        for node in nodes:
            if isinstance(node, ast.Starred):
                values += sequences.items_of(self.code, self.value(node.value))
            else:
                values.append(self.value(node))
        return values

    def _call(self, node: ast.Call) -> Value:
        callee = self.value(node.func)
        if is_on_host(callee) and not self.module.standalone:
            self.code.give_up()  # Its arguments may be any Python, so they are not looked at.
        arguments = self.spread(node.args)
        keywords = {}
        for keyword in node.keywords:
            if keyword.arg is None:
                raise Unsupported("** arguments are not in the subset")
            keywords[keyword.arg] = self.value(keyword.value)
        return self._invoke(node, callee, arguments, keywords)

    def _invoke(
        self, node: ast.expr, callee: Value, arguments: list[Value], keywords: dict[str, Value]
    ) -> Value:
        try:
            return self.module.call(self.code, callee, arguments, keywords)
        except Refusal as inner:
            caller = refusal(self.function, node.lineno, "called from here")
            raise Refusal(f"{inner}\n{caller}") from None

    # Conditions.

    def jump_if(self, wanted: bool, node: ast.expr, target: Block) -> None:
        """Leave the block if the expression's truth is the one wanted, or else carry on."""
        match node:
            case ast.UnaryOp(ast.Not(), operand):
                self.jump_if(not wanted, operand, target)
            case ast.BoolOp(op, operands) if isinstance(op, ast.Or) == wanted:
                for operand in operands:
                    self.jump_if(wanted, operand, target)
            case ast.BoolOp(_, operands):
                with self.code.block() as decided_against:
                    for operand in operands:
                        self.jump_if(not wanted, operand, decided_against)
                    self.code.leave(target)
            case ast.Compare(ops=[_, _, *_]) if wanted:
                with self.code.block() as failed:
                    self.jump_if(False, node, failed)
                    self.code.leave(target)
            case ast.Compare(ops=[_, _, *_]):
                for holds in self._comparisons(node):
                    self.code.leave_if(operators.negation(holds), target)
            case _:
                self.code.leave_if(_has_truth(wanted, self.value(node)), target)

    def _choice(self, test: ast.expr, if_true: ast.expr, if_false: ast.expr) -> Value:
        with self.code.block() as chosen:
            with self.code.block() as otherwise:
                self.jump_if(False, test, otherwise)
                self.code.leave(chosen, self.value(if_true))
            self.code.leave(chosen, self.value(if_false))
        return chosen.value

    def _first_decisive(self, node: ast.BoolOp) -> Value:
        """`or` gives its first true operand, `and` its first false one, or else either its last."""
        with self.code.block() as decided:
            for operand in node.values[:-1]:
                value = self.code.keep(self.value(operand))
                self.code.leave_if(_has_truth(isinstance(node.op, ast.Or), value), decided, value)
            self.code.leave(decided, self.value(node.values[-1]))
        return decided.value

    def _comparisons(self, node: ast.Compare) -> Iterator[Value]:
        """The links of a chain such as `a < b <= c`. Each is translated when it is asked for."""
        left = self.value(node.left)
        for op, operand in zip(node.ops, node.comparators, strict=True):
            right = self.value(operand)
            yield self._compare(type(op), left, right)
            left = right

    def _compare(self, op: type[ast.AST], left: Value, right: Value) -> Value:
        if op in OPPOSITES:
            return operators.negation(self._compare(OPPOSITES[op], left, right))
        if op is ast.Eq:
            return sequences.are_equal(self.code, left, right)
        if op is ast.In:
            return sequences.contains(self.code, right, left)
        if op is ast.Is:
            return _are_identical(left, right)
        if operators.is_constant(left) and operators.is_constant(right):
            return operators.fold(self.code, operators.IN_PYTHON[op], left, right)
        return operators.compare(op, left, right)


OPPOSITES: dict[type[ast.AST], type[ast.AST]] = {
    ast.NotEq: ast.Eq,
    ast.NotIn: ast.In,
    ast.IsNot: ast.Is,
}


def _has_truth(wanted: bool, value: Value) -> Value:
    return operators.truth(value) if wanted else operators.negation(value)


def _are_identical(left: Value, right: Value) -> Value:
    if NONE in (left, right) or (isinstance(left, Static) and isinstance(right, Static)):
        return TRUE if left == right else FALSE
    raise Unsupported("`is` works only on objects that are known during translation")


def is_on_host(callee: Value) -> bool:
    function = callee.function if isinstance(callee, Method) else callee
    return isinstance(function, Static) and hasattr(function.value, "is_on_host")
