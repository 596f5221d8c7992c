"""Turns the restricted Python of docs/reference/subset.md into WebAssembly text.

The translator walks the source of a live function, and works out a value for each expression.
What is known already is computed on the spot; for the rest it writes code. Read `values`, `code`
and `statements` first. `translator` is the way in.
"""

from retrovm.native.subset.memories import Place
from retrovm.native.subset.source import Refusal
from retrovm.native.subset.standalone import Causes, Standalone
from retrovm.native.subset.translator import Function, Translator

__all__ = ["Causes", "Function", "Place", "Refusal", "Standalone", "Translator"]
