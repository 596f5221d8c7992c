"""A page makes the very samples that the desktop does."""

import json

import numpy as np

from retrovm import load
from retrovm.host.program import open_program
from retrovm.session.synth import Synth
from retrovm.web import document
from retrovm.web.exporter import prepare

FRAMES = 60
PROGRAM = """\
BGMPLAY "T180:0@24L16CEG<C:1@128L16CDEF:2@144P20L8<EG":WAIT 20
BEEP 3,1000,90,110:WAIT 20
BGMPLAY 1,2:WAIT 60
"""
LISTEN = """async ([json, frames]) => {
    const game = JSON.parse(json);
    const saved = new modules["saved-games.js"].SavedGames(game.id, null, null, () => {});
    const host = await modules["files.js"].Host.open(game.files, saved);
    const machine = await modules["machine.js"].Machine.start(game.machine, 1, host);
    const samples = Array.from({ length: frames }, () => {
        machine.runFrame({ buttons: 0, touch: null, typed: [] });
        return Array.from(machine.sound());
    });
    return JSON.stringify(samples);
}"""


def test_music_and_effects(chromium, tmp_path):
    path = tmp_path / "tune.bas"
    path.write_text(PROGRAM)
    machine = load(path)
    synth = Synth(machine.memory)
    expected = []
    for _ in range(FRAMES):
        assert machine.run(1) == "frames"
        expected.append(synth.frame().ravel())

    with chromium.new_context(offline=True) as context:
        page = context.new_page()
        page.add_script_tag(
            content=document.join_modules("machine.js", "files.js", "saved-games.js")
        )
        heard = page.evaluate(LISTEN, [json.dumps(prepare(open_program(path)).to_json()), FRAMES])
    assert np.max(expected) > 1000
    assert np.array_equal(json.loads(heard), expected)
