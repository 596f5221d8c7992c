"""BASIC through the command line, the debugger and the profiler."""

import pytest

from retrovm import Debugger, assemble, load
from retrovm.cli.main import retrovm_basic
from retrovm.formats import ptc, qr

from support import ROOT, basic, cli, debug

PROGRAM = """\
DIM A(3),N$(2)
FOR I=1 TO 2
  GOSUB @WORK
NEXT
PRINT "DONE";X:A(3)=1
@WORK
X=X+I/4:S$=S$+"AB":A(I)=X:N$(1)=S$
RETURN
"""


@pytest.fixture
def program(tmp_path):
    (tmp_path / "work.bas").write_text(PROGRAM)
    return tmp_path / "work.bas"


@pytest.mark.parametrize("seed", [1, 2])
def test_the_published_listing_draws_the_roms_maze(shared, seed):
    listing = cli(
        shared / "sources" / "maze-listing.bas", "--json", "--until", "END", "--seed", seed
    )
    assert (
        listing.json["top"] == cli("maze", "--json", "--until", "done", "--seed", seed).json["top"]
    )


@pytest.mark.parametrize(
    ("name", "checksum"),
    {"sieve": 712, "arith": 3127, "strings": 8039, "gosub": 7724, "maze": 422}.items(),
)
def test_benchmark_programs(shared, name, checksum):
    result = cli(shared / "bench" / f"{name}.bas", "--headless", "--frames", 0, "--clock", 10**8)
    assert result.out.startswith(f"CHECKSUM {checksum}\n")


def test_an_error_is_a_fault_that_names_the_line(program):
    result = cli(program, "--json")
    assert (result.status, result.json["status"]) == (1, "fault")
    assert result.json["error"].split("\n") == [
        "Subscript out of range at work.bas:5 (the subscript is 3, but must be from 0 to 2)",
        '    PRINT "DONE";X:A(3)=1',
    ]
    assert bytes(result.json["top"][0]).rstrip(b"\0") == b"DONE0.75"


def test_the_assembly_is_the_rom(program):
    assert cli(program, entry=retrovm_basic).status == 0
    assembly = cli(program, "-S", entry=retrovm_basic).out
    assert assemble(assembly).identity == load(program.with_suffix(".rom")).rom.identity
    assert assemble(cli("disasm", program).out).identity == load(program).rom.identity


@pytest.mark.own_cache
def test_a_warning_is_repeated_from_the_cache_and_strict_refuses_it(tmp_path):
    (path := tmp_path / "odd.txt").write_text("END\nFLY AWAY")
    for _ in range(2):
        result = cli(path, "--json")
        assert result.json["status"] == "halted" and "odd.txt:2:1: warning: Syntax" in result.err
    for refused in (cli(path, "--strict"), cli(path, "--strict", entry=retrovm_basic)):
        assert refused.status == 1 and "odd.txt:2:1: error: Syntax" in refused.err
    assert not path.with_suffix(".rom").exists()


@pytest.mark.parametrize(
    ("content", "status", "message"),
    [
        (b"", 1, "no valid BASIC statement"),
        (b"Dear reader,\nthis is a letter.", 1, "no valid BASIC statement"),
        (bytes(range(256)), 2, "this is not text"),
        (b"?" + b"1" * 1000, 1, "at most 1000 characters"),
        (b"\n" * 30_001, 2, "limited to 30,000 lines"),
    ],
    ids=range(5),
)
def test_what_is_refused(tmp_path, content, status, message):
    (tmp_path / "x.bas").write_bytes(content)
    result = cli(tmp_path / "x.bas", "--json")
    assert result.status == status and message in result.err


def test_a_packaged_program_as_a_file_and_as_qr_codes(tmp_path):
    package = {"GRP1": b"\7" * 49152, "MEM": ptc.from_memory("MEM", b"HI")}
    line = b'?GSPOIT(1,3,3);MEM$;PRGNAME$;" ";PACKAGE$;"\x0a'
    file = ptc.program_file("GAME", ptc.ProgramBody([line], package))
    for name, content in [("a", ptc.to_sd(file)), ("b", file.body), ("c", qr.to_sheet(file))]:
        (tmp_path / name).write_bytes(content)
        shown = cli(tmp_path / name, "--headless").out
        assert shown.startswith(f"7HI{'B' if name == 'b' else 'GAME'} 480000★\n")


def test_debugging_in_basics_own_terms():
    debugger = Debugger(basic(PROGRAM))
    lines = [(debugger.step(), debugger.backtrace()[0].place.line)[1] for _ in range(6)]
    assert lines == [2, 3, 7, 8, 4, 3]
    debugger.add_watchpoint("s$")
    assert debugger.resume().change == ("AB", "ABAB")
    assert [call.routine for call in debugger.backtrace()] == ["@WORK", "main"]
    debugger.assign("X", "X + 1.5")
    assert debugger.resume().reason == "fault"
    assert [debugger.evaluate(text) for text in ("A(2)", "n$[1]", "I")] == [2.25, "ABAB", 3]
    debugger.add_watchpoint("A(1)")
    debugger.delete(1)
    assert debugger.resume(reverse=True).change == (0, 0.25)


def test_the_prompt_and_the_profile_show_no_runtime(program):
    shown = debug("break WORK if I == 2\ncontinue\nprint X\nbacktrace", program, "--profile").out
    assert "X = 0.25" in shown and "work.bas:7" in shown and ".asm" not in shown


@pytest.mark.parametrize("path", sorted((ROOT / "examples").glob("*.bas")), ids=lambda p: p.name)
def test_examples_run(path):
    result = cli(path, "--json", "--strict", "--frames", 60, "--seed", 1, "--type", "5:50\\n")
    assert result.status == 0 and any(map(any, result.json["top"]))


@pytest.mark.parametrize(("rest", "status"), [("", 0), ("\nGOTO @NOWHERE", 1)])
def test_strict_lets_a_cut_data_item_pass_but_not_a_mistake_beside_it(tmp_path, rest, status):
    (tmp_path / "cave.bas").write_text(f"PRINT 1\nDATA DARK CAVE{rest}")
    result = cli(tmp_path / "cave.bas", "--strict", "--json")
    assert result.status == status
    assert ("'CAVE' is lost" if status == 0 else "@NOWHERE") in result.err
