"""A page words a fault as the desktop does for the same ROM without its source."""

import json
from random import Random

import pytest

from retrovm import Machine, isa
from retrovm.devices.registry import TRANSLATED_SERVICES
from retrovm.host.program import open_program
from retrovm.web import document
from retrovm.web.exporter import prepare

FRAMES = 5
ERROR = """async ([json, frames]) => {
    const game = JSON.parse(json);
    const saved = new modules["saved-games.js"].SavedGames(game.id, null, null, () => {});
    const host = await modules["files.js"].Host.open(game.files, saved);
    const machine = await modules["machine.js"].Machine.start(game.machine, 1, host);
    while (frames--) machine.runFrame({ buttons: 0, touch: null, typed: [] });
    machine.draw();
    return machine.report().error;
}"""
# Each program, and something that its report must say.
ASSEMBLY = {
    "-4 load": "Bad address 0xfffffffc",
    "1 0x7000000 storeb": "a byte from there",
    "0 -3 0 copy": "Bad length -3",
    "0 9 0x7000000 copy": "9 bytes from there",
    "0 1 -1 2 compare": "Bad address 0xffffffff",
    "123456 jumpi": "Bad jump to 123456",
    "1 pick 3": "it needs 4, but the stack has 1",
    "1 sys beep": "it needs 4, but the stack has 1",
    "add": "Stack underflow",
    "1 dup jump main": "Stack overflow",
    "1 pick 0 pick 0 jump main": "holds only",
    "-1 5 fail": "Bad address 0xffffffff",
    "0 -5 fail": "Bad length -5",
    '"halt" fail': "halt at",
    "99 0 0 0 sys beep": "is 99, but must be",
    "0 -8 4 sys play_text": "text is 0xfffffff8, but 4 bytes",
    '0 "CDE!FG" sys play_text': 'from character 4, "!FG" after "CDE"',
    '0 "CDEFGABCDEFGABCDEFGABO" sys play_text': "ends too soon",
    '"XYZ:A" sys load_file': '"XYZ"',
}
BASIC = {
    "COLOR 16": "COLOR: ink is 16, but must be from 0 to 15",
    "DIM A(2):A(5)=1": "the subscript is 5, but must be from 0 to 1",
    "GOSUB @A\n@A\nDIM A(2,3):?A(1,7)": "from 0,0 to 1,2",
    "A(11)=1": "without a DIM",
    "DIM A(0):A(0)=1": "has no elements",
    '?LEFT$("A",-1)': "0 or more",
    "?HEX$(1,9)": "from 1 to 5",
    "SPOFS 3,0,0": "a sprite that has been set",
    "?SQR(-0.03125)": "-0.0312",
    "?POW(100,10)": "base is 100 and power is 10",
    'CHRSET "BGU0",0,"G"*64': 'digit 1 is "G"',
    'CHRSET "BGU0",0,"1"': "is 1, but must be 64",
    'CHRINIT "ABCDEFGHIJKLMNOPQRSTUVWXYZ"': "...",
    "?1/0": "Division by zero",
    "RETURN": "RETURN without GOSUB",
}


@pytest.fixture(scope="module")
def errors_of(chromium):
    """A function that gives the page's report and the desktop's. One page runs every machine."""
    with chromium.new_context(offline=True) as context:
        page = context.new_page()
        page.add_script_tag(
            content=document.join_modules("machine.js", "files.js", "saved-games.js")
        )

        def errors_of(path, text):
            path.write_text(text)
            program = open_program(path)
            machine = Machine(program.rom.without_source(), seed=1, engine="python")
            machine.run(FRAMES)
            game = json.dumps(prepare(program).to_json())
            return page.evaluate(ERROR, [game, FRAMES]), machine.error

        yield errors_of


@pytest.mark.parametrize("code", ASSEMBLY)
def test_assembly(errors_of, tmp_path, code):
    page, desktop = errors_of(tmp_path / "bad.asm", f"main: {code} halt")
    assert page == desktop
    assert ASSEMBLY[code] in page


@pytest.mark.parametrize("code", BASIC)
def test_basic(errors_of, tmp_path, code):
    page, desktop = errors_of(tmp_path / "bad.bas", code)
    assert page == desktop
    assert BASIC[code] in page


def test_services_with_wild_arguments(errors_of, tmp_path):
    random, reports = Random(1), set()
    for service in TRANSLATED_SERVICES:
        cells = random.choices([0, 1, 3, -1, 300, 0x7000000], k=isa.arity(service.effect)[0])
        code = f"main: {' '.join(map(str, cells))} sys {service.name} halt"
        page, desktop = errors_of(tmp_path / "bad.asm", code)
        assert page == desktop, code
        reports.add(page)
    assert len(reports) > 40
