; Text on either screen, with Petit Computer's cursor rules. No code is a control code.
; The cursor may rest on row 24, which means that a scroll is owed. The variables
; `cursor_x`, `cursor_y` and `pen` (ink + 16 * background) may be read and set.
; What is printed anywhere else off the 32 columns and 24 rows is not shown.

.var cursor_x, cursor_y
.var pen
.var text_screen = top_text     ; the cells that are printed to

.const COLOUR_PLANE = top_colours - top_text    ; from a cell's character to its colours

; Print on the upper screen, as at the start.
use_top: ( -- )
    top_text set text_screen  ret

; Print on the lower screen.
use_bottom: ( -- )
    bottom_text set text_screen  ret

; Move the cursor.
locate: ( x y -- )
    set cursor_y  set cursor_x  ret

; Where a cell of the current screen keeps its character. It must be on the screen.
cell: ( x y -- address )
    COLUMNS mul add  text_screen add  ret

; The code in a cell, or -1 off the screen.
char_at: ( x y -- code )
    over COLUMNS ltu  over ROWS ltu  and
    if  cell loadb  else  drop drop -1  endif
    ret

; Clear the screen to the pen's colours, and home the cursor.
cls: ( -- )
    0 0 locate
    text_screen CELLS
wipe: ( address count -- )
    over over 0 fill
    swap COLOUR_PLANE add  swap pen fill
    ret

; Move the text and the cursor up a row.
scroll: ( -- )
    text_screen shift_up  text_screen COLOUR_PLANE add shift_up
    cursor_y 1 sub  set cursor_y
    0 [ROWS - 1] cell  COLUMNS  jump wipe

shift_up: ( plane -- )
    dup COLUMNS add  [CELLS - COLUMNS]  rot copy  ret

; Print one character.
emit: ( code -- )
    cursor_y ROWS ltu not if
        cursor_y ROWS ne jnz emit.clipped
        scroll
    endif
    cursor_x COLUMNS ltu jz emit.clipped
    cursor_x cursor_y cell
    pen over COLOUR_PLANE add storeb
    storeb
    cursor_x 1 add  dup set cursor_x
    COLUMNS ge if  0 set cursor_x  cursor_y 1 add set cursor_y  endif
    ret

; The same, but it neither wraps nor scrolls, and a character off the screen is lost.
emit.clipped: ( code -- )
    cursor_x COLUMNS ltu  cursor_y ROWS ltu  and if
        cursor_x cursor_y cell
        pen over COLOUR_PLANE add storeb
        storeb
    else
        drop
    endif
    cursor_x 1 add set cursor_x  ret

; Go to the start of the next row.
newline: ( -- )
    0 set cursor_x  cursor_y 1 add set cursor_y
    begin  cursor_y ROWS ge while  scroll  repeat
    ret

; Print a string.
print: ( address length -- )
    begin  dup while
        over loadb emit
        1 sub  swap 1 add swap
    repeat
    drop drop ret

; Print a string at a cell.
print_at: ( address length x y -- )
    locate  jump print

; Print a number in decimal.
print_number: ( n -- )
    dup 0 lt if  '-' emit  else  neg  endif
print_digits: ( -n -- )         ; works below zero, where there is room for every number
    dup -10 le if  dup 10 div print_digits  endif
    10 mod neg  '0' add  jump emit

; A number and then blanks, to wipe out a longer one.
print_padded: ( n width -- )
    cursor_x add  swap print_number
    cursor_x sub
    begin  dup 0 gt while  ' ' emit  1 sub  repeat
    drop ret

; Print the last digits of a number in hexadecimal.
print_hex: ( n digits -- )
    begin  dup while
        1 sub  over over 4 mul shr  15 and
        "0123456789ABCDEF" drop  add loadb emit
    repeat
    drop drop ret

.test "emit wraps after the last column", 130
    31 0 locate  'A' emit
    31 0 char_at 'A' expect  cursor_x 0 expect  cursor_y 1 expect
.endtest

.test "print_number prints the lowest number", 940
    -2147483648 print_number
    top_text cursor_x "-2147483648" compare 0 expect
.endtest

.test "a newline on the last row scrolls", 780
    "Hi" 0 23 print_at  newline
    0 22 char_at 'H' expect  0 23 char_at 0 expect  cursor_y 23 expect
.endtest
