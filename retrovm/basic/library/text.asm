; PRINT and its relatives, on top of the console library.

.var tab_step = 4

; The same as `print`, but a row at a time, so that its cost hardly depends on the length.
put_text: ( address length -- )
    begin  dup while
        cursor_y ROWS ge if  spend _cost.scroll  scroll  endif
        COLUMNS cursor_x sub over min               ( -- address length count )
        cursor_x cursor_y cell
        dup COLOUR_PLANE add  pick 2 pen fill
        pick 3 pick 2 rot copy
        dup cursor_x add  dup set cursor_x
        COLUMNS ge if  0 set cursor_x  cursor_y 1 add set cursor_y  endif
        skip
    repeat
    drop drop ret

; The same as `newline`, but a scroll takes the handheld's time.
next_row: ( -- )
    0 set cursor_x  cursor_y 1 add set cursor_y
    begin  cursor_y ROWS ge while  spend _cost.scroll  scroll  repeat
    ret

put_number: ( number -- )
    .buffer .digits, 16
    .digits number_text  jump put_text

tab: ( -- )
    begin  ' ' emit  cursor_x tab_step mod not  until
    ret

move_cursor: ( x y -- )
    over COLUMNS ltu  over ROWS ltu  and jnz locate
    drop drop ret

set_colours: ( ink background -- )
    16 .fault_note "background" below 4 shl  swap 16 .fault_note "ink" below or  set pen  ret

clear_screens: ( -- )
    bottom_text CELLS 0 fill  bottom_colours CELLS 0 fill
    jump cls

; Takes six flags, or KEEP for any of them.
set_visible: ( text panel bg0 bg1 sprites graphics -- )
    SHOW_GRAPHICS show_layer  SHOW_SPRITES show_layer  SHOW_BG1 show_layer
    SHOW_BG0 show_layer  SHOW_PANEL show_layer  SHOW_TEXT
show_layer: ( flag bit -- )
    over KEEP eq if  drop drop ret  endif
    dup -1 xor visible and  rot 2 .fault_note "a layer's switch" below  rot mul  or
    set visible  ret

; The names are in the order of the PANEL_ constants.
set_panel: ( name length -- )
    .buffer .name, 4
    dup 3 ne if  refuse_panel  endif
    .name copy  .name 3 make_capitals
    "OFF PNL KYA KYM KYK" .name 3 find
    dup 3 and if  refuse_panel  endif
    4 div set panel  ret

panel_print: ( x y address length ink -- )
    .var .ink
    16 .fault_note "ink" below set .ink
    pick 3 COLUMNS ltu  pick 3 ROWS ltu  and not if  drop drop drop drop ret  endif
    COLUMNS pick 4 sub min
    pick 2 COLUMNS mul pick 4 add bottom_text add   ( -- x y address length cell )
    dup COLOUR_PLANE add  pick 2 .ink fill
    copy  drop drop ret

icon_slot: ( slot -- address )
    4 .fault_note "slot" below 4 mul icons add  ret
