; The field, and the words that the algorithms share.
;
; A "place" is a cell of the field. The cells with odd x and y are "rooms", and between two
; rooms lies a "door", which is open or walled up. The field is MaZeR's, and so are these words:
;
;     neighbour ( place direction -- place )      One cell on: from a room, its door.
;     next_point ( place direction -- place )     Two cells on: from a room, the next room.
;     is_wall ( place -- flag )
;     build ( place -- )                          Make it wall.
;     new_field ( -- )                            Start with open ground inside a border.

.const CARVING_ONLY = 1
.include "../mazer/field.asm"

; The screens can show only this size. Tests raise it with -D, to measure large mazes.
.const FIELD_WIDTH = 31, FIELD_HEIGHT = 23
.const ROOMS_ACROSS = FIELD_WIDTH / 2, ROOMS_DOWN = FIELD_HEIGHT / 2
.const ROOM_COUNT = ROOMS_ACROSS * ROOMS_DOWN

.buffer field, STRIDE * FIELD_HEIGHT
.const MARKED = 255                         ; still wall, but an algorithm has plans for it

; Start with nothing but wall.
fill_with_rock: ( -- )
    field [sizeof(field)] SOLID fill
    AS_ROCK set ground  ret

carve: ( place -- )
    OPEN over field add storeb
    AS_PASSAGE jump note

; Carve, and show the cell as part of the way back.
carve_trail: ( place -- )
    OPEN over field add storeb
    AS_TRAIL jump note

mark: ( place -- )
    MARKED over field add storeb
    AS_MARKED jump note

; `build` ends here.
on_build: ( place -- )
    AS_ROCK jump note

is_open: ( place -- flag )
    field add loadb  OPEN eq  ret

is_marked: ( place -- flag )
    field add loadb  MARKED eq  ret

is_inside: ( place -- flag )
    dup x_of FIELD_WIDTH ltu  swap y_of FIELD_HEIGHT ltu  and  ret


; Rooms are numbered from 0, in reading order.

nth_room: ( n -- room )
    dup ROOMS_ACROSS mod 2 mul 1 add  swap ROOMS_ACROSS div 2 mul 1 add  jump place

room_number: ( room -- n )
    dup y_of 1 shr ROOMS_ACROSS mul  swap x_of 1 shr add  ret

random_room: ( -- room )
    ROOM_COUNT rnd  jump nth_room

; Choose one of the ways to a next room that passes a test, such as `&is_wall`.
.const NO_WAY = -1
random_way: ( room test -- direction )
    .buffer .ways, 4
    .var .count
    0 set .count
    4 for way
        over way next_point                             ( -- room test next )
        dup is_inside if  over calli ( room -- flag )  else  drop 0  endif
        if  way .ways .count add storeb  .count 1 add  set .count  endif
    endfor
    2drop
    .count if  .count rnd .ways add loadb  else  NO_WAY  endif
    ret


; A bag holds places, and gives them back in random order.

.buffer bag, 4 * 2 * ROOM_COUNT             ; room for every door
.var bag_count

put_in_bag: ( place -- )
    bag_count 4 mul bag add store
    bag_count 1 add  set bag_count  ret

; The last one fills the hole.
take_from_bag: ( -- place )
    bag_count rnd 4 mul bag add  dup load swap          ( -- place hole )
    bag_count 1 sub  set bag_count
    bag_count 4 mul bag add load  swap store  ret


; The list of changes. Each is a place, and how that cell should look.

.enum AS_PASSAGE, AS_TRAIL, AS_ROCK, AS_MARKED
.record Change place[2], look[2]
.const MOST_CHANGES = 16384

.var ground                                 ; how every cell looks before the first change
.var next_change, changes_end               ; addresses in the list

; Wilson's walks have no longest length, so a list can fill up. The maze is still made, and
; the screen then leaps to it.
note: ( place look -- )
    1 pace
    next_change changes_end eq if  2drop ret  endif
    next_change Change.look add storeh
    next_change Change.place add storeh
    next_change sizeof(Change) add  set next_change  ret
