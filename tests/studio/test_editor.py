"""The Studio's source column, as a user works in it. The tests share one page."""

import io
import re
import zipfile
import zlib
from pathlib import Path

import pytest

playwright = pytest.importorskip("playwright.sync_api")

ROOT = Path(__file__).resolve().parents[2]
BLOB = (ROOT / "examples/art/blob.png").read_bytes()
PATIENCE_MS = 60_000

SHOW = '.include "console.asm"\nshow: print_number halt\n'
COUNTER = """\
.var count
main:
    begin
        ; One more.
        count 1 add  set count
        count 10 eq
    until
    count halt
"""

DROP = """([target, files]) => {
    const dataTransfer = new DataTransfer();
    for (const [name, bytes] of files) {
        dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
    }
    const event = new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true });
    document.querySelector(target).dispatchEvent(event);
}"""


@pytest.fixture(scope="module")
def expect():
    playwright.expect.set_options(timeout=PATIENCE_MS)
    return playwright.expect


@pytest.fixture(scope="module")
def page(open_shared_studio):
    page = open_shared_studio("paused")
    page.set_default_timeout(PATIENCE_MS)
    return page


def start(page, text, others=None, main="main.asm"):
    files = {main: text} | (others or {})
    page.evaluate("([files, main]) => retrovm.open(files, main)", [files, main])


def run(page):
    return page.evaluate("retrovm.run(5)")


def result(page):
    """What the program shows. A step builds any edit that is waiting."""
    page.keyboard.press("Control+Period")
    return bytes(run(page)["top"][0]).decode().strip("\0 ")


def line(page, number):
    return page.locator(".cm-line").nth(number - 1)


def go_to_line(page, number):
    page.locator(".cm-content").focus()
    page.keyboard.press("Control+Home")
    for _ in range(number - 1):
        page.keyboard.press("ArrowDown")
    page.keyboard.press("End")


def number_of(page, number):
    return page.locator(".cm-lineNumbers").get_by_text(str(number), exact=True).last


def tabs(page):
    return page.get_by_role("tablist", name="Files").get_by_role("tab")


def shown_tab(page):
    return page.get_by_role("tablist", name="Files").get_by_role("tab", selected=True)


def press(page, name):
    page.locator(".editor").get_by_role("button", name=name, exact=True).click()


def answer(page, button, text=None):
    dialog = page.locator(".editor-question")
    if text is not None:
        dialog.get_by_role("textbox").fill(text)
    dialog.get_by_role("button", name=button).click()


def drop(page, files, target="body"):
    page.evaluate(DROP, [target, [[name, list(content)] for name, content in files.items()]])


def test_the_maze_shows_its_routines_before_python_is_there(chromium, open_studio, expect):
    context = chromium.new_context(viewport={"width": 1366, "height": 641}, service_workers="block")
    context.route("**/*.wasm", lambda route: None)
    page = open_studio("", context=context, wait=False)
    expect(page.locator(".is-label", has_text=re.compile("^maze:"))).to_be_in_viewport()
    expect(page.locator(".is-keyword", has_text="endif").first).to_be_visible()
    assert page.evaluate("window.retrovm") is None
    context.close()


def test_an_error_shows_as_it_is_typed_and_goes_when_mended(page, expect):
    start(page, COUNTER)
    go_to_line(page, 5)
    page.keyboard.type(" zork")
    problems = page.locator(".editor-problems")
    expect(page.locator(".cm-lintRange-error")).to_have_text("zork")
    expect(problems.get_by_role("button")).to_have_text([re.compile("main.asm:5 error: .*zork")])
    expect(problems).to_contain_text("the last good build is still running")
    assert run(page)["status"] == "halted"
    page.keyboard.press("Control+z")
    expect(problems).to_have_text("")
    expect(page.locator(".cm-lintRange-error")).to_have_count(0)


def test_a_problem_leads_to_its_place_in_another_file(page, expect):
    start(page, '.include "part.asm"\nmain: halt\n', {"part.asm": "part:\n    ret\n"})
    tabs(page).last.click()
    go_to_line(page, 2)
    page.keyboard.type(" zork")
    tabs(page).first.click()
    page.locator(".editor-problems").get_by_role("button", name="zork'").click()
    expect(shown_tab(page)).to_have_text("part.asm")
    page.keyboard.type("; ")
    expect(line(page, 2)).to_have_text("ret ; zork")
    expect(page.locator(".editor-problems")).not_to_contain_text("error")


def test_completion_takes_tab_and_leaves_enter_alone(page, expect):
    start(page, ".var treasure, treasures\nmain:\n    \n    halt\n")
    go_to_line(page, 3)
    offers = page.get_by_role("listbox", name="Completions")
    page.keyboard.type("treas")
    expect(offers.get_by_role("option").first).to_contain_text("treasure")
    page.keyboard.press("Tab")
    expect(line(page, 3)).to_have_text("treasure")
    page.keyboard.type(" treas")
    expect(offers).to_be_visible()
    page.keyboard.press("Enter")
    expect(line(page, 3)).to_have_text("treasure treas")


def test_hover_explains_a_word_by_mouse_and_by_key(page, expect):
    start(page, "main: 1 twice halt\n; Doubles <b>it</b>.\ntwice: ( n -- m ) dup add ret\n")
    line(page, 3).get_by_text("dup").hover()
    expect(page.locator(".editor-hover")).to_contain_text("a -- a a")
    page.mouse.move(0, 0)
    go_to_line(page, 1)
    for _ in "ce halt":
        page.keyboard.press("ArrowLeft")
    page.keyboard.press("Control+i")
    expect(page.locator(".editor-hover", has_text="Doubles <b>it</b>.")).to_be_visible()


def test_each_line_ends_with_the_depth_of_the_stack(page, expect):
    start(page, "main: ( -- )\n    1 2 3\n    add\n    drop drop\n    halt\n")
    for number, depth in [(2, "3"), (3, "2"), (4, "0")]:
        expect(line(page, number)).to_have_attribute("data-depth", depth)
    go_to_line(page, 2)
    page.keyboard.type(" 4")
    expect(line(page, 3)).to_have_attribute("data-depth", "3")
    line(page, 3).hover()
    expect(page.locator(".cm-content")).to_have_attribute("title", re.compile("this line is 3"))


def test_a_conditional_breakpoint_stops_when_it_is_true(page, expect):
    start(page, COUNTER.replace("; One more.", "count print_number") + SHOW)
    number_of(page, 6).click(button="right")
    answer(page, "Set breakpoint", "count ==")
    expect(page.locator(".editor-question [role=alert]")).not_to_be_empty()
    answer(page, "Set breakpoint", "count == 7")
    expect(page.locator(".editor-question")).to_have_count(0)
    run(page)
    expect(page.locator(".current-line")).to_have_text("count 10 eq")
    assert bytes(page.evaluate("retrovm.run(0)")["top"][0]).strip(b"\0 ") == b"0123456"


def test_a_breakpoint_moves_to_code_and_follows_edits(page, expect):
    start(page, COUNTER)
    dot = page.locator(".breakpoint")
    go_to_line(page, 4)
    page.keyboard.press("F9")
    wait_until_beside(page, 5)
    go_to_line(page, 1)
    page.keyboard.type("\n\n")
    wait_until_beside(page, 7)
    page.keyboard.press("Control+Period")
    page.keyboard.press("F2")
    expect(page.locator(".current-line")).to_have_text("count 1 add  set count")
    number_of(page, 7).click()
    expect(dot).to_have_count(0)
    assert run(page)["status"] == "halted"


def wait_until_beside(page, number):
    """Waits for the breakpoint to come under a pointer that is beside that line."""
    gutter = page.locator(".editor-breakpoints")
    row = line(page, number).bounding_box()
    y = row["y"] + row["height"] / 2 - gutter.bounding_box()["y"]
    gutter.hover(position={"x": 8, "y": y})
    playwright.expect(page.locator(".breakpoint:hover")).to_be_visible()


def test_the_current_word_keeps_its_place_in_a_text_that_does_not_build(page, expect):
    start(page, "main:\n    6 7 mul halt\n")
    page.keyboard.press("Control+Period")
    expect(page.locator(".current-word")).to_have_text("7")
    go_to_line(page, 1)
    page.keyboard.insert_text("\nzork\n")
    expect(page.locator(".editor-problems")).to_contain_text("last good build")
    page.keyboard.press("Control+Period")
    expect(page.locator(".current-word")).to_have_text("mul")


def test_a_fault_is_marked_and_lines_show_their_share_of_the_cycles(page, expect):
    start(page, "main:\n    1000 begin  1 sub  dup 0 eq until\n    1 swap div\n    halt\n")
    run(page)
    expect(page.locator(".fault-line")).to_have_text("1 swap div")
    expect(page.locator(".share").first).to_have_attribute(
        "title", re.compile(r"^(99|100)\.\d% of")
    )


def test_a_macro_marks_the_word_inside_it_too(page, expect):
    start(page, ".macro twice\n    dup add\n.endmacro\nmain: 1 twice halt\n")
    page.keyboard.press("Control+Period")
    expect(page.locator(".current-word")).to_have_text("twice")
    expect(page.locator(".macro-word")).to_have_text("dup")


def test_a_step_opens_the_file_of_its_word_but_an_edit_does_not(page, expect):
    start(page, 'main: part halt\n.include "part.asm"\n', {"part.asm": "\n" * 99 + "part: 5 ret"})
    page.keyboard.press("Control+Period")
    expect(shown_tab(page)).to_have_text("part.asm")
    expect(page.locator(".current-word")).to_be_in_viewport()
    tabs(page).first.click()
    go_to_line(page, 3)
    page.keyboard.insert_text("other: ( -- a b ) 1 2 ret")
    page.locator(".cm-content").blur()
    expect(line(page, 3)).to_have_attribute("data-depth", "2")
    expect(shown_tab(page)).to_have_text("main.asm")


def test_a_place_in_the_library_opens_its_file_read_only(page, expect):
    start(page, '.include "console.asm"\nmain: -999999 5 jump print')
    run(page)
    expect(shown_tab(page)).to_have_text("console.asm")
    page.locator(".fault-line").click()
    page.keyboard.type("zork")
    expect(page.locator(".cm-content")).to_contain_text("print: ( address length -- )")
    expect(page.locator(".cm-content")).not_to_contain_text("zork")


def test_files_are_made_renamed_and_deleted_and_keep_their_own_undo(page, expect):
    start(page, "main: 1 halt")
    go_to_line(page, 1)
    page.keyboard.type(" ; first")
    press(page, "New file")
    for bad in ["MAIN.asm", "../up.asm", ""]:
        answer(page, "Create", bad)
        expect(page.locator(".editor-question [role=alert]")).not_to_be_empty()
    answer(page, "Create", "other.asm")
    expect(shown_tab(page)).to_have_text("other.asm")
    page.keyboard.insert_text(SHOW + "main: 2 show")
    press(page, "Rename")
    answer(page, "Rename", "second.asm")
    expect(tabs(page)).to_have_text(["main.asm", "second.asm"])
    press(page, "Make main")
    expect(tabs(page)).to_have_text(["second.asm", "main.asm"])
    assert result(page) == "2"

    tabs(page).last.click()
    go_to_line(page, 1)
    page.keyboard.press("Control+z")
    expect(line(page, 1)).to_have_text("main: 1 halt")
    press(page, "Delete")
    answer(page, "Cancel")
    expect(tabs(page)).to_have_count(2)
    press(page, "Delete")
    answer(page, "Delete")
    expect(tabs(page)).to_have_text(["second.asm"])
    go_to_line(page, 1)
    page.keyboard.press("Control+z")
    expect(line(page, 1)).to_have_text("")


def test_thirty_files_are_reached_by_keys_and_keep_their_scroll(page, expect):
    text = "".join(f"; line {number}\n" for number in range(200))
    start(page, "main: halt\n", {f"part{number:02}.asm": text for number in range(30)})
    tabs(page).first.click()
    page.keyboard.press("End")
    expect(shown_tab(page)).to_have_text("part29.asm")
    expect(shown_tab(page)).to_be_in_viewport()
    go_to_line(page, 1)
    page.keyboard.press("Control+End")
    expect(page.get_by_text("; line 199")).to_be_in_viewport()
    page.get_by_label("All files").select_option("part07.asm")
    expect(page.get_by_text("; line 0")).to_be_in_viewport()
    tabs(page).last.click()
    expect(page.get_by_text("; line 199")).to_be_in_viewport()


def test_line_ends_stay_as_they_were(page, expect):
    text = 'main: 1\r\nhalt\n.incbin "main.asm"\r; end'
    start(page, text)
    go_to_line(page, 2)
    page.keyboard.type(" ; a\n; b")
    page.keyboard.press("Control+Period")
    rom = bytes(page.evaluate("retrovm.rom().then((rom) => [...rom])"))
    content = zlib.decompress(rom[rom.index(b"x\x9c") :])
    assert b'main: 1\r\nhalt ; a\r\n; b\n.incbin "main.asm"\r; end' in content


def test_keys_comment_indent_search_and_leave(page, expect):
    start(page, "PRINT 1\nPRINT 22\n", main="main.bas")
    go_to_line(page, 1)
    page.keyboard.press("Control+/")
    page.keyboard.press("Tab")
    assert line(page, 1).text_content() == "    ' PRINT 1"
    page.keyboard.press("Escape")
    page.keyboard.press("Tab")
    expect(page.locator(".cm-content")).not_to_be_focused()
    go_to_line(page, 1)
    page.keyboard.press("Control+f")
    page.keyboard.type("22")
    expect(page.locator(".cm-searchMatch")).to_have_text("22")


def test_a_dropped_picture_is_shown_and_used_and_not_replaced_unasked(page, expect):
    start(page, "\nmain: halt\n")
    drop(page, {"blob.png": BLOB}, ".cm-content")
    expect(page.locator(".editor-preview")).to_have_text("blob.png: 32x16 pixels")
    drop(page, {"blob.png": (ROOT / "examples/art/ground.png").read_bytes()})
    answer(page, "Cancel")
    tabs(page).first.click()
    go_to_line(page, 1)
    page.keyboard.press("Control+a")
    page.keyboard.insert_text(SHOW + '.sprites blob, "blob.png", 16, 16\nmain: blob.frames show')
    assert result(page) == "2"


def test_a_chosen_source_replaces_its_namesake_and_undo_brings_that_back(page, expect):
    start(page, "main: 1 halt")
    with page.expect_file_chooser() as chooser:
        press(page, "Add files")
    chooser.value.set_files({"name": "main.asm", "mimeType": "", "buffer": b"main: 2 halt"})
    answer(page, "Replace")
    expect(line(page, 1)).to_have_text("main: 2 halt")
    go_to_line(page, 1)
    page.keyboard.press("Control+z")
    expect(line(page, 1)).to_have_text("main: 1 halt")


def test_a_dropped_zip_opens_as_a_project_and_a_bad_one_changes_nothing(page, expect):
    start(page, COUNTER)
    drop(page, {"cut.zip": b"PK\x03\x04"})
    expect(page.locator(".notice.problem")).to_contain_text("cut.zip")
    page.locator(".notice.problem button").click()
    expect(tabs(page)).to_have_text(["main.asm"])

    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("game.asm", '.include "parts/answer.asm"\nmain: ANSWER show\n')
        archive.writestr("parts/answer.asm", SHOW + ".const ANSWER = 42\n")
    drop(page, {"game.zip": packed.getvalue()})
    expect(tabs(page)).to_have_text(["game.asm", "answer.asm"])
    assert result(page) == "42"


def test_a_dropped_ptc_program_opens_as_a_project(page, expect):
    start(page, COUNTER)
    drop(page, {"COUNT.PTC": (ROOT / "tests/stored/formats/upgrade/COUNT.PTC").read_bytes()})
    expect(tabs(page)).to_have_text([re.compile(r"count\.bas", re.IGNORECASE)])
    expect(page.locator(".is-instruction", has_text="PRINT").first).to_be_visible()


def test_markup_in_a_name_or_a_text_stays_text(page, expect):
    markup = "<img src=x class=markup>"
    start(page, f"main: halt ; {markup}\n")
    go_to_line(page, 2)
    page.keyboard.insert_text(f'.assert 0, "{markup}"')
    expect(page.locator(".editor-problems li")).to_contain_text(markup)
    expect(page.locator(".markup")).to_have_count(0)

    # Such a name does not build, but it is shown so that it can be changed.
    with pytest.raises(playwright.Error, match="cannot name a file"):
        start(page, SHOW + "main: 3 show", main=f"{markup}.asm")
    expect(shown_tab(page)).to_have_text(f"{markup}.asm")
    press(page, "Rename")
    expect(page.locator(".editor-question")).to_contain_text(markup)
    expect(page.locator(".markup")).to_have_count(0)
    answer(page, "Rename", "a&amp;b.asm")
    expect(shown_tab(page)).to_have_text("a&amp;b.asm")
    assert result(page) == "3"
