; The buttons, the stylus and the chooser. Nothing here takes a random draw.

.include "widgets.asm"

.const ANY_ARROW = BUTTON_UP | BUTTON_DOWN | BUTTON_LEFT | BUTTON_RIGHT

.var requests                               ; buttons that have gone down, and wait to be obeyed
.var is_skipping, is_finished

; The mazes leave only the last row free. It has their names, and three buttons for the stylus.
.const LAST_ROW = ROWS - 1, PICK_X = 13, NEW_X = 20, SKIP_X = 26

draw_last_row: ( -- )
    use_screen  TEXT_INK set pen
    its Side.choice load name_of  0 LAST_ROW print_at
    its Side.screen not if  FLOOR_INK set pen  "MAZE LAB" 23 LAST_ROW  jump print_at  endif
    [TEXT_INK + 16 * WALL_INK] set pen
    "ⓍPick" PICK_X LAST_ROW print_at
    "ⒶNew" NEW_X LAST_ROW print_at
    shows_figures if  "ⒷHide"  else  is_finished if  "ⒷShow"  else  "ⒷSkip"  endif  endif
    SKIP_X LAST_ROW  jump print_at

; Wait, and obey the player. False if new mazes are wanted.
next_frame: ( -- flag )
    take_requests
    new_tap if  tapped_button or  endif
    dup BUTTON_A and if  drop 0 ret  endif
    dup [BUTTON_X | ANY_ARROW] and if  drop choose not ret  endif
    BUTTON_B and if
        is_finished if  toggle_figures  else  1 set is_skipping  endif
    endif
    1 ret

take_requests: ( -- buttons )
    end_frame  requests  0 set requests  ret

; A row is hard to hit, so the buttons reach two rows higher. A tap anywhere else is X.
tapped_button: ( -- button )
    [SKIP_X - 1] [LAST_ROW - 2] 7 3 stylus_in if  BUTTON_B ret  endif
    [NEW_X - 1] [LAST_ROW - 2] 6 3 stylus_in if  BUTTON_A ret  endif
    BUTTON_X ret


; The chooser has a column for each side, and a row for each algorithm.

.const LIST_TOP = 22, LIST_HEIGHT = 144, ROW_HEIGHT = LIST_HEIGHT / ALGORITHM_COUNT
.const COLUMN_WIDTH = 128, FOOT_TOP = LIST_TOP + LIST_HEIGHT + 4
.assert ROW_HEIGHT >= 10, "The chooser has no room for so many algorithms"

.var chosen_side                            ; the one that the D-pad changes

; True if the player asks for mazes. If not, the choices are put back.
choose: ( -- flag )
    upper lower
    UPPER_SIDE set chosen_side
    begin
        draw_chooser
        begin  take_requests new_tap  2dup or not while  2drop  repeat
        if  obey_chooser_tap or  endif                  ( -- upper lower buttons )
        dup obey_arrows
        dup BUTTON_A and if  drop 2drop 1 ret  endif
        [BUTTON_B | BUTTON_X] and
    until
    set lower  set upper
    &draw_overlay on_each_side  0 ret

obey_arrows: ( buttons -- )
    dup BUTTON_LEFT and if  UPPER_SIDE set chosen_side  endif
    dup BUTTON_RIGHT and if  LOWER_SIDE set chosen_side  endif
    chosen_side set this_side
    dup BUTTON_DOWN and 0 ne  swap BUTTON_UP and 0 ne  sub
    its Side.choice load add  ALGORITHM_COUNT add  ALGORITHM_COUNT mod
    its Side.choice store  ret

; A tap on the foot stands for a button. Any other gives 0.
obey_chooser_tap: ( -- button )
    touch_x COLUMN_WIDTH lt                             ( -- is_left )
    touch_y FOOT_TOP ge if  if  BUTTON_B  else  BUTTON_A  endif  ret  endif
    if  UPPER_SIDE  else  LOWER_SIDE  endif  dup set chosen_side  set this_side
    touch_y LIST_TOP sub
    dup [ROW_HEIGHT * ALGORITHM_COUNT] ltu if  ROW_HEIGHT div its Side.choice store  else  drop  endif
    0 ret

draw_chooser: ( -- )
    1 set draw_page
    0 0 255 191 CARD entry_of sys fill_box
    8 set text_y
    "Upper screen" 16 DIM stamp_text  "Lower screen" [COLUMN_WIDTH + 16] DIM stamp_text
    &draw_column on_each_side
    8 FOOT_TOP 119 187 draw_card  136 FOOT_TOP 247 187 draw_card
    [FOOT_TOP + 5] set text_y
    "Ⓑ Back" 40 DIM stamp_text  "Ⓐ Grow" 168 BRIGHT  jump stamp_text

draw_column: ( -- )
    .var .left, .top
    its Side.screen COLUMN_WIDTH mul 8 add  set .left
    ALGORITHM_COUNT for row
        row ROW_HEIGHT mul LIST_TOP add  set .top
        .top [(ROW_HEIGHT - 8) / 2] add  set text_y
        row name_of  .left 8 add  BRIGHT                ( -- text length x ink )
        row its Side.choice load eq if
            .left .top  .left 111 add  .top [ROW_HEIGHT - 2] add
            this_side chosen_side eq if  ACCENT  else  DIM  endif  entry_of sys fill_box
            drop CARD
        endif
        stamp_text
    endfor
    ret
