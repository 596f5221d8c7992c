"""Finds the syntax tree of a live function, and says where something in it was refused."""

import ast
import inspect
import linecache
from collections.abc import Iterator
from functools import cache
from types import CodeType, FunctionType

from retrovm.errors import RetroError

LARGEST_INLINED = 48  # in nodes of the syntax tree
NOT_PLAIN = inspect.CO_GENERATOR | inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR


class Refusal(RetroError):
    """Code that is outside the subset. The message starts with its file and line."""


def refusal(function: FunctionType, line: int, reason: object) -> Refusal:
    return Refusal(f"{function.__code__.co_filename}:{line}: {reason}")


def definition(function: FunctionType) -> ast.FunctionDef:
    code = function.__code__
    found = _definitions(code.co_filename).get((code.co_firstlineno, code.co_name))
    if found is None:
        reason = "only a function that is defined by `def` in a source file can be translated"
    elif code.co_freevars:
        reason = "closures are not in the subset"
    elif code.co_flags & NOT_PLAIN:
        reason = "generators are not in the subset"
    elif code.co_flags & inspect.CO_VARKEYWORDS:
        reason = "** parameters are not in the subset"
    else:
        return found
    raise refusal(function, code.co_firstlineno, reason)


@cache
def _definitions(file: str) -> dict[tuple[int, str], ast.FunctionDef]:
    """A file's functions by first line and name. A decorator counts as the first line."""
    found = {}
    waiting: list[ast.AST] = [ast.parse("".join(linecache.getlines(file)))]
    while waiting:
        node = waiting.pop()
        waiting += getattr(node, "body", []) + getattr(node, "orelse", [])
        if isinstance(node, ast.FunctionDef):
            first = node.decorator_list[0] if node.decorator_list else node
            found[first.lineno, node.name] = node
    return found


@cache
def is_worth_inlining(tree: ast.FunctionDef) -> bool:
    """Whether a call would cost about as much as the function's own work."""
    nodes = (node for statement in tree.body for node in _translated_nodes(statement))
    for count, node in enumerate(nodes, start=1):
        if count > LARGEST_INLINED or isinstance(node, ast.For | ast.While):
            return False
    return True


def _translated_nodes(node: ast.AST) -> Iterator[ast.AST]:
    if _is_label(node):
        return
    if isinstance(node, ast.stmt | ast.expr):
        yield node
    if not isinstance(node, ast.Raise):
        for child in ast.iter_child_nodes(node):
            yield from _translated_nodes(child)


def _is_label(node: ast.AST) -> bool:
    """Whether it is an argument such as `name="depth"`, which becomes no code."""
    match node:
        case ast.keyword(value=ast.Constant(value=str())):
            return True
    return False


@cache
def assigned_names(loop: ast.For | ast.While) -> list[str]:
    names = (node for node in ast.walk(loop) if isinstance(node, ast.Name))
    return sorted({name.id for name in names if isinstance(name.ctx, ast.Store)})


def is_local(code: CodeType, name: str) -> bool:
    return name in code.co_varnames or name in code.co_cellvars
