; Kruskal's algorithm.
;
; At first every room is a group of its own. Take the doors in random order, and open each
; one that joins two different groups, which then become one. A door within a group stays
; shut, since it would make a loop.
;
; Scraps of passage appear everywhere at once, and run together. About three rooms in ten
; are dead ends.

; Each room points to another of its group. The one that points to itself is the group's leader.
.buffer parents, 4 * ROOM_COUNT

kruskal: ( -- )
    fill_with_rock
    ROOM_COUNT for n
        n  n parent store
        n nth_room  dup RIGHT offer_door  DOWN offer_door
    endfor
    begin  bag_count while  take_from_bag try_door  repeat
    ret

offer_door: ( room direction -- )
    2dup next_point is_inside if  neighbour put_in_bag  else  2drop  endif
    ret

try_door: ( door -- )
    .var .door, .one, .other
    set .door
    .door x_of 1 and if  DOWN  else  RIGHT  endif
    .door over neighbour  set .one
    .door swap TURN_BACK xor neighbour  set .other

    .one leader  .other leader
    2dup eq if  2drop ret  endif
    parent store                            ; one leader now follows the other
    .one carve  .door carve  .other carve  ret

; On the way up, each room is pointed at its grandparent, which shortens the next search.
leader: ( room -- n )
    room_number
    begin  dup parent load  over ne while
        dup parent load parent load         ( -- n grandparent )
        dup rot parent store
    repeat
    ret

parent: ( n -- address )
    4 mul parents add  ret
