; Lays the floor's tiles on the upper screen's back layer. A place is four cells, and each
; quarter of a wall is chosen by the three places that touch its corner, so all walls join.

.tiles stone, "stone.png", 16, 16
.const PAVINGS = 24             ; the first tiles of the sheet
; Each of these tiles has the upper half of one kind of wall, and the lower half of another.
.enum SHADOW = PAVINGS, SOLID, TOP_EDGE, SIDE_EDGE, OUTER_CORNER, INNER_CORNER
.const WALL_FACE = TOP_EDGE, FACE_END = OUTER_CORNER, WORN_FACE = INNER_CORNER

.const FLOOR_LAYER = maps + MAP_BYTES, MAP_ROW_BYTES = 128
.var first_stone

; The cells start in sub-palette 0, which is all dark.
lay_tiles: ( -- )
    FLOOR_LAYER MAP_BYTES 0 fill
    ymax 2 add for row
        xmax 2 add for column  row COLUMNS mul column add lay_place  endfor
        row 3 and not if  wait  endif
    endfor
    ret

lay_place: ( place -- )
    4 for quarter
        dup quarter tile_for 4 mul  quarter add  first_stone add
        over cells_of  quarter 1 and 2 mul add  quarter 2 div MAP_ROW_BYTES mul add  storeh
    endfor
    drop ret

cells_of: ( place -- address )
    column_and_row 8 shl  swap 2 shl add  FLOOR_LAYER add  ret

tile_for: ( place quarter -- tile )
    .var .place, .side, .is_lower
    dup 1 and 2 mul 1 sub set .side  2 div set .is_lower  set .place
    0 _open if
        [-COLUMNS] _open .is_lower or if  _variety PAVINGS mod  else  SHADOW  endif  ret
    endif
    .is_lower if
        COLUMNS _open if
            .side _open if  FACE_END ret  endif
            _variety 5 mod if  WALL_FACE  else  WORN_FACE  endif  ret
        endif
        .side _open  .side COLUMNS add _open  or if  SIDE_EDGE  else  SOLID  endif  ret
    endif
    [-COLUMNS] _open if  .side _open if  OUTER_CORNER  else  TOP_EDGE  endif  ret  endif
    .side _open if  SIDE_EDGE ret  endif
    .side COLUMNS sub _open if  INNER_CORNER  else  SOLID  endif  ret

_open: ( step -- flag )
    .place add  dup PLACES ltu if  is_open  else  drop 0  endif  ret

_variety: ( -- n )
    .place depth add  dup mul 40503 mul  13 shr  ret

.test "a wall shows its face to the south"
    FLOOR [ground + 66] storeb  FLOOR [ground + 33] storeb
    34 2 tile_for FACE_END expect  34 1 tile_for SOLID expect  98 0 tile_for TOP_EDGE expect
.endtest
