"""Add to the list of all that a built ROM or a save state relies on. No line of it may change."""

from collections.abc import Iterator
from pathlib import Path

from retrovm import charset, isa, memory
from retrovm.devices.registry import FIELDS, SERVICES
from retrovm.symbols import KINDS

FROZEN = Path(__file__).parent.parent / "tests" / "stored" / "formats" / "frozen.txt"


def facts() -> Iterator[str]:
    """One line for each, as the code has it now."""
    yield f"machine stack {isa.STACK_CELLS} returns {isa.RETURN_CELLS} ram {memory.RAM_START:#x}"
    yield f"machine encoding {isa.ENCODING.format} bytes_per_cycle {isa.BYTES_PER_CYCLE}"
    yield f"machine characters {charset.CHARACTERS}"
    for number, kind in enumerate(KINDS):
        yield f"symbol {kind} {number}"
    for row in isa.BY_MNEMONIC.values():
        head = f"instruction {row.mnemonic} {row.opcode:#04x} operand {row.operand or 'none'}"
        yield f"{head} {_cost(row.effect, row.cycles)}"
    for service in SERVICES.values():
        yield f"service {service.name} {_cost(service.effect, service.cycles)}"
    for field in FIELDS:
        if field.kind == "constant":
            yield f"constant {field.name} {field.value}"
        else:
            yield f"{field.kind} {field.name} {field.value:#x} bytes {field.size}"


def _cost(effect: str, cycles: int) -> str:
    takes, gives = isa.arity(effect)
    return f"takes {takes} gives {gives} cycles {cycles}"


def frozen() -> list[str]:
    return FROZEN.read_text(encoding="utf-8").split("\n")[:-1]


if __name__ == "__main__":
    known = set(frozen())
    with FROZEN.open("a", encoding="utf-8", newline="\n") as file:
        file.writelines(f"{fact}\n" for fact in facts() if fact not in known)
