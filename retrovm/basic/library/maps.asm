; BG. Single cells are read and written here; rectangles and scrolling are the device's work.

map_cell: ( layer x y -- address )
    63 and 7 shl  swap 63 and 1 shl add
    swap 2 .fault_note "layer" below  map_screen 1 shl add  MAP_BYTES mul add  maps add  ret

put_cell: ( layer x y cell -- )
    pick 3 pick 3 pick 3 map_cell storeh  drop drop drop ret

cell_of_fields: ( tile palette across down -- cell )
    2 .fault_note "flip_down" below 11 shl
    swap 2 .fault_note "flip_across" below 10 shl or
    swap 16 .fault_note "palette" below 12 shl or
    swap 1024 .fault_note "tile" below or  ret

fields_of_cell: ( cell -- tile palette across down )
    dup 1023 and  over 12 shr  rot  dup 10 shr 1 and  swap 11 shr 1 and  ret

cell_of_text: ( address length -- cell )
    dup 4 ne if  refuse_cells  endif
    over add set scan_end  set scan_next
    0 begin  16 scan_digit  dup 0 ge while  swap 4 shl or  repeat  drop
    scan_next scan_end ne if  refuse_cells  endif
    ret

; The text is one cell for the whole rectangle, or else every cell of it, row by row.
fill_from_text: ( layer x1 y1 x2 y2 address length -- )
    .var .layer, .left, .top, .width, .count, .text, .done
    dup 4 eq if  cell_of_text sys fill_map  ret  endif
    swap set .text  set .count
    rot map_span  swap set .top  rot rot map_span set .width set .left
    .width mul 4 mul .count ne if  refuse_cells  endif
    set .layer  0 set .done
    begin  .done 4 mul .count lt while
        .layer  .done .width mod .left add  .done .width div .top add
        .done 4 mul .text add  4 cell_of_text  put_cell
        .done 1 add set .done
    repeat
    ret

; Two corners' columns or rows, in either order, kept inside the map.
map_span: ( a b -- first count )
    0 max 63 min  swap 0 max 63 min
    over over min  rot rot max  over sub 1 add  ret

clear_maps: ( -- )
    0 clear_map  1
clear_map: ( layer -- )
    0 0 map_cell MAP_BYTES 0 fill  ret

set_clip: ( x1 y1 x2 y2 -- )
    pick 3 COLUMNS .fault_note "column1" below  pick 3 ROWS .fault_note "row1" below
    drop drop
    swap COLUMNS .fault_note "column2" below  swap ROWS .fault_note "row2" below
    map_screen 16 mul [map_clips + 8] add  store_pair
    map_screen 16 mul map_clips add  jump store_pair

is_scrolling: ( layer -- flag )
    dup 2 ltu not if  "Overflow" fail  endif
    map_screen 2 mul add  LAYER_BYTES mul  [layers + LAYER_FRAMES] add load  0 gt  ret

reset_maps: ( screen -- )
    set map_screen  clear_maps  0 0 [COLUMNS - 1] [ROWS - 1] set_clip
    0 0 0 0 sys scroll_map  1 0 0 0 sys scroll_map  ret
