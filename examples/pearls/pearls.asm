; PEARLS, the game that docs/tutorial-game.md builds step by step.
;
; Steer a submarine through a reef with the direction pad, and gather pearls.
; Each pearl brings another jellyfish, and one sting ends the dive.
;
; A routine's ( before -- after ) picture shows the stack with its top on the right.

.title "Pearls"
.include "art.asm"
.include "console.asm"
.include "world.asm"

.enum SUBMARINE, PEARL, FIRST_JELLY             ; the sprites' numbers
.sprites submarine_art, "submarine.png", 16, 16

main: ( -- never )
    draw_sea  draw_cabin  load_best
    begin
        draw_scores
        "  Press Ⓐ to dive   " announce
        begin  wait  pressed BUTTON_A and  until
        "Mind the jellyfish! " announce
        0 tune sizeof(tune) sys play_text
        dive
        save_best
        sink
    repeat


; The scene.

; Make a sprite that shows its two frames in turn. It starts out of sight.
add_sprite: ( id sheet -- )
    over over -16 -16 show_sprite
    over swap 12 animate_sheet                  ; 12 frames for each picture, for ever
    dup 8 8 sys set_home                        ; its place is that of its middle
    -5 -5 10 10 0 255 sys set_hit_box           ; only the middle can be hit
    ret

.picture sea, "sea.png"
.map reef, "reef.tmx", "Reef"
.map far_rocks, "reef.tmx", "Far"

draw_sea: ( -- )
    sea show_picture
    reef 0 show_world                           ; on layer 0, in front
    far_rocks 1 0.5 show_scenery                ; on layer 1, at half the speed
    ret


; The submarine.

.objects start, "reef.tmx", "Start"
.buffer hull, sizeof(Box)                       ; the part of the submarine that rock stops
.var dx, dy                                     ; its speed, in fixed point

launch: ( -- )
    SUBMARINE submarine_art add_sprite
    hull  start place_of  12 12 set_box
    0 set dx  0 set dy
    ret

place_of: ( object -- x y )
    dup OBJECT_X add load  swap OBJECT_Y add load  ret

follow: ( -- )
    hull box_middle aim_camera
    SUBMARINE  hull box_middle  place_sprite
    ret

.const THRUST = 0.1, WEIGHT = 0.01              ; in pixels a frame, each frame
.const DRAG = 0.95                              ; the share of its speed that it keeps

; The buttons change the speed, and the water slows it.
steer: ( -- )
    buttons BUTTON_LEFT and if   dx THRUST sub set dx  SUBMARINE 1 flip_sprite  endif
    buttons BUTTON_RIGHT and if  dx THRUST add set dx  SUBMARINE 0 flip_sprite  endif
    buttons BUTTON_UP and if     dy THRUST sub set dy  endif
    buttons BUTTON_DOWN and if   dy THRUST add set dy  endif
    dx DRAG mulv 12  set dx
    dy WEIGHT add  DRAG mulv 12  set dy
    ret

; Move the submarine. Rock bounces it back.
glide: ( -- )
    reef hull dx dy move_box                    ( -- sides )
    dup [HIT_LEFT | HIT_RIGHT] and if  dx -2 div set dx  endif
    [HIT_TOP | HIT_BOTTOM] and if      dy -2 div set dy  endif
    ret


; Pearls, and the score on the lower screen.

.sprites pearl_art, "pearl.png", 16, 16
.objects beds, "reef.tmx", "Beds"
.picture cabin, "cabin.png"
.const CHIME = 7                                ; one of the built-in sound effects
.var bed, score, best                           ; `bed` is the one that has the pearl

; Move the pearl to any other bed.
drop_pearl: ( -- )
    PEARL pearl_art add_sprite
    [beds.count - 1] rnd  1 add  bed add  beds.count mod  set bed
    ret

pearl_place: ( -- x y )
    beds bed object_at place_of  ret

gather: ( -- )
    PEARL pearl_place place_sprite
    SUBMARINE PEARL PEARL sys hits_sprites if
        score 1 add  set score
        CHIME 0 127 64 sys beep
        drop_pearl
    endif
    ret

draw_cabin: ( -- )
    1 set draw_screen  cabin show_picture
    use_bottom                                  ; for all text from here on
    ret

draw_scores: ( -- )
    YELLOW set pen  "Pearls" 10 10 print_at  19 10 locate  score 4 print_padded
    CYAN set pen    "Best" 10 12 print_at    19 12 locate  best 4 print_padded
    ret

; The sonar is a line of 24 characters, which stands for the whole width of the reef.
draw_sonar: ( -- )
    BLUE set pen    "------------------------" 4 14 print_at
    WHITE set pen   '●' pearl_place blip
    YELLOW set pen  '■' hull box_middle blip
    ret

blip: ( character x y -- )
    drop  24 mul reef.width div  4 add  14 locate  emit  ret


; A dive, and its jellyfish.

.sprites jelly_art, "jellyfish.png", 16, 16
.const MOST_JELLIES = 12, LAST_JELLY = FIRST_JELLY + MOST_JELLIES - 1
.record Jelly x, y, speed                       ; x and speed are in fixed point
.buffer jellies, MOST_JELLIES * sizeof(Jelly)
.var jelly_count

; One game, from the launch to the sting.
dive: ( -- )
    0 set score  0 set jelly_count
    FIRST_JELLY LAST_JELLY sys clear_sprites
    launch  drop_pearl
    begin
        steer  glide  follow  gather
        jelly_count  score 2 add MOST_JELLIES min  lt if  add_jelly  endif
        jelly_count for i  i drift  endfor
        draw_scores  draw_sonar
        wait
        SUBMARINE FIRST_JELLY LAST_JELLY sys hits_sprites
    until
    ret

jelly_at: ( index -- address )
    sizeof(Jelly) mul  jellies add  ret

add_jelly: ( -- )
    FIRST_JELLY jelly_count add  jelly_art add_sprite
    jelly_count jelly_at send_in
    jelly_count 1 add  set jelly_count
    ret

; Start a jellyfish just off the left or the right of the screen, at a random depth and speed.
send_in: ( address -- )
    .var .jelly
    set .jelly
    140 rnd 20 add  .jelly Jelly.y add store
    0.5 rnd 0.25 add                            ( -- speed )
    2 rnd if  -8  else  neg 264  endif          ( -- speed x )
    camera_corner drop add  12 shl  .jelly Jelly.x add store
    .jelly Jelly.speed add store
    ret

; Move a jellyfish on. It bobs as it goes, and starts again once it is well off the screen.
drift: ( index -- )
    .var .jelly, .x
    dup jelly_at  set .jelly
    .jelly Jelly.x add load  .jelly Jelly.speed add load  add  set .x
    .x  .jelly Jelly.x add store
    FIRST_JELLY add  .x whole                   ( -- id x )
    .x 12 div sys sin  8 mul whole  .jelly Jelly.y add load  add
    place_sprite
    .x whole  camera_corner drop 128 add  sub abs  160 gt if  .jelly send_in  endif
    ret

whole: ( fixed -- n )
    12 sar  ret


; The tune, the ending and the saved score.

.const STING = 20                               ; another built-in effect

tune:
    .byte "T132 @11 O5 L8 V90"
    .byte "[ D F A <D4 >A  G4 E C4.  D F B- <D4 >B-  A4 G E4."
    .byte "  F A <C F4 C  D4 >B- G4.  A G F E4 C+  D2 R4 ]"
    .byte ":1 @33 O2 L4. V100"
    .byte "[ D A  C G  B- F  A E  F <C>  G B-  A A  D R ]"

announce: ( text length -- )
    WHITE set pen  6 18 print_at  ret

sink: ( -- )
    sys stop_sound
    STING 0 127 64 sys beep
    "       Stung!       " announce
    90 for i  SUBMARINE  hull box_middle i 2 mul add  place_sprite  wait  endfor
    ret

load_best: ( -- )
    "MEM:BEST" sys load_file if  mem_text load  set best  endif
    ret

save_best: ( -- )
    score best gt if
        score set best
        best mem_text store  4 set mem_length
        "MEM:BEST" sys save_file  drop          ; if it cannot be saved, play on
    endif
    ret
