; Calls every service of the first release, keeps all that they give, and halts in frame 90.

.title "Every device"
.clock 200000
.include "console.asm"
.buffer results, 1024
.buffer scratch, 256
.var kept

keep: ( n -- )
    results kept add store  kept 4 add set kept  ret

keep_three: ( a b c -- )
    keep keep jump keep

main:
    draw  put_maps  put_sprites  name_things  use_files  play  reckon
    PANEL_LETTERS set panel  1 set key_clicks  1 set icon_arrows  3 set icon_last_page
    2 "HELLO" sys set_function_key
    begin
        wait
        pressed repeated or  touch_x add  panel_key add  keys_typed add  keep
        0 1 2 sys hits_sprites  if  hit_x hit_time add keep  endif
        frame 50 eq if  1 20 sys stop_track  use_files  endif
    frame 90 eq until
    0 sys read_sprite  keep keep keep_three
    0 sys is_playing keep  0 2 sys song_variable keep
    sys date_and_time  keep_three keep_three
    sys stop_sound  "done " print  kept print_number  halt

draw: ( -- )
    -5 3 300 120 9 sys line  10 10 90 70 12 sys box  20 20 40 30 5 sys fill_box
    150 100 40 7 0 360 sys arc  150 100 60 8 30 200 sys arc  150 100 33 7 sys paint
    1 set draw_xor  0 0 60 40 200 150 0 0 sys copy_box
    100 5 [BANK_BGF0U + 65 * 32] 3 4 sys stamp  0 set draw_xor  ret

put_maps: ( -- )
    0 2 2 20 9 0x1041 sys fill_map  0 0 0 9 9 30 12 sys copy_map
    1 100 -40 70 sys scroll_map  ret

put_sprites: ( -- )
    0 64 1 0 1 1 16 16 sys set_sprite  1 70 2 1 0 2 32 16 sys set_sprite
    2 80 0 0 0 0 16 16 sys set_sprite  3 80 0 0 0 0 8 8 sys set_sprite  3 3 sys clear_sprites
    1 72 sys set_character  2 81 3 1 1 3 sys set_look  0 8 8 sys set_home
    0 200 90 100 sys move_sprite  1 100 40 0 sys move_sprite  2 150 60 0 sys move_sprite
    0 270 80 -1 sys turn_sprite  0 150 60 sys scale_sprite  0 4 3 0 sys animate
    1 -2 -2 20 20 1 255 sys set_hit_box  1 4096 -2048 1 sys set_hit_velocity
    1 90 30 20 20 0 0 sys hits_box keep  ret

name_things: ( -- )
    "BGU1" sys find_bank  dup keep
    dup "0123456789ABCDEF0123456789ABCDEF0123456789ABCDEF0123456789ABCDEF" sys set_tile
    scratch sys read_tile keep keep
    "SP" sys find_palette 6 add  dup "FF8040" sys set_colour  sys read_colour keep_three
    BANK_BGU0U 64 7 fill  BANK_BGU0U 40 sys restore  ret

use_files: ( -- )
    "KEPT" dup set mem_length  mem_text copy  "MEM:ONE" sys save_file keep
    "MEM:ONE" "TWO" sys rename_file keep  "MEM:TWO" sys load_file keep
    [scratch + 128] 48 sys list_files keep  "MEM:TWO" sys delete_file keep  ret

play: ( -- )
    3 100 90 20 sys beep
    224 60 127 100 90 80 digits 128 sys define_instrument
    128 ":0 T200 @224 [C8 $2=9 E16 G16]20 :1 O3 L4 CGCG" sys define_song  129 "C" sys define_song
    129 sys forget_song  0 128 100 sys play_song  1 "T90 [CDE]" sys play_text
    1 60 sys set_track_volume  0 1 77 sys set_song_variable  ret

digits: .byte "00102030405060707F7060504030201000F0E0D0C0B0A0908190A0B0C0D0E0F0"
        .byte "00102030405060707F7060504030201000F0E0D0C0B0A0908190A0B0C0D0E0F0"

reckon: ( -- )
    5000 sys sin  5000 sys cos  5000 sys tan  keep_three
    -3 7 sys atan  99999 sys sqrt  10000 6000 sys pow  keep_three
    9000 sys exp  9000 sys log  100000 100000 -77 sys scale  jump keep_three
