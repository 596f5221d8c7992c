; The upper screen. Its sprites are made anew in every frame, from the front to the back.

.sprites figures, "figures.png", 16, 16
; Where the sheet's pictures start. Things are in their own order, and a monster has two.
.const PICTURE_HERO = 0, PICTURE_MONSTERS = 4, PICTURE_THINGS = 22 - POTION
.enum PICTURE_ASLEEP = 34, PICTURE_READY, PICTURE_FROZEN, PICTURE_THREAT
.const PICTURE_SMOKE = 38, PICTURE_FIRE = 41, PICTURE_SPARKLE = 44, PICTURE_SLASH = 47
.const PICTURE_BOLT = 50, PICTURE_GRAVE = 53, PICTURE_DIGITS = 54, PICTURE_BARS = 64, BARS = 6

.const TURN_FRAMES = 8
.var turn_age = TURN_FRAMES     ; how many frames of the turn have been shown
.var camera_x, camera_y, next_sprite, first_figure

; Let the actors glide from where they were to where they are.
show_turn: ( -- )
    draw_status
    TURN_FRAMES for age  age 1 add set turn_age  next_frame  endfor
    hero set it  settle  &settle jump each_monster

settle: ( -- )
    its Actor.place set_its Actor.from  0 set_its Actor.lunge  ret

next_frame: ( -- )
    aim_camera  flicker  light_floor
    0 99 sys clear_sprites  0 set next_sprite
    draw_effects  &draw_marks each_monster  draw_hero  &draw_monster each_monster
    &draw_threat each_monster  things &draw_thing each_place_in
    draw_chart_marks
    wait  jump note_input

; The hero is in the middle, except where the layer, which wraps at 512 pixels, would show the
; floor's far side. No floor is high enough for that.
aim_camera: ( -- )
    hero set it  its_glide  2dup 8 add set torch_y  8 add set torch_x
    88 sub  set camera_y
    120 sub  xmax 2 add PLACE_PIXELS mul 512 sub max  254 min
    its Actor.flash 2 and add  set camera_x         ; a blow shakes the picture
    1 camera_x camera_y 0 sys scroll_map  ret

; The point that is some eighths of the way from one pixel to a place.
toward: ( x y place eighths -- x y )
    .var .eighths
    set .eighths  pixel_of
    pick 2 sub .eighths mul 8 div  rot add          ( -- x to_x y )
    rot rot over sub .eighths mul 8 div add  swap  ret

its_glide: ( -- x y )
    its Actor.from pixel_of  its Actor.place turn_age jump toward

; An actor that strikes leans toward its target, and back.
its_pixel: ( -- x y )
    its_glide  its Actor.lunge not if  ret  endif
    its Actor.lunge  turn_age TURN_FRAMES turn_age sub min
    it hero ne if  steps_away 1 max div  endif
    jump toward

; Show a picture at a pixel of the floor.
draw: ( x y picture light is_flipped -- )
    .var .picture, .light, .is_flipped
    set .is_flipped  set .light  set .picture
    camera_y sub  swap camera_x sub  swap
    over 16 add 272 ltu  over 16 add 208 ltu  and  next_sprite 100 lt  and
    not if  2drop ret  endif
    next_sprite  .picture first_figure add  .light .is_flipped 0 1 16 16 sys set_sprite
    next_sprite rot rot 0 sys move_sprite
    next_sprite 1 add set next_sprite  ret

draw_bright: ( x y picture -- )
    AS_DRAWN 0 jump draw

draw_it: ( picture light -- )
    .var .picture, .light
    set .light  set .picture
    its Actor.flash if
        its Actor.flash 1 sub  dup set_its Actor.flash
        4 and if  ALL_WHITE set .light  endif
    endif
    its_pixel 2 sub  .picture .light its Actor.faces_left jump draw

draw_hero: ( -- )
    hero set it
    hero_health its Actor.flash or not if  PICTURE_GRAVE AS_DRAWN jump draw_it  endif
    its Actor.from hero_place ne if  turns 1 and 2 add  else  frame 4 shr 1 and  endif
    PICTURE_HERO add  AS_DRAWN jump draw_it

; A monster is never so dim that it could be missed.
draw_monster: ( -- )
    it_is_in_sight not if  ret  endif
    frame 4 shr 1 and  its Actor.mood HUNTING eq and  its Actor.frozen not and
    its Actor.mood READY eq or
    its Actor.kind 2 mul add PICTURE_MONSTERS add
    its Actor.place light_of 10 max  jump draw_it

; Over a monster: how it is, and what is left of its health.
draw_marks: ( -- )
    it_is_in_sight not if  ret  endif
    its Actor.frozen if  its_pixel 2 sub PICTURE_FROZEN draw_bright  endif
    its Actor.mood ASLEEP eq if
        its_pixel 12 sub  frame 5 shr 1 and add  PICTURE_ASLEEP draw_bright
    endif
    its Actor.mood READY eq if  its_pixel 11 sub swap 8 sub swap PICTURE_READY draw_bright  endif
    its Actor.health Kind.health trait eq if  ret  endif
    its_pixel  its Actor.health BARS mul Kind.health trait div  PICTURE_BARS add  jump draw_bright

; Mark the places where a blow is about to fall.
draw_threat: ( -- )
    its Actor.mood READY ne if  ret  endif
    4 for way
        its Actor.place
        Kind.reach trait for length
            way step_of add  dup is_open not if  break  endif
            dup pixel_of PICTURE_THREAT draw_bright
        endfor
        drop
    endfor
    ret

; A thing that the edge of the screen would cut is left out, for a scrap of it looks like dirt.
draw_thing: ( place -- )
    .var .place, .thing
    dup set .place  things add loadb set .thing
    .place pixel_of  camera_y sub 177 ltu  swap camera_x sub 241 ltu  and
    .place known add loadb and  not if  ret  endif
    .place pixel_of  .thing GRATE lt if  frame 4 shr .place add 1 shr 1 and sub  endif
    .thing PICTURE_THINGS add  .place light_of 3 add BRIGHTEST min  0 jump draw

.test "toward goes part of the way"
    0 16 [2 * COLUMNS + 2] 4 toward  24 expect  16 expect
.endtest
