; What the hero can see. An open place is in sight if it is near, and the straight line to it
; is open. A wall is in sight if it touches such a place.

.const SIGHT = 5                ; the screen shows at least this many places on each side
.buffer in_sight, PLACES
.var has_news                   ; something has come into sight that is worth stopping for

look_around: ( -- )
    in_sight PLACES 0 fill
    [2 * SIGHT + 1] for down
        [2 * SIGHT + 1] for across
            across SIGHT sub  down SIGHT sub  can_see
            if  down SIGHT sub COLUMNS mul  across SIGHT sub add  hero_place add  see  endif
        endfor
    endfor
    hero_place 0 jump measure_from

can_see: ( across down -- flag )
    .var .across, .down, .length
    set .down  set .across
    .across dup mul  .down dup mul add  [SIGHT * SIGHT + 4] gt if  0 ret  endif
    .across abs .down abs max  set .length
    .length for done
        .down done 1 add _part COLUMNS mul  .across done 1 add _part add  hero_place add
        is_open not if  0 ret  endif
    endfor
    1 ret

; So many steps' share of a distance, rounded to the nearest.
_part: ( distance steps -- places )
    mul 256 mul .length div  128 add 8 sar  ret

see: ( place -- )
    dup in_sight_now
    9 for around
        dup around 3 div 1 sub COLUMNS mul add  around 3 mod 1 sub add
        dup is_open if  drop  else  in_sight_now  endif
    endfor
    drop ret

in_sight_now: ( place -- )
    1 over in_sight add storeb  dup kindle
learn: ( place -- )
    dup known add loadb if  drop ret  endif
    dup things add loadb if  1 set has_news  endif
    1 over known add storeb  jump chart_place

; A sleeping mimic is hidden under its heap of gold.
it_is_in_sight: ( -- flag )
    its Actor.kind MIMIC ne  its Actor.mood ASLEEP ne or  its Actor.place in_sight add loadb and
    ret

.test "rock hides what is behind it"
    hero set it  33 put_it  [ground + 33] 5 FLOOR fill
    4 0 can_see 1 expect
    WALL [ground + 35] storeb  4 0 can_see 0 expect
.endtest
