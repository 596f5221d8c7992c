; INPUT and LINPUT. The answer is a row of the screen, which is edited where it lies, so whatever
; was printed there before counts as typed.

.buffer line_text, COLUMNS      ; the last answer
.var line_length
.var line_caret                 ; the column where the next key goes; COLUMNS when past the last

; Let the player edit the cursor's row until Enter or A, and go on to the next row.
edit_line: ( -- address length )
    .var .panel
    panel set .panel
    panel PANEL_LETTERS max set panel
    cursor_y ROWS ge if  scroll  endif
    cursor_x set line_caret
    begin
        begin  take_key  dup 0 ge  over KEY_ENTER ne  and while  edit_key  repeat
    0 lt while
        blink_caret  wait  edit_buttons
    pressed BUTTON_A and until
    0 set caret  .panel set panel
    read_row  newline  ret

row_cell: ( column -- address )
    cursor_y jump cell

; The columns up to the last that is not empty. An empty cell holds 0; a space is not empty.
row_length: ( -- count )
    COLUMNS begin  dup while  dup 1 sub row_cell loadb not while  1 sub  repeat
    ret

; Empty cells before the end of the text become spaces.
read_row: ( -- address length )
    row_length set line_length
    0 begin  dup line_length lt while
        dup row_cell loadb  dup not if  drop ' '  endif
        over line_text add storeb  1 add
    repeat
    drop  line_text line_length  ret

blink_caret: ( -- )
    frame BLINK_FRAMES div 1 and if  0 set caret  ret  endif
    line_caret [COLUMNS - 1] min row_cell  top_text sub  1 add  set caret  ret

edit_buttons: ( -- )
    pressed BUTTON_LEFT and if  line_caret 1 sub  0 max  set line_caret  endif
    pressed BUTTON_RIGHT and if
        line_caret row_length lt if  line_caret 1 add set line_caret  endif
    endif
    pressed BUTTON_Y and jnz delete_left
    ret

edit_key: ( key -- )
    dup KEY_BACKSPACE eq if  drop jump delete_left  endif
    jump insert_code

; The last cell falls off the row, so that one filled with spaces or a border still takes typing.
insert_code: ( code -- )
    line_caret COLUMNS ge if  drop ret  endif
    line_caret  [COLUMNS - 1] line_caret sub  line_caret 1 add  move_cells
    line_caret row_cell  pen over COLOUR_PLANE add storeb  storeb
    line_caret 1 add set line_caret  ret

delete_left: ( -- )
    line_caret not if  ret  endif
    line_caret  COLUMNS line_caret sub  line_caret 1 sub  move_cells
    0 [COLUMNS - 1] row_cell storeb
    line_caret 1 sub set line_caret  ret

; Move characters along the row, with their colours.
move_cells: ( from_column count to_column -- )
    rot row_cell  rot rot row_cell                  ( -- from count to )
    pick 2 COLOUR_PLANE add  pick 2  pick 2 COLOUR_PLANE add  copy
    copy ret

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

.var field_start                ; more than line_length once the last field has been taken

fields_fit: ( kinds count -- flag )
    0 set field_start
    begin  dup while  field_start line_length le while
        over loadb '#' eq if  next_number nip  else  next_field drop drop 1  endif
    while
        1 skip
    repeat
    nip not  field_start line_length gt  and  ret

; Up to the next comma, without leading spaces.
next_field: ( -- address length )
    line_text line_length field_start skip  skip_spaces
    over over "," find  dup 0 ge if  nip  else  drop  endif
    over over add line_text sub  1 add set field_start  ret

; A number also ends at a space, if more of the field follows that.
next_number: ( -- number is_valid )
    next_field trim
    over over first_word nip                        ( -- address length word_length )
    dup rot lt if  over over add line_text sub  set field_start  endif
    dup not if  ret  endif
    over over add 1 sub loadb  dup '-' ne  swap '&' ne  and
    rot rot parse_number not  rot and  ret
