"""How a page takes over the saves of an earlier id, and what it does with a damaged one."""

import base64
import gzip
import json

import pytest

from retrovm.web import document

from support import ROOT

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
        return page.evaluate(f'askHost(modules["files.js"].Host, {question})')["answers"]

    with chromium.new_context(offline=True) as context:
        page = context.new_page()
        page.add_script_tag(content=document.join_modules("files.js") + driver)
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
    assert ask(("room", "refused"), OPEN, save("A", "01"), load("A")) == [True, "01"]


def damage(text):
    return "store", "retrovm:new:MEM:A", text


def test_each_damaged_save_is_set_aside(ask):
    calls = OPEN, damage("?1"), save("A", "01"), damage("?2"), delete("A"), save("A", "02")
    *_, content, names, stored = ask(*calls, save("A", "03"), OPEN, load("A"), ("files",), STORED)
    assert (content, names) == ("03", [["MEM", "A"]])
    assert sorted(stored.values()) == ["?1", "?2", "Aw=="]


def test_a_damaged_save_stays_if_there_is_no_room_to_set_it_aside(ask):
    calls = damage("?" * 99), ("room", 50), OPEN, save("A", "01"), load("A"), STORED
    assert ask(*calls) == [True, "01", {"retrovm:new:MEM:A": "?" * 99}]
