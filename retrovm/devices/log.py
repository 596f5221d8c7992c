"""Lines of text for whoever is debugging the program. Nothing comes back, so no tape keeps them.

The handheld has no such part.
"""

from retrovm.devices.base import Device, Layout, clamp, on_host, service

LINE_LENGTH = 200

LAYOUT = Layout(0xB00)
LINES_LOGGED = LAYOUT.register("lines_logged", "How many lines have been printed")
LENGTH = LAYOUT.register("log_length", "The length of the line that is being put together")
LINE = LAYOUT.area("log_buffer", LINE_LENGTH, "That line; whatever does not fit is left out")


class Log(Device):
    """Printing to the terminal"""

    layout = LAYOUT
    is_translated = True

    @service(
        "address length --",
        arguments={"address": "the address of the string", "length": "its characters, 0 or more"},
    )
    def log_text(self, address: int, length: int) -> None:
        """Add a string to the line."""
        self.memory.check(address, length)
        for index in range(min(length, LINE_LENGTH)):
            self._add(self.memory.get_byte(address + index))

    @service("n --", arguments={"n": "any cell"})
    def log_number(self, n: int) -> None:
        """Add a number to the line, in decimal."""
        if n < 0:
            self._add(ord("-"))
        place = 1
        while place * 10 <= abs(n):
            place *= 10
        while place > 0:
            self._add(ord("0") + abs(n) // place % 10)
            place //= 10

    @service("--", cycles=200)
    def log_line(self) -> None:
        """Print the line on the terminal, or in the browser's console, and begin a new one."""
        self._print_line(LINE, self._length())
        self.memory.set(LINES_LOGGED, self.memory.get(LINES_LOGGED) + 1)
        self.memory.set(LENGTH, 0)

    def _length(self) -> int:
        return clamp(self.memory.get(LENGTH), 0, LINE_LENGTH)

    def _add(self, code: int) -> None:
        length = self._length()
        if length < LINE_LENGTH:
            self.memory.set_byte(LINE + length, code)
            self.memory.set(LENGTH, length + 1)

    @on_host
    def _print_line(self, address: int, length: int) -> None:
        """Every code is a visible character, so a line cannot control a terminal."""
        self.link.log(self.text(address, length))
