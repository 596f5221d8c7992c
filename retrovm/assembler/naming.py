"""Decides what a written name stands for, and which names a source may define."""

from retrovm import isa
from retrovm.assembler.conditions import CONDITIONALS
from retrovm.assembler.control import CONTROL_WORDS, Control
from retrovm.assembler.defines import Defines, constants
from retrovm.assembler.expander import Macros
from retrovm.assembler.expressions import Definition, Names, Reference
from retrovm.assembler.lexer import Mistake, Report, SourceFile, Token
from retrovm.assembler.notes import Notes
from retrovm.assembler.testing import EXPECT, EXPECT_KEY
from retrovm.errors import RetroError, suggestion

KEYWORDS = (*isa.BY_MNEMONIC, *sorted(CONTROL_WORDS), "sizeof")
RESERVED = (*KEYWORDS, *CONDITIONALS, ".enum", ".record")


class Naming:
    def __init__(
        self, names: Names, macros: Macros, control: Control, report: Report, notes: Notes | None
    ) -> None:
        self._notes = notes
        self._names = names
        self._macros = macros
        self._control = control
        self._report = report
        self._routines: dict[SourceFile, str] = {}
        self._labels: dict[SourceFile, list[Definition]] = {}  # all but the dotted ones
        self._overrides: set[str] = set()  # Each -D may take the place of one constant.
        self._unused_defines: dict[str, str] = {}
        self._is_in_test = False
        self._used_by_program: set[str] = set()

    def predefine(self, defines: Defines) -> None:
        for constant in constants(defines):
            key = constant.name.lower()
            if key in KEYWORDS:
                raise RetroError(f"-D {constant.name}: this is an instruction or a reserved word")
            if key in self._names.library:
                self._report.warnings.append(f"warning: -D {constant.name} hides a built-in name")
            self._names.user[key] = constant
            self._overrides.add(key)
            self._unused_defines[key] = constant.name

    def finish(self, file: SourceFile) -> None:
        self._names.is_complete = True
        for key, name in self._unused_defines.items():
            hint = suggestion(key, self._names.user.keys() - self._unused_defines.keys())
            self._report.warnings.append(f"{file.shown}: warning: nothing uses -D {name}{hint}")

    def begin_test(self, opener: Token, scope: str) -> None:
        """Only tests follow, since they are read after the program."""
        self._is_in_test = True
        self._routines[opener.line.site.file] = scope
        self._macros.pop(EXPECT, None)

    def routine(self, token: Token) -> str:
        """The label that local names at this place belong to."""
        return self._routines.get(token.line.site.file, "")

    def refer(self, token: Token) -> Reference:
        self._unused_defines.pop(token.word, None)
        reference = self._control.index_called(token) or self._in_scope(token)
        if not self._is_in_test:
            self._used_by_program.add(reference.key)
        if self._notes:
            self._notes.references.append(reference)
        return reference

    def _in_scope(self, token: Token) -> Reference:
        if self._is_in_test and token.word == EXPECT:
            return Reference(EXPECT_KEY, token)
        scope = self.routine(token) if token.word[0] == "." else ""
        return Reference(scope + token.word, token)

    def is_defined(self, token: Token) -> bool:
        key = self.refer(token).key
        return key in self._names.user or key in self._names.library

    def label(self, token: Token) -> Definition:
        if token.word[0] not in "._":
            self._routines[token.line.site.file] = token.word
        definition = self.define(token, "label")
        if token.word[0] != ".":
            self._labels.setdefault(token.line.site.file, []).append(definition)
        return definition

    def is_in_routine(self, token: Token) -> bool:
        """Dotted and private data may lie within a routine, but other data ends it."""
        for label in reversed(self._labels.get(token.line.site.file, [])):
            if label.kind == "label" or label.is_public:
                return label.kind == "label" or self._is_in_test
        return self._is_in_test

    def define(self, token: Token, kind: str) -> Definition:
        self.check_name(token)
        reference = self._in_scope(token)
        definition = Definition(reference.key if token.word[0] == "." else token.text, kind, token)
        if reference.key in self._overrides and not token.line.site.file.library:
            self._overrides.remove(reference.key)
            self._unused_defines.pop(reference.key, None)
            if kind != "constant":
                raise Mistake(token, f"-D sets only constants, and '{token.text}' is not one")
            return definition  # Nothing will find it, so the value from -D stands.
        is_new = reference.key not in self._names.user
        if self._is_in_test and is_new and reference.key in self._used_by_program:
            raise Mistake(token, f"the program uses '{token.text}', so a test cannot define it")
        self._names.define(reference, definition)
        return definition

    def check_name(self, token: Token) -> None:
        self._check_not_reserved(token)
        if self._macros.has(token):
            raise Mistake(token, f"'{token.text}' is a macro; rename one of the two")
        self._warn_of_hiding(token)

    def check_macro_name(self, token: Token) -> None:
        if token.word in self._names.user:
            raise Mistake(token, f"'{token.text}' is already defined")
        self._check_not_reserved(token)
        if token.word in self._macros or token.word[0] == ".":
            raise Mistake(token, f"a macro cannot be called '{token.text}'")
        self._warn_of_hiding(token)

    def _warn_of_hiding(self, token: Token) -> None:
        hidden = self._names.library.get(token.word)
        if hidden and hidden.token is None and not token.line.site.file.library:
            message = f"'{token.text}' hides the built-in name '{hidden.name}'; choose another"
            self._report.warn(token, message)

    def _check_not_reserved(self, name: Token) -> None:
        # It goes by the text, since a macro makes the `word` of each of its local names unique.
        if name.text.lower() in RESERVED:
            raise Mistake(name, f"'{name.text}' is an instruction or a reserved word; rename it")
        if self._is_in_test and name.word == EXPECT and not name.line.file.library:
            raise Mistake(name, f"in a test, '{name.text}' is a reserved word; rename it")
