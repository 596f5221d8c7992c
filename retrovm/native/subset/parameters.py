"""Matches arguments to a function's parameters."""

import inspect
import typing
from collections.abc import Callable
from functools import cache

from retrovm.native.subset.attributes import known
from retrovm.native.subset.data import is_named_tuple
from retrovm.native.subset.values import FLOAT, INT, Number, Tuple, Unsupported, Value


@cache
def _signature(function: Callable[..., object]) -> inspect.Signature:
    return inspect.signature(function, follow_wrapped=False)


def bind(
    function: Callable[..., object], arguments: list[Value], keywords: dict[str, Value]
) -> dict[str, Value]:
    """The value of each parameter, in the order of the definition."""
    signature = _signature(function)
    try:
        given = signature.bind(*arguments, **keywords).arguments
    except TypeError as error:
        raise Unsupported(f"{function.__name__}: {error}") from None
    values: dict[str, Value] = {}
    for name, parameter in signature.parameters.items():
        if parameter.kind is parameter.VAR_POSITIONAL:
            values[name] = Tuple(tuple, given.get(name, ()))
        else:
            values[name] = given[name] if name in given else known(parameter.default)
    return values


def from_annotations(
    function: Callable[..., object], given: list[Value], has_texts: bool
) -> dict[str, Value]:
    """The parameters of a function that is called from outside: those given, then blank ones."""
    parameters = _signature(function).parameters
    values = dict(zip(parameters, given, strict=False))
    annotations = typing.get_type_hints(function)
    for name, parameter in list(parameters.items())[len(given) :]:
        if parameter.kind is parameter.VAR_POSITIONAL:
            raise Unsupported("a function that is called from outside cannot have a * parameter")
        if annotations.get(name) is str and parameter.default is not parameter.empty:
            values[name] = known(parameter.default)  # It is a label, which no caller gives.
        elif annotations.get(name) is str and has_texts:
            values[name] = Number(INT, "")
        else:
            values[name] = _shape(name, annotations.get(name))
    return values


def _shape(name: str, annotation: typing.Any) -> Value:
    if annotation in (int, bool):
        return Number(INT, "")
    if annotation is float:
        return Number(FLOAT, "")
    if is_named_tuple(annotation):
        fields = typing.get_type_hints(annotation).values()
        return Tuple(annotation, tuple(_shape(name, field) for field in fields))
    if typing.get_origin(annotation) is tuple:
        return Tuple(tuple, tuple(_shape(name, item) for item in typing.get_args(annotation)))
    raise Unsupported(f"'{name}' must be annotated as a number or a tuple of numbers")
