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
