"""Compiles one line of BASIC. Statements that are only a name and arguments are in `builtins`."""

from collections.abc import Callable, Iterator

from retrovm.basic import builtins
from retrovm.basic.expressions import Code, Expressions, Variable, check_type, constant
from retrovm.basic.lexer import BadStatement, Reader, Token, data_items, encode
from retrovm.basic.loops import Loop
from retrovm.basic.storage import Storage
from retrovm.basic.unit import MAX_ITEM, Unit
from retrovm.common.errors import suggestion
from retrovm.devices.maths import ONE

# Far more than a statement's own code takes, so that a program's pace does not depend on that.
STATEMENT_CYCLES = 500
MAX_SORTED = 33
MAX_SUGGESTIONS = 100  # they are slow to find


class Line:
    def __init__(self, unit: Unit, storage: Storage, number: int) -> None:
        self._unit, self._storage, self._number = unit, storage, number
        self._reader = Reader(unit.listing.lines[number - 1])
        self._expressions = Expressions(self._reader, storage, self._data_place)
        self._unmatched: list[str] = []  # where each IF that has no ELSE yet goes when false
        self._end = ""
        self._is_comment = False  # after an ELSE without an IF, nothing can be reached

    def compile(self) -> Iterator[str]:
        reader = self._reader
        is_branch = False
        while reader.next.kind != "end":
            if reader.accept(":"):
                continue
            if reader.accept("ELSE"):
                self._end = self._end or self._storage.fresh_label("line")
                yield f"    jump {self._end}"
                self._is_comment |= not self._unmatched
                yield from [f"{self._unmatched.pop()}:"] if self._unmatched else []
                is_branch = True
                continue
            starts_branch = reader.next.text == "IF"
            if code := self._checked_statement(is_branch):
                yield f"    spend {STATEMENT_CYCLES}  {code}"
            is_branch = starts_branch
        yield from (f"{label}:" for label in (*self._unmatched, self._end) if label)
        self._unit.loops.end_line()

    def _checked_statement(self, is_branch: bool) -> str:
        reader, token = self._reader, self._reader.next
        self._storage.end_statement()
        try:
            code = self._statement(is_branch)
        except BadStatement as bad:
            reader.position += reader.next is token
            reader.skip_to(":", "ELSE", "IF", "FOR", "NEXT")
            if token.text == "FOR":  # it still counts for the loops around it
                self._unit.loops.open(Loop(self._storage.fresh_label("for"), "?", "", self._number))
            return self._fail(bad)
        self._unit.good_statements += 1
        return code

    def _fail(self, bad: BadStatement) -> str:
        if not self._is_comment:
            self._unit.warn(self._number, bad)
        return f'"{bad.error}" fail'

    def _statement(self, is_branch: bool) -> str:
        reader = self._reader
        token = kind, text, _ = reader.next
        if kind == "data":
            return self._data(reader.take())
        if kind == "label" and is_branch:
            return self._goto(token)
        if text in _SPECIAL:
            return _SPECIAL[text](self, reader.take())
        if text in builtins.STATEMENTS:
            return self._builtin(reader.take())
        if text in builtins.DIRECT_MODE:
            raise BadStatement(token, "Syntax error", f"{text} belongs to direct mode")
        if kind != "word" or (text in builtins.RESERVED and text not in builtins.VARIABLES):
            raise reader.unexpected("a statement")
        if reader.after_next.text not in ("=", "(", "["):
            hint = self._suggest(text, [*builtins.STATEMENTS, *_SPECIAL])
            raise BadStatement(token, "Syntax error", f"'{text}' is not a statement{hint}")
        return self._assignment()

    def _suggest(self, word: str, known: list[str] | dict[str, int]) -> str:
        return suggestion(word, known) if len(self._unit.warnings) < MAX_SUGGESTIONS else ""

    def _assignment(self) -> str:
        reader, name = self._reader, self._reader.next.text
        variable = self._expressions.variable()
        reader.expect("=")
        token = reader.next
        if (
            variable.kind == "s"
            and variable.label
            and (token.text, reader.after_next.text) == (name, "+")
        ):
            # A$=A$+X$ adds to the string where it lies.
            start = self._expressions.variable().value._replace(can_grow=True)
            value = self._expressions.any(left=start)
            check_type(token, value, "s")
            return f"{value.text} set {variable.label} drop"
        return variable.assign(token, self._expressions.any())

    def _builtin(self, name: Token) -> str:
        forms, expressions = builtins.STATEMENTS[name.text], self._expressions
        if forms[0].results:
            return self._reading(name, forms)
        takes_any = any(form.counts.stop > 1 for form in forms)
        arguments = expressions.arguments() if takes_any else []
        return expressions.call(*expressions.fit(name, forms, arguments))

    def _reading(self, name: Token, forms: list[builtins.Form]) -> str:
        """NAME(inputs),variable,... The results wait in `result_cells` to be assigned in order."""
        arguments = self._expressions.bracketed_arguments()
        variables = self._variables() if self._reader.accept(",") else []
        shape = [variable.kind == "s" for variable in variables]
        suitable = [form for form in forms if [kind == "s" for kind in form.results] == shape]
        if not suitable:
            counts = {len(form.results) for form in forms}
            error = "Syntax error" if len(shape) > max(counts) else "Missing operand"
            error = "Type mismatch" if len(shape) in counts else error
            raise BadStatement(name, error, f"{name.text} cannot fill these variables")
        form, inputs = self._expressions.fit(name, suitable, arguments)
        saves, assignments = [], []
        for index, (variable, kind) in enumerate(zip(variables, form.results, strict=True)):
            cells = [
                f"[result_cells + {8 * index + 4 * half}]" for half in range(1 + (kind == "s"))
            ]
            saves += [f"set {cell}" for cell in cells]
            value = Code(" ".join(f"get {cell}" for cell in cells), kind)
            assignments.append(variable.assign(name, value))
        return "  ".join([self._expressions.call(form, inputs), *saves[::-1], *assignments])

    def _variables(self) -> list[Variable]:
        variables = [self._expressions.variable()]
        while self._reader.accept(","):
            variables.append(self._expressions.variable())
        return variables

    # Jumps

    def _if(self, token: Token) -> str:
        reader = self._reader
        self._unit.loops.begin_branch()
        try:
            condition = self._expressions.of_kind("n").text
        except BadStatement:
            self._unmatched.append(self._storage.fresh_label("else"))
            raise
        if not reader.accept("THEN") and reader.next.text != "GOTO":
            # Published programs show that the original looks for THEN only if the condition holds.
            self._unmatched.append(self._storage.fresh_label("else"))
            error = self._fail(reader.unexpected("THEN or GOTO"))
            return f"{condition} jz {self._unmatched[-1]}  {error}"
        start = reader.position
        reader.accept("GOTO")
        if reader.next.text in self._unit.label_lines and reader.after_next.kind == "end":
            return f"{condition} jnz {self._unit.prefix}{reader.take().text}"
        reader.position = start
        self._unmatched.append(self._storage.fresh_label("else"))
        return f"{condition} jz {self._unmatched[-1]}"

    def _label(self, token: Token) -> str:
        if token.text not in self._unit.label_lines:
            hint = self._suggest(token.text, self._unit.label_lines)
            raise BadStatement(token, "Undefined label", f"there is no {token.text}{hint}")
        return token.text

    def _computed_label(self, name: Code, field: str) -> str:
        self._unit.computes_labels = True
        return f"{name.text} find_label {field} add load"

    def _data_place(self, token: Token, target: Code) -> str:
        if target.is_string:
            return self._computed_label(target, "LABEL_DATA")
        return self._unit.data_place(self._label(token._replace(text=target.text)))

    def _transfer(self, instruction: str, before: str = "") -> str:
        if self._reader.next.kind == "label":
            return f"{before}{instruction} {self._unit.prefix}{self._label(self._reader.take())}"
        target = self._computed_label(self._expressions.of_kind("s"), "LABEL_CODE")
        return f"{target} {before}{instruction}i"

    def _goto(self, token: Token) -> str:
        return self._transfer("jump")

    def _gosub(self, token: Token) -> str:
        return self._transfer("call", "enter_gosub ")

    def _on(self, token: Token) -> str:
        reader = self._reader
        index = self._expressions.of_kind("i").to("i")
        is_call = reader.next.text == "GOSUB"
        reader.expect("GOTO", "GOSUB")
        targets: list[str] = []
        while not targets or reader.accept(","):
            if reader.next.kind == "word" and reader.next.text not in builtins.RESERVED:
                raise reader.unexpected("a label, written out")
            slot = reader.take() if reader.next.kind in ("label", "string") else None
            targets.append(self._on_target(slot) if slot else "NO_LABEL")
        table = self._storage.fresh_label("on")
        self._storage.tables.append(f"{table}: .word {', '.join(targets)}")
        action = "enter_gosub calli" if is_call else "jumpi"
        return f"{index} {table} {len(targets)} choose  dup if {action} else drop endif"

    def _on_target(self, slot: Token) -> str:
        try:
            return self._unit.prefix + self._label(slot._replace(text=slot.text.strip('"').upper()))
        except BadStatement as bad:
            self._unit.warn(self._number, bad)
            return "NO_LABEL"

    # Loops

    def _for(self, token: Token) -> str:
        reader, expressions = self._reader, self._expressions
        name, variable = reader.next, self._counter()
        reader.expect("=")
        start = variable.assign(name, expressions.any())
        reader.expect("TO")
        limit = expressions.of_kind("n").to("n")
        step = expressions.of_kind("n") if reader.accept("STEP") else constant(ONE)
        if step.constant is None:
            test = f"{limit} {step.to('n')} {variable.load} loop_goes_on"
            advance = f"{limit} {step.to('n')} {variable.label} step_loop"
        else:
            order = "le" if step.constant < 0 else "ge"
            test = f"{limit} {variable.load} {order}"
            advance = f"{limit} {variable.load} {step.to('n')} addv dup {variable.store} {order}"
        label = self._storage.fresh_label("for")
        self._unit.loops.open(Loop(label, variable.label, advance, self._number))
        self._storage.tables.append(f"{label}: .word {variable.label}, {label}.step, {label}.body")
        return (
            f"{start}  {test} jz {label}.skip  {label} push_frame  jump {label}.body\n"
            f"{label}.step: {advance} ret\n"
            f"{label}.body:"
        )

    def _counter(self) -> Variable:
        token, variable = self._reader.next, self._expressions.variable()
        check_type(token, variable.value, "n")
        if not variable.label:
            raise BadStatement(token, "Syntax error", "a loop counts in a plain variable")
        return variable

    def _next(self, token: Token) -> str:
        kind, text, _ = self._reader.next
        is_named = kind == "word" and text not in builtins.RESERVED
        variable = self._counter().label if is_named else ""
        code = f"{variable or 0} next_turn  dup if jumpi endif drop"
        if (loop := self._unit.loops.likely(variable)) and loop.advance:
            code = (
                f"top_frame load {loop.label} eq if\n"
                f"        {loop.advance} jnz {loop.label}.body  pop_frame\n"
                f"    else  {code}  endif"
            )
        return code + "".join(f"\n{loop.label}.skip:" for loop in self._unit.loops.close(variable))

    # Variables and data

    def _dim(self, token: Token) -> str:
        parts: list[str] = []
        while not parts or self._reader.accept(","):
            array = self._storage.variable(self._expressions.name(), is_array=True)
            sizes = self._expressions.subscripts()
            parts.append(f"{' '.join(sizes)} {array} dim{len(sizes)}")
        return "  ".join(parts)

    def _data(self, token: Token) -> str:
        items: list[bytes | None] = []
        for text in data_items(token):
            try:
                if len(codes := encode(token, text)) > MAX_ITEM:
                    raise BadStatement(
                        token, "Syntax error", f"an item has at most {MAX_ITEM} characters"
                    )
                items.append(codes)
            except BadStatement as bad:
                self._unit.warn(self._number, bad)
                items.append(None)
        self._unit.add_data(items)
        return ""

    def _read(self, token: Token) -> str:
        sources = {True: Code("read_text", "s"), False: Code("read_number", "n")}
        return "  ".join(v.assign(token, sources[v.kind == "s"]) for v in self._variables())

    def _swap(self, token: Token) -> str:
        variables = self._variables()
        if len(variables) != 2:
            error = "Missing operand" if len(variables) < 2 else "Syntax error"
            raise BadStatement(token, error, "SWAP takes two variables")
        check_type(token, variables[0].value, variables[1].kind)
        if all(variable.address for variable in variables):
            return f"{variables[0].address} {variables[1].address} swap_cells"
        plain, other = sorted(variables, key=lambda variable: bool(variable.address))
        place = f"{other.address} set result_cells  " if other.address else ""
        other = other._replace(address=other.address and "get result_cells")
        kept = other.value.to(plain.kind)
        if plain.kind == "s":
            kept = f"{self._storage.scratch()} 0 {kept} append"
        return f"{place}{kept}  {other.assign(token, plain.value)}  {plain.store}"

    def _sort(self, token: Token) -> str:
        reader, expressions = self._reader, self._expressions
        start = expressions.of_kind("i").to("i")
        reader.expect(",")
        count = expressions.of_kind("i").to("i")
        names = []
        while reader.accept(","):
            names.append(expressions.name())
        if not 0 < len(names) <= MAX_SORTED:
            error = "Syntax error" if names else "Missing operand"
            raise BadStatement(token, error, f"{token.text} takes 1 to {MAX_SORTED} arrays")
        arrays = [self._storage.variable(name, is_array=True) for name in dict.fromkeys(names)]
        table, self._storage.sorts = self._storage.fresh_label("sort"), True
        self._storage.tables.append(f"{table}: .word {', '.join(arrays)}, 0")
        order = "&order_strings" if names[0].endswith("$") else "&order_numbers"
        return f"{start} {count} {table} {order} {1 if token.text == 'SORT' else -1} sort"

    # The console

    def _print(self, token: Token) -> str:
        reader, parts, ends_line = self._reader, [], True
        while self._expressions.is_next or reader.next.text in (";", ","):
            ends_line = self._expressions.is_next
            if reader.accept(","):
                parts.append("tab")
            elif not reader.accept(";"):
                value = self._expressions.any()
                parts.append(
                    f"{value.text} put_text" if value.is_string else f"{value.to('n')} put_number"
                )
        return "  ".join([*parts, "newline"] if ends_line else parts) or "0 drop"

    def _prompt(self) -> str:
        """A string and a semicolon, if they are there."""
        reader, start = self._reader, self._reader.position
        if (
            self._expressions.is_next
            and (prompt := self._expressions.any()).is_string
            and reader.accept(";")
        ):
            return prompt.text
        reader.position = start
        return '""'

    def _input(self, token: Token) -> str:
        prompt, variables = self._prompt(), self._variables()
        sources = {True: Code("next_field", "s"), False: Code("next_field field_number drop", "n")}
        kinds = "".join("$" if variable.kind == "s" else "#" for variable in variables)
        assignments = (v.assign(token, sources[v.kind == "s"]) for v in variables)
        return "  ".join([f'{prompt} "{kinds}" input', *assignments])

    def _linput(self, token: Token) -> str:
        prompt, variable = self._prompt(), self._expressions.variable()
        return variable.assign(token, Code(f"{prompt} input_line", "s"))


_SPECIAL: dict[str, Callable[[Line, Token], str]] = {
    "IF": Line._if,
    "GOTO": Line._goto,
    "GOSUB": Line._gosub,
    "RETURN": lambda line, token: "leave_gosub ret",
    "ON": Line._on,
    "FOR": Line._for,
    "NEXT": Line._next,
    "DIM": Line._dim,
    "READ": Line._read,
    "SWAP": Line._swap,
    "SORT": Line._sort,
    "RSORT": Line._sort,
    "PRINT": Line._print,
    "?": Line._print,
    "INPUT": Line._input,
    "LINPUT": Line._linput,
}
