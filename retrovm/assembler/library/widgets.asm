; Touch controls, drawn with characters. Positions and sizes are in cells.

.include "console.asm"

; Has the stylus come down since the last time that this was asked?
new_tap: ( -- flag )
    .var .seen
    touches .seen ne  touches set .seen  ret

; Is the stylus, or was it last, inside this rectangle?
stylus_in: ( x y width height -- flag )
    touch_y 3 shr  pick 3 sub  swap ltu         ( -- x y width in_rows )
    touch_x 3 shr  pick 4 sub  rot ltu  and
    nip nip  ret

; Draws a character many times from the cursor on.
emit_many: ( code count -- )
    begin  dup 0 gt while  over emit  1 sub  repeat
    drop drop ret

; A caption in a frame that is 3 cells high, and 2 wider than the caption.
; The edges of the screen cut it off.
draw_button: ( address length x y -- )
    .var .x, .y
    set .y  set .x
    .x .y locate        '┐' '┌' pick 2 draw_button.edge
    .x .y 2 add locate  '┘' '└' pick 2 draw_button.edge
    .x .y 1 add locate  '│' emit.clipped
    begin  dup 0 gt while  over loadb emit.clipped  1 sub  swap 1 add swap  repeat
    drop drop  '│' jump emit.clipped

draw_button.edge: ( right left length -- )
    swap emit.clipped
    begin  dup 0 gt while  '─' emit.clipped  1 sub  repeat
    drop  jump emit.clipped

.test "stylus_in leaves out the far edges", 100
    47 set touch_x  24 set touch_y              ; the last pixel of column 5, the first of row 3
    2 3 4 1 stylus_in 1 expect
    2 3 3 1 stylus_in 0 expect
    2 1 4 2 stylus_in 0 expect
.endtest

.test "new_tap tells of a tap once", 40
    1 set touches
    new_tap 1 expect  new_tap 0 expect
.endtest

.test "the screen's edge cuts a button off", 760
    "OK" 30 0 draw_button
    30 0 char_at '┌' expect  31 1 char_at 'O' expect  0 2 char_at 0 expect
.endtest
