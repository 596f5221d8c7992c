"""The Studio's Python side, asked as the page asks it, but without a browser."""

import gc
import io
import json
import subprocess
import sys
import zipfile

import pytest

from retrovm import Machine, assemble, display
from retrovm.errors import RetroError
from retrovm.formats import ptc
from retrovm.session.synth import Synth
from workbench import Workbench, player

from support import ROOT, basic, cli

IDLE = {"buttons": 0, "touch": None, "typed": []}
A, B = IDLE | {"buttons": 16}, IDLE | {"buttons": 32}
DATE = "2026-01-31T12:00:00"

# It adds the buttons of each frame to `total`, and logs the number of each frame that has any.
COUNTER = """\
.var total
main:
    get buttons if get frame sys log_number sys log_line endif
    get total get buttons add set total
    wait jump main
"""
LOOP = """\
.var n
main:
    wait
    0 set n
again:
    get n 1 add set n
    get n 9 lt if jump again endif
    jump main
"""
ENDLESS = ".clock 1000000000\n.var n\nmain:\n    get n 1 add set n\n    jump main\n"


def project(text, main="main.asm", **more):
    return {"files": {main: text, **more}, "main": main}


class Page:
    """Makes a call as an attribute, and follows a move to its end."""

    def __init__(self, text=None, main="main.asm", **run):
        self.workbench, self.latest, self.sound = Workbench(), {}, []
        if text is not None:
            self.build("open", project(text, main), {"seed": 7, "date": DATE} | run)

    def once(self, name, *arguments):
        answer = self.workbench.call(name, list(arguments))
        json.dumps(answer, default=bytes.hex)  # It must be plain.
        if isinstance(answer, dict) and "isBusy" in answer:
            self.sound += answer["sound"]
            parts = ("pixels", "log", "presses")
            self.latest |= {part: answer[part] for part in parts if answer[part] is not None}
        return answer

    def __getattr__(self, name):
        def call(*arguments):
            answer = self.once(name, *arguments)
            while isinstance(answer, dict) and answer.get("isBusy"):
                answer = self.once("goOn")
            return answer

        return call

    def test(self, project):
        answer = self.once("test", project)
        while answer is None:
            answer = self.once("goOnTesting")
        return answer

    def build(self, name, *arguments):
        build = self.once(name, *arguments)
        assert build["isGood"], build["problems"]
        return self.goOn()

    def change(self, text, main="main.asm"):
        return self.build("edit", project(text, main))

    def break_at(self, line, condition=""):
        return self.setBreakpoints([{"file": "main.asm", "line": line, "condition": condition}])

    def value(self, name):
        return int.from_bytes(self.memory(name, 4)["bytes"], "little")

    def screen(self):
        return [bytes(row).strip(b"\0 ").decode() for row in self.report()["top"]]


def word(moment):
    place = moment["view"]["calls"][0]["word"]
    return place["line"], place["start"], place["end"]


def zipped(files):
    result = io.BytesIO()
    with zipfile.ZipFile(result, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return result.getvalue()


@pytest.fixture
def one_slice_a_call(monkeypatch):
    """The clock passes a call's deadline at every second look."""
    looks = iter(range(10**9))
    clock = type("Clock", (), {"perf_counter": lambda: 0.6 * player.CALL_SECONDS * next(looks)})
    monkeypatch.setattr(player, "time", clock)


# Building


def test_the_maze_has_the_desktops_rom_cycles_and_picture():
    page = Page((ROOT / "roms/maze.asm").read_text(encoding="utf-8"), "maze.asm")
    page.play([IDLE] * 40 + [A] + [IDLE] * 19)
    rom = assemble(ROOT / "roms/maze.asm")
    machine = Machine(rom, seed=7)
    machine.press("a", after=40)
    machine.run(60)
    assert page.rom() == rom.to_bytes()
    assert (page.report()["cycles"], page.report()["top"]) == (machine.cycles, machine.codes())
    assert page.latest["pixels"] == display.rgba(machine.memory)


def test_the_sound_is_the_desktops():
    source = 'BGMPLAY "CDE"\nWAIT 5:BEEP 3:WAIT 99\n'
    page, machine = Page(source, "game.bas"), basic(source)
    synth, sound = Synth(machine.memory), []
    machine.call_after_each_frame(lambda: sound.append(synth.frame().tobytes()))
    machine.run(20)
    page.play([IDLE] * 12)
    page.play([IDLE] * 8)
    assert page.sound == sound and any(map(any, sound))


@pytest.mark.parametrize(
    ("names", "complaint"),
    [
        (["/tmp/x.asm"], "leads out"),
        (["../x.asm"], "leads out"),
        (["a/../../x.asm"], "leads out"),
        (["a\\b.asm"], "cannot name"),
        (["a//b.asm"], "cannot name"),
        (["a\0.asm"], "cannot name"),
        (["MAIN.asm"], "only in case"),
        (["a/x.asm", "A/y.asm"], "only in case"),
        (["a", "a/x.asm"], "both a file and a folder"),
        (["x" * 201], "too long"),
        ([f"{n}.asm" for n in range(1000)], "at most 1000 files"),
    ],
)
def test_a_project_with_bad_names_is_refused(names, complaint):
    with pytest.raises(RetroError, match=complaint):
        Page().open(project("main: halt", **dict.fromkeys(names, "")), {})


def test_too_large_a_project_is_refused():
    with pytest.raises(RetroError, match="16 MiB"):
        Page().open(project("main: halt", big=bytes(16 << 20)), {})


@pytest.mark.parametrize(
    "run",
    [
        {"seed": -1},
        {"date": "soon"},
        {"cycle": 1.5},
        {"frame": -1},
        {"input": [[5, A], [4, B]]},
        {"input": [[0, IDLE | {"touch": [256, 0]}]]},
        {"input": [[0, IDLE | {"typed": [999]}]]},
    ],
)
def test_a_bad_run_is_refused(run):
    with pytest.raises(RetroError, match="must"):
        Page().open(project("main: halt"), run)


def test_files_go_by_their_paths_in_the_project():
    main = 'main: helper halt\n.include "../lib/helper.asm"\n'
    page, files = Page(), {"lib/helper.asm": "helper: 1 oops ret\n"}
    (problem,) = page.open(project(main, "src/main.asm", **files), {})["problems"]
    assert [problem[key] for key in ("file", "line", "start", "end")] == [*files, 1, 10, 14]
    assert problem["message"].endswith(" (included from src/main.asm:2)")
    page.build("edit", project(main, "src/main.asm", **{"lib/helper.asm": "helper: 1 drop ret\n"}))
    assert page.step("word", False)["view"]["calls"][0]["word"]["file"] == "lib/helper.asm"


def test_a_warning_has_its_place():
    build = Page().open(project("PRINT 1\nPRINT 1+*2\n", "game.bas"), {})
    (problem,) = build["problems"]
    assert build["isGood"] and build["isBasic"]
    assert (problem["file"], problem["line"], problem["severity"]) == ("game.bas", 2, "warning")


def test_a_word_is_placed_in_utf_16_after_tabs_and_wide_characters():
    page = Page("main:\n\t1 ( -- 😀 )\tdrop halt\n")
    assert word(page.step("word", False)) == (2, 13, 17)


def test_replaced_builds_are_let_go():
    def machines():
        while gc.collect():
            pass
        return sum(isinstance(each, Machine) for each in gc.get_objects())

    page = Page(COUNTER)
    before = machines()
    for count in range(3):
        page.play([A])
        page.change(COUNTER + ";" * count)
    assert machines() == before


# Playing and going back


def test_the_past_is_replayed_until_new_input_drops_it():
    page = Page(COUNTER)
    page.play([IDLE, A, IDLE, B, B, IDLE])
    assert page.latest["presses"] == [{"frame": 1, "what": "A"}, {"frame": 3, "what": "B"}]
    assert page.latest["log"] == [{"frame": n, "text": str(n)} for n in (1, 3, 4)]
    assert page.seek(2)["lastFrame"] == 6
    assert (page.value("total"), len(page.latest["log"])) == (16, 1)
    page.play([IDLE] * 2)
    assert (page.value("total"), len(page.latest["log"])) == (48, 2)
    page.seek(2)
    moment = page.play([A])
    assert (moment["frame"], moment["lastFrame"], page.value("total")) == (3, 3, 32)
    assert [line["text"] for line in page.latest["log"]] == ["1", "2"]
    assert page.latest["presses"] == [{"frame": 1, "what": "A"}]


def test_what_has_not_changed_is_left_out():
    page = Page(COUNTER)
    page.play([A, IDLE])
    moment = page.play([IDLE])
    assert (moment["pixels"], moment["log"], moment["presses"]) == (None, None, None)


def test_the_log_and_the_presses_are_bounded():
    page = Page(COUNTER)
    page.play([A, B] * 600)
    assert [line["frame"] for line in page.latest["log"]] == list(range(1000, 1200))
    assert [press["frame"] for press in page.latest["presses"]] == list(range(200, 1200))


def test_a_breakpoint_stops_play_where_its_condition_holds_but_not_a_seek():
    page = Page(LOOP)
    assert page.break_at(5, "n == 4") == [{"line": 6}]
    for frame in (1, 2):
        moment = page.play([IDLE] * 5)
        assert (moment["isAtBreakpoint"], moment["frame"], page.value("n")) == (True, frame, 4)
    page.seek(0)
    assert (page.seek(2)["isAtBreakpoint"], page.value("n")) == (False, 9)
    assert "nothing" in page.break_at(6, "nothing")[0]["error"]


def test_a_breakpoint_on_the_first_word_stops_once():
    page = Page("main: 6 7 mul\n")
    page.break_at(1)
    assert page.play([IDLE])["isAtBreakpoint"]
    assert page.play([IDLE])["ending"] == "halted"


def test_input_given_inside_a_frame_goes_to_the_next():
    page = Page(COUNTER)
    page.step("word", False)
    assert page.play([A])["frame"] == 1
    page.play([IDLE, IDLE])
    assert page.value("total") == 16


def test_an_endless_frame_comes_back_busy_and_sees_a_new_breakpoint():
    page = Page(ENDLESS)
    assert page.once("play", [IDLE])["isBusy"]
    assert page.once("goOn")["isBusy"]
    page.break_at(5)
    assert word(page.goOn())[0] == 5
    page.setBreakpoints([])
    assert page.once("step", "breakpoint", False)["isBusy"]
    assert not page.once("stop")["isBusy"]


def test_no_press_is_lost_when_there_is_no_time_for_it(one_slice_a_call):
    page = Page(COUNTER)
    assert page.once("play", [IDLE, IDLE, A, IDLE, B])["isBusy"]
    page.once("stop")
    page.play([IDLE] * 4)
    assert page.value("total") == 16 + 32


def test_a_step_gives_up_on_a_program_that_waits_for_input():
    page = Page("INPUT A\nPRINT A\n", "game.bas")
    moment = page.step("breakpoint", False)
    assert "waiting for input" in moment["message"] and moment["isTyping"]


def test_who_drew_goes_back_to_the_word():
    page = Page('WAIT 2\nPRINT "A"\nWAIT 2\nWAIT 60\n', "game.bas")
    page.play([IDLE] * 10)
    moment = page.whoDrew(3, 3)
    assert word(moment)[0] == 2 and "top[0,0]" in moment["message"]


def test_a_link_made_at_an_answer_opens_with_that_answer():
    source = 'WAIT 2\nPRINT "A"\nWAIT 2\nLOCATE 0,0:PRINT "B"\nWAIT 60\n'
    page = Page(source, "game.bas")
    page.play([IDLE] * 10)
    for line, change in (4, "to 66 'B'"), (2, "to 65 'A'"):
        asked = page.whoDrew(3, 3)
        opened = Page(source, "game.bas", **page.run()).stop()
        assert word(opened)[0] == line and opened["message"].endswith(change)
        assert (opened["cycles"], opened["pixel"]) == (asked["cycles"], [3, 3])
    assert page.step("word", False)["pixel"] is None and page.run()["pixel"] is None


def test_a_scripts_input_is_played_and_recorded():
    page = Page("INPUT A$\nPRINT A$+A$\n", "game.bas")
    page.play([IDLE] * 3)
    page.type("HI\n")
    page.play([IDLE] * 20)
    assert "HIHI" in page.screen()
    assert page.latest["presses"] == [{"frame": 3, "what": "type HI⏎"}]


def test_a_save_is_undone_with_the_future_that_made_it():
    source = """@L
WAIT 1:K=BUTTON()
IF K==16 THEN MEM$="X":SAVE "MEM:S"
IF K==32 THEN LOAD "MEM:S",FALSE:PRINT "FOUND";RESULT
GOTO @L
"""
    page = Page(source, "game.bas")
    page.play([IDLE] * 5 + [A, IDLE, IDLE, B, IDLE, IDLE])
    assert page.screen()[0] == "FOUND1"
    page.seek(3)
    page.play([B, IDLE, IDLE])
    assert page.screen()[0] == "FOUND0"


def test_the_clock_starts_at_the_runs_date_and_goes_by_frames():
    page = Page('WAIT 200\nPRINT DATE$;" ";TIME$\n', "game.bas")
    page.play([IDLE] * 210)
    assert page.screen()[0] == "2026/01/31 12:00:03"


def test_a_missing_file_is_told_in_the_log():
    page = Page('LOAD "GRP0:GONE",FALSE\n', "game.bas")
    page.play([IDLE] * 5)
    assert "there is no GRP file called GONE" in page.latest["log"][0]["text"]


# Links


def test_a_link_comes_to_its_cycle_with_its_future_ahead():
    page = Page(COUNTER)
    page.play([IDLE, A, IDLE, B, B, IDLE])
    page.seek(3)
    moment, run = page.step("line", False), page.run()
    other = Page(COUNTER, **run)
    same = other.stop()
    assert [same[key] for key in ("frame", "cycles", "lastFrame")] == [3, moment["cycles"], 6]
    assert other.run() == run
    other.seek(6)
    assert other.value("total") == 16 + 32 + 32


def test_a_link_has_the_input_of_a_frame_that_has_only_begun():
    page = Page(COUNTER)
    page.play([A, A])
    page.break_at(5, "frame == 2")
    page.play([A])
    other = Page(COUNTER, **page.run())
    assert (other.value("total"), other.run()) == (48, page.run())


@pytest.mark.parametrize("source", ["WAIT 30:PRINT 1:WAIT 5:PRINT 1/0", "FOR I=0 TO 99999:NEXT"])
def test_a_link_comes_to_its_frame_even_if_that_uses_no_cycles(source):
    page = Page(source, "game.bas")
    for frames in (1, 9, 21, 2, 9):
        moment = page.play([IDLE] * frames)
        same = Page(source, "game.bas", **page.run()).stop()
        keys = "frame", "cycles", "ending", "view"
        assert [same[key] for key in keys] == [moment[key] for key in keys]


def test_a_link_tells_a_fault_from_the_moment_before_it():
    source = "main: wait 1 0 div"
    page = Page(source)
    assert "main.asm:1" in page.play([IDLE] * 3)["message"]
    assert Page(source, **page.run()).stop()["ending"] == "fault"
    page.step("word", True)
    page.step("word", False)
    assert Page(source, **page.run()).stop()["ending"] is None


def test_a_link_whose_project_is_broken_keeps_its_run_for_the_mend():
    page = Page(COUNTER)
    page.play([A, B])
    run, other = page.run(), Page("main: halt")
    assert not other.open(project("main: oops"), run)["isGood"]
    assert other.change(COUNTER)["frame"] == 2
    assert other.value("total") == 48


# Editing


def test_an_edit_replays_the_input_and_keeps_the_future_and_the_breakpoints():
    page = Page(COUNTER)
    page.play([IDLE, A, IDLE, B, IDLE])
    page.seek(2)
    page.break_at(4)
    moment = page.change(COUNTER.replace("buttons add", "buttons 2 mul add"))
    assert (moment["frame"], moment["lastFrame"], page.value("total")) == (2, 5, 32)
    assert page.play([IDLE])["isAtBreakpoint"]
    page.seek(5)
    assert (page.value("total"), page.run()["seed"]) == (96, 7)


def test_an_edit_comes_to_the_same_arrival_at_the_same_word():
    page = Page(LOOP)
    page.break_at(6, "frame == 2 && n == 4")
    page.play([IDLE] * 5)
    line, start, end = word(page.step("word", False))
    moment = page.change("; One more line.\n" + LOOP.replace("0 set n", "2 set n"))
    assert (moment["frame"], word(moment), page.value("n")) == (2, (line + 1, start, end), 6)


def test_an_edit_goes_to_the_frames_start_if_that_arrival_is_gone():
    page = Page(LOOP)
    page.break_at(6, "frame == 2 && n == 4")
    page.play([IDLE] * 5)
    moment = page.change(LOOP.replace("9 lt", "2 lt"))
    assert (moment["frame"], moment["lastFrame"], word(moment)[0]) == (2, 2, 4)


def test_a_run_that_had_ended_runs_to_its_new_end_if_it_has_one():
    page = Page("main: 6 7 mul")
    page.play([IDLE])
    moment = page.change("main: wait wait 6 8 mul")
    assert (moment["ending"], moment["view"]["stack"][0]["value"]) == ("halted", 48)
    moment = page.change("main: wait jump main")
    assert (moment["ending"], moment["frame"], moment["lastFrame"]) == (None, 2, 2)


@pytest.mark.parametrize("ending", ["halt", "1 0 div drop"])
def test_a_build_that_ends_early_keeps_the_place_and_the_input(ending):
    page = Page(COUNTER)
    page.play([IDLE, A, IDLE, B, IDLE])
    assert page.change(COUNTER.replace("wait", ending))["frame"] == 0
    page.play([A])
    page.step("word", False)
    assert (page.change(COUNTER)["frame"], page.value("total")) == (5, 48)


def test_a_broken_build_changes_nothing():
    page = Page(COUNTER)
    before = page.play([A, B])
    assert not page.edit(project("main: oops"))["isGood"]
    assert page.stop()["cycles"] == before["cycles"]
    assert page.play([A])["frame"] == 3 and page.value("total") == 64


def test_an_edit_during_a_replay_keeps_the_place(one_slice_a_call):
    page = Page(COUNTER)
    page.play([A] * 700)
    page.once("edit", project(COUNTER + "; 1"))
    assert page.once("goOn")["isBusy"]
    assert (page.change(COUNTER + "; 2")["frame"], page.value("total")) == (700, 16 * 700)


# Shares, analysis and tests


def test_the_shares_of_a_short_program_are_the_desktops_profile(tmp_path):
    source = 'main:\n    1 2 add drop\n    "Hello" log\n    halt\n.include "log.asm"\n'
    (tmp_path / "main.asm").write_text(source)
    result = cli(tmp_path / "main.asm", "--headless", "--profile")
    rows = [line.split() for line in (result.out + result.err).splitlines() if "main.asm:" in line]
    cycles = {int(row[2].split(":")[1]): int(row[0]) for row in rows if row[0].isdigit()}
    page = Page(source)
    total = page.play([IDLE])["cycles"]
    assert page.shares() == {"main.asm": [[line, cycles[line] / total] for line in (2, 3, 4)]}
    assert len(page.latest["log"]) == 1 and page.stop()["log"] is None


def test_shares_follow_the_present_moment():
    page = Page(
        "main:\n    wait get frame 200 lt if jump main endif\nlater:\n    wait jump later\n"
    )
    page.play([IDLE] * 400)
    assert page.shares() == {"main.asm": [[4, 1]]}
    page.seek(150)
    assert page.shares() == {"main.asm": [[2, 1]]}


def test_analysis_gives_problems_depths_completions_and_hovers():
    page, helper = Page(), "; Doubles it.\ntwice: ( n -- n )\n    dup add ret\n"
    main = 'main:\n    3 twice\n    drop halt\n.include "lib/a.asm"\n'
    analysis = page.analyse(project(main, **{"lib/a.asm": helper}), "lib/a.asm")
    assert analysis["problems"] == [] and [2, 1] in analysis["depths"]["main.asm"]
    hover = page.hover("main.asm", 2, 7)
    assert (hover["line"], hover["start"], hover["end"]) == (2, 6, 11)
    assert "Doubles" in hover["text"]
    offer = page.complete("main.asm", "main:\n    twi", 2, 7)
    assert (offer["start"], offer["items"][0]["name"]) == (4, "twice")
    (problem,) = page.analyse(project("main:\n oops"), "main.asm")["problems"]
    assert (problem["file"], problem["line"], problem["start"]) == ("main.asm", 2, 1)


def test_tests_pass_fail_end_and_open():
    source = """main: halt
.test "good", 100
    6 7 mul 42 expect
.endtest
.test "slow", 1
    6 7 mul 42 expect
.endtest
.test "endless"
    .on: wait jump .on
.endtest
"""
    good, slow, endless = Page().test(project(source))["results"]
    assert (good["file"], good["line"], good["failure"]) == ("main.asm", 2, None)
    assert slow["failure"]["isOverBudget"] and "has not ended" in endless["failure"]["message"]
    page = Page(source, test="slow")
    assert word(page.change("\n" + source))[0] == 7


def test_a_test_that_could_take_hours_holds_up_no_other_call():
    source = COUNTER + '.clock 1000000000\n.test "long", 2000000000\n.on: jump .on\n.endtest\n'
    page = Page(source)
    assert page.once("test", project(source)) is None
    assert page.once("goOnTesting") is None
    assert page.play([A])["frame"] == 1
    assert page.test(project(source.replace("jump .on", "")))["results"][0]["failure"] is None


# Files


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_source_is_read_however_it_was_saved(encoding):
    dropped = Page().unpack("a.asm", "; café crème\r\nmain: halt\r\n".encode(encoding))
    assert (dropped["files"], dropped["main"]) == ({"a.asm": "; café crème\nmain: halt\n"}, "a.asm")


def test_other_files_keep_their_bytes():
    for name, data in {"a.png": b"\x89PNG\r\n\x1a\n", "a.bin": b"1\r\n2"}.items():
        assert Page().unpack(name, data) == {"files": {name: data}, "main": None, "notes": []}


def test_notes_become_text_unless_they_came_in_a_zip_with_a_program():
    assert Page().unpack("a.txt", b"caf\xe9 au lait\r\n")["files"] == {"a.txt": "café au lait\n"}
    archive = zipped({"a.asm": "main: halt", "a.txt": b"one\r\n"})
    assert Page().unpack("a.zip", archive)["files"]["a.txt"] == b"one\r\n"


def packaged_program():
    body = ptc.ProgramBody([b"PRINT MEM$;PACKAGE$"], {"MEM": ptc.from_memory("MEM", b"KEPT")})
    return ptc.to_sd(ptc.program_file("GAME", body))


def test_a_ptc_program_becomes_a_listing_that_has_its_package(tmp_path):
    page = Page()
    dropped = page.unpack("GAME.PTC", packaged_program())
    assert dropped["files"]["GAME.bas"] == "PRINT MEM$;PACKAGE$\n"
    page.build("open", dropped, {})
    page.play([IDLE] * 3)
    (tmp_path / "GAME.PTC").write_bytes(packaged_program())
    desktop = cli(tmp_path / "GAME.PTC", "--json").json
    assert page.screen()[0].startswith("KEPT")
    assert (page.report()["top"], page.report()["cycles"]) == (desktop["top"], desktop["cycles"])


def test_an_archive_gives_its_programs_own_folder():
    data = packaged_program()
    archive = zipped({"g/ptc/GAME.PTC": data, "g/raw/PRG/GAME": data[36:], "g/qr/a.png": b"x"})
    dropped = Page().unpack("g.zip", archive)
    assert (sorted(dropped["files"]), dropped["main"]) == (["GAME.MEM.PTC", "GAME.bas"], "GAME.bas")
    assert dropped["notes"] == ["2 files were left out, since they are not in g.zip/g/ptc"]


@pytest.mark.parametrize(
    ("files", "complaint"),
    [({"../a.asm": ""}, "^g.zip/../a.asm: .*leads out"), ({"a": bytes(65 << 20)}, "64 MiB")],
)
def test_a_bad_zip_is_refused(files, complaint):
    with pytest.raises(RetroError, match=complaint):
        Page().unpack("g.zip", zipped(files))


@pytest.mark.parametrize("more", [{}, {"a.asm": "main: 1 halt\n", "art/x.bin": b"\xff"}])
def test_the_desktop_runs_the_zip_and_the_studio_opens_it_again(tmp_path, more):
    given, page = project(COUNTER, "game.asm", **more), Page(COUNTER)
    (tmp_path / "out.zip").write_bytes(page.zip(given))
    page.play([IDLE] * 9)
    assert cli(tmp_path / "out.zip", "--json", "--frames", 9, "--seed", 7).json == page.report()
    dropped = page.unpack("out.zip", page.zip(given))
    assert {"files": dropped["files"], "main": dropped["main"]} == given


def test_the_desktop_replays_the_recording(tmp_path):
    page = Page("@L\nWAIT 1:IF BUTTON() THEN PRINT RND(999);TIME$\nGOTO @L\n", "game.bas")
    page.play([IDLE] * 70 + [A, IDLE, B, IDLE, IDLE])
    report = page.report()
    page.seek(5)
    (tmp_path / "game.rec").write_bytes(page.recording())
    assert cli(tmp_path / "game.rec", "--json").json == report


def test_the_page_is_the_one_that_the_desktop_exports(tmp_path):
    (tmp_path / "main.asm").write_text(COUNTER)
    assert cli("export", tmp_path / "main.asm", "-o", tmp_path / "main.html").status == 0
    assert Page(COUNTER).page() == (tmp_path / "main.html").read_bytes()


def test_it_runs_without_the_libraries_that_a_browser_lacks():
    script = f"""
import sys
sys.modules.update(dict.fromkeys(["numpy", "PIL", "wasmtime", "pygls", "pyglet"]))
sys.path.insert(0, "studio/python")
from workbench import Workbench
call, project = Workbench().call, {project(COUNTER)!r}
call("open", [project, {{}}])
call("analyse", [project, "main.asm"])
call("unpack", ["a.zip", call("zip", [project])])
call("play", [[{A!r}]])
print(len(call("recording", [])) > 0, list(call("shares", [])))
"""
    output = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True)
    assert output == "True ['main.asm']\n"
