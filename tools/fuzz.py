"""Feed every reader mutated input. Anything but a result or a RetroError is a finding.

Checksums and digests are made right after the mutation, so that what lies behind them is reached.
"""

import argparse
import re
import signal
import sys
import time
import traceback
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from random_roms import compare_engines, random_rom

from retrovm import Debugger, Machine, RetroError, Rom, assemble
from retrovm.assembler.decompile import decompile
from retrovm.basic import builtins
from retrovm.basic.compiler import link, translate
from retrovm.basic.sources import from_text
from retrovm.debugger.commands import COMMANDS, Commands
from retrovm.devices import mml
from retrovm.formats import listing, ptc, qr, states
from retrovm.formats.container import ENVELOPE, Format
from retrovm.formats.file_types import FileType
from retrovm.formats.rom_file import FORMAT
from retrovm.formats.text import decode
from retrovm.host import saved_runs
from retrovm.host.program import Program, open_saved_run
from retrovm.native import translated
from retrovm.replay.recording import Recording
from retrovm.replay.state import Snapshot
from retrovm.session.session import Session, Settings
from retrovm.window import keymap

ROOT = Path(__file__).parent.parent
TIME_LIMIT_SECONDS = 2
NUMBERS = [b"\0\0\0\0", b"\xff\xff\xff\xff", b"\xff\xff\xff\x7f", b"\0\0\0\x80", b"\0\0\1\0"]
WORDS = [
    b"9" * 30,
    b"-1",
    b"0",
    b"2147483648",
    b"(" * 70,
    b'"',
    b"\n",
    b"\xff\xfe",
    b"\x1b",
    b"\xc3\xa9",
]
SMALL = """
.title "T"
.param p = 1, 0, 9, "Help"
.var v
.const A = 3 * (C + 1), C = 2
.buffer b, 16
.macro twice word
    word word
.endmacro
table: .word other, "text"
.repeat 2, i
    .byte i, 'c'
.endrepeat
.assert sizeof(b) == 16, "Why"
main: twice other  p if 1 else 2 endif  set v
.again: buttons  begin dup while 1 shr repeat  [A + &v] store
    sys date_and_time  drop drop drop drop drop drop  wait  table load calli  jump .again
other: ( -- )  b 4 7 fill  ret
"""

Attempt = Callable[[Random], object]


def mutate(data: bytes, random: Random, extras: Sequence[bytes] = NUMBERS) -> bytes:
    result = bytearray(data)
    for _ in range(random.choice([1, 1, 2, 3, 8])):
        start = random.randint(0, len(result))
        end = start + random.choice([1, 1, 2, 4, 30])
        change = random.choice(["delete", "insert", "repeat", "overwrite", "byte", "byte"])
        extra, source = random.choice(extras), random.randint(0, len(result))
        if change == "delete":
            del result[start:end]
        elif change == "insert":
            result[start:start] = extra
        elif change == "repeat":
            result[start:start] = result[source : source + 30]
        elif change == "overwrite":
            result[start : start + len(extra)] = extra
        elif change == "byte":
            result[start : start + 1] = random.randbytes(1)
    return bytes(result)


def mutate_text(text: str, random: Random, vocabulary: Sequence[str]) -> str:
    """Mostly word by word, which gets further into a grammar than bytes do."""
    if random.random() < 0.3:
        return decode(mutate(text.encode(), random, WORDS), "fuzz").text
    words = re.findall(r"[\w@$.]+|.|\n", text)
    for _ in range(random.choice([1, 2, 5])):
        start = random.randint(0, len(words))
        new = random.choice(
            [[], [random.choice(vocabulary)], random.sample(words, min(3, len(words)))]
        )
        words[start : start + random.randrange(3)] = new
    return "".join(words)


@cache
def _unsealed(format: Format, data: bytes) -> bytes:
    return format.unseal(data, "seed")


def mutate_sealed(format: Format, data: bytes, random: Random) -> bytes:
    """Mutate the body inside a file's envelope, and make the checksum right again.

    The bulk of a large body is memory, whose every value is valid, so it is seldom touched.
    """
    if random.random() < 0.1:
        return mutate(data, random)
    body = _unsealed(format, data)
    split = random.choice([400, 400, 400, 0x1200, 0x6000])
    if len(body) < 10_000:
        split = len(body)
    body = mutate(body[:split], random) + body[split:]
    head = {"magic": format.magic, "version": ENVELOPE.parse(data).version, "size": len(body)}
    return bytes(
        ENVELOPE.build(head | {"checksum": zlib.crc32(body), "packed": zlib.compress(body, 0)})
    )


def exercise(machine: Machine) -> None:
    machine.run(3, cycles=3000)
    str(machine.error)


def assembly() -> Attempt:
    texts = [SMALL] * 3 + (ROOT / "roms" / "maze.asm").read_text("utf-8").split("\n\n")[2:]
    vocabulary = sorted(set(re.findall(r"\S+", " ".join(texts) + " .file .line .symbol .memory")))
    return lambda random: assemble(mutate_text(random.choice(texts), random, vocabulary)).to_bytes()


def basic() -> Attempt:
    """Whatever is translated must assemble. That is slow, so it is done for many lines at once."""
    lines = [
        line
        for path in sorted(ROOT.glob("examples/*.bas"))
        for line in path.read_text("utf-8").split("\n")
    ]
    lines += [
        'DIM A(3),B$(2,2):SWAP A(1),X:SORT 0,2,A:READ A$,B(1):DATA 1,"A',
        "ON X GOSUB @A,,@B:RETURN",
    ]
    lines += [
        'LINPUT "A";A$:RESTORE A$+"B":GOTO MID$(A$,1,2)',
        "@A",
        "IF A THEN FOR I=1 TO 2 STEP B ELSE NEXT I",
    ]
    values = {"i": ["1", "X", "-1", "300", "A(1)"], "n": [".5", "-524287"], "l": ["@A", "A$"]}
    strings = ['""', "A$", '"BGU0"', '"MEM:A"', '"CDE"', '"BG"', '"F"*64']
    vocabulary = sorted(builtins.RESERVED | set('():,;=+-*/%!"?@'))
    batch: list[str] = []

    def call(random: Random) -> str:
        table = random.choice([builtins.STATEMENTS, builtins.FUNCTIONS])
        name = random.choice(sorted(table))
        form = random.choice(table[name])
        given = ",".join(
            random.choice(values.get(a.kind, strings)) for a in form.arguments if a.kind != ":"
        )
        if table is builtins.FUNCTIONS:
            return f"?{name}({given})"
        outputs = "".join(",A$" if kind == "s" else ",X" for kind in form.results)
        return f"{name}({given}){outputs}" if outputs else f"{name} {given}"

    def attempt(random: Random) -> None:
        text = call(random)
        if random.random() < 0.8:
            text = mutate_text("\n".join([text, *random.sample(lines, 3)]), random, vocabulary)
        translate([from_text(text)])
        batch.append(f"@AT{len(batch)}\n{text}")
        if len(batch) == 50:
            source, batch[:] = "\n".join(batch), []
            try:
                rom = link(translate([from_text(source)])[0], "fuzz")
            except RetroError as error:
                raise AssertionError(f"{error}\n{source}") from error
            for index in range(50):
                machine = Machine(rom, engine="python")
                machine.run(cycles=60)
                machine.cpu.stack.clear()
                machine.cpu.returns.clear()
                machine["top_frame"] = rom.map.address("control_stack")
                machine.cpu.pc = rom.map.label(f"AT{index}")
                exercise(machine)

    return attempt


def rom() -> Attempt:
    data = assemble(SMALL).to_bytes()

    def attempt(random: Random) -> None:
        rom = Rom.from_bytes(mutate_sealed(FORMAT, data, random))
        list(decompile(rom))
        exercise(Machine(rom, engine="python"))

    return attempt


def _played() -> Session:
    program = Program.of_rom(assemble(SMALL), Path("small.rom"))
    session = Session(program, Settings(1, {"p": 2}, recording=True))
    session.machine.press("a", 9)
    session.machine.type("HI", after=1)
    session.machine.touch(3, 4, after=5)
    session.machine.run(3, cycles=10**6)
    session.machine.step(5)
    return session


@contextmanager
def _file_of(data: bytes) -> Iterator[Path]:
    with TemporaryDirectory() as folder:
        path = Path(folder, "fuzz")
        path.write_bytes(data)
        yield path


def state() -> Attempt:
    played = _played()
    machine = played.machine
    data = saved_runs.state_to_bytes(machine.snapshot(), machine.rom)

    def attempt(random: Random) -> None:
        with _file_of(mutate_sealed(states.STATE, data, random)) as path:
            program = open_saved_run(path, FileType.STATE, played.program)
        assert isinstance(program.start, Snapshot)
        restored = machine if program.rom is machine.rom else Machine(program.rom)
        restored.restore(program.start)
        exercise(restored)
        if random.random() < 0.1:
            restored.pixels()
            saved_runs.state_to_bytes(restored.snapshot(), restored.rom)

    return attempt


def recording() -> Attempt:
    played = _played()
    rom = played.machine.rom
    data = saved_runs.recording_to_bytes(played.recording("frames"), rom)

    def attempt(random: Random) -> None:
        with _file_of(mutate_sealed(states.RECORDING, data, random)) as path:
            program = open_saved_run(path, FileType.RECORDING, played.program)
        assert isinstance(program.start, Recording)
        Session(program, Settings(0, replay=program.start, ends_with_replay=True)).advance(5)

    return attempt


def key_map() -> Attempt:
    text = 'a = "y" # note\nleft = ["left", "j"]\nquit = []\n'
    vocabulary = [*keymap.DEFAULTS, *"[]{}=.,'\"", "true", "1.5", "1979-05-27", "inf"]
    return lambda random: keymap.parse(mutate_text(text, random, vocabulary), "fuzz")


def _petit_files() -> list[ptc.File]:
    text = ptc.from_memory("MEM", b"HI")
    program = ptc.ProgramBody([b"?1", b"'\x0a\xff"], {"COL0U": bytes(512), "MEM": text})
    plain = ptc.program_file("B", program._replace(package={}))
    return [ptc.program_file("A", program), plain, ptc.File("M", "MEM", text)]


def _use(file: ptc.File) -> None:
    ptc.to_sd(file)
    if file.kind == "PRG":
        ptc.unpack(file)
        listing.from_text(listing.to_text(ptc.read_program(file).lines), "fuzz")
    else:
        ptc.to_memory(file.kind, file.payload)


def ptc_file() -> Attempt:
    seeds = [data for file in _petit_files() for data in (ptc.to_sd(file), file.body)]

    def attempt(random: Random) -> None:
        data = mutate(random.choice(seeds), random)
        ptc.peek(data[:48], "fuzz")
        _use(ptc.parse(data, "fuzz", force=random.random() < 0.8))

    return attempt


def qr_codes() -> Attempt:
    """The bytes in the codes, at each of their three levels. Finding codes is zxing's work."""
    seeds = _petit_files()

    def attempt(random: Random) -> None:
        level, file = random.randrange(3), random.choice(seeds)
        body = mutate(file.body, random) if level == 0 else file.body
        packed = zlib.compress(body)
        head = {"name": file.name, "type": body[8:12].ljust(4), "size": len(body)}
        stream = qr.STREAM.build(head | {"packed_size": len(packed), "packed": packed})
        stream = mutate(stream, random) if level == 1 else stream
        digests = {"count": 2, "stream_digest": ptc.md5(stream)}
        symbols = [
            qr.CHUNK.build(digests | {"number": n, "digest": ptc.md5(piece), "piece": piece})
            for n, piece in enumerate([stream[:30], stream[30:]], 1)
        ]
        symbols = [mutate(symbol, random) if level == 2 else symbol for symbol in symbols]
        _use(qr.join(qr.chunks_in(symbols, Path("fuzz")), "fuzz"))

    return attempt


def music() -> Attempt:
    text = "{A=CD8.&E_F}T120@3L8O4$1=3[{A}R<G#>]2:1@E1,2,3,4@MP9,9,9,9V$1Q7(N60)9P3@D-4@V9[B]"
    rom = assemble(
        ".buffer song, 4096\n.var length\nmain: 0 song length sys play_text\nrest: wait jump rest"
    )
    machine = Machine(rom, engine="python")
    start, vocabulary = machine.snapshot(), sorted(set(text) | {"999999", "0"})

    def attempt(random: Random) -> None:
        song = mutate_text(" ".join(text), random, vocabulary).encode()[:4096]
        if mml.parse(song) and random.random() < 0.3:
            machine.restore(start)
            machine.memory.write(rom.map.address("song"), song)
            machine["length"] = len(song)
            machine.run(30)

    return attempt


def debugger() -> Attempt:
    rom, commands = assemble(SMALL), list[Commands]()
    arguments = [
        "",
        "3",
        "v + p * 2",
        "v = -1",
        "other if $0 == 1",
        "top[1, 2]",
        "/x *&v",
        "/9 b",
        "a 2",
        "source.asm:9",
    ]
    vocabulary = re.findall(r"\S+", " ".join(arguments) + ' " . ( << % || 1.5 $pc')

    def attempt(random: Random) -> None:
        if not commands or random.random() < 0.02:
            commands[:] = [Commands(Debugger(Machine(rom, engine="python")))]
            commands[0].debugger.moves.last_frame = lambda: 3
        name = random.choice(sorted(COMMANDS.keys() - {"frame", "source", "screenshot"}))
        commands[0].obey(f"{name} {mutate_text(random.choice(arguments), random, vocabulary)}")

    return attempt


def engines() -> Attempt:
    def attempt(random: Random) -> None:
        threshold, translated.EAGER_JIT_THRESHOLD = (
            translated.EAGER_JIT_THRESHOLD,
            random.choice([0, 10**9]),
        )
        try:
            compare_engines(random_rom(random), random, random.choice([300, 5000]), 8)
        finally:
            translated.EAGER_JIT_THRESHOLD = threshold

    return attempt


TARGETS = {
    make.__name__: make
    for make in (
        assembly,
        basic,
        rom,
        state,
        recording,
        key_map,
        ptc_file,
        qr_codes,
        music,
        debugger,
        engines,
    )
}


def fuzz(name: str, seeds: range) -> Iterator[tuple[int, str]]:
    """Each seed that gives a finding, with its traceback."""
    attempt = TARGETS[name]()
    for seed in seeds:
        try:
            with suppress(RetroError), _time_limit():
                attempt(Random(seed))
        except Exception:
            yield seed, traceback.format_exc()


@contextmanager
def _time_limit() -> Iterator[None]:
    """In processor time, which a busy host does not use up. Windows has no such alarm."""
    if sys.platform == "win32":
        yield
        return

    def give_up(*_: object) -> None:
        raise TimeoutError("a hang")

    previous = signal.signal(signal.SIGVTALRM, give_up)
    signal.setitimer(signal.ITIMER_VIRTUAL, TIME_LIMIT_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", metavar="TARGET", nargs="*", help=f"of: {', '.join(TARGETS)}")
    parser.add_argument("--count", type=int, default=100_000, help="inputs for each")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    options = parser.parse_args()
    if not TARGETS.keys() >= set(options.targets):
        parser.error(f"the targets are {', '.join(TARGETS)}")
    total = 0
    for name in options.targets or TARGETS:
        began, places = time.monotonic(), set()
        for seed, report in fuzz(name, range(options.first, options.first + options.count)):
            if (place := re.findall(r'File ".*', report)[-1]) not in places:
                print(f"{name}, seed {seed}:\n{report[-1500:]}")
            places.add(place)
        total += len(places)
        seconds = time.monotonic() - began
        print(
            f"{name}: {options.count} inputs, {len(places)} findings, {seconds:.0f} s", flush=True
        )
    return 1 if total else 0


if __name__ == "__main__":
    sys.exit(main())
