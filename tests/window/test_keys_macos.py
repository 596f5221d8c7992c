"""The reader of a Mac's keyboard, with stand-ins for Cocoa and Carbon."""

import importlib.util
import sys
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import Mock

import pyglet
import pytest

from retrovm.input import BUTTON_BITS, Controls
from retrovm.window.keyboard import Keyboard
from retrovm.window.keymap import parse
from retrovm.window.latch import Latch
from retrovm.window.places import MAC_PLACES

from support import ROOT

KEY_DOWN, MOUSE_UP = 10, 2  # Cocoa's types of event
Z, QUOTE, UP, COMMAND = 6, 39, 126, 55  # A Mac's codes for these keys of a US keyboard


def import_file(path):
    """Without its package, which would load Apple's libraries."""
    spec = importlib.util.spec_from_file_location(path.stem, path)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@pytest.fixture
def quartzkey(monkeypatch):
    monkeypatch.setattr(pyglet.options, "shadow_window", False)
    return import_file(Path(pyglet.__file__).parent / "libs" / "darwin" / "quartzkey.py")


@pytest.fixture
def mac(quartzkey, monkeypatch):
    """A Mac whose `layout` maps each code to a character. `at` sets the current event."""
    cocoa, carbon, layout = Mock(), Mock(), {}
    monkeypatch.setitem(sys.modules, "pyglet.libs.darwin", Mock(quartzkey=quartzkey))
    monkeypatch.setitem(sys.modules, "pyglet.window.cocoa", cocoa)
    module = import_file(ROOT / "retrovm" / "window" / "keys_macos.py")
    module.cdll, module.c_void_p = Mock(LoadLibrary=lambda _: carbon), Mock()

    def translate(table, code, *arguments):
        arguments[-1]._obj.value = ord(layout.get(code, "\0"))

    def at(code, kind=KEY_DOWN):
        key_code = Mock(return_value=code, side_effect=None if kind == KEY_DOWN else SystemError)
        event = Mock(type=lambda: kind, keyCode=key_code)
        cocoa.NSApplication.sharedApplication().currentEvent.return_value = event
        return keys

    carbon.UCKeyTranslate = translate
    latch = Latch()
    keyboard = Keyboard(parse('start = "key39"', "keys.toml"), latch)
    keys = module.MacKeys(Mock(), keyboard, Mock())
    return SimpleNamespace(at=at, layout=layout, latch=latch, keyboard=keyboard, key=module.key)


def test_the_places_agree_with_pyglets_codes(quartzkey):
    renamed = {"equal": "EQUALS", "apostrophe": "QUOTE", "quoteleft": "BACKQUOTE"}
    renamed |= {"bracketleft": "LEFTBRACKET", "bracketright": "RIGHTBRACKET"}
    codes = {name.upper(): code for name, code in vars(quartzkey).items()}
    assert len(MAC_PLACES) == 47
    for code, place in MAC_PLACES.items():
        assert codes[f"QZ_{renamed.get(place, place.upper())}"] == code


@pytest.mark.parametrize(
    ("code", "character", "name", "button"),
    [(Z, "w", "w", "a"), (Z, "я", "key6", "a"), (QUOTE, "ä", "key39", "start")],
)
def test_a_key_works_with_or_without_a_symbol(mac, quartzkey, code, character, name, button):
    mac.layout[code] = character
    assert mac.at(code).layout()[MAC_PLACES[code]] == name
    mac.at(code).on_key_press(quartzkey.charmap.get(character.upper()), 0)
    assert mac.latch.held == BUTTON_BITS[button]
    mac.at(code).on_key_release(None, 0)
    assert mac.latch.held == 0


def test_command_lets_go_of_keys_whose_release_it_would_hide(mac):
    mac.at(UP).on_key_press(mac.key.UP, 0)
    mac.at(COMMAND).on_key_press(mac.key.LCOMMAND, mac.key.MOD_COMMAND)
    mac.at(Z).on_key_press(mac.key.Z, mac.key.MOD_COMMAND)
    assert mac.latch.held == 0


def test_text_may_come_before_its_key_or_from_a_click(mac):
    mac.keyboard.rom_wants_text = True
    mac.at(UP).on_key_press(mac.key.UP, 0)
    mac.at(Z).on_text("z")
    mac.at(Z).on_key_press(mac.key.Z, 0)
    mac.at(None, MOUSE_UP).on_text("!")
    assert mac.latch.sample() == Controls(BUTTON_BITS["up"], typed=tuple(b"Z!"))
