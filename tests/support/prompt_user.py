"""Someone who types at BASIC's prompt, without a window."""

from retrovm.host.location import OpenOptions
from retrovm.session.direct.listing import ProgramInMemory, untitled_in
from retrovm.session.direct.session import DirectSession
from retrovm.session.session import Settings


class User:
    def __init__(self, folder, program=None, engine="python"):
        self.options = OpenOptions(saves=folder / "saves")
        self.in_memory = ProgramInMemory(untitled_in(folder, self.options), lambda _: None)
        if program:
            (folder / "game.bas").write_text(program)
            assert self.in_memory.load("game.bas")
        self.settings = Settings(seed=1, engine=engine)
        self.direct = DirectSession(self.in_memory, self.settings)

    def wait(self, frames=3):
        last = self.direct.machine.frames + frames
        while self.direct.machine.frames < last:
            assert self.direct.advance() is None
        return [row.rstrip() for row in self.direct.machine.text().rstrip().split("\n")]

    def type(self, *lines, frames=3):
        """Gives the rows that follow the last line."""
        self.direct.machine.type("".join(line + "\n" for line in lines))
        rows = self.wait(frames)
        echoes = [index for index, row in enumerate(rows) if row == lines[-1]]
        return rows[echoes[-1] + 1 :] if echoes else rows

    def press(self, button):
        self.direct.machine.press(button)
        return self.wait()
