"""Ties each word of a program to its definition.

The assembler says what each name meant where it read one. It skips the branches of an `.if` that
do not count, unused macros, and what follows a mistake. A rename must reach those too, so the
words that are left over are looked up here.
"""

from itertools import pairwise

from retrovm.assembler import expressions, testing
from retrovm.assembler.fixed import Fixed
from retrovm.assembler.lexer import Line, SourceFile, Token, after_labels, tokenize
from retrovm.assembler.libraries import library_files
from retrovm.assembler.partial_build import PartialBuild
from retrovm.devices.base import decimal
from retrovm.lsp import markdown
from retrovm.lsp.analysis import Kind, NameInfo, Section, TextRange, file_key
from retrovm.lsp.assembly_words import HARDWARE, SERVICE_NAMES, WORDS, hover

MAX_COMMENT_LINES = 20
LIBRARY_KEYS = frozenset(map(file_key, library_files().values()))
_KINDS: dict[str, Kind] = {"variable": "variable", "data": "array", "constant": "constant"}
# These are followed by fields and kinds, which are not names.
_HAVE_OWN_WORDS = (".record", ".symbol")
_CLOSERS = {".endmacro": ".macro", ".endrepeat": ".repeat", "endfor": "for"}


class NameResolver:
    def __init__(self, build: PartialBuild) -> None:
        self.definitions: list[NameInfo] = []
        self.uses: dict[TextRange, int] = {}
        self.files = {file: file_key(path) for file, path in build.notes.files.items()}
        self.tests: list[Section] = []
        self._names = build.program.names
        self._numbers: dict[int, int] = {}  # by the `id` of one of the assembler's definitions
        self._built_in: dict[NameInfo, int] = {}
        # The assembler numbers the scopes of tests. Ours go by name, which a text alone can tell.
        self._scopes = {test.scope: scope_of_test(test.opener.line) for test in build.program.tests}
        self._test_at = {self.place(test.opener): test.scope for test in build.program.tests}
        self._macros = {word: self._macro(name) for word, name in build.notes.macros.items()}
        for table in (self._names.user, self._names.library):
            for key, definition in table.items():
                self._define(key, definition)
        for key, token, _ in build.notes.references:
            self._use_name(key, token)
        for file in self.files:
            self._scan(file)

    def place(self, token: Token) -> TextRange:
        start = token.column - 1
        file = self.files[token.line.file]
        return TextRange(file, token.line.number - 1, start, start + len(token.text))

    def _add(self, definition: NameInfo) -> int:
        """Each use of a macro defines its local names again, but they are written only once."""
        if definition.place and definition.place in self.uses:
            return self.uses[definition.place]
        self.definitions.append(definition)
        number = len(self.definitions) - 1
        if definition.place:
            self.uses[definition.place] = number
        return number

    def _add_built_in(self, definition: NameInfo) -> int:
        if definition not in self._built_in:
            self._built_in[definition] = self._add(definition)
        return self._built_in[definition]

    def _forbid_renaming(self, number: int, reason: str) -> None:
        definition = self.definitions[number]
        if definition.place and not definition.rename_error:
            self.definitions[number] = definition._replace(rename_error=reason)

    def _rename_error(self, token: Token) -> str:
        """It goes by the path, since the assembler takes a file opened alone for a program."""
        is_bundled = self.files[token.line.file] in LIBRARY_KEYS
        return "it belongs to the library" if is_bundled else ""

    def _macro(self, name: Token) -> int:
        last = tokenize(name.line)[-1]
        parameters = name.line.text[name.column - 1 + len(name.text) : _end(last)].strip()
        text = hover(f".macro {name.text} {parameters}".strip(), _comment(name.line))
        place, rename_error = self.place(name), self._rename_error(name)
        return self._add(NameInfo(name.text, "macro", place, text, parameters, rename_error))

    def _define(self, key: str, definition: expressions.Definition) -> None:
        token = definition.token
        if token is None:
            return
        is_loop_index = key.startswith("#") and definition.kind == "variable"
        if is_loop_index:
            routine = definition.name.lower().partition(".")[0]
            self._numbers[id(definition)] = self._local(token, "The index of a `for` loop", routine)
            return
        if key.startswith("#"):
            return  # a string, or a place that a control word jumps to
        kind, detail, facts = _describe(definition)
        place: TextRange | None = self.place(token)
        if not token.line.text.startswith(token.text, token.column - 1):
            place = self._place_of_member(token)
        heading = f"{token.text} {detail}".strip()
        text = hover(heading, _comment(token.line), facts)
        rename_error = "a program starts there" if key == "main" else self._rename_error(token)
        scope = key.removesuffix(token.word)
        scope = self._scopes.get(scope, scope)
        self._numbers[id(definition)] = self._add(
            NameInfo(token.text, kind, place, text, detail, rename_error, scope)
        )

    def _place_of_member(self, token: Token) -> TextRange | None:
        """A field is written without its record's name. Art's constants are not written at all."""
        written = tokenize(token.line, token.column - 1)[0]
        return self.place(written) if token.text.endswith(f".{written.text}") else None

    def _local(self, token: Token, meaning: str, scope: str) -> int:
        text, rename_error = hover(token.text, meaning), self._rename_error(token)
        place, scope = self.place(token), self._scopes.get(scope, scope)
        return self._add(
            NameInfo(token.text, "variable", place, text, "", rename_error, scope or "#")
        )

    def _find(self, key: str, file: SourceFile) -> int | None:
        definition = self._names.lookup(key, file)
        if definition is None:
            return None
        if definition.token is None:
            return self._add_built_in(HARDWARE[key])
        return self._numbers.get(id(definition))

    def _use_name(self, key: str, token: Token) -> None:
        """In `draw.loop` or `Ball.x`, each part is a use of a name of its own."""
        number = self._find(key, token.line.file)
        if number is None:
            return
        definition, place = self.definitions[number], self.place(token)
        if definition.place:
            length = definition.place.end - definition.place.start
        else:
            length = len(definition.name.rpartition(".")[2])
        if length < len(token.text):
            owner = token.text[:-length].removesuffix(".")
            owner_key = key[: -(len(token.text) - len(owner))]
            self._use_name(owner_key, token._replace(text=owner))
            place = place._replace(start=place.end - length)
        if length > len(token.text):
            self._forbid_renaming(number, f"{_where(token)} spells it in another way")
        if token.line.file.library:
            self._forbid_renaming(number, "the library uses it")
        other = self.uses.setdefault(place, number)
        if other != number:  # A word in a macro can mean something else at each use.
            reason = f"its use at {_where(token)} has more than one meaning"
            self._forbid_renaming(number, reason)
            self._forbid_renaming(other, reason)

    def _scan(self, file: SourceFile) -> None:
        routine = ""
        outside: str | None = None  # In a test: the routine that goes on after it.
        blocks: list[tuple[str, dict[str, int]]] = []  # each open one's word, and its own names
        for line_number in range(1, len(file.lines) + 1):
            tokens = tokenize(Line(file, line_number))
            words = tokens[after_labels(tokens) :]
            if testing.is_heading(words):
                outside = routine if outside is None else outside
                routine = self._begin_test(words[0], words[1])
            elif outside is not None:
                self.tests[-1] = self.tests[-1]._replace(last_line=line_number - 1)
                if [token.word for token in words] == [testing.END_TEST]:
                    routine, outside = outside, None
            before, may_be_name = "", True
            for position, token in enumerate(tokens):
                if token.kind == "label" and token.word[0] not in "._":
                    routine = token.word
                if token.kind not in ("name", "label") and token.word not in WORDS:
                    before = token.word
                    continue
                place = self.place(token)
                if place not in self.uses:
                    own = [names[token.word] for _, names in blocks if token.word in names]
                    if before == "sys" and token.word in SERVICE_NAMES:
                        self.uses[place] = self._add_built_in(SERVICE_NAMES[token.word])
                    elif own:
                        self.uses[place] = own[-1]
                    elif token.word in self._macros:
                        self.uses[place] = self._macros[token.word]
                    elif token.word in WORDS:
                        self.uses[place] = self._add_built_in(WORDS[token.word])
                        self._follow_blocks(tokens, position, blocks, routine)
                    elif may_be_name or before in _HAVE_OWN_WORDS:
                        self._use_name(_key(token, routine), token)
                may_be_name = may_be_name and token.word not in _HAVE_OWN_WORDS
                before = token.word

    def _begin_test(self, opener: Token, name: Token) -> str:
        """Gives the scope of its local names. A test that is skipped has none that is known."""
        place = self.place(name)
        self.tests.append(Section(name.text, "routine", place, place.line, "test"))
        return self._test_at.get(self.place(opener), "#")

    def _follow_blocks(
        self,
        tokens: list[Token],
        position: int,
        blocks: list[tuple[str, dict[str, int]]],
        routine: str,
    ) -> None:
        """A macro's parameters and a loop's counter hide other names until their block ends."""
        word = tokens[position].word
        if blocks and blocks[-1][0] == _CLOSERS.get(word):
            blocks.pop()
        if word not in _CLOSERS.values():
            return
        rest = tokens[position + 1 :]
        if word == ".macro":
            names, meaning = rest[1:], "A parameter of the macro"
            routine = rest[0].word if rest else routine
        elif word == ".repeat":
            names = [name for comma, name in pairwise(rest) if comma.word == ","]
            meaning = "The counter of a `.repeat`"
        else:
            names, meaning = rest[:1], "The index of a `for` loop"
        own = {n.word: self._local(n, meaning, routine) for n in names if n.kind == "name"}
        blocks.append((word, own))


def scope_of_test(line: Line) -> str:
    """Empty unless the line begins a test."""
    tokens = tokenize(line)
    words = tokens[after_labels(tokens) :]
    return words[1].text if testing.is_heading(words) else ""


def _where(token: Token) -> str:
    return f"{token.line.file.name}:{token.line.number}"


def _key(token: Token, routine: str) -> str:
    return routine + token.word if token.word[0] == "." else token.word


def _end(token: Token) -> int:
    return token.column - 1 + len(token.text) + (1 if token.kind == "label" else 0)


def end_of_code(tokens: list[Token]) -> int:
    return _end(tokens[-1])


def _describe(definition: expressions.Definition) -> tuple[Kind, str, str]:
    """Its kind, a few words to show beside its name, and a sentence of facts."""
    assert definition.token
    value = definition.value
    if definition.kind == "label":
        kind: Kind = "label" if definition.token.text[0] == "." else "routine"
        return kind, definition.effect.text if definition.effect else "", ""
    kind = _KINDS[definition.kind]
    if value is None:
        return kind, "", ""
    if kind == "constant" and isinstance(value, Fixed):
        return kind, f"= {decimal(value)}", f"A fixed-point constant, whose cell is {int(value)}"
    if kind == "constant":
        return kind, f"= {value}", f"A constant: {value:#x}"
    if definition.is_local:
        return kind, "", "A local: each call has its own"
    if kind == "variable":
        return kind, "", f"A variable at {value:#x}"
    return kind, "", f"{(definition.same_size_as or definition).size} bytes at {value:#x}"


def _comment(line: Line) -> str:
    """The comment lines just above a line, and the comment at its end."""
    above = line.file.lines[max(0, line.number - 1 - MAX_COMMENT_LINES) : line.number - 1]
    comments: list[str] = []
    while above and above[-1].lstrip().startswith(";"):
        comments.insert(0, above.pop())
    if ";" in line.text:
        comments.append(line.text[end_of_code(tokenize(line)) :])
    return markdown.escaped([comment.strip().lstrip("; ") for comment in comments]).strip()
