"""Translates the body of a Python function, statement by statement."""

import ast
from typing import NamedTuple

from retrovm.errors import Fault
from retrovm.native.subset import operators, sequences, source
from retrovm.native.subset.code import Block
from retrovm.native.subset.expressions import Expressions
from retrovm.native.subset.iteration import items_to_visit
from retrovm.native.subset.values import (
    NONE,
    ONE,
    ZERO,
    Static,
    Unsupported,
    Value,
    View,
    type_of,
)


class Loop(NamedTuple):
    on_break: Block
    on_continue: Block


class Statements(Expressions):
    def run(self, parameters: dict[str, Value]) -> Value:
        """Write the function's body at this point of the code, and give its result."""
        tree = source.definition(self.function)
        callers_variables, self.code.variables = self.code.variables, parameters
        self._loops: list[Loop] = []
        try:
            with self.code.block() as self._returned:
                self._statements(tree.body)
                self._return(NONE)
        except Unsupported as reason:
            raise source.refusal(self.function, tree.lineno, reason) from None
        self.code.variables = callers_variables
        return self._returned.value

    def _statements(self, nodes: list[ast.stmt]) -> None:
        for node in nodes:
            try:
                self._statement(node)
            except Unsupported as reason:
                raise source.refusal(self.function, node.lineno, reason) from None

    def _statement(self, node: ast.stmt) -> None:
        match node:
            case ast.Assign(targets, assigned):
                value = self.code.keep(self.value(assigned))
                for target in targets:
                    self._assign(target, value)
            case ast.AnnAssign(target, _, assigned) if assigned is not None:
                self._assign(target, self.code.keep(self.value(assigned)))
            case ast.AugAssign():
                self._augment(node)
            case ast.Expr(expression):
                self.value(expression)
            case ast.If():
                self._if(node)
            case ast.Match():
                self._match(node)
            case ast.While():
                self._while(node)
            case ast.For():
                self._for(node)
            case ast.Break():
                self.code.leave(self._loops[-1].on_break)
            case ast.Continue():
                self.code.leave(self._loops[-1].on_continue)
            case ast.Return(result):
                self._return(NONE if result is None else self.value(result))
            case ast.Raise(ast.Call(exception, arguments)):
                self._raise(self.value(exception), arguments)
            case ast.Raise(ast.Name() as exception):
                self._raise(self.value(exception), [])
            case ast.Assert(test):
                with self.code.block() as holds:
                    self.jump_if(True, test, holds)
                    self.code.trap()
            case ast.Pass() | ast.AnnAssign(ast.Name()):
                pass
            case _:
                raise Unsupported(f"{type(node).__name__} statements are not in the subset")

    def _return(self, result: Value) -> None:
        self.code.variables = {}  # They end here, so there is no need to merge them.
        self.code.leave(self._returned, result)

    def _raise(self, exception: Value, arguments: list[ast.expr]) -> None:
        if exception == Static(Fault):
            if standalone := self.module.standalone:
                self.code.emit(standalone.note_fault(*self.spread(arguments)))
            self.code.give_up()
        if exception == Static(AssertionError):
            self.code.trap()
        raise Unsupported("only Fault and AssertionError can be raised")

    # Assignment.

    def _assign(self, target: ast.expr, value: Value) -> None:
        match target:
            case ast.Name(name):
                self.code.variables[name] = value
            case ast.Tuple(targets) | ast.List(targets):
                items = sequences.items_of(self.code, value)
                if len(items) != len(targets):
                    raise Unsupported(f"{len(items)} values do not fit {len(targets)} targets")
                for inner, item in zip(targets, items, strict=True):
                    self._assign(inner, self.code.keep(item))
            case ast.Attribute(owner, name):
                self.module.memories.set_field(self.code, self._record(owner), name, value)
            case ast.Subscript(array, index):
                sequences.set_item(self.code, self.value(array), self.value(index), value)
            case _:
                raise Unsupported(f"{type(target).__name__} targets are not in the subset")

    def _augment(self, node: ast.AugAssign) -> None:
        def updated(old: Value) -> Value:
            if type_of(old) is None:
                raise Unsupported("only a number can be changed in place")
            return operators.binary(self.code, type(node.op), old, self.value(node.value))

        match node.target:
            case ast.Name():
                self._assign(node.target, self.code.keep(updated(self.value(node.target))))
            case ast.Attribute(owner, name):
                record, memories = self._record(owner), self.module.memories
                value = updated(memories.get_field(self.code, record, name))
                memories.set_field(self.code, record, name, value)
            case ast.Subscript():
                array, index = self.value(node.target.value), self.value(node.target.slice)
                value = updated(sequences.get_item(self.code, array, index))
                sequences.set_item(self.code, array, index, value)

    def _record(self, node: ast.expr) -> View:
        owner = self.value(node)
        if not isinstance(owner, View):
            raise Unsupported("the only attributes that can be assigned are a Record's fields")
        return owner

    # Choices.

    def _if(self, node: ast.If) -> None:
        with self.code.block() as done:
            with self.code.block() as otherwise:
                self.jump_if(False, node.test, otherwise)
                self._statements(node.body)
                self.code.leave(done)
            self._statements(node.orelse)

    def _match(self, node: ast.Match) -> None:
        subject = self.code.keep(self.value(node.subject))
        with self.code.block() as done:
            for case in node.cases:
                with self.code.block() as next_case:
                    fits = self._fits(subject, case.pattern)
                    self.code.leave_if(operators.negation(fits), next_case)
                    if case.guard is not None:
                        self.jump_if(False, case.guard, next_case)
                    self._statements(case.body)
                    self.code.leave(done)

    def _fits(self, subject: Value, pattern: ast.pattern) -> Value:
        match pattern:
            case ast.MatchValue(constant):
                return sequences.are_equal(self.code, subject, self.value(constant))
            case ast.MatchOr(patterns):
                first, *others = [self._fits(subject, option) for option in patterns]
                return sequences.combine(self.code, ast.BitOr, first, others)
            case ast.MatchAs(pattern=None, name=None):
                return Static(True)
        reason = "a pattern must be made of constants, `|` and `_`"
        raise source.refusal(self.function, pattern.lineno, reason)

    # Loops.

    def _while(self, node: ast.While) -> None:
        with self.code.block() as done:
            with self.code.block() as exhausted, self.code.loop(source.assigned_names(node)):
                self.jump_if(False, node.test, exhausted)
                self._loop_body(node.body, done)
            self._statements(node.orelse)

    def _for(self, node: ast.For) -> None:
        code = self.code
        items = items_to_visit(self, node.iter)
        counter = f"index of the loop on line {node.lineno}"
        code.variables[counter] = ZERO
        with code.block() as done:
            with code.block() as exhausted, code.loop([counter, *source.assigned_names(node)]):
                index = code.variables.pop(counter)
                code.leave_if(operators.compare(ast.Eq, index, items.length), exhausted)
                self._assign(node.target, code.keep(items.at(index)))
                self._loop_body(node.body, done)
                code.variables[counter] = operators.binary(code, ast.Add, index, ONE)
            self._statements(node.orelse)

    def _loop_body(self, body: list[ast.stmt], done: Block) -> None:
        with self.code.block() as next_pass:
            self._loops.append(Loop(on_break=done, on_continue=next_pass))
            try:
                self._statements(body)
            finally:
                self._loops.pop()
