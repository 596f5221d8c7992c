"""A page's saves: earlier and damaged ones, full storage, two tabs, and the player's file."""

import base64
import gzip
import json

import pytest

from retrovm import charset
from retrovm.host.program import open_program
from retrovm.web import document, exporter

from support import ROOT
from support.browser import wait_until_ready

NO_FILES = {
    "data": base64.b64encode(gzip.compress(b"")).decode(),
    "art": [0, 0],
    "contents": {},
    "substitutes": {},
    "names": [],
    "canSave": True,
    "maxSaves": 1000,
}
LONG = "ab" * 100  # Its entry does not fit in a room of 50, and a list of names does.
OPEN = ("open", "new", "old")
STORED = ("stored",)


def save(name, content):
    return "write", "MEM", name, content


def load(name):
    return "read", "MEM", name, "MEM"


def delete(name):
    return "delete", "MEM", name


def earlier(name, content):
    return "store", f"retrovm:old:MEM:{name}", base64.b64encode(bytes.fromhex(content)).decode()


@pytest.fixture(scope="module")
def ask(chromium):
    """A function that gives the answers of files.js, over a storage that starts empty."""
    driver = (ROOT / "tests" / "support" / "page_host.js").read_text(encoding="utf-8")

    def ask(*calls):
        question = json.dumps({"files": NO_FILES, "calls": calls})
        return page.evaluate(f"askHost({question})")["answers"]

    with chromium.new_context(offline=True) as context:
        page = context.new_page()
        page.add_script_tag(content=document.join_modules("files.js", "saved-games.js") + driver)
        yield ask


def test_earlier_saves_are_copied_and_left(ask):
    calls = earlier("A", "01"), earlier("B", "02"), OPEN, ("files",), save("A", "03"), delete("B")
    assert ask(*calls, ("open", "old"), load("A"), load("B")) == [
        [["MEM", "A"], ["MEM", "B"]],
        True,
        True,
        "01",
        "02",
    ]
    assert ask(earlier("A", "01"), OPEN, ("open", "new"), load("A")) == ["01"]
    assert ask(earlier("A", "01"), ("open", "new"), load("A")) == [None]


def test_a_pages_own_save_is_not_replaced(ask):
    calls = earlier("A", "01"), earlier("B", "02"), ("open", "new"), save("A", "03"), OPEN
    assert ask(*calls, load("A"), load("B")) == [True, "03", "02"]


@pytest.mark.parametrize("room", [1000, 50])
@pytest.mark.parametrize("change", [delete("A"), ("rename", "MEM", "A", "C")])
def test_a_save_that_is_gone_stays_gone(ask, room, change):
    calls = earlier("A", LONG), earlier("B", LONG), ("room", room), OPEN, ("room", 1000), change
    assert ask(*calls, OPEN, load("A"), load("B")) == [True, None, LONG]


@pytest.mark.parametrize("room", [50, -1])
def test_earlier_saves_load_while_storage_is_full_and_are_copied_later(ask, room):
    calls = earlier("A", LONG), ("room", room), OPEN, load("A"), OPEN, load("A"), ("files",)
    later = ("room", 1000), OPEN, ("open", "new"), load("A")
    assert ask(*calls, *later) == [LONG, LONG, [["MEM", "A"]], LONG]


def test_a_save_made_while_storage_was_full_beats_the_earlier_one(ask):
    calls = earlier("A", LONG), ("room", 50), OPEN, save("A", "03"), ("room", 1000)
    assert ask(*calls, OPEN, load("A"), delete("A"), OPEN, load("A")) == [True, "03", True, None]


def test_the_same_id_twice_and_refused_storage_do_no_harm(ask):
    same = "open", "old", "old"
    assert ask(earlier("A", "01"), same, load("A"), same, load("A")) == ["01", "01"]
    assert ask(("room", "refused"), OPEN, save("A", "01"), load("A")) == [False, None]


def damage(text):
    return "store", "retrovm:new:MEM:A", text


def test_each_damaged_save_is_set_aside(ask):
    calls = OPEN, damage("?1"), save("A", "01"), damage("?2"), delete("A"), save("A", "02")
    *_, content, names, stored = ask(*calls, save("A", "03"), OPEN, load("A"), ("files",), STORED)
    assert (content, names) == ("03", [["MEM", "A"]])
    assert sorted(stored.values()) == ["?1", "?2", "Aw=="]


def test_a_damaged_save_stays_if_there_is_no_room_to_set_it_aside(ask):
    calls = damage("?" * 99), ("room", 50), OPEN, save("A", "01"), load("A"), STORED
    assert ask(*calls) == [False, None, {"retrovm:new:MEM:A": "?" * 99}]


def test_an_uncopied_save_stays_if_its_deletion_cannot_be_stored(ask):
    calls = earlier("A", LONG), earlier("B", "02"), ("room", -1), OPEN, delete("A"), load("A")
    assert ask(*calls) == [False, LONG]


# Shows its save. A adds a star and saves, X saves as it is, and B deletes. Each shows RESULT.
STARS = """LOAD "MEM:N",0:CLS:?MEM$
@L
VSYNC 1:K=BTRIG():IF K==0 THEN @L
IF K==16 THEN MEM$=MEM$+"*"
IF K==32 THEN DELETE "MEM:N" ELSE SAVE "MEM:N"
R=RESULT:CLS:?MEM$;R:GOTO @L
"""
# Fills the browser's real storage to its last character.
FILL = """() => {
    let text = "";
    for (let size = 2 ** 23; size >= 1; size /= 2) {
        try {
            localStorage.setItem("filler", text + "x".repeat(size));
            text += "x".repeat(size);
        } catch {}
    }
}"""
MISS_EVENTS = "addEventListener('storage', (event) => event.stopImmediatePropagation())"
# These share a domain, because a private window gives a frame from another domain no storage.
SITE, OTHER_SITE = "https://game.example.test", "https://host.example.test"


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    path = tmp_path_factory.mktemp("game") / "stars.bas"
    path.write_text(STARS)
    return exporter.prepare(open_program(path)).to_json() | {"id": "stars", "earlierId": None}


@pytest.fixture
def open_tab(chromium, game):
    """A function that opens the game in one more tab of a profile. No request leaves the test."""
    errors = []

    def open_tab(before="", site=SITE, **changes):
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(error.stack))
        page.add_init_script(before)
        frame = f'<iframe src="{SITE}/#paused" width=800 height=600></iframe>'
        for at, html in {SITE: document.html(game | changes), OTHER_SITE: frame}.items():
            page.route(
                f"{at}/", lambda r, _, html=html: r.fulfill(body=html, content_type="text/html")
            )
        page.goto(f"{site}/#paused")
        tab = page if site == SITE else page.frames[1]
        wait_until_ready(tab)
        shown(tab)
        return tab

    with chromium.new_context(offline=True) as context:
        yield open_tab
    assert not errors


def shown(tab):
    codes = tab.evaluate("retrovm.run(30).top[0]")
    return "".join(charset.CHARACTERS[code] for code in codes if code)


def press(tab, button="a"):
    tab.evaluate("button => retrovm.press(button, 2)", button)
    return shown(tab)


def stored(tab):
    return tab.evaluate("({ ...localStorage })")


def wait_for_stars(tab, stars):
    """Another tab's change takes a moment to arrive."""
    text = base64.b64encode(stars.encode()).decode()
    tab.wait_for_function("text => localStorage['retrovm:stars:MEM:N'] === text", arg=text)


def play_here(tab, other):
    tab.click("#playHere")
    other.wait_for_selector("#elsewhere")


def test_a_save_survives_a_reload_and_belongs_to_one_game(open_tab):
    tab = open_tab()
    assert press(tab) == "*1"
    tab.reload()
    wait_until_ready(tab)
    assert [shown(tab), press(tab)] == ["*", "**1"]
    assert not tab.is_visible("#notice")
    assert press(open_tab(id="another")) == "*1"
    assert press(tab) == "***1"


def test_the_game_plays_on_and_says_so_if_storage_is_refused(open_tab):
    tab = open_tab("""Object.defineProperty(window, "localStorage", {
        get() { throw new DOMException("Access is denied", "SecurityError"); }
    })""")
    assert press(tab) == "*0"
    assert "does not let the page store" in tab.inner_text("#notice")
    assert "does not let the page store" in tab.text_content("#savesText")
    tab.click("#notice button")
    assert not tab.is_visible("#notice")


def test_a_save_fails_while_storage_is_full(open_tab):
    tab = open_tab()
    assert [press(tab) for _ in range(3)] == ["*1", "**1", "***1"]
    tab.evaluate(FILL)
    before = stored(tab)
    assert press(tab) == "****0"  # A fourth byte needs four more characters of base 64.
    assert stored(tab) == before
    assert tab.is_visible("#notice") and "no room" in tab.inner_text("#notice")
    tab.evaluate("localStorage.removeItem('filler')")
    assert press(tab, "x") == "****1"


@pytest.mark.parametrize("is_full", [False, True])
def test_only_the_last_tab_saves_and_the_first_restarts_with_its_saves(open_tab, is_full):
    first = open_tab()
    assert press(first) == "*1"
    if is_full:
        first.evaluate(FILL)
    second = open_tab()
    first.wait_for_selector("#elsewhere")
    assert press(second) == "**1"
    assert press(first, "x") == press(first, "b") == "*0"
    wait_for_stars(first, "**")
    play_here(first, second)
    first.wait_for_function("retrovm.run(1).top[0][1] === 42")  # The second star.
    assert [shown(first), press(first), press(second, "x")] == ["**", "***1", "**0"]


def test_a_tab_waits_and_carries_on_if_the_saves_are_as_it_left_them(open_tab):
    first = open_tab()
    press(first)
    first.keyboard.press("F2")
    second = open_tab()
    first.wait_for_selector("#elsewhere")
    frames = first.evaluate("retrovm.run(0).frames")
    first.evaluate(
        "async () => { for (const _ of '12345') await new Promise(requestAnimationFrame) }"
    )
    assert first.evaluate("retrovm.run(0).frames") == frames
    play_here(first, second)
    first.wait_for_function(f"retrovm.run(0).frames > {frames}")
    assert [shown(first), press(first)] == ["*1", "**1"]


def test_a_tab_that_missed_the_event_finds_out_at_its_save(open_tab):
    first, second = open_tab(MISS_EVENTS), open_tab()
    press(second)
    wait_for_stars(first, "*")
    assert not first.is_visible("#elsewhere")
    assert press(first, "x") == "0"
    assert first.is_visible("#elsewhere")


def test_no_tab_saves_until_there_is_room_for_its_token(open_tab):
    first = open_tab(f"localStorage['retrovm:stars:MEM:N'] = btoa('*'); ({FILL})()")
    second = open_tab()
    assert [press(first), press(second, "x")] == ["**0", "*0"]
    second.evaluate("localStorage.removeItem('filler')")
    assert press(second, "x") == "*1"
    first.wait_for_selector("#elsewhere")


def test_a_game_that_cannot_save_stores_nothing_and_offers_no_file(open_tab, game):
    tab = open_tab(files=game["files"] | {"canSave": False})
    tab.keyboard.press("F1")
    assert stored(tab) == {}
    assert tab.is_visible("#help") and not tab.is_visible("#saves")


@pytest.mark.parametrize(("answer", "text"), [("true", "keeps them"), ("false", "not promised")])
def test_persistence_is_asked_for_at_the_first_save(open_tab, answer, text):
    tab = open_tab(f"window.asked = 0; navigator.storage.persist = async () => (asked++, {answer})")
    assert tab.evaluate("asked") == 0
    assert [press(tab), press(tab), tab.evaluate("asked")] == ["*1", "**1", 1]
    assert text in tab.text_content("#savesText")
    assert not tab.is_visible("#notice")


def test_a_frame_in_another_site_warns_once_at_its_first_save(open_tab):
    frame = open_tab(site=OTHER_SITE)
    assert "inside another site" in frame.text_content("#savesText")
    assert not frame.is_visible("#notice")
    assert press(frame) == "*1"
    assert "inside another site" in frame.inner_text("#notice")
    frame.click("#notice button")
    assert press(frame) == "**1"
    assert not frame.is_visible("#notice")


FILE = {
    "format": "retrovm-saves",
    "version": 1,
    "id": "stars",
    "title": "stars",
    "saves": {"MEM:N": "Kg=="},
}


def put(tab, content):
    """Loads a file through the help, and gives the page's message."""
    text = content if isinstance(content, str) else json.dumps(content)
    tab.evaluate("document.querySelector('#notice').close()")
    tab.keyboard.press("F1")
    with tab.expect_file_chooser() as chooser:
        tab.click("#putSaves")
    chooser.value.set_files({"name": "a.json", "mimeType": "text/plain", "buffer": text.encode()})
    tab.wait_for_selector("#help", state="hidden")
    return tab.inner_text("#noticeText")


def test_saves_go_out_to_a_file_and_come_back(open_tab):
    tab = open_tab()
    press(tab)
    tab.keyboard.press("F1")
    with tab.expect_download() as download:
        tab.click("#takeSaves")
    text = download.value.path().read_text()
    assert (download.value.suggested_filename, json.loads(text)) == ("stars-saves.json", FILE)
    assert "stars-saves.json" in tab.inner_text("#noticeText")
    assert press(tab) == "**1"
    tab.evaluate("localStorage['retrovm:stars:MEM:LATER'] = 'AQ=='")
    assert "were loaded" in put(tab, text)
    assert shown(tab) == "*"
    assert {key: text for key, text in stored(tab).items() if "MEM" in key} == {
        "retrovm:stars:MEM:N": "Kg==",
        "retrovm-replaced:stars:MEM:N.1": "Kio=",
        "retrovm-replaced:stars:MEM:LATER.1": "AQ==",
    }


def test_a_file_that_is_wrong_or_finds_no_room_changes_nothing(open_tab):
    tab = open_tab()
    assert [press(tab), press(tab)] == ["*1", "**1"]
    tab.evaluate(FILL)
    tab.evaluate("localStorage.filler = localStorage.filler.slice(200)")
    before = stored(tab)
    for content, message in [
        ("<html>", "not a file of saved games"),
        ("null", "not a file of saved games"),
        (FILE | {"version": 2}, "newer page"),
        (FILE | {"id": "moons"}, "another game"),
        (FILE | {"saves": {}}, "damaged"),
        (FILE | {"saves": {"MEM:N": "Kg==", "MEM:B": "?"}}, "damaged"),
        (FILE | {"saves": {"my notes": "Kg=="}}, "damaged"),
        (FILE | {"saves": {"MEM:N": "Kg==", "MEM:BIG": "AAAA" * 100}}, "no room"),
    ]:
        assert message in put(tab, content)
        assert stored(tab) == before
    assert shown(tab) == "**1"


def test_a_sandboxed_frame_says_that_it_cannot_save(open_page, game, tmp_path):
    (tmp_path / "game.html").write_text(document.html(game), encoding="utf-8")
    outer = tmp_path / "outer.html"
    outer.write_text('<iframe sandbox="allow-scripts" src="game.html#paused"></iframe>')
    frame = open_page(outer, wait=False).frames[1]
    wait_until_ready(frame)
    assert [shown(frame), press(frame)] == ["", "*0"]
    assert "does not let the page store" in frame.inner_text("#notice")
