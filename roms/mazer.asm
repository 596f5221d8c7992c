; MaZeR, by Ralf Nieuwenhuijsen, compiled by hand from "How the MaZeR works".
;
; It starts with an empty field and draws wandering lines of wall, from one raster
; point to the next. A line may begin on a wall, but never runs into one. So nothing
; is ever shut in, and every open cell can be reached from every other.
;
; This file makes the maze. The "notes" in its comments are those of the tutorial.

.include "mazer/field.asm"

.const OWN = -1
.param style = 0, 0, STYLE_COUNT - 1, "0 Classic, 1 DIE HARD, 2 Picture book, 3 Nested, 4 Whirlpool, 5 Islands, 6 Shelves, 7 Old town."
.param straight = OWN, OWN, 100, "The chance that a line carries straight on. -1 keeps the style's own, here and below."
.param turn = OWN, OWN, 100, "Failing that, the chance that it turns. Failing both, it ends."
.param centre = OWN, OWN, 100, "The chance that a choice of ways goes to the one toward the centre; 50 is neutral."
.param border = OWN, OWN, 100, "The chance that a line starts on the border. 100 makes no loops."
.param tries = OWN, OWN, 8, "Scales the number of lines that are tried before the gaps are filled in."
.param space = OWN, OWN, 8, "2 to 8 puts a copy of the first pass in front, at that spacing. Less adds none."


; Note 1. A style is a list of passes over the same field, and ends with one of
; spacing 1. To add a style, add its passes and a row of `styles`. Give some pass both
; `border` and `tries`, or no wall will cross the way along the top and down the right.

;                   spacing  straight  turn  centre  border  tries
classic:      .byte 1,       55,       85,   50,     80,     2
die_hard:     .byte 1,       0,        100,  50,     100,    2
picture_book: .byte 1,       93,       100,  50,     100,    1
nested:       .byte 4,       40,       100,  50,     100,    4
              .byte 2,       40,       100,  50,     50,     2
              .byte 1,       30,       70,   50,     100,    1
whirlpool:    .byte 1,       100,      100,  100,    100,    1
islands:      .byte 1,       15,       45,   50,     10,     8
shelves:      .byte 1,       85,       20,   50,     100,    1
old_town:     .byte 3,       80,       30,   50,     0,      8
              .byte 1,       0,        90,   0,      100,    1
.const PASS_BYTES = 6

styles:
    .word classic,      "Classic"
    .word die_hard,     "DIE HARD"
    .word picture_book, "Picture book"
    .word nested,       "Nested"
    .word whirlpool,    "Whirlpool"
    .word islands,      "Islands"
    .word shelves,      "Shelves"
    .word old_town,     "Old town"
.const STYLE_BYTES = 12, STYLE_COUNT = sizeof(styles) / STYLE_BYTES

; The pass that is running, with the overrides applied.
.var spacing, straight_chance, turn_chance, centre_chance, border_chance, effort
.var columns_used, rows_used    ; how many of its points lie across and down, inside the border

; The line that is being drawn.
.var head                       ; the place of its newest point
.var heading                    ; a direction
.var reach                      ; how many raster points its next step covers


; Make a whole maze, of `width` by `height` cells.
build_maze: ( -- )
    new_field
    style STYLE_BYTES mul  styles add load                  ( -- pass )
    space 2 ge if  dup space run_pass  endif
    begin  dup dup loadb run_pass  dup loadb 1 ne while
        PASS_BYTES add
    repeat
    drop ret

run_pass: ( pass spacing -- )
    set spacing
    dup 1 straight option  set straight_chance
    dup 2 turn option      set turn_chance
    dup 3 centre option    set centre_chance
    dup 4 border option    set border_chance
    5 tries option         set effort
    width 2 sub  gap div  set columns_used
    height 2 sub  gap div  set rows_used
    passes 1 add  set passes

    ; Note 2: a try for every four points is about enough to fill the field.
    columns_used rows_used mul  3 add  4 div  effort mul
    begin  dup while  carry_on while
        border_chance roll if  start_on_border  else  start_in_field  endif
        1 sub
    repeat
    drop  jump fill_gaps

option: ( pass index override -- value )
    dup OWN eq if  drop add loadb  else  nip nip  endif
    ret

; The cells from one of this pass's points to the next.
gap: ( -- cells )
    spacing 2 mul  ret

roll: ( percent -- flag )
    100 rnd gt  ret


; Leave the border at a right angle. The right and bottom borders need not lie on this
; pass's raster, so a step from there may be a short one.
start_on_border: ( -- )
    spacing set reach
    columns_used rows_used add  rnd                         ( -- nth )
    dup columns_used lt if
        1 add gap mul
        2 rnd if  height rows_used far_side  place UP  else  0 place DOWN  endif
    else
        columns_used sub  1 add gap mul
        2 rnd if  width columns_used far_side  swap place LEFT  else  0 swap place RIGHT  endif
    endif
    jump force_line

far_side: ( length points -- coordinate )
    swap 1 sub  dup rot gap mul sub  2 div  set reach  ret

; From a wall, this makes a branch. From a free point, it makes an island.
start_in_field: ( -- )
    columns_used rnd  1 add gap mul
    rows_used rnd  1 add gap mul  place  set head
    spacing set reach
    2 rnd way_along  set heading
    try_ahead  dup not if  drop heading TURN_BACK xor try  endif
    if
        head is_wall not if  head build  endif
        draw_line
    endif
    ret

; Note 4: join each point that is still free to the wall on its left.
fill_gaps: ( -- )
    .var .x, .y
    gap set .y
    begin  .y height 1 sub lt while  carry_on while
        gap set .x
        begin  .x width 1 sub lt while  carry_on while
            .x .y place is_wall not if
                spacing set reach
                .x gap sub .y place
                dup is_wall if  RIGHT force_line  else  drop  endif
            endif
            .x gap add  set .x
        repeat
        .y gap add  set .y
    repeat
    ret

force_line: ( place direction -- )
    swap set head
    try jnz draw_line
    ret


; Note 3. The first step is known to be possible.
draw_line: ( -- )
    begin  take_step  carry_on while  steer while  repeat
    ret

take_step: ( -- )
    reach begin
        head heading neighbour  dup build
        heading neighbour  dup build  set head
        1 sub  dup not
    until drop
    spacing set reach  ret

; Choose the next heading. False if the line does not want to go on, or cannot.
steer: ( -- flag )
    straight_chance roll jnz try_ahead
    turn_chance roll not if  0 ret  endif
    try_aside if  1 ret  endif
    heading  jump try

try_ahead: ( -- flag )
    heading try if  1 ret  endif
try_aside: ( -- flag )
    heading 1 and  1 xor  way_along
    dup try if  drop 1 ret  endif
    TURN_BACK xor  jump try

; One of the two ways along an axis (0 across, 1 down), as the centre pulls.
way_along: ( axis -- direction )
    dup if  head y_of  height  else  head x_of  width  endif
    2 div gt if  TURN_BACK xor  endif                       ; now it points at the centre
    centre_chance roll not if  TURN_BACK xor  endif
    ret

; Head this way, if every point that the step would cross or land on is free.
try: ( direction -- flag )
    head reach begin                                        ( -- direction place count )
        swap  pick 2 next_point
        dup is_wall if  drop drop drop 0 ret  endif
        swap 1 sub  dup not
    until
    drop drop  set heading  1 ret


; The maze is made. The rest shows it and obeys the player, and takes no random draw.
; Another ROM can leave that out, and build mazes of its own:
;
;     .const CARVING_ONLY = 1
;     .include "mazer.asm"
;
; That ROM gets the parameters above. It sets `width` and `height` to odd numbers, calls
; `build_maze`, and supplies these three names:
;
;     field                       A buffer of STRIDE bytes for each row, or a variable that points at one.
;     on_build ( place -- )       This cell has become wall. `x_of` and `y_of` say where it is.
;     carry_on ( -- flag )        Asked between any two small steps. 0, from then on, gives the maze up.

.ifndef CARVING_ONLY

.title "MaZeR"
.clock 200000

.param size = 0, 0, 2, "0 is 31x23 characters; 1 is 127x95 and 2 is 255x191, in pixels."

main:
    draw_panel
new_maze: ( -- never )
    0 set interrupted
    clear_screen
    build_maze
    interrupted jnz new_maze
    "Finished" show_status
done:
    walk  jump new_maze

.include "mazer/screen.asm"
.include "mazer/walk.asm"
.include "mazer/panel.asm"
.include "mazer/controls.asm"
.include "mazer/tests.asm"

.endif
