"""The Studio's third column: the stacks, the variables, memory and the log."""

import re

import pytest
from playwright.sync_api import expect

from support.keeping import NO_PYTHON
from support.studio import PATIENCE_MS

expect.set_options(timeout=PATIENCE_MS)

FACTORIAL = """\
factorial: ( n -- product )
    .local .n
    set .n
    .n 2 lt if  wait 1 ret  endif
    .n 1 sub factorial  .n mul  ret

main:
    3 factorial
"""
COUNTER = """\
.include "log.asm"
.var other = 9, count = 64
main:
    count 1 add set count
    count "count" log_value
    wait
    jump main
"""
MARKUP = "<b>x</b><img src=y>"
# This notes each animation, and each request for memory that the page sends to Python.
WATCH = """
window.animated = [];
window.memoryRequests = 0;
const animate = Element.prototype.animate, post = Worker.prototype.postMessage;
Element.prototype.animate = function (...parts) {
    if (this.closest("#inside")) animated.push(this.classList[1]);
    return animate.apply(this, parts);
};
Worker.prototype.postMessage = function (...parts) {
    if (JSON.stringify(parts[0]).includes('"memory"')) memoryRequests++;
    return post.apply(this, parts);
};
"""


@pytest.fixture(scope="module")
def page(open_shared_studio):
    return open_shared_studio(before=WATCH)


def load(page, source, name="main.asm", frames=0):
    page.evaluate("([name, text]) => retrovm.open({[name]: text}, name)", [name, source])
    page.evaluate(
        "frames => { animated.length = memoryRequests = 0; return retrovm.run(frames) }", frames
    )


def step(page, name="Forward a word", times=1):
    for _ in range(times):
        page.get_by_role("button", name=name).click()
        page.evaluate("retrovm.run(0)")  # This waits for its turn, behind the step.


def inside(page, selector):
    return page.locator("#inside").locator(selector)


def texts(page, selector):
    return inside(page, selector).all_text_contents()


def cells(page):
    """The kept, pushed and popped cells, each from the top down."""
    return [" ".join(texts(page, f".cell.{kind}")) for kind in ("kept", "pushed", "popped")]


def variables(page, kind=""):
    names, values = (texts(page, f".inside-variables {kind} .{part}") for part in ("name", "value"))
    return dict(zip(names, values, strict=True))


def test_it_says_what_will_appear_before_python_has_started(open_studio):
    page = open_studio(before=NO_PYTHON, wait=False)
    expect(inside(page, ".inside-stack")).to_contain_text("will pile up here")
    expect(inside(page, ".inside-variables")).to_contain_text("will be listed here")
    expect(inside(page, ".inside-log")).to_contain_text("will appear here")


def test_cells_have_their_names_and_an_outer_calls_are_dimmer(page):
    load(page, "area: ( width height -- size )\n mul ret\nmain:\n 1 65 7 area\n")
    step(page, times=4)
    assert texts(page, ".inside-stack .own .name") == ["height", "width"]
    assert texts(page, ".inside-stack .own .cell") == ["7", "65"]
    assert texts(page, ".inside-stack .outer .cell") == ["1"]
    assert inside(page, ".cell").nth(1).get_attribute("title") == "65 = 0x41 'A'"
    page.get_by_role("listbox", name="Stack").focus()
    page.keyboard.press("End")
    page.keyboard.press("ArrowUp")
    assert texts(page, ".inside-stack .detail") == ["0x41 'A'"]


def test_a_word_pops_and_pushes_in_both_directions_even_the_same_value(page):
    load(page, "main:\n 5 0 16 and  drop drop\n")
    step(page, times=3)
    assert cells(page) == ["0 5", "16", ""]
    step(page)
    assert cells(page) == ["5", "0", "16 0"]
    step(page, "Back a word")
    assert cells(page) == ["5", "16 0", "0"]
    step(page, "Back a word")
    assert cells(page) == ["0 5", "", "16"]


@pytest.mark.parametrize(
    ("motion", "moved"), [("reduce", []), ("no-preference", ["pushed", "popped"])]
)
def test_cells_move_unless_the_user_prefers_not(page, motion, moved):
    page.emulate_media(reduced_motion=motion)
    load(page, "main:\n 5 drop 6\n")
    step(page, times=2)
    assert page.evaluate("animated") == moved


def test_what_an_ended_program_left_is_its_result(page):
    load(page, "6 7 mul\n", frames=1)
    assert texts(page, ".result .cell") == ["42"]
    expect(inside(page, ".cell")).to_be_in_viewport(ratio=1)


def test_each_recursive_call_has_its_own_locals(page):
    load(page, FACTORIAL, frames=1)
    assert texts(page, "[role=option] .routine") == ["factorial"] * 3 + ["main"]
    assert texts(page, "[role=option] .line") == ["line 4", "line 5", "line 5", "line 8"]
    assert texts(page, "[role=option] .picture")[0] == "( n -- product )"
    assert variables(page) == {".n": "1"}
    page.get_by_role("listbox", name="Calls").get_by_role("option").nth(2).click()
    assert variables(page) == {".n": "3"}
    page.keyboard.press("ArrowUp")
    assert variables(page) == {".n": "2"}


def test_choosing_a_call_shows_its_word(page):
    load(page, "inner:\n wait wait ret\n" + "\n" * 300 + "main:\n inner ; far below\n", frames=1)
    page.get_by_role("listbox", name="Calls").get_by_text("main").click()
    expect(page.locator("#source").get_by_text("far below")).to_be_in_viewport()


def test_the_top_and_bottom_of_deep_stacks_can_be_seen(page):
    source = ".var left = 4000\ndive:\n left 1 sub set left\n left if dive else halt endif ret\n"
    load(page, source + "main:\n.repeat 250, i\n i\n.endrepeat\n dive\n", frames=10)
    assert texts(page, ".inside-stacks .detail") == ["250 deep", "4001 deep"]
    expect(inside(page, ".cell").get_by_text("249")).to_be_in_viewport()
    page.get_by_role("listbox", name="Calls").press("End")
    expect(inside(page, ".inside-calls [aria-selected=true] .routine")).to_have_text("main")
    expect(inside(page, ".inside-calls [aria-selected=true]")).to_be_in_viewport()
    assert inside(page, "[role=option]").count() < 50


def test_a_changed_variable_and_its_byte_are_marked(page):
    load(page, COUNTER)
    step(page, times=3)
    assert variables(page, ".changed") == {}
    assert page.evaluate("memoryRequests") == 0
    page.get_by_role("listbox", name="Variables").get_by_text("count").click()
    expect(inside(page, ".bytes").first).to_have_text(re.compile("^40 00 00 00"))
    step(page)
    assert variables(page, ".changed") == {"count": "65"}
    expect(inside(page, ".inside-memory .changed")).to_have_text(["41", "A"])
    assert page.evaluate("memoryRequests") > 0
    step(page, "Back a word")
    assert variables(page, ".changed") == {"count": "64"}
    step(page, "Back a word")
    assert variables(page, ".changed") == {}
    expect(inside(page, ".inside-memory .changed")).to_have_count(0)


def test_many_variables_can_be_filtered(page):
    load(page, "".join(f".var v{n} = {n}\n" for n in range(100)) + "main:\n wait\n")
    page.get_by_label("Filter the variables").fill("V77")
    assert variables(page) == {"v77": "77"}


def test_memory_goes_to_an_expression_and_pages_by_keys_and_wheel(page):
    load(page, "main:\n wait\ntable:\n.repeat 200, i\n.byte i\n.endrepeat\n")
    inside(page, ".inside-memory summary").click()
    field, first_row = page.get_by_label("Address or expression"), inside(page, ".bytes").first
    field.fill("nowhere")
    field.press("Enter")
    expect(inside(page, ".problem")).to_contain_text("nowhere")
    field.fill("table + 65")
    field.press("Enter")
    expect(first_row).to_have_text("41 42 43 44 45 46 47 48")
    assert texts(page, ".inside-memory .text")[0] == "ABCDEFGH"
    assert texts(page, ".problem") == [""]
    for key, start in ("PageDown", "71"), ("ArrowUp", "69"), ("PageUp", "39"):
        page.get_by_label("Bytes of memory").press(key)
        expect(first_row).to_have_text(re.compile(f"^{start}"))
    first_row.hover()
    page.mouse.wheel(0, 60)
    expect(first_row).to_have_text(re.compile("^49"))


def test_the_log_shortens_when_one_goes_back(page):
    load(page, COUNTER, frames=3)
    assert [text[-2:] for text in texts(page, ".inside-log .text")] == ["65", "66", "67"]
    assert texts(page, ".inside-log .frame") == ["0", "1", "2"]
    step(page, "Back a frame")
    assert [text[-2:] for text in texts(page, ".inside-log .text")] == ["65", "66"]


def test_the_log_follows_its_end_unless_it_is_scrolled(page):
    load(page, COUNTER, frames=20)
    lines = inside(page, ".inside-log .text")
    expect(lines.last).to_be_in_viewport()
    lines.first.scroll_into_view_if_needed()
    page.evaluate("retrovm.run(5)")
    expect(lines).to_have_count(25)
    expect(lines.first).to_be_in_viewport()


def test_while_it_plays_the_panels_keep_up_and_nothing_moves(page):
    load(page, COUNTER)
    page.get_by_role("button", name="Play", exact=True).click()
    expect(inside(page, ".inside-hint")).to_contain_text("Slow")
    expect(inside(page, ".inside-variables .changed .name")).to_have_text("count")
    page.get_by_role("button", name="Pause", exact=True).click()
    frames = page.evaluate("retrovm.run(0)")["frames"]
    assert variables(page)["count"] == str(64 + frames)
    assert page.evaluate("animated") == []


def test_markup_in_the_log_stays_text(page):
    load(page, f'.include "log.asm"\nmain:\n "{MARKUP}" log\n', frames=1)
    assert texts(page, ".inside-log .text") == [MARKUP]
    assert inside(page, "b, img").count() == 0


def test_basic_has_only_calls_and_markup_in_its_strings_stays_text(page):
    load(page, f'A$="{MARKUP}"\nGOSUB @REST\n@REST\nVSYNC 9\n', "main.bas", frames=2)
    expect(inside(page, ".inside-stack")).to_be_hidden()
    assert texts(page, "[role=option] .routine") == ["@REST", "main"]
    assert variables(page) == {"A$": f'"{MARKUP}"'}
    assert inside(page, "b, img").count() == 0
