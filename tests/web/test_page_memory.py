"""A page asks for memory by its ROM, and for more only as songs and sounds need it."""

from dataclasses import replace

import pytest
from compare_page import BUNDLED, differences

from retrovm import Machine, isa
from retrovm.formats.rom_file import MAX_INSTRUCTIONS
from retrovm.host.program import locate, open_program
from retrovm.memory import MAX_MEMORY
from retrovm.web.exporter import prepare

MIB = 1 << 20
KEEP_MEMORY = """
const instantiate = WebAssembly.instantiate;
WebAssembly.instantiate = async (...given) => {
    const made = await instantiate(...given);
    window.wasmMemory = made.instance.exports.memory;
    return made;
};"""
SIZE = "wasmMemory.buffer.byteLength"


@pytest.fixture
def open_game(open_page, tmp_path):
    def open_game(path):
        (tmp_path / "game.html").write_text(prepare(open_program(path)).html(), "utf-8")
        return open_page(tmp_path / "game.html", before=KEEP_MEMORY)

    return open_game


@pytest.mark.parametrize("name", BUNDLED)
def test_bundled_roms_are_light(open_game, name):
    page = open_game(locate(name).path)
    page.evaluate("retrovm.press('start', 2); retrovm.run(300)")
    assert page.evaluate(SIZE) < 16 * MIB


def test_the_largest_rom_runs(open_game, tmp_path):
    last = MAX_MEMORY - 4
    (tmp_path / "big.asm").write_text(
        f".memory {MAX_MEMORY}\nmain: 7 {last} store {last} load halt"
    )
    rom = open_program(tmp_path / "big.asm").rom
    # The program moves to the very end of the code.
    filler = MAX_INSTRUCTIONS - len(rom.code) // isa.ENCODING.size
    halt = isa.ENCODING.pack(isa.BY_MNEMONIC["halt"].opcode, 0)
    rom = replace(rom, code=halt * filler + rom.code, entry=filler + rom.entry)
    (tmp_path / "big.rom").write_bytes(rom.to_bytes())
    machine = Machine(rom, engine="python")
    assert (machine.run(1), machine.cpu.stack) == ("halted", [7])

    page = open_game(tmp_path / "big.rom")
    report = page.evaluate("retrovm.run(1)")
    assert (report["status"], report["cycles"]) == ("halted", machine.cycles)
    assert MAX_MEMORY < page.evaluate(SIZE) < MAX_MEMORY + 16 * MIB


def test_the_longest_song_gets_the_memory_that_it_needs(chromium, open_game, tmp_path):
    longest = "{A=" + "C" * 128 + "}{B=" + "{A}" * 32 + "}" + "{B}" * 32
    (tmp_path / "song.asm").write_text(
        f'.include "console.asm"\nmain: 1 "L32CDEFG" sys play_text 7 "{longest}" sys play_text\n'
        "again: 1 sys is_playing print_number wait jump again"
    )
    assert differences(chromium, tmp_path / "song.asm", frames=40) == []
    page = open_game(tmp_path / "song.asm")
    before = page.evaluate(SIZE)
    assert page.evaluate("retrovm.run(2)")["status"] == "frames"
    assert page.evaluate(SIZE) > before + 5 * MIB
