; Puts the hero, the key, the stairs, treasure and monsters on a floor that has been dug.
; Only the stairs are locked, and they block no way, so every floor can be finished.

.var stairs                     ; their place
.const SAFE_STEPS = 9           ; no monster starts nearer to the hero

furnish: ( -- )
    .var .key
    things PLACES NOTHING fill  known PLACES 0 fill
    monsters [MOST_MONSTERS * sizeof(Actor)] 0 fill  0 set has_key
    hero set it  start_y COLUMNS mul start_x add  put_it

    hero_place 0 measure_from
    &far_away best_place set .key  KEY .key things add storeb
    ; The stairs are a short walk from the key, so that there is little going back.
    .key 0 measure_from
    &a_short_walk best_place set stairs
    depth FLOOR_COUNT eq if  CAGE  else  GRATE  endif  stairs things add storeb

    hero_place 0 measure_from
    POTION hide  2 rnd BOMB add hide  3 rnd BOMB add hide
    depth 3 gt if  POTION hide  endif
    depth 2 add for heap  GOLD hide  endfor

    monsters set it
    depth FLOOR_COUNT eq if  'W' .key add_monster  endif
    Plan.dweller_count planned for index
        Plan.dwellers planned index add loadb  &lair best_place  add_monster
    endfor
    ret

; The empty place to which a routine gives the highest score. Each search takes a frame.
best_place: ( routine -- place )
    .var .best, .most
    -1000 set .most
    PLACES for place
        place is_open if  place is_empty if
            place over calli ( place -- score )
            dup .most gt if  set .most  place set .best  else  drop  endif
        endif endif
    endfor
    wait  drop .best ret

is_empty: ( place -- flag )
    dup things add loadb not  swap hero_place ne  and  ret

far_away: ( place -- score )
    distance_of  8 rnd add  ret

a_short_walk: ( place -- score )
    dup distance_of 14 sub abs neg  swap exits_of 1 eq 6 mul add  4 rnd add  ret

; Treasure prefers dead ends, so that a wrong turning is worth the walk.
nook: ( place -- score )
    exits_of 1 eq 100 mul  120 rnd add  ret

; Anywhere that is free, and safely far from the hero. Few places need be tried.
lair: ( place -- score )
    dup distance_of SAFE_STEPS lt if  drop -1 ret  endif
    100 rnd  dup 80 gt if  swap monster_at not mul  else  2drop 0  endif
    ret

hide: ( thing -- )
    &nook best_place things add storeb  ret

add_monster: ( letter place -- )
    .var .letter
    put_it  set .letter
    kind_letters sizeof(kind_letters) &.letter 1 find  become
    its Actor.kind MIMIC eq if  GOLD its Actor.place things add storeb  endif
    it sizeof(Actor) add  set it  ret
