"""The language. A case is a program and what it shows, with / for a line end in both."""

import math
import unicodedata
from datetime import datetime
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from retrovm.basic.compiler import translate
from retrovm.basic.sources import from_text
from retrovm.devices.host import Host

from support import basic, cases, outcome, shows, stored_cases

LEXICAL = """
total=1:endx=2:PRINT1=3:KEY$="k":FORI=4:print TOTAL;ENDX;PRINT1;KEY$;FORI => 123k4
_=1:_A=2:A2345678901234567=3:A2345678901234568=4:?_;_A;A2345678901234567 => 123
PEEK=1:POKE=2:DATA$="D":REM1=3:?PEEK;POKE;DATA$;REM1 => 12D3
A=1:A$="S":A(0)=2:A$(0)="T":GOTO @A / @A / ?A;A$;A(0);A$(0) => 1S2T
FOR I=0TO 1:?0OR(I);:NEXT:GOSUB@L:END / @L / IF!(0)THEN?"A";:IF"F"=="F"THEN PRINT"B" => 01AB
IF 1 THEN:X=1:ELSE X=2 / ::?X: => 1
A=1B=2C=(3)D=4:?A;B;C;D => 1234
?"A'B"'C:?1 / REM :?2 => A'B
?12;" ";1.5;" ";.5;" ";064;" ";&H1F;" ";&B101;" ";3. => 12 1.5 0.5 64 31 5 3
A[2)=5:?A(2] => 5
GOTO @1 / ?"NO" /   @1 ?"NOTE" / GOTO @DATA / @DATA / GOTO @OLD / LABEL OLD / ?"OK" => OK
?1 / @A / @A / ?2 => 1!Duplicate label
?1:?PI => 1!Syntax error
LET A=1 => !Syntax error
?1:?1<>2 => 1!Syntax error
?1:?1+ => 1!Missing operand
A=1:A=+1 => !Syntax error
"""
NUMBERS = """
?0.001*4096;" ";.1*4096;" ";10*.1*4096;" ";1.36*4096;" ";8.979*4096 => 4 409 4090 5570 36777
?524287.999994==524287+4095/4096;" ";-36/7*4096 => 1 -21065
?6%3.6*4096;" ";-5%3.8*4096;" ";-6%-2.7*4096;" ";-5%2;" ";5%-2 => 9831 -4916 -2458 -1 1
?FLOOR(-1.3);NOT 2.6;" ";123.4 AND 123.4;" ";!0.001;ABS(&H80000) => -2-3 123 0-524288
?&H7FFFF;&H80000;&HFFFFF => 524287-524288-1
?-1/4096*.5*4096 => -1
?1:?500000+500000 => 1!Overflow
?-500000-500000 => !Overflow
?1024*1024 => !Overflow
?500000/.1 => !Overflow
?1:?524288 => 1!Overflow
?1:?&H100000 => 1!Overflow
?-&H80000 => !Overflow
?1/0 => !Division by zero
?1%0 => !Division by zero
?1/7;" ";1.36;" ";-6.9;" ";10*.1;" ";2/3 => 0.143 1.36 -6.9 0.999 0.667
?2/4096;" ";3/4096;" ";-2/4096;" ";.9999;" ";100;" ";524287.9999 => 0 0.001 -0 1 100 524288
?VAL("");VAL(" ");VAL("..");VAL("MN230");VAL("1 0");VAL(" 1");" ";VAL("4565FGHG") => 000010 4565
?VAL("&H4FE4HR6");VAL("-0.0005")*4096;" ";VAL("1.2.3");VAL("&HFFFFF") => 20452-2 1.2-1
?VAL("524288") => !Overflow
?HEX$(29.7);" ";HEX$(-5);" ";HEX$(-2585.6);" ";HEX$(9,3);" ";HEX$(-9,2);HEX$(-8,1) => 1D FFFFB FF5E6 009 F78
?HEX$(15,1):?HEX$(16,1) => F!Illegal function call
?HEX$(-9,1) => !Illegal function call
?HEX$(1,6) => !Out of range
?SIN(RAD(90))*4096;" ";COS(PI());" ";TAN(1);" ";RAD(180)*4096;" ";DEG(1) => 4095 -1 1.557 12867 57.3
?ATAN(1);" ";ATAN(1,-1);" ";ATAN(0,0);" ";EXP(1);" ";LOG(2)*4096 => 0.785 2.356 0 2.718 2839
?POW(0,0);" ";POW(-3,4);" ";POW(2,-1):?POW(999,9) => 1 81 0.5!Overflow
?POW(999,999) => !Illegal function call
?POW(-1,.5) => !Illegal function call
?SQR(-1) => !Illegal function call
?LOG(0) => !Illegal function call
?EXP(14) => !Overflow
FOR I=1 TO 99:A=A OR RND(0) OR RND(.5) OR RND(1):B=B OR RND(2.9):C=C OR -RND(-2):NEXT:?A;B;C => 011
"""
OPERATORS = """
?--3;NOT NOT 3;!!3;NOT 1;-2*-3 => 331-26
?1 OR 2 AND 2;5 OR 2 AND-64;NOT 1==-2;!0*10;3 AND 16==16;1 AND 2;0.5 OR 0;2.5 OR 0 => 201101002
?1<2==1;3>2>1;1+2*3;2*3%4 => 1072
IF 0.5 THEN ?"T" => T
?0 AND 1/0 => !Division by zero
"""
STRINGS = """
A$="A"*256:?LEN(A$):A$=A$+"B" => 256!String too long
?"ABC"*7;LEN(""*500000) => ABCABCABCABCABCABCABC0
?LEN("A"*257) => !String too long
?"<";"A"*-1;"AB"*2.9;""*9999;">" => <ABAB>
?1:?2*"A" => 1!Type mismatch
?1:?"A"+1 => 1!Type mismatch
?1:?"A"-"B" => 1!Type mismatch
?1:A="A" => 1!Type mismatch
?1:IF "A" THEN ?2 => 1!Type mismatch
?"A"=="A";"A"!="A";"A"<"AB";"B">"AB";""<="";"a">="b" => 101110
A$="AB":A$=A$+A$+MID$(A$,1,9)+A$:?A$:A$=RIGHT$(A$,3)+LEFT$(A$,1):?A$ => ABABBAB/BABA
?"<";MID$("",0,1);LEFT$("AB",257);">";INSTR("UDLR","U");INSTR("AB","");LEN(CHR$(0)) => <AB>001
?INSTR("ABAB","AB",1);INSTR("AB","B",2);INSTR("AB","B",9) => 2-1-1
A$="ABCDEFGHI":?SUBST$(A$,3,2,"XYZ"):?SUBST$(A$,7,9,"!"):?SUBST$(A$,1,-1,"."):?SUBST$("A",1,0,"B") => ABCXYZFGHI/ABCDEFG!/A./AB
?INSTR(2,"ABAB","A");INSTR(0,"AB","B");INSTR(1.9,"ABA","A");INSTR(3,"AB","B") => 212-1
?INSTR(-1,"A","A") => !Out of range
?INSTR(1,"A",1) => !Type mismatch
?"ﾝ"<"0";"█"<"!";"'"<CHR$(34);"¥">"~";"ｯ">"ﾁ";"Aｱ"<="AA";"ｱ">="ｱA";" "<"█" => 11111101
A$(0)="¥":A$(1)="a":A$(2)="ｱ":SORT 0,3,A$:?A$(0);A$(1);A$(2) => ｱa¥
?SUBST$("A",2,0,"B") => !Out of range
?MID$("A",-1,1) => !Out of range
?MID$("A",0,-1) => !Out of range
?LEFT$("A",-1) => !Out of range
?RIGHT$("A",-1) => !Out of range
?CHR$(256) => !Out of range
?ASC("█");CHR$(34);ASC("¥");ASC("\\"):?ASC("") => 151"92127!Syntax error
?1:?MID$("A",1) => 1!Missing operand
?1:?LEN("A",1) => 1!Syntax error
"""
ARRAYS = """
N=3:DIM A[N],B$(2,N):A(2.9)=5:B$(1,2)="X":?A(2);B$(1,2);B$(0,2):?A(3) => 5X!Subscript out of range
DIM A(2):?A(-.5) => !Subscript out of range
A(9,9)=1:?A(9,9):?A(10,0) => 1!Subscript out of range
A(0)=1:DIM A(5) => !Duplicate definition
DIM A(2,2):?A(0) => !Subscript out of range
DIM A(2):?A(0,0) => !Subscript out of range
?FREEMEM:DIM A(512,511),B(512):?FREEMEM:DIM C(1) => 1024/0!Out of memory
DIM A(65536,65536) => !Out of memory
DIM A(-1) => !Out of range
DIM A$(5000):FOR I=0 TO 4095:A$(I)="X":NEXT:A$(7)="":A$(4096)="Y":?A$(4096):A$(7)="Z" => Y!Out of memory
DIM A$(3):A$(0)="ABC":A$(1)=A$(0)+"D":A$(0)=MID$(A$(0),1,2):?A$(0);A$(1) => BCABCD
MEM$="M":READ A:A(3)=1:GOSUB @S:READ A:?MEM$;A;A(3):END / @S / CLEAR:RETURN / DATA 1,2 => M20
A$="X":B$(1)="YY":SWAP B$(1),A$:SWAP B$(1),B$(2):?A$;B$(1);"-";B$(2) => YY-X
?1:SWAP A,A$ => 1!Type mismatch
FOR I=0 TO 5:READ K(I):N$(I)=STR$(I):NEXT:SORT 1,5,K,N$:FOR I=0 TO 5:?N$(I);:NEXT / DATA 9,2,1,2,1,-3 => 052413
FOR I=0 TO 3:READ K$(I):N(I)=I:NEXT:RSORT 0,4,K$,N:?N(0);N(1);N(2);N(3) / DATA A,B,A,B => 1302
DIM A(5),B(3),C(0):SORT 0,0,C:?1;:SORT 0,4,A,B => 1!Out of range
"""
CONTROL = """
IF 0 GOTO @A ELSE ?1; / IF 0 THEN ELSE ?2; / IF 1 THEN ELSE ?3; / @A => 12
ELSE ?1 / ?2:ELSE ?3 => 2
IF 0 THEN ?1:?2 ELSE IF 0 THEN ?3 ELSE ?4:?5 => 4/5
FOR A=0 TO 1:FOR B=0 TO 1 / IF A THEN IF B THEN ?"X"; ELSE ?"Y"; / ?".";:NEXT:NEXT => ..Y.X.
IF 0 THEN IF 1 THEN ?1 ELSE ?2 ELSE ?3 => 3
IF 1 THEN GOSUB @S:?2 ELSE ?3 / END / @S / ?1:RETURN => 1/2
?1:IF 1 GOSUB @S / @S => 1!Syntax error
IF 0 THE RETURN / ?1:IF 1 THE RETURN => 1!Syntax error
BGMPLAY 2,"C","D":?BGMCHK(2);BGMCHK() => 10
BEEP 255:?1:BEEP 256 => 1!Out of range
IF 0 THEN FLY ELSE ?"OK" => OK
FOR I=0 TO 9:NEXT:?I:FOR I=3 TO 1 STEP -1:?I;:NEXT:S=-2:FOR I=5 TO 0 STEP S:?I;:NEXT => 10/321531
S=1:FOR I=1 TO 20 STEP S:?I;:S=S*2:NEXT => 13715
FOR I=524286 TO 524287:NEXT => !Overflow
N=3:FOR I=1 TO N>0 STEP 0:?N;:N=N-1:NEXT => 321
FOR I=1 TO 5 / IF I==2 THEN I=5:NEXT:GOTO @OUT / NEXT / @OUT / ?I:NEXT => 6!NEXT without FOR
GOSUB @S:?"E":END / @S / FOR I=1 TO 3:?I; / IF 1 THEN NEXT:RETURN => 123E
IF 1 THEN FOR I=1 TO 2:?I;:NEXT / IF 1 THEN FOR I=1 TO 0:?I;:NEXT:?"E" => 12E
FOR I=0 TO 1 / FOR J=0 TO 1 / IF J==0 THEN NEXT J / NEXT I / NEXT J / ?I;J => 22
FOR I=1 TO 2:GOSUB @S / ?"R":END / @S / ?I;:NEXT:RETURN => 12R
FOR I=1 TO 2:FOR J=1 TO 9:GOTO @O / NEXT / @O / NEXT / ?I;J => 110
@A / FOR I=1 TO 2:GOTO @A / NEXT => !Out of memory
@A / GOSUB @A => !Out of memory
FOR I=1 TO 0:FOR J=1 TO 2:?"N":NEXT:?"N":NEXT:?"Y" => Y
FOR I=1 TO 0:FOR J=1 TO 2:NEXT I:?"Y" => Y
FOR I=1 TO 0:NEXT J:?"N":NEXT:?"Y" => Y
FOR I=1 TO 0:FOR J=1 TO 2:NEXT J:?"N":NEXT:?"Y" => Y
FOR I=1 TO 0 / IF 1 THEN NEXT:NEXT:?"N" / NEXT:?"Y" => Y
IF 1 THEN FOR I=1 TO 0:FOR J=1 TO 2 / NEXT:?"N":NEXT:?"Y" => Y
FOR I=1 TO 1:?1:FOR J=1 TO 0 => 1!FOR without NEXT
FOR I=1 TO 1:FOR J=1 TO 1:NEXT J,I => !Syntax error
RETURN => !RETURN without GOSUB
FOR I=1 TO 2:RETURN => !RETURN without GOSUB
GOSUB "@item"+STR$(2):GOTO "ITEM2" / @ITEM2 / ?2:RETURN => 2!Undefined label
?1:A$=@A / @A => 1!Syntax error
ON 2.9 GOTO @A,,@C / @A / ?"A" / @C / ?"C":ON 1 GOTO @A,,@C => C!Undefined label
N=5:GOSUB @F:?R:END / @F / IF N==0 THEN R=1:RETURN / N=N-1:GOSUB @F:N=N+1:R=R*N:RETURN => 120
?1:STOP:?2 => 1
FOR I=1 TO 0 / FOR J=0 TO 1+:NEXT / ?"N" / NEXT / ?"Y" => Y
FOR I=1 TO 0 / FLY 0 NEXT:?"Y":FOR I=1 TO 0 / ?1:ELSE:NEXT / ?"Z" => Y/Z
IF 0 THEN FLY 0 IF 1 THEN ?1 ELSE ?2 / ?3 => 3
GOTO @A / ?1 / \u3000\f@A / ?"ガー！" => ｶﾞｰ!
"""
DATA = """
?1;:DATA 4,HINT:,@A;',"B, C / READ A,B$,C$,D$:?A;B$;C$;D$ => 14HINT:@A;'B, C
DATA ,, / DATA  X  ,Y 'NOTE, Z / READ A$,B,C$,D$,E$:?A$;B;C$;D$;E$:READ F$ => 0XY!Out of DATA
DATA 532,-1.5,&HFF,X / READ A$,B,C:?A$;B;C:READ D => 532-1.5255!Type mismatch
DATA X,é,Y / READ A$:?A$:READ A$ => X!Syntax error
DATA 2,7 / READ I,A(I):?A(2) => 7
DATA 1 / @B / DATA 2 / RESTORE "@"+"B":READ A:?A:RESTORE => 2!Missing operand
"""
CONSOLE = """
S=5:?"SCORE:"S;;S"!" => SCORE:55!
?"A"?"B"LOCATE 3,3?"C" => A/B//   C
?A,B,C,:?CSRX => 0   0   0   12
?"TEST",CSRX:?7,8;9;10,11 => TEST    8/7   8910    11
?,,,,,,,,0:?CSRY => /0/2
?"0"*64,64:X=CHKCHR(4,2):CLS:?X => 54
?"X"*32:A=CSRY:?"X"*31:B=CSRY:CLS:?A;B => 23
?"T":LOCATE 0,23:?"ABC";:LOCATE 31,23:?0;:A=CSRY:B=CHKCHR(0,0):CLS:?A;" ";B => 24 84
LOCATE 0,23:?0:A=CHKCHR(0,22):B=CSRY:CLS:?A;" ";B => 48 23
LOCATE 28,23:?0,:?1;:A=CHKCHR(28,22):B=CHKCHR(0,23):CLS:?A;" ";B => 48 49
LOCATE 28,23:?0,:?1:A=CHKCHR(28,21):B=CHKCHR(0,22):CLS:?A;" ";B => 48 49
LOCATE 31,23:?0:A=CHKCHR(31,21):CLS:?A => 48
LOCATE 3,1:LOCATE 32,9:LOCATE 1,-1:?"X" => /   X
TABSTEP=30:?TABSTEP;:TABSTEP=0:?TABSTEP;CHR$(13);CHR$(10) => 161↵★
PNLSTR 0,0,"HI";:CLS;:LOCATE 2,0; / GOSUB @S; / @S / X=CSRX:CLS:?X:END; => 2
LOCATE 1,0;;?1 => !Syntax error
A=1; => !Syntax error
?1:?"A";2,3+*4;"B" => 1/A2!Syntax error
?1:?"A";1+"B" => 1/A!Type mismatch
A(0)=1:A=2:?A => 2
?1:LINPUT => 1!Syntax error
?1:LINPUT N;A$ => 1!Syntax error
?1:LINPUT N => 1!Type mismatch
?1:INPUT 5 => 1!Syntax error
COLOR 16 => !Out of range
?VERSION;" ";ERR;ERL;" ";SYSBEEP;FREEVAR;" ";PRGNAME$:CSRX=1 => 8224 00 12048 PROGRAM!Syntax error
WAIT 5:?MAINCNTL;:VSYNC 8:?MAINCNTL;:WAIT 20:VSYNC 1:VSYNC 0:?MAINCNTL;MAINCNTH => 58280
TMREAD("27:63:99"),H,M,S(1):DTREAD("2013/04/01"),Y,N,D:?H;M;S(1);Y;N;D => 276399201341
TMREAD("1:2:3"),H,M,S => !Syntax error
TMREAD("01-02-03"),H,M,S => !Syntax error
?1:RUN => 1!Syntax error
PNLTYPE "off":PNLTYPE "FF " => !Illegal function call
"""
DOT = "FOR Y=0 TO 3:FOR X=0 TO 5:?GSPOIT(X,Y);:NEXT:?:NEXT"
GRAPHICS = f"""
GLINE 0,0,5,2,1:GLINE 5,3,-9,3,2:{DOT} => 110000/001100/000011/222222
GBOX 4,3,1,0,7:GPAINT 2,1,3:{DOT} => 077770/073370/073370/077770
GLINE 2,0,2,191,1:GPSET 4,1,5:GPAINT 5,0,2,1:GPAINT -1,0,9:{DOT} => 001222/001222/001222/001222
GFILL 0,0,1,1,3:GDRAWMD 1:GBOX 1,1,3,3,1:{DOT} => 330000/321100/010100/011100
GCIRCLE 2,1,-1,5:GCIRCLE 2,1,2,4,180,360:{DOT} => 000000/400040/440440/044400
GPSET 0,0,1:GFILL 2,0,5,3,2:GCOPY 0,0,1,1,3,1,0:GCOPY 1,0,-1,0,3,3,1:{DOT} => 102222/002122/002222/002010
GPAGE 1:GCLS 4:GPAGE 0:GCOPY 1,0,0,1,0,1,1,1:?GSPOIT(1,9,9);GSPOIT(2,1);GSPOIT(3,1) => 440
GPUTCHR -4,0,"BGF",151,2,2:?GSPOIT(11,15);GSPOIT(12,0) => 470
GPUTCHR 0,0,"BGF",151,2,3 => !Illegal function call
GPUTCHR 0,0,"BGF1",1,2,1 => !Illegal character type
GPSET 0,0,256 => !Out of range
GPAGE 0,4,0 => !Out of range
GPAGE 1,2,2:GCLS 3:GPAGE 0:GCLS 5:GCOLOR 7:ACLS:GPSET 1,1:?GSPOIT(1,1);GSPOIT(2,0,0) => 03
"""
REDO = "?Redo from start/?"
ALL = (LEXICAL, NUMBERS, OPERATORS, STRINGS, ARRAYS, CONTROL, DATA, CONSOLE, GRAPHICS)


@pytest.mark.parametrize(("source", "expected"), [case for table in ALL for case in cases(table)])
def test_language(source, expected):
    assert shows(source + "\nEND") == expected


@pytest.mark.parametrize("case", stored_cases("basic"), ids=lambda case: case["name"])
def test_reference_cases(case):
    error = f"!{case['error']}" if case["error"] else ""
    assert outcome(basic(case["source"])) == "\n".join(case["screen"]) + error


@settings(max_examples=10)
@given(st.lists(st.integers(-(2**31) + 1, 2**31 - 1), min_size=20, max_size=20))
def test_numbers_read_exactly_and_print_rounded(raws):
    exact = [f"{raw / 4096:.12f}" for raw in raws]
    rounded = [math.floor(abs(Fraction(text)) * 1000 + Fraction(1, 2)) for text in exact]
    printed = [
        "-" * (raw < 0) + f"{n // 1000}.{n % 1000:03}".rstrip("0").rstrip(".")
        for raw, n in zip(raws, rounded, strict=True)
    ]
    source = "\n".join(f'?VAL("{text}")=={text};{text}' for text in exact)
    assert shows(source) == "/".join("1" + text for text in printed)


@settings(max_examples=10)
@given(st.lists(st.integers(-3, 3), min_size=1, max_size=60))
def test_sorting_is_stable(keys):
    n = len(keys)
    source = f"""DIM K({n}),P({n}):FOR I=0 TO {n - 1}:READ K(I):P(I)=I:NEXT:SORT 0,{n},K,P
        FOR I=0 TO {n - 1}:?CHR$(48+P(I)%43);:NEXT\nDATA {",".join(map(str, keys))}"""
    order = sorted(range(n), key=keys.__getitem__)
    assert shows(source).replace("/", "") == "".join(chr(48 + place % 43) for place in order)


@settings(max_examples=20)
@given(st.lists(st.text("AB", max_size=2), min_size=2, max_size=20), st.booleans(), st.data())
def test_sorting_part_of_a_string_array(keys, is_falling, data):
    n = len(keys)
    start = data.draw(st.integers(0, n))
    end = data.draw(st.integers(start, n))
    source = f"""DIM K$({n}),P({n}):FOR I=0 TO {n - 1}:READ K$(I):P(I)=I:NEXT
        {"RSORT" if is_falling else "SORT"} {start},{end - start},K$,P
        FOR I=0 TO {n - 1}:?K$(I);P(I):NEXT\nDATA {",".join(f'"{key}"' for key in keys)}"""
    order = list(range(n))
    order[start:end] = sorted(order[start:end], key=keys.__getitem__, reverse=is_falling)
    assert shows(source).split("/") == [f"{keys[place]}{place}" for place in order]


@pytest.mark.parametrize(
    ("source", "typed", "expected"),
    [
        ('INPUT "AGE";A,B$:?A+1;B$', "41, X\n", "AGE?/41, X/42X"),
        ("INPUT A:?A", "X\n1,2\n12\b5\n", "?/X/?Redo from start/?/1,2/?Redo from start/?/15/15"),
        ('LINPUT "SAY";A$:LINPUT B$:?A$;B$', "A,B\nC\n", "SAY/A,B/C/A,BC"),
        ("LINPUT A$:CLS:?LEN(A$)", "X" * 40 + "\n", "32"),
        ('INPUT A$,B$:CLS:?A$;"|";B$;"|"', "  A B , C \n", "A B |C |"),
        ("INPUT A,B,C,D$:CLS:?A;B;C;D$", " 1  2 , 3 X Y\n", "123X Y"),
        ("INPUT A:?A", "1 2\n-\n..\n3 \n", f"?/1 2/{REDO}/-/{REDO}/../{REDO}/3/3"),
        ("INPUT A", "524288\n", "?/524288!Overflow"),
        ('LOCATE 3,0:INPUT "N";A', "X\n1\n", "   N?/X/?Redo from start/N?/1"),
        ('?:?"25":LOCATE 0,0:INPUT A:CLS:?A', "1\n", "125"),
        ('?"OLD":LOCATE 0,0:LINPUT A$:?A$', "\n", "OLD/OLD"),
        ('?"OLD":LOCATE 2,0:LINPUT A$:?A$', "\bDE\n", "ODED/ODED"),
        ('LOCATE 2,0:LINPUT A$:CLS:?ASC(A$);A$;"|"', "A \n", "32  A |"),
        ('LOCATE 2,0:LINPUT A$:?"|";A$', "\b\b\bA\n", "A/|A"),
        ("LOCATE 2,0:LINPUT A$:CLS:?LEN(A$)", "A\b\n", "0"),
        ('LOCATE 2,0:LINPUT "P";A$:?LEN(A$)', "A\n", "  P/A/1"),
        ('?"."*32:LOCATE 0,0:LINPUT A$:CLS:?LEN(A$);LEFT$(A$,3)', "AB\n", "32AB."),
        ("LOCATE 30,23:LINPUT A$:CLS:?LEN(A$);RIGHT$(A$,2)", "ABC\bD\n", "32AD"),
        ("LINPUT A$,B$", "A\n", "A!Syntax error"),
        ("WAIT 2:?INKEY$();ASC(INKEY$());LEN(INKEY$())", "\bA\n", "A130"),
    ],
)
def test_typing(source, typed, expected):
    machine = basic(source)
    machine.type(typed, after=1)
    assert outcome(machine).replace("\n", "/") == expected
    assert machine["typing_until"] > machine["frame"]


def test_keyboard_works_when_nobody_empties_the_queue():
    machine = basic("WAIT 2:?KEYBOARD")
    machine.type("A" * 300)
    machine.type("Q", after=2)
    assert outcome(machine) == "18"


def test_buttons_edit_a_line():
    machine = basic("LINPUT A$:CLS:?A$")
    machine.type("ABC")
    for frame, button in enumerate(["left", "y", "a"], 1):
        machine.press(button, after=3 * frame)
    machine.type("XY", after=7)
    assert outcome(machine) == "AXYC"


def test_buttons_reach_text_that_was_on_the_row_and_it_keeps_its_colour():
    machine = basic('COLOR 3:?"AB":COLOR 5:LOCATE 0,0:LINPUT A$:?A$')
    machine.type("X")
    for frame in (2, 4, 6):
        machine.press("right", after=frame)
    machine.type("Y\n", after=8)
    assert outcome(machine) == "XABY\nXABY"
    assert machine["top_colours"] == 0x05030305


def test_locate_moves_before_a_third_argument_fails():
    machine = basic("A=1:LOCATE 4,5,6")
    assert outcome(machine) == "!Syntax error"
    assert (machine["cursor_x"], machine["cursor_y"]) == (4, 5)


def test_every_character_sorts_by_its_full_width_form():
    def unit(code):
        exceptions = {34: "”", 39: "\u2019", 92: "￥", 176: "ｰ", 222: "゛", 223: "゜"}
        if code in exceptions:
            return ord(exceptions[code])
        if 33 <= code <= 127:
            return code + 0xFEE0
        if 161 <= code <= 223:
            return ord(unicodedata.normalize("NFKC", bytes([code]).decode("shift_jis")))
        return code

    machine = basic(
        "DIM A$(256):FOR I=0 TO 255:A$(I)=CHR$(I):NEXT:SORT 0,256,A$\nFOR I=0 TO 255:?A$(I);:NEXT"
    )
    machine.run(60)
    assert [code for row in machine.codes()[:8] for code in row] == sorted(range(256), key=unit)


@pytest.mark.parametrize(
    ("source", "lost"),
    [
        ("DATA RED SEA", [(10, "SEA")]),
        ('?1:DATA 1,"A"B C ,2', [(14, "B C")]),
        ('DATA "RED SEA" , B \'NOTE', []),
        ('DATA "A":REM NOTE', []),
    ],
)
def test_data_warns_of_text_that_it_drops(source, lost):
    _, warnings = translate([from_text(source)])
    assert [(w.column, w.message.split("'")[3]) for w in warnings] == lost


def test_buttons_and_touch():
    machine = basic(
        'BREPEAT 4,0,2:FOR I=0 TO 5:?BUTTON();BTRIG();BUTTON(2);BUTTON(3);" ";TCHST;TCHTIME;TCHX:WAIT 1:NEXT'
    )
    machine.press("a", 4, after=1)
    machine.press("select", 9)
    machine.touch(7, 9, 2, after=2)
    assert outcome(machine).split("\n") == [
        *("0000 000", "1616160 000", "16000 117", "16000 127", "161600 007", "00016 007")
    ]


def test_the_lower_screen_and_layers():
    machine = basic(
        'PNLSTR 30,1,"ABC",7:PNLSTR 32,0,"X":VISIBLE 0,,1,0,,:COLOR 2,5:COLOR 3:PNLSTR 0,0,CHR$(0)'
    )
    machine.run()
    assert machine.text("bottom") == "\n" + " " * 30 + "AB"
    assert (machine["visible"], machine["pen"], machine["bottom_colours"]) == (0b110110, 0x53, 3)


def test_time_passes_with_the_frames():
    host = Host(datetime(2026, 12, 31, 23, 59, 58))
    expected = "2026/12/31 23:59:58/2027/01/01 00:00:01"
    assert shows('FOR I=0 TO 1:?DATE$;" ";TIME$:WAIT 180:NEXT', host=host) == expected


def test_warnings_name_the_place_and_the_mend():
    _, warnings = translate([from_text('?1\n  PRNT "A"\nGOTO @LOP\n@LOOP\nA$=1:B$=2')])
    assert [(w.line, w.column, w.message) for w in warnings] == [
        (2, 3, "Syntax error: 'PRNT' is not a statement; did you mean 'PRINT'?"),
        (3, 6, "Undefined label: there is no @LOP; did you mean '@LOOP'?"),
        (5, 4, "Type mismatch: a string is needed here"),
    ]
