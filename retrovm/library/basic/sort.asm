; SORT and RSORT: Shell's sort, which needs no second copy. Each element's first place
; travels with it and settles ties, which makes the sort stable.

.buffer first_places, 4 * _sort.elements
.var sort_start, sort_arrays, sort_order, sort_direction

order_numbers: ( element element -- order )
    load swap load  over over lt  rot rot gt  sub  ret

order_strings: ( element element -- order )
    swap element_text  rot element_text  compare  ret

; The list of arrays ends with 0, and its first is the key. The direction is 1 or -1.
sort: ( start count arrays order direction -- )
    .var .count, .gap
    set sort_direction  set sort_order  set sort_arrays
    not_negative set .count  not_negative set sort_start
    sort_arrays begin  dup load while
        dup load ARRAY_ELEMENTS add load not if  DEFAULT_SIZE over load dim1  endif
        dup load load  sort_start .count add  lt if  out_of_range  endif
        4 add
    repeat  drop
    0 begin  dup .count lt while  dup dup first_place store  1 add  repeat  drop

    1 begin  dup .count lt while  3 mul 1 add  repeat  set .gap
    begin  .gap 3 div  dup set .gap  while
        .gap begin  dup .count lt while  dup .gap sink  1 add  repeat  drop
    repeat
    ret

first_place: ( index -- address )
    4 mul first_places add  ret

sorted_element: ( index array -- address )
    swap sort_start add  swap jump element1

; Move an element toward the front, in steps of the gap, until it is in order.
sink: ( index gap -- )
    begin  over over ge while
        over over sub  pick 2                       ( -- index gap earlier later )
        over over belongs_after  dup if  rot rot exchange  else  nip nip  endif
    while
        swap over sub swap
    repeat
    drop drop ret

belongs_after: ( index index -- flag )
    over sort_arrays load sorted_element  over sort_arrays load sorted_element
    sort_order calli ( element element -- order )  sort_direction mul
    dup if  nip nip 0 gt  ret  endif
    drop  first_place load  swap first_place load  lt  ret

exchange: ( index index -- )
    sort_arrays begin  dup load while
        pick 2 over load sorted_element  pick 2 pick 2 load sorted_element  swap_cells
        4 add
    repeat  drop
    first_place swap first_place  jump swap_cells
