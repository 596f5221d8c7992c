; `retrovm test mazer.asm` runs these. A budget is the sum of the cycles noted beside the lines.

.test "a neighbour is one cell away, and the next point two", 11 + 14 + 16 + 19
    3 2 place                                       ; 11
    DOWN neighbour                                  ; 14
    RIGHT next_point                                ; 16
    dup x_of 5 expect  y_of 3 expect                ; 19
.endtest

.test "an override replaces the style's own option", 21 + 17
    classic 1 OWN option 55 expect                  ; 21
    classic 1 20 option 20 expect                   ; 17
.endtest

.test "a long step may not land on a wall", 10 + 87 + 95 + 3
    [2 + 2 * STRIDE] set head  2 set reach          ; 10, with the next line
    SOLID [field + 6 + 2 * STRIDE] storeb
    RIGHT try 0 expect                              ; 87: it stops at the second point
    DOWN try 1 expect                               ; 95: 17, and 39 for each point
    heading DOWN expect                             ; 3
.endtest

.test "a step from the far border is cut to meet the raster", 3 + 39 + 3
    4 set spacing                                   ; 3; its points are at 8, 16 and 24
    31 3 far_side 30 expect                         ; 39
    reach 3 expect                                  ; 3
.endtest

.test "a finished maze has a wall at every raster point, and none in a room"
    clear_screen  build_maze
    11 for row
        15 for column
            column 2 mul  row 2 mul  place
            dup is_wall 1 expect
            RIGHT neighbour DOWN neighbour  is_wall 0 expect
        endfor
    endfor
.endtest
