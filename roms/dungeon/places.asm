; A floor is a grid of places. A place is one number, 32 * row + column, so a step is an
; addition, and all that is known of the places is kept in arrays of one byte each.

.const PLACES = CELLS, PLACE_PIXELS = 16, FAR = 255

.buffer ground, PLACES          ; FLOOR where it is open. maze.asm digs here as if in a screen
.buffer things, PLACES          ; what lies there
.buffer known, PLACES           ; 1 once it has been seen
.buffer distances, PLACES       ; steps from where `measure_from` last began, or FAR

.enum NOTHING, POTION, BOMB, FROST, SCROLL, GOLD, KEY, BLADE, HEART, GRATE, STEPS, CAGE, EMBER
; BLADE and HEART never lie on the floor: they only number their pictures.

steps_by_direction: .word -COLUMNS, COLUMNS, -1, 1          ; in the order of the D-pad's bits

.macro is_open                  ; ( place -- flag )
    ground add loadb  FLOOR eq
.endmacro

.macro distance_of              ; ( place -- steps )
    distances add loadb
.endmacro

step_of: ( direction -- step )
    4 mul steps_by_direction add load  ret

column_and_row: ( place -- column row )
    dup 31 and  swap 5 shr  ret

; The top left corner of a place, in the floor's pixels.
pixel_of: ( place -- x y )
    dup 31 and 4 shl  swap 5 shr 4 shl  ret

exits_of: ( place -- count )
    0  4 for way  over way step_of add is_open add  endfor
    nip ret

; Call a routine with each place whose byte in an array is not 0. Most are 0, so it looks at
; four bytes at once.
each_place_in: ( array routine -- )
    0 begin                                         ( -- array routine place )
        dup pick 3 add load not if  4 add  else
            dup pick 3 add loadb if  dup pick 2 calli ( place -- )  endif
            1 add
        endif
        dup [PLACES - 4] gt
    until
    drop 2drop ret

; Fill `distances`, breadth first. With `only_known`, a way leads only through known places.
measure_from: ( place only_known -- )
    .buffer .queue, 2 * PLACES
    .var .end, .only_known, .next
    set .only_known
    distances PLACES FAR fill
    0 over distances add storeb
    .queue storeh  [.queue + 2] set .end
    .queue begin  dup .end lt while                 ( -- head )
        dup loadh  dup distance_of 1 add [FAR - 1] min set .next
        dup COLUMNS sub _reach  dup COLUMNS add _reach  dup 1 sub _reach  1 add _reach
        2 add
    repeat
    drop ret

_reach: ( place -- )
    dup is_open  over distance_of FAR eq and  over known add loadb .only_known ge and
    not if  drop ret  endif
    .next over distances add storeb
    .end storeh  .end 2 add set .end  ret

.test "distances go round a corner, and not through rock"
    [ground + 33] 3 FLOOR fill  FLOOR [ground + 67] storeb  FLOOR [ground + 97] storeb
    33 0 measure_from
    67 distance_of 3 expect  97 distance_of FAR expect
.endtest
