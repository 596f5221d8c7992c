; The screens around the game: the title, the help, the way down, death and the ending.

.picture gate, "title.png"
.picture dawn, "ending.png"

set_up_screens: ( -- )
    stone load_tiles 4095 and  set first_stone
    figures load_sprites drop  set first_figure
    1 set draw_page  1 [shown_pages + 4] store
    ; The text takes on the game's warm colours.
    [palettes + 3 * 512 + 32 * WHITE + 30] "FFF0D0" sys set_colour
    [palettes + 3 * 512 + 32 * GREY + 30] "A08878" sys set_colour
    [palettes + 3 * 512 + 32 * YELLOW + 30] "FFC850" sys set_colour
    [palettes + 3 * 512 + 32 * RED + 30] "FF6858" sys set_colour
    [palettes + 3 * 512] "1A1218" sys set_colour
    jump use_bottom

clear_lower: ( -- )
    [pages + PAGE_BYTES] PAGE_BYTES 0 fill  WHITE set pen  cls
    1 set sprite_screen  0 99 sys clear_sprites  0 set sprite_screen  ret

clear_scene: ( -- )
    pages PAGE_BYTES 0 fill  FLOOR_LAYER MAP_BYTES 0 fill  0 99 sys clear_sprites  ret

show_above: ( picture -- )
    clear_scene  0 set draw_screen  show_picture  jump clear_lower

centre: ( text length row ink -- )
    set pen  COLUMNS pick 2 sub 2 div  swap jump print_at

.const RESUME_ROW = 7, NEW_GAME_ROW = 11, NUMBER_ROW = 14, HELP_ROW = 18

; Gives 1 if the saved run has been taken up, and 0 for a new one.
title: ( -- is_resumed )
    .var .save, .new_button
    read_save set .save  title_music sizeof(title_music) play
    .save GOOD_SAVE eq if  BUTTON_Y  else  BUTTON_A  endif  set .new_button
    gate show_above  .save draw_menu  forget_input
    begin
        draw_number  wait  new_tap
        dup if  tap_number  endif
        dup BUTTON_A RESUME_ROW is_picked  .save GOOD_SAVE eq and
        if  drop resume_run 1 ret  endif
        dup .new_button NEW_GAME_ROW is_picked if
            .save GOOD_SAVE eq if  ask_to_give_up  else  1  endif
            if  drop 0 ret  endif
            drop 0  .save draw_menu
        endif
        BUTTON_X HELP_ROW is_picked if  show_help  .save draw_menu  endif
        4 for way  pressed way shr 1 and if  way change_number  endif  endfor
    repeat

; "Keep it" lies where "Start afresh" did, so that a double tap loses nothing.
ask_to_give_up: ( -- flag )
    clear_lower  "A new run ends the saved one." 4 WHITE centre
    YELLOW set pen  " Ⓑ Keep it        " 6 NEW_GAME_ROW draw_button
    RED set pen     " Ⓐ Give it up     " 6 HELP_ROW draw_button
    begin
        wait  new_tap
        dup BUTTON_B NEW_GAME_ROW is_picked if  drop 0 ret  endif
        BUTTON_A HELP_ROW is_picked
    until
    1 ret

is_picked: ( is_tapped button row -- flag )
    6 swap 20 3 stylus_in  rot and  swap pressed and 0 ne  or  ret

; Each digit of the dungeon's number is a button, which counts up and passes over 0000.
digit_values: .word 1000, 100, 10, 1

draw_number: ( -- )
    YELLOW set pen
    4 for digit
        "0123456789" drop  number digit value_of div 10 mod add  1
        digit 3 mul 14 add NUMBER_ROW draw_button
    endfor
    ret

tap_number: ( -- )
    4 for digit
        digit 3 mul 14 add NUMBER_ROW 3 3 stylus_in if
            digit value_of  number over div 10 mod 9 eq if  -9 mul  endif
            number add  dup not if  drop digit value_of  endif  set number
        endif
    endfor
    ret

value_of: ( digit -- value )
    4 mul digit_values add load  ret

change_number: ( direction -- )
    4 mul .changes add load  number add  [LAST_NUMBER - 1] add  LAST_NUMBER mod 1 add  set number
    ret
.changes: .word 100, -100, -1, 1

draw_menu: ( save -- )
    clear_lower
    "The Ember is stolen, and the" 1 WHITE centre  "sun will not rise without it." 3 WHITE centre
    "It lies seven floors down." 5 WHITE centre
    dup BAD_SAVE eq if  "The saved run cannot be read." 8 RED centre  endif
    YELLOW set pen
    GOOD_SAVE eq if  " Ⓐ Resume the run " 6 RESUME_ROW draw_button  " Ⓨ Start afresh   "
    else  " Ⓐ Go down        "  endif  6 NEW_GAME_ROW draw_button
    GREY set pen  "✜ No." 8 [NUMBER_ROW + 1] print_at
    " Ⓧ How to play    " 6 HELP_ROW draw_button
    "Mazes by Harry Hardjono, 2013" 22 WHITE jump centre

help_lines:
    .word "✜  Walk, or strike a monster.", "Ⓑ  Wait a turn.", "ⓁⓇ Choose from the pack."
    .word "Ⓐ  Use it. Or just tap it.", "Tap the chart to walk there."
    .word "Find the key, then the stairs.", "Monsters move when you do."
    .word "Let them come, and hit first.", "Red ground is about to be hit."

show_help: ( -- )
    clear_lower  "How to play" 1 YELLOW centre  WHITE set pen
    [sizeof(help_lines) / 8] for row
        row 8 mul help_lines add  dup load swap 4 add load  1 row 2 mul 3 add print_at
    endfor
    jump wait_for_player

wait_for_player: ( -- )
    "Press Ⓐ" 22 YELLOW centre  forget_input
    begin  wait  pressed [~D_PAD] and  new_tap or  until
    jump forget_input

.const BLADE_ROW = 8, HEART_ROW = 14

offer_gifts: ( -- )
    clear_lower  "On the stairs lie two gifts." 2 WHITE centre  "Take one." 4 WHITE centre
    YELLOW set pen
    "   Ⓐ The blade    " 6 BLADE_ROW draw_button  0 BLADE 60 [8 * BLADE_ROW + 4] show_icon
    "   Ⓑ The heart    " 6 HEART_ROW draw_button  1 HEART 60 [8 * HEART_ROW + 4] show_icon
    "Your blows do 1 more harm." [BLADE_ROW + 3] GREY centre
    "4 more health, and all healed." [HEART_ROW + 3] GREY centre
    WHITE set pen  "Health " 4 21 print_at  hero_health print_number
    '/' emit  most_health print_number  "   Harm " print  strength print_number
    20 for pause  wait  endfor
    forget_input
    begin
        wait  new_tap
        dup BUTTON_A BLADE_ROW is_picked if  drop take_blade  break  endif
        BUTTON_B HEART_ROW is_picked if  take_heart  break  endif
    repeat
    SOUND_GIFT jump sound

announce_floor: ( -- )
    clear_scene  clear_lower
    GREY set pen  "Floor " 12 10 print_at  depth print_number
    Plan.name planned Plan.name_length planned 12 YELLOW centre
    30 for pause  wait  endfor
    ret

show_floor: ( -- )
    clear_scene  glows PLACES 0 fill  effects sizeof(effects) 0 fill
    hero set it  settle  &settle each_monster
    mix_colours  wait  lay_tiles  paint_known  wait
    draw_lower_screen  wait  look_around
    has_key if  "You have the key." else  "Find the key. Ⓧ shows help."  endif  say
    note_danger  forget_input
    depth 4 gt if  deep_music sizeof(deep_music)  else  floor_music sizeof(floor_music)  endif
    jump play

draw_lower_screen: ( -- )
    draw_desk  start_chart  jump draw_status

show_death: ( -- )
    death_music sizeof(death_music) play
    100 for age
        age 40 gt if  flame 7 mul 8 div 500 max set flame  endif
        next_frame
    endfor
    clear_lower  "Your torch goes out." 5 RED centre
    jump show_tally

show_ending: ( -- )
    ending_music sizeof(ending_music) play  dawn show_above
    "You carry the Ember up," 3 WHITE centre  "and the sun rises." 5 YELLOW centre
    jump show_tally

show_tally: ( -- )
    "Dungeon" number 10 tally  "Floor" depth 12 tally
    "Turns" turns 14 tally  "Gold" riches 16 tally
    45 for pause  wait  endfor
    jump wait_for_player

tally: ( text length n row -- )
    GREY set pen  pick 3 pick 3 9 pick 3 print_at
    WHITE set pen  19 swap locate  print_number  2drop ret
