; Monsters hunt by `distances`, which holds the steps from each place to the hero: any
; neighbour with a lower number is on a shortest way. None moves and strikes in one turn.

; A monster wakes when the hero is within `hearing` steps. It strikes along a row or a column,
; up to `reach` places away.
.record Kind name, name_length, health, harm, hearing, reach, behaviour, advice, advice_length
kind_letters: .byte "rbsowWlim"
.enum SLIME = 6, BLOB, MIMIC
kinds:
    .word "rat",       3, 1,  7, 1, &bite,    "A rat. Ⓑ waits: strike first!"
    .word "bat",       2, 2,  8, 1, &swoop,   "A bat. It flies two places."
    .word "skeleton",  7, 2, 16, 1, &bite,    "A skeleton. It heard you."
    .word "ogre",     13, 5,  3, 1, &wind_up, "An ogre. Step off the red!"
    .word "witch",     5, 3,  6, 3, &wind_up, "A witch. She hexes in a line."
    .word "Warden",   32, 8,  4, 1, &rage,    "The Warden guards the key."
    .word "slime",     7, 2,  8, 1, &bite,    "A slime. A blade splits it."
    .word "blob",      4, 1,  8, 1, &bite,    "A blob: half a slime."
    .word "mimic",     9, 3,  1, 1, &bite,    "That gold has teeth. A mimic!"

.var in_danger                  ; a monster is awake and in sight

trait: ( field -- value )
    its Actor.kind sizeof(Kind) mul add  kinds add load  ret

become: ( kind -- )
    set_its Actor.kind  Kind.health trait set_its Actor.health  ret

move_monsters: ( -- )
    &act jump each_monster

act: ( -- )
    hero_health not if  ret  endif
    its Actor.frozen if  its Actor.frozen 1 sub set_its Actor.frozen  ret  endif
    its Actor.mood ASLEEP eq if
        steps_away Kind.hearing trait le if  HUNTING set_its Actor.mood  endif
        ret
    endif
    Kind.behaviour trait calli ( -- )  ret

bite: ( -- )
    can_reach jnz strike  jump approach

swoop: ( -- )
    can_reach jnz strike  approach  jump approach

; A heavy blow is announced a turn ahead. If it misses, the monster needs a turn to recover.
wind_up: ( -- )
    its Actor.mood  HUNTING set_its Actor.mood
    dup RESTING eq if  drop ret  endif
    READY eq if
        can_reach jnz strike
        RESTING set_its Actor.mood
        SOUND_MISS sound  say_it " misses." jump print
    endif
    can_reach jz approach
    READY set_its Actor.mood  hero_place face  jump warning_sound

; The same, with no pause after a miss.
rage: ( -- )
    its Actor.mood RESTING eq if  HUNTING set_its Actor.mood  endif
    jump wind_up

; A slime becomes a blob, and a second slides out of it if there is a free place beside it.
split: ( -- )
    say_it " splits in two." print  BLOB become
    4 for way
        its Actor.place way step_of add
        dup is_clear  over hero_place ne  and if
            it sizeof(Actor) unused_monster  dup set it  copy
            jump move_it
        endif
        drop
    endfor
    ret

steps_away: ( -- steps )
    its Actor.place distance_of  ret

; The way to the hero is straight if it is no longer than its longer side.
can_reach: ( -- flag )
    its Actor.place column_and_row  hero_place column_and_row
    rot sub abs  rot rot sub abs  max
    dup steps_away eq  swap Kind.reach trait le  and  ret

approach: ( -- )
    steps_away 1 le if  ret  endif
    4 for way
        its Actor.place way step_of add
        dup distance_of steps_away lt  over monster_at not  and  jnz move_it
        drop
    endfor
    ret

strike: ( -- )
    hero_place lunge_at  steps_away 1 gt if  throw_bolt  endif
    say_it " hits you for " print  Kind.harm trait  dup print_number  '.' emit
    hero set it  hurt_it  SOUND_HURT jump sound

note_danger: ( -- )
    0 set in_danger  &meet jump each_monster

meet: ( -- )
    it_is_in_sight not if  ret  endif
    its Actor.mood ASLEEP ne if  1 set in_danger  endif
    its Actor.is_met if  ret  endif
    1 set_its Actor.is_met  1 set has_news
    Kind.advice trait Kind.advice_length trait
    2dup is_last_message if  2drop ret  endif
    jump say

.test "an ogre's blow comes a turn late, and can be dodged"
    new_hero  [ground + 33] 5 FLOOR fill  hero set it  34 put_it  34 0 measure_from
    monsters set it  'o' 35 add_monster
    move_monsters  move_monsters  [monsters + Actor.mood] load READY expect
    hero set it  33 put_it  33 0 measure_from  move_monsters
    hero_health FIRST_HEALTH expect  [monsters + Actor.mood] load RESTING expect
.endtest
