; The four things that are carried. Using one takes a turn, and none can be wasted on nothing.

.const PACK_SLOTS = 4, POTION_HEALTH = 12, BOMB_HARM = 7, FROST_TURNS = 6
.buffer pack, PACK_SLOTS        ; how many there are of each, from POTION on
.var chosen = POTION
.var targets                    ; how many monsters a bomb or a frost has met

.record Item name, name_length, routine, help, help_length
items:
    .word "Potion", &drink,       "Potion: heals 12."
    .word "Bomb",   &throw_bomb,  "Bomb: 7 harm to all in sight."
    .word "Frost",  &cast_frost,  "Frost: freezes all in sight."
    .word "Scroll", &read_scroll, "Scroll: charts the whole floor."

item_field: ( thing field -- value )
    swap POTION sub sizeof(Item) mul add  items add load  ret

count_at: ( thing -- address )
    [pack - POTION] add  ret

describe: ( thing -- )
    dup Item.help item_field  swap Item.help_length item_field  jump say

use_chosen: ( -- took_a_turn )
    chosen count_at loadb not if  chosen describe  "You have none." jump refuse  endif
    chosen Item.routine item_field calli ( -- flag )  not if  0 ret  endif
    chosen count_at  dup loadb 1 sub swap storeb
    show_turn  1 ret

refuse: ( text length -- 0 )
    say  SOUND_NO sound  0 ret

drink: ( -- flag )
    hero_health most_health eq if  "You are not hurt." jump refuse  endif
    POTION_HEALTH heal  hero_place PICTURE_SPARKLE puff
    "You feel better." say  SOUND_DRINK sound  1 ret

throw_bomb: ( -- flag )
    &burn SOUND_BOMB jump affect_all

cast_frost: ( -- flag )
    &freeze SOUND_FROST jump affect_all

affect_all: ( routine effect -- flag )
    0 set targets  swap each_monster
    targets not if  drop  "No monster is in sight." jump refuse  endif
    sound  1 ret

burn: ( -- )
    is_target if  its Actor.place PICTURE_FIRE puff  BOMB_HARM wound  endif
    ret

freeze: ( -- )
    is_target not if  ret  endif
    FROST_TURNS set_its Actor.frozen  HUNTING set_its Actor.mood
    its Actor.place PICTURE_SPARKLE puff  say_it " freezes." jump print

is_target: ( -- flag )
    it_is_in_sight  dup targets add set targets  ret

read_scroll: ( -- flag )
    ymax 2 add for row
        xmax 2 add for column  row COLUMNS mul column add learn  endfor
        next_frame
    endfor
    paint_known  "The floor is laid bare." say  SOUND_FROST sound  1 ret

.test "a potion is not drunk in full health"
    new_hero  use_chosen 0 expect  POTION count_at loadb 2 expect
.endtest
