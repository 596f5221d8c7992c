"""Which lines of source have code, and where it starts. A line in a macro has it at each use."""

import re
from collections import Counter, defaultdict
from itertools import dropwhile, groupby
from math import gcd

from retrovm.errors import RetroError
from retrovm.symbols import SourceMap, SourcePlace

# These lines open a routine, a macro or a test. BASIC's labels start with @.
_OPENER = re.compile(r"\s*(\w+:|\.(macro|test)\b)", re.IGNORECASE)
_BASIC_OPENER = re.compile(r"\s*@")
_CLOSER = re.compile(r"\s*\.end(macro|test)\b", re.IGNORECASE)

_Words = tuple[tuple[int, ...], ...]  # the source, line, column and length of each


class CodeLines:
    def __init__(self, source_map: SourceMap) -> None:
        self._map = source_map
        self._starts: dict[tuple[int, int], set[int]] = defaultdict(set)
        for span in source_map.spans:
            self._starts[span.source, span.line].add(span.address)
        self._add_macro_lines()

    def _add_macro_lines(self) -> None:
        # For each line and each way to it through macros, the words that it leads to.
        found: dict[tuple[int, int, _Words], list[tuple[int, _Words]]] = defaultdict(list)
        for address, group in groupby(self._map.words, key=lambda word: word.address):
            chain = tuple(word[1:] for word in group)
            for depth, (source, line, _, _) in enumerate(chain[1:], 1):
                found[source, line, chain[:depth]].append((address, chain))
        for (source, line, _), words in found.items():
            # Under `.repeat`, the same words come several times by the same way.
            copies = gcd(*Counter(chain for _, chain in words).values())
            firsts = words[:: len(words) // copies]
            self._starts[source, line].update(address for address, _ in firsts)

    def starts(self, place: SourcePlace) -> frozenset[int]:
        return frozenset(self._starts.get((place.source, place.line), ()))

    def at_or_after(self, place: SourcePlace) -> SourcePlace:
        """That line if it has code, or else the next that has, in the same routine or macro."""
        later = [n for source, n in self._starts if source == place.source and n >= place.line]
        if not later:
            raise RetroError(f"there is no code at or after {place}")
        line = min(later)
        if line > place.line and not self._belong_together(place.source, place.line, line):
            raise RetroError(f"there is no code at {place}")
        return place._replace(line=line)

    def _belong_together(self, source: int, first: int, last: int) -> bool:
        lines = self._map.lines(source)[first - 1 : last]
        opener = _BASIC_OPENER if self._map.is_basic else _OPENER
        body = dropwhile(opener.match, lines)
        crosses = any(opener.match(line) or _CLOSER.match(line) for line in body)
        return bool(lines) and not crosses  # Without the text, there is no telling.
