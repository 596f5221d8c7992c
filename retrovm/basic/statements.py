"""Compiles one line of BASIC. Statements that are only a name and arguments are in `builtins`."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from retrovm import charset
from retrovm.assembler.items import DataWords, FromStatement, Item
from retrovm.basic import builtins
from retrovm.basic.builtins import INT, NUM, STR
from retrovm.basic.expressions import ExpressionCompiler
from retrovm.basic.forms import Form, fault_note
from retrovm.basic.lexer import (
    PIECE,
    BadStatement,
    BasicToken,
    Reader,
    data_items,
    encode,
    is_blank,
)
from retrovm.basic.loops import ForLoop
from retrovm.basic.storage import ProgramStorage
from retrovm.basic.unit import MAX_ITEM, CompilationUnit, FileUse, WrittenString
from retrovm.basic.value_code import ValueCode, Variable, check_type, constant, string
from retrovm.devices.maths import ONE
from retrovm.errors import printable

MAX_SORTED = 33
FILE_COMMANDS = ("LOAD", "SAVE", "RENAME", "EXEC", "FILES")


class LineCompiler:
    def __init__(self, unit: CompilationUnit, storage: ProgramStorage, number: int) -> None:
        self._unit, self._storage, self._number = unit, storage, number
        self._reader = Reader(unit.listing.lines[number - 1])
        self._indent = self._reader.next.column - 1
        self._expressions = ExpressionCompiler(self._reader, storage, unit)
        self._items: list[Item] = []
        self._unmatched: list[str] = []  # where each IF that has no ELSE yet goes when false
        self._end = ""
        self._is_comment = False  # after an ELSE without an IF, nothing can be reached

    def compile(self) -> list[Item]:
        """The line's code. Large programs repeat many statements, and each is read only once."""
        reader, known = self._reader, self._unit.known_statements
        is_branch, end = False, 0
        while piece := PIECE.match(reader.line, end):
            text, start = piece[1], piece.start(1)
            if text in known:
                is_branch, end = False, piece.end()
                self._add(known[text], start, end)
                continue
            reader.go_to(start)
            first_word = reader.next.text
            if first_word == "ELSE":
                self._else()
            elif code := self._checked_statement(is_branch, text):
                self._add(code, start, reader.taken)
            is_branch, end = first_word in ("IF", "ELSE"), reader.taken
        for label in self._unmatched:
            self._items.append(f"{label}:")
        if self._end:
            self._items.append(f"{self._end}:")
        self._unit.loops.end_line()
        return self._items

    def _add(self, code: str, start: int, end: int) -> None:
        """Add a statement's code, and its place if it is not alone on the line."""
        line = self._reader.line
        if start > self._indent or not is_blank(line, end):
            if "\t" in line:  # A ROM holds the line with spaces for tabs.
                start, end = len(printable(line[:start])), len(printable(line[:end]))
            self._items.append(FromStatement(self._number, start + 1, end - start))
        self._items.append(code)

    def _else(self) -> None:
        self._reader.take()
        self._end = self._end or self._storage.fresh_label("line")
        self._items.append(f"    jump {self._end}")
        if self._unmatched:
            self._items.append(f"{self._unmatched.pop()}:")
        else:
            self._is_comment = True

    def _checked_statement(self, is_branch: bool, piece: str) -> str:
        """The next statement's code. If it is all of that piece, later lines may use it too."""
        reader, expressions, token = self._reader, self._expressions, self._reader.next
        self._storage.end_statement()
        expressions.strings.clear()
        expressions.cost = self._unit.costs["statement"]
        try:
            code = self._paid(self._statement(is_branch))
        except BadStatement as bad:
            if reader.next is token:
                reader.take()
            reader.skip_to(":", "ELSE", "IF", "FOR", "NEXT")
            if token.text == "FOR":  # it still counts for the loops around it
                self._unit.loops.open(
                    ForLoop(self._storage.fresh_label("for"), "?", "", self._number)
                )
            return self._paid(self._fail(bad))
        if token.text in builtins.RESERVED and token.text != "IF":
            reader.accept(";")  # Published programs end commands so, from the habit of PRINT.
        self._unit.has_good_statement = True
        if self._is_comment:
            return code
        if expressions.strings:
            self._unit.strings.update(WrittenString(token.text, *s) for s in expressions.strings)
        is_whole_piece = reader.line[token.column - 1 : reader.taken] == piece
        if is_whole_piece and token.kind == "word" and token.text not in _DEPEND_ON_PLACE:
            self._unit.known_statements[piece] = code
        return code

    def _paid(self, code: str) -> str:
        """DATA has no code, and takes no time."""
        return f"    spend {self._expressions.cost}  {code}" if code else ""

    def _fail(self, bad: BadStatement) -> str:
        if not self._is_comment:
            self._unit.warn(self._number, bad)
        return f'{bad.code_before} "{bad.error}" {fault_note(bad.detail)} fail'.lstrip()

    def _statement(self, is_branch: bool) -> str:
        reader = self._reader
        token = reader.next
        kind, text = token.kind, token.text
        if kind == "data":
            return self._data(reader.take())
        if kind == "label" and is_branch:
            return self._goto(token)
        if self._unit.typed and (code := self._command(token)):
            return code
        if text in _SPECIAL:
            return _SPECIAL[text](self, reader.take())
        if text in builtins.STATEMENTS:
            return self._builtin(reader.take())
        if text in builtins.DIRECT_MODE:
            raise BadStatement(token, "Syntax error", f"{text} belongs to direct mode")
        if kind != "word" or (text in builtins.RESERVED and text not in builtins.VARIABLES):
            raise reader.unexpected("a statement")
        if reader.after_next.text not in ("=", "(", "["):
            hint = self._unit.suggest(text, [*builtins.STATEMENTS, *_SPECIAL])
            raise BadStatement(token, "Syntax error", f"'{text}' is not a statement{hint}")
        return self._assignment()

    def _command(self, name: BasicToken) -> str:
        """The code of a statement that is special to a typed line. Nothing for any other."""
        if name.text in builtins.PROGRAM_ONLY:
            raise BadStatement(name, "Syntax error", f"{name.text} works only in a program")
        if name.text == "REBOOT":
            raise BadStatement(name, "Syntax error", "there is no menu for REBOOT to go to")
        if name.text == "LIST":
            return self._list(self._reader.take())
        is_variable = name.text == "EDIT" and self._reader.after_next.text in ("=", "(", "[")
        if name.text not in builtins.COMMANDS or is_variable:
            return ""
        self._reader.take()
        arguments = self._expressions.arguments()
        return self._expressions.call(name, builtins.COMMANDS[name.text], arguments)[1]

    def _list(self, name: BasicToken) -> str:
        """The lines to list are no expression, so the host gets them as they were typed."""
        reader = self._reader
        reader.skip_to(":", "ELSE")
        wanted = reader.line[name.end : reader.taken]
        return f"{string(encode(name, wanted)).text} command_list"

    def _assignment(self) -> str:
        reader, name = self._reader, self._reader.next.text
        variable = self._expressions.variable()
        reader.expect("=")
        token = reader.next
        is_plain_string = variable.kind == STR and variable.label
        if is_plain_string and token.text == name and reader.after_next.text == "+":
            # A$=A$+X$ adds to the string where it lies.
            start = replace(self._expressions.variable().value, can_grow=True)
            value = self._expressions.any(left=start)
            check_type(token, value, STR)
            return f"{value.text} set {variable.label} drop"
        return variable.assign(token, self._expressions.any())

    def _builtin(self, name: BasicToken) -> str:
        forms, expressions = builtins.STATEMENTS[name.text], self._expressions
        expressions.charge(name.text)
        if forms[0].results:
            return self._reading(name, forms)
        takes_any = any(form.most_arguments > 0 for form in forms)
        arguments = expressions.arguments() if takes_any else []
        if name.text == "LOCATE" and len(arguments) > 2:
            bad = BadStatement(name, "Syntax error", "too many arguments for LOCATE")
            with suppress(BadStatement):  # Alone among the commands, it acts before it fails.
                _, bad.code_before = expressions.call(name, forms, arguments[:2])
            raise bad
        _, code = expressions.call(name, forms, arguments)
        if name.text in FILE_COMMANDS and not self._is_comment:
            file = arguments[0] if arguments and arguments[0] else string(b"")
            self._unit.file_uses.add(FileUse(name.text, file.known_text, file.is_all_known))
        return code

    def _reading(self, name: BasicToken, forms: list[Form]) -> str:
        """NAME(inputs),variable,... The results wait in `result_cells` to be assigned in order."""
        arguments = self._expressions.bracketed_arguments()
        variables = self._variables() if self._reader.accept(",") else []
        shape = [variable.kind == STR for variable in variables]
        suitable = [form for form in forms if [kind == STR for kind in form.results] == shape]
        if not suitable:
            counts = {len(form.results) for form in forms}
            if len(variables) in counts:
                error = "Type mismatch"
            elif len(variables) > max(counts):
                error = "Syntax error"
            else:
                error = "Missing operand"
            raise BadStatement(name, error, f"{name.text} cannot fill these variables")
        form, call = self._expressions.call(name, suitable, arguments)
        saves, assignments = [], []
        for index, (variable, kind) in enumerate(zip(variables, form.results, strict=True)):
            cells = [f"[result_cells + {8 * index}]"]
            if kind == STR:
                cells.append(f"[result_cells + {8 * index + 4}]")
            saves += [f"set {cell}" for cell in cells]
            value = ValueCode(" ".join(f"get {cell}" for cell in cells), kind)
            assignments.append(variable.assign(name, value))
        return "  ".join([call, *reversed(saves), *assignments])

    def _variables(self) -> list[Variable]:
        variables = [self._expressions.variable()]
        while self._reader.accept(","):
            variables.append(self._expressions.variable())
        return variables

    # Jumps

    def _if(self, token: BasicToken) -> str:
        reader = self._reader
        self._unit.loops.begin_branch()
        try:
            condition = self._expressions.of_kind(NUM).text
        except BadStatement:
            self._unmatched.append(self._storage.fresh_label("else"))
            raise
        if not reader.accept("THEN") and reader.next.text != "GOTO":
            # Published programs show that the original looks for THEN only if the condition holds.
            self._unmatched.append(self._storage.fresh_label("else"))
            error = self._fail(reader.unexpected("THEN or GOTO"))
            return f"{condition} jz {self._unmatched[-1]}  {error}"
        before_goto = reader.taken
        reader.accept("GOTO")
        if reader.next.text in self._unit.label_lines and reader.after_next.kind == "end":
            return f"{condition} jnz {self._unit.prefix}{reader.take().text}"
        reader.go_to(before_goto)
        self._unmatched.append(self._storage.fresh_label("else"))
        return f"{condition} jz {self._unmatched[-1]}"

    def _label(self, token: BasicToken, name: str) -> str:
        """What a label of the program is called in the assembly."""
        self._unit.check_label(token, name)
        return self._unit.prefix + name

    def _transfer(self, direct: str, computed: str) -> str:
        """The code that goes to a label that is written out, or to one that a string names."""
        if self._reader.next.kind == "label":
            token = self._reader.take()
            return f"{direct} {self._label(token, token.text)}"
        name = self._expressions.of_kind(STR)
        return f"{self._unit.computed_label(name.text, 'LABEL_CODE')} {computed}"

    def _goto(self, token: BasicToken) -> str:
        if not self._unit.typed:
            return self._transfer("jump", "jumpi")
        if self._reader.next.kind == "label":
            return f'"{self._reader.take().text}" command_goto'
        return f"{self._expressions.of_kind(STR).text} command_goto"

    def _gosub(self, token: BasicToken) -> str:
        return self._transfer("enter_gosub call", "enter_gosub calli")

    def _on(self, token: BasicToken) -> str:
        reader = self._reader
        index = self._expressions.of_kind(INT).to(INT)
        is_call = reader.next.text == "GOSUB"
        reader.expect("GOTO", "GOSUB")
        targets: list[str] = []
        missing: list[str] = []
        while not targets or reader.accept(","):
            if reader.next.kind == "word" and reader.next.text not in builtins.RESERVED:
                raise reader.unexpected("a label, written out")
            slot = reader.take() if reader.next.kind in ("label", "string") else None
            targets.append(self._on_target(slot, missing) if slot else "NO_LABEL")
        table = self._storage.fresh_label("on")
        self._storage.tables.append(DataWords(table, [targets]))
        action = "enter_gosub calli" if is_call else "jumpi"
        choose = f"{fault_note('; '.join(missing))} choose" if missing else "choose"
        return f"{index} {table} {len(targets)} {choose}  dup if {action} else drop endif"

    def _on_target(self, slot: BasicToken, missing: list[str]) -> str:
        """For a label that the program lacks, this adds the reason to `missing`."""
        try:
            return self._label(slot, slot.text.strip('"').upper())
        except BadStatement as bad:
            self._unit.warn(self._number, bad)
            missing.append(bad.detail)
            return "NO_LABEL"

    # Loops

    def _for(self, token: BasicToken) -> str:
        reader, expressions = self._reader, self._expressions
        name, variable = reader.next, self._counter()
        reader.expect("=")
        start = variable.assign(name, expressions.any())
        reader.expect("TO")
        before = expressions.cost
        limit = expressions.of_kind(NUM).to(NUM)
        step = expressions.of_kind(NUM) if reader.accept("STEP") else constant(ONE)
        if step.constant is None:
            test = f"{limit} {step.to(NUM)} {variable.load} loop_goes_on"
            advance = f"{limit} {step.to(NUM)} {variable.label} step_loop"
        else:
            order = "le" if step.constant < 0 else "ge"
            test = f"{limit} {variable.load} {order}"
            advance = f"{limit} {variable.load} {step.to(NUM)} addv dup {variable.store} {order}"
        label = self._storage.fresh_label("for")
        cost = expressions.cost - before
        self._unit.loops.open(ForLoop(label, variable.label, advance, self._number, cost))
        self._storage.tables.append(
            DataWords(label, [[variable.label, f"{label}.step", f"{label}.body"]])
        )
        return (
            f"{start}  {test} jz {label}.skip  {label} push_frame  jump {label}.body\n"
            f"{label}.step: {advance} ret\n"
            f"{label}.body:"
        )

    def _counter(self) -> Variable:
        token, variable = self._reader.next, self._expressions.variable()
        check_type(token, variable.value, NUM)
        if not variable.label:
            raise BadStatement(token, "Syntax error", "a loop counts in a plain variable")
        return variable

    def _next(self, token: BasicToken) -> str:
        self._expressions.charge("NEXT")
        following = self._reader.next
        is_named = following.kind == "word" and following.text not in builtins.RESERVED
        variable = self._counter().label if is_named else ""
        code = f"{variable or 0} next_turn  dup if jumpi endif drop"
        if (loop := self._unit.loops.likely(variable)) and loop.advance:
            self._expressions.cost += loop.cost
            code = (
                f"top_frame load {loop.label} eq if\n"
                f"        {loop.advance} jnz {loop.label}.body  pop_frame\n"
                f"    else  {code}  endif"
            )
        for ended in self._unit.loops.close(variable):
            code += f"\n{ended.label}.skip:"
        return code

    # Variables and data

    def _dim(self, token: BasicToken) -> str:
        parts: list[str] = []
        while not parts or self._reader.accept(","):
            array = self._storage.variable(self._expressions.name(), is_array=True)
            sizes = self._expressions.subscripts()
            parts.append(f"{' '.join(sizes)} {array} {fault_note('DIM')} dim{len(sizes)}")
        return "  ".join(parts)

    def _data(self, token: BasicToken) -> str:
        items: list[bytes | None] = []
        cut_items = []
        for item in data_items(token):
            if item.ignored:
                cut_items.append(item)
            try:
                if len(codes := encode(token, item.text)) > MAX_ITEM:
                    raise BadStatement(
                        token, "Syntax error", f"an item has at most {MAX_ITEM} characters"
                    )
                items.append(codes)
                self._unit.strings.add(WrittenString("DATA", charset.decode(codes)))
            except BadStatement as bad:
                self._unit.warn(self._number, bad)
                items.append(None)
        if cut_items:
            item = cut_items[0]
            message = (
                f"this item of DATA ends after '{item.text[:20]}', so '{item.ignored[:20]}' is "
                "lost; put the whole item in quotes, or a comma between two items"
            )
            self._unit.advise(self._number, item.column, message)
        self._unit.add_data(items)
        return ""

    def _read(self, token: BasicToken) -> str:
        return self._assign_each(token, self._variables(), "read_text", "read_number")

    def _assign_each(
        self, token: BasicToken, variables: list[Variable], text: str, number: str
    ) -> str:
        """`text` is the code that gets a string variable's value, and `number` any other's."""
        assignments = []
        for variable in variables:
            value = ValueCode(text, STR) if variable.kind == STR else ValueCode(number, NUM)
            assignments.append(variable.assign(token, value))
        return "  ".join(assignments)

    def _swap(self, token: BasicToken) -> str:
        variables = self._variables()
        if len(variables) != 2:
            error = "Missing operand" if len(variables) < 2 else "Syntax error"
            raise BadStatement(token, error, "SWAP takes two variables")
        check_type(token, variables[0].value, variables[1].kind)
        if all(variable.address for variable in variables):
            return f"{variables[0].address} {variables[1].address} swap_cells"
        plain, other = reversed(variables) if variables[0].address else variables
        place = ""
        if other.address:  # An element's address is worked out only once.
            place = f"{other.address} set result_cells  "
            other = replace(other, address="get result_cells")
        kept = other.value.to(plain.kind)
        if plain.kind == STR:
            kept = f"{self._storage.scratch()} 0 {kept} append"
        return f"{place}{kept}  {other.assign(token, plain.value)}  {plain.store}"

    def _sort(self, token: BasicToken) -> str:
        reader, expressions = self._reader, self._expressions
        start = expressions.of_kind(INT).to(INT)
        reader.expect(",")
        count = expressions.of_kind(INT).to(INT)
        names = []
        while reader.accept(","):
            names.append(expressions.name())
        if not 0 < len(names) <= MAX_SORTED:
            error = "Syntax error" if names else "Missing operand"
            raise BadStatement(token, error, f"{token.text} takes 1 to {MAX_SORTED} arrays")
        arrays = [self._storage.variable(name, is_array=True) for name in dict.fromkeys(names)]
        table = self._storage.fresh_label("sort")
        self._storage.sorts = True
        self._storage.tables.append(DataWords(table, [[*arrays, "0"]]))
        order = "&order_strings" if names[0].endswith("$") else "&order_numbers"
        direction = 1 if token.text == "SORT" else -1
        return f"{start} {count} {table} {order} {direction} {fault_note(token.text)} sort"

    # The console

    def _print(self, token: BasicToken) -> str:
        if self._reader.accept("#"):
            return self._print_to_terminal()
        self._expressions.charge("PRINT")
        reader, parts, ends_line = self._reader, [], True
        while self._expressions.is_next or reader.next.text in (";", ","):
            ends_line = self._expressions.is_next
            if reader.accept(","):
                parts.append("tab")
            elif not reader.accept(";"):
                try:
                    value = self._expressions.any()
                except BadStatement as bad:
                    bad.code_before = "  ".join(parts)
                    raise
                if value.is_string:
                    parts.append(f"{value.text} put_text")
                else:
                    parts.append(f"{value.to(NUM)} put_number")
        if ends_line:
            parts.append("next_row")
        return "  ".join(parts) or "0 drop"  # Even a statement that does nothing takes its time.

    def _print_to_terminal(self) -> str:
        """PRINT# is a syntax error on the handheld, and takes no name away from any program."""
        reader, parts, ends_line = self._reader, [], True
        while self._expressions.is_next or reader.next.text in (";", ","):
            ends_line = self._expressions.is_next
            if reader.accept(","):
                parts.append('" " sys log_text')
            elif not reader.accept(";"):
                value = self._expressions.any()
                if value.is_string:
                    parts.append(f"{value.text} sys log_text")
                else:
                    digits = f"{value.to(NUM)} {self._storage.scratch()} number_text"
                    parts.append(f"{digits} sys log_text")
        if ends_line:
            parts.append("sys log_line")
        return "  ".join(parts) or "0 drop"

    def _prompt(self) -> str:
        """A string and a semicolon, if they are there."""
        reader, start, before = self._reader, self._reader.next, self._reader.taken
        if self._expressions.is_next:
            prompt = self._expressions.any()
            if reader.accept(";"):
                if prompt.is_string:
                    return prompt.text
                if self._expressions.is_next:
                    raise BadStatement(start, "Syntax error", "a prompt must be a string")
        reader.go_to(before)
        return '""'

    def _input(self, token: BasicToken) -> str:
        prompt, variables = self._prompt(), self._variables()
        kinds = "".join("$" if variable.kind == STR else "#" for variable in variables)
        fields = self._assign_each(token, variables, "next_field", "next_number drop")
        return f'{prompt} "{kinds}" input  {fields}'

    def _linput(self, token: BasicToken) -> str:
        prompt, variable = self._prompt(), self._expressions.variable()
        return variable.assign(token, ValueCode(f"{prompt} input_line", STR))


# These make labels or tables of their own, so the same text gives other code at another place.
_DEPEND_ON_PLACE = frozenset(["IF", "ON", "FOR", "NEXT", "SORT", "RSORT"])

_SPECIAL: dict[str, Callable[[LineCompiler, BasicToken], str]] = {
    "IF": LineCompiler._if,
    "GOTO": LineCompiler._goto,
    "GOSUB": LineCompiler._gosub,
    "RETURN": lambda line, token: "leave_gosub ret",
    "ON": LineCompiler._on,
    "FOR": LineCompiler._for,
    "NEXT": LineCompiler._next,
    "DIM": LineCompiler._dim,
    "READ": LineCompiler._read,
    "SWAP": LineCompiler._swap,
    "SORT": LineCompiler._sort,
    "RSORT": LineCompiler._sort,
    "PRINT": LineCompiler._print,
    "?": LineCompiler._print,
    "INPUT": LineCompiler._input,
    "LINPUT": LineCompiler._linput,
}
