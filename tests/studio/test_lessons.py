"""The lessons, as `retrovm test` judges them on the desktop."""

import re

import pytest

from support import ROOT, cli
from support.lessons import LESSONS, filled, solution, starter

COIN = """\
carve: ( -- )
    11 for row  15 for column
        column 2 mul 1 add  row 2 mul 1 add  2dup dig
        row column or not if  2drop  else
            row not  column 0 gt 2 rnd and  or
            if  swap 1 sub swap  else  1 sub  endif  dig
        endif
    endfor endfor
    ret
"""

# Aldous and Broder's random walk, which is about the slowest method that anyone uses.
WANDERER = """\
.var x, y, dx, dy
carve: ( -- )
    1 set x  1 set y  x y dig
    164 begin  dup while
        2 rnd 2 mul 1 sub  0  2 rnd if  swap  endif  set dx  set dy
        x dx 2 mul add 29 1 add ltu  y dy 2 mul add 21 1 add ltu  and if
            x dx 2 mul add  y dy 2 mul add  can_dig if
                x dx add y dy add dig  x dx 2 mul add y dy 2 mul add dig  1 sub
            endif
            x dx 2 mul add set x  y dy 2 mul add set y
        endif
    repeat
    drop ret
"""

# It opens everything, and then builds a wall with one door below each row of rooms.
BUILDER = """\
carve: ( -- )
    21 for y  29 for x  x 1 add y 1 add dig  endfor endfor
    10 for row
        15 rnd 2 mul
        29 for x  dup x ne if  x 1 add row 2 mul 2 add build  endif  endfor
        drop
    endfor
    ret
"""


def coin_and_then(words):
    return COIN.replace("    ret", f"    {words}  ret")


def changed(name, old, new):
    assert old in solution(name)
    return solution(name).replace(old, new)


OTHER_GOOD_ANSWERS = [
    ("02-shuffling", "swap dup mul swap dup mul sub"),
    ("02-shuffling", "over over add rot rot sub mul"),
    ("03-routines", "2dup blossom  2dup 1 add stem  2dup 2 add stem  2drop"),
    ("05-decisions", "dup 2 mod 0 eq if  2 div  else  3 mul 1 add  endif"),
    ("06-loops", "0 swap begin dup 1 gt while hail swap 1 add swap repeat drop"),
    ("07-memory", "16 mul swap 32 mul top_colours add swap 32 swap fill"),
    (
        "08-buttons",
        "buttons BUTTON_LEFT and if  basket 1 sub 0 max set basket  endif\n"
        "buttons BUTTON_RIGHT and if  basket 1 add 31 min set basket  endif",
    ),
    (
        "08-buttons",
        "buttons BUTTON_LEFT and if  basket 1 sub set basket  endif\n"
        "buttons BUTTON_RIGHT and if  basket 1 add set basket  endif\n"
        "basket 0 max 31 min set basket",
    ),
    (
        "09-going-back",
        changed("09-going-back", "a b mod\n        b set a  set b", "b a b mod set b set a"),
    ),
    (
        "10-recursion",
        ".x .y is_dry if  .x .y wet\n"
        ".x .y 1 sub flood  .x 1 add .y flood  .x .y 1 add flood  .x 1 sub .y flood  endif",
    ),
    ("11-maze", COIN),
    ("11-maze", WANDERER),
    ("11-maze", BUILDER),
]

OVER_PAR = [
    ("04-variables", "score add set score  score best max set best"),
    (
        "07-memory",
        "16 mul swap 32 mul top_colours add  32 for i  2dup i add storeb  endfor  2drop",
    ),
]

WRONG = [
    ("01-stack", "drop 32"),
    ("01-stack", "9 5 div mul 32 add"),
    ("01-stack", "5 div 9 mul 32 add"),
    ("02-shuffling", "2drop 84"),
    ("02-shuffling", "dup mul swap dup mul sub"),
    ("02-shuffling", "sub dup mul"),
    ("03-routines", "2drop  5 8 blossom  20 4 stem  20 5 stem"),
    ("03-routines", "2dup blossom  1 add stem"),
    ("03-routines", "2dup blossom  2dup 1 sub stem  2 sub stem"),
    ("04-variables", "score add dup set score set best"),
    ("04-variables", "dup score add set score  best max set best"),
    ("05-decisions", "dup 2 mod if  2 div  else  3 mul 1 add  endif"),
    ("05-decisions", "dup 7 eq if  drop 22  else  drop 5  endif"),
    ("06-loops", "begin dup 1 ne while hail tally 1 add set tally repeat drop tally"),
    ("06-loops", "0 swap begin hail swap 1 add swap dup 1 eq until drop"),
    ("06-loops", "0 swap begin dup while hail swap 1 add swap repeat drop"),
    ("07-memory", changed("07-memory", "32  rot", "31 rot")),
    ("07-memory", changed("07-memory", "32  rot", "33 rot")),
    ("07-memory", changed("07-memory", "16 mul", "")),
    ("08-buttons", changed("08-buttons", " and ", " eq ")),
    ("08-buttons", changed("08-buttons", "0 max", "")),
    ("08-buttons", changed("08-buttons", "31 min", "32 min")),
    (
        "09-going-back",
        changed("09-going-back", "a b mod\n        b set a  set b", "b set a  a b mod set b"),
    ),
    ("09-going-back", changed("09-going-back", "a ret", "a 1 max drop 6 ret")),
    *(
        ("10-recursion", changed("10-recursion", f"{way} flood", ""))
        for way in (".x 1 add .y", ".x 1 sub .y", ".x .y 1 add", ".x .y 1 sub")
    ),
    ("10-recursion", changed("10-recursion", "is_dry not", "2drop 0")),
    ("11-maze", COIN.replace("2 rnd", "1")),  # It is perfect, and always the same.
    ("11-maze", coin_and_then("2 3 dig  3 2 dig")),  # There is a loop.
    ("11-maze", coin_and_then("28 1 build")),  # Some rooms are cut off.
    ("11-maze", coin_and_then("2 3 dig  3 2 dig  28 1 build")),  # Both, so there are 164 doors.
    ("11-maze", coin_and_then("0 1 dig")),
]


@pytest.fixture
def judge(tmp_path):
    """Gives the exit status, and the message of each test that fails."""

    def judge(source):
        path = tmp_path / "lesson.asm"
        path.write_text(source, encoding="utf-8")
        status, output, errors = cli("test", str(path))
        assert errors == ""
        return status, re.findall(r"^  FAIL .*\n +.*?\.asm:\d+: (.*)", output, re.MULTILINE)

    return judge


def are_over_par(failures):
    return [failure.endswith("over its budget") for failure in failures]


def test_each_lesson_has_a_solution_and_a_place_in_the_list():
    assert sorted(path.stem for path in ROOT.glob("lessons/solutions/*")) == LESSONS
    listed = re.findall(
        r"\(\.\./lessons/(\d.*?)\.asm\)", (ROOT / "docs/lessons.md").read_text("utf-8")
    )
    assert listed == LESSONS


@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_fits_the_editor_and_has_the_form(name):
    source = starter(name)
    assert [line for line in source.splitlines() if len(line) > 62] == []
    assert "\n; YOUR TURN. " in source
    assert "\n.title " in source
    assert re.findall(r'^\.test ".*"$', source, re.MULTILINE) == [], "a test has no par"


@pytest.mark.parametrize("name", LESSONS)
def test_a_starter_assembles_cleanly_and_is_wrong(judge, name):
    status, failures = judge(starter(name))
    assert status == 1
    assert False in are_over_par(failures)


@pytest.mark.parametrize(
    ("name", "answer"),
    [(name, solution(name)) for name in LESSONS] + OTHER_GOOD_ANSWERS,
    ids=lambda text: text[:16],
)
def test_a_good_answer_passes(judge, name, answer):
    assert judge(filled(name, answer)) == (0, [])


@pytest.mark.parametrize(("name", "answer"), OVER_PAR, ids=lambda text: text[:16])
def test_the_obvious_answer_is_right_but_over_par(judge, name, answer):
    status, failures = judge(filled(name, answer))
    assert (status, set(are_over_par(failures))) == (1, {True})


@pytest.mark.parametrize(("name", "answer"), WRONG, ids=lambda text: text[:16])
def test_a_wrong_answer_fails(judge, name, answer):
    status, failures = judge(filled(name, answer))
    assert status == 1
    assert False in are_over_par(failures)
