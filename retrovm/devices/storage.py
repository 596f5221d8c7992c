"""Files, by Petit Computer's names: a resource, a colon and up to eight characters."""

import re
from collections.abc import Callable

from retrovm.common.errors import Fault
from retrovm.devices import resources
from retrovm.devices.base import ILLEGAL, Device, Layout, service, within
from retrovm.devices.host import Host
from retrovm.devices.resources import Resource

MAX_TEXT = 256
ENTRY_BYTES = 12

LAYOUT = Layout(0x900)
MEM_LENGTH = LAYOUT.register("mem_length", "The length of the text that MEM files hold")
MEM_TEXT = LAYOUT.area("mem_text", MAX_TEXT, "That text")
MEM = Resource("MEM", "MEM", MEM_TEXT, MAX_TEXT)
PROGRAM = Resource("PRG", "PRG", 0, 0)


class Storage(Device):
    """Files"""

    layout = LAYOUT

    @service("name length -- flag", cycles=1000)
    def load_file(self, name: int, length: int) -> int:
        """Load a file such as "MEM:SCORES" or "BGU0:TILES", if there is one."""
        resource, file = self._parse(name, length)
        answer = self.ask(lambda host: _found(host, resource, file))
        content = answer[1:]
        if resource is PROGRAM:
            resources.install(self.memory, content)
        elif answer:
            self.memory.write(resource.address, content[: resource.size])
        if answer and resource is MEM:
            self.memory.set(MEM_LENGTH, min(len(content), MAX_TEXT))
        return int(bool(answer))

    @service("name length -- flag", cycles=1000)
    def save_file(self, name: int, length: int) -> int:
        """Save one in the program's own folder. Gives 0 if that fails."""
        resource, file = self._parse(name, length)
        if resource is PROGRAM:
            return 0
        size = (
            within(self.memory.get(MEM_LENGTH), 0, MAX_TEXT) if resource is MEM else resource.size
        )
        content = self.memory.read(resource.address, size)
        return self._ask_flag(lambda host: host.write(resource.kind, file, content))

    @service("name length -- flag", cycles=1000)
    def delete_file(self, name: int, length: int) -> int:
        """Delete one that was saved."""
        resource, file = self._parse(name, length)
        return self._ask_flag(lambda host: host.delete(resource.kind, file))

    @service("name length new length -- flag", cycles=1000)
    def rename_file(self, name: int, length: int, new: int, new_length: int) -> int:
        """Give one a new name, which has no resource before it and must be free."""
        resource, file = self._parse(name, length)
        renamed = _checked(self.text(new, new_length).upper().rpartition(":")[2])
        return self._ask_flag(lambda host: host.rename(resource.kind, file, renamed))

    @service("buffer size -- length", cycles=1000)
    def list_files(self, buffer: int, size: int) -> int:
        """As many names as fit, each padded to 12 characters."""
        self.memory.check(buffer, size)
        listed = self.ask(_listing)[: size - size % ENTRY_BYTES]
        self.memory.write(buffer, listed)
        return len(listed)

    def _ask_flag(self, action: Callable[[Host], bool]) -> int:
        """Answers are bytes, so that a tape can keep them: none for no, and one for yes."""
        return int(bool(self.ask(lambda host: bytes(action(host)))))

    def _parse(self, name: int, length: int) -> tuple[Resource, str]:
        prefix, _, file = self.text(name, length).upper().rpartition(":")
        special = {"": PROGRAM, "PRG": PROGRAM, "MEM": MEM}.get(prefix[:3])
        if not (resource := special or resources.find(self.memory, prefix)):
            raise Fault("Illegal resource type")
        return resource, _checked(file)


def _checked(name: str) -> str:
    if not re.fullmatch("[A-Z0-9_]{1,8}", name):
        raise Fault(ILLEGAL)
    return name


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
