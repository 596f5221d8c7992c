; The menu of a collection. menu.py adds COUNT, the `heading` and the table `programs`,
; and starts the program whose number appears in `chosen`.

.title "Menu"
.clock 200000

.include "widgets.asm"

.param cursor = 0, 0, COUNT - 1, "The program that is marked."
.var chosen                     ; 1 + the number of the program to start

; A row of `programs` is six strings, each an address and a length.
.const TITLE = 0, NOTE = 8, NAME = 16, FOLDER = 24, PLACE = 32, FORM = 40, ROW_BYTES = 48
.const PER_PAGE = 7, PAGE_COUNT = (COUNT + PER_PAGE - 1) / PER_PAGE
.const CARD_PIXELS = 24, LIST_Y = 4, BAR_Y = LIST_Y + PER_PAGE * CARD_PIXELS

; These are entries of both graphics palettes. Large letters come out in entry 15.
.const NIGHT = 1, CARD = 2, MARKED = 3, GOLD = 4, SHADE = 5, LETTERS = 15
.const GRAPHICS_PALETTE = palettes + 1024, SCREEN_PALETTES = 1536

main:
    "141A33" NIGHT mix  "232D52" CARD mix  "3558B8" MARKED mix
    "FFC94A" GOLD mix  "0B0F21" SHADE mix  "FFFFFF" LETTERS mix
    0 shown_pages store  1 [shown_pages + 4] store
    3 page_depths store  3 [page_depths + 4] store
    begin
        draw_top  draw_list
        cursor  begin  wait  obey_pad  obey_stylus  dup cursor ne until  drop
    repeat

mix: ( digits length entry -- )
    2 mul GRAPHICS_PALETTE add
    dup pick 3 pick 3 sys set_colour
    SCREEN_PALETTES add rot rot sys set_colour
    ret


; A button that is held repeats after a third of a second.
obey_pad: ( -- )
    .var .held, .firing
    pressed  buttons not  or  if  0  else  .held 1 add  endif  set .held
    .held 20 ge  .held 4 mod not  and  if  buttons  else  pressed  endif  set .firing
    .firing BUTTON_UP and  if  cursor [COUNT - 1] add COUNT mod  set cursor  endif
    .firing BUTTON_DOWN and  if  cursor 1 add COUNT mod  set cursor  endif
    .firing [BUTTON_LEFT | BUTTON_L] and  if  -1 turn_page  endif
    .firing [BUTTON_RIGHT | BUTTON_R] and  if  1 turn_page  endif
    pressed [BUTTON_A | BUTTON_START] and  if  choose  endif
    ret

; A tap marks a card, and a tap on the marked card starts it.
obey_stylus: ( -- )
    new_tap not  if  ret  endif
    touch_y BAR_Y ge  if
        touch_x 80 lt  if  -1 turn_page  endif
        touch_x 176 ge  if  1 turn_page  endif
        ret
    endif
    touch_y LIST_Y sub 0 max  CARD_PIXELS div  first_on_page add        ( -- number )
    dup cursor eq  if  choose  endif
    dup COUNT lt  if  set cursor  else  drop  endif
    ret

choose: ( -- )
    cursor 1 add  set chosen  ret

turn_page: ( step -- )
    cursor PER_PAGE div add  PAGE_COUNT add  PAGE_COUNT mod  PER_PAGE mul
    cursor PER_PAGE mod add  [COUNT - 1] min  set cursor
    ret

first_on_page: ( -- number )
    cursor  cursor PER_PAGE mod  sub  ret

field: ( number offset -- address length )
    swap ROW_BYTES mul add  programs add
string_at: ( place -- address length )
    dup load  swap 4 add load  ret

centre: ( address length y -- )
    COLUMNS pick 2 sub 2 div  swap print_at  ret


draw_top: ( -- )
    use_top  WHITE set pen  cls  0 set draw_page
    0 0 255 191 NIGHT sys fill_box
    0 0 255 23 SHADE sys fill_box  0 24 255 24 GOLD sys line
    0 168 255 191 SHADE sys fill_box
    YELLOW set pen  heading string_at 1 centre

    ; The marked program is shown as a cartridge, with a label and a row of contacts.
    11 43 251 147 SHADE sys fill_box
    7 39 248 143 CARD sys fill_box
    12 48 243 95 MARKED sys fill_box
    24 begin  dup 136 pick 2 4 add 143 GOLD sys fill_box  12 add  dup 232 gt until  drop
    cursor NAME field draw_large
    WHITE set pen  cursor FOLDER field 13 centre
    GREY set pen  cursor PLACE field 15 centre
    cursor FORM field 1 19 print_at
    21 19 locate  cursor 1 add print_number  " of " print  COUNT print_number

    YELLOW set pen  "A" 1 22 print_at  "↑↓" 11 22 print_at  "←→" 23 22 print_at
    WHITE set pen  "Play" 3 22 print_at  "Choose" 14 22 print_at  "Page" 26 22 print_at
    ret

draw_large: ( address length -- )
    .var .x
    128 over 8 mul sub  set .x
    begin  dup while
        .x 64  pick 3 loadb 32 mul  "BGF0U" sys find_bank add  0 2 sys stamp
        .x 16 add  set .x
        1 sub  swap 1 add swap
    repeat
    drop drop ret

draw_list: ( -- )
    use_bottom  WHITE set pen  cls  1 set draw_page
    0 0 255 191 NIGHT sys fill_box
    first_on_page
    begin  dup draw_card  1 add  dup COUNT eq  over PER_PAGE mod not  or until  drop
    0 BAR_Y 255 191 SHADE sys fill_box
    PAGE_COUNT 1 eq  if  ret  endif
    4 [BAR_Y + 1] 75 187 CARD sys fill_box  180 [BAR_Y + 1] 251 187 CARD sys fill_box
    YELLOW set pen  "← Prev" 2 22 print_at  "Next →" 24 22 print_at
    WHITE set pen  14 22 locate
    cursor PER_PAGE div 1 add print_number  '/' emit  PAGE_COUNT print_number
    ret

draw_card: ( number -- )
    .var .number, .row, .y
    set .number
    .number PER_PAGE mod 3 mul 1 add  set .row
    .row 8 mul LIST_Y sub  set .y
    .number cursor eq  if
        4 .y 251 .y 22 add MARKED sys fill_box
        4 .y 8 .y 22 add GOLD sys fill_box
    else
        4 .y 251 .y 22 add CARD sys fill_box
    endif
    WHITE set pen  .number TITLE field 2 .row print_at
    GREY set pen  .number NOTE field 2 .row 1 add print_at
    ret
