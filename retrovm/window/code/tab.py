"""The Code view as a tab of the viewers: which moment it shows, and where its parts lie."""

from collections.abc import Callable
from typing import NamedTuple

from PIL import Image

from retrovm.debugger.code_view import CodeView, code_view
from retrovm.debugger.debugger import Debugger
from retrovm.devices.screens import HEIGHT
from retrovm.symbols import SourceMap
from retrovm.window.code.buttons import ROW_HEIGHT, ROW_WIDTH, button_at, draw_buttons
from retrovm.window.code.calls import CallsPane, VariablesPane, changed_variables
from retrovm.window.code.control import NO_PROGRAM, CodeControl
from retrovm.window.code.source import SourcePane
from retrovm.window.code.stack import draw_stack, kept_cells
from retrovm.window.code.style import pane, write, write_close, write_right
from retrovm.window.hotkeys import CODE_HOTKEYS
from retrovm.window.layout import Rect
from retrovm.window.lettering import GLYPH, shorten
from retrovm.window.theme import LIT
from retrovm.window.viewers.view import CORAL, DIM, FAINT, PAPER

REFRESH_SECONDS = 0.25  # While the game plays, the figures change only this often.
SLIDE_SECONDS = 0.2  # A cell takes this long to arrive or to leave.
GAP = 6
STATUS_HEIGHT = 22
STACK_WIDTH = 192
WIDE, LOW = 1000, 420  # In a panel that is both, the lists stand beside the source.
HINT = "Click a line for a breakpoint, or a pixel to see what drew it"

Point = tuple[int, int]


class CodeLayout(NamedTuple):
    buttons: Rect
    status: Rect
    source: Rect
    stack: Rect
    calls: Rect
    variables: Rect

    @classmethod
    def of(cls, width: int, height: int, has_stack: bool = True) -> "CodeLayout":
        buttons = Rect(GAP, GAP, ROW_WIDTH, ROW_HEIGHT)
        top, right, bottom = 2 * GAP + ROW_HEIGHT, width - GAP, height - GAP
        if width >= WIDE and height < LOW:
            status = Rect(ROW_WIDTH + 3 * GAP, GAP + 2, right - ROW_WIDTH - 3 * GAP, STATUS_HEIGHT)
            lists = Rect(right - 540, top, 540, bottom - top)
            source = Rect(GAP, top, lists.x - 2 * GAP, lists.height)
        else:
            status = Rect(GAP, top, right - GAP, STATUS_HEIGHT)
            top += STATUS_HEIGHT + 2
            lists_height = (bottom - top) * 2 // 5
            lists = Rect(GAP, bottom - lists_height, right - GAP, lists_height)
            source = Rect(GAP, top, lists.width, lists.y - GAP - top)
        stack = lists._replace(width=STACK_WIDTH if has_stack else 0)
        taken = STACK_WIDTH + GAP if has_stack else 0
        rest = lists.width - taken - GAP
        calls = lists._replace(x=lists.x + taken, width=rest * 2 // 5)
        variables = lists._replace(x=calls.x + calls.width + GAP, width=rest - calls.width)
        return cls(buttons, status, source, stack, calls, variables)


class CodeTab:
    def __init__(self, control: CodeControl, key_label: Callable[[str], str]) -> None:
        self.view: CodeView | None = None
        self.before: CodeView | None = None  # This is the view that the last step began from.
        self.selected_call = 0
        self.source = SourcePane(SourceMap())
        self.layout = CodeLayout.of(ROW_WIDTH, ROW_WIDTH)
        self._control, self._key_label = control, key_label
        self._calls, self._variables = CallsPane(), VariablesPane()
        self._debugger: Debugger | None = None
        self._looked_at: tuple[object, ...] = ()
        self._next_look = self._stepped_at = 0.0
        self._drawn: tuple[object, ...] = ()

    @property
    def is_shown(self) -> bool:
        return self._control.is_shown

    @is_shown.setter
    def is_shown(self, is_shown: bool) -> None:
        self._control.is_shown = is_shown

    def has_changed(self) -> bool:
        self._look()
        return self._drawn != self._appearance()

    def draw(self, size: tuple[int, int], pointer: Point | None) -> Image.Image:
        self._look()
        self._drawn = self._appearance()
        control, view = self._control, self.view
        image = Image.new("RGB", size, PAPER)
        is_basic = not self._debugger or self._debugger.machine.rom.map.is_basic
        layout = self.layout = CodeLayout.of(*size, has_stack=not is_basic)
        pointed = self._button_at(*pointer) if pointer else None
        is_paused = control.playback.paused
        draw_buttons(image, layout.buttons, self._key_label, is_paused, control.slow_speed, pointed)
        self._draw_status(image, layout.status, pointed)
        if not view:
            pane(image, layout.source, "Source")
            pane(image, layout.calls, "Calls")
            pane(image, layout.variables, "Variables")
        elif control.has_program and not control.is_playing:
            self._draw_moment(image, view, pointer)
        else:
            self._draw_calmly(image, view, pointer)
        return image

    def _draw_moment(self, image: Image.Image, view: CodeView, pointer: Point | None) -> None:
        layout, selected, before = self.layout, self.selected_call, self.before or view
        self.source.draw(image, layout.source, view.calls[selected], view.breakpoints, pointer)
        if layout.stack.width:
            kept, progress = kept_cells(before, view), self._progress()
            draw_stack(image, layout.stack, view.stack, before.stack, kept, selected, progress)
        self._calls.draw(image, layout.calls, view.calls, selected)
        own, changed = view.calls[selected].variables, changed_variables(before, view, selected)
        self._variables.draw(image, layout.variables, own, view.variables, changed)

    def _draw_calmly(self, image: Image.Image, view: CodeView, pointer: Point | None) -> None:
        """At full speed the word, the stack and the calls would only flicker."""
        layout = self.layout
        self.source.draw(image, layout.source, None, view.breakpoints, pointer)
        self._variables.draw(image, layout.variables, (), view.variables, changed=())
        for box, heading in ((layout.stack, "Stack"), (layout.calls, "Calls")):
            if box.width:
                body = pane(image, box, heading)
                if self._control.is_playing:
                    write_close(image, body.moved(4, 2), "Pause to see", FAINT)

    def click(self, x: int, y: int) -> None:
        if name := self._button_at(x, y):
            self._control.press(name)
        elif self.layout.source.holds(x, y):
            if line := self.source.click(y):
                self._control.toggle_breakpoint(self.source.source, line)
        elif self.layout.calls.holds(x, y) and self.view and not self._control.is_playing:
            index = self._calls.row_at(y)
            if 0 <= index < len(self.view.calls):
                self.selected_call, self._variables.first_row = index, 0
                self.source.follow(self.view.calls[index].word)
        self._drawn, self._next_look = (), 0

    def scroll(self, x: int, y: int, rows: int) -> None:
        """Positive rows go down the text."""
        if self.layout.source.holds(x, y):
            self.source.scroll(rows)
        elif self.layout.calls.holds(x, y):
            self._calls.scroll(rows)
        elif self.layout.variables.holds(x, y):
            self._variables.scroll(rows)
        self._drawn = ()

    def click_screen(self, x: int, y: int) -> bool:
        """The touch screen stays a touch screen unless the machine stands still."""
        playback = self._control.playback
        takes_touches = not playback.is_stopped or playback.runner.debugger_runs_frames
        if not self.is_shown or (y >= HEIGHT and takes_touches):
            return False
        self._control.find_drawer(x, y)
        return True

    def _button_at(self, x: int, y: int) -> str | None:
        return button_at(x - self.layout.buttons.x, y - self.layout.buttons.y)

    # The moment that is shown

    def _look(self) -> None:
        """Take a new view whenever the machine has come to rest, and otherwise now and then."""
        control, now = self._control, self._control.clock()
        control.follow_session()
        debugger = control.debugger
        if not debugger or control.is_busy:
            return
        machine = debugger.machine
        at_rest = None if control.is_playing else (machine.cycles, machine.frames, machine.ending)
        if (debugger, at_rest) == self._looked_at and now < self._next_look:
            return
        has_moved = (debugger, at_rest) != self._looked_at
        self._looked_at, self._next_look = (debugger, at_rest), now + REFRESH_SECONDS
        self.view, self.before = code_view(debugger), control.before
        is_new_program = not self._debugger or self._debugger.machine.rom is not machine.rom
        self._debugger = debugger
        if is_new_program:
            self.source = SourcePane(machine.rom.map)
        if has_moved:
            self._stepped_at = now
            self.selected_call = self._calls.first_row = 0
            if at_rest or is_new_program:
                self.source.follow(self.view.calls[0].word)
        self.selected_call = min(self.selected_call, len(self.view.calls) - 1)

    def _progress(self) -> float:
        before, view = self.before, self.view
        if not (before and view) or kept_cells(before, view) == len(before.stack) == len(
            view.stack
        ):
            return 1
        speed = self._control.slow_speed
        seconds = min(SLIDE_SECONDS, 0.5 / speed) if speed else SLIDE_SECONDS
        return min(1, (self._control.clock() - self._stepped_at) / seconds)

    def _appearance(self) -> tuple[object, ...]:
        """Unless a click or the pointer changes it, the picture follows from these."""
        control = self._control
        modes = control.playback.paused, control.is_playing, control.slow_speed
        return self.view, self.before, self._progress(), self._message(), modes

    # The two lines of status

    def _message(self) -> tuple[str, str]:
        control, view = self._control, self.view
        if not control.has_program:
            return NO_PROGRAM, DIM
        if control.is_busy and control.clock() > self._next_look + REFRESH_SECONDS:
            return f"On the way; {self._key_label('pause') or 'Pause'} stops", LIT
        if control.message:
            return control.message, CORAL if control.is_error else LIT
        if view and view.ending:
            return (view.error, CORAL) if view.error else ("The program has ended", LIT)
        return HINT, DIM

    def _draw_status(self, image: Image.Image, box: Rect, pointed: str | None) -> None:
        view, columns = self.view, box.width // GLYPH
        message, colour = self._message()
        if message == HINT and pointed in CODE_HOTKEYS:
            message, colour = CODE_HOTKEYS[pointed].help, DIM
        write_close(image, box._replace(height=GLYPH), message, colour)
        if not view:
            return
        time = f"Frame {view.frames}  cycle {view.cycles:,}"
        if self.before:
            time += f" ({view.cycles - self.before.cycles:+,})"
        write(image, box.x, box.y + 12, time[:columns], DIM)
        if not self._control.is_playing and (room := columns - len(time) - 2) > 4:
            call = view.calls[self.selected_call]
            detail = f"{call.routine} {call.picture}" if call.picture else ""
            if not self.source.has_text:
                detail = view.instruction
            write_right(image, box.x + box.width, box.y + 12, shorten(detail, room), DIM)
