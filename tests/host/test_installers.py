"""A game gets what its installer saved, in the ways that published programs name their files."""

from pathlib import Path

import pytest

from support import cli

INSTALLER = 'MEM$="INSTALLED":SAVE "MEM:LEVELS"'
SHOW = ':PRINT "GOT ";MEM$'
BY_STRING = 'N$="LEVELS":LOAD "MEM:"+N$,0' + SHOW


@pytest.mark.parametrize(
    ("game", "helper", "shown"),
    [
        (BY_STRING + '\nF$="MEM:OPTIONS":SAVE F$', "", "GOT INSTALLED"),
        (BY_STRING + '\nR$="MEM":F$="GRP0:SHOT":SAVE F$', "", "GOT INSTALLED"),
        (BY_STRING + '\nIF 0 THEN EXEC "HELP"', 'C$="CACHE":SAVE "MEM:"+C$', "GOT INSTALLED"),
        (BY_STRING + '\nIF 0 THEN EXEC "HELP"', 'SAVE "MEM:LEVELS"', "GOT"),
        (BY_STRING + '\nIF 0 THEN SAVE "MEM:"+N$', "", "GOT"),
        (BY_STRING + '\nF$="MEM:"+N$:IF 0 THEN SAVE F$', "", "GOT"),
        ('N$="LEV"+CHR$(69)+"LS":LOAD "MEM:"+N$,0' + SHOW + ':SAVE "MEM:"+N$', "", "GOT"),
    ],
)
def test_only_a_name_that_the_game_has_no_save_for_is_borrowed(
    game, helper, shown, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    for name, text in {"setup": INSTALLER, "game": game, "help": helper or "END"}.items():
        Path(f"{name}.bas").write_text(text)
    assert cli("setup.bas", "--headless").status == 0
    assert cli("game.bas", "--headless").out.splitlines()[0].rstrip() == shown


def test_a_programs_own_save_comes_before_a_newer_one_of_a_neighbour(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("rpg.bas").write_text(INSTALLER)
    cli("basic", "--headless", "--type", '0:MEM$="MINE":SAVE "MEM:LEVELS"\\n')
    cli("rpg.bas", "--headless")
    assert "GOT MINE" in cli("basic", "--headless", "--type", f'0:LOAD "MEM:LEVELS"{SHOW}\\n').out
