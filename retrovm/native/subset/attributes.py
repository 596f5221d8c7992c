"""What `owner.name` means, for each kind of owner."""

from enum import Enum
from types import FunctionType, MemberDescriptorType, MethodType, ModuleType
from typing import NamedTuple

from retrovm.memory import Memory
from retrovm.native.subset.code import Code
from retrovm.native.subset.memories import Memories
from retrovm.native.subset.values import (
    BOOL,
    INT,
    Method,
    Static,
    Tuple,
    Unsupported,
    Value,
    View,
    describe,
    type_of,
)

MISSING = object()


class Property(NamedTuple):
    """An attribute whose value is found by calling a method."""

    getter: Method


def look_up(code: Code, memories: Memories, owner: Value, name: str) -> Value | Property:
    if type_of(owner) in (INT, BOOL) and name == "bit_length":
        return Method(Static(int.bit_length), owner)
    match owner:
        case Static(Memory()) if name == "size":
            return memories.size(owner)
        case Static():
            return _of_object(owner, name)
        case Tuple() if name in (fields := getattr(owner.kind, "_fields", ())):
            return owner.items[fields.index(name)]
        case View() if name in (field[0] for field in getattr(owner.kind, "_fields_", ())):
            return memories.get_field(code, owner, name)
        case Tuple() | View():
            return _of_class(owner, owner.kind, name)
    raise Unsupported(f"{describe(owner)} has no attribute '{name}' in the subset")


def known(thing: object) -> Value:
    """The value of a live object. A bound method is taken apart."""
    if isinstance(thing, MethodType):
        return Method(Static(thing.__func__), Static(thing.__self__))
    return Static(thing)


def _of_object(owner: Static, name: str) -> Value | Property:
    thing = owner.value
    in_class = _in_class(type(thing), name)
    is_unchanging = isinstance(thing, type | ModuleType | Enum | range)
    if is_unchanging and not isinstance(in_class, property) and hasattr(thing, name):
        return known(getattr(thing, name))
    if isinstance(thing, tuple) and name in getattr(thing, "_fields", ()):
        return known(getattr(thing, name))
    if isinstance(in_class, MemberDescriptorType) and hasattr(thing, name):
        return known(getattr(thing, name))
    if name in getattr(thing, "__dict__", ()) and not hasattr(in_class, "__set__"):
        return known(vars(thing)[name])
    return _of_class(owner, type(thing), name)


def _of_class(owner: Value, kind: type, name: str) -> Value | Property:
    found = _in_class(kind, name)
    match found:
        case FunctionType():
            return Method(Static(found), owner)
        case property():
            return Property(Method(Static(found.fget), owner))
        case staticmethod() | classmethod():
            return known(getattr(kind, name))
    # Any other descriptor would run Python that the translator cannot see.
    if found is MISSING or hasattr(type(found), "__get__"):
        raise Unsupported(f"{describe(owner)} has no attribute '{name}' in the subset")
    return known(found)


def _in_class(kind: type, name: str) -> object:
    for base in kind.__mro__:
        if name in vars(base):
            return vars(base)[name]
    return MISSING
