"""The panel above the source, as a learner uses it."""

import pytest

from support.lessons import solution
from support.studio import wait_for_python

expect = pytest.importorskip("playwright.sync_api").expect

PATIENCE = {"timeout": 60_000}


@pytest.fixture(scope="module")
def page(open_shared_studio):
    return open_shared_studio("example=01-stack", wait=False)


def panel(page):
    return page.get_by_role("region", name="Tests")


def button(page, name):
    return panel(page).get_by_role("button", name=name)


def hears(page, text):
    expect(panel(page).get_by_role("status")).to_contain_text(text, **PATIENCE)


def go_to(page, example):
    page.evaluate("name => { location.hash = `example=${name}` }", example)


def choose(page, menu, item):
    page.get_by_role("button", name=menu).click()
    page.get_by_role("menuitem", name=item).click()


def type_in_the_gap(page, words):
    """In the place of the gap's one line."""
    page.locator(".cm-content").press("Control+Home")
    page.locator(".cm-line", has_text="your words go below").click()
    for key in ("End", "ArrowRight", "Shift+End"):
        page.keyboard.press(key)
    page.keyboard.type(words)


def test_a_learner_fails_fills_the_gap_passes_and_goes_on(page):
    go_to(page, "01-stack")
    hears(page, "0 of 3 pass. water freezes at 32: got 0, wanted 32. 8 cycles, par 21.")
    expect(page.get_by_role("button", name="Play", exact=True)).to_be_visible(
        **PATIENCE
    )  # It has halted.
    expect(page.locator(".cm-line").first).to_be_in_viewport()
    expect(page.locator(".cm-line").first).to_contain_text("This machine keeps")
    expect(button(page, "Next")).to_be_hidden()
    assert panel(page).bounding_box()["height"] < 150

    type_in_the_gap(page, "nonsense ")
    expect(page.get_by_role("list", name="Problems")).to_contain_text("nonsense", **PATIENCE)
    expect(page.locator(".cm-line", has_text="nonsense")).to_be_in_viewport(ratio=1)

    type_in_the_gap(page, solution("01-stack").strip())
    hears(page, "All pass")
    button(page, "Read on").click()
    expect(page.locator(".cm-line", has_text="par is the number")).to_be_in_viewport()
    expect(panel(page).get_by_role("img", name="Passed")).to_have_count(3)

    button(page, "Next: Shuffling").click()
    hears(page, "0 of 3 pass. a yard of 10 and a pond of 4: got 10, wanted 84.")
    expect(button(page, "Tests")).to_be_focused()
    expect(button(page, "Next")).to_be_hidden()

    choose(page, "Lessons", "1. The stack ✓ Passed")
    hears(page, "All pass")
    choose(page, "Lessons", "Start afresh")
    hears(page, "0 of 3 pass. water freezes")
    choose(page, "Projects", "The stack copy")
    hears(page, "All pass")

    choose(page, "Lessons", "10. Recursion")
    hears(page, "rock stays dry")
    button(page, "Go to the gap").click()
    expect(page.locator(".cm-line", has_text=".x .y wet")).to_be_in_viewport(ratio=1)


def test_over_par_is_not_called_wrong(page):
    go_to(page, "04-variables")
    hears(page, "points add up: got 0")
    type_in_the_gap(page, "score add set score  score best max set best ")
    hears(page, "points add up: right, but over par. 41 cycles, par 39.")
    expect(panel(page).get_by_role("img", name="Slow")).to_have_count(3)
    expect(button(page, "Next")).to_be_hidden()

    page.keyboard.type("no_such_word ")
    expect(panel(page)).to_contain_text("Waiting for the marked error", **PATIENCE)


def test_a_failure_leads_to_its_line_and_can_be_stepped_through(page):
    go_to(page, "05-decisions")
    hears(page, "10 is even")
    button(page, "got 7, wanted 22").click()
    expect(page.locator(".cm-line", has_text="7 hail  22 expect")).to_be_in_viewport(**PATIENCE)

    button(page, "Step through it: 7 is odd").click()
    expect(button(page, "Back to main")).to_be_visible(**PATIENCE)
    expect(page.locator("#clock")).to_contain_text("cycle 0", **PATIENCE)
    page.get_by_role("button", name="Forward a word").click()
    expect(page.locator(".current-word")).to_have_text("hail", **PATIENCE)
    button(page, "Back to main").click()
    expect(button(page, "Back to main")).to_be_hidden(**PATIENCE)
    expect(page.locator(".current-word")).to_have_text("halt", **PATIENCE)


def test_an_endless_test_gives_way_and_a_test_is_stepped_with_the_seed_of_its_check(page):
    lesson = '; YOUR TURN\nmain: halt\n.test "t", 2000000000\n.on: jump .on\n.endtest\n'
    open_text = "text => retrovm.open({'own.asm': text}, 'own.asm')"
    wait_for_python(page)
    page.evaluate(
        """() => {
            const { postMessage } = Worker.prototype;
            Worker.prototype.postMessage = function (request) {
                window.isTesting ||= request.name === "test";
                postMessage.call(this, request);
            };
        }"""
    )
    page.evaluate(open_text, lesson)
    page.wait_for_function("window.isTesting")
    page.evaluate(open_text, lesson.replace("jump .on", "1 2 expect"))
    hears(page, "got 1, wanted 2")
    button(page, "Step through it").click()
    assert page.evaluate("retrovm.run(0)")["seed"] == 0


def test_a_program_that_is_no_lesson_is_tested_only_when_asked(page):
    go_to(page, "digits")
    expect(button(page, "Tests")).to_have_attribute("aria-expanded", "false", **PATIENCE)
    expect(page.locator(".current-word")).to_have_text("halt", **PATIENCE)
    expect(panel(page).get_by_role("status")).to_be_empty()
    button(page, "Tests").press("Enter")
    hears(page, "1 of 2 pass. below zero: got 0, wanted 7. 16 cycles.")

    page.evaluate("retrovm.open({'plain.asm': 'halt'}, 'plain.asm')")
    expect(panel(page)).to_be_hidden(**PATIENCE)
