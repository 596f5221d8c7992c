"""Files, by Petit Computer's names: a resource, a colon and up to eight characters.

Where it differs from the handheld:
- No dialog asks before a file is loaded or saved.
- The host decides which files a program sees. There, all programs share one store.
- Files cannot be sent to another console.
- A load can also name one sub-palette, as COL1.3 does, or MAP, which is a whole Tiled map.
"""

from collections.abc import Callable
from typing import NamedTuple

from retrovm.devices import backgrounds, base, resources, screens
from retrovm.devices.base import (
    CAPITALS,
    ILLEGAL,
    Device,
    Layout,
    must_be,
    on_host,
    service,
    within,
)
from retrovm.devices.host import Host, ProgramSave
from retrovm.devices.resources import NOWHERE, Resource
from retrovm.errors import Fault
from retrovm.isa import CELL_MAX

MAX_TEXT = 256
MAX_NAME = 8
MAX_MASK_DIGITS = 12
ENTRY_BYTES = 12
NAME_CHARACTERS = b"ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"
NO_FILE = -1
NAME_RULE = f"1 to {MAX_NAME} letters, digits or underscores"
RESOURCE_RULE = f"one of MEM, PRG, {resources.RESOURCES_IN_WORDS}, or MAP for a load"
FILE = {
    "name": f"the address of a resource, a colon, and {NAME_RULE}",
    "length": "the characters of that text",
}

LAYOUT = Layout(0x900)
MEM_LENGTH = LAYOUT.register("mem_length", "The length of the text that MEM files hold")
MEM_TEXT = LAYOUT.area("mem_text", MAX_TEXT, "That text")
MEM = Resource("MEM", "MEM", MEM_TEXT, MAX_TEXT)
PROGRAM = Resource("PRG", "PRG", 0, 0)
MEM_WORD, PROGRAM_WORD = resources.word_of("MEM"), resources.word_of("PRG")
MAP_WORD, PALETTE_WORD = resources.word_of("MAP"), resources.word_of("COL")
SUB_PALETTE_BYTES = 32
SUB_PALETTE_RULE = "COL0, COL1 or COL2, a dot, and a number from 0 to 15"

# A MAP file has the cells of both layers, a palette, a byte for each of the palette's entries
# that says whether the map uses it, and then its tiles from number 0 on.
MAP_PALETTE_AT = 2 * backgrounds.MAP_BYTES
MAP_USED_AT = MAP_PALETTE_AT + screens.PALETTE_BYTES
MAP_TILES_AT = MAP_USED_AT + 256
MAP_MOST_BYTES = MAP_TILES_AT + 4 * screens.BANK_BYTES
FIRST_MAP_BANKS = (screens.bank_address("BGU0U"), screens.bank_address("BGU0L"))

# The services know a resource by its address, and the host by its name.
BY_ADDRESS = {item.address: item for item in (PROGRAM, MEM, *resources.RESOURCES.values())}


class ParsedName(NamedTuple):
    resource: int  # its address
    name: int  # the address of its own name, after the colon
    length: int


class Storage(Device):
    """Files"""

    layout = LAYOUT
    is_translated = True

    @service("name length -- flag", cycles=1000, arguments=FILE)
    def load_file(self, name: int, length: int) -> int:
        """Load a file such as "MEM:SCORES", "COL1.3:BAT" or "MAP:CAVE", if there is one."""
        start = self._start_of_own_name(name, length)
        prefix_length = max(start - 1, 0)
        if resources.word_at(self.memory, name, prefix_length) == MAP_WORD:
            return self._load_map(name + start, length - start)
        if resources.word_at(self.memory, name, min(prefix_length, 3)) == PALETTE_WORD:
            for dot in range(prefix_length):
                if self.memory.get_byte(name + dot) == ord("."):
                    address = self._sub_palette(name, dot, prefix_length)
                    self._check_own_name(name + start, length - start)
                    return self._read_sub_palette(address, name + start, length - start)
        file = self._parse(name, length)
        loaded = self._read_file(*file)
        if file.resource == MEM_TEXT and loaded != NO_FILE:
            self.memory.set(MEM_LENGTH, loaded)
        return int(loaded != NO_FILE)

    @service("name length -- flag", cycles=1000, arguments=FILE)
    def save_file(self, name: int, length: int) -> int:
        """Save one in the program's own folder. Gives 0 if that fails, or without a resource."""
        file = self._parse(name, length)
        if file.resource == PROGRAM.address:
            return self._refuse_program(file.name, file.length)
        return self._save_resource(file)

    @service("name length -- flag", cycles=1000, arguments=FILE)
    def delete_file(self, name: int, length: int) -> int:
        """Delete one that was saved."""
        return self._delete_file(*self._parse(name, length))

    @service(
        "name length new length -- flag",
        cycles=1000,
        arguments=FILE | {"new": f"the address of {NAME_RULE}"},
    )
    def rename_file(self, name: int, length: int, new: int, new_length: int) -> int:
        """Give one a new name, which has no resource before it and must be free."""
        file = self._parse(name, length)
        start = self._start_of_own_name(new, new_length)
        self._check_own_name(new + start, new_length - start)
        return self._rename_file(*file, new + start, new_length - start)

    @service(
        "buffer size -- length",
        cycles=1000,
        arguments={"buffer": "the address of room for the names", "size": "its bytes, 0 or more"},
    )
    def list_files(self, buffer: int, size: int) -> int:
        """As many names as fit, each padded to 12 characters."""
        self.memory.check(buffer, size)
        return self._list_files(buffer, size - size % ENTRY_BYTES)

    @service(
        "name length mask length program length -- flag",
        cycles=1000,
        arguments=FILE
        | {
            "mask": "the address of the hexadecimal digits that choose a program's package",
            "program": "the address of the running program's name",
        },
    )
    def save_any(
        self, name: int, length: int, mask: int, mask_length: int, program: int, program_length: int
    ) -> int:
        """Like `save_file`, but a name without a resource saves the running BASIC program."""
        file = self._parse(name, length)
        if file.resource != PROGRAM.address:
            return self._save_resource(file)
        self.memory.check(mask, within(mask_length, 0, MAX_MASK_DIGITS, name="the mask's length"))
        for index in range(mask_length):
            self.hex_digit(mask, index)
        return self._write_program(
            file.name, file.length, mask, mask_length, program, program_length
        )

    def _load_map(self, name: int, length: int) -> int:
        self._check_own_name(name, length)
        screen = self.memory.get(backgrounds.SCREEN) & 1
        cells = backgrounds.map_address(screen, 0)
        palette = screens.palette_address(screen, screens.BG_PALETTE)
        return self._read_map(cells, palette, FIRST_MAP_BANKS[screen], name, length)

    def _save_resource(self, file: ParsedName) -> int:
        if file.resource == MEM_TEXT:
            return self._write_file(
                *file, within(self.memory.get(MEM_LENGTH), 0, MAX_TEXT, name="mem_length")
            )
        return self._write_file(*file, CELL_MAX)

    # Names

    def _parse(self, name: int, length: int) -> ParsedName:
        start = self._start_of_own_name(name, length)
        resource = self._resource(name, max(start - 1, 0))
        self._check_own_name(name + start, length - start)
        return ParsedName(resource, name + start, length - start)

    def _start_of_own_name(self, name: int, length: int) -> int:
        """The place after the last colon, or 0."""
        self.memory.check(name, within(length, 0, base.MAX_TEXT, name="length"))
        start = length
        while start > 0 and self.memory.get_byte(name + start - 1) != ord(":"):
            start -= 1
        return start

    def _resource(self, prefix: int, length: int) -> int:
        first_three = resources.word_at(self.memory, prefix, min(length, 3))
        if length == 0 or first_three == PROGRAM_WORD:
            return PROGRAM.address
        if first_three == MEM_WORD:
            return MEM_TEXT
        address = resources.find_address(self.memory, prefix, length, resources.ALL_NAMES)
        if address == NOWHERE:
            raise Fault(
                "Illegal resource type",
                must_be("the resource", self.quoted(prefix, length), RESOURCE_RULE),
            )
        return address

    def _sub_palette(self, prefix: int, dot: int, length: int) -> int:
        """The address of the one that a text such as COL1.3 names."""
        palette = resources.find_address(self.memory, prefix, dot, resources.ALL_NAMES)
        is_valid = palette != NOWHERE and dot + 1 < length <= dot + 3
        number = 0
        for index in range(dot + 1, min(length, dot + 3)):
            digit = self.memory.get_byte(prefix + index) - ord("0")
            is_valid = is_valid and 0 <= digit <= 9
            number = 10 * number + digit
        if not is_valid or number > 15:
            raise Fault(
                "Illegal resource type",
                must_be("the sub-palette", self.quoted(prefix, length), SUB_PALETTE_RULE),
            )
        return palette + number * SUB_PALETTE_BYTES

    def _check_own_name(self, name: int, length: int) -> None:
        if not 1 <= length <= MAX_NAME:
            raise Fault(ILLEGAL, must_be("the name", self.quoted(name, length), NAME_RULE))
        for index in range(length):
            if CAPITALS[self.memory.get_byte(name + index)] not in NAME_CHARACTERS:
                raise Fault(ILLEGAL, must_be("the name", self.quoted(name, length), NAME_RULE))

    # What only a host can do. An exported page has these in its `imports.js`.

    @on_host
    def _read_file(self, address: int, name: int, length: int) -> int:
        """Copy it into its resource, or a program's package into theirs. Gives how much fits."""
        resource, file = BY_ADDRESS[address], self._name(name, length)
        answer = self.link.ask(lambda host: _found(host, resource, file))
        if not answer:
            return NO_FILE
        content = answer[1:]
        if resource is PROGRAM:
            resources.install(self.memory, content)
        else:
            self.memory.write(address, content[: resource.size])
        return min(len(content), resource.size)

    @on_host
    def _read_sub_palette(self, address: int, name: int, length: int) -> int:
        content = self._ask_content("COL", self._name(name, length))
        self.memory.write(address, content[:SUB_PALETTE_BYTES])
        return int(bool(content))

    @on_host
    def _read_map(self, cells: int, palette: int, tiles: int, name: int, length: int) -> int:
        content = self._ask_content("MAP", self._name(name, length))
        self.memory.write(cells, content[:MAP_PALETTE_AT])
        for entry, is_used in enumerate(content[MAP_USED_AT:MAP_TILES_AT]):
            if is_used:
                start = MAP_PALETTE_AT + 2 * entry
                self.memory.write(palette + 2 * entry, content[start : start + 2])
        self.memory.write(tiles, content[MAP_TILES_AT:MAP_MOST_BYTES])
        return int(bool(content))

    @on_host
    def _write_file(self, address: int, name: int, length: int, most_bytes: int) -> int:
        resource, file = BY_ADDRESS[address], self._name(name, length)
        content = self.memory.read(address, min(resource.size, most_bytes))
        return self._ask_flag(lambda host: host.write(resource.kind, file, content))

    @on_host
    def _write_program(
        self, name: int, length: int, mask: int, mask_length: int, program: int, program_length: int
    ) -> int:
        digits = self.text(mask, mask_length)
        request = ProgramSave(
            name=self._name(name, length),
            running=self.text(program, program_length),
            mask=int(digits, 16) if digits else None,
            content_of=self._content_of,
        )
        return self._ask_flag(lambda host: host.save_program(request))

    def _content_of(self, name: str) -> bytes:
        if name == MEM.name:
            return self.memory.read(MEM_TEXT, min(max(self.memory.get(MEM_LENGTH), 0), MAX_TEXT))
        resource = resources.RESOURCES[name]
        return self.memory.read(resource.address, resource.size)

    @on_host
    def _refuse_program(self, name: int, length: int) -> int:
        file = self._name(name, length)
        self.link.advise(
            f'"{file}" was not saved, because that names a program; '
            f'put a resource before it, as in "MEM:{file}"'
        )
        return 0

    @on_host
    def _delete_file(self, address: int, name: int, length: int) -> int:
        kind, file = BY_ADDRESS[address].kind, self._name(name, length)
        return self._ask_flag(lambda host: host.delete(kind, file))

    @on_host
    def _rename_file(self, address: int, name: int, length: int, new: int, new_length: int) -> int:
        kind, file = BY_ADDRESS[address].kind, self._name(name, length)
        renamed = self._name(new, new_length)
        return self._ask_flag(lambda host: host.rename(kind, file, renamed))

    @on_host
    def _list_files(self, buffer: int, size: int) -> int:
        listed = self.link.ask(_listing)[:size]
        self.memory.write(buffer, listed)
        return len(listed)

    def _name(self, address: int, length: int) -> str:
        return self.text(address, length).upper()

    def _ask_content(self, kind: str, file: str) -> bytes:
        """This is empty if there is no such file."""
        return self.link.ask(lambda host: host.read(kind, file) or b"")

    def _ask_flag(self, action: Callable[[Host], bool]) -> int:
        """Answers are bytes, so that a tape can keep them: none for no, and one for yes."""
        return int(bool(self.link.ask(lambda host: bytes(action(host)))))


def _found(host: Host, resource: Resource, file: str) -> bytes:
    """Nothing, or else one byte and then the content."""
    if resource is PROGRAM:
        package = host.package(file)
        return b"" if package is None else b"\1" + resources.bundle(package)
    content = host.read(resource.kind, file, resource.name)
    return b"" if content is None else b"\1" + content


def _listing(host: Host) -> bytes:
    names = (f"{kind}:{name}".ljust(ENTRY_BYTES) for kind, name in sorted(host.files()))
    return "".join(names).encode("ascii", "replace")
