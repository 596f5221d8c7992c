; The hero and the monsters are actors. Routines work on the one that `it` points to.

; An actor with no health is gone. The fields from `from` on only serve the picture.
.record Actor place, kind, health, mood, frozen, is_met, from, lunge, flash, faces_left
.enum ASLEEP, HUNTING, READY, RESTING

.const MOST_MONSTERS = 13
.buffer actors, (1 + MOST_MONSTERS) * sizeof(Actor)
.const hero = actors, monsters = actors + sizeof(Actor)
.var it

.macro its field
    it field add load
.endmacro

.macro set_its field
    it field add store
.endmacro

.macro hero_place
    [hero + Actor.place] load
.endmacro

.macro hero_health
    [hero + Actor.health] load
.endmacro

; Call a routine with `it` as each living monster in turn.
each_monster: ( routine -- )
    MOST_MONSTERS for index
        index sizeof(Actor) mul monsters add  set it
        its Actor.health 0 gt if  dup calli ( -- )  endif
    endfor
    drop ret

monster_at: ( place -- monster_or_0 )
    monsters begin  dup [actors + sizeof(actors)] lt while
        2dup Actor.place add load eq  over Actor.health add load 0 gt  and
        if  nip ret  endif
        sizeof(Actor) add
    repeat
    2drop 0 ret

is_clear: ( place -- flag )
    dup is_open  swap monster_at not  and  ret

; There always is one: no floor has more than MOST_MONSTERS, even with every slime split.
unused_monster: ( -- monster )
    monsters begin  dup Actor.health add load while  sizeof(Actor) add  repeat
    ret

put_it: ( place -- )
    dup set_its Actor.place  set_its Actor.from  ret

move_it: ( place -- )
    dup face  set_its Actor.place  ret

face: ( place -- )
    31 and  its Actor.place 31 and  sub
    dup if  0 lt set_its Actor.faces_left  else  drop  endif
    ret

lunge_at: ( place -- )
    dup face  set_its Actor.lunge  ret

hurt_it: ( harm -- )
    its Actor.health over sub 0 max  set_its Actor.health
    jump show_harm

.test "monster_at passes over the dead"
    monsters set it  40 put_it  40 monster_at 0 expect
    1 set_its Actor.health      40 monster_at monsters expect
.endtest
