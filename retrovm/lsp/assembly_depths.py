"""The depth of the stack at the end of each line."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby

from retrovm.assembler.lexer import Line, SourceFile, Token, tokenize
from retrovm.assembler.partial_build import PartialBuild

# After these words the run may come from elsewhere, so the next instruction knows the depth.
_JOINS = ("else", "endif", "begin", "repeat", "endfor")


def line_depths(build: PartialBuild) -> Iterator[tuple[list[Token], int]]:
    """The tokens of each line whose depth is known, and that depth."""
    statements = build.program.user.statements + build.program.library.statements
    before, after = build.notes.depths
    # The addresses that each line made. It has several runs of them if it is repeated.
    runs: dict[SourceFile, dict[int, list[range]]] = defaultdict(dict)
    sites = [statement.token.line.site for statement in statements]
    for _, group in groupby(range(len(sites)), key=lambda address: id(sites[address])):
        addresses = list(group)
        site = sites[addresses[0]]
        runs[site.file].setdefault(site.number, []).append(range(addresses[0], addresses[-1] + 1))
    wrong = {(token.line.site.file, token.line.site.number) for token, _ in build.errors}

    for file, lines in runs.items():
        numbers = sorted(lines)
        # An empty file has a `halt`, but no line for it.
        for number in range(numbers[0], min(numbers[-1], len(file.lines)) + 1):
            tokens = tokenize(Line(file, number))
            words = [token.word for token in tokens if token.kind != "effect"]
            if not words:
                continue
            if words[-1] in _JOINS and number in lines:
                depths = {before.get(run.stop) for run in lines[number]}
            elif words[-1] in _JOINS:
                following = lines[numbers[bisect_right(numbers, number)]]
                depths = {before.get(run.start) for run in following}
            else:
                depths = {after.get(run[-1]) for run in lines.get(number, ())}
            # A `ret` that leaves the wrong depth is where a hint helps most.
            is_trusted = (file, number) not in wrong or words[-1] == "ret"
            if is_trusted and len(depths) == 1 and (depth := depths.pop()) is not None:
                yield tokens, depth
