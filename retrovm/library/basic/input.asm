; Buttons, keys, INPUT and LINPUT.

.const TYPING_FRAMES = 30       ; how long after a look at the keys the host's letters still type

; Select is the system's, so programs never see it.
read_buttons: ( mode -- buttons )
    4 below 4 mul .registers add load load  [BUTTON_SELECT - 1] and  ret
.registers: .word buttons, repeated, pressed, released

set_repeat: ( button delay interval -- )
    not_negative swap not_negative swap
    rot 13 below  dup 12 eq if  drop drop drop ret  endif
    8 mul repeat_times add  jump store_pair

want_typing: ( -- )
    frame TYPING_FRAMES add  set typing_until  ret

; The next typed key, or -1.
take_key: ( -- key )
    want_typing
    keys_taken keys_typed eq if  -1 ret  endif
    keys_taken 255 and 2 mul key_queue add loadh
    keys_taken 1 add set keys_taken  ret

typed_character: ( -- address length )
    begin  take_key  dup KEY_BACKSPACE eq while  drop  repeat
    dup 0 lt if  drop "" ret  endif
    jump character

; The line that is being typed. It is shown from the cursor to the end of that row.
.buffer line_text, COLUMNS
.var line_length, line_caret

edit_line: ( -- address length )
    .var .panel
    panel set .panel
    panel PANEL_LETTERS max set panel
    cursor_y ROWS ge if  scroll  endif
    0 set line_length  0 set line_caret
    begin
        begin  take_key  dup 0 ge  over KEY_ENTER ne  and while  edit_key  repeat
    0 lt while
        cursor_x cursor_y cell top_text sub line_caret add  1 add
        frame 16 and not mul  set caret
        wait  edit_buttons
    pressed BUTTON_A and until
    0 set caret  .panel set panel
    newline  line_text line_length  ret

edit_buttons: ( -- )
    pressed BUTTON_RIGHT and 0 ne  pressed BUTTON_LEFT and 0 ne  sub
    line_caret add  0 max  line_length min  set line_caret
    pressed BUTTON_Y and not if  ret  endif
    KEY_BACKSPACE
edit_key: ( key -- )
    line_text line_caret add  line_length line_caret sub        ( -- key rest count )
    pick 2 KEY_BACKSPACE eq if
        line_caret not if  drop drop drop ret  endif
        over 1 sub copy  drop  -1
        0 cursor_x line_length add 1 sub cursor_y cell storeb
    else
        cursor_x line_length add COLUMNS ge if  drop drop drop ret  endif
        over 1 add copy  line_text line_caret add storeb  1
    endif
    dup line_caret add set line_caret  line_length add set line_length
    cursor_x cursor_y  line_text line_length put_text  jump locate

input_line: ( prompt length -- address length )
    dup if  put_text newline  else  drop drop  endif
    jump edit_line

; Ask until the answer has the right fields: # for each number, $ for each string.
input: ( prompt length kinds count -- )
    begin
        pick 3 pick 3 put_text  '?' emit  newline
        edit_line drop drop
        over over fields_fit
    not while
        "?Redo from start" put_text newline
    repeat
    0 set field_start  drop drop drop drop  ret

.var field_start

fields_fit: ( kinds count -- flag )
    0 set field_start
    begin  dup while  field_start line_length le while
        next_field  pick 3 loadb '#' eq if  field_number nip  else  drop drop 1  endif
    while
        1 skip
    repeat
    nip not  field_start line_length gt  and  ret

next_field: ( -- address length )
    line_text line_length field_start skip
    over over "," find  dup 0 ge if  nip  else  drop  endif
    dup field_start add 1 add set field_start  ret

field_number: ( address length -- number is_valid )
    trim  dup not if  ret  endif
    over over add 1 sub loadb  dup '-' ne  swap '&' ne  and
    rot rot parse_number not  rot and  ret
