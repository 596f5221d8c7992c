; The comparison. It is drawn on the graphics pages, in front of the text, which so stays whole.

.var shows_figures

.const CARD_LEFT = 20, CARD_RIGHT = 227, CARD_HEIGHT = 47, LINE_HEIGHT = 10
.const NUMBER_RIGHT = 160, BAR_LEFT = 166, BAR_WIDTH = 55

toggle_figures: ( -- )
    shows_figures not  set shows_figures
    &draw_last_row on_each_side  &draw_overlay  jump on_each_side

draw_overlay: ( -- )
    clear_page
    shows_figures if  draw_longest_way  draw_figures  endif
    ret

; Each screen shows the page that has its number.
clear_page: ( -- )
    its Side.screen set draw_page
    0  draw_page 4 mul page_depths add  store
    draw_page PAGE_BYTES mul pages add  PAGE_BYTES 0 fill  ret

; From the far end, step to a nearer cell until there is none.
draw_longest_way: ( -- )
    its Side.far_end  dup draw_end
    begin  dup distance_of while
        dup nearer  swap middle_of  pick 2 middle_of  BRIGHT entry_of sys line
    repeat
    jump draw_end

nearer: ( place -- place )
    RIGHT begin  2dup neighbour distance_of  pick 2 distance_of ge while  1 add  repeat
    jump neighbour

draw_end: ( place -- )
    middle_of  over 2 sub  over 2 sub  pick 3 2 add  pick 3 2 add  BRIGHT entry_of sys fill_box
    2drop ret

middle_of: ( place -- x y )
    dup x_of 8 mul 4 add  swap y_of 8 mul 4 add  ret

; The two cards lie on either side of the hinge, so that their bars are easy to compare.
draw_figures: ( -- )
    its Side.screen if  0  else  [8 * FIELD_HEIGHT - CARD_HEIGHT - 2]  endif
    CARD_LEFT over  CARD_RIGHT over CARD_HEIGHT add  draw_card
    5 add  set text_y
    "Kilocycles" Side.cycles 1000 draw_figure
    "Dead ends" Side.dead_ends 1 draw_figure
    "Junctions" Side.junctions 1 draw_figure
    "Longest way" Side.longest 1  jump draw_figure

draw_figure: ( text length offset unit -- )
    .var .offset, .value
    over set .offset  swap this_side add load  dup set .value
    over 2 div add  swap div  stamp_number
    [CARD_LEFT + 7] DIM stamp_text
    BAR_LEFT  text_y 1 add
    .value BAR_WIDTH .offset greater 1 max sys scale  BAR_LEFT add  text_y 5 add
    .value .offset greater eq if  ACCENT  else  DIM  endif  entry_of sys fill_box
    text_y LINE_HEIGHT add  set text_y  ret


; Drawing on a page.

.var text_y

draw_card: ( left top right bottom -- )
    pick 3 pick 3 pick 3 pick 3  CARD entry_of sys fill_box
    EDGE entry_of sys box  ret

stamp_text: ( text length x ink -- )
    .var .ink, .x
    set .ink  set .x
    for i  dup i add loadb  .x i 8 mul add  .ink stamp_character  endfor
    drop ret

; From right to left, as the digits come.
stamp_number: ( n -- )
    NUMBER_RIGHT begin                                  ( -- n x )
        8 sub  over 10 mod '0' add  over BRIGHT stamp_character
        swap 10 div swap  over not
    until
    2drop ret

stamp_character: ( code x ink -- )
    swap text_y  pick 3 32 mul BANK_BGF0U add  pick 3  1 sys stamp
    2drop ret
