import re

import pytest

from retrovm.errors import RetroError
from retrovm.window import keymap
from retrovm.window.hotkeys import HOTKEYS
from retrovm.window.keymap import keys_for, parse
from retrovm.window.places import HostKey

from support import ROOT

DOCS = (ROOT / "docs" / "reference" / "keys.md").read_text(encoding="utf-8")


def test_defaults():
    keys = parse("", "keys.toml").actions
    assert [keys[key] for key in ("place:z", "place:x", "up", "f1")] == ["a", "b", "up", "help"]
    assert len(keys) == sum(map(len, keymap.DEFAULTS.values()))
    assert not any(map(keymap.types_text, (key for key in keys if keys[key] in HOTKEYS)))


def test_a_file_replaces_what_it_names_and_takes_keys_from_the_rest():
    keys = parse('A = ["X", "key52"]\rquit\xa0= []', "keys.toml")
    assert keys_for(keys, "a") == ["x", "key52"]
    assert keys_for(keys, "b") == keys_for(keys, "quit") == []
    assert keys_for(keys, "start") == ["enter"]


def test_a_letter_follows_the_layout_and_a_place_does_not():
    keys = parse('start = "z"\nselect = "Place:M"\nl = "1"', "keys.toml")
    french = [
        HostKey(25, "z", "w"),
        HostKey(52, "w", "z"),
        HostKey(58, "comma", "m"),
        HostKey(47, "m", "semicolon"),
    ]
    assert [keys.action_of(key) for key in french] == ["start", "a", "select", "line_back"]
    assert keys.action_of(HostKey(10, "ampersand", "1")) is None
    assert keys.action_of(HostKey(10, "ampersand", "1", shifted_name="1")) == "l"


@pytest.mark.parametrize(
    ("name", "labels"),
    [
        ("w", ["w", "space"]),
        ("semicolon", [";", "space"]),
        ("key52", ["z", "space"]),
        ("k", ["space"]),
    ],
)
def test_a_place_is_labelled_as_the_layout_prints_it(name, labels):
    assert keys_for(parse('b = "k"', "keys.toml").on_layout({"z": name}), "a") == labels


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a = z", "line 1, column 5"),
        ('strat = "p"', "no button or hotkey 'strat'; did you mean 'start'?"),
        ('a = "spcae"', "a: there is no key 'spcae'; did you mean 'space'?"),
        ('a = "place:up"', "a: there is no 'place:up'; a place is named after a letter"),
        ("a = 1", "'a' needs a key's name in quotes"),
        ('a = [["z"]]', "'a' needs a key's name in quotes"),
        ('[buttons]\na = "z"', "no button or hotkey 'buttons'; try up, down"),
        ('a = "k"\npause = "K"', "'k' is given to both 'a' and 'pause'"),
        ('a = "\\u001b[2J"', "no key '\ufffd[2j'"),
        pytest.param("a = " + "[" * 5000, "nested too deeply", id="nesting"),
        pytest.param("a = " + "1" * 5000, "a line should look like", id="long number"),
    ],
)
def test_mistakes(text, message):
    with pytest.raises(RetroError, match=rf"^keys\.toml: .*{re.escape(message)}"):
        parse(text, "keys.toml")


def test_the_users_file_is_optional_and_a_named_one_is_not(tmp_path, monkeypatch):
    monkeypatch.setattr(keymap, "user_folder", lambda _: tmp_path)
    assert keymap.load(None).action_of(HostKey(52, "z", "z")) == "a"
    (tmp_path / "keys.toml").write_text('b = "z"\r\n', encoding="utf-16")
    assert keymap.load(None).action_of(HostKey(52, "z", "z")) == "b"
    with pytest.raises(RetroError, match=r"absent\.toml: cannot read it"):
        keymap.load(tmp_path / "absent.toml")


def test_the_documented_example_and_defaults():
    keys = parse(re.search(r"```toml\n(.*?)```", DOCS, re.DOTALL)[1], "keys.md")
    labels = [keys_for(keys, action) for action in ("a", "b", "left", "x", "quit")]
    assert labels == [["k"], ["l"], ["left", "j"], ["a"], []]
    for action, defaults in keymap.DEFAULTS.items():
        row = f"| `{action}` | {', '.join(f'`{key}`' for key in defaults)} |"
        assert row in DOCS
