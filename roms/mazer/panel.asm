; MaZeR's touch screen. Nothing here takes a random draw.

.include "widgets.asm"

; One row for each setting. A step down from `least` goes to `below`.
;         name        variable  least  most        step  below
settings:
    .word "Style",    style,    0,     STYLE_COUNT - 1, 1,    0
    .word "Size",     size,     0,     2,          1,    0
    .word "Straight", straight, 0,     100,        10,   OWN
    .word "Turn",     turn,     0,     100,        10,   OWN
    .word "Centre",   centre,   0,     100,        10,   OWN
    .word "Border",   border,   0,     100,        10,   OWN
    .word "Tries",    tries,    0,     8,          1,    OWN
    .word "Space",    space,    2,     8,          1,    OWN
.const VARIABLE = 8, LEAST = 12, MOST = 16, STEP = 20, BELOW = 24, SETTING_BYTES = 28
.const SETTING_COUNT = sizeof(settings) / SETTING_BYTES

size_names: .word "31 x 23", "127 x 95", "255 x 191"

.const FIRST_ROW = 3, STATUS_ROW = 19, BUTTON_ROW = 21
.const LESS_X = 11, VALUE_X = 15, MORE_X = 28, NEW_X = 0, WAY_X = 16

draw_panel: ( -- )
    use_bottom
    YELLOW set pen  "MaZeR" 1 1 print_at
    WHITE set pen   "by Ralf Nieuwenhuijsen" 9 1 print_at
    GREEN set pen
    "  Ⓧ New maze  " NEW_X BUTTON_ROW draw_button
    "  Ⓐ Show way  " WAY_X BUTTON_ROW draw_button
    0 begin  dup draw_setting  1 add  dup SETTING_COUNT eq until
    drop ret

draw_setting: ( index -- )
    .var .y
    dup 2 mul FIRST_ROW add  set .y
    use_bottom
    WHITE set pen  dup setting string_at  1 .y print_at
    [WHITE + 16 * BLUE] set pen  " ← " LESS_X .y print_at  " → " MORE_X .y print_at
    YELLOW set pen  VALUE_X .y locate
    print_value
    ' '  MORE_X cursor_x sub  emit_many
    jump use_top

print_value: ( index -- )
    dup 0 eq if  drop  style STYLE_BYTES mul [styles + 4] add string_at  jump print  endif
    dup 1 eq if  drop  size 8 mul size_names add string_at  jump print  endif
    setting  dup is_own not if  value_of  jump print_number  endif
    drop  GREY set pen  "style's own"  jump print

setting: ( index -- address )
    SETTING_BYTES mul settings add  ret

value_of: ( setting -- value )
    VARIABLE add load load  ret

is_own: ( setting -- flag )
    dup value_of  swap LEAST add load  lt  ret

string_at: ( address -- text length )
    dup load  swap 4 add load  ret

show_status: ( text length -- )
    use_bottom  0 STATUS_ROW cell COLUMNS wipe
    CYAN set pen  1 STATUS_ROW print_at
    jump use_top

show_steps: ( -- )
    1 set must_warn
    walker goal eq if  "You made it! Steps: "
    else  searching if  "Searching... Steps: "
    else  "✜ Walk to the goal. Steps: "  endif endif
    show_status
    use_bottom  walked 9999 min print_number  jump use_top

; The two buttons on the screen stand for X and A.
obey_tap: ( -- )
    NEW_X BUTTON_ROW 16 3 stylus_in if  BUTTON_X request  endif
    WAY_X BUTTON_ROW 16 3 stylus_in if  BUTTON_A request  endif

    ; A row takes taps from half a cell above its text to half a cell below.
    touch_y [FIRST_ROW * 8 - 4] sub  4 sar                  ( -- index )
    dup SETTING_COUNT ltu not if  drop ret  endif
    touch_x 3 shr
    dup [LESS_X - 1] sub 5 ltu if  drop dup setting step_down  jump change  endif
    [MORE_X - 1] ge if  dup setting step_up  jump change  endif
    drop ret

; An arrow at its limit changes nothing, and so keeps the maze.
change: ( index value -- )
    over setting value_of  over eq if  drop drop ret  endif
    over setting VARIABLE add load store
    draw_setting
    BUTTON_X  jump request

step_down: ( setting -- value )
    dup is_own jnz value_of
    dup value_of  over STEP add load sub
    dup pick 2 LEAST add load lt if  drop BELOW add load  else  nip  endif
    ret

step_up: ( setting -- value )
    dup is_own if  LEAST add load  ret  endif
    dup value_of  over STEP add load add  swap MOST add load min  ret
