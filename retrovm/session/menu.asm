; The menu of a collection. menu.py adds the `heading` and the table `programs`, and starts the
; program whose number appears in `chosen`. Of the COUNT rows, those after the first PLAYABLE are
; files that could not be read.

.title "Menu"
.clock 1000000

.include "widgets.asm"

.param cursor = 0, 0, COUNT - 1, "The place in `matches` that is marked."
.var chosen                     ; 1 + the number of the program to start

.const MAX_QUERY = 14
.buffer query, 1 + MAX_QUERY    ; a slash, and then what is sought
.var query_length
.buffer matches, 4 * COUNT      ; the numbers of the programs that are listed
.var match_count
.var shows_keys, marked_key     ; the keys on the screen, for the stylus and the pad
.var is_stale                   ; whether the screens must be drawn again

; A row of `programs` is seven strings, each an address and a length.
.const TITLE = 0, NOTE = 8, NAME = 16, FOLDER = 24, PLACE = 32, FORM = 40, SEARCHED = 48
.const ROW_BYTES = 56
.const CARD_PIXELS = 24, LIST_Y = 4, BAR_Y = LIST_Y + 7 * CARD_PIXELS
.const FIELD_X = 40, NEXT_X = 216
.const KEY_COLUMNS = 10, KEY_COUNT = 40, KEYS_X = 8, KEYS_Y = 108, KEY_WIDTH = 24, KEY_HEIGHT = 16

; These are entries of both graphics palettes. Large letters come out in entry 15.
.const NIGHT = 1, CARD = 2, MARKED = 3, GOLD = 4, SHADE = 5, FAULTY = 6, LETTERS = 15
.const GRAPHICS_PALETTE = palettes + 1024, SCREEN_PALETTES = 1536

main:
    "141A33" NIGHT mix  "232D52" CARD mix  "3558B8" MARKED mix
    "FFC94A" GOLD mix  "0B0F21" SHADE mix  "8F3040" FAULTY mix  "FFFFFF" LETTERS mix
    0 shown_pages store  1 [shown_pages + 4] store
    3 page_depths store  3 [page_depths + 4] store
    '/' query storeb  list_matches
    begin
        frame 600 add  set typing_until         ; Letter keys are then text, and not buttons.
        is_stale  if  draw_top  draw_bottom  0 set is_stale  endif
        wait  obey_typing  obey_pad  obey_stylus
    repeat

mix: ( digits length entry -- )
    2 mul GRAPHICS_PALETTE add
    dup pick 3 pick 3 sys set_colour
    SCREEN_PALETTES add rot rot sys set_colour
    ret


obey_typing: ( -- )
    begin  keys_taken keys_typed ne while
        keys_taken 255 and 2 mul key_queue add loadh  keys_taken 1 add set keys_taken
        dup KEY_ENTER eq  if  drop choose  else  type_key  endif
    repeat
    ret

; A button that is held repeats after a third of a second.
obey_pad: ( -- )
    .var .held
    pressed  buttons not  or  if  0  else  .held 1 add  endif  set .held
    .held 20 ge  .held 4 mod not  and  if  buttons  else  pressed  endif        ( -- firing )
    dup BUTTON_L and  if  -1 turn_page  endif
    dup BUTTON_R and  if  1 turn_page  endif
    dup BUTTON_B and  if  KEY_BACKSPACE type_key  endif
    shows_keys  if  steer_keys  else  steer_list  endif
    pressed [BUTTON_X | BUTTON_Y] and  if  toggle_keys  endif
    ret

steer_list: ( firing -- )
    dup BUTTON_UP and  if  -1 move_cursor  endif
    dup BUTTON_DOWN and  if  1 move_cursor  endif
    dup BUTTON_LEFT and  if  -1 turn_page  endif
    BUTTON_RIGHT and  if  1 turn_page  endif
    pressed [BUTTON_A | BUTTON_START] and  if  choose  endif
    ret

steer_keys: ( firing -- )
    dup BUTTON_UP and  if  [-KEY_COLUMNS] move_key  endif
    dup BUTTON_DOWN and  if  KEY_COLUMNS move_key  endif
    dup BUTTON_LEFT and  if  -1 move_key  endif
    BUTTON_RIGHT and  if  1 move_key  endif
    pressed BUTTON_A and  if  press_key  endif
    pressed BUTTON_START and  if  toggle_keys  endif
    ret

; A tap marks a card, and a tap on the marked card starts it.
obey_stylus: ( -- )
    new_tap not  if  ret  endif
    touch_y BAR_Y ge  if
        touch_x FIELD_X lt  if  -1 jump turn_page  endif
        touch_x NEXT_X ge  if  1 jump turn_page  endif
        jump toggle_keys
    endif
    touch_y LIST_Y sub 0 max  CARD_PIXELS div                           ( -- card )
    dup per_page ge  if
        drop  touch_y KEYS_Y sub 0 max  KEY_HEIGHT div  KEY_COLUMNS mul
        touch_x KEYS_X sub 0 max  KEY_WIDTH div  [KEY_COLUMNS - 1] min  add  set marked_key
        jump press_key
    endif
    first_on_page add                                                   ( -- place )
    dup cursor eq  if  choose  endif
    dup match_count lt  if  mark  else  drop  endif
    ret

choose: ( -- )
    match_count  if  cursor match_at 1 add  set chosen  endif
    ret

mark: ( place -- )
    set cursor  1 set is_stale  ret

move_cursor: ( step -- )
    cursor add  match_count add  match_count 1 max mod  0 max  jump mark

turn_page: ( step -- )
    cursor per_page div add  page_count add  page_count mod  per_page mul
    cursor per_page mod add  match_count 1 sub min  0 max  jump mark

per_page: ( -- cards )
    shows_keys  if  4  else  7  endif  ret

page_count: ( -- pages )
    match_count 1 sub 0 max  per_page div  1 add  ret

first_on_page: ( -- place )
    cursor  cursor per_page mod  sub  ret

toggle_keys: ( -- )
    shows_keys not  set shows_keys  1 set is_stale  ret

move_key: ( step -- )
    marked_key add  KEY_COUNT add  KEY_COUNT mod  set marked_key  1 set is_stale  ret

press_key: ( -- )
    marked_key [KEY_COUNT - 1] eq  if  KEY_BACKSPACE  else  marked_key key_label  endif
    1 set is_stale  jump type_key

key_label: ( key -- code )
    "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._←" drop add loadb  ret


type_key: ( key -- )
    dup KEY_BACKSPACE eq  if
        drop  query_length not  if  ret  endif
        -1
    else
        dup '_' eq  if  drop ' '  endif
        dup 'a' sub 26 ltu  if  ['a' - 'A'] sub  endif
        dup ' ' eq  query_length not and  query_length MAX_QUERY eq or  if  drop ret  endif
        [query + 1] query_length add storeb
        1
    endif
    query_length add  set query_length
    0 set cursor  jump list_matches

; Those whose name or title starts with the query come first, so one letter is a jump.
list_matches: ( -- )
    0 set match_count  1 set is_stale
    0 begin
        dup starts_with_query  if  dup add_match  endif
        1 add  dup COUNT eq
    until  drop
    0 begin
        dup [query + 1] query_length has_text  if
            dup starts_with_query not  if  dup add_match  endif
        endif
        1 add  dup COUNT eq
    until  drop ret

starts_with_query: ( number -- flag )
    query  query_length 1 add  jump has_text

has_text: ( number address length -- flag )
    .var .sought, .length, .last
    set .length  set .sought
    SEARCHED field  over add .length sub  set .last
    begin  dup .last le while                                           ( -- start )
        0 begin  dup .length lt  if  over over add loadb  over .sought add loadb  eq  else  0  endif
        while  1 add  repeat
        .length eq  if  drop 1 ret  endif
        1 add
    repeat
    drop 0 ret

add_match: ( number -- )
    match_count 4 mul matches add store  match_count 1 add set match_count  ret

match_at: ( place -- number )
    4 mul matches add load  ret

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
    match_count  if
        cursor match_at draw_cartridge
    else
        WHITE set pen  "No name or folder has" 9 centre
        YELLOW set pen  [query + 1] query_length 11 centre
    endif
    shows_keys  if
        "A" " Type" 1 draw_hint  "B" " Erase" 11 draw_hint  "START" " Done" 21 draw_hint
    else
        "START" " Play" 1 draw_hint  "↑↓" " Choose" 13 draw_hint  "X" " Keys" 24 draw_hint
    endif
    ret

draw_hint: ( button length meaning length x -- )
    22 locate  YELLOW set pen  pick 3 pick 3 print  WHITE set pen  print  drop drop ret

; The marked program is shown as a cartridge, with a label and a row of contacts.
draw_cartridge: ( number -- )
    .var .number
    set .number
    11 43 251 147 SHADE sys fill_box
    7 39 248 143 CARD sys fill_box
    12 48 243 95 .number marked_colour sys fill_box
    24 begin  dup 136 pick 2 4 add 143 GOLD sys fill_box  12 add  dup 232 gt until  drop
    .number NAME field draw_large
    WHITE set pen  .number FOLDER field 13 centre
    .number PLAYABLE lt  if  GREY set pen  endif
    .number PLACE field 15 centre
    GREY set pen  .number FORM field 1 19 print_at
    20 19 locate  cursor 1 add print_number  " of " print  match_count print_number
    ret

marked_colour: ( number -- colour )
    PLAYABLE lt  if  MARKED  else  FAULTY  endif  ret

draw_large: ( address length -- )
    .var .x
    128 over 8 mul sub  set .x
    begin  dup while
        .x 64  pick 3 loadb 32 mul  "BGF0U" sys find_bank add  0 2 sys stamp
        .x 16 add  set .x
        1 sub  swap 1 add swap
    repeat
    drop drop ret

draw_bottom: ( -- )
    use_bottom  WHITE set pen  cls  1 set draw_page
    0 0 255 191 NIGHT sys fill_box
    first_on_page
    begin  dup  first_on_page per_page add match_count min  lt while  dup draw_card  1 add  repeat
    drop
    shows_keys  if
        0 [KEYS_Y - 5] 255 BAR_Y SHADE sys fill_box
        0 begin  dup draw_key  1 add  dup KEY_COUNT eq until  drop
    endif
    jump draw_bar

draw_bar: ( -- )
    0 BAR_Y 255 191 SHADE sys fill_box
    FIELD_X [BAR_Y + 1] 167 187 CARD sys fill_box  FIELD_X 187 167 187 GOLD sys line
    query_length shows_keys or  if
        WHITE set pen  [query + 1] query_length 6 22 print_at  YELLOW set pen  '_' emit
    else
        GREY set pen  "Type to search" 6 22 print_at
    endif
    page_count 1 eq  if  ret  endif
    4 [BAR_Y + 1] 35 187 CARD sys fill_box  220 [BAR_Y + 1] 251 187 CARD sys fill_box
    YELLOW set pen  "←" 2 22 print_at  "→" 29 22 print_at
    WHITE set pen  22 22 locate
    cursor per_page div 1 add print_number  '/' emit  page_count print_number
    ret

draw_key: ( key -- )
    .var .key, .x, .y
    set .key
    .key KEY_COLUMNS mod KEY_WIDTH mul KEYS_X add  set .x
    .key KEY_COLUMNS div KEY_HEIGHT mul KEYS_Y add  set .y
    .x 1 add  .y 1 add  .x [KEY_WIDTH - 2] add  .y [KEY_HEIGHT - 2] add
    .key marked_key eq  if  YELLOW set pen  MARKED  else  WHITE set pen  CARD  endif  sys fill_box
    .x 8 div 1 add  .y 8 div 1 add  locate  .key key_label emit
    ret

draw_card: ( place -- )
    .var .place, .number, .row, .y
    dup set .place  match_at set .number
    .place per_page mod 3 mul 1 add  set .row
    .row 8 mul LIST_Y sub  set .y
    .place cursor eq  if
        4 .y 251 .y 22 add .number marked_colour sys fill_box
        4 .y 8 .y 22 add GOLD sys fill_box
    else
        4 .y 251 .y 22 add CARD sys fill_box
    endif
    WHITE set pen  .number TITLE field 2 .row print_at
    GREY set pen  .number NOTE field 2 .row 1 add print_at
    ret
