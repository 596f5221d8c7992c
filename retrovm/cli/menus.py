"""The menus that led to the program that is open."""

from retrovm.cli.options import RunOptions
from retrovm.host.catalogue import Catalogue, Entry
from retrovm.host.program import Program
from retrovm.session.menu import Menu, is_searching
from retrovm.session.session import Session, Settings


class Menus:
    def __init__(self, options: RunOptions) -> None:
        self._options = options
        self.trail: list[Menu] = []  # The last is the nearest.

    @property
    def catalogue(self) -> Catalogue | None:
        """The programs of all those menus. The first lists a later one only as a folder."""
        if not self.trail:
            return None
        inner = {menu.catalogue.path for menu in self.trail[1:]}
        entries = [e for menu in self.trail for e in menu.catalogue.entries if e.path not in inner]
        return self.trail[0].catalogue._replace(entries=entries)

    def is_showing(self, session: Session) -> bool:
        return bool(self.trail) and session.program.rom is self.trail[-1].rom

    def take_choice(self, session: Session) -> Entry | None:
        return self.trail[-1].take_choice(session.machine) if self.trail else None

    def can_go_back(self, session: Session) -> bool:
        return len(self.trail) > 1 if self._shows_whole_list(session) else bool(self.trail)

    def go_back(self, session: Session) -> bool:
        """Leave a program or a search for the menu, or a menu for the one before, if any."""
        if not self.can_go_back(session):
            return False
        if self._shows_whole_list(session):
            self.trail.pop()
        session.open(*self.run_of(self.trail[-1]))
        return True

    def _shows_whole_list(self, session: Session) -> bool:
        return self.is_showing(session) and not is_searching(session.machine)

    def run_of(self, menu: Menu) -> tuple[Program, Settings]:
        frames, engine = self._options.frames or 0, self._options.engine
        settings = Settings(0, {"cursor": menu.cursor}, frames=frames, engine=engine)
        return Program.of_rom(menu.rom, menu.path), settings
