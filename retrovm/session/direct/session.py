"""Direct mode: a session whose machine runs one ROM after another.

They are the prompt's, which reads a line; that line's own; and the program's, after RUN, CONT or
GOTO. A state or a recording holds one ROM, so there are none here.
"""

from collections.abc import Callable
from enum import Enum, auto

from retrovm import charset
from retrovm.basic import compiler
from retrovm.basic.sources import Listing
from retrovm.basic.unit import Typed
from retrovm.errors import RetroError, suggestion
from retrovm.host import basic_builds
from retrovm.host.catalogue import Catalogue
from retrovm.host.program import Program
from retrovm.input import BUTTON_BITS, PRESSED
from retrovm.machine import NEVER, Machine
from retrovm.replay.state import Snapshot, Status
from retrovm.rom import Rom
from retrovm.session.direct import commands, file_list, prompt, stopping
from retrovm.session.direct.key_feeder import KeyFeeder
from retrovm.session.direct.listing import ProgramInMemory
from retrovm.session.direct.prompt_style import PromptStyle
from retrovm.session.direct.stopping import BasicError, Paused
from retrovm.session.direct.transfer import BasicLayout, SharedVariables, transfer_machine
from retrovm.session.history import History
from retrovm.session.pacing import SLICE_FRAMES
from retrovm.session.session import BaseSession, Session, Settings, boot


class Running(Enum):
    PROMPT = auto()
    LINE = auto()
    PROGRAM = auto()


class DirectSession(BaseSession):
    def __init__(
        self, in_memory: ProgramInMemory, settings: Settings, waits_for_editor: bool = False
    ) -> None:
        """Of the settings, only those of a plain run from power-on may be given."""
        location = in_memory.location
        super().__init__(Program(location.path, prompt.rom(), location))
        self.in_memory, self.settings = in_memory, settings
        self.waits_for_editor = waits_for_editor
        self._earlier_lines: list[bytes] = []
        self._listings: list[Listing] = []  # `_built` was compiled from these.
        self._built: Rom | None = None
        self._keeps_history = False
        self._pages: list[list[str]] = []  # FILES has yet to show these.
        self.announcement = ""  # The window shows this, since a program has taken the screen.
        self._origin: Session | None = None  # This ordinary run was taken over.
        self._safe_places: frozenset[int] = frozenset()  # There are some only during a break.
        self.reset()

    @classmethod
    def after(cls, session: Session, menu: Catalogue | None = None) -> "DirectSession":
        """Take over an ordinary run of BASIC, with its attachments. If it runs, it breaks."""
        settings, machine = session.settings, session.machine
        if not machine.rom.map.is_basic:
            raise RetroError("The prompt is only for a BASIC program")
        program = session.program
        if settings.substitute or not program.listings:
            raise RetroError(
                "The prompt needs the program's listing, and not a ROM or a state of it"
            )
        session.drop_future()
        plain = Settings(
            machine.seed, clock=settings.clock, engine=settings.engine, warn=settings.warn
        )
        in_memory = ProgramInMemory(program.location, settings.warn, program.listings[0], menu)
        direct = cls(in_memory, plain)
        direct._origin, direct._listings = session, list(program.listings)
        direct.first_frame, direct.last_frame = session.first_frame, session.last_frame
        direct._attachments = list(session._attachments)
        direct._keeps_history = session.history is not None
        direct._built = machine.rom
        direct._follow(machine, Running.PROGRAM)
        if machine.ending:
            direct._leave_stopped_machine()
        else:
            direct.interrupt()
        return direct

    @property
    def title(self) -> str:
        return self.in_memory.listing.name

    @property
    def ordinary_run(self) -> Session | None:
        return self._origin

    @property
    def is_at_prompt(self) -> bool:
        return self.running is Running.PROMPT

    @property
    def is_in_program(self) -> bool:
        return self.running is Running.PROGRAM

    @property
    def is_idle(self) -> bool:
        """Whether the prompt is showing and waits, with no planned input left."""
        has_begun = self.machine.frames > self._prompt_frame
        return self.is_at_prompt and has_begun and self._key_feeder.is_done(self.machine)

    def interrupt(self) -> None:
        """Do as Select does: break as soon as nothing is half done."""
        if not self.is_at_prompt and not self._safe_places:
            self._safe_places = stopping.safe_places(self.machine)

    def advance(self, frames: int = SLICE_FRAMES) -> Status | None:
        """Run a frame at most, since Select may come in any. Only a limit of frames ends it."""
        machine = self.machine
        if machine.frames >= self.last_frame:
            return "frames"
        if self._keeps_history and self.running is Running.PROGRAM:
            super().keep_history()
        self._key_feeder.feed(machine)
        status: Status = "until"
        if machine.cpu.pc not in self._safe_places:
            stops = self._safe_places.union(self._actions)
            status = self._run(min(frames, 1), until=stops, cycles=NEVER)
        if self._take_press("select"):
            self.interrupt()
        if status == "fault" and self.has_hit_break:
            return None  # The fault can be looked into, and the next call goes to the prompt.
        if machine.ending or machine.cpu.pc in self._safe_places:
            self._leave_stopped_machine()
        elif status == "until":
            self.take_stop()
        return None

    @property
    def stops(self) -> frozenset[int]:
        return frozenset(self._actions)

    def take_stop(self) -> Status | None:
        self._act(self._actions[self.machine.cpu.pc])
        return None

    def reset(self) -> None:
        """Switch off and on. The program stays in memory."""
        self._restart_on(boot(prompt.rom(), self.settings, self.in_memory.host), self.settings)
        self._variables, self._key_feeder = SharedVariables(), KeyFeeder()
        self._style = PromptStyle()
        self._paused: Paused | None = None
        self._last_error = Typed()
        self._line_to_edit = 0  # The program's last error or break was here.
        self._follow(self.machine, Running.PROMPT)
        self._offer_prompt(["READY"])

    def keep_history(self) -> History:
        self._keeps_history = True
        return super().keep_history()

    def rewind(self, frames: int) -> None:
        """Only a running program goes back, and only as far as its RUN or CONT."""
        if self.running is Running.PROGRAM:
            self.keep_history().rewind(frames)

    # From one ROM to the next

    def _switch(self, rom: Rom, running: Running, paused: Snapshot | None = None) -> None:
        old, engine = self.machine, self.settings.engine
        self._variables.take_from(old.memory, self._layout)
        if running is Running.PROMPT:
            engine = "python"  # It does too little to gain from the native engine.
        elif running is Running.LINE and engine == "native":
            engine = "auto"
        new = Machine(rom, host=self.in_memory.host, engine=engine)
        if new.native and running is Running.LINE:
            new.native.is_brief = True
        if not paused:
            new.cpu.pc += 1  # Each ROM begins with a call of `power_on`, which is long past.
        transfer_machine(old, new, paused)
        self._follow(new, running)
        self._variables.give_to(new.memory, self._layout)
        for attachment in self._attachments:
            attachment(new)
        self.history = None

    def _follow(self, machine: Machine, running: Running) -> None:
        self.machine, self.running, self._layout = machine, running, BasicLayout(machine.rom)
        self._safe_places = frozenset()
        self._forget_breaks()
        actions = {
            "clear": self._clear,
            "command_run": self._run_program,
            "command_cont": self._continue,
            "command_goto": self._go_to,
            "command_exec": self._execute,
            "command_load": self._load,
            "command_append": self._append,
            "command_files": self._list_files,
            "command_page": self._show_page,
            "command_new": self._new,
            "command_list": self._list,
            "command_edit": self._edit,
        }
        labels = self._layout.runtime
        self._actions = {labels[name]: action for name, action in actions.items() if name in labels}

    def _leave_stopped_machine(self) -> None:
        machine = self.machine
        if self.running is Running.PROMPT:
            self._run_typed_line()
        elif self.running is Running.PROGRAM:
            self._leave_program()
        elif machine.ending == "fault":
            self._fail(stopping.fault_of(machine))
        elif machine.ending and not stopping.is_at_stop(machine):
            self._return_to_prompt([])
        else:
            self._return_to_prompt(["BREAK"])

    def _leave_program(self) -> None:
        machine = self.machine
        line = stopping.line_number(machine)
        is_break = not machine.ending or stopping.is_at_stop(machine)
        self._paused = Paused(machine, self._layout) if is_break else None
        if is_break or machine.ending == "fault":
            other = stopping.other_program(machine)
            self._line_to_edit = 0 if other else line
            if other:
                self.in_memory.add_notice(
                    f"Stopped in {other}, which EXEC ran; LIST and EDIT still show {self.title}"
                )
        if machine.ending == "fault":
            self._fail(stopping.fault_of(machine), line)
        else:
            self._return_to_prompt([f"BREAK in {line}"] if is_break else [])

    def _fail(self, error: BasicError, line: int = 0) -> None:
        self._last_error = Typed(stopping.error_number(error.cause), line)
        headline = f"{error.cause} ({line})" if line else error.cause
        self._return_to_prompt([headline, *prompt.wrapped(error.detail)])

    def _return_to_prompt(self, message: list[str], closing: tuple[str, ...] = ("OK",)) -> None:
        self._switch(prompt.rom(), Running.PROMPT)
        self._offer_prompt([*message, *closing])

    def _offer_prompt(self, message: list[str]) -> None:
        memory = self.machine.memory
        self._prompt_frame = self.machine.frames
        if self.machine.cycles:
            self._style.show_text(memory)
        notices = prompt.wrapped("\n".join(self.in_memory.take_notices()))
        prompt.reply(memory, self._layout, [*notices, *message])
        prompt.offer_earlier_lines(memory, self._layout, self._earlier_lines)

    def _run_typed_line(self) -> None:
        codes = prompt.typed_line(self.machine.memory, self._layout)
        self._take_press("a")  # It has entered the line, and is not meant for what that runs.
        if not codes.strip():
            self._return_to_prompt([], closing=())
            return
        if self._earlier_lines[-1:] != [codes]:
            self._earlier_lines.append(codes)
        if self.machine.memory.get(self._layout.runtime["is_overfull"]):
            detail = f"a line holds {len(codes)} characters, so it was not run; Up brings it back"
            self._fail(BasicError("String too long", detail))
            return
        self.in_memory.look_again()
        typed = commands.as_listing(charset.decode(codes), self.in_memory)
        assembly, _ = compiler.translate([typed], self._last_error)
        self._switch(compiler.link(assembly, typed.file), Running.LINE)

    def _take_press(self, button: str) -> bool:
        memory = self.machine.memory
        pressed = memory.get(PRESSED)
        memory.set(PRESSED, pressed & ~BUTTON_BITS[button])
        return bool(pressed & BUTTON_BITS[button])

    # The routines at which the machine stops for the host. basic/library/commands.asm has most.

    def _act(self, action: Callable[[], None]) -> None:
        try:
            action()
        except BasicError as error:
            self._fail(error)
        except RetroError as error:
            self.settings.warn(f"retrovm: {error}")
            self._fail(stopping.from_host(RetroError(self.in_memory.library.shortened(str(error)))))

    def _argument(self) -> str:
        address, length = self.machine.stack[-2:]
        return charset.decode(self.machine.memory.read(address, length))

    def _reply(self, lines: list[str]) -> None:
        prompt.reply(self.machine.memory, self._layout, lines)

    def _clear(self) -> None:
        """The ROM clears only the variables that it names."""
        self._variables.clear()
        if self.running is Running.LINE:
            self._paused = None  # A waiting INPUT may hold the address of an array's element.

    def _compiled(self) -> Rom:
        self.in_memory.take_up_edit()
        listings = self.in_memory.listings()
        if self._built is None or _texts(listings) != _texts(self._listings):
            self._paused = None
            self._built = basic_builds.rom(listings, self.settings.warn, strict=False)
            self._listings = listings
        return self._built

    def _enter_program(self, rom: Rom, paused: Snapshot | None = None) -> None:
        self._style.put_back(self.machine.memory)
        self._switch(rom, Running.PROGRAM, paused)

    def _run_program(self) -> None:
        self.in_memory.take_up_edit()
        if any(line.strip() for line in self.in_memory.listing.lines):
            self._enter_program(self._compiled())
        else:
            self._reply(["There is no program to run"])

    def _continue(self) -> None:
        if not (self._paused and self._built):
            raise BasicError("Can't continue")
        self.in_memory.take_up_edit()
        if _texts(self.in_memory.listings()) != _texts(self._listings):
            raise BasicError("Can't continue", "the program has been edited; RUN starts it again")
        self._enter_program(self._built, self._paused.state)
        self._paused.put_text_back(self.machine.memory)

    def _go_to(self) -> None:
        """In a program that is paused and not edited since, or else in one that starts afresh."""
        label = self._argument().upper()
        missing = BasicError("Undefined label", f"there is no {label}")
        self.in_memory.take_up_edit()
        if not self.in_memory.listing.lines:
            raise missing
        rom = self._compiled()
        address = BasicLayout(rom).runtime.get(label)
        if address is None or not label.startswith("@"):
            raise missing
        if self._paused:
            self._enter_program(rom, self._paused.at_label(address))
            return
        self._enter_program(rom)
        machine, statements = self.machine, stopping.safe_places(self.machine)
        while not machine.ending and machine.cpu.pc not in statements:
            machine.step()  # The program's first instructions set up its DATA and its labels.
        machine.recover()
        machine.cpu.pc = address

    def _execute(self) -> None:
        if self._change_program(self.in_memory.load):
            self.announcement = self.in_memory.tell_of_copies()
            self._run_program()

    def _load(self) -> None:
        is_program = commands.names_a_program(self._argument())
        self.machine.memory.set(self._layout.runtime["is_done"], is_program)
        self.in_memory.host.is_load_typed = not is_program
        if is_program and self._change_program(self.in_memory.load):
            self.in_memory.tell_of_copies()
            self.in_memory.install_package(self.machine.memory)

    def _append(self) -> None:
        self._change_program(self.in_memory.append)

    def _change_program(self, change: Callable[[str], bool]) -> bool:
        name = self._argument()
        is_found = change(name)
        self.machine.memory.set(self._layout.runtime["file_result"], is_found)
        if is_found:
            self._paused, self.machine.host = None, self.in_memory.host
            self._line_to_edit = 0
        else:
            known = sorted(self.in_memory.library.names(self.in_memory.location) - {name.upper()})
            hint = suggestion(name.upper(), known)
            self._reply(prompt.wrapped(f"There is no program {name}{hint}"))
        return is_found

    def _list_files(self) -> None:
        self._pages = file_list.pages(self.in_memory.file_names(), self._argument())

    def _show_page(self) -> None:
        self._reply(self._pages.pop(0))
        self.machine.memory.set(self._layout.runtime["has_more"], bool(self._pages))

    def _new(self) -> None:
        self.in_memory.new()
        self._line_to_edit = 0
        self._paused, self.machine.host = None, self.in_memory.host

    def _list(self) -> None:
        self._reply(commands.listed(self.in_memory, self._argument()))

    def _edit(self) -> None:
        self.in_memory.take_up_edit()
        asked, count = self.machine.stack[-1], len(self.in_memory.listing.lines)
        if not 0 <= asked <= count:
            raise BasicError("Out of range", f"the program has no line {asked}")
        line = asked or min(self._line_to_edit, count)
        path = self.in_memory.edit(line)
        self.settings.warn(f"retrovm: editing {path}")
        # The line is always said, since the editor may be open already or take no line.
        place = f"{path.name}, line {line}" if line else path.name
        self._reply(prompt.wrapped(f"Editing {place}; save it, and RUN"))
        if self.waits_for_editor:
            self.in_memory.wait_for_editor()


def _texts(listings: list[Listing]) -> list[Listing]:
    return [listing._replace(notes=()) for listing in listings]
