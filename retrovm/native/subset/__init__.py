"""Turns the restricted Python of docs/reference/subset.md into WebAssembly text.

The translator walks the source of a live function, and works out a value for each expression.
What is known already is computed on the spot; for the rest it writes code. Read `values`, `code`
and `statements` first. `translator` is the way in.

The subset has numbers, tuples, `NamedTuple`s, `Record`s, constant tables, local arrays of fixed
size, `Memory`, functions, methods and control flow. A variable keeps one type. `library` lists the
built-in functions. Strings, dicts, sets, slices, comprehensions, closures, recursion, `try` and
`with` are refused, with their file and line.

The translator cannot check these three rules:
1. Change nothing before a `Fault` or a call of an `@on_host` method. WebAssembly gives up there,
   and CPython runs the whole service again. Only a web page translates a fault's detail,
   which may use f-strings and functions that return them; see `texts`.
2. Keep every int within 64 bits, whatever a ROM passes or has stored. Beyond that, it wraps.
3. Keep all state in a `Memory`. Globals, tables and attributes are read once, during translation.

WebAssembly traps where CPython would raise anything but `Fault`. It also traps, rather than differ,
at a negative index that is not a constant, `/` of ints beyond 2**53, an int of more than 64 bits
from a float or from -2**63 // -1, and `math.ldexp` with an exponent outside -1022 to 1023.
"""

from retrovm.native.subset.memories import Place
from retrovm.native.subset.source import Refusal
from retrovm.native.subset.standalone import Standalone
from retrovm.native.subset.translator import Function, Translator

__all__ = ["Function", "Place", "Refusal", "Standalone", "Translator"]
