; The seven floors, and their digging. A lower `link` makes more loops. With `room`, the loops
; open into halls, where monsters can come from several sides.

.const CARVING_ONLY = 1
.include "../maze.asm"
; Its parameters `link`, `room`, `xmax` and `ymax` are set anew for each floor.

.var depth                      ; the floor that the hero is on, from 1

; `tint` is the stone's red, green and blue, in 256ths. `dwellers` has a letter for each monster.
.record Plan name, name_length, xmax, ymax, link, room, tint[12], dwellers, dweller_count
plans:
    .word "The Cellars",    19, 13, 16, 1,  256, 245, 230,  "rrrrrb"
    .word "The Moss Maze",  23, 17, 14, 0,  225, 256, 205,  "rrrbbsso"
    .word "The Cistern",    21, 15,  9, 1,  150, 245, 300,  "rbbllllo"
    .word "The Crypt",      25, 19, 13, 1,  230, 240, 285,  "rrbbsssoww"
    .word "The Treasury",   21, 15, 11, 0,  290, 270, 150,  "mmmmmmssww"
    .word "The Deep Halls", 29, 19, 12, 1,  245, 220, 265,  "bbbsssloowww"
    .word "The Furnace",    29, 21, 10, 1,  280, 210, 180,  "bbbsssooowww"
.const FLOOR_COUNT = sizeof(plans) / sizeof(Plan)

planned: ( field -- value )
    depth 1 sub sizeof(Plan) mul add  plans add load  ret

; A floor depends on the dungeon's number and on its depth, and on nothing else.
build_floor: ( -- )
    number FLOOR_COUNT mul depth add  setrnd
    Plan.xmax planned set xmax  Plan.ymax planned set ymax
    Plan.link planned set link  Plan.room planned set room
    ground set text_screen  init drop  use_bottom
    wait  jump furnish

; maze.asm calls these two. A pass costs about 200 cycles for each letter of the trail, so
; counting them tells when to leave the rest of the digging to the next frame.
on_dig: ( address -- )
    drop ret

keep_digging: ( -- flag )
    .const .LETTERS_IN_A_FRAME = 1400
    .var .letters
    .letters trail_length add 5 add  set .letters
    .letters .LETTERS_IN_A_FRAME gt if  0 set .letters  wait  endif
    1 ret

.test "no floor has a link that never finishes"
    FLOOR_COUNT for level  level 1 add set depth  Plan.link planned 6 gt 1 expect  endfor
.endtest
