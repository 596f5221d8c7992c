"""The Studio's projects: nothing that was typed is lost. None of this needs Python in the page."""

import gzip
import json

import pytest
from playwright.sync_api import expect

from support.keeping import NO_PYTHON, choose, link_to, source, stored, type_first
from support.studio import PATIENCE_MS

expect.set_options(timeout=PATIENCE_MS)

# A record as the first release stores it. Every later release must open it.
RECORD = (
    '{"version":1,"name":"Old work","example":"digits","savedAt":1798630000000,"main":"a.asm",'
    '"files":[{"path":"a.asm","text":"6 7 mul ; é\\n"},{"path":"art/b.png","base64":"AP+A"}]}'
)
REFUSE = """Object.defineProperty(window, "localStorage", {
    get() { throw new DOMException("no", "SecurityError"); }
});"""
FILL = """() => {
    let filler = "";
    for (let size = 1 << 23; size; size >>= 1) {
        try {
            localStorage.setItem("filler", filler + "x".repeat(size));
            filler += "x".repeat(size);
        } catch {}
    }
}"""


@pytest.fixture
def visit(open_studio):
    def visit(fragment="example=digits&paused", context=None, before=""):
        return open_studio(fragment, context=context, before=NO_PYTHON + before, wait=False)

    return visit


def name(page):
    return page.locator("#project-name")


def state(page):
    return page.locator("#project-state")


def texts(page):
    return {record["name"]: record["files"][0]["text"] for record in stored(page)}


def is_leaving_questioned(page):
    return page.evaluate("!dispatchEvent(new Event('beforeunload', {cancelable: true}))")


def test_a_first_visit_opens_the_maze_and_stores_nothing(visit):
    page = visit("")
    expect(name(page)).to_have_text("Maze")
    expect(page.locator("dialog[open], .notice")).to_have_count(0)
    assert stored(page) == []


def test_an_edit_outlives_a_reload_and_a_tab_that_is_closed_at_once(visit):
    page = visit()
    type_first(page, "; one ")
    expect(state(page)).to_have_text("Saved")
    assert "project=" in page.url and "example=" not in page.url
    page.reload()
    expect(source(page)).to_contain_text("; one main:")
    type_first(page, "; two ")
    page.close()
    later = visit("paused", page.context)
    expect(source(later)).to_contain_text("; two ; one main:")
    assert len(stored(later)) == 1


def test_an_example_or_a_link_of_the_same_name_replaces_nothing(visit):
    page = visit()
    type_first(page, "; mine ")
    mine = "Digits copy"
    page.evaluate("location.hash = 'example=digits&paused'")
    expect(page.locator(".notice")).to_contain_text(f"You have an edited copy, “{mine}”")
    expect(source(page)).not_to_contain_text("mine")
    type_first(page, "; again ")
    expect(name(page)).to_have_text(f"{mine} (2)")

    page.evaluate("hash => location.hash = hash", link_to(name=mine))
    expect(source(page)).to_contain_text("6 7 mul")
    assert len(stored(page)) == 2
    type_first(page, "; theirs ")
    firsts = {name: text.split()[1] for name, text in texts(page).items()}
    assert firsts == {mine: "mine", f"{mine} (2)": "again", f"{mine} (3)": "theirs"}

    page.evaluate("location.hash = 'example=digits&paused'")
    page.get_by_role("button", name="Open my copy").click()
    expect(source(page)).to_contain_text("; again ")


def test_new_rename_duplicate_open_and_delete(visit):
    page = visit()
    choose(page, "Projects", "New BASIC project")
    type_first(page, "'A")
    choose(page, "Projects", "Rename…")
    page.keyboard.type("__proto__ <b>&\n")
    expect(name(page)).to_have_text("__proto__ <b>&")
    choose(page, "Projects", "Duplicate")
    type_first(page, "'B")
    page.reload()
    expect(name(page)).to_have_text("__proto__ <b>& (2)")

    choose(page, "Projects", "Rename…")
    page.keyboard.type("__proto__ <b>&\n")
    expect(page.locator("dialog[open]")).to_contain_text("Another project has this name")
    page.keyboard.press("Escape")
    choose(page, "Projects", "Delete…")
    page.keyboard.press("Enter")  # The focus is on Cancel.
    expect(page.locator("dialog[open]")).to_have_count(0)
    assert sorted(text[:4] for text in texts(page).values()) == ["'AAC", "'B'A"]

    choose(page, "Projects", "__proto__ <b>&")
    choose(page, "Projects", "Delete…")
    page.locator("dialog[open]").get_by_role("button", name="Delete").click()
    expect(name(page)).to_have_text("__proto__ <b>& (2)")
    assert list(texts(page)) == ["__proto__ <b>& (2)"]


def test_the_menus_work_by_keyboard(visit):
    page = visit()
    expect(source(page)).to_contain_text("digit_sum")
    page.get_by_role("button", name="Projects", exact=True).focus()
    for key in ("Enter", "ArrowDown", "ArrowDown", "ArrowUp", "Enter"):
        page.keyboard.press(key)
    expect(source(page)).to_contain_text('PRINT "HELLO')
    choose(page, "Examples", "Firefly firefly.asm")
    expect(name(page)).to_have_text("Firefly")
    page.go_back()
    expect(name(page)).to_have_text("Maze")


def test_the_later_of_two_tabs_saves_a_copy(visit):
    first = visit(link_to(name="Ours"))
    type_first(first, "1 ")
    second = visit("project=Ours&paused", first.context)
    expect(state(second)).to_have_text("Saved")
    type_first(first, "2 ")
    expect(state(second)).to_have_text("Changed in another tab")
    type_first(second, "3 ")
    expect(second.locator(".notice")).to_contain_text("this one is now “Ours (2)”")
    type_first(first, "4 ")
    assert texts(first) == {"Ours": "4 2 1 6 7 mul", "Ours (2)": "3 1 6 7 mul"}


def test_refused_storage_is_said_and_the_work_can_be_rescued(visit):
    page = visit(link_to(name="Mine"), before=REFUSE)
    expect(name(page)).to_have_text("Mine")
    assert not is_leaving_questioned(page)
    type_first(page, "1 ")
    expect(state(page)).to_have_text("Not saved")

    choose(page, "Projects", "New BASIC project")
    expect(page.locator(".notice")).to_contain_text("“Mine” is not saved: this browser refuses")
    assert is_leaving_questioned(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download it").click()
    choose(page, "Projects", "Mine Not saved")
    expect(source(page)).to_have_text("1 6 7 mul")

    elsewhere = visit()
    with elsewhere.expect_file_chooser() as chooser:
        choose(elsewhere, "Projects", "Open a project file…")
    chooser.value.set_files(download.value.path())
    expect(source(elsewhere)).to_have_text("1 6 7 mul")


def test_full_storage_keeps_the_last_save_and_saving_resumes(visit):
    page = visit(link_to(name="Mine"))
    type_first(page, "1 ")
    page.evaluate(FILL)
    type_first(page, "2 ")
    expect(page.locator(".notice")).to_contain_text("storage is full")
    assert texts(page) == {"Mine": "1 6 7 mul"}
    assert is_leaving_questioned(page)

    page.evaluate("localStorage.removeItem('filler')")
    expect(state(page)).to_have_text("Saved")
    expect(page.locator(".notice")).to_have_count(0)
    assert texts(page) == {"Mine": "2 1 6 7 mul"}
    assert not is_leaving_questioned(page)


def test_a_stored_record_opens_whole_beside_ones_that_cannot(visit):
    others = {"retrovm.project.2": RECORD[:60], "retrovm.project.3": '{"version":2}'}
    records = others | {"retrovm.project.1": RECORD}
    page = visit("paused", before=f"Object.assign(localStorage, {json.dumps(records)});")
    expect(name(page)).to_have_text("Old work")
    type_first(page, "1 ")
    with page.expect_download() as download:
        choose(page, "Download", "Project file", exact=False)
    assert json.loads(gzip.decompress(download.value.path().read_bytes()))["files"] == [
        {"path": "a.asm", "text": "1 6 7 mul ; é\n"},
        {"path": "art/b.png", "base64": "AP+A"},
    ]
    for label, text in zip(("A damaged", "newer release"), others.values(), strict=True):
        with page.expect_download() as download:
            choose(page, "Projects", label, exact=False)
        assert download.value.path().read_text() == text
    assert others.items() <= page.evaluate("({...localStorage})").items()
