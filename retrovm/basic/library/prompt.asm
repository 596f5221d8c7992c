; The prompt of direct mode. It reads one line, which may run over several rows, and halts.

.include "runtime.asm"
.include "reply.asm"

.const MAX_TYPED = 255
.buffer typed_text, MAX_TYPED + 1
.var typed_length
.var typed_caret                ; how many characters come before the caret
.var first_row
.var is_overfull                ; whether a key has found no room since the line was last shortened

; The host fills in the earlier lines, newest first. Each is a byte for its length, then its text.
.const EARLIER_BYTES = MAX_TYPED + 1, MAX_EARLIER = 32
.buffer earlier_lines, EARLIER_BYTES * MAX_EARLIER
.var earlier_count
.var recalled                   ; which of them is shown, from 1; or 0 for none

read_command: ( -- never )
    show_reply  fresh_row  cursor_y set first_row
    begin
        begin  take_key  dup 0 ge  over KEY_ENTER ne  and while  type_key  repeat
    0 lt while
        show_typed  blink_typed
        wait  follow_buttons
    pressed BUTTON_A and until
    show_typed  0 set caret
    0  typed_length 1 sub 0 max COLUMNS div  first_row add 1 add  locate
    cursor_y ROWS lt if  fresh_row  endif
    halt

; Draw the line, with an empty cell after it for the caret.
show_typed: ( -- )
    0 typed_text typed_length add storeb
    0 first_row locate  typed_text typed_length 1 add put_text
    cursor_x if  cursor_x cursor_y cell  COLUMNS cursor_x sub  wipe  endif
    cursor_y COLUMNS mul cursor_x add  typed_length 1 add sub  COLUMNS div  set first_row
    ret

blink_typed: ( -- )
    frame BLINK_FRAMES div 1 and if  0 set caret  ret  endif
    first_row COLUMNS mul  typed_caret add  1 add  set caret  ret

; Take the line off the screen, before it gets shorter.
hide_typed: ( -- )
    0 set is_overfull
    0 first_row cell  typed_length  CELLS first_row COLUMNS mul sub  min  jump wipe

type_key: ( key -- )
    dup KEY_BACKSPACE eq if  drop jump rub_out  endif
    typed_length MAX_TYPED ge if  drop  1 set is_overfull  ret  endif
    typed_text typed_caret add                      ( -- key place )
    dup  typed_length typed_caret sub  over 1 add  copy
    storeb
    typed_length 1 add set typed_length  typed_caret 1 add set typed_caret  ret

rub_out: ( -- )
    typed_caret not if  ret  endif
    hide_typed
    typed_text typed_caret add  typed_length typed_caret sub  over 1 sub  copy
    typed_length 1 sub set typed_length  typed_caret 1 sub set typed_caret  ret

follow_buttons: ( -- )
    pressed BUTTON_LEFT and if  typed_caret 1 sub  0 max  set typed_caret  endif
    pressed BUTTON_RIGHT and if  typed_caret 1 add  typed_length min  set typed_caret  endif
    pressed BUTTON_UP and if  recalled 1 add  recall  endif
    pressed BUTTON_DOWN and if  recalled 1 sub  recall  endif
    pressed BUTTON_Y and jnz rub_out
    ret

recall: ( number -- )
    dup earlier_count 1 add ltu not if  drop ret  endif
    set recalled  hide_typed  0 set typed_length
    recalled if
        recalled 1 sub EARLIER_BYTES mul earlier_lines add
        dup loadb set typed_length
        1 add typed_length typed_text copy
    endif
    typed_length set typed_caret  ret
