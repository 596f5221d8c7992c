; FIREFLY. Lead it through the night garden with the stylus or the D-pad. Each drop of dew in an
; unbroken run is worth more than the last. Keep away from moths, spiders and webs.
;
; The devices do most of the work. Whatever enters on the right is given one timed move to the
; left, and the program only asks what the firefly has hit, and what has finished its move.

.title "Firefly"

.include "art.asm"
.include "console.asm"
.include "firefly/music.asm"
.include "firefly/pictures.asm"
.include "firefly/garden.asm"

; The lower screen's sprites, which `sprite_screen` is left on. The lowest number is in front,
; and only 0-31 can turn and grow.
.const PLAYER = 0, HALO = 1, BURST = 2, TRAIL = 3, TRAIL_LENGTH = 4
.const FIRST_FOE = 7, LAST_FOE = 15, FIRST_DROP = 16, LAST_DROP = 31
.const LOWER_SPRITES = sprites + 100 * SPRITE_BYTES
; The upper screen's.
.const SCORE_DIGITS = 0, PLACES = 4, LAMPS = 4, HEADING = 8

.const ENTRY_X = 288, EXIT_X = -32
.const START_PACE = 20, TOP_PACE = 56       ; in sixteenths of a pixel a frame
.const QUICKEN_FRAMES = 180, SAFE_FRAMES = 120
.const STEP = 28                            ; pixels between one thing's entry and the next's
.const MAX_LIVES = 3, MAX_WORTH = 5, MAX_SCORE = 9999
.const FULL_TURN = 25736                    ; 2π in 20.12, for `sin`
.const MARIMBA = 43, OUCH = 14              ; sound effects

.var x = 64 << 4, y = 96 << 4               ; the firefly, in sixteenths of a pixel
.var goal_x, goal_y                         ; where it is being led, in pixels
.var pace = 8, distance, steps, age
.var score, best, lives, streak
.var safe                                   ; frames for which nothing can hurt it


main: ( -- never )
    0 set visible  paint_sky  plant_garden  load_best
    SHOW_ALL set visible

title: ( -- never )
    0 waltz [sizeof(waltz)] sys play_text
    0 set sprite_screen
.repeat 3, part
    [HEADING + part] logo [56 + 32 * part] 64 show
    [HEADING + part] logo part set_frame
.endrepeat
    print_best  hatch
    use_bottom  CYAN set pen  "Gather the dew" 9 3 print_at
    PEACH set pen  "Mind the moths and spiders" 3 5 print_at
    "Touch to fly" 10 invite

new_game: ( -- never )
    0 set score  0 set streak  0 set age  0 set steps  0 set safe
    MAX_LIVES set lives  START_PACE set pace
    use_bottom cls
    FIRST_FOE LAST_DROP sys clear_sprites
    0 set sprite_screen  HEADING [HEADING + 2] sys clear_sprites
    show_status

play: ( -- never )
    steer  fly  drift  send_things  tend_things  gather  get_hurt
    age 1 add  dup set age
    QUICKEN_FRAMES mod not if  pace 1 add TOP_PACE min  set pace  endif
    wait
    lives jnz play

game_over: ( -- never )
    0 lament [sizeof(lament)] sys play_text
    HALO 0 30 sys scale_sprite
    PLAYER x 4 sar 208 60 sys move_sprite  PLAYER 0 60 -1 sys turn_sprite
    use_bottom  PEACH set pen  "The light goes out" 7 3 print_at
    score best gt if
        score set best  save_best  print_best
        use_bottom  CYAN set pen  "Your best night yet!" 6 5 print_at
    endif
    90 begin  drift  wait  1 sub  dup not until drop    ; a stylus that was busy must not restart
    0 set safe  [208 << 4] set y  hatch
    "Touch to fly again" 7 invite
    0 waltz [sizeof(waltz)] sys play_text
    jump new_game

; The firefly wanders about by itself until a tap or a button.
invite: ( text length column -- )
    use_bottom  YELLOW set pen  22 print_at
    begin
        frame 70 mul sys sin  64 mul 12 sar  128 add  set goal_x
        frame 140 mul sys sin  16 mul 12 sar  88 add  set goal_y
        fly  drift  wait
        touch_time 1 eq  pressed or
    until ret


; The firefly.

hatch: ( -- )
    1 set sprite_screen
    PLAYER firefly 0 -32 show  PLAYER 2 3 0 sys animate
    PLAYER -5 -3 10 8 0 255 sys set_hit_box             ; smaller than it looks, to be kind
    HALO glow 0 -32 show
    HALO -11 -11 22 22 1 255 sys set_hit_box            ; this one gathers, and grows with the glow
    ret

steer: ( -- )
    touch_time if  touch_x set goal_x  touch_y set goal_y  endif
    goal_x BUTTON_LEFT BUTTON_RIGHT nudge  12 max 244 min  set goal_x
    goal_y BUTTON_UP BUTTON_DOWN nudge  10 max 172 min  set goal_y
    ret

nudge: ( n less more -- n )
    buttons and if  swap 3 add swap  endif
    buttons and if  3 sub  endif
    ret

; It goes a sixth of the way to its goal in each frame, and leans into a climb or a dive.
fly: ( -- )
    goal_x 4 shl  x sub 6 div  x add  set x
    goal_y 4 shl  y sub 6 div  dup y add  set y
    PLAYER swap 2 div -40 max 40 min  0 1 sys turn_sprite
    PLAYER x 4 sar  safe 4 and if  -32  else  y 4 sar  endif  0 sys move_sprite
    HALO tail 0 sys move_sprite
    frame 31 and not if                                 ; it breathes, and swells with a good run
        HALO  frame 32 and 80 add  streak 10 min 6 mul add  32 sys scale_sprite
    endif
    frame 7 and not if  shed_spark  endif
    ret

tail: ( -- x y )
    x 4 sar 4 sub  y 4 sar 2 add  ret

shed_spark: ( -- )
    frame 8 div TRAIL_LENGTH mod TRAIL add
    dup spark tail show
    dup  tail 16 rnd add  swap pace 2 mul 12 add sub swap  32 sys move_sprite
    dup 70 0 sys scale_sprite  0 32 sys scale_sprite  ret


; The garden, and what comes through it.

drift: ( -- )
    distance pace add  [(1024 << 4) - 1] and  dup set distance      ; both layers repeat by then
    4 shr  jump scroll_garden

; Of every eight steps, five bring a drop. Foes come in the gap, and later among the drops too.
send_things: ( -- )
    .var .owed
    .owed pace add  dup [STEP << 4] mod  set .owed
    [STEP << 4] lt if  ret  endif
    steps 8 mod
    dup 5 lt if  send_drop  endif
    dup 6 eq  swap 2 eq  pace [START_PACE + 6] gt and  or if  send_foe  endif
    steps 1 add  set steps  ret

; The drops lie along a wave, which each string of them joins at a new place.
send_drop: ( -- )
    .var .phase, .turn
    steps 8 mod if  .phase 1500 add  else  FULL_TURN rnd  endif  set .phase
    .turn 1 add  [LAST_DROP - FIRST_DROP + 1] mod  dup set .turn  FIRST_DROP add
    dup dew  .phase sys sin 44 mul 12 sar 76 add  enter
    4 8 0 sys animate  ret

send_foe: ( -- )
    .var .turn
    .turn 1 add  [LAST_FOE - FIRST_FOE + 1] mod  dup set .turn  FIRST_FOE add
    4 rnd  dup 2 lt if  drop jump send_moth  endif
    2 eq jnz send_spider
send_web: ( id -- )
    dup web 144 enter
    -22 -24 44 42 0 255 sys set_hit_box  ret

; It lets itself down as it goes.
send_spider: ( id -- )
    dup spider -12 enter
    dup EXIT_X 32 pace crossing sys move_sprite
    -7 10 14 16 0 255 sys set_hit_box  ret

; It is drawn to the light: it makes for the height that the firefly has now.
send_moth: ( id -- )
    dup moth 152 rnd 16 add enter
    dup EXIT_X  y 4 sar  pace 14 add crossing  sys move_sprite
    dup 3 4 0 sys animate
    -8 -7 16 14 0 255 sys set_hit_box  ret

; Start a thing on the right, and let it keep up with the front layer.
enter: ( id sheet y -- )
    pick 2 rot  ENTRY_X pick 3 show
    EXIT_X swap  pace crossing  sys move_sprite  ret

crossing: ( pace -- frames )
    [(ENTRY_X - EXIT_X) << 4] swap div  ret

; Remove what has finished its move. A drop that gets so far was missed, which ends the run.
tend_things: ( -- )
    FIRST_FOE begin
        dup SPRITE_BYTES mul LOWER_SPRITES add          ( -- id record )
        dup SPRITE_ACTIVE add load  swap SPRITE_MOVE_FRAMES add load not  and if
            dup dup sys clear_sprites
            dup FIRST_DROP ge if  0 set streak  endif
        endif
        1 add  dup LAST_DROP gt
    until
    drop ret

gather: ( -- )
    HALO FIRST_DROP LAST_DROP sys hits_sprites  not if  ret  endif
    BURST spark hit_sprite sys read_sprite  drop drop drop  show
    BURST 200 0 sys scale_sprite  BURST 0 20 sys scale_sprite  BURST 180 20 1 sys turn_sprite
    hit_sprite dup sys clear_sprites
    MARIMBA  scale_notes streak 7 min add loadb 4096 mul 12 div  90  x 5 shr  sys beep
    streak 1 add  dup set streak
    MAX_WORTH min  score add  MAX_SCORE min  set score
    jump show_status

scale_notes: .byte 0, 2, 4, 7, 9, 12, 14, 16            ; semitones from C, in the waltz's key

get_hurt: ( -- )
    safe if  safe 1 sub  set safe  ret  endif
    PLAYER FIRST_FOE LAST_FOE sys hits_sprites  not if  ret  endif
    OUCH 0 110  x 5 shr  sys beep
    lives 1 sub  set lives  0 set streak  SAFE_FRAMES set safe
    jump show_status


; The upper screen, and the best score.

show_status: ( -- )
    0 set sprite_screen
    score  [PLACES - 1] begin                           ( -- rest place )
        dup SCORE_DIGITS add  dup digits  pick 3 13 mul 16 add  18 show
        digits  pick 3 10 mod  set_frame
        swap 10 div swap  1 sub  dup 0 lt
    until drop drop
    LAMPS [LAMPS + MAX_LIVES - 1] sys clear_sprites
    lives begin  dup while  1 sub
        dup LAMPS add  firefly  pick 2 18 mul 18 add  38 show
    repeat drop
    1 set sprite_screen  ret

print_best: ( -- )
    use_top  GREY set pen  "Best " 22 1 print_at  best print_number  ret

; The file holds the score as one cell. Anything else counts as no score.
load_best: ( -- )
    "MEM:BEST" sys load_file  mem_length 4 eq and
    mem_text load [MAX_SCORE + 1] ltu and
    if  mem_text load set best  endif
    ret

save_best: ( -- )
    best mem_text store  4 set mem_length
    "MEM:BEST" sys save_file  not if
        use_bottom  GREY set pen  "It could not be saved" 5 7 print_at
    endif
    ret


; `retrovm test firefly` runs these. They are no part of the ROM.

.test "the firefly goes a sixth of the way to its goal", 3000
    hatch  124 set goal_x  36 set goal_y                ; 60 pixels right of 64,96, and 60 up
    fly
    x [74 << 4] expect  y [86 << 4] expect
.endtest

.test "a drop is worth its place in the run, up to 5", 28000
    hatch  fly
    7 for i
        FIRST_DROP dew tail show  gather
    endfor
    score [1 + 2 + 3 + 4 + 5 + 5 + 5] expect
.endtest

.test "a moth takes one life, and then the firefly is safe", 8700
    hatch  fly  MAX_LIVES set lives
    FIRST_FOE moth 64 96 show
    get_hurt  get_hurt
    lives 2 expect  safe [SAFE_FRAMES - 1] expect
.endtest

.test "the best score is saved and loaded", 2200
    1234 set best  save_best  0 set best  load_best
    best 1234 expect
.endtest
